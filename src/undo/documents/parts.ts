/** Outside a transaction, MongoDB logs one command under many positions. */
import type { Change, RecordChange } from "../../change/change.js";
import { TailraceError } from "../../change/errors.js";
import type { Position } from "../../change/position.js";
import { counted } from "../../change/units.js";
import { toPosition, toTimestamp } from "../../formats/oplog/timestamp.js";
import type { Job } from "../job.js";
import { atMostNow, chunksIn, type Log, type Range } from "../range.js";

/** A command that scans a large collection may write little for a while. */
const NEAR_SECONDS = 60;

/** An `updateMany` with a pipeline logs some documents whole. */
const kindOf = ({ op }: Change) => (op === "replace" ? "update" : op);

/** Only a retryable write has an id, and `updateMany` and `deleteMany` never are. */
function mayBeOfOneCommand(named: RecordChange, other: Change): boolean {
  const { transaction, retryId } = other.origin;
  if (transaction || retryId !== named.origin.retryId) return false;
  return retryId !== undefined || (other.ns === named.ns && kindOf(other) === kindOf(named));
}

async function rangeAround(log: Log<Change>, position: Position, { selection }: Job<Change>): Promise<Range> {
  const seconds = Number.parseInt(position, 10);
  const earliest = await log.locate({ kind: "earliest" }, "before", selection);
  const start = { position: `${Math.max(0, seconds - NEAR_SECONDS)}:0` };
  return {
    after: log.compare(start.position, earliest.position) > 0 ? start : earliest,
    until: await atMostNow(log, { position: `${seconds + NEAR_SECONDS + 1}:0` }),
  };
}

async function describeOthers(log: Log<Change>, named: RecordChange, job: Job<Change>): Promise<string | undefined> {
  const { position, retryId } = named.origin;
  let count = 0;
  let [first, last]: (Position | undefined)[] = [];
  for await (const { changes } of chunksIn(log, await rangeAround(log, position, job), job)) {
    for (const change of changes) {
      if (!mayBeOfOneCommand(named, change) || !job.passes(change)) continue;
      last = change.origin.position;
      first ??= last;
      if (last !== position) count++;
    }
  }
  if (count === 0) return undefined;
  const kind = kindOf(named);
  // A range ends before --until.
  const until = toPosition(toTimestamp(last as Position) + 1n);
  const finding = retryId
    ? `${position} is only a part of one command, which made ${counted(count, "more change")} within a minute of it.`
    : `${position} may be only a part of one ${kind}Many: ${named.ns} has ${counted(count, `more ${kind}`)} within a minute of it, and the oplog does not say which command made them.`;
  return `${finding} This undo leaves those out. Together they run from ${first} to ${last}: check with \`tailrace log\`, then give --from ${first} --until ${until} instead.`;
}

/** `named` is a change at the position that `--transaction` gave. */
export async function warnIfPart(log: Log<Change>, named: RecordChange, job: Job<Change>): Promise<void> {
  const { position, transaction } = named.origin;
  if (transaction) return;
  const warning = await describeOthers(log, named, job).catch((error) => {
    if (!(error instanceof TailraceError)) throw error;
    return `${position} may be only a part of one command, and the log around it cannot be read: ${error.message}`;
  });
  if (warning) job.reporter.warn(warning);
}
