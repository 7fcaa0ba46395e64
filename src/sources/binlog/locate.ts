import { TailraceError } from "../../change/errors.js";
import type { Bookmark, PositionSpec } from "../../change/position.js";
import { GtidSet } from "../../formats/binlog/gtid-set.js";
import type { Log, PlacedEvent } from "./log.js";
import { AFTER_ALL, FIRST_OFFSET, fileName, fileNumber, type Place, toPosition } from "./position.js";
import { Progress } from "./progress.js";
import { Assembler, type Transaction } from "./transactions.js";

const FORMS = "FILE:OFFSET, a GTID set, an ISO time such as 2026-03-01T09:30:00Z, 40m-ago, earliest or now";

/** Reads a log for its transactions' bounds alone. */
export class Walk {
  readonly progress: Progress;
  readonly assembler = new Assembler();

  constructor(
    private readonly log: Log,
    private readonly file: string,
  ) {
    this.progress = new Progress(startOf(log, file), log.server);
  }

  /** Stops before the first event, or the first transaction, that is wanted. Tells whether there was one. */
  async until(wanted: { event?(placed: PlacedEvent): boolean; transaction?(found: Transaction): boolean }) {
    const { assembler, progress } = this;
    for await (const events of this.log.scan({ file: this.file, offset: FIRST_OFFSET })) {
      for (const placed of events) {
        if (wanted.event?.(placed)) return true;
        assembler.push(placed);
        const ended = assembler.ended.splice(0).filter(({ outcome }) => outcome !== "cut off");
        for (const transaction of ended) {
          if (wanted.transaction?.(transaction)) return true;
          progress.passTransaction(transaction, placed);
        }
        if (ended.length === 0 && !assembler.open) progress.pass(placed);
      }
    }
    return false;
  }

  /** Stops before the first transaction from that time on. */
  async untilTime(time: number): Promise<{ isFound: boolean; hasEarlier: boolean }> {
    let hasEarlier = false;
    const isFound = await this.until({
      transaction(found) {
        hasEarlier ||= found.time < time;
        return found.time >= time;
      },
    });
    return { isFound, hasEarlier };
  }
}

function startOf(log: Log, file: string): Bookmark {
  const { server } = log;
  return log.startOf?.(file) ?? { position: toPosition(file, FIRST_OFFSET), ...(server !== undefined && { server }) };
}

function notAnEvent({ file, offset }: Place, { start, end }: PlacedEvent): TailraceError {
  return new TailraceError(
    "usage",
    `${toPosition(file, offset)} is not the start of an event: it lies inside the one from ${start} to ${end}.`,
    "Give the position of a transaction, as `tailrace log` shows it.",
  );
}

async function atOffset(log: Log, place: Place): Promise<Bookmark> {
  const { file, offset } = place;
  const position = toPosition(file, offset);
  const files = await log.files();
  if (!files.includes(file)) {
    const series = (name: string): string => name.replace(/\d+$/, "");
    // It is purged or yet to come. That is no fault in the end of a range, and reading refuses it as a start.
    if (fileNumber(file) >= 0 && files.some((name) => series(name) === series(file))) return { position };
    const known = files.length > 1 ? `${files[0]} to ${files.at(-1)}` : files[0];
    throw new TailraceError("usage", `The log has no file ${file}.`, `Name one of its files: ${known}.`);
  }
  if (offset <= FIRST_OFFSET) return startOf(log, file);
  const walk = new Walk(log, file);
  let reached = FIRST_OFFSET;
  await walk.until({
    event(placed) {
      if (placed.file !== file || reached === offset) return true;
      if (placed.end > offset) throw notAnEvent(place, placed);
      reached = placed.end;
      return false;
    },
  });
  if (reached < offset) return { position };
  const { open } = walk.assembler;
  if (!open?.hasWork) return walk.progress.bookmark();
  throw new TailraceError(
    "usage",
    `${position} lies inside the transaction that begins at ${open.position}.`,
    "Give that position, or the one of the next transaction, as `tailrace log` shows it.",
  );
}

