// From a write's acknowledgement by the source to a reader's first sight of it in the target; then the idle pipeline.
import { start } from "../test/support/cli.js";
import { sleep, until } from "../test/support/wait.js";
import { startMeter } from "./measure.js";
import { onStage } from "./stage.js";

const PER_SECOND = 1000;
const WARM_UP = 3 * PER_SECOND;
const SESSIONS = 16;
const POLL_MS = 2;
/** Some time after the last write, V8 collects the whole heap a few times, to give memory back. */
const SETTLING_MS = 20_000;
const IDLE_MS = 60_000;

const pings = ({ client }) => client.db("bench").collection("pings");

export const BETWEEN_MONGODB = {
  name: "MongoDB",
  start: (stage) => stage.startSet(),
  create: ({ client }) => client.db("bench").createCollection("pings"),
  session: async (source) => ({
    write: (_id) => pings(source).insertOne({ _id }, { writeConcern: { w: "majority" } }),
  }),
  idsFrom: async (target, first) =>
    Array.from(
      await pings(target)
        .find({ _id: { $gte: first } })
        .toArray(),
      ({ _id }) => _id,
    ),
};

export const BETWEEN_MYSQL = {
  name: "MySQL",
  start: (stage) => stage.startServer(),
  create: (source) => source.query("CREATE DATABASE bench; CREATE TABLE bench.pings (id INT PRIMARY KEY)"),
  async session(source) {
    const connection = await source.connect();
    return { write: (id) => connection.query(`INSERT INTO bench.pings VALUES (${id})`) };
  },
  idsFrom: async (target, first) =>
    Array.from(await target.query(`SELECT id FROM bench.pings WHERE id >= ${first}`), ({ id }) => id),
};

/** Each write has its own moment, so one that is late does not slow the rate. Gives when each was acknowledged. */
async function writeSteadily(engine, source, count) {
  const sessions = await Promise.all(Array.from({ length: SESSIONS }, () => engine.session(source)));
  const committed = [];
  const began = performance.now();
  const write = async (session, first) => {
    for (let id = first; id < count; id += SESSIONS) {
      const early = began + (id * 1000) / PER_SECOND - performance.now();
      if (early > 0) await sleep(early);
      await session.write(id);
      committed[id] = performance.now();
    }
  };
  await Promise.all(sessions.map(write));
  return { committed, rate: (count * 1000) / (performance.now() - began) };
}

/** Gives when each id was first seen. */
async function watch(engine, target, count, sync) {
  const seen = [];
  for (let first = 0; first < count; await sleep(POLL_MS)) {
    if (!sync.running) throw new Error(`Tailrace ended:\n${sync.stderr}`);
    const ids = await engine.idsFrom(target, first);
    const now = performance.now();
    for (const id of ids) seen[id] ??= now;
    while (seen[first] !== undefined) first++;
  }
  return seen;
}

export function latency({ steadySeconds }, engine) {
  return onStage(async (stage) => {
    const [source, target] = [await engine.start(stage), await engine.start(stage)];
    await engine.create(source);
    const sync = start(["sync", source.uri, target.uri, "--state", stage.folder.file("state")]);
    try {
      await sync.waitFor(/following/);
      await until(() => engine.idsFrom(target, 0), "the target's table");
      const count = WARM_UP + steadySeconds * PER_SECOND;
      const stop = await startMeter({ source, target, Tailrace: { process: sync } });
      const [{ committed, rate }, seen] = await Promise.all([
        writeSteadily(engine, source, count),
        watch(engine, target, count, sync),
      ]);
      const busy = await stop();
      const delays = Float64Array.from(seen.slice(WARM_UP), (at, index) => at - committed[WARM_UP + index]).sort();
      const percentile = (share) => delays[Math.ceil(share * delays.length) - 1];

      const idleFor = async (milliseconds) => {
        const stopIdle = await startMeter({ Tailrace: { process: sync } });
        return sleep(milliseconds).then(stopIdle);
      };
      const [settling, idle] = [await idleFor(SETTLING_MS), await idleFor(IDLE_MS)];
      const share = ({ cpu, seconds }, name) => (100 * cpu[name]) / seconds;
      return {
        title: `Commit to visible, ${engine.name} to ${engine.name}: ${steadySeconds} s of ${PER_SECOND} writes a second`,
        figures: {
          "Writes a second": rate,
          "Median, ms": percentile(0.5),
          "p99, ms": percentile(0.99),
          "Longest, ms": percentile(1),
          ...Object.fromEntries(Object.keys(busy.cpu).map((name) => [`% of a core, ${name}`, share(busy, name)])),
          [`Idle %, first ${SETTLING_MS / 1000} s`]: share(settling, "Tailrace"),
          [`Idle %, next ${IDLE_MS / 1000} s`]: share(idle, "Tailrace"),
        },
      };
    } finally {
      await sync.kill();
    }
  });
}
