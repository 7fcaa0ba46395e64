// A reader of the SQL targets. Every transaction of the workload keeps the sum of the balances.
import { existsSync } from "node:fs";
import { query } from "../support/scenario.js";
import { ACCOUNTS, TOTAL_BALANCE } from "../support/tables/workload.js";
import { sleep } from "../support/wait.js";

const SUMS = "SELECT COUNT(*) AS n, SUM(balance) AS total FROM";
const NO_TABLE = /no such table|does not exist|ER_NO_SUCH_TABLE|ER_BAD_DB_ERROR|ER_TABLE_DEF_CHANGED/;

const READS = {
  mysql: (server) => server.query(`${SUMS} shop.accounts`),
  postgres: (server) => server.query(`${SUMS} shop.accounts`),
  sqlite: async (path) => (existsSync(path) ? query(path, `${SUMS} "shop.accounts"`) : []),
};

export class AccountReader {
  faults = [];
  /** Those that found the table whole. */
  reads = 0;

  constructor(places, kinds) {
    Object.assign(this, { places, kinds: kinds.filter((kind) => READS[kind]) });
  }

  /** Reads again and again until `work` is done, and gives its result. */
  async during(work) {
    let isDone = false;
    const reading = async () => {
      for (; !isDone; await sleep(15)) for (const kind of this.kinds) await this.#read(kind);
    };
    const done = work.finally(() => {
      isDone = true;
    });
    return (await Promise.all([done, reading()]))[0];
  }

  async #read(kind) {
    const [row] = await READS[kind](this.places[kind]).catch((error) => {
      if (NO_TABLE.test(`${error.code} ${error.message}`)) return [];
      throw error;
    });
    if (Number(row?.n) !== ACCOUNTS) return;
    this.reads++;
    if (Number(row.total) !== TOTAL_BALANCE) this.faults.push(`${kind}: a reader saw a total of ${row.total}`);
  }
}
