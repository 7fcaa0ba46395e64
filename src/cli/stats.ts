import { createLogUpdate } from "log-update";
import { counted, formatBytes, formatCount, formatSpan } from "../change/units.js";
import type { Operation } from "../library/options.js";
import { type StatsOptions, type StatsResult, stats } from "../library/stats/stats.js";
import type { Tally } from "../library/stats/timeline.js";
import { printNotice } from "./messages.js";
import { bar, clockTime, headings, paint, percent, printReport, table } from "./table.js";
import { printable, shortKey } from "./terminal.js";

const OPERATIONS: Operation[] = ["insert", "update", "replace", "delete", "ddl", "statement"];
const KEY_CHARACTERS = 60;
const PROGRESS_MS = 250;

const sumOf = (tallies: Tally[]): Tally =>
  tallies.reduce((a, b) => ({ operations: a.operations + b.operations, bytes: a.bytes + b.bytes }));

function summary({ operations, transactions, bytes, firstTime, lastTime }: StatsResult): string[] {
  if (!firstTime || !lastTime) return ["The log holds no changes in this range and selection."];
  const seconds = (Date.parse(lastTime) - Date.parse(firstTime)) / 1000;
  const rate = seconds < 1 ? "" : `, ${formatBytes(bytes / seconds)}/s`;
  return [
    paint(
      "bold",
      `${counted(operations, "operation")} in ${counted(transactions, "transaction")}, ${formatBytes(bytes)}`,
    ),
    `${clockTime(firstTime)} to ${clockTime(lastTime)} UTC (${formatSpan(seconds)}${rate})`,
  ];
}

function byNamespace(result: StatsResult, top: number): string[] {
  const { namespaces, byOperation, bytes: total } = result;
  const used = OPERATIONS.filter((op) => byOperation[op]);
  const row = (name: string, group: StatsResult["namespaces"]): string[] => {
    const { bytes } = sumOf(group);
    const counts = used.map((op) => group.reduce((sum, each) => sum + (each.byOperation[op]?.operations ?? 0), 0));
    const share = bytes / (total || 1);
    const cells = counts.map((count) => (count > 0 ? formatCount(count) : paint("dim", "·")));
    return [name, ...cells, formatBytes(bytes), percent(share), bar(share, 16)];
  };
  const rest = namespaces.slice(top);
  const rows = [
    headings("namespace", ...used, "bytes", "share"),
    ...namespaces.slice(0, top).map((each) => row(printable(each.ns), [each])),
    ...(rest.length > 0 ? [row(paint("dim", `${formatCount(rest.length)} more`), rest)] : []),
    headings("bytes", ...used.map((op) => formatBytes(byOperation[op]?.bytes ?? 0))),
  ];
  return [paint("bold", "By namespace"), ...table(`l${"r".repeat(used.length + 2)}l`, rows)];
}

function overTime({ timeline, intervalSeconds }: StatsResult): string[] {
  const most = timeline.reduce((largest, { bytes }) => Math.max(largest, bytes), 0);
  const rows = timeline.map(({ time, operations, bytes }) => [
    intervalSeconds % 1 ? time : clockTime(time),
    formatCount(operations),
    formatBytes(bytes),
    bar(bytes / most, 32),
  ]);
  const each = intervalSeconds % 1 ? `${intervalSeconds}s` : formatSpan(intervalSeconds);
  return [
    paint("bold", `Over time, ${each} a line`),
    ...table("lrrl", [headings("from (UTC)", "operations", "bytes"), ...rows]),
  ];
}

function hottest({ hottestKeys, keyUndercount }: StatsResult): string[] {
  if (hottestKeys.length === 0) return [];
  const rows = hottestKeys.map(({ ns, key, operations }) => [
    formatCount(operations),
    printable(ns),
    printable(shortKey(key, KEY_CHARACTERS)),
  ]);
  const doubt = `  There were too many keys to remember all, so a count may be up to ${formatCount(keyUndercount)} too low.`;
  return [
    paint("bold", "Hottest keys"),
    ...table("rll", [headings("writes", "namespace", "key"), ...rows]),
    ...(keyUndercount > 0 ? [paint("dim", doubt)] : []),
  ];
}

function largest({ largestTransactions }: StatsResult): string[] {
  const rows = largestTransactions.map(({ position, time, operations, bytes, namespaces: [ns = "", ...more] }) => [
    printable(position),
    clockTime(time),
    formatCount(operations),
    formatBytes(bytes),
    printable(ns) + (more.length > 0 ? paint("dim", ` +${more.length}`) : ""),
  ]);
  return [
    paint("bold", "Largest transactions"),
    ...table("llrrl", [headings("position", "time (UTC)", "operations", "bytes", "namespace"), ...rows]),
    paint("dim", "  To reverse one: tailrace undo SOURCE --transaction POSITION"),
  ];
}

export async function runStats(
  source: string[],
  { json, ...given }: Omit<StatsOptions, "source"> & { json?: boolean },
  signal: AbortSignal,
): Promise<void> {
  const update = process.stderr.isTTY ? createLogUpdate(process.stderr, { showCursor: true }) : undefined;
  let shownAt = performance.now();
  const result = await stats({
    ...given,
    source,
    signal,
    onNotice(notice) {
      update?.clear();
      printNotice(notice);
    },
    onProgress({ operations, bytes }) {
      if (performance.now() - shownAt < PROGRESS_MS) return;
      shownAt = performance.now();
      update?.(`reading: ${counted(operations, "operation")}, ${formatBytes(bytes)}`);
    },
  }).finally(() => update?.clear());
  const top = Number(given.top ?? 10);
  await printReport(result, json, () => [
    summary(result),
    ...(result.operations > 0 ? [byNamespace(result, top), overTime(result), hottest(result), largest(result)] : []),
    result.isComplete ? [] : ["It was interrupted, so this is only the start of the range."],
  ]);
}
