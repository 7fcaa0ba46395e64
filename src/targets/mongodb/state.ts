import { randomUUID } from "node:crypto";
import { BSON } from "mongodb";
import { inRuns } from "../../change/runs.js";
import { applyStateChanges, type StateChanges } from "../../change/target.js";
import { takenOver } from "../ownership.js";
import { BOOKKEEPING, type TargetServer } from "./server.js";
import type { Transaction } from "./transaction.js";

const COLLECTION = "_tailrace_state";
const HEAD = "";
/** Keys that the target keeps for itself. */
const OWN = "target:";
const JOURNAL_ENTRIES = 16;
const BYTES_PER_WRITE = 4 * 1024 * 1024;

type JournalEntry = [key: string, value: string | null];

/**
 * A pipeline's state, a document for each key. Only one document can be written atomically on every deployment, so a
 * commit goes into a journal in the head document, and moves out to the others before a later commit.
 */
export class StateCollection {
  private readonly owner = randomUUID();
  private journal = new Map<string, string | null>();
  private readonly own = new Map<string, string | null>();

  constructor(private readonly server: TargetServer) {}

  private id(key: string): { _id: { pipeline: string; key: string } } {
    return { _id: { pipeline: this.server.pipeline, key } };
  }

  async read(): Promise<Map<string, string>> {
    const query = { find: COLLECTION, filter: { "_id.pipeline": this.server.pipeline } };
    const documents = (await this.server.connection.all(BOOKKEEPING, query)).map((bytes) => BSON.deserialize(bytes));
    this.journal = new Map(documents.find(({ _id }) => _id.key === HEAD)?.journal);
    const state = new Map<string, string>();
    for (const { _id, value } of documents) if (_id.key !== HEAD) state.set(_id.key, value);
    applyStateChanges(state, this.journal);
    this.own.clear();
    for (const [key, value] of state) if (key.startsWith(OWN)) this.own.set(key, value);
    for (const key of this.own.keys()) state.delete(key);
    return state;
  }

  /** The order of the index has each head before its other documents, so an entry that moves out meanwhile is seen. */
  async peek(pipelines: string[], key: string): Promise<(string | undefined)[]> {
    const ids = pipelines.flatMap((pipeline) => [HEAD, key].map((each) => ({ pipeline, key: each })));
    const query = { find: COLLECTION, filter: { _id: { $in: ids } } };
    const documents = (await this.server.connection.all(BOOKKEEPING, query)).map((bytes) => BSON.deserialize(bytes));
    return pipelines.map((pipeline) => {
      const [head, own] = [HEAD, key].map((each) =>
        documents.find(({ _id }) => _id.pipeline === pipeline && _id.key === each),
      );
      const journal = new Map<string, string | null>(head?.journal);
      return (journal.has(key) ? journal.get(key) : own?.value) ?? undefined;
    });
  }

  async pipelines(): Promise<string[]> {
    const query = { find: COLLECTION, filter: { "_id.key": HEAD }, projection: { _id: 1 } };
    return (await this.server.connection.all(BOOKKEEPING, query)).map((bytes) => BSON.deserialize(bytes)._id.pipeline);
  }

  ownValue(key: string): string | undefined {
    return this.own.get(key) ?? undefined;
  }

  /** A transaction outlives its client by a minute, and holds its locks. So its session is on record, to be ended. */
  async takeOver({ session }: Transaction): Promise<void> {
    const { connection } = this.server;
    const [head] = await connection.all(BOOKKEEPING, { find: COLLECTION, filter: this.id(HEAD) });
    const earlier = head && BSON.deserialize(head).session;
    if (earlier) await connection.command("admin", { killSessions: [earlier] });
    const update = { q: this.id(HEAD), u: { $set: { owner: this.owner, session: session?.id ?? null } }, upsert: true };
    await this.server.record({ update: COLLECTION, updates: [update] });
  }

  /** It commits the transaction too, if that is open. */
  async commit(changes: StateChanges, transaction?: Transaction): Promise<void> {
    if (this.journal.size > JOURNAL_ENTRIES) await this.emptyJournal();
    for (const [key, value] of changes) {
      this.journal.set(key, value);
      if (key.startsWith(OWN)) this.own.set(key, value);
    }
    const update = { q: { ...this.id(HEAD), owner: this.owner }, u: { $set: { journal: [...this.journal] } } };
    const command = { update: COLLECTION, updates: [update] };
    const { n } = await (transaction?.isOpen ? transaction.send(BOOKKEEPING, command) : this.server.record(command));
    if (n !== 1) throw takenOver(this.server.pipeline, this.server.label);
    await transaction?.commit();
  }

  private async emptyJournal(): Promise<void> {
    const sizeOf = ([key, value]: JournalEntry): number => 100 + key.length + (value?.length ?? 0);
    for (const run of inRuns([...this.journal], sizeOf, BYTES_PER_WRITE)) {
      const deletes = run.filter(([, value]) => value === null).map(([key]) => ({ q: this.id(key), limit: 1 }));
      const updates = run
        .filter(([, value]) => value !== null)
        .map(([key, value]) => ({ q: this.id(key), u: { value }, upsert: true }));
      if (deletes.length > 0) await this.server.record({ delete: COLLECTION, deletes });
      if (updates.length > 0) await this.server.record({ update: COLLECTION, updates });
    }
    this.journal.clear();
  }
}
