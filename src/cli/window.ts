import type { Member } from "../change/inspection.js";
import { counted, formatBytes, formatCount, formatSpan } from "../change/units.js";
import type { LogReport } from "../library/window/report.js";
import {
  type Absence,
  type Headroom,
  type WindowOptions,
  type WindowResult,
  window,
} from "../library/window/window.js";
import { printNotice } from "./messages.js";
import { bar, clockTime, gauge, headings, paint, percent, printReport, table } from "./table.js";
import { printable } from "./terminal.js";

/** A rate that is taken over less than this says little of a day. */
const SOUND_SECONDS = 3600;
const HIDDEN = paint("dim", "not shown to this user");

const dim = (text: string): string => paint("dim", text);
const exactly = (seconds: number): string =>
  paint("bold", formatSpan(seconds)) + (seconds < 60 ? "" : dim(` (${formatCount(seconds)} s)`));

function sizeText({ usedBytes, capacityBytes }: LogReport): string {
  if (usedBytes === null) return HIDDEN;
  if (capacityBytes === null) return formatBytes(usedBytes);
  const share = usedBytes / capacityBytes;
  return `${gauge(share, 24)} ${formatBytes(usedBytes)} of ${formatBytes(capacityBytes)} (${percent(share)})`;
}

function retentionText({ kind, minRetentionSeconds: seconds }: LogReport): string {
  if (kind === "binlog") return seconds === null ? "files never expire" : `files expire after ${formatSpan(seconds)}`;
  if (seconds === null) return HIDDEN;
  return seconds > 0 ? `at least ${formatSpan(seconds)}, whatever the size` : "no minimum";
}

function expectedText({ keepsAll, expectedSeconds, windowSeconds, minRetentionSeconds }: LogReport): string {
  if (keepsAll) return `${paint("bold", "no limit")}, but for the disk and PURGE BINARY LOGS`;
  if (expectedSeconds === null) return dim("not known, since the size is not");
  if (expectedSeconds === minRetentionSeconds) return `${exactly(expectedSeconds)}, by its retention`;
  if (expectedSeconds === windowSeconds) return `${exactly(expectedSeconds)}, as it is full`;
  const doubt = (windowSeconds ?? 0) < SOUND_SECONDS ? paint("yellow", ", a guess from a short history") : "";
  return `${exactly(expectedSeconds)} at this rate${doubt}`;
}

function figures(log: LogReport, source: string): string[] {
  const { kind, shard, firstTime, lastTime, windowSeconds, bytesPerSecond: rate } = log;
  const when = (time: string | null): string => (time ? `${clockTime(time)} UTC` : dim("not known"));
  const unknown = kind === "oplog" ? "all since the set began" : dim("not known");
  const rows = [
    ["size", sizeText(log)],
    ["first", when(firstTime)],
    [kind === "binlog" ? "now" : "last", when(lastTime)],
    ...(rate === null ? [] : [["write rate", `${formatBytes(rate)}/s, or ${formatBytes(rate * 3600)} an hour`]]),
    ...(kind === "archive" ? [] : [["retention", retentionText(log)]]),
    ["holds now", windowSeconds === null ? unknown : exactly(windowSeconds)],
    ...(kind === "archive" ? [] : [[kind === "oplog" ? "once full" : "will hold", expectedText(log)]]),
  ];
  const title =
    kind === "archive" ? "Archive" : `${kind === "oplog" ? "Oplog" : "Binlog"} of${shard ? " the shard" : ""}`;
  const labelled = rows.map(([name = "", value = ""]) => [dim(name), value]);
  return [paint("bold", `${title} ${printable(shard ?? source)}`), ...table("ll", labelled)];
}

function fileLines({ files = [] }: LogReport): string[] {
  if (files.length === 0) return [];
  const most = files.reduce((largest, { bytes }) => Math.max(largest, bytes), 0);
  const isDated = files.some(({ firstTime }) => firstTime);
  const rows = files.map(({ name, bytes, firstTime }) => [
    printable(name),
    firstTime ? clockTime(firstTime) : "",
    formatBytes(bytes),
    bar(bytes / most, 24),
  ]);
  return table("llrl", [headings(counted(files.length, "file"), isDated ? "begun (UTC)" : "", "size"), ...rows]);
}

