import { splitNamespace } from "../../../change/change.js";
import type { Reporter } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import type { PartitionRequest } from "../../../change/group.js";
import type { Effect } from "../../../change/rows/change.js";
import { isLooselyCompared } from "../../../change/rows/collation.js";
import { isCascadedTo, mayClash, splitTableNamespace, type Table } from "../../../change/rows/table.js";
import type { Step } from "../../../change/steps.js";
import type { StoredRecord } from "../../../drivers/kafka/batch.js";
import { Schema } from "../../../formats/ddl/schema.js";
import type { DebeziumDecoder, Decoded } from "../../../formats/debezium/decoder.js";
import { topicName } from "../../../formats/debezium/record.js";
import { compare, type Place, placeOf, readPlace } from "./place.js";
import { NEW_SNAPSHOT, type Noted, type Reading } from "./reading.js";

const SHAPE = "shape:";
const ALTERED = "altered:";
const LOSSLESS_START = Buffer.from('{"tailrace":');

export interface Read {
  decoded: Exclude<Decoded, { kind: "nothing" }>;
  /** Documents have none, and nor have the rows of an incremental snapshot. */
  place: Place | undefined;
  sentAt: number;
  offset: number;
}

function disorder(cause: string, { decoded: { ns, origin } }: Read): TailraceError {
  const remedy = `Leave the table out with --exclude, or ${NEW_SNAPSHOT}.`;
  return new TailraceError("stopped", cause, remedy, { ns, position: origin.position });
}

function withPrefix(entries: ReadonlyMap<string, string>, prefix: string): [string, string][] {
  return [...entries].flatMap(([key, value]) => (key.startsWith(prefix) ? [[key.slice(prefix.length), value]] : []));
}

/** Whether rows with different record keys, and so in different partitions, may be one to a unique index. */
function mayMeet(table: Table): boolean {
  return mayClash(table) || table.columns.some((column, at) => table.key.includes(at) && isLooselyCompared(column));
}

/** Turns Debezium's records into steps. After a restart it sends some again, which must not undo later DDL. */
export class Translator implements Reading {
  readonly schema: Schema;
  readonly altered: Map<string, Place>;
  private readonly examined = new WeakSet<Table>();
  private history: Map<string, string | null> | undefined;

  /** `given` are the definitions that a new group begins with. */
  constructor(
    readonly prefix: string,
    readonly decoder: DebeziumDecoder,
    readonly request: PartitionRequest,
    given: Map<string, string> | undefined,
    readonly reporter: Reporter,
  ) {
    this.schema = new Schema(given ?? new Map(withPrefix(request.history, SHAPE)));
    this.altered = new Map(withPrefix(request.history, ALTERED).map(([ns, place]) => [ns, readPlace(place)]));
    for (const [key, value] of given ?? []) this.remember(SHAPE + key, value);
  }

  private remember(key: string, value: string | null): void {
    this.history = (this.history ?? new Map()).set(key, value);
  }

  takeHistory(): Map<string, string | null> | undefined {
    const { history } = this;
    this.history = undefined;
    return history;
  }

  /** The topics of the prefix `shop.eu` begin as those of `shop` do. */
  private isOfLongerPrefix({ topic, note }: Noted, { kind, ns }: Read["decoded"]): boolean {
    if (topic === this.prefix || note.last?.ns === ns) return false;
    if (kind === "ddl") return true;
    const own = topicName(this.prefix, ...(kind === "documents" ? splitNamespace : splitTableNamespace)(ns));
    return topic !== own && topic.endsWith(own.slice(this.prefix.length));
  }

  private leaveOut({ topic }: Noted): undefined {
    this.reporter.warn(`The topic ${topic} is left out: its records are of a longer prefix than ${this.prefix}.`);
  }

  decode(sequence: Noted, record: StoredRecord): Read | undefined {
    const { key, topic } = sequence;
    if (topic.endsWith(".tailrace") && record.value?.subarray(0, LOSSLESS_START.length).equals(LOSSLESS_START))
      return this.leaveOut(sequence);
    try {
      const decoded = this.decoder.decode(record);
      if (decoded.kind === "nothing") return undefined;
      if (this.isOfLongerPrefix(sequence, decoded)) return this.leaveOut(sequence);
      const place = decoded.kind === "documents" || decoded.isIncremental ? undefined : placeOf(decoded, record.time);
      return { decoded, place, sentAt: record.time, offset: record.offset };
    } catch (error) {
      if (!(error instanceof TailraceError)) throw error;
      if (error.site.ns && !this.request.selections.documents.has(error.site.ns)) return undefined;
      throw error.at({ position: `${key} at offset ${record.offset}` });
    }
  }

  /** Tells whether the record has come before, and notes it if not. */
  private isRepeat(sequence: Noted, read: Read, row: number): boolean {
    const { furthest } = sequence.note;
    const { ns, origin } = read.decoded;
    const place = read.place as Place;
    const order = furthest ? compare(place, furthest.place) : 1;
    if (furthest && order < 0 && origin.time > furthest.time && !read.decoded.isCopied)
      throw disorder("Debezium's positions have gone back, as after a failover, so rows and DDL have no order.", read);
    if (furthest && (order || row - furthest.row) <= 0) return true;
    const time = Math.max(origin.time, furthest?.time ?? 0);
    sequence.note = { ...sequence.note, furthest: { place, row, time, ns }, statements: undefined };
    return false;
  }

