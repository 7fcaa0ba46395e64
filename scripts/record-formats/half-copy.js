// Stops a slow copy within `shop.bulk`.
import { readFileSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { clear } from "../../test/stored/shelves.js";
import { until } from "../../test/support/wait.js";

/** In bytes a second. A record has about 80, so a copy takes some eight seconds. */
const RATE_FOR_EACH = 10;

export function firstRow(path, sql) {
  const target = new DatabaseSync(path, { readOnly: true });
  try {
    return target.prepare(sql).get();
  } finally {
    target.close();
  }
}

const countPads = (path) => readFileSync(path, "utf8").match(/"pad":"/g).length;
const countRows = async (server) => Number((await server.query("SELECT count(*) AS n FROM shop.bulk"))[0].n);

/** By the kind of target. `file(name)` is in the sample's folder. */
const COUNTERS = {
  sqlite: ({ file }) => firstRow(file("copy.db"), 'SELECT count(*) AS n FROM "shop.bulk"').n,
  jsonl: ({ file }) => countPads(file("changes.jsonl")),
  module: ({ file }) => countPads(file("calls.jsonl")),
  mongodb: ({ server }) => server.client.db("shop").collection("bulk").countDocuments(),
  mysql: ({ server }) => countRows(server),
  postgres: ({ server }) => countRows(server),

  async opensearch({ server }) {
    await server.text("POST", "/_refresh");
    return (await server.json("GET", "/shop.bulk/_count")).count;
  },

  /** With the few records of the other namespaces. */
  async solr({ server }) {
    await server.text("POST", "/solr/store/update?commit=true", {});
    return (await server.json("GET", "/solr/store/select?q=*:*&rows=0")).response.numFound;
  },

  /** A record may hold many rows, so the pipeline's own count is taken. */
  async kafka({ server, address }) {
    const state = await server.read(`_tailrace.${new URL(address).pathname.slice(1)}.default`);
    const entry = state.findLast(({ key }) => key === "collection:shop.bulk");
    return JSON.parse(entry.value).copy?.copied ?? 0;
  },
};

/** `meanwhile` runs once a quarter is copied. */
export async function copyHalf(recorder, kind, address, { sample = kind, meanwhile } = {}) {
  const { bulk } = recorder.history;
  const file = (name) => recorder.path(sample, name);
  async function isHalfWay() {
    const count = await COUNTERS[kind]({ server: recorder.servers[kind], address, file });
    return count > bulk / 4 && count < bulk;
  }
  const running = recorder.follow(sample, address, "--max-rate", `${bulk * RATE_FOR_EACH}B/s`, "--readers", "1");
  await until(() => !running.running || isHalfWay(), `a part of the copy in ${sample}`, 60_000);
  await meanwhile?.();
  const { code, stderr } = await running.kill();
  if (code !== 0 || !(await isHalfWay())) throw new Error(`The copy in ${sample} did not stop half way:\n${stderr}`);
}

export async function copyHalfToServer(recorder, kind) {
  await clear(kind, recorder.servers[kind]);
  await copyHalf(recorder, kind, recorder.servers[kind].uri);
  await recorder.save(kind);
}
