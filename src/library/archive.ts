import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Notice, Reporter } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import type { Bookmark } from "../change/position.js";
import { Selection } from "../change/selection.js";
import { parseBytes } from "../change/units.js";
import { fileFailure } from "../drivers/disk.js";
import { Sqlite } from "../drivers/sqlite/database.js";
import { Retries } from "../pipeline/retry.js";
import { MANIFEST } from "../relay/layout.js";
import { isOfOtherSource, record, segmentBytes } from "../relay/record.js";
import { retain, segmentSpan } from "../relay/retention.js";
import { RecordingWriter } from "../relay/writer.js";
import { type SourceConnector, sourceConnector } from "./adapters.js";
import { connectRecordable, LEAST_BYTES, type RecordableSource } from "./relay/recordable.js";
import { NoticeReporter } from "./reporter.js";
import { callback, checkOptions, common, converted, duration, flag, text, type WithSource } from "./validate.js";

export interface ArchiveOptions {
  /** `mongodb://…` or `mysql://…`. */
  source: string;
  folder: string;
  /** Where a new archive begins; `earliest` by default. One that exists goes on from its end. */
  from?: string | Date;
  /** Fetch as far as the log reaches now, then return. */
  once?: boolean;
  /** The oldest files are removed to stay within this size, as in `50GB`. */
  keepSize?: string | number;
  /** Files are removed once all in them is older than this, as in `7d`. */
  keepFor?: string;
  serverId?: number;
  timeout?: string;
  retryFor?: string;
  signal?: AbortSignal;
  onNotice?(notice: Notice): void;
  /** Called about once a second. */
  onProgress?(status: ArchiveStatus): void;
}

export interface ArchiveStatus {
  folder: string;
  /** The archive holds what lies between these two points. `null` until it has begun. */
  start: string | null;
  end: string | null;
  /** When the source logged the last of it, as an ISO time. */
  endTime: string | null;
  /** On disk. */
  bytes: number;
  files: number;
  /** In this run. */
  fetchedBytes: number;
  removedFiles: number;
}

const PROGRESS_MS = 1000;
const GATHER_MS = 20;
const LOCK_WAIT_MS = 1000;
const NOT_CONTENT = /^(\..*|lock(-journal)?|lost\+found|archive\.json\.next)$/;

const { source, from, serverId, timeout, retryFor, signal, onNotice } = common;
const schema = z.strictObject({
  ...{ source, from, serverId, timeout, retryFor, signal, onNotice },
  folder: text,
  once: z._default(flag, false),
  keepSize: z.optional(
    converted(text, parseBytes).check(z.refine((size) => size >= LEAST_BYTES, { error: "at least 1MB" })),
  ),
  keepFor: z.optional(duration),
  onProgress: z.optional(callback),
});

type Checked = WithSource<z.output<typeof schema>>;

/** Makes the folder ours until the lock is closed, or the process dies. */
function claim(folder: string): Sqlite {
  let names: string[];
  try {
    mkdirSync(folder, { recursive: true });
    names = readdirSync(folder).filter((name) => !NOT_CONTENT.test(name));
  } catch (error) {
    throw fileFailure(error, folder);
  }
  if (names.length > 0 && !names.includes(MANIFEST))
    throw new TailraceError(
      "usage",
      `The folder ${folder} holds files, and is not an archive.`,
      "Give a new or empty one.",
    );
  const lock = Sqlite.exclusive(join(folder, "lock"), LOCK_WAIT_MS);
  if (lock) return lock;
  throw new TailraceError(
    "stopped",
    `Another process is writing the archive ${folder}.`,
    "Stop it, or give another folder.",
  );
}