async function firstEvent(log: Log, file: string, wanted: (placed: PlacedEvent) => boolean) {
  for await (const events of log.scan({ file, offset: FIRST_OFFSET })) {
    const found = events.find(wanted);
    if (found) return found;
  }
  return undefined;
}

/** When a file was begun, rounded down to a second. */
export async function timeOfFile(log: Log, file: string): Promise<number> {
  return ((await firstEvent(log, file, ({ start, end }) => start < end))?.event.timestamp ?? Infinity) * 1000;
}

async function atTime(log: Log, time: number): Promise<Bookmark> {
  const files = await log.files();
  let low = 0;
  // Files that a user names may be in any order.
  for (let high = log.server === undefined ? 0 : files.length - 1; low < high; ) {
    const middle = Math.ceil((low + high) / 2);
    if ((await timeOfFile(log, files[middle] as string)) + 1000 <= time) low = middle;
    else high = middle - 1;
  }
  const file = files[low] as string;
  const begun = log.server !== undefined && low === 0 ? await timeOfFile(log, file) : -Infinity;
  if (time < begun) return { ...startOf(log, file), time };
  const walk = new Walk(log, file);
  const now = Date.now();
  const { isFound, hasEarlier } = await walk.untilTime(time);
  // A purged file may have ended in the same second, after this time.
  if (time < begun + 1000 && time <= now && !hasEarlier && fileNumber(file) > 1) return { ...startOf(log, file), time };
  if (!isFound && log.server === undefined) return { position: AFTER_ALL };
  return { ...walk.progress.bookmark(), ...(!isFound && time > now && { time }) };
}

/** The point before the first transaction that `gtids` lacks, or the end of the log. */
export async function afterGtids(log: Log, gtids: GtidSet): Promise<Progress> {
  const walk = new Walk(log, (await log.files())[0] as string);
  await walk.until({ transaction: ({ gtid }) => gtid !== undefined && !gtids.contains(gtid) });
  return walk.progress;
}

/** The point before the first of some transactions, or after the last. */
async function atTransactions(log: Log, gtids: GtidSet, side: "before" | "after"): Promise<Bookmark> {
  const walk = new Walk(log, (await log.files())[0] as string);
  const isPassed = (): boolean => walk.progress.gtids?.containsAll(gtids) ?? false;
  let isMet = false;
  await walk.until({
    event: isPassed,
    transaction({ gtid }) {
      isMet ||= gtid !== undefined && gtids.contains(gtid);
      return isMet && side === "before";
    },
  });
  if (isMet && (side === "before" || isPassed())) return walk.progress.bookmark();
  throw new TailraceError(
    isPassed() ? "position-lost" : "usage",
    isPassed() ? `The log begins after ${gtids}.` : `The log does not hold ${gtids}.`,
    "Give a transaction that `tailrace log` shows.",
  );
}

/** `atGtids` gives the point at which a server had executed just that set. */
export async function locate(
  log: Log,
  spec: Exclude<PositionSpec, { kind: "now" }>,
  side: "before" | "after",
  atGtids: (gtids: GtidSet) => Promise<Bookmark>,
): Promise<Bookmark> {
  if (spec.kind === "earliest") return startOf(log, (await log.files())[0] as string);
  if (spec.kind === "time") return atTime(log, side === "before" ? spec.time : spec.time + 1);
  if (/^([0-9a-f]{8}-[0-9a-f-]{27}:|\d+-\d+-\d+(,|$))/i.test(spec.text)) {
    const gtids = GtidSet.parse(spec.text);
    const isExecutedSet = /:1\b|^[\d,-]+$/.test(gtids.toString());
    return isExecutedSet ? atGtids(gtids) : atTransactions(log, gtids, side);
  }
  const [, path, offset] = /^(.+):(\d{1,15})$/.exec(spec.text) ?? [];
  if (path && /\D/.test(path)) return atOffset(log, { file: fileName(path), offset: Number(offset) });
  throw new TailraceError("usage", `"${spec.text}" is not a position in a binlog.`, `Give ${FORMS}.`);
}
