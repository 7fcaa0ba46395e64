import type { Bookmark } from "../../../change/position.js";
import { isNumber, isText, listOf, optional, readStored, withFields } from "../../../change/stored-format.js";
import { isPosition, toPosition } from "../../../formats/oplog/timestamp.js";
import { readClusterPoint } from "../cluster/point.js";

/** Something that only this source has. */
export interface Witness {
  ns: string;
  /** A collection that existed at the point. */
  id?: string | undefined;
  /** On a replica set: the last event before the point. */
  event?: { position: string; time: number } | undefined;
}

/** What a bookmark holds of a change stream. It is replaced and never changed, since bookmarks are made of it later. */
export interface StreamPoint {
  readonly witness?: Witness | undefined;
  /** The last DDL of each subject, which other shards may yet repeat, as digests. */
  readonly told?: readonly [subject: string, content: string][] | undefined;
  /** Transactions that the shards' oplogs gave whole before the point, and of which some parts commit after it. */
  readonly given?: readonly string[] | undefined;
  /** The time of the last removal of a shard that was read to its end. */
  readonly outlived?: number | undefined;
}

const isEvent = withFields({ position: isPosition, time: isNumber });
const isPoint = withFields({
  witness: optional(withFields({ ns: isText, id: optional(isText), event: optional(isEvent) })),
  told: optional(listOf(listOf(isText))),
  given: optional(listOf(isText)),
  outlived: optional(isNumber),
});

export function toBookmark(ts: bigint, point: StreamPoint): Bookmark {
  return { position: toPosition(ts), proof: "stream", stream: JSON.stringify(point) };
}

export function pointOf({ stream, cluster }: Bookmark): StreamPoint {
  if (!cluster) return stream ? readStored(stream, "The stored position of the change stream", isPoint) : {};
  const { prepared } = readClusterPoint(cluster);
  return { given: Object.keys(prepared).filter((id) => prepared[id]?.isGiven) };
}
