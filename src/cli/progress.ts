import type { Notice } from "../change/context.js";
import { counted, formatCount, formatDuration } from "../change/units.js";
import type { Progress } from "../pipeline/progress.js";
import { logJson, logNotice } from "./json-log.js";
import { noticeLine, printNotice } from "./messages.js";
import { painterFor, printable, track } from "./terminal.js";

const BAR_WIDTH = 20;
/** How often a plain line is printed when the phase stays the same. */
const COPY_LINE_MS = 2000;
const FOLLOW_LINE_MS = 30_000;

const paint = painterFor(process.stderr);

function copyState({ copied, toCopy, noun, copyRate, secondsLeft }: Progress, withBar: boolean): string {
  const share = toCopy > 0 ? copied / toCopy : 0;
  const bar = withBar ? `${track(paint, Math.floor(share * BAR_WIDTH), BAR_WIDTH)} ` : "";
  const pace = copyRate ? `, ${formatCount(copyRate)}/s, ${formatDuration(secondsLeft ?? 0)} left` : "";
  return `copying ${bar}${Math.floor(share * 100)}%, ${formatCount(copied)} of ${counted(toCopy, noun)}${pace}`;
}

function statusLine(progress: Progress, withBar: boolean): string {
  const { target, phase, position, applied, lagSeconds } = progress;
  const parts = [phase === "copying" ? copyState(progress, withBar) : phase];
  if (phase === "following" || phase === "catching up") {
    if (position) parts.push(`at ${position}`);
    parts.push(`${counted(applied, "change")} applied`);
    if (lagSeconds !== undefined) parts.push(`${formatDuration(lagSeconds)} behind`);
  }
  return `${paint("bold", printable(target))}: ${parts.join(", ")}`;
}

export function summaryLine(progress: Progress): string {
  const { target, position, consistent, copied, filtered = 0, noun, applied, rejected } = progress;
  const leftOut = filtered > 0 ? ` and ${formatCount(filtered)} filtered out` : "";
  const copy = copied > 0 ? `${counted(copied - filtered, noun)} copied${leftOut}, ` : "";
  const refused = rejected > 0 ? `, ${counted(rejected, noun)} refused and set aside` : "";
  const work = `${copy}${counted(applied, "change")} applied`;
  const where = position ? `, at ${position}` : "";
  const state = consistent ? where : "; not yet consistent, run again to go on";
  return `${paint("bold", printable(target))}: ${work}${refused}${state}.`;
}

export interface Display {
  onProgress(targets: Progress[]): void;
  onNotice(notice: Notice): void;
  close(): void;
}

const toStderr = (line: string): void => void process.stderr.write(`${new Date().toISOString()} ${line}\n`);

export function plainDisplay(print: (line: string, progress?: Progress) => void = toStderr): Display {
  const last = new Map<number, { phase: string; at: number }>();
  return {
    onProgress(targets) {
      for (const [index, progress] of targets.entries()) {
        const { phase } = progress;
        if (phase === "starting" || phase === "stopped" || phase === "retrying") continue;
        const before = last.get(index);
        const interval = phase === "copying" ? COPY_LINE_MS : FOLLOW_LINE_MS;
        if (before?.phase === phase && performance.now() - before.at < interval) continue;
        last.set(index, { phase, at: performance.now() });
        print(statusLine(progress, false), progress);
      }
    },
    onNotice: (notice) => print(noticeLine(notice)),
    close() {},
  };
}

export function jsonDisplay(): Display {
  return {
    ...plainDisplay((line, progress) => logJson("info", "progress", line, progress)),
    onNotice: logNotice,
  };
}

async function liveDisplay(): Promise<Display> {
  const { createLogUpdate } = await import("log-update");
  const update = createLogUpdate(process.stderr, { showCursor: true });
  return {
    onProgress: (targets) => update(targets.map((progress) => statusLine(progress, true)).join("\n")),
    onNotice(notice) {
      update.clear();
      printNotice(notice);
    },
    close: () => update.clear(),
  };
}

/** Redraws in place in a terminal, unless changes are being printed to the same one. */
export async function openDisplay(usesStdout: boolean): Promise<Display> {
  const isLive = process.stderr.isTTY && process.env.TERM !== "dumb" && !(usesStdout && process.stdout.isTTY);
  return isLive ? liveDisplay() : plainDisplay();
}
