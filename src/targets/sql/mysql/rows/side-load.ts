import type { RowChange } from "../../../../change/rows/change.js";
import { CROWDED, ignoring } from "../../../../drivers/mysql/errors.js";
import type { Session } from "../session.js";
import { sideLock } from "../take-over.js";
import { loadRows } from "./load.js";
import type { Parts } from "./parts.js";
import type { StoredTable } from "./stored.js";

/** A smaller page is not worth a second commit. */
const FEWEST_ROWS = 1000;

/**
 * Shares each page of a first copy with a second session, since one session keeps only one core of the server busy.
 * Its half commits before the checkpoint does. That is safe in a table with a key: a resumed copy replaces what it
 * finds, and the log keeps such rows right until then.
 */
export class SideLoad {
  private side: Session | undefined;
  private isRefused = false;

  constructor(private readonly parts: Parts) {}

  /** The second session, unless the server will not give one. Whoever writes in it commits it. */
  async session(): Promise<Session | undefined> {
    if (!this.side && !this.isRefused) await this.open();
    return this.side;
  }

  private async open(): Promise<void> {
    const { session, notes } = this.parts;
    const side = await session.openSide().catch(ignoring(...CROWDED));
    const isSameServer = side?.server.deployment.members === session.server.deployment.members;
    await side?.start();
    if (isSameServer && (await side?.value(`SELECT GET_LOCK('${sideLock(notes.pipeline)}', 1)`)) === "1")
      this.side = side;
    else {
      this.isRefused = true;
      await this.close();
    }
  }

  async load(table: StoredTable, changes: RowChange[], mayExist: boolean): Promise<void> {
    const { session, writers } = this.parts;
    const isShared =
      !mayExist && changes.length >= FEWEST_ROWS && table.shape.engine === "innodb" && table.key.length > 0;
    const side = isShared && writers > 1 && (await this.session());
    if (!side) return loadRows(session, table, changes, mayExist);
    const half = changes.length >> 1;
    await Promise.all([
      loadRows(session, table, changes.slice(0, half), false),
      loadRows(side, table, changes.slice(half), false),
    ]);
    // Only now: the first session has shown that it was alive after the second took its lock, so a run that takes
    // over will find and end both.
    await side.end("COMMIT");
  }

  close(): Promise<void> {
    this.side = undefined;
    return this.parts.session.closeSide();
  }
}
