import wrapAnsi from "wrap-ansi";
import { counted, formatBytes, formatCount, formatSpan } from "../change/units.js";
import type { Fault, LogStatus, SourceStatus, Status, TargetStatus } from "../monitor/status.js";
import { type Colour, painterFor, printable, shortKey, track } from "./terminal.js";

const BAR_WIDTH = 20;
const INDENT = " ".repeat(13);

const paint = painterFor(process.stdout);

type Row = [name: string, text: string | false | undefined];

const ago = (time: string): string => `${formatSpan((Date.now() - Date.parse(time)) / 1000)} ago`;

function block(title: string, rows: Row[]): string {
  const room = Math.max(INDENT.length, (process.stdout.columns || Infinity) - INDENT.length);
  const wrapped = (text: string): string => wrapAnsi(text, room).replaceAll("\n", `\n${INDENT}`);
  const lines = rows.flatMap(([name, text]) =>
    text ? paint("dim", `  ${name}`.padEnd(INDENT.length)) + wrapped(text) : [],
  );
  return [title, ...lines].join("\n");
}

function bar(share: number, colour: Colour): string {
  return track(paint, Math.round(Math.min(1, Math.max(0, share)) * BAR_WIDTH), BAR_WIDTH, colour);
}

function condition({ state, ready, updatedAt, process, cutover }: Status): string {
  const last = ago(updatedAt);
  const upFor = process && formatSpan((Date.now() - Date.parse(process.startedAt)) / 1000);
  return {
    running: ready ? `${paint("green", "running")} for ${upFor}` : `${paint("yellow", "running, but not ready")}`,
    holding: `${paint("red", "failed")}, and held up by --on-error hold`,
    unresponsive: `${paint("red", "unresponsive")}: its process is there, and last reported ${last}`,
    stopped: `${paint("yellow", "stopped")} ${last}`,
    failed: `${paint("red", "failed")}${process ? ` ${last}` : ""}`,
    dead: `${paint("red", "dead")}: its process was killed, and last reported ${last}`,
    "cut over": `${paint("green", "cut over")} ${ago(cutover?.time ?? updatedAt)}`,
    unknown: "as its target holds it",
  }[state];
}

function windowText({ kind, shard, heldSeconds, windowSeconds, usedBytes }: LogStatus): string {
  const size = usedBytes === undefined ? "" : ` in ${formatBytes(usedBytes)}`;
  const parts = [
    windowSeconds !== undefined && (windowSeconds === Infinity ? "unlimited" : formatSpan(windowSeconds)),
    heldSeconds !== undefined &&
      `the ${kind}${shard ? ` of ${printable(shard)}` : ""} holds ${formatSpan(heldSeconds)}${size}`,
  ];
  return parts.filter(Boolean).join("; ");
}

function sourceBlock(title: string, { address, position, log, problem }: SourceStatus, more: Row[]): string {
  return block(`${title} ${paint("bold", printable(address))}`, [
    ["problem", problem && paint("red", `it ${problem}`)],
    ["log ends", position && printable(position)],
    ["window", log && windowText(log)],
    ...more,
  ]);
}

function relayText({ bytes, limit, paused }: NonNullable<Status["relay"]>): string {
  const use = `${bar(bytes / limit, paused ? "red" : "cyan")} ${formatBytes(bytes)} of ${formatBytes(limit)}`;
  return paused ? `${use}, full and paused` : use;
}

function copyText({ copied, filtered = 0, toCopy, noun, copyRate, secondsLeft = 0 }: TargetStatus): string | undefined {
  const leftOut = filtered > 0 ? `, and ${formatCount(filtered)} filtered out` : "";
  if (copied >= toCopy) return copied > 0 ? counted(copied - filtered, noun) + leftOut : undefined;
  const pace = copyRate ? `, ${formatCount(copyRate)}/s, ${formatSpan(secondsLeft)} left` : "";
  const share = copied / toCopy;
  return `${bar(share, "cyan")} ${Math.floor(share * 100)}%, ${formatCount(copied)} of ${counted(toCopy, noun)}${pace}`;
}