function memberRow({ name, state, lagSeconds, syncSource }: Member): string[] {
  const isWell = /^(PRIMARY|SECONDARY|ARBITER)$/.test(state);
  const lag = lagSeconds === null || state === "PRIMARY" ? "" : formatSpan(lagSeconds);
  return [printable(name), isWell ? state : paint("red", printable(state)), lag, printable(syncSource ?? "")];
}

function memberLines({ kind, members }: LogReport): string[] {
  if (members) return table("llrl", [headings("member", "state", "lag", "syncs from"), ...members.map(memberRow)]);
  return kind === "oplog"
    ? [dim("  The members and the retention show to a user of the set with the role clusterMonitor.")]
    : [];
}

function awayLines({ seconds, canResume, remedies }: Absence, { kind, expectedSeconds }: WindowResult): string[] {
  const away = formatSpan(seconds);
  const limit =
    expectedSeconds === null ? "" : ` The limit is ${formatSpan(expectedSeconds)} (${formatCount(expectedSeconds)} s).`;
  if (canResume) return [`${paint("green", "✓")} A reader could resume after ${away} away.${limit}`];
  const verdict =
    canResume === null
      ? `${paint("yellow", "?")} This user cannot see whether a reader could resume after ${away} away.`
      : `${paint("red", "✗")} A reader could not resume after ${away} away, and would need a resync.${limit}`;
  return [
    verdict,
    ...remedies.flatMap(({ shard, neededBytes, commands }) => {
      const size = neededBytes === null ? "" : `That takes ${formatBytes(neededBytes)} at this rate. `;
      const spare = neededBytes === null ? "" : ", with room to spare";
      const where =
        kind === "oplog" ? `On each member${shard ? ` of ${printable(shard)}` : ""}${spare}:` : "To keep it:";
      return [`  ${size}${where}`, ...commands.map((command) => `    ${paint("cyan", command)}`)];
    }),
  ];
}

function headroomText({ position, isHeld, headroomSeconds }: Headroom, { kind, keepsAll }: WindowResult): string {
  if (position === null) return dim("no position yet");
  // With GTIDs, a reader can go on if the purged file held nothing more.
  const loss = kind === "binlog" ? "its file is purged" : "the log has dropped it, so it needs --resync";
  if (isHeld === false) return paint("red", `none: ${loss}`);
  if (headroomSeconds === null) return isHeld && keepsAll ? "no limit" : dim("not known");
  return headroomSeconds > 0 ? exactly(headroomSeconds) : paint("yellow", "none: it may be dropped at any moment");
}

function pipelineLines(result: WindowResult): string[] {
  if (!result.pipeline) return [];
  const { name, state, readers } = result.pipeline;
  const rows = readers.map((each) => [
    printable(each.reader),
    printable(each.position ?? ""),
    headroomText(each, result),
  ]);
  return [
    `${paint("bold", `Pipeline "${printable(name)}"`)}, ${printable(state)}`,
    ...table("lll", [headings("target", "position", "headroom"), ...rows]),
  ];
}

function clusterLines({ logs, shard, expectedSeconds }: WindowResult): string[] {
  if (logs.length < 2 || expectedSeconds === null) return [];
  return [`The cluster's window is that of ${printable(shard ?? "")}, the shortest: ${exactly(expectedSeconds)}.`];
}

export async function runWindow(
  source: string,
  { json, ...given }: Omit<WindowOptions, "source"> & { json?: boolean },
): Promise<void> {
  const result = await window({ ...given, source, onNotice: printNotice });
  await printReport(result, json, () => [
    ...result.logs.flatMap((log) => [figures(log, result.source), fileLines(log), memberLines(log)]),
    clusterLines(result),
    pipelineLines(result),
    result.away ? awayLines(result.away, result) : [],
  ]);
}
