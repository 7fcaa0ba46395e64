import type { Ddl, Index } from "./change.js";
import type { Row } from "./rows/row.js";
import type { TableDefinition } from "./rows/source.js";

/** One record, as a target holds it or is to hold it. */
export interface Entry {
  /** The target's own name for it, as readable text. Without a key, equal rows share one. */
  id: string;
  /** All of it, with the key. Two entries have the same content exactly when the records are the same. */
  content: string | Buffer;
  /** It lies in a `place` that namespaces share, and nothing shows which of them it came from. */
  isStray?: boolean;
}

/**
 * One namespace of a target, for comparing. An `Item` is a document or a row of the source, and as a key it needs only
 * the key's fields. Calls come one at a time, but for `idOf` and `expect`.
 */
export interface Readback<Item> {
  /** How its structure differs from the source's. */
  readonly faults: Fault[];
  /** Set where other namespaces have their records, and their ids, in the same place. */
  readonly place?: string | undefined;
  idOf(key: Item): string;
  /** A key that may have this id. The caller checks that with `idOf`, and takes an error for none. */
  keyOf(id: string): Item | undefined;
  /** Where keys of several types share an id: all of them, or none if they cannot be told. Only after `keyOf` gave one. */
  allKeysOf?: ((id: string) => Item[]) | undefined;
  /**
   * What the target is to hold for each record, if anything. With `isScanned`, the records are from the source's own
   * copy and are compared with `scan`. Otherwise they are compared with `lookUp`.
   */
  expect(records: Item[], isScanned: boolean): Promise<(Entry | undefined)[]>;
  /** In any order, and in pages of bounded size. It shows at least all that was committed before the call. */
  scan(limit?: number): AsyncIterable<Entry[]>;
  /** The records with these keys, as they are now. It may give others too. */
  lookUp(keys: Item[]): AsyncIterable<Entry[]>;
  /** Some text for each field, which differs if the value or its type does. A null is `null`. */
  fieldsOf(entry: Entry): Map<string, string>;
}

export interface Fault {
  /** A clause, such as "it has no index by_name". */
  text: string;
  /** `unreadable`: its records cannot be compared. `index`: an index is missing, and building it would do. */
  kind?: "absent" | "unreadable" | "index";
}

export const ABSENT: Fault = { text: "the target does not have it", kind: "absent" };

/** A collection or a view of the source, with the target's names. */
export interface CollectionStructure {
  ddl: Ddl;
  /** Absent where neither options nor indexes are copied. */
  indexes: Index[] | undefined;
}

/** Reads a target back. It writes no record and no state, and needs no `takeOver`. Names are the target's. */
export interface Reader {
  /** Whether it holds tables in MySQL's own types. */
  readonly isMysql?: boolean;
  /** The names of the pipelines that keep their state here, as far as they can be told. */
  pipelines?(): Promise<string[]>;
  /** Nothing for what has no counterpart in this kind of target. */
  collection(ns: string, structure: CollectionStructure): Promise<Readback<Buffer> | undefined>;
  /** A definition with no `sql` is not the source's own, and its rows are not either. */
  table(ns: string, definition: TableDefinition): Promise<Readback<Row>>;
}
