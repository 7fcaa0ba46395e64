import { randomUUID } from "node:crypto";
import type { Address, Reporter } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { Errno, hasErrno } from "../../../drivers/mysql/errors.js";
import { takenOver } from "../../ownership.js";
import { digest } from "../names.js";
import type { Notes } from "./bookkeeping.js";
import type { Session } from "./session.js";

const CLAIM = "claim";
const NOT_OWNER_OF_THREAD = 1095;
const LONG_DDL = /\b(ALTER\s+(\w+\s+)?TABLE|CREATE\s+(\w+\s+)?INDEX)\b/i;

/** What each run last claimed. A run keeps its address across connections. */
const claims = new WeakMap<Address, string>();

/** Short enough for the name of a lock or a table. */
export function pipelineTag(pipeline: string): string {
  return `_tailrace_${digest(pipeline, 24)}`;
}

/** Held by the second session that writes. */
export function sideLock(pipeline: string): string {
  return `${pipelineTag(pipeline)}_side`;
}

/** The claim is stored before any session is ended, so the process that loses one can tell why. */
export async function takeOver(session: Session, notes: Notes, address: Address, reporter: Reporter): Promise<void> {
  const claim = claims.get(address) ?? randomUUID();
  const lost = (stored: string | null | undefined): TailraceError | undefined =>
    stored && stored !== claim ? takenOver(notes.pipeline, session.label) : undefined;
  const refusal = claims.has(address) && lost(await notes.get(CLAIM));
  if (refusal) throw refusal;
  await notes.set(CLAIM, claim);
  await session.end("COMMIT");
  claims.set(address, claim);
  session.explainLoss = async () => {
    let witness: MysqlConnection | undefined;
    try {
      witness = await session.connection.another();
      return lost(await witness.value(notes.selectSql(CLAIM)));
    } catch {
      // The next connection asks again.
      return undefined;
    } finally {
      await witness?.close();
    }
  };
  await seizeLock(session, pipelineTag(notes.pipeline), reporter);
  await seizeLock(session, sideLock(notes.pipeline), reporter);
  await session.query(`DO RELEASE_LOCK('${sideLock(notes.pipeline)}')`);
}

/** The server frees a session's lock only when its statement is over and its transaction rolled back. */
async function seizeLock(session: Session, lock: string, reporter: Reporter): Promise<void> {
  let hasTold = false;
  for (let wait = 0; (await session.value(`SELECT GET_LOCK('${lock}', ${wait})`)) !== "1"; wait = 1) {
    const holder = await session.value(`SELECT IS_USED_LOCK('${lock}')`);
    if (!holder) continue;
    const sql = `SELECT LEFT(INFO, 200) FROM information_schema.PROCESSLIST WHERE ID = ${holder}`;
    // Ending it would be safe too, but hours of an ALTER could be lost at each restart.
    if (!LONG_DDL.test((await session.value(sql)) ?? "")) await endSession(session, holder);
    else if (wait > 0 && !hasTold) {
      reporter.info(`Waiting for DDL that an earlier run left running in ${session.label}, in session ${holder}.`);
      hasTold = true;
    }
  }
}

async function endSession(session: Session, id: string): Promise<void> {
  try {
    await session.query(`KILL ${id}`);
  } catch (error) {
    if (hasErrno(error, Errno.unknownThread)) return;
    if (!hasErrno(error, NOT_OWNER_OF_THREAD)) throw error;
    throw new TailraceError(
      "stopped",
      `Session ${id} in ${session.label} runs this pipeline as another user, and this user may not end it.`,
      `Stop that sync, or run KILL ${id} there. A second pipeline needs a --name of its own.`,
    );
  }
}
