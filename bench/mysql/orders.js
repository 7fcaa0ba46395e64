// The MySQL benchmark's data: one table of orders, about 150 bytes each, with one secondary index.

import { until } from "../../test/support/wait.js";
import { Random } from "../../test/support/workload/random.js";

const STATES = ["new", "paid", "packed", "shipped", "returned"];
const PER_REQUEST = 1000;

function order(random, id) {
  const placed = new Date(1.75e12 + id * 1000).toISOString().slice(0, 19);
  const note = random.bytes(50).toString("hex");
  return `(${id}, ${random.below(50_000)}, 'new', 0, ${random.below(1e5) / 100}, '${placed}', '${note}')`;
}

/** Making the data is not measured, so the source need not wait for its disk. */
export async function preload(source, count) {
  const random = new Random(1);
  await source.query(`SET GLOBAL sync_binlog = 0, GLOBAL innodb_flush_log_at_trx_commit = 0; CREATE DATABASE bench;
    CREATE TABLE bench.orders (id BIGINT PRIMARY KEY, customer INT NOT NULL, state VARCHAR(16) NOT NULL,
      revision INT NOT NULL, total DECIMAL(10, 2), placed DATETIME, note VARCHAR(200), KEY (customer))`);
  for (let first = 0; first < count; first += PER_REQUEST) {
    const rows = Array.from({ length: Math.min(PER_REQUEST, count - first) }, (_, at) => order(random, first + at));
    await source.query(`INSERT INTO bench.orders VALUES ${rows}`);
  }
}

/** Transactions of one to five statements: 40% inserts, 50% updates and 10% deletes, each of one row. */
export async function writeBacklog(source, { documents: preloaded, operations }) {
  const random = new Random(2);
  const live = Array.from({ length: preloaded }, (_, id) => id);
  let nextId = preloaded;
  const statement = () => {
    const [kind, at] = [random.fraction(), random.below(live.length)];
    const id = live[at];
    if (kind < 0.4 || id === undefined) {
      live.push(nextId);
      return `INSERT INTO bench.orders VALUES ${order(random, nextId++)}`;
    }
    if (kind < 0.9)
      return `UPDATE bench.orders SET state = '${random.pick(STATES)}', revision = revision + 1 WHERE id = ${id}`;
    live[at] = live.at(-1);
    live.pop();
    return `DELETE FROM bench.orders WHERE id = ${id}`;
  };
  for (let left = operations; left > 0; ) {
    const request = [];
    while (left > 0 && request.length < PER_REQUEST) {
      const statements = Array.from({ length: Math.min(left, random.between(1, 5)) }, statement);
      left -= statements.length;
      request.push("BEGIN", ...statements, "COMMIT");
    }
    await source.query(request.join(";"));
  }
}

/** Writes out what earlier work left in the servers' caches, so that no contender pays for it. */
export async function settle(...servers) {
  const isClean = async (server) =>
    Number((await server.query("SHOW GLOBAL STATUS LIKE 'Innodb_buffer_pool_pages_dirty'"))[0].Value) < 50;
  for (const server of servers) await server.query("SET GLOBAL innodb_max_dirty_pages_pct = 0");
  for (const server of servers) {
    await until(() => isClean(server), "a clean buffer pool", 300_000);
    await server.query(
      "SET GLOBAL innodb_max_dirty_pages_pct_lwm = DEFAULT, GLOBAL innodb_max_dirty_pages_pct = DEFAULT",
    );
  }
}

export async function assertSameTable(source, target, what, table = "bench.orders") {
  const sumOf = async (server) => {
    const [{ Checksum }] = await server.query(`CHECKSUM TABLE ${table}`);
    const indexes = (await server.query(`SHOW INDEX FROM ${table}`)).map(
      (part) => `${part.Key_name} ${part.Column_name}`,
    );
    return Checksum === null ? null : `${Checksum} ${indexes.sort()}`;
  };
  const [expected, found] = await Promise.all([sumOf(source), sumOf(target)]);
  if (expected === null || expected !== found) throw new Error(`${what} differs from the source.`);
}
