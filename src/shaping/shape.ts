import type { Document } from "bson";
import { TailraceError } from "../change/errors.js";
import type { LiftedType } from "../change/lifted.js";
import type { Branch } from "./tree.js";

/** The parts of a dotted path. */
export type Path = readonly string[];

/** Gives the record to store, or `null` to leave it out. */
export type Transform = (record: Document, context: { ns: string }) => Document | null | Promise<Document | null>;

export interface Condition {
  paths: Path[];
  holds(record: Branch): boolean;
  /** The paths at which the record has a value that none of their operands can be compared with. */
  incomparable(record: Branch): Path[];
}

export interface Lift {
  name: string;
  path: Path;
  type: LiftedType;
}

/** What is done to each record of a namespace, in the order in which it is done. */
export interface Shape {
  /** The namespace, by its name in the source. */
  sourceNs: string;
  where?: Condition | undefined;
  transform?: { label: string; run: Transform } | undefined;
  include?: Path[] | undefined;
  exclude: Path[];
  mask: Path[];
  hash: Path[];
  /** Hashes with the key, which is in no property. */
  digest(value: string | Buffer): string;
  rename: [from: Path, to: Path][];
  keepDeleted?: string | undefined;
  columns: Lift[];
}

/** A shape before it is given to a namespace. */
export type ShapeRecipe = Omit<Shape, "sourceNs">;

/** The paths whose values a shape removes or changes. */
export function hiddenPaths({ exclude, mask, hash }: ShapeRecipe): Path[] {
  return [...exclude, ...mask, ...hash];
}

/** Whether a shape may keep any record or value from the target. */
export function hidesData(shape: ShapeRecipe): boolean {
  return Boolean(shape.where ?? shape.transform ?? shape.include) || hiddenPaths(shape).length > 0;
}

export function unshapeable(cause: string, ns?: string): TailraceError {
  return new TailraceError("stopped", cause, "Change its shape in the config, then copy again with --resync.", { ns });
}
