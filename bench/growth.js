// A copy and a catch-up between two servers of one engine, then the same with ten times the records and the backlog.
import { measureSync } from "./measure.js";
import { onStage } from "./stage.js";

const FACTORS = [1, 10];

/** With `growsCache`, the target's cache is multiplied too. */
export async function growth(size, from, { growsCache = false } = {}) {
  const results = [];
  for (const factor of FACTORS) {
    const [documents, operations] = [size.documents * factor, size.operations * factor];
    const job = { documents, operations, cacheFactor: growsCache ? factor : 1 };
    const { copy, catchUp } = await onStage((stage) => copyAndCatchUp(stage, from, job));
    results.push(
      { title: `Copy, ${from.name}: ${documents} records`, count: documents, unit: "records", tailrace: copy },
      {
        title: `Catch-up, ${from.name}: ${operations} operations`,
        count: operations,
        unit: "operations",
        tailrace: catchUp,
      },
    );
  }
  return results;
}

async function copyAndCatchUp(stage, from, size) {
  const servers = { source: await from.start(stage), target: await from.start(stage) };
  const { source, target } = servers;
  const sync = async () => {
    await from.settle(source, target);
    return measureSync({ from: source.uri, to: target.uri, folder: stage.folder, servers });
  };
  if (size.cacheFactor > 1) await from.multiplyCache(target, size.cacheFactor);
  await from.preload(source, size.documents);
  const copy = await sync();
  await from.writeBacklog(source, size);
  const catchUp = await sync();
  await from.assertSame(source, target, "Tailrace's target");
  return { copy, catchUp };
}
