// The initial copy, by the dump tools and by Tailrace, each into an empty replica set of its own.
import { findMongoTool } from "../../test/support/programs.js";
import { inTurn, measureSync, PEER, pipeTools, startMeter } from "../measure.js";
import { onStage, settle } from "../stage.js";
import { assertSameOrders, DATABASE, preload } from "./orders.js";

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
  const stop = await startMeter({ source, target, tools: PEER });
  await pipeTools(
    [tools.dump, ["--uri", source.uri, "--db", DATABASE, "--archive"]],
    [tools.restore, ["--uri", target.uri, "--archive"]],
  );
  return { name: "mongodump | mongorestore", ...(await stop()) };
}
