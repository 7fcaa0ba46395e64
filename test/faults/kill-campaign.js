// A random workload on a real replica set, while sync is killed again and again.
import { run, start, tempFolder } from "../support/cli.js";
import { startReplicaSet } from "../support/mongod.js";
import { compareJsonl, compareMongo, comparePostgres, compareSqlite, repeatedLines } from "../support/oracle/index.js";
import { startPostgres } from "../support/postgres.js";
import { sleep } from "../support/wait.js";
import { Random, Workload } from "../support/workload.js";

/** Leaves out `$out`'s temporary collections and one ordinary one, so that renames cross the selection's edge. */
const NARROW = { flags: ["--exclude", "*.tmp*", "--exclude", "*.Items"], select: (ns) => !/\.tmp|\.Items$/.test(ns) };
const EVERYTHING = { flags: [], select: () => true };

/** Returns every fault found, and how much happened. */
export async function killCampaign({ version, targetVersion = version, seed, kills, narrow = false, read = "oplog" }) {
  const folder = tempFolder();
  const servers = await Promise.all([
    startReplicaSet({ version }),
    startReplicaSet({ version: targetVersion }),
    startPostgres(),
  ]);
  try {
    return await campaign(servers, folder, { seed, kills, read, ...(narrow ? NARROW : EVERYTHING) });
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
    folder.remove();
  }
}

function campaign([source, target, postgres], folder, { select, ...options }) {
  const [sqlite, jsonl] = [folder.file("copy.db"), folder.file("changes.jsonl")];
  const compare = async () => [
    ...(await compareMongo(source.client, target.client, { select })).map((text) => `MongoDB: ${text}`),
    ...(await comparePostgres(source.client, postgres, { select })).map((text) => `PostgreSQL: ${text}`),
    ...(await compareSqlite(source.client, sqlite, { select })).map((text) => `SQLite: ${text}`),
    ...(await compareJsonl(source.client, jsonl, { select })).map((text) => `JSON lines: ${text}`),
    ...repeatedLines(jsonl),
  ];
  const targets = [target.uri, postgres.uri, `sqlite:${sqlite}`, `jsonl:${jsonl}`];
  return killRepeatedly({ source, targets, compare, file: folder.file, ...options });
}

/**
 * `targets` are addresses, and `compare` lists how they differ from the source. `writes` are options of the workload.
 * `read` is a way to read, or "both" for one picked anew at each start.
 */
export async function killRepeatedly({ source, targets, compare, file, seed, kills, flags, ...options }) {
  const { writes, afterWrites, read = "oplog" } = options;
  const random = new Random(seed);
  const workload = new Workload(source.client, { seed, ...writes });
  await workload.populate(3000);
  await workload.run(200);

  let isWriting = true;
  const writing = (async () => {
    while (isWriting) await workload.step().then(() => sleep(2));
    await workload.cover();
  })();
  // Its failure is seen when it is awaited.
  writing.catch(() => {});

  // A new state folder each time: all that a restart needs is in the targets.
  const way = () => ["--read", read === "both" ? random.pick(["oplog", "change-stream"]) : read];
  const sync = (round) => ["sync", source.uri, ...targets, "--state", file(`state-${round}`), ...way(), ...flags];
  const faults = [];
  const killedWhile = {};
  for (let round = 0; round < kills && faults.length === 0; round++) {
    // The first rounds are slowed, so that some kills fall inside the copy.
    const pace = round < kills / 4 ? ["--max-rate", "1MB/s"] : [];
    const running = start([...sync(round), "--batch-ops", String(random.pick([3, 50, 20_000])), ...pace]);
    await running.waitFor(/copying|catching up|indexing|following|error/);
    await sleep(random.below(700));
    const { signal, stderr } = await running.kill("SIGKILL");
    if (signal !== "SIGKILL") faults.push(`round ${round} ended by itself: ${stderr}`);
    const phase = stderr.match(/copying|catching up|indexing|following/g)?.at(-1);
    killedWhile[phase] = (killedWhile[phase] ?? 0) + 1;
  }
  isWriting = false;
  await writing;
  await afterWrites?.();

  const { code, stderr } = await run([...sync(kills), "--once"]);
  if (code !== 0) faults.push(`the last run exited ${code}: ${stderr}`);
  faults.push(...(await compare()));
  return { faults, killedWhile, steps: workload.steps, missingKinds: await workload.missingKinds() };
}
