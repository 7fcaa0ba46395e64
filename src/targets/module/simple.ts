import type { Document } from "bson";

export interface Removal {
  /** `database.name`, after any rename. */
  ns: string;
  /** The key as text. Within a namespace, each record has its own. */
  id: string;
  /** `{ _id }`, or the columns of a row's key. */
  key: Document;
}

export interface Upsert extends Removal {
  /** The whole document or row. */
  document: Document;
}

export interface Command {
  ns: string;
  /** `drop` removes every record of the namespace. A rename arrives as a drop and a copy. */
  action: "create" | "drop";
}

/**
 * The easy form of a target. Calls come one at a time, and each is awaited. After a crash, those since the last
 * checkpoint come again, so what is created may exist, and what is removed or dropped may not.
 */
export interface SimpleTarget {
  upsert(record: Upsert): unknown;
  remove(record: Removal): unknown;
  command(command: Command): unknown;
  /** Comes before each checkpoint. When it returns, every earlier call must be durable. */
  flush?(): unknown;
  /** Lets a first copy refuse to replace records that it did not write. */
  holdsData?(ns: string): boolean | Promise<boolean>;
  close?(): unknown;
}
