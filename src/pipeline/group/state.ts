import type { Cursor } from "../../change/group.js";
import type { SelectionRules } from "../../change/selection.js";
import {
  hasFormat,
  isNumber,
  optional,
  readStored,
  recordOf,
  requireKnownFormat,
  withFields,
} from "../../change/stored-format.js";

/** Covers all that a group keeps in a target. */
export const GROUP_FORMAT = 1;
export const GROUP_KEY = "group";
export const PARTITION_KEY = "partition";

/** Each partition is a pipeline of its own in the target, so the target's check of a pipeline's owner is its fence. */
export function pipelineOf(name: string, part: number | "group"): string {
  return `${name}/${part}`;
}

/** What all the workers must agree on. */
export interface GroupRecord {
  format: number;
  /** Workers belong together because they write one target, however each spells its address. */
  id: string;
  log: string;
  partitions: number;
  selection: SelectionRules;
  /** What the target held before belongs to the group. */
  adopts: boolean;
}

export interface PartitionCheckpoint {
  cursor: Cursor;
  /** How many barriers lie before the cursor. The first partition has applied them; any other has only come to them. */
  barriers: number;
  /** The documents that it has written may be newer than the log. */
  inOverlap?: true | undefined;
  /** Some table's copy is under way. */
  isCopying?: true | undefined;
  /** A target without transactions may already hold the records up to here. */
  inDoubt?: Cursor | undefined;
  /** When the source committed the last change, in milliseconds since 1970. Only for showing. */
  asOf?: number | undefined;
}

const isCursor = recordOf(withFields({ offset: isNumber }));
const isPartition = withFields({ cursor: isCursor, barriers: isNumber, inDoubt: optional(isCursor) });

export function readPartition(text: string | undefined): PartitionCheckpoint {
  return text === undefined ? { cursor: {}, barriers: 0 } : readStored(text, "A partition's checkpoint", isPartition);
}

export function readGroup(text: string | undefined, target: string): GroupRecord | undefined {
  const record = text === undefined ? text : readStored<GroupRecord>(text, `The group's state in ${target}`, hasFormat);
  if (record) requireKnownFormat(`The group's state in ${target}`, record.format, GROUP_FORMAT);
  return record;
}

export function isUnfinished({ inOverlap, isCopying, inDoubt }: PartitionCheckpoint): boolean {
  return Boolean(inOverlap || isCopying || inDoubt);
}

/** One figure for many partitions: the sum of their offsets. */
export function positionOf(cursors: Cursor[]): string {
  return String(cursors.flatMap(Object.values).reduce((sum, { offset }) => sum + offset, 0));
}

export const START_ANEW = "send a new copy to a new prefix, and read that into an empty target";
