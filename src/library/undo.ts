import { tmpdir } from "node:os";
import * as z from "zod/mini";
import type { Change } from "../change/change.js";
import { TailraceError } from "../change/errors.js";
import type { TableChange } from "../change/rows/change.js";
import { Selection, warnOfUnusedIncludes } from "../change/selection.js";
import type { Job, UndoResult } from "../undo/job.js";
import { type Log, rangeBetween, rangeOfTransaction } from "../undo/range.js";
import { type SourceConnector, sourceConnector } from "./adapters.js";
import { parseAddress } from "./address.js";
import type { AnyChange, AnyLog } from "./any-log.js";
import { changeFilter } from "./change-filter.js";
import type { ReadOptions } from "./options.js";
import { NoticeReporter } from "./reporter.js";
import { callback, checkOptions, common, converted, flag, text, texts } from "./validate.js";

export type { UndoConflict, UndoResult } from "../undo/job.js";

const WRITES = ["insert", "update", "replace", "delete"] as const;
type Write = (typeof WRITES)[number];

export interface UndoOptions extends Omit<ReadOptions, "follow" | "op" | "retryFor" | "signal"> {
  /** In place of `from` and `until`: one transaction, by its position or its GTID. */
  transaction?: string;
  /** Only these operations. DDL in the range is then warned of, and not refused. */
  op?: Write | Write[];
  /** Runs the undo, in one transaction. Without it, nothing is changed and the script goes to `onScript`. */
  apply?: boolean;
  /** Recovers the earlier rows to this new table, and leaves the changed one alone. `*` stands for that one's name. */
  into?: string;
  /** For a source of files: the server that holds the data. */
  target?: string;
  /** `skip`, the default, reverses all but the conflicts. `stop` reverses nothing if there is one. */
  onConflict?: "skip" | "stop";
  /** Gets the script piece by piece: SQL, or for MongoDB lines of JSON. A promise that it returns is awaited. */
  onScript?: (text: string) => unknown;
  /** Rolls back what was begun. The call then throws. */
  signal?: AbortSignal;
}

const { retryFor: _, ...reading } = common;
const undoSchema = z.strictObject({
  ...reading,
  transaction: z.optional(converted(text, (value) => value.trim())),
  op: z._default(z.pipe(texts, z.array(z.enum(WRITES, { error: `one or more of ${WRITES.join(", ")}` }))), []),
  key: z._default(texts, []),
  apply: z._default(flag, false),
  into: z.optional(z.string({ error: "text" }).check(z.regex(/^[^.](.*[^.])?$/, { error: "TABLE or DATABASE.TABLE" }))),
  target: z.optional(converted(text, parseAddress)),
  onConflict: z._default(z.enum(["skip", "stop"], { error: "skip or stop" }), "skip"),
  onScript: z.optional(callback),
});
type CheckedUndo = ReturnType<typeof checkOptions<z.output<typeof undoSchema>>>;

const usage = (message: string, remedy: string): TailraceError => new TailraceError("usage", message, remedy);

function requireOneRange({ from, until, transaction }: CheckedUndo): void {
  if (transaction && (from || until))
    throw usage("--transaction cannot go with --from or --until.", "Give either one transaction or a range.");
  if (!transaction && !from)
    throw usage(
      "Nothing says what to undo.",
      "Give --transaction, or --from and --until. `tailrace log` shows positions.",
    );
}

function serverOf({ source, target, apply }: CheckedUndo, { isLive, holds }: SourceConnector): Job<never>["server"] {
  const schemes = holds === "tables" ? ["mysql", "mariadb"] : ["mongodb", "mongodb+srv"];
  if (target && !schemes.includes(target.scheme ?? ""))
    throw usage(`--target ${target.label} is not of the engine that wrote this log.`, `Give ${schemes[0]}://….`);
  if (apply && !target && !isLive)
    throw usage("--apply needs a server, and the source is files.", `Add --target ${schemes[0]}://….`);
  return target ?? (isLive ? parseAddress(source[0] as string) : undefined);
}

async function undoFrom(log: AnyLog, connector: SourceConnector, options: CheckedUndo, reporter: NoticeReporter) {
  const { include, exclude, from, until, transaction, signal = new AbortController().signal } = options;
  const selection = new Selection({ include, exclude, rename: [] }, false, connector.holds);
  const range = from
    ? await rangeBetween(log, from, until, { selection, signal })
    : await rangeOfTransaction(log, transaction as string, { selection, signal });
  const passes = await changeFilter(options, connector.holds, reporter);
  const scratch = new (await import("../undo/scratch.js")).Scratch();
  const job: Job<AnyChange> = {
    ...{ range, selection, passes, scratch, reporter, signal },
    leavesOutDdl: options.op.length > 0,
    server: serverOf(options, connector),
    apply: options.apply,
    into: options.into,
    stopsAtConflict: options.onConflict === "stop",
    timeout: options.timeout,
    write: async (script) => options.onScript?.(script),
  };
  try {
    const result =
      connector.holds === "tables"
        ? await (await import("../undo/rows/undo.js")).undoRows(log as Log<TableChange>, job, Boolean(options.schema))
        : await (await import("../undo/documents/undo.js")).undoDocuments(
            log as Log<Change>,
            job,
            connector.isLive && !options.target,
          );
    warnOfUnusedIncludes(selection, reporter);
    return result;
  } finally {
    scratch.close();
  }
}

/** The sources' own next steps are for a pipeline. */
function explained(error: unknown, signal: AbortSignal | undefined): unknown {
  if (signal?.aborted && error === signal.reason)
    return new TailraceError("stopped", "The undo was stopped before its end, and reversed nothing.", "Run it again.");
  if (!(error instanceof TailraceError) || error.kind !== "position-lost") return error;
  const remedy = "Give an archive or older files of the log as the source, and the server as --target.";
  return new TailraceError(error.kind, error.message, remedy, error.site);
}

/** Reverses the changes in a range of the log, or in one transaction. It throws if the log cannot reverse them all. */
export async function undo(options: UndoOptions): Promise<UndoResult> {
  const checked = checkOptions(undoSchema, options);
  requireOneRange(checked);
  const { source, timeout, serverId, read, target } = checked;
  const reporter = new NoticeReporter(checked.onNotice);
  const schema = checked.schema ?? (/^m(ysql|ariadb)$/.test(target?.scheme ?? "") ? target : undefined);
  const connector = await sourceConnector(source, {
    reporter,
    timeout,
    schema,
    serverId,
    read,
    scratchFolder: tmpdir(),
  });
  let log: AnyLog | undefined;
  try {
    serverOf(checked, connector);
    log = await connector.connect();
    return await undoFrom(log, connector, checked, reporter);
  } catch (error) {
    throw explained(error, checked.signal);
  } finally {
    await log?.close();
    connector.release();
  }
}
