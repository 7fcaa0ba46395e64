// A backlog goes into a lossless topic, and a group of workers takes it from there into a durable PostgreSQL.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { comparePostgres } from "../test/support/oracle/postgres.js";
import { compareRowsPostgres } from "../test/support/oracle/rows.js";
import { measureCommand, measureSync, startMeter } from "./measure.js";
import * as documents from "./mongodb/orders.js";
import * as rows from "./mysql/orders.js";
import { commitAll, onStage } from "./stage.js";

/** The time is the whole group's, from before the first starts until the last has exited. Memory is the largest one's. */
async function measureGroup(count, { topic, folder, kafka, target }) {
  const stop = await startMeter({ kafka, target });
  const workers = await Promise.all(
    Array.from({ length: count }, (_, at) => {
      const own = folder.file(`worker-${at}`);
      mkdirSync(own, { recursive: true });
      const args = ["sync", topic, target.uri, "--once", "--state", own];
      return measureCommand(args, { folder: { file: (name) => join(own, name) } });
    }),
  );
  const { seconds, cpu } = await stop();
  cpu.workers = workers.reduce((sum, worker) => sum + worker.cpu.tailrace, 0);
  return { name: `${count} worker(s)`, seconds, cpu, peakMB: Math.max(...workers.map(({ peakMB }) => peakMB)) };
}

export const fromMysql = {
  async start({ startServer }) {
    const source = await startServer();
    return { source, servers: { source }, title: `MySQL ${source.version}` };
  },
  ...rows,
  compare: compareRowsPostgres,
};

/** The collection is spread evenly over the shards, by a hash of its key. */
export const fromShards = (shards) => ({
  async start({ startShards }) {
    const source = await startShards(shards);
    await source.admin.command({ shardCollection: documents.orders(source).namespace, key: { _id: "hashed" } });
    return {
      source,
      servers: Object.fromEntries(source.shards.map((set) => [set.name, set])),
      title: `${shards} shards of MongoDB ${source.version}`,
    };
  },
  ...documents,
  compare: (source, target) => comparePostgres(source.client, target, { databases: [documents.DATABASE] }),
});

export function groupCatchUp(size, { start, preload, writeBacklog, compare }, count) {
  return onStage(async (stage) => {
    const { folder } = stage;
    const [{ source, servers, title }, kafka, target] = [
      await start(stage),
      await stage.startBroker(),
      await stage.startWarehouse(),
    ];
    const topic = kafka.address("bench", { format: "tailrace" });
    const feed = () => measureSync({ from: source.uri, to: topic, folder, servers: { ...servers, kafka } });
    await preload(source, size.documents);
    await feed();
    await measureGroup(1, { topic, folder, kafka, target });
    await writeBacklog(source, size);
    // The backlog is written with no wait for a majority, and a sync reads only what has one.
    await Promise.all((source.shards ?? []).map(commitAll));
    const feeder = { ...(await feed()), name: "The topic's writer" };
    const tailrace = await measureGroup(count, { topic, folder, kafka, target });
    const [difference] = await compare(source, target);
    if (difference) throw new Error(`The workers' target differs from the source: ${difference}`);
    const work = `${size.operations} changes on ${size.documents} records, in 12 partitions`;
    return {
      title: `From ${title} through Kafka into PostgreSQL: ${work}`,
      count: size.operations,
      unit: "changes",
      feeder,
      tailrace,
    };
  });
}
