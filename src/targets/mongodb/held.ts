import { Binary, BSON } from "mongodb";
import type { Reporter } from "../../change/context.js";
import { inRuns } from "../../change/runs.js";
import { counted } from "../../change/units.js";
import type { Collection, Collections } from "./collections.js";
import { BOOKKEEPING, type TargetServer } from "./server.js";

const COLLECTION = "_tailrace_held";
const BYTES_PER_WRITE = 4 * 1024 * 1024;
const KINDS = ["document", "cap", "expiry"] as const;

/**
 * - `document`: one that cannot be stored yet, keyed by its `_id`.
 * - `cap`: the limits of a capped collection, while they are lifted.
 * - `expiry`: a TTL setting, keyed by its index, or by "" for the collection's own.
 */
export type HeldKind = (typeof KINDS)[number];

interface Shelf {
  database: string;
  items: Map<string, Buffer>;
}

/** Things that belong to a collection but are kept out of it for now. They are filed under its UUID, durably. */
export class HeldBack {
  private readonly shelves: Record<HeldKind, Map<string, Shelf>> = {
    document: new Map(),
    cap: new Map(),
    expiry: new Map(),
  };

  constructor(
    private readonly server: TargetServer,
    private readonly collections: Collections,
  ) {}

  async load(reporter: Reporter): Promise<void> {
    const query = { find: COLLECTION, filter: { "_id.pipeline": this.server.pipeline } };
    for (const bytes of await this.server.connection.all(BOOKKEEPING, query)) {
      const { _id, database, value } = BSON.deserialize(bytes, { promoteBuffers: true });
      this.shelf(_id.kind, _id.collection, database).items.set(_id.key, Buffer.from(value));
    }
    // Stored state may have documents under no UUID, and nothing tells which collection those are for.
    const strays = this.shelves.document.get("");
    if (!strays) return;
    reporter.warn(
      `The target lacks ${counted(strays.items.size, "document")} of a collection in ${strays.database} that it did ` +
        "not have when they came, such as a time series. Run `tailrace verify --repair`.",
    );
    await this.release("document", { id: "" }, [...strays.items.keys()]);
  }

  private shelf(kind: HeldKind, id: string, database: string): Shelf {
    const shelf = this.shelves[kind].get(id) ?? { database, items: new Map() };
    this.shelves[kind].set(id, shelf);
    return shelf;
  }

  private filter(kind: HeldKind, collection: string, key: string): BSON.Document {
    return { _id: { pipeline: this.server.pipeline, kind, collection, key } };
  }

  of(kind: HeldKind, { id }: Collection): ReadonlyMap<string, Buffer> {
    return this.shelves[kind].get(id)?.items ?? new Map();
  }

  /** The collections that have something of this kind held back, under their present names. */
  async holders(kind: HeldKind): Promise<Collection[]> {
    const shelves = this.shelves[kind];
    const holders: Collection[] = [];
    for (const database of new Set([...shelves.values()].map((shelf) => shelf.database))) {
      holders.push(...(await this.collections.inDatabase(database)).filter(({ id }) => shelves.has(id)));
    }
    return holders;
  }

  async put(kind: HeldKind, { id, database }: Collection, items: [key: string, value: Buffer][]): Promise<void> {
    for (const run of inRuns(items, ([key, value]) => 200 + key.length + value.length, BYTES_PER_WRITE)) {
      const updates = run.map(([key, value]) => ({
        q: this.filter(kind, id, key),
        u: { database, value: new Binary(value) },
        upsert: true,
      }));
      await this.server.record({ update: COLLECTION, updates });
      for (const [key, value] of run) this.shelf(kind, id, database).items.set(key, Buffer.from(value));
    }
  }

  async release(kind: HeldKind, { id }: Pick<Collection, "id">, keys: string[]): Promise<void> {
    const items = this.shelves[kind].get(id)?.items;
    if (!items) return;
    for (const run of inRuns(
      keys.filter((key) => items.has(key)),
      (key) => 200 + key.length,
      BYTES_PER_WRITE,
    )) {
      await this.server.record({
        delete: COLLECTION,
        deletes: run.map((key) => ({ q: this.filter(kind, id, key), limit: 1 })),
      });
      for (const key of run) items.delete(key);
    }
    if (items.size === 0) this.shelves[kind].delete(id);
  }

  /** For a collection that goes on under another UUID. */
  async copyAll(from: Collection, to: Collection): Promise<void> {
    for (const kind of KINDS) await this.put(kind, to, [...this.of(kind, from)]);
  }

  /** For a collection that is about to go. */
  async releaseAll(collection: Collection): Promise<void> {
    for (const kind of KINDS) {
      await this.release(kind, collection, [...this.of(kind, collection).keys()]);
    }
  }
}