class Archiver {
  private readonly writer: RecordingWriter;
  private readonly retries: Retries;
  private readonly signal: AbortSignal;
  private goal: Bookmark | undefined;
  private fetchedBytes = 0;
  private removedFiles = 0;
  private reportedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly connector: SourceConnector,
    private readonly options: Checked,
    private readonly reporter: Reporter,
  ) {
    const { folder, keepSize, keepFor, retryFor } = options;
    this.signal = options.signal ?? new AbortController().signal;
    this.writer = new RecordingWriter(folder, { bytes: segmentBytes(keepSize), spanMs: segmentSpan(keepFor) });
    this.retries = new Retries(retryFor, reporter, this.signal);
  }

  get status(): ArchiveStatus {
    const { fetchedBytes, removedFiles } = this;
    const { folder, start, end, bytes, segments } = this.writer;
    const endTime = end?.time === undefined ? null : new Date(end.time).toISOString();
    const range = { start: start?.point.position ?? null, end: end?.point.position ?? null, endTime };
    return { folder, ...range, bytes, files: segments.length, fetchedBytes, removedFiles };
  }

  /** `first` is a connection that is already open. */
  async run(first: RecordableSource): Promise<void> {
    this.retries.connected();
    for (let source: RecordableSource | undefined = first; !this.signal.aborted; source = undefined) {
      try {
        source ??= await connectRecordable(this.connector, "archive");
        return await this.fetch(source);
      } catch (error) {
        if (!this.signal.aborted) await this.retries.after(this.explained(error));
      } finally {
        await source?.close();
      }
    }
  }

  private async fetch(source: RecordableSource): Promise<void> {
    const { writer, options, signal, reporter } = this;
    if (isOfOtherSource(writer, source))
      throw new TailraceError(
        "usage",
        `The archive ${writer.folder} is of another source: ${writer.manifest?.source?.members}.`,
        "",
      );
    if (options.once) this.goal ??= await source.locate({ kind: "now" }, "before");
    const from = writer.end ?? { point: await source.locate(options.from ?? { kind: "earliest" }, "before") };
    const selection = new Selection({ include: [], exclude: [], rename: [] }, false, this.connector.holds);
    const hasRoom = (bytes: number): boolean => {
      this.fetchedBytes += bytes;
      this.removedFiles += retain(writer, options, bytes);
      return true;
    };
    const onFetched = (): boolean => {
      hasRoom(0);
      this.retries.succeeded();
      this.report();
      return !this.goal || !source.recorder.covers((writer.end ?? from).point, this.goal);
    };
    await record(source, writer, { from, selection, signal, reporter, gatherMs: GATHER_MS, hasRoom, onFetched });
  }

  private report(): void {
    if (performance.now() - this.reportedAt < PROGRESS_MS) return;
    this.reportedAt = performance.now();
    this.options.onProgress?.(this.status);
  }

  /** A source's own advice is for a pipeline, which can copy again. */
  private explained(error: unknown): unknown {
    if (!(error instanceof TailraceError) || (error.remedy !== "" && !error.remedy.includes("--resync"))) return error;
    const remedy = this.writer.end
      ? "Check the source's address. An archive has one source and no gap, so if that is right, begin a new one in another folder. This one stays readable."
      : "Begin later, or leave out --from.";
    return new TailraceError(
      error.kind,
      error.message.replace(/([Tt]he) checkpoint/, "$1 archive"),
      remedy,
      error.site,
    );
  }
}

/**
 * Keeps a source's log in a folder, in the engine's own format, until the signal or as `once` says. The folder is then
 * a source for `sync` and `readChanges`, also while it grows.
 */
export async function archive(options: ArchiveOptions): Promise<ArchiveStatus> {
  const checked = checkOptions(schema, options);
  const { folder, timeout, serverId } = checked;
  const reporter = new NoticeReporter(checked.onNotice);
  const connector = await sourceConnector(checked.source, {
    reporter,
    timeout,
    serverId,
    scratchFolder: folder,
    read: "oplog",
  });
  let source: RecordableSource | undefined;
  let lock: Sqlite | undefined;
  try {
    source = await connectRecordable(connector, "archive");
    lock = claim(folder);
    const archiver = new Archiver(connector, checked, reporter);
    await archiver.run(source);
    return archiver.status;
  } finally {
    await source?.close();
    lock?.close();
    connector.release();
  }
}
