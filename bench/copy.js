// The initial copy, by the dump tools and by Tailrace, each into an empty replica set of its own.
import { spawnOwned } from "../test/support/owned.js";
import { findMongoTool } from "../test/support/programs.js";
import { assertSucceeded, inTurn, measureSync, startMeter } from "./measure.js";
import { assertSameOrders, DATABASE, preload } from "./orders.js";
import { onStage, settle } from "./stage.js";

export function copy({ copyDocuments }, runNumber) {
  const tools = { dump: findMongoTool("mongodump"), restore: findMongoTool("mongorestore") };
  return onStage(async ({ folder, startSet }) => {
    const source = await startSet();
    await preload(source, copyDocuments);

    const intoNewTarget = (contend) => async () => {
      const target = await startSet();
      await settle(source, target);
      const measured = await contend(target);
      await assertSameOrders(source, target, `The copy by ${measured.name}`);
      await target.stop();
      return measured;
    };
    const contenders = await inTurn(runNumber, {
      rival: intoNewTarget((target) => dumpAndRestore(tools, source, target)),
      tailrace: intoNewTarget((target) =>
        measureSync({ from: source.uri, to: target.uri, folder, servers: { source, target } }),
      ),
    });
    const title = `Copy: ${copyDocuments} documents and their index, MongoDB ${source.version}`;
    return { title, count: copyDocuments, unit: "documents", ...contenders };
  });
}

async function dumpAndRestore(tools, source, target) {
  const stop = await startMeter({ source, target });
  const dump = startTool(tools.dump, ["--uri", source.uri, "--db", DATABASE], ["ignore", "pipe"]);
  // The tools share the pipe directly, as in a shell; no byte passes through this process.
  const restore = startTool(tools.restore, ["--uri", target.uri], [dump.child.stdout, "ignore"]);
  dump.child.stdout.destroy();
  await Promise.all([dump.succeeded, restore.succeeded]);
  return { name: "mongodump | mongorestore", ...(await stop()) };
}

function startTool(program, args, stdio) {
  const { child, exited } = spawnOwned(program, [...args, "--archive"], { stdio: [...stdio, "pipe"] });
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  return { child, succeeded: exited.then((end) => assertSucceeded(program, { ...end, stderr })) };
}
