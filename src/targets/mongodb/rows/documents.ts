import { Limiter } from "../../../change/limiter.js";
import type { Row } from "../../../change/rows/row.js";
import { inRuns } from "../../../change/runs.js";
import { anyOfKeys, idOf } from "../../../drivers/mongodb/lookup.js";
import { withRawFields } from "../../../drivers/mongodb/raw.js";
import { keyText } from "../../../formats/bson/key.js";
import { Type } from "../../../formats/bson/scan.js";
import { type Buildable, build, type Writer } from "../../../formats/bson/write.js";
import { Bulk } from "../bulk.js";
import type { Collection } from "../collections.js";
import type { Transaction } from "../transaction.js";
import type { Layout, Stored } from "./layout.js";

const KEY_BYTES_PER_STATEMENT = 64 * 1024;
const ONLY_ID = build({ _id: 1 });

/** A row to store. What it lacks is in `stored`. */
export interface Put {
  row: Row;
  stored?: Stored;
}

function keyRuns(keys: Buffer[]): Buffer[][] {
  return [...inRuns(keys, ({ length }) => length, KEY_BYTES_PER_STATEMENT)];
}

export function identityOf(key: Buffer): string {
  return keyText(idOf(key));
}

/** One table's documents, as the open transaction sees them. A key is any document that has the `_id`. */
export class Documents {
  private readonly bulk: Bulk;

  constructor(
    private readonly transaction: Transaction,
    private readonly collection: Collection,
    readonly layout: Layout,
  ) {
    this.bulk = new Bulk(transaction, new Limiter(1));
  }

  find(query: Record<string, Buildable>): AsyncGenerator<Buffer[]> {
    const { database, name } = this.collection;
    return this.transaction.pages(database, withRawFields({ find: name }, build(query)));
  }

  aggregate(pipeline: object[]): Promise<Buffer[]> {
    const { database, name } = this.collection;
    return this.transaction.all(database, { aggregate: name, pipeline, cursor: {}, allowDiskUse: true });
  }

  async *byKeys(keys: Buffer[], projection?: Buffer): AsyncGenerator<Buffer[]> {
    for (const run of keyRuns(keys)) yield* this.find({ filter: anyOfKeys(run), projection });
  }

  /** The identities of those that exist. */
  async present(keys: Buffer[]): Promise<Set<string>> {
    const found = new Set<string>();
    for await (const page of this.byKeys(keys, ONLY_ID)) for (const key of page) found.add(identityOf(key));
    return found;
  }

  async insert(puts: Put[]): Promise<void> {
    await this.bulk.send(this.collection, "insert", puts, (out, { row, stored }) =>
      this.layout.writeDocument(out, row, stored),
    );
  }

  async upsert(puts: (Put & { key: Buffer })[]): Promise<void> {
    await this.bulk.send(this.collection, "update", puts, (out: Writer, { key, row, stored }) => {
      const mark = out.open();
      out.head(Type.document, "q").copy(key).head(Type.boolean, "upsert").byte(1).head(Type.document, "u");
      this.layout.writeDocument(out, row, stored);
      out.close(mark);
    });
  }

  /** `fields` are given to every document of `keys`. */
  async set(updates: { keys: Buffer[]; fields: Buffer }[]): Promise<void> {
    const statements = updates.flatMap(({ keys, fields }) => keyRuns(keys).map((run) => ({ run, fields })));
    await this.bulk.send(this.collection, "update", statements, (out, { run, fields }) =>
      out.copy(build({ q: anyOfKeys(run), u: build({ $set: fields }), multi: true })),
    );
  }

  async delete(keys: Buffer[]): Promise<void> {
    await this.bulk.send(this.collection, "delete", keyRuns(keys), (out, run) =>
      out.copy(build({ q: anyOfKeys(run), limit: 0 })),
    );
  }
}
