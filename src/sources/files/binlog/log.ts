import type { Reporter } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import type { FileShare } from "../../../change/file-share.js";
import type { Bookmark, Position } from "../../../change/position.js";
import type { TableLogRequest } from "../../../change/rows/source.js";
import { EventFlag, EventType } from "../../../formats/binlog/event.js";
import { parseRotate } from "../../../formats/binlog/events/control.js";
import { followsRestart } from "../../../formats/binlog/format.js";
import { GtidSet } from "../../../formats/binlog/gtid-set.js";
import { afterGtids } from "../../binlog/locate.js";
import type { Log, Page, PlacedEvent } from "../../binlog/log.js";
import {
  AFTER_ALL,
  compareFiles,
  comparePositions,
  FIRST_OFFSET,
  fileNumber,
  nextFile,
  type Place,
  toPlace,
} from "../../binlog/position.js";
import { digestOf, hasStamp, parseProof } from "../../binlog/proof.js";
import { fileEvents, nameOf } from "./events.js";
import { type NamedFile, seriesOf } from "./find.js";

/** A file's first and last events. */
interface Ends {
  first: PlacedEvent;
  last: PlacedEvent;
}

/** The file that a closed one says comes next. A relay log also holds the rotations of its source. */
function successor({ first, last }: Ends): string | undefined {
  const isOwn = (first.event.flags & EventFlag.relayLog) === (last.event.flags & EventFlag.relayLog);
  if (last.event.type === EventType.rotate && isOwn) return parseRotate(last.event).file;
  return last.event.type === EventType.stop && fileNumber(last.file) >= 0 ? nextFile(last.file) : undefined;
}

/** A relay log does not say whether it is open. */
function isCutShort({ first, last }: Ends): boolean {
  return !(first.event.flags & (EventFlag.inUse | EventFlag.relayLog)) && last.event.type !== EventType.stop;
}

/** What is amiss between two files, if anything. */
function breakBetween(before: Ends, { file, event }: PlacedEvent): string | undefined {
  const { last, first } = before;
  const announced = successor(before);
  if (file === last.file) return `${file} is given twice`;
  if (file !== (announced ?? nextFile(last.file))) {
    const isGap = seriesOf(file) === seriesOf(last.file) && fileNumber(file) > fileNumber(last.file) + 1;
    return isGap
      ? `There is a gap between ${last.file} and ${file}: ${nextFile(last.file)} is missing`
      : `${file} is not the file that follows ${last.file}`;
  }
  // After a crash, a file simply ends.
  if (followsRestart(event.format) || first.event.flags & EventFlag.relayLog) return undefined;
  if (!announced) return `${last.file} lacks its end: it stops at ${last.end}, and its server did not crash there`;
  return undefined;
}

/** Binlog files. To be applied they must form one history; they are shown as they stand. */
export class FileLog implements Log {
  readonly server = undefined;
  private readonly inputs: NamedFile[];
  private readonly names: string[];

  constructor(
    inputs: NamedFile[],
    private readonly reporter: Reporter,
    private readonly share?: FileShare,
  ) {
    const isOneSeries = new Set(inputs.map((input) => seriesOf(nameOf(input)))).size === 1;
    this.inputs = isOneSeries ? inputs.toSorted((a, b) => compareFiles(nameOf(a), nameOf(b))) : inputs;
    this.names = this.inputs.map(nameOf);
  }

  readonly compare = (a: Position, b: Position): number =>
    comparePositions(a, b, (first, second) => {
      const [i, j] = [this.names.indexOf(first), this.names.indexOf(second)];
      return i >= 0 && j >= 0 ? i - j : compareFiles(first, second);
    });

  async files(): Promise<string[]> {
    return this.names;
  }

  async *scan({ file, offset }: Place): AsyncGenerator<PlacedEvent[]> {
    for await (const events of this.joined(Math.max(0, this.names.indexOf(file)), true, () => {}))
      yield events.filter((placed) => placed.file !== file || placed.start >= offset);
  }

