import type { Socket } from "node:net";
import { pipeline } from "node:stream/promises";
import pg from "pg";
import copyStreams from "pg-copy-streams";
import type { Address } from "../../change/context.js";
import { Code, Crowded, connectionFailure, hasCode, postgresFailure } from "./errors.js";

/**
 * So that text means the same whatever the server's or the user's defaults are, long work is not cut short, and a
 * batch's keys are looked up, not joined with the whole table.
 */
const SETTINGS = `SET client_encoding = 'UTF8'; SET DateStyle = 'ISO, YMD'; SET TimeZone = 'UTC';
  SET IntervalStyle = 'postgres'; SET extra_float_digits = 3; SET bytea_output = 'hex';
  SET standard_conforming_strings = on; SET quote_all_identifiers = off;
  SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0;
  SET default_transaction_isolation = 'read committed'; SET jit = off; SET random_page_cost = 1.1;
  SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN ('idle_session_timeout', 'transaction_timeout')`;
const KEEP_ALIVE = { keepAlive: true, keepAliveInitialDelayMillis: 30_000 };
const AS_TEXT = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;

/** One session, whose errors come with a cause and a next step. Every value comes as the server's text. */
export class Postgres {
  /** Asked after a transient failure, for a better reason than that. */
  whyEnded: (() => Promise<Error | undefined>) | undefined;
  pid = "";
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
      await session.query(`${SETTINGS}; SET lock_timeout = ${Math.min(Math.ceil(timeout), 2 ** 31 - 1)}`);
      session.pid = (await session.query("SELECT pg_backend_pid()"))[0]?.[0] as string;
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
    return other.query(sql, values).finally(() => other.close());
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

  async query(text: string, values?: unknown[]): Promise<string[][]> {
    return (await this.explain(this.client.query({ text, values, rowMode: "array" }))).rows;
  }

  /** Runs a `COPY … FROM STDIN`. With `mayClash`, a taken key gives false, and leaves the transaction failed. */
  copy(sql: string, data: Iterable<Buffer>, mayClash = false): Promise<boolean> {
    const copying = pipeline(data, this.client.query(copyStreams.from(sql)));
    const clashed = (error: unknown): false => {
      if (mayClash && hasCode(error, Code.uniqueViolation)) return false;
      throw error;
    };
    return this.explain(copying.then(() => true, clashed));
  }

  /** The server rolls back what is not committed. Nothing is awaited, since it may never answer. */
  close(): void {
    this.whyEnded = undefined;
    this.client.end().catch(() => {});
    this.socket.destroySoon();
  }
}
