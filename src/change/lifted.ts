import type { Cell } from "./rows/row.js";

export const LIFTED_TYPES = ["text", "integer", "double", "decimal", "boolean", "timestamp"] as const;
export type LiftedType = (typeof LIFTED_TYPES)[number];

/** A column that a SQL target keeps beside `doc`, with the value of one field. */
export interface LiftedColumn {
  /** Letters, digits and underscores. */
  name: string;
  type: LiftedType;
  /** Whether a patch can change it. The other fields of such a namespace change only with the whole document. */
  isPatched: boolean;
  /** A boolean is 0 or 1, and a timestamp is text in UTC. */
  cell(document: Buffer): Cell;
}
