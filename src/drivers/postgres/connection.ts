import type { Socket } from "node:net";
import { pipeline } from "node:stream/promises";
import pg from "pg";
import copyStreams from "pg-copy-streams";
import type { Address } from "../../change/context.js";
import { Limiter } from "../../change/limiter.js";
import { Code, Crowded, connectionFailure, hasCode, postgresFailure } from "./errors.js";
import { settingsSql } from "./settings.js";

const KEEP_ALIVE = { keepAlive: true, keepAliveInitialDelayMillis: 30_000 };
const AS_TEXT = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;

/**
 * One session, whose errors come with a cause and a next step. Every value comes as the server's text.
 *
 * A pooler may give each transaction another of the server's sessions, and lend that to others afterwards. So behind
 * one, each transaction makes the settings for itself, and leaves none.
 */
export class Postgres {
  /** Asked after a transient failure, for a better reason than that. */
  whyEnded: (() => Promise<Error | undefined>) | undefined;
  /** The server's process. Behind a pooler, that of the last transaction. */
  pid = "";
  private name: string | undefined;
  private isPooled = false;
  private readonly turns = new Limiter(1);
  private lostBy: unknown;
  private pending: Promise<unknown> | undefined;

  private constructor(
    private readonly client: pg.Client,
    private readonly address: Address,
    private readonly timeout: number,
  ) {
    client.on("error", (error) => {
      this.lostBy ??= error;
    });
  }

  static async connect(address: Address, timeout: number): Promise<Postgres> {
    const session = await Postgres.open(address, timeout);
    session.socket.setTimeout(timeout).on("timeout", () => session.checkSilence());
    try {
      session.pid = (await session.bare("SELECT pg_backend_pid()"))[0]?.[0] as string;
      // A pooler makes up the number that it greets a client with.
      session.isPooled = session.pid !== String((session.client as pg.Client & { processID: number }).processID);
      if (!session.isPooled) await session.bare(settingsSql("SESSION", timeout));
      return session;
    } catch (error) {
      session.close();
      throw error;
    }
  }

  private static async open(address: Address, timeout: number, more: pg.ClientConfig = {}): Promise<Postgres> {
    const connectionString = address.resolve();
    let session: Postgres | undefined;
    try {
      const config = { connectionString, connectionTimeoutMillis: timeout, types: AS_TEXT, ...KEEP_ALIVE, ...more };
      session = new Postgres(new pg.Client(config), address, timeout);
      await session.client.connect();
      return session;
    } catch (error) {
      session?.close();
      throw connectionFailure(error, `The target ${address.label}`);
    }
  }

  private get socket(): Socket {
    return this.client.connection.stream as Socket;
  }

  /** Asks on a session of its own. Gives nothing if that fails. */
  aside(sql: string, values: string[]): Promise<string[][] | undefined> {
    return this.onAnother(sql, values).catch(() => undefined);
  }

  private async onAnother(sql: string, values: string[]): Promise<string[][]> {
    const other = await Postgres.open(this.address, this.timeout, { query_timeout: this.timeout });
    return other.bare(sql, values).finally(() => other.close());
  }

  /** Building an index can take hours, so silence is a fault only if the server is not at work for us. */
  private async checkSilence(): Promise<void> {
    const { pending } = this;
    if (!pending) return;
    // Without track_activities, only what a session waits for is known.
    const sql = `SELECT 1 FROM pg_stat_activity
      WHERE pid = $1 AND state IN ('active', 'disabled') AND wait_event_type IS DISTINCT FROM 'Client'`;
    const isWorking = await this.onAnother(sql, [this.pid]).then(
      (rows) => rows.length > 0,
      (error) => error instanceof Crowded,
    );
    if (isWorking || this.pending !== pending) this.socket.setTimeout(this.timeout);
    else this.socket.destroy(new Error(`it was silent for ${this.timeout / 1000} s`));
  }

  private async explain<T>(work: Promise<T>): Promise<T> {
    this.pending = work;
    try {
      return await work;
    } catch (error) {
      this.pending = undefined;
      const failure = postgresFailure(error instanceof pg.DatabaseError ? error : (this.lostBy ?? error), this.title);
      throw (failure.kind === "transient" && (await this.whyEnded?.())) || failure;
    } finally {
      this.pending = undefined;
    }
  }

  private get title(): string {
    return `The target ${this.address.label}`;
  }

  /** Lets others find the session by `application_name`. Behind a pooler, they can only while it is in a transaction. */
  async goBy(name: string): Promise<void> {
    this.name = name;
    if (!this.isPooled) await this.bare(`SET application_name = ${pg.escapeLiteral(name)}`);
  }

  async begin(access: "" | "READ ONLY" = ""): Promise<void> {
    if (!this.isPooled) return void (await this.bare(`BEGIN ${access}`));
    const settings = settingsSql("LOCAL", this.timeout, this.name);
    const text = `BEGIN ISOLATION LEVEL READ COMMITTED ${access}; ${settings}; SELECT pg_backend_pid() AS pid`;
    const results = (await this.explain(this.client.query(text))) as unknown as pg.QueryResult[];
    this.pid = results.at(-1)?.rows[0].pid;
  }

  private withSettings<T>(statement: () => Promise<T>): Promise<T> {
    if (!this.isPooled) return statement();
    return this.turns.run(async () => {
      if (this.client.getTransactionStatus() !== "I") return statement();
      await this.begin();
      try {
        const result = await statement();
        await this.bare("COMMIT");
        return result;
      } catch (error) {
        this.close();
        throw error;
      }
    });
  }

  query(text: string, values?: unknown[]): Promise<string[][]> {
    return this.withSettings(() => this.bare(text, values));
  }

  /** For what needs no settings. No transaction is put around it, in which a frozen process would keep its locks. */
  async bare(text: string, values?: unknown[]): Promise<string[][]> {
    return (await this.explain(this.client.query({ text, values, rowMode: "array" }))).rows;
  }

  /** Runs a `COPY … FROM STDIN`. With `mayClash`, a taken key gives false, and leaves the transaction failed. */
  copy(sql: string, data: Iterable<Buffer>, mayClash = false): Promise<boolean> {
    const clashed = (error: unknown): false => {
      if (mayClash && hasCode(error, Code.uniqueViolation)) return false;
      throw error;
    };
    // A failure to make the data is not the connection's, and no retry would mend it.
    let ours: unknown;
    function* pieces(): Generator<Buffer> {
      try {
        yield* data;
      } catch (error) {
        ours = error;
        throw error;
      }
    }
    return this.withSettings(() => {
      const copying = pipeline(pieces(), this.client.query(copyStreams.from(sql)));
      return this.explain(copying.then(() => true, clashed)).catch((failure) => Promise.reject(ours ?? failure));
    });
  }

  /** The server rolls back what is not committed. Nothing is awaited, since it may never answer. */
  close(): void {
    this.whyEnded = undefined;
    this.client.end().catch(() => {});
    this.socket.destroySoon();
  }
}
