import type { RecordChange } from "../../change/change.js";
import type { Rejection } from "../../change/rejects.js";
import type { Reply } from "../../drivers/http.js";

/** Sets one whole record, or without `json` removes it. */
export interface Operation {
  ns: string;
  id: string;
  /** An object of ordinary JSON, which may hold numbers that a double cannot. */
  json: string | undefined;
  /** Asked for only if the engine refuses it. */
  describe(): Omit<Rejection, "ns" | "reason">;
}

/** What became of an operation. Without one, it is done. */
export type Outcome = { refused: string } | "busy" | undefined;

/** Named texts in the target, outside users' records. */
export interface Shelf {
  get(name: string): Promise<string | undefined>;
  /** Durable once it returns. With `isGuarded`, it is refused if the text has changed since it was last got or put. */
  put(name: string, text: string, isGuarded: boolean): Promise<boolean>;
  /** The pipelines that have a text of this name, where they can be told. */
  pipelinesWith?(name: string): Promise<string[]>;
}

/** What a dialect remembers between runs, beside the pipeline's state. */
export interface Memory {
  /** Greater for each process, or connection, that has taken the pipeline over. */
  readonly epoch: number;
  readonly notes: ReadonlyMap<string, string>;
  /** All or none, and durable once it returns. `null` removes a note. */
  note(...notes: [key: string, value: string | null][]): Promise<void>;
  /** Throws if another process has taken the pipeline over. */
  confirmOwner(): Promise<void>;
}

/** Where namespaces share a place and ids are bare: which namespace each record came from. */
export interface Register {
  /** Two records with one id overwrite each other if their namespaces have the same place. */
  placeOf(ns: string): string;
  /** For each operation, the namespace of the record that has its id now, if there is one. */
  holders(operations: Operation[]): Promise<(string | undefined)[]>;
  /** Comes before these records are set. */
  claim(operations: Operation[]): Promise<void>;
  /** Comes after these records are removed. */
  release(operations: Operation[]): Promise<void>;
  idsOf(ns: string): AsyncIterable<string[]>;
}

/** How documents of MongoDB appear in the index. */
export interface Layout {
  /** The key as text, and its type in words. */
  idAndType(change: RecordChange): [id: string, type: string];
  /** Nothing for a document that does not belong in the index. */
  json(ns: string, document: Buffer): string | undefined;
}

/** How one search engine does what `SearchWriter` needs. */
export interface Dialect {
  /** With one, a namespace is dropped record by record, and not by `drop`. */
  readonly register?: Register;
  /** Keeps the requests of an earlier run from landing on this one's, as far as the engine can. */
  fence(): Promise<void>;
  holdsData(ns: string): Promise<boolean>;
  /** The ids of the records in which a field, or else the id, is one of these integers. Nothing if it cannot be known. */
  find(ns: string, field: string | undefined, integers: string[]): Promise<string[] | undefined>;
  /** The other pipeline that made the namespace's place, if one did. */
  otherOwner?(ns: string): Promise<string | undefined>;
  /** Comes before any operation on the namespace. With `isNew`, no earlier records are expected there. */
  prepare(ns: string, isNew?: boolean): Promise<void>;
  /** Removes the namespace's records, and nothing else. */
  drop(ns: string): Promise<void>;
  /** The operation's part of a bulk request, or why the engine would refuse it. */
  encode(operation: Operation): string | { refused: string };
  /** The parts are laid end to end. */
  post(parts: Buffer): Promise<Reply>;
  /** One for each part; or one for the whole request, if the reply does not say which part is at fault. */
  outcomes(reply: Reply, count: number): Promise<Outcome[] | { refused: string }>;
  /** Makes all that is done durable. */
  flush(): Promise<void>;
  /** As `Target.nearsEnd`. */
  nearsEnd?(): void;
  /** Shows all that is done to searches. */
  publish(): Promise<void>;
}