  step(sequence: Noted, read: Read): Step | undefined {
    const { decoded } = read;
    const { ns, isCopied } = decoded;
    const holds = decoded.kind === "documents" ? "documents" : "tables";
    sequence.note = { ...sequence.note, last: { offset: read.offset, ns, holds, isDelete: decoded.isDelete } };
    if (!this.request.selections[holds].has(ns)) return undefined;
    if (decoded.kind === "documents") {
      const { changes } = decoded;
      return { step: "documents", fit: changes.some(({ op }) => op === "update") ? "partial" : "exact", changes };
    }
    if (decoded.kind === "ddl") return undefined;
    const isRepeat = read.place !== undefined && this.isRepeat(sequence, read, "row" in decoded ? decoded.row : 0);
    const isBefore = (name: string): boolean => {
      const altered = this.altered.get(name);
      return Boolean(read.place && altered && compare(read.place, altered) < 0);
    };
    if (isBefore(ns) || isBefore(splitNamespace(ns)[0])) {
      if (isRepeat) return undefined;
      throw disorder("A row has reached Kafka only after a later DDL on its table was applied.", read);
    }
    if (decoded.kind !== "row") {
      if (sequence.isOneOfMany) throw disorder(`${ns} is truncated, in only one of its topic's partitions.`, read);
      const change = decoded.apply(this.schema);
      return change && { step: "alter", change, effects: [...change.effects], names: [] };
    }
    const change = decoded.change(this.schema.table(ns));
    const { table } = change;
    if (table.key.length === 0) this.requireOnce(sequence, read, isRepeat);
    else if (sequence.isOneOfMany) this.warnOfOtherKey(decoded, table);
    if (isCascadedTo(table))
      this.reporter.warn(`Foreign keys cascade to ${ns}. Before MySQL 9.6, Debezium gets no records of those rows.`);
    const isUnordered = sequence.isOneOfMany && mayMeet(table);
    return { step: "rows", fit: isCopied ? "recopy" : "loose", changes: [change], isUnordered };
  }

  /** `message.key.columns` can spread the changes of one row over partitions, between which there is no order. */
  private warnOfOtherKey({ ns, keyNames }: Extract<Decoded, { kind: "row" }>, table: Table): void {
    if (this.examined.has(table)) return;
    this.examined.add(table);
    const [names, own] = [keyNames(), table.key.map((place) => table.columns[place]?.name)];
    if (names.length > 0 && names.every((name) => own.includes(name))) return;
    this.reporter.warn(
      `The records of ${ns} are not partitioned by its key, so a row whose changes are in two partitions can be lost or go back.`,
    );
  }

  /** For a row without a key, which is added each time that it comes. */
  private requireOnce({ partition }: Noted, read: Read, isRepeat: boolean): void {
    const { ns, isCopied } = read.decoded;
    if (this.request.adopts)
      this.reporter.warn(`${ns} has no key, so a row that the target held before is added again if its topic has it.`);
    if (isCopied) return;
    if (isRepeat) throw disorder(`${ns} has no key, and Debezium may have sent this row twice.`, read);
    // Java's producer scatters such rows, and a repeat shows only in the partition of its first sending.
    if (partition > 0)
      throw disorder(`${ns} has no key, and its topic has several partitions, so a repeated row would not show.`, read);
  }

  /** Every partition must count the same barriers, so a statement that changes nothing is one too. */
  barrier(sequence: Noted, read: Read, data: Noted[]): Step | undefined {
    const decoded = read.decoded as Extract<Decoded, { sql: string }>;
    const place = read.place as Place;
    const { furthest, statements = [] } = sequence.note;
    const isBeside = furthest !== undefined && compare(place, furthest.place) === 0;
    // A copy may be ahead of the log, and does not make repeats of the statements before it.
    if (!decoded.isCopied) {
      // A statement about several tables has a record for each.
      if (this.isRepeat(sequence, read, 0) && (!isBeside || statements.includes(decoded.sql))) return undefined;
      sequence.note = { ...sequence.note, statements: [...(isBeside ? statements : []), decoded.sql] };
    }
    const tables = /\bDROP\b/i.test(decoded.sql) ? this.schema.tables() : [];
    const change = decoded.apply(this.schema);
    for (const [key, value] of this.schema.takeChanges()) this.remember(SHAPE + key, value ?? null);
    const effects = change?.effects.filter(
      (effect) => !("program" in effect) && !/^(create|alter)Database$/.test(effect.action),
    );
    for (const ns of effects?.flatMap((effect) => ("to" in effect ? [effect.ns, effect.to] : effect.ns)) ?? []) {
      const isPast = ({ note }: Noted): boolean => note.furthest?.ns === ns && compare(note.furthest.place, place) > 0;
      if (data.some(isPast))
        throw disorder("A DDL has reached Kafka only after later rows of its table were applied.", read);
      this.altered.set(ns, place);
      this.remember(ALTERED + ns, JSON.stringify(place));
    }
    // A snapshot begins by dropping each table, and the rows of a restored backup may not come again.
    const isWork = change && !(decoded.isCopied && this.request.adopts);
    if (!isWork) return { step: "barrier" };
    const withDrops = change.effects.flatMap((effect): Effect[] => {
      const members = effect.action === "dropDatabase" ? tables.filter((ns) => ns.startsWith(`${effect.ns}.`)) : [];
      // Tailrace's own copy has no DROP, and the rows of an earlier one must go.
      if (effect.action === "create" && decoded.isCopied) members.push(effect.ns);
      return [...members.map((ns): Effect => ({ action: "drop", ns })), effect];
    });
    return { step: "barrier", work: { step: "alter", change, effects: withDrops, names: [] } };
  }
}
