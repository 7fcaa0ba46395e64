import { TableChanged } from "../../../change/rows/source.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { ignoringDenied } from "../../../drivers/mysql/errors.js";

/** A reader can wait for DDL that waits for another reader, with the source's writes queued behind. Giving up frees them all. */
const LOCK_WAIT_SECONDS = 5;

/** Cells come in their columns' own character sets, and a stored 31 February can be the bound of a range. */
export const READING = "SET character_set_results = binary, time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES'";

/** Sessions that each hold a snapshot, lent out one user at a time. */
export class Readers {
  private readonly idle: MysqlConnection[];
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly all: MysqlConnection[]) {
    this.idle = [...all];
  }

  /** MariaDB keeps a session's tables locked against DDL until it commits, unless the session is unlogged. */
  async prepare(): Promise<void> {
    const logged = this.all.filter(({ server }) => server.isMariadb);
    await Promise.all(logged.map((reader) => reader.query("SET sql_log_bin = 0").catch(ignoringDenied)));
  }

  /** Lets go of any earlier snapshot. */
  async begin(): Promise<void> {
    const sql = `${READING}, lock_wait_timeout = ${LOCK_WAIT_SECONDS}; ROLLBACK; SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ;
      START TRANSACTION WITH CONSISTENT SNAPSHOT /*!50605 , READ ONLY */; SAVEPOINT unlocked`;
    await Promise.all(this.all.map((reader) => reader.query(sql)));
  }

  async borrow(): Promise<MysqlConnection> {
    for (;;) {
      const reader = this.idle.pop();
      if (reader) return reader;
      if (!this.all.some(({ isOpen }) => isOpen)) throw new TableChanged("The snapshot has no session left.");
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
  }

  /** Going back to the savepoint frees the table for DDL, and keeps the snapshot. */
  async giveBack(reader: MysqlConnection): Promise<void> {
    // After a deadlock there is no savepoint, and no snapshot either.
    await reader.query("ROLLBACK TO SAVEPOINT unlocked").catch(() => reader.close());
    if (reader.isOpen) this.idle.push(reader);
    for (const wake of this.waiting.splice(0)) wake();
  }
}
