import { randomUUID } from "node:crypto";
import { BSON } from "mongodb";
import type { StateChanges } from "../../change/target.js";
import { inRuns } from "../../drivers/mongodb/lookup.js";
import { takenOver } from "../ownership.js";
import { BOOKKEEPING, type TargetServer } from "./server.js";

const COLLECTION = "_tailrace_state";
const HEAD = "";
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
    for (const [key, value] of this.journal) {
      if (value === null) state.delete(key);
      else state.set(key, value);
    }
    return state;
  }

  async takeOver(): Promise<void> {
    const update = { q: this.id(HEAD), u: { $set: { owner: this.owner } }, upsert: true };
    await this.server.record({ update: COLLECTION, updates: [update] });
  }

  async commit(changes: StateChanges): Promise<void> {
    if (this.journal.size > JOURNAL_ENTRIES) await this.emptyJournal();
    for (const [key, value] of changes) this.journal.set(key, value);
    const update = { q: { ...this.id(HEAD), owner: this.owner }, u: { $set: { journal: [...this.journal] } } };
    const { n } = await this.server.record({ update: COLLECTION, updates: [update] });
    if (n !== 1) throw takenOver(this.server.pipeline, this.server.label);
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
