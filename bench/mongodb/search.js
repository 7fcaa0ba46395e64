// One backlog into OpenSearch, beside direct bulk loads of the documents that it leaves: all, and those that changed.
import { inTurn, measureCommand, startMeter } from "../measure.js";
import { commitAll, onStage, settle } from "../stage.js";
import { DATABASE, orders, preload, writeBacklog } from "./orders.js";

const [OURS, WHOLE, CHANGED] = [`${DATABASE}.orders`, "whole", "changed"];
const CONNECTIONS = 4;
const PER_REQUEST = 5000;

export function searchCatchUp(size, runNumber) {
  return onStage(async ({ folder, startSet, startSearch }) => {
    const servers = { source: await startSet(), target: await startSearch() };
    // Whoever first updates a document would otherwise pay for the JVM's compiling, which takes as long as the job.
    await contend(size, runNumber, servers, folder, "warm-up");
    await orders(servers.source).drop();
    await servers.target.text("DELETE", `/${[OURS, WHOLE, CHANGED, "tailrace-meta"]}`);
    const { whole, changed, tailrace } = await contend(size, runNumber, servers, folder, "measured");
    const backlog = `Catch-up into OpenSearch: ${size.operations} operations on ${size.documents} documents`;
    return [whole, changed].map((rival) => ({
      title: `${backlog}, beside a bulk load`,
      count: size.operations,
      unit: "operations",
      rival,
      tailrace,
    }));
  });
}

async function contend(size, runNumber, servers, folder, round) {
  const { source, target } = servers;
  const args = ["sync", source.uri, target.uri, "--once", "--state", folder.file(round)];
  const sync = () => measureCommand(args, { folder, servers });

  await preload(source, size.documents);
  await sync();
  const before = await documentsOf(source);
  await load(target, CHANGED, requestsFor(new Map(), before));
  await writeBacklog(source, { ...size, hotKeys: false });
  await commitAll(source);
  const after = await documentsOf(source);

  const prepared = (run) => async () => {
    await settle(source);
    await target.text("POST", "/_forcemerge?max_num_segments=1");
    return run();
  };
  const direct = (name, index, requests) =>
    prepared(async () => {
      const stop = await startMeter({ target });
      await load(target, index, requests);
      return { name, ...(await stop()) };
    });
  const contenders = await inTurn(runNumber, {
    whole: direct("All final documents", WHOLE, requestsFor(new Map(), after)),
    changed: direct("Only the differences", CHANGED, requestsFor(before, after)),
    tailrace: prepared(sync),
  });
  for (const index of [OURS, WHOLE, CHANGED]) await assertHolds(target, index, after);
  return contenders;
}

async function documentsOf(source) {
  const documents = new Map();
  for await (const { _id, ...rest } of orders(source).find()) documents.set(String(_id), JSON.stringify(rest));
  return documents;
}

/** Each document that differs is written once, or deleted. The requests are made before the clock starts. */
function requestsFor(before, after) {
  const lines = [];
  for (const [id, json] of after) if (before.get(id) !== json) lines.push(`{"index":{"_id":"${id}"}}\n${json}\n`);
  for (const id of before.keys()) if (!after.has(id)) lines.push(`{"delete":{"_id":"${id}"}}\n`);
  const count = Math.ceil(lines.length / PER_REQUEST);
  return Array.from({ length: count }, (_, at) => lines.slice(at * PER_REQUEST, (at + 1) * PER_REQUEST).join(""));
}

async function load(target, index, requests) {
  const waiting = requests.values();
  const send = async () => {
    for (const body of waiting)
      if ((await target.json("POST", `/${index}/_bulk?filter_path=errors`, body)).errors) throw new Error("Refused.");
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, send));
  await target.text("POST", `/${index}/_refresh`);
}

async function assertHolds(target, index, expected) {
  let count = 0;
  let page = await target.json("POST", `/${index}/_search?scroll=1m`, { size: 10_000, sort: ["_doc"] });
  while (page.hits.hits.length > 0) {
    for (const { _id, _source } of page.hits.hits)
      if (JSON.stringify(_source) !== expected.get(_id)) throw new Error(`${_id} in ${index} differs from the source.`);
    count += page.hits.hits.length;
    page = await target.json("POST", "/_search/scroll", { scroll: "1m", scroll_id: page._scroll_id });
  }
  if (count !== expected.size) throw new Error(`${index} has ${count} documents, not ${expected.size}.`);
}
