// Tailrace beside MySQL's own replica and tools. Every server that is written to is on its durable defaults.
import { inTurn, measureSync, PEER, pipeTools, startMeter } from "../measure.js";
import { onStage } from "../stage.js";
import { assertSameTable, preload, settle, writeBacklog } from "./orders.js";

async function replicate(source, replica) {
  const [file, offset] = (await source.position()).split(":");
  const stop = await startMeter({ source, replica });
  await replica.query("START REPLICA");
  await replica.query("SELECT SOURCE_POS_WAIT(?, ?)", [file, Number(offset)]);
  const measured = await stop();
  await replica.query("STOP REPLICA");
  return { name: "Native replica", ...measured };
}

/** What an operator sets for a replica that lags. Unlike Tailrace's target, it may then lose commits with its machine. */
const TUNING =
  "SET GLOBAL sync_binlog = 0, GLOBAL innodb_flush_log_at_trx_commit = 2, GLOBAL replica_parallel_workers = 8";

export function catchUp(size, runNumber, { tuned = false } = {}) {
  return onStage(async ({ folder, startServer }) => {
    const [source, replica, target] = [await startServer(), await startServer(), await startServer()];
    const sync = () => measureSync({ from: source.uri, to: target.uri, folder, servers: { source, target } });
    await preload(source, size.documents);
    await replica.query(`CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = ${source.port},
      SOURCE_USER = 'root', GET_SOURCE_PUBLIC_KEY = 1`);
    if (tuned) await replica.query(TUNING);
    await replicate(source, replica);
    await sync();
    await writeBacklog(source, size);
    const settled = (contend) => () => settle(source, replica, target).then(contend);
    const contenders = await inTurn(runNumber, {
      rival: settled(() => replicate(source, replica)),
      tailrace: settled(sync),
    });
    await assertSameTable(source, replica, "The replica");
    await assertSameTable(source, target, "Tailrace's target");
    const title = `Catch-up${tuned ? " beside a tuned replica" : ""}: ${size.operations} row changes in small transactions on ${size.documents} rows, MySQL ${source.version}`;
    return { title, count: size.operations, unit: "rows", ...contenders };
  });
}

async function dumpAndLoad(source, target) {
  const stop = await startMeter({ source, target, tools: PEER });
  await pipeTools(
    [source.program("mysqldump"), [...source.clientArgs, "--single-transaction", "--databases", "bench"]],
    [target.program("mysql"), target.clientArgs],
  );
  return { name: "mysqldump | mysql", ...(await stop()) };
}

export function copy({ copyRows }, runNumber) {
  return onStage(async ({ folder, startServer }) => {
    const source = await startServer();
    await preload(source, copyRows);
    const intoNewTarget = (contend) => async () => {
      const target = await startServer();
      await settle(source, target);
      const measured = await contend(target);
      await assertSameTable(source, target, `The copy by ${measured.name}`);
      await target.stop();
      return measured;
    };
    const contenders = await inTurn(runNumber, {
      rival: intoNewTarget((target) => dumpAndLoad(source, target)),
      tailrace: intoNewTarget((target) =>
        measureSync({ from: source.uri, to: target.uri, folder, servers: { source, target } }),
      ),
    });
    return {
      title: `Copy: ${copyRows} rows and their index, MySQL ${source.version}`,
      count: copyRows,
      unit: "rows",
      ...contenders,
    };
  });
}

export function largeTransaction({ transactionRows: count }) {
  return onStage(async ({ folder, startServer }) => {
    const [source, target] = [await startServer(), await startServer()];
    const sync = () => measureSync({ from: source.uri, to: target.uri, folder, servers: { source, target } });
    await source.query("CREATE DATABASE bench; CREATE TABLE bench.events (id INT PRIMARY KEY, note VARCHAR(64))");
    await sync();
    await source.query(`SET cte_max_recursion_depth = ${count};
      INSERT INTO bench.events WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < ${count})
      SELECT id, SHA2(id, 224) FROM n`);
    const tailrace = await sync();
    await assertSameTable(source, target, "Tailrace's target", "bench.events");
    return { title: `One transaction of ${count} rows into MySQL ${source.version}`, count, unit: "rows", tailrace };
  });
}
