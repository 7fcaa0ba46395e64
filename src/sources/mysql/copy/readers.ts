import { TableChanged } from "../../../change/rows/source.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";

/** Cells come in their columns' own character sets, and a stored 31 February can be the bound of a range. */
export const READING = "SET character_set_results = binary, time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES'";

/** Sessions that each hold a snapshot, lent out one user at a time. */
export class Readers {
  private readonly idle: MysqlConnection[];
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly all: MysqlConnection[]) {
    this.idle = [...all];
  }

  /** Lets go of any earlier snapshot. */
  async begin(): Promise<void> {
    const sql = `${READING}; ROLLBACK; SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ;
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