function lagText({ lagSeconds }: TargetStatus, { state, delaySeconds }: Status): string | undefined {
  if (state === "cut over") return undefined;
  if (lagSeconds === undefined) return "not known";
  const lag = formatSpan(lagSeconds);
  if (state !== "running" && state !== "holding") return `at most ${lag}`;
  return delaySeconds ? `${lag}, under a --delay of ${formatSpan(delaySeconds)}` : lag;
}

function headroomText({ headroomSeconds: left, reads }: TargetStatus, status: Status): string | undefined {
  if (left === undefined || status.state === "cut over") return undefined;
  if (left === Infinity) return "unlimited";
  if (left === 0) return paint("red", "none: the log may have dropped the checkpoint");
  const window = status[reads ?? "source"]?.log?.windowSeconds;
  if (!window || window === Infinity) return formatSpan(left);
  const share = left / window;
  return `${bar(share, share > 0.5 ? "green" : share > 0.25 ? "yellow" : "red")} ${formatSpan(left)}`;
}

function targetBlock(target: TargetStatus, status: Status): string {
  const { phase, consistent, position, applied, traffic, rejected, noun, problem } = target;
  const counts = [
    counted(applied, "change"),
    ...(traffic?.retries ? [counted(traffic.retries, "retry", "retries")] : []),
    ...(rejected ? [`${counted(rejected, noun)} refused`] : []),
  ];
  const isUnfinished = !consistent && position !== undefined && phase !== "copying";
  return block(`Target ${paint("bold", printable(target.target))}`, [
    ["problem", problem && phase !== "starting" && paint("red", `it ${problem}`)],
    ["phase", `${status.state === "dead" ? "was " : ""}${phase}${isUnfinished ? ", not yet consistent" : ""}`],
    ["copied", copyText(target)],
    ["position", position && printable(position)],
    ["lag", lagText(target, status)],
    ["headroom", headroomText(target, status)],
    ["applied", traffic && `${counts.join(", ")} in this run`],
  ]);
}

function errorBlock({ time, count, message, remedy, target, position, ns, key }: Fault, { process }: Status): string {
  const when = `${process ? "" : "at a transaction of "}${ago(time)}${count > 1 ? `, ${formatCount(count)} times` : ""}`;
  const rows = Object.entries({
    cause: message,
    target,
    position,
    namespace: ns,
    key: key && shortKey(key),
    next: remedy,
  });
  return block(
    `${paint("red", "Last error")}, ${when}`,
    rows.map(([name, text]) => [name, text && printable(text)]),
  );
}

export function statusText(status: Status): string {
  const { name, state, process, source, shadow, relay, lastError, draining, alteredValues } = status;
  const isUp = state === "running" || state === "holding" || state === "unresponsive";
  return [
    block(`Pipeline ${paint("bold", printable(name))}: ${condition(status)}`, [
      ["process", isUp && process && `${process.pid} on ${printable(process.host)}`],
      ["dashboard", isUp && process?.http && printable(process.http)],
      ["cutover", isUp && draining && `waiting: ${printable(draining)}`],
      ["altered", Boolean(alteredValues) && `${counted(alteredValues ?? 0, "value")}, to fit a target`],
    ]),
    source &&
      sourceBlock("Source", isUp ? source : { ...source, position: undefined, problem: undefined }, [
        ["relay", relay && relayText(relay)],
      ]),
    shadow && sourceBlock("Shadow", isUp ? shadow : { ...shadow, position: undefined, problem: undefined }, []),
    ...status.targets.map((target) => targetBlock(target, status)),
    lastError && errorBlock(lastError, status),
  ]
    .filter(Boolean)
    .join("\n\n");
}
