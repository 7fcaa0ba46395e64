import * as z from "zod/mini";
import type { Reporter } from "../../change/context.js";
import type { RowChange } from "../../change/rows/change.js";
import { cellsOf, cellsText, type Row } from "../../change/rows/row.js";
import type { Shown } from "../any-log.js";
import { LogReader } from "../log.js";
import type { Operation, ReadOptions } from "../options.js";
import { showing } from "../showing.js";
import { callback, checkOptions, count, duration, readSchema } from "../validate.js";
import { type HotKey, HotKeys } from "./hot-keys.js";
import { type Tally, Timeline } from "./timeline.js";
import { LargestTransactions, type LargeTransaction } from "./transactions.js";

export interface StatsOptions extends Omit<ReadOptions, "follow"> {
  /** How many keys and transactions to list. Default 10. */
  top?: number;
  /** The length of each part of the timeline, such as `5m`. By default, one that gives at most 24 parts. */
  interval?: string;
  /** Called after each piece of the log, with the totals so far. */
  onProgress?: (read: Tally) => void;
}

type ByOperation = Partial<Record<Operation, Tally>>;

export interface NamespaceStats extends Tally {
  ns: string;
  byOperation: ByOperation;
}

/** An operation is one line of `tailrace log`. Bytes are those of its oplog entry, its row images or its SQL. */
export interface StatsResult extends Tally {
  transactions: number;
  firstTime: string | null;
  lastTime: string | null;
  byOperation: ByOperation;
  /** All of them, the one with the most bytes first. */
  namespaces: NamespaceStats[];
  intervalSeconds: number;
  timeline: (Tally & { time: string })[];
  hottestKeys: HotKey[];
  /** The most by which a key's count may be too low. It is 0 unless there were too many keys to remember. */
  keyUndercount: number;
  largestTransactions: LargeTransaction[];
  /** `false` if the signal ended the reading. */
  isComplete: boolean;
}

const schema = z.extend(z.omit(readSchema, { follow: true }), {
  top: z._default(count(1000), 10),
  interval: z.optional(duration),
  onProgress: z.optional(callback),
});

function bytesOf(change: Shown): number {
  if (!("kind" in change)) return change.loggedBytes ?? 0;
  if (change.kind === "row") return (change.before?.loggedBytes ?? 0) + (change.after?.loggedBytes ?? 0);
  let bytes = change.statement?.bytes.length ?? 0;
  for (const block of change.statement?.load?.blocks() ?? []) bytes += block.length;
  return bytes;
}

function rowKey(change: Shown): string {
  const { before, after, table } = change as RowChange;
  return cellsText(cellsOf((before ?? after) as Row, table.key));
}

function keyOf(change: Shown, reporter: Reporter): string | undefined {
  if (!("kind" in change)) return change.op === "ddl" ? undefined : change.keyText;
  if (change.kind !== "row") return undefined;
  if (change.table.key.length > 0) return showing(change, reporter, rowKey);
  if (change.table.isGuessed)
    reporter.warn(
      "The log does not name the keys of some tables, so none of their rows is listed as hot. Add --schema.",
    );
  return undefined;
}

function addTo(sums: Tally & { byOperation: ByOperation }, op: Operation, bytes: number): void {
  sums.operations++;
  sums.bytes += bytes;
  sums.byOperation[op] ??= { operations: 0, bytes: 0 };
  sums.byOperation[op].operations++;
  sums.byOperation[op].bytes += bytes;
}

/** What fills a log: its committed changes, summed in one pass and in bounded memory. */
export async function stats(options: StatsOptions): Promise<StatsResult> {
  const { top, interval, onProgress, ...reading } = checkOptions(schema, options);
  const reader = new LogReader({ ...reading, follow: false });
  const total = { operations: 0, bytes: 0, byOperation: {} };
  const namespaces = new Map<string, NamespaceStats>();
  const [timeline, keys, transactions] = [new Timeline(interval), new HotKeys(), new LargestTransactions(top)];
  for await (const changes of reader.changes()) {
    for (const change of changes) {
      const { ns, op, origin } = change;
      const bytes = bytesOf(change);
      if (!namespaces.has(ns)) namespaces.set(ns, { ns, operations: 0, bytes: 0, byOperation: {} });
      addTo(namespaces.get(ns) as NamespaceStats, op, bytes);
      addTo(total, op, bytes);
      timeline.add(origin.time, bytes);
      transactions.add(origin, ns, bytes);
      const key = keyOf(change, reader.reporter);
      if (key !== undefined) keys.add(ns, key);
    }
    onProgress?.({ operations: total.operations, bytes: total.bytes });
  }
  const largestTransactions = transactions.finish();
  const iso = (time: number): string | null => (total.operations > 0 ? new Date(time).toISOString() : null);
  return {
    ...total,
    transactions: transactions.count,
    firstTime: iso(timeline.first),
    lastTime: iso(timeline.last),
    namespaces: [...namespaces.values()].sort((a, b) => b.bytes - a.bytes),
    intervalSeconds: timeline.intervalSeconds,
    timeline: timeline.all(),
    hottestKeys: keys.top(top),
    keyUndercount: keys.undercount,
    largestTransactions,
    isComplete: !reading.signal?.aborted,
  };
}
