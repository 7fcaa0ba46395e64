import * as z from "zod/mini";
import type { Notice } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import { formatDuration } from "../../change/units.js";
import type { CutoverResult, Status } from "../../monitor/status.js";
import { pause } from "../../pipeline/pause.js";
import { checkOptions, common, duration, text } from "../validate.js";
import { CutoverRequest } from "./cutover-request.js";
import { readStatus } from "./status-file.js";

const POLL_MS = 200;
const REMINDER_MS = 5000;

export interface CutoverOptions {
  /** The state folder of a sync that is running. Default `.tailrace`. */
  state?: string;
  /** How long to wait for the targets to have everything. Default `5m`. */
  timeout?: string;
  /** Calls the cutover off, unless the targets are already being handed over. */
  signal?: AbortSignal;
  onNotice?: (notice: Notice) => void;
}

const schema = z.strictObject({
  source: common.source,
  state: z._default(text, ".tailrace"),
  timeout: z._default(duration, 300_000),
  signal: common.signal,
  onNotice: common.onNotice,
});

function notRunning({ state, lastError }: Status, folder: string): TailraceError {
  const hasFailed = state === "failed" || state === "holding";
  const how = hasFailed
    ? `has stopped at an error. ${lastError?.message}`
    : `is ${state}, and a cutover needs it running.`;
  const remedy = hasFailed && lastError?.remedy ? `${lastError.remedy} ` : "";
  return new TailraceError("stopped", `The sync of ${folder} ${how}`, `${remedy}Once sync runs, run cutover again.`);
}

function calledOff(cause: string, { draining }: Status): TailraceError {
  const why = draining ?? "the sync has not begun to follow its source";
  const remedy = /written/.test(why)
    ? "Stop all that writes to the source, its events and TTL indexes too, and run cutover again."
    : /--delay/.test(why)
      ? "Restart sync without --delay, or give a --timeout that is longer than the delay."
      : "See `tailrace status`, and run cutover again, with a longer --timeout if need be.";
  return new TailraceError("stopped", `${cause}: ${why}. Nothing is changed, and the sync goes on.`, remedy);
}

/**
 * Has a running sync wait until its targets have everything, put in force what it held back, and end.
 * After a cutover, it gives that one's result again.
 */
export async function cutover(options: CutoverOptions = {}): Promise<CutoverResult> {
  const checked = checkOptions(schema, { ...options, source: "-" });
  const { state: folder, timeout, onNotice, signal = new AbortController().signal } = checked;
  let status = readStatus(folder);
  if (status.cutover && status.state !== "running") return status.cutover;
  if (status.state !== "running") throw notRunning(status, folder);
  if (status.source?.isShared) {
    const remedy = "Cut over the sync that writes the topic, then let a worker run with --once.";
    throw new TailraceError("usage", "This sync reads Kafka, and cutover cannot hand over for a whole group.", remedy);
  }
  if (status.source?.isFiles)
    throw new TailraceError(
      "usage",
      "This sync reads files, which cannot say that they have everything.",
      "Run it from the live source first.",
    );

  const request = new CutoverRequest(folder);
  if (request.isOpen)
    throw new TailraceError("stopped", "Another cutover is waiting for this sync.", "Let it finish, or time out.");
  const { startedAt } = status.process ?? {};
  const deadline = Date.now() + timeout;
  request.make(deadline);
  let told = { text: "", at: Number.NEGATIVE_INFINITY };
  for (let last = status; ; await pause(POLL_MS, new AbortController().signal)) {
    status = readStatus(folder);
    if (status.cutover && status.state === "cut over") return status.cutover;
    if (status.draining) last = status;
    const isSame = status.process?.startedAt === startedAt;
    if (!isSame || (status.state !== "running" && status.state !== "unresponsive")) {
      request.take();
      throw notRunning(isSame ? status : { ...status, state: "stopped" }, folder);
    }
    if (signal.aborted && request.take()) throw calledOff("The cutover was interrupted", last);
    if (Date.now() >= deadline && request.take())
      throw calledOff(`The cutover timed out after ${formatDuration(timeout / 1000)}`, last);
    if (status.draining && status.draining !== told.text && performance.now() - told.at >= REMINDER_MS) {
      told = { text: status.draining, at: performance.now() };
      onNotice?.({ level: "info", message: `Waiting: ${told.text}.` });
    }
  }
}
