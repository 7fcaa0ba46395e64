import type { Position } from "../change/position.js";
import type { Readback } from "../change/readback.js";
import { cellOfText, defaultText } from "../change/rows/defaults.js";
import { type Cell, cellsOf, PlainRow, type Row } from "../change/rows/row.js";
import type { Snapshot, TableDefinition } from "../change/rows/source.js";
import type { Blueprint, SourceData } from "../change/source.js";
import { find } from "../formats/bson/scan.js";
import { digestOf, type Group, type Mismatch, Seen, type Tally } from "./tally.js";

const PAGE_BYTES = 1024 * 1024;
/** More ranges than readers, so that all stay busy until near the end. */
export const RANGES_PER_READER = 2;

export interface Records<Item> {
  records: Item[];
  bytes: number;
}

/** One namespace of the source. An `Item` is a document or a row. */
export interface Original<Item> {
  readonly ns: string;
  readonly isKeyless: boolean;
  readonly estimatedRecords: number;
  ranges(parts: number): Promise<string[]>;
  read(range: string, limit?: number): AsyncIterable<Records<Item>>;
  /** Those of these keys' records that exist, as they are now. */
  fetch?(keys: Item[]): AsyncIterable<Item[]>;
  /** A record's key as text, and back. */
  pack(record: Item): string;
  unpack(key: string): Item;
  /** As a repair names it. */
  plainKey(key: Item): Buffer | Cell[];
}

/** Such a collection keeps the order of insertion, which only a copy restores. */
export function isCapped({ creation: { ddl } }: Blueprint): boolean {
  return ddl.action === "create" && ddl.definition !== undefined && Boolean(find(ddl.definition, "capped")?.number());
}

export function originalCollection(data: SourceData, blueprint: Blueprint, since: Position): Original<Buffer> {
  const { ns, collectionId: id } = blueprint.creation;
  return {
    ns,
    isKeyless: false,
    estimatedRecords: blueprint.estimatedRecords,
    ranges: async () => blueprint.ranges,
    async *read(range, limit = Number.POSITIVE_INFINITY) {
      let left = limit;
      for await (const { changes, bytes } of data.copy({ ns, id }, range, since, PAGE_BYTES)) {
        yield { records: changes.slice(0, left).map(({ after }) => after as Buffer), bytes };
        left -= changes.length;
        if (left <= 0) return;
      }
    },
    async *fetch(keys) {
      for await (const { changes } of data.fetch({ ns, id }, keys, await data.newest()))
        yield changes.flatMap(({ after }) => after ?? []);
    },
    pack(document) {
      const field = find(document, "_id");
      return document.toString("latin1", field?.head, field?.end);
    },
    plainKey: (key) => key,
    unpack(key) {
      const document = Buffer.from(`....${key}\0`, "latin1");
      document.writeInt32LE(document.length);
      return document;
    },
  };
}

export function originalTable(snapshot: Snapshot, definition: TableDefinition): Original<Row> {
  const { key, columns } = definition.table;
  return {
    ns: definition.ns,
    isKeyless: key.length === 0,
    estimatedRecords: definition.estimatedRows,
    ranges: (parts) => snapshot.ranges(definition, parts),
    async *read(range, limit) {
      for await (const { changes, bytes } of snapshot.copy(definition, range, PAGE_BYTES, limit))
        yield { records: changes.map(({ after }) => after as Row), bytes };
    },
    pack: (row) => JSON.stringify(key.map((place) => defaultText(row.cell(place) ?? null))),
    plainKey: (row) => cellsOf(row, key) as Cell[],
    unpack(text) {
      const cells: Cell[] = JSON.parse(text).map(cellOfText);
      return new PlainRow(columns.map((_, place) => cells[key.indexOf(place)]));
    },
  };
}

export interface Pace {
  readers: number;
  signal: AbortSignal;
  /** Hears of each page of the source, and may hold its reader back. */
  onPage?(page: Records<unknown>): Promise<void> | void;
}

/** A namespace in the source and in the target. */
export class Pair<Item> implements Group {
  readonly place: string | undefined;
  readonly isKeyless: boolean;

  constructor(
    readonly original: Original<Item>,
    readonly copy: Readback<Item>,
  ) {
    this.place = copy.place;
    this.isKeyless = original.isKeyless;
  }

  get isReadable(): boolean {
    return !this.copy.faults.some(({ kind }) => kind === "unreadable");
  }

  get isAbsent(): boolean {
    return this.copy.faults.some(({ kind }) => kind === "absent");
  }

  /** The source's key for an id of the target, if there is one that leads to it. */
  keyOf(id: string): Item | undefined {
    if (this.isKeyless) return undefined;
    try {
      const key = this.copy.keyOf(id);
      return key !== undefined && this.copy.idOf(key) === id ? key : undefined;
    } catch {
      // Whoever wrote the record may have given it any id.
      return undefined;
    }
  }

  keyFor({ key, id }: Pick<Mismatch<unknown>, "key" | "id">): Item | undefined {
    return key === undefined || this.isKeyless ? this.keyOf(id) : this.original.unpack(key);
  }

  /** Notes every record of both sides, which it reads side by side. After a failure, nothing is still reading. */
  async scanInto(tally: Pick<Tally<Group>, "add">, group: number, { readers, signal, onPage }: Pace): Promise<void> {
    const { original, copy } = this;
    const ranges = [...(await original.ranges(readers * RANGES_PER_READER))];
    const failures: unknown[] = [];
    const isStopping = (): boolean => signal.aborted || failures.length > 0;
    const readSource = async (): Promise<void> => {
      for (let range = ranges.shift(); range && !isStopping(); range = ranges.shift()) {
        for await (const page of original.read(range)) {
          if (isStopping()) return;
          for (const [at, entry] of (await copy.expect(page.records, true)).entries())
            if (entry)
              tally.add(group, Seen.source, entry.id, digestOf(entry), original.pack(page.records[at] as Item));
          await onPage?.(page);
        }
      }
    };
    const readTarget = async (): Promise<void> => {
      for await (const entries of this.isAbsent ? [] : copy.scan()) {
        if (isStopping()) return;
        for (const entry of entries)
          tally.add(group, entry.isStray ? Seen.stray : Seen.target, entry.id, digestOf(entry), "");
      }
    };
    const tasks = [readTarget(), ...Array.from({ length: readers }, readSource)];
    await Promise.all(tasks.map((task) => task.catch((error) => failures.push(error))));
    if (failures.length > 0) throw failures[0];
  }
}
