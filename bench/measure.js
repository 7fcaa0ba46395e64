import { readFileSync } from "node:fs";
import { MAIN } from "../test/support/cli.js";
import { spawnOwned } from "../test/support/owned.js";
import { until } from "../test/support/wait.js";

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

/** User and system time from Linux, with that of children that have ended. */
function ownSeconds(pid) {
  const ticks = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15);
  return ticks.reduce((sum, count) => sum + count / 100, 0);
}

/** With that of living children too: PostgreSQL has one for each session. */
function treeSeconds(pid) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  return children.map(treeSeconds).reduce((sum, part) => sum + part, ownSeconds(pid));
}

/** In place of a server, for a peer that runs in this process or as its children. Those count once they have ended. */
export const PEER = {};

async function cpuSeconds(server) {
  if (server === PEER) return ownSeconds("self");
  const { client, process } = server;
  // Only MongoDB says for itself. A child may end between the two reads, and is then in its parent's time.
  if (!client) return (await until(() => [treeSeconds(process.pid)], "a process's CPU time"))[0];
  const { extra_info: usage } = await client.db("admin").command({ serverStatus: 1 });
  return (Number(usage.user_time_us) + Number(usage.system_time_us)) / 1e6;
}

/** Times the whole of a command, from before Node starts to its exit. `stdout` is a file descriptor. */
export async function measureCommand(args, { folder, servers = {}, stdout = "ignore" }) {
  const usageFile = folder.file("usage.json");
  const stop = await startMeter(servers);
  const env = { ...process.env, BENCH_USAGE_FILE: usageFile };
  await startTool(process.execPath, ["--import", HOOK, MAIN, ...args], ["ignore", stdout], env).succeeded;
  const { seconds, cpu } = await stop();
  const { peakMB, cpuSeconds: tailrace } = JSON.parse(readFileSync(usageFile, "utf8"));
  return { name: "Tailrace", seconds, cpu: { ...cpu, tailrace }, peakMB };
}

export function measureSync({ from, to, folder, servers }) {
  return measureCommand(["sync", from, to, "--once", "--state", folder.file("state")], { folder, servers });
}

/** `stdio` is its stdin and its stdout. */
export function startTool(program, args, stdio, env = process.env) {
  const { child, exited } = spawnOwned(program, args, { stdio: [...stdio, "pipe"], env });
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  const succeeded = exited.then(({ code, signal }) => {
    if (code !== 0) throw new Error(`${program} ended with ${signal ?? code}:\n${stderr}`);
  });
  return { child, succeeded };
}

/** The two share the pipe directly, as in a shell; no byte passes through this process. */
export async function pipeTools([producer, producerArgs], [consumer, consumerArgs]) {
  const first = startTool(producer, producerArgs, ["ignore", "pipe"]);
  const second = startTool(consumer, consumerArgs, [first.child.stdout, "ignore"]);
  first.child.stdout.destroy();
  await Promise.all([first.succeeded, second.succeeded]);
}

/** Runs the contenders one after the other. Who goes first alternates, since the first one warms the source's cache. */
export async function inTurn(runNumber, contenders) {
  const turns = Object.entries(contenders);
  const results = {};
  for (const [side, contend] of runNumber % 2 === 0 ? turns : turns.reverse()) results[side] = await contend();
  return results;
}
