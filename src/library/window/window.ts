import { statSync } from "node:fs";
import { tmpdir } from "node:os";
import * as z from "zod/mini";
import type { Reporter } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { SourceInspector } from "../../change/inspection.js";
import { Selection } from "../../change/selection.js";
import {
  expectedSeconds,
  headroomSeconds,
  heldSeconds,
  type LogMeasure,
  type LogPlace,
  reaches,
} from "../../change/window.js";
import type { Status } from "../../monitor/status.js";
import { readManifest } from "../../relay/layout.js";
import { sourceConnector } from "../adapters.js";
import { readStatus, storedStatus } from "../monitor/status-file.js";
import type { ReadOptions } from "../options.js";
import { NoticeReporter } from "../reporter.js";
import { checkOptions, common, duration, text } from "../validate.js";
import { archiveReport } from "./archive.js";
import { figuresOf, finite, type LogFigures, type LogReport, reportOf } from "./report.js";
import { shortest, toKeep } from "./resize.js";

export interface WindowOptions extends Pick<ReadOptions, "include" | "timeout" | "onNotice"> {
  /** An address, or an archive. */
  source: string;
  /** An absence, such as `6h`. */
  away?: string;
  /** The state folder of a pipeline that reads this source. */
  state?: string;
}

export interface Absence {
  seconds: number;
  /** `null` if the user may not see enough to tell. */
  canResume: boolean | null;
  /** For each log that is too short: the size that would do, and the commands that leave a quarter to spare. */
  remedies: { shard: string | null; neededBytes: number | null; commands: string[] }[];
}

export interface Headroom {
  /** A target, or the relay that reads the source for all of them. */
  reader: string;
  position: string | null;
  /** Whether the log still reaches back to the position. */
  isHeld: boolean | null;
  /** How much longer it could stand still. `null` if that has no limit, or is not known. */
  headroomSeconds: number | null;
}

/** Its own figures are those of the log, or of the shard with the shortest window. */
export interface WindowResult extends LogFigures {
  source: string;
  logs: LogReport[];
  away?: Absence | undefined;
  pipeline?: { name: string; state: Status["state"]; readers: Headroom[] } | undefined;
}

/** Each takes a connection to date. */
const FILES_DATED = 50;

const { source, include, timeout, onNotice } = common;
const schema = z.strictObject({
  source,
  include,
  timeout,
  onNotice,
  away: z.optional(duration),
  state: z.optional(text),
});

async function absence(inspector: SourceInspector, logs: LogMeasure[], seconds: number): Promise<Absence> {
  const verdicts = logs.map((log) => {
    const window = expectedSeconds(log);
    if (window !== undefined) return window >= seconds;
    return Math.max(heldSeconds(log) ?? 0, log.retentionSeconds ?? 0) >= seconds || null;
  });
  const remedies: Absence["remedies"] = [];
  for (const log of logs.filter((_, index) => !verdicts[index])) {
    const { bytes, commands } = await toKeep(inspector, log, seconds);
    remedies.push({ shard: log.shard ?? null, neededBytes: finite(bytes), commands });
  }
  return { seconds, canResume: verdicts.includes(false) ? false : remedies.length === 0 || null, remedies };
}

function statusIn(folder: string): Status {
  if (storedStatus(folder)) return readStatus(folder);
  throw new TailraceError("usage", `No sync has left its status in ${folder}.`, "Give the --state that it runs with.");
}

function readersOf({ targets, relay }: Status): (Partial<LogPlace> & { reader: string })[] {
  const direct = targets.filter(({ reads }) => reads !== "shadow");
  if (relay?.position) return [{ reader: "the relay", position: relay.position, server: direct[0]?.server }];
  return direct.map(({ target, position, server }) => ({ reader: target, position, server }));
}

const hasPosition = <Reader extends Partial<LogPlace>>(reader: Reader): reader is Reader & LogPlace =>
  reader.position !== undefined;

function headroomOf(logs: LogMeasure[], each: ReturnType<typeof readersOf>[0]): Headroom {
  const { reader } = each;
  if (!hasPosition(each)) return { reader, position: null, isHeld: null, headroomSeconds: null };
  const verdicts = logs.map((log) => reaches(log, each));
  const isHeld = verdicts.includes(undefined) ? null : !verdicts.includes(false);
  return { reader, position: each.position, isHeld, headroomSeconds: finite(headroomSeconds(logs, each)) };
}

function requireSameSource({ source }: Status, address: string, folder: string, reporter: Reporter): void {
  if (!source || source.address === address) return;
  const cause = `The pipeline in ${folder} reads ${source.address}`;
  if (source.address.startsWith("mongodb") !== address.startsWith("mongodb")) {
    const remedy = "Give that address, or leave out --state.";
    throw new TailraceError("usage", `${cause}, which is another kind of source.`, remedy);
  }
  reporter.warn(`${cause}. Its headroom is right only if this is the same source.`);
}

async function ofFiles(folder: string, asksMore: boolean): Promise<WindowResult> {
  const manifest = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readManifest(folder) : undefined;
  if (!manifest) {
    const remedy = "Give a server's address or an archive. For the times and sizes in files, use tailrace stats.";
    throw new TailraceError("usage", `${folder} is not a log that grows, so it has no window.`, remedy);
  }
  if (asksMore) {
    const remedy = "Give the server's address. An archive keeps what the options of tailrace archive say.";
    throw new TailraceError("usage", "--away and --state need a live source.", remedy);
  }
  const report = await archiveReport(folder, manifest);
  const { files: _, ...figures } = report;
  return { source: folder, ...figures, logs: [report] };
}

/** How much history a source's log holds, and so how long a reader may be away. */
export async function window(given: WindowOptions): Promise<WindowResult> {
  const { source, include, timeout, onNotice, away, state } = checkOptions(schema, given);
  const reporter = new NoticeReporter(onNotice);
  const connector = await sourceConnector(source, { reporter, timeout, scratchFolder: tmpdir() });
  connector.release();
  if (!connector.openInspector) return ofFiles(source[0] as string, away !== undefined || state !== undefined);
  const label = connector.label as string;
  const status = state === undefined ? undefined : statusIn(state);
  if (status) requireSameSource(status, label, state as string, reporter);
  const readers = status ? readersOf(status) : [];

  const inspector = await connector.openInspector(
    new Selection({ include, exclude: [], rename: [] }, false, connector.holds),
    reporter,
  );
  try {
    let logs = await inspector.measure();
    const recent = logs[0]?.files?.slice(-FILES_DATED).map(({ name }) => ({ position: `${name}:0` }));
    if (recent) logs = await inspector.measure([...recent, ...readers.filter(hasPosition)]);
    return {
      source: label,
      ...figuresOf(shortest(logs)),
      logs: await Promise.all(logs.map(async (log) => reportOf(log, await inspector.members(log)))),
      away: away === undefined ? undefined : await absence(inspector, logs, away / 1000),
      pipeline: status && {
        name: status.name,
        state: status.state,
        readers: readers.map((each) => headroomOf(logs, each)),
      },
    };
  } finally {
    await inspector.close();
  }
}
