import type { SourceContext } from "../../change/context.js";
import type { Deployment } from "../../change/deployment.js";
import { TailraceError } from "../../change/errors.js";
import type { Bookmark, PositionSpec } from "../../change/position.js";
import type { Recording } from "../../change/recording.js";
import type { TableLogRequest, TableSource } from "../../change/rows/source.js";
import type { GtidSet } from "../../formats/binlog/gtid-set.js";
import { afterGtids, locate, Walk } from "../binlog/locate.js";
import { AFTER_ALL, comparePositions, fileName, fileNumber, toPlace, toPosition } from "../binlog/position.js";
import { readerOf } from "../binlog/source.js";
import { RecordedBinlog } from "./binlog.js";
import { coversBinlog } from "./binlog-joint.js";
import type { SourceFile } from "./binlog-pages.js";
import { fromItsStart, warnIfBeyondEnd } from "./refusals.js";

/** Finds what a user names. A point from before the archive is given as one that reading refuses. */
class Locator {
  constructor(
    private readonly recording: Recording,
    private readonly log: RecordedBinlog,
  ) {}

  async locate(spec: PositionSpec, side: "before" | "after"): Promise<Bookmark> {
    const start = this.recording.start().point;
    if (spec.kind === "earliest") return start;
    if (spec.kind === "now" || (await this.log.files()).length === 0) return this.recording.end().point;
    if (spec.kind === "time") return this.atTime(side === "before" ? spec.time : spec.time + 1);
    const [, path, offset] = /^(.+\.\d+):(\d{1,15})$/.exec(spec.text) ?? [];
    const position = path && toPosition(fileName(path), Number(offset));
    const order = position && start.server === this.log.server ? comparePositions(position, start.position) : 1;
    if (position && order <= 0) return order === 0 ? start : { position };
    return locate(this.log, spec, side, (gtids) => this.atGtids(gtids));
  }

  /** A mark has the time of the transaction before it. */
  private async atTime(time: number): Promise<Bookmark> {
    const parts = this.recording.files();
    const part = parts.findLast(({ start }) => (start.time ?? 0) < time) ?? (parts[0] as (typeof parts)[0]);
    const walk = new Walk(this.log, (part.about as SourceFile).file);
    const { isFound, hasEarlier } = await walk.untilTime(time);
    if (!isFound) return { ...this.recording.end().point, ...(this.recording.isFollowed && { time }) };
    const { point, time: begun } = this.recording.start();
    const { file, offset } = toPlace(point.position);
    const isWhole = hasEarlier || (begun !== undefined && begun < time) || (fileNumber(file) === 1 && offset <= 4);
    return isWhole ? walk.progress.bookmark() : { position: toPosition(file, 0), time };
  }

  private async atGtids(gtids: GtidSet): Promise<Bookmark> {
    const asked = { position: AFTER_ALL, gtids: gtids.toString(), byGtid: true };
    if (!coversBinlog(this.recording.end().point, asked)) return asked;
    const progress = await afterGtids(this.log, gtids);
    const reached = progress.gtids;
    if (reached && gtids.containsAll(reached)) return { ...progress.bookmark(), gtids: asked.gtids, byGtid: true };
    throw new TailraceError(
      "position-lost",
      `${this.recording.title} begins with transactions done that ${gtids} lacks.`,
      "Give the whole set, as gtid_executed showed it, or a later one.",
    );
  }
}

export function locateRecorded(recording: Recording, spec: PositionSpec, side: "before" | "after"): Promise<Bookmark> {
  return new Locator(recording, new RecordedBinlog(recording, recording.end().point.server)).locate(spec, side);
}

/** An archive of a binlog, as a source. */
export function archivedBinlog(
  recording: Recording,
  deployment: Deployment | undefined,
  context: SourceContext,
): TableSource {
  const log = new RecordedBinlog(recording, recording.end().point.server);
  const reader = readerOf(log, context);
  const held = (request: TableLogRequest): TableLogRequest =>
    coversBinlog(request.after, recording.start().point) ? request : fromItsStart(recording, request, context.reporter);
  return {
    ...reader,
    deployment,
    async locate(spec, side) {
      const found = await locateRecorded(recording, spec, side);
      warnIfBeyondEnd(recording, spec, (end) => coversBinlog(end, found), context.reporter);
      return found;
    },
    read: (request) => reader.read(held(request)),
    readRaw: (request) => reader.readRaw(held(request)),
    close: async () => {},
  };
}