  private async *joined(from: number, allowsJoined: boolean, onBreak: (problem: string, at: PlacedEvent) => void) {
    let ends: Ends | undefined;
    for (const input of this.inputs.slice(from)) {
      let first: PlacedEvent | undefined;
      for await (const events of fileEvents(input, { allowsJoined, share: this.share })) {
        const problem = !first && ends && breakBetween(ends, events[0] as PlacedEvent);
        if (problem) onBreak(problem, (ends as Ends).last);
        first ??= events[0] as PlacedEvent;
        ends = { first, last: events.at(-1) as PlacedEvent };
        yield events;
      }
    }
    // A checkpoint at the head of the next file lets a later run go on with that file alone.
    const file = ends && successor(ends);
    if (ends && !file && isCutShort(ends) && !(await this.share?.hasGrown(ends.last.file)))
      this.reporter.warn(
        `${ends.last.file} lacks its end: it stops at ${ends.last.end}. It may be a copy that was cut short.`,
      );
    if (ends && file && !this.names.includes(file)) {
      const { event } = ends.last;
      yield [{ event, file, start: FIRST_OFFSET, end: FIRST_OFFSET, stamp: String(event.serverId) }];
    }
  }

  async *pages({ after, purpose, history }: TableLogRequest): AsyncGenerator<Page> {
    const point = await this.pointOf(after);
    const { file, offset } = toPlace(point.position);
    const index = this.names.indexOf(file);
    const proof = point.proof === undefined ? undefined : parseProof(point.proof);
    let isFound = false;
    const onBreak = (problem: string, { file: before, end }: PlacedEvent): void => {
      if (!isFound) return;

      const remedy = "Give every file of one server's log, whole and under its own name.";
      if (purpose === "show") this.reporter.warn(`${problem}.`);
      else throw new TailraceError("usage", `${problem}.`, remedy, { position: `${before}:${end}` });
    };
    const isThePoint = (placed: PlacedEvent): boolean => {
      if (placed.file !== file) return false;
      if (proof && !hasStamp(proof, placed.stamp)) throw this.notHeld(after, `${file} is from another log`);
      if (placed.end < offset) return false;
      const isProved = !proof?.last || digestOf(placed) === proof.last.digest;
      if (offset <= FIRST_OFFSET || (placed.end === offset && isProved)) return true;
      throw this.notHeld(after, `${file} holds other events there`);
    };
    // With no history, the DDL of earlier files gives the tables' shapes.
    const from = history.size === 0 ? 0 : index < 0 ? this.names.length - 1 : index;
    for await (const events of this.joined(from, purpose === "show", onBreak)) {
      if (!isFound) {
        const at = events.findIndex(isThePoint);
        isFound = at >= 0;
        yield { events: events.splice(0, isFound ? at + Number(offset > FIRST_OFFSET) : Infinity), isEarlier: true };
      }
      if (isFound) yield { events };
    }
    if (isFound) return;
    const isBlank = offset <= FIRST_OFFSET && index >= 0;
    if (!isBlank && point.position !== AFTER_ALL) throw this.notHeld(after, "they end before it");
    yield { events: [] };
  }

  /** The same point, by the names that these files have. */
  private async pointOf(after: Bookmark): Promise<Bookmark> {
    const { file, offset } = toPlace(after.position);
    if (after.position === AFTER_ALL || (this.names.includes(file) && !after.byGtid)) return after;
    const proof = after.proof === undefined ? undefined : parseProof(after.proof);
    for (const input of proof?.last ? this.inputs : []) {
      for await (const [first] of fileEvents(input)) {
        if (first?.stamp === proof?.stamp && !(fileNumber(file) >= 0 && fileNumber(nameOf(input)) >= 0))
          return { ...after, position: `${nameOf(input)}:${offset}` };
        break;
      }
    }
    if (after.gtids) {
      const point = await this.atGtids(GtidSet.parse(after.gtids));
      if (point) return point;
    }
    const oldest = this.names[0] as string;
    if (compareFiles(file, oldest) >= 0 || seriesOf(file) !== seriesOf(oldest)) return after;
    throw this.notHeld(after, `they begin later, with ${oldest}`, "position-lost");
  }

  /** The point before which the log holds exactly these transactions. */
  async atGtids(gtids: GtidSet): Promise<Bookmark | undefined> {
    const progress = await afterGtids(this, gtids);
    return progress.gtids?.containsAll(gtids) && gtids.containsAll(progress.gtids) ? progress.bookmark() : undefined;
  }

  private notHeld(point: Bookmark, sign: string, kind: TailraceError["kind"] = "usage"): TailraceError {
    if (point.proof === undefined && point.server === undefined)
      return new TailraceError(kind, `The files do not hold ${point.position}: ${sign}.`, "Give a position in them.");
    return new TailraceError(
      kind,
      `The target's checkpoint is at ${point.position}, and the files do not hold that point: ${sign}.`,
      "Give the file that was applied last as well. Or apply these files as a pipeline of their own, with a new --name, " +
        "or in place of the old one, with --resync.",
    );
  }
}
