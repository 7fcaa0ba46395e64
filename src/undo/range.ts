import type { Origin } from "../change/change.js";
import type { Chunk } from "../change/chunk.js";
import { TailraceError } from "../change/errors.js";
import type { Bookmark, Position, PositionSpec } from "../change/position.js";
import type { TableLogRequest } from "../change/rows/source.js";
import type { Selection } from "../change/selection.js";

/** What undoing needs of a source. */
export interface Log<Item = { origin: Origin }> {
  readonly holds?: "tables" | "documents";
  compare(a: Position, b: Position): number;
  locate(spec: PositionSpec, side: "before" | "after", selection?: Selection): Promise<Bookmark>;
  read(request: TableLogRequest): AsyncIterable<Chunk<Item>>;
}

export interface Range {
  after: Bookmark;
  until: Bookmark;
  /** The position of the one transaction that is meant. */
  only?: Position;
}

interface Reading {
  selection: Selection;
  signal: AbortSignal;
}

const LIMITS = { operations: 2000, bytes: 2 * 1024 * 1024 };
/** A GTID of MySQL or MariaDB, or a session and a number of MongoDB. `log` shortens the first part to eight digits. */
const TRANSACTION_ID = /^(?:(?!\d{10}:)[\da-f]{8}[\da-f-]*(?::\w+)?:\d+|\d+-\d+-\d+)$/i;
/** Any other GTID would be taken for all that a server had executed. */
const LOCATABLE_GTID = /^[\da-f]{8}-[\da-f-]{27}:(?!1$)\d+$/;

/** A read that is stopped must not pass for one that came to its end. */
export async function* chunksIn<Item>(
  log: Log<Item>,
  { after, until }: Range,
  { selection, signal }: Reading,
  { purpose = "apply", history = new Map() }: Partial<Pick<TableLogRequest, "purpose" | "history">> = {},
): AsyncGenerator<Chunk<Item>> {
  yield* log.read({ after, until, selection, signal, purpose, history, limits: LIMITS });
  signal.throwIfAborted();
}

export async function atMostNow(log: Log, until: Bookmark | undefined): Promise<Bookmark> {
  const now = await log.locate({ kind: "now" }, "before");
  return until && log.compare(until.position, now.position) < 0 ? until : now;
}

export async function rangeBetween(
  log: Log,
  from: PositionSpec,
  until: PositionSpec | undefined,
  { selection }: Reading,
): Promise<Range> {
  const after = await log.locate(from, "before", selection);
  const end = until && (await log.locate(until, "before", selection));
  if (end && log.compare(after.position, end.position) > 0)
    throw new TailraceError("usage", "--until lies before --from.", "Give the earlier position to --from.");
  return { after, until: await atMostNow(log, end) };
}

async function positionOf(log: Log, id: string, reading: Reading): Promise<Position> {
  const start: PositionSpec = LOCATABLE_GTID.test(id) ? { kind: "native", text: id } : { kind: "earliest" };
  const range = await rangeBetween(log, start, undefined, reading);
  for await (const { changes } of chunksIn(log, range, reading, { purpose: "show" })) {
    for (const { origin } of changes) {
      const name = origin.transaction?.toLowerCase();
      if (name === id || name?.replace(/(?<=^[\da-f]{8})[\da-f-]+(?=:)/, "") === id) return origin.position;
    }
  }
  throw noSuchTransaction(id);
}

export function noSuchTransaction(name: string): TailraceError {
  return new TailraceError(
    "usage",
    `The log has no transaction ${name} that changes a selected namespace.`,
    "Give a position or a transaction as `tailrace log` prints it, and check --include and --exclude.",
  );
}

export async function rangeOfTransaction(log: Log, name: string, reading: Reading): Promise<Range> {
  const text = TRANSACTION_ID.test(name) ? await positionOf(log, name.toLowerCase(), reading) : name;
  const [, head, tail] = /^(?:.*\/)?([^/]+):(\d+)$/.exec(text) ?? [];
  if (!head || /^\d{4}-\d\d-\d\d/.test(head)) {
    const remedy = "Give its position or its GTID, as `tailrace log` prints them. For a time, use --from and --until.";
    throw new TailraceError("usage", `--transaction ${name} does not name one transaction.`, remedy);
  }
  const only = `${head}:${Number(tail)}`;
  const after = await log.locate({ kind: "native", text: only }, "before", reading.selection);
  // A binlog is read to the end of the transaction in which the limit lies.
  const end = log.holds === "tables" ? `${head}:${Number(tail) + 1}` : only;
  return { after, until: await atMostNow(log, { position: end }), only };
}
