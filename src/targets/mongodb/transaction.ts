import { type ClientSession, type Document, MongoServerError } from "mongodb";
import type { TargetServer } from "./server.js";

/** Just under the minute after which a server, by default, gives a transaction up. */
const LIFETIME_MS = 55_000;

/** Gathers writes until `commit`. A standalone server has no transactions, and there each write stands alone. */
export class Transaction {
  readonly session: ClientSession | undefined;
  private begunAt = 0;

  constructor(private readonly server: TargetServer) {
    const { hello, client } = server.connection;
    this.session = hello.setName || hello.msg === "isdbgrid" ? client.startSession() : undefined;
  }

  get isOpen(): boolean {
    return this.session?.inTransaction() ?? false;
  }

  get isOverdue(): boolean {
    return this.isOpen && performance.now() - this.begunAt > LIFETIME_MS;
  }

  private begin(): ClientSession | undefined {
    if (!this.session || this.isOpen) return this.session;
    const { w, journal } = this.server.connection.client.writeConcern ?? {};
    const writeConcern = { w: w || "majority", journal } as const;
    this.session.startTransaction({ readConcern: { level: "local" }, readPreference: "primary", writeConcern });
    this.begunAt = performance.now();
    return this.session;
  }

  /** One refused write ends a transaction, so it is thrown. */
  async send(database: string, command: Document): Promise<Document> {
    const { connection } = this.server;
    connection.requireOpen();
    const session = this.begin();
    const reply = await (session
      ? connection.client.db(database).command(command, { session })
      : this.server.send(database, command));
    if (reply.writeErrors) throw new MongoServerError(reply.writeErrors[0]);
    return reply;
  }

  pages(database: string, command: Document): AsyncGenerator<Buffer[]> {
    return this.server.connection.pages(database, command, { readPreference: "primary", session: this.begin() });
  }

  async all(database: string, command: Document): Promise<Buffer[]> {
    const pages: Buffer[][] = [];
    for await (const page of this.pages(database, command)) pages.push(page);
    return pages.flat();
  }

  async commit(): Promise<void> {
    if (this.isOpen) await this.session?.commitTransaction();
  }
}
