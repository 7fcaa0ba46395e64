import { TailraceError } from "../../change/errors.js";
import type { Bookmark } from "../../change/position.js";
import type { Rejects } from "../../change/rejects.js";
import type { Snapshot, TableData, TableSource } from "../../change/rows/source.js";
import { warnOfUnusedIncludes } from "../../change/selection.js";
import type { Goal } from "../follower.js";
import { type Opening, untilIsPast } from "../ledger.js";
import { rejoin } from "../mending/detour.js";
import { answerRequests, takeRequests } from "../mending/requests.js";
import { pause } from "../pause.js";
import { warnOfUnknownCascades } from "./cascade-warnings.js";
import { TableCopy } from "./copy.js";
import { TableFollow } from "./follow.js";
import { listWanted } from "./mend.js";
import { prepareCopy, prepareReplay, resume } from "./prepare.js";
import { type StartAgain, TableSession } from "./session.js";

const SNAPSHOT_RETRY_MS = 100;

async function withSnapshot(
  session: TableSession,
  goal: Goal,
  work: (snapshot: Snapshot) => Promise<void>,
): Promise<void> {
  const { selection, readers, lock } = session.shared.settings;
  const needsPrograms = session.writer.replica !== undefined;
  const snapshot = await (session.source.data as TableData).snapshot({ selection, readers, lock, needsPrograms });
  try {
    if (goal.until && !session.source.covers(goal.until, snapshot.start)) throw untilIsPast(snapshot.start);
    await work(snapshot);
  } finally {
    await snapshot.close();
  }
}

/** Follows the log up to the snapshot, so that what is read from it fits what the target holds. */
async function catchUpAndCopy(session: TableSession, snapshot: Snapshot, goal: Goal): Promise<void> {
  const { source, shared } = session;
  // A snapshot without a lock knows only a point that it is surely past, and the log may be read beyond that.
  if (!source.covers(snapshot.start, session.bookmark)) return pause(SNAPSHOT_RETRY_MS, shared.signal);
  if (session.isBefore(snapshot.start)) await new TableFollow(session).run(snapshot.start);
  if (!shared.signal.aborted) await new TableCopy(session, snapshot).run(goal.until);
}

/** Follows the log as far as some rows may be ahead of it. */
async function passLooseRows(session: TableSession, looseUntil: Bookmark, { until }: Goal): Promise<void> {
  if (until && !session.source.covers(until, looseUntil)) {
    throw new TailraceError(
      "stopped",
      `--until is before ${looseUntil.position}, and some rows in ${session.progress.target} may be as new as that.`,
      "Run again with a later --until, or with none.",
    );
  }
  if (session.isBefore(looseUntil)) await new TableFollow(session).run(looseUntil);
  if (session.shared.signal.aborted) return;
  Object.assign(session.checkpoint, { looseUntil: undefined, restoredUntil: undefined });
  await session.save();
}

/** Single rows cannot be read as of the checkpoint, so their tables are copied again. */
async function retryRejects(session: TableSession, rejects: Rejects): Promise<void> {
  for await (const rejections of rejects.takeRecorded()) {
    for (const target of new Set(rejections.map(({ ns }) => ns))) {
      const ns = session.catalog.sourceOf(target);
      if (ns) session.lose(ns, "some of its rows were refused");
    }
    await session.save();
  }
}

/** Copies what is left to copy, then follows the binlog. `onStarted` is called once the pipeline has a position. */
export async function replicateTables(
  opening: Opening<TableSource>,
  goal: Goal,
  onStarted: () => void,
  restart: StartAgain | undefined,
): Promise<void> {
  const { checkpoint, source, target, progress } = opening;
  const { settings, reporter, signal } = opening.shared;
  if (!target.rows) throw new TailraceError("usage", `${progress.target} cannot hold rows.`, "Choose another target.");
  const session = new TableSession(opening, await target.rows());
  progress.noun = "row";
  if (checkpoint.preparing && source.data && !settings.from) {
    await withSnapshot(session, goal, async (snapshot) => {
      await prepareCopy(session, snapshot);
      onStarted();
      warnOfUnusedIncludes(settings.selection, reporter);
      await new TableCopy(session, snapshot).run(goal.until);
    });
  } else {
    await (checkpoint.preparing ? prepareReplay(session) : resume(session, restart));
    await listWanted(session);
    if (opening.hasNews) await session.save();
    warnOfUnknownCascades(session);
    session.report();
    onStarted();
  }
  if (opening.retrying) await retryRejects(session, opening.retrying);
  while (!signal.aborted) {
    if (await takeRequests(session)) await listWanted(session);
    if (checkpoint.ahead) await rejoin(session, (until) => new TableFollow(session).run(until));
    else if (checkpoint.copying || session.requests.some(({ isListed, isWritten }) => isListed && !isWritten))
      await withSnapshot(session, goal, (snapshot) => catchUpAndCopy(session, snapshot, goal));
    else if (checkpoint.looseUntil) await passLooseRows(session, checkpoint.looseUntil, goal);
    else {
      answerRequests(session);
      if ((await new TableFollow(session, goal).run(goal.until)) !== "copy") return;
    }
  }
}
