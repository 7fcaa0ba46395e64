import type { Position } from "./position.js";

/** A record that a target refused for what it holds. Others of its namespace can still be written. */
export interface Rejection {
  /** The target's name. */
  ns: string;
  /** For people. */
  key: string;
  /** For a document: its key as the source can look it up, in base64. */
  lookup?: string | undefined;
  position: Position;
  reason: string;
  /** Where the target knows what would mend it. */
  remedy?: string | undefined;
}

/** The records that one target has refused. */
export interface Rejects {
  /** How many this run has recorded. */
  readonly count: number;
  /** Whether any, of this run or an earlier one, wait to be offered again. */
  readonly areListed?: boolean;
  /** Stops the pipeline, or returns once they are recorded durably. */
  add(rejections: Rejection[]): void;
  /** What earlier runs recorded, in groups. It is forgotten once the last group has been dealt with. */
  takeRecorded(): AsyncIterable<Rejection[]>;
}
