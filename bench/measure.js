import { readFileSync } from "node:fs";
import { run } from "../test/support/cli.js";

const HOOK = new URL("usage-hook.js", import.meta.url).href;

/** Returns a function that gives the seconds since now, and the CPU seconds that each named server has used since. */
export async function startMeter(servers) {
  const readAll = () => Promise.all(Object.values(servers).map(cpuSeconds));
  const before = await readAll();
  const started = performance.now();
  return async () => {
    const seconds = (performance.now() - started) / 1000;
    const after = await readAll();
    return { seconds, cpu: Object.fromEntries(Object.keys(servers).map((name, at) => [name, after[at] - before[at]])) };
  };
}

async function cpuSeconds({ client }) {
  const { extra_info: usage } = await client.db("admin").command({ serverStatus: 1 });
  return (Number(usage.user_time_us) + Number(usage.system_time_us)) / 1e6;
}

/** Times the whole of `tailrace sync --once`, from before Node starts to its exit. */
export async function measureSync({ from, to, folder, servers }) {
  const usageFile = folder.file("usage.json");
  const stop = await startMeter(servers);
  const end = await run(["sync", from, to, "--once", "--state", folder.file("state")], {
    nodeArgs: ["--import", HOOK],
    env: { BENCH_USAGE_FILE: usageFile },
  });
  const { seconds, cpu } = await stop();
  assertSucceeded("tailrace sync", end);
  const { peakMB, cpuSeconds: tailrace } = JSON.parse(readFileSync(usageFile, "utf8"));
  return { name: "Tailrace", seconds, cpu: { ...cpu, tailrace }, peakMB };
}

export function assertSucceeded(what, { code, signal, stderr }) {
  if (code !== 0) throw new Error(`${what} ended with ${signal ?? code}:\n${stderr}`);
}

/** Runs the contenders one after the other. Who goes first alternates, since the first one warms the source's cache. */
export async function inTurn(runNumber, contenders) {
  const turns = Object.entries(contenders);
  const results = {};
  for (const [side, contend] of runNumber % 2 === 0 ? turns : turns.reverse()) results[side] = await contend();
  return results;
}
