import { createAPI, fetchV12, listOffsetsV6, type Reader } from "@platformatic/kafka";
import { TailraceError } from "../../change/errors.js";
import { batchesIn, type StoredBatch, type StoredRecord } from "./batch.js";
import type { Broker } from "./broker.js";
import { groupByTopic, type TopicPartition } from "./cluster.js";
import { kafkaFailure, type Refusal, refusalOf } from "./errors.js";

const FETCH = 1;
const READ_UNCOMMITTED = 0;
const READ_COMMITTED = 1;
const ABORT_MARKER = 0;
const EDGES = { earliest: -2n, end: -1n, written: -1n };

export interface PartitionOffset extends TopicPartition {
  offset: number;
}

export interface Fetched extends TopicPartition {
  /** Such as `OFFSET_OUT_OF_RANGE`, or `NOT_LEADER_OR_FOLLOWER`. There are then no records. */
  refusal: Refusal | undefined;
  /** The committed records from the offset that was asked for. */
  records: StoredRecord[];
  /** Where to go on. It passes markers and aborted records too. */
  nextOffset: number;
  /** Where the oldest open transaction begins, or else the end. */
  stableOffset: number;
}

interface Aborted {
  producerId: bigint;
  firstOffset: number;
}

/** The library passes over tagged fields wrongly, and a broker adds one when a leader has moved. */
function withTags<Item>(reader: Reader, read: () => Item): Item[] {
  const tagged = (): Item => {
    const item = read();
    for (let tags = reader.readUnsignedVarInt(); tags > 0; tags--) {
      reader.readUnsignedVarInt();
      reader.skip(reader.readUnsignedVarInt());
    }
    return item;
  };
  return reader.readArray(tagged, true, false);
}

function readPartition(reader: Reader, topic: string) {
  const partition = reader.readInt32();
  const errorCode = reader.readInt16();
  const [, stableOffset] = [reader.readInt64(), Number(reader.readInt64()), reader.readInt64()] as const;
  const aborted = withTags(reader, () => ({ producerId: reader.readInt64(), firstOffset: Number(reader.readInt64()) }));
  // The replica that it would rather be read from.
  reader.skip(4);
  return { topic, partition, errorCode, stableOffset, aborted, bytes: reader.readBytes() };
}

const fetchApi = createAPI(FETCH, 12, fetchV12.createRequest, (_id, _key, _version, reader) => {
  const [throttleMs, errorCode] = [reader.readInt32(), reader.readInt16(), reader.readInt32()] as const;
  const topics = withTags(reader, () => {
    const topic = reader.readString();
    return withTags(reader, () => readPartition(reader, topic));
  });
  return { throttleMs, errorCode, partitions: topics.flat() };
});

function isAbortMarker(batch: StoredBatch): boolean {
  return batch.records()[0]?.key?.readInt16BE(2) === ABORT_MARKER;
}

/** A broker sends aborted records too, with a list of where each such transaction begins. */
function committedIn(bytes: Buffer, aborted: Aborted[], from: number): Pick<Fetched, "records" | "nextOffset"> {
  const ahead = aborted.sort((a, b) => b.firstOffset - a.firstOffset);
  const aborting = new Set<bigint>();
  const records: StoredRecord[] = [];
  let nextOffset = from;
  for (const batch of batchesIn(bytes)) {
    while ((ahead.at(-1)?.firstOffset ?? Infinity) < batch.nextOffset)
      aborting.add((ahead.pop() as Aborted).producerId);
    nextOffset = Math.max(nextOffset, batch.nextOffset);
    if (batch.isControl) {
      if (isAbortMarker(batch)) aborting.delete(batch.producerId);
    } else if (!batch.isTransactional || !aborting.has(batch.producerId)) {
      for (const record of batch.records()) if (record.offset >= from) records.push(record);
    }
  }
  return { records, nextOffset };
}

/**
 * Reads partitions that one broker leads, as a `read_committed` consumer does. It waits up to `wait` milliseconds for a
 * first record. The first batch comes even if it is larger than `maxBytes`.
 */
export async function fetchCommitted(
  broker: Broker,
  wanted: PartitionOffset[],
  { wait, maxBytes, partitionBytes = maxBytes }: { wait: number; maxBytes: number; partitionBytes?: number },
): Promise<Fetched[]> {
  const topics = groupByTopic(wanted).map(([topicId, partitions]) => ({
    topicId,
    partitions: partitions.map(({ partition, offset }) => ({
      partition,
      currentLeaderEpoch: -1,
      fetchOffset: BigInt(offset),
      lastFetchedEpoch: -1,
      partitionMaxBytes: partitionBytes,
    })),
  }));
  const ask = () => broker.ask(fetchApi, wait, 1, maxBytes, READ_COMMITTED, 0, -1, topics, [], "");
  const deadline = performance.now() + broker.timeout;
  let answer = await ask();
  // Over a quota, a broker answers for no partition, and then holds the next request back for the time that it names.
  while (answer.throttleMs > 0 && answer.partitions.length === 0 && performance.now() < deadline) answer = await ask();
  if (answer.errorCode !== 0) throw refusalOf(answer.errorCode, broker.title);
  if (answer.partitions.length < wanted.length) {
    const remedy = "Raise the quota of this user, or of the client id tailrace.";
    throw new TailraceError("transient", `${broker.title} withholds records, as it does over a quota.`, remedy);
  }
  const offsets = new Map(wanted.map(({ topic, partition, offset }) => [`${topic}:${partition}`, offset]));
  return answer.partitions.map(({ topic, partition, errorCode, stableOffset, aborted, bytes }) => {
    const about = `partition ${partition} of ${topic}`;
    const refusal = errorCode === 0 ? undefined : refusalOf(errorCode, broker.title, { about });
    try {
      const from = offsets.get(`${topic}:${partition}`) as number;
      return { topic, partition, refusal, stableOffset, ...committedIn(bytes, aborted, from) };
    } catch (error) {
      throw kafkaFailure(error, `${broker.title}, in ${about},`);
    }
  });
}

/**
 * Where partitions that one broker leads begin, or `end` for a `read_committed` consumer, or have been `written` to.
 * For a time, it is the first record at or after it, or -1.
 */
export async function offsetsAt(
  broker: Broker,
  partitions: TopicPartition[],
  where: keyof typeof EDGES | number,
): Promise<PartitionOffset[]> {
  const timestamp = typeof where === "number" ? BigInt(where) : EDGES[where];
  const asked = groupByTopic(partitions).map(([name, group]) => ({
    name,
    partitions: group.map(({ partition }) => ({ partitionIndex: partition, currentLeaderEpoch: -1, timestamp })),
  }));
  const { topics } = await broker.ask(
    listOffsetsV6.api,
    -1,
    where === "written" ? READ_UNCOMMITTED : READ_COMMITTED,
    asked,
  );
  return topics.flatMap(({ name, partitions }) =>
    partitions.map(({ partitionIndex, offset }) => ({
      topic: name,
      partition: partitionIndex,
      offset: Number(offset),
    })),
  );
}
