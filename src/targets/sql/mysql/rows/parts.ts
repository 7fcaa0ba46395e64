import type { Reporter } from "../../../../change/context.js";
import type { Dialect } from "../../dialect.js";
import type { Tables } from "../../tables.js";
import type { Notes } from "../bookkeeping.js";
import type { Session } from "../session.js";
import type { Collations } from "../versions.js";

/** What all parts of the writer for MySQL's own tables share. */
export interface Parts {
  readonly session: Session;
  readonly collations: Collations;
  readonly notes: Notes;
  readonly dialect: Dialect;
  readonly tables: Tables;
  readonly reporter: Reporter;
  readonly writers: number;
}
