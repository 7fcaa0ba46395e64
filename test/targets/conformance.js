// What every target must do. A new target calls `conformanceSuite` with its kind, as `test/support/scenario.js` names it.
import { mkdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { Selection } from "../../dist/change/selection.js";
import { sourceConnector, targetConnector } from "../../dist/library/adapters.js";
import { runPipeline } from "../../dist/pipeline/pipeline.js";
import { expectFailure, range } from "../support/scenario.js";
import { until } from "../support/wait.js";
import { FOR_SEARCH, Workload } from "../support/workload.js";
import { FAULTS, intercepted } from "./conformance-faults.js";

const reporter = { info() {}, warn() {}, altered() {} };
const rejects = { add: (rejections) => expect(rejections).toEqual([]) };

/** A target that `takesWhole` documents gets a workload that it can hold, and needs the live source for updates. */
export function conformanceSuite(kind, s, { takesWhole = false } = {}) {
  const targets = [kind];
  const fitting = takesWhole ? FOR_SEARCH : {};

  function connect(name = s.name) {
    mkdirSync(s.file("state"), { recursive: true });
    const context = { reporter, timeout: 30_000, name, stateFolder: s.file("state"), writers: 2, rejects };
    return targetConnector(s.address(kind)).connect(context);
  }

  async function withTarget(work, name) {
    const target = await connect(name);
    try {
      return await work(target);
    } finally {
      await target.close();
    }
  }

  /** One `--once` run with the target wrapped. `intercept(method, call, stop)` sees every call. */
  async function runWrapped(intercept) {
    const stop = new AbortController();
    const wrap = (target) =>
      intercepted(target, (method, call, args) => intercept(method, call, () => stop.abort(), args));
    const source = await sourceConnector([s.source.uri], { reporter, timeout: 30_000, scratchFolder: s.file() });
    const settings = {
      selection: new Selection({ include: [`${s.name}*`], exclude: [], rename: [] }),
      ...{ once: true, resync: false, onDrift: "stop", readers: 2, retryFor: 60_000 },
      batch: { operations: 20, bytes: 1e6 },
    };
    const lane = { label: kind, connectSource: source.connect, connectTarget: async () => wrap(await connect()) };
    await runPipeline(settings, [lane], { reporter, signal: stop.signal });
    return stop.signal.aborted;
  }

  describe(`the ${kind} target`, () => {
    it("keeps state across connections, and removes what is set to null", async () => {
      const many = range(40, (index) => [`key ${index} "'.$`, `value ${index} ☃`]);
      await withTarget(async (target) => {
        expect(await target.readState()).toEqual(new Map());
        await target.takeOver();
        await target.commit(new Map(many));
        await target.commit(
          new Map([
            [many[0][0], null],
            [many[1][0], "new"],
          ]),
        );
      });
      const expected = new Map(many.slice(1)).set(many[1][0], "new");
      expect(await withTarget((target) => target.readState())).toEqual(expected);
    });

    it("lets only one process commit for a pipeline", async () => {
      await withTarget(async (first) => {
        await first.takeOver();
        const outcome = withTarget((second) => second.takeOver()).then(() => first.commit(new Map([["a", "b"]])));
        await expect(outcome).rejects.toThrow(/taken over|Another sync/);
      });
    });

    for (const [fault, act] of Object.entries(FAULTS)) {
      it(`ends equal to the source when calls ${fault}`, async () => {
        const databases = [s.name, `${s.name}b`];
        const workload = new Workload(s.source.client, { seed: 7, databases, ...fitting });
        // A call that never replies costs a restart, so it gets fewer turns.
        const turns = fault === "never reply" ? [2] : [1, 3, 4, 9];
        const calls = {};
        const fired = new Set();
        const intercept = (method, call, stop, [argument]) => {
          if (!["load", "write", "alter", "commit", "settle"].includes(method)) return call();
          const name = argument?.ddl?.action === "rename" ? "rename" : method;
          calls[name] = (calls[name] ?? 0) + 1;
          if (!turns.includes(calls[name])) return call();
          fired.add(name);
          return act(call, stop);
        };
        const syncWithFaults = async () => {
          while (await runWrapped(intercept));
        };
        await workload.populate(300);
        await syncWithFaults();
        await workload.run(120);
        await workload.cover();
        calls.commit = 0;
        await syncWithFaults();
        const faulted = ["alter", "commit", "load", "write", ...(takesWhole ? [] : ["rename"])];
        expect([...fired]).toEqual(expect.arrayContaining(faulted));
        await s.expectEqual(targets, { databases });
      });
    }

    it("gives the same result folded and unfolded, and when a range is applied twice", async () => {
      const from = await s.nextPosition();
      const workload = new Workload(s.source.client, {
        ...fitting,
        seed: 8,
        databases: [s.name],
        kinds: ["documents", "transactions"],
      });
      await workload.populate(40);
      await workload.run(250);
      const dump = s.file("range.bson");
      await s.dump(dump, from);
      const replay = async (...flags) => {
        await (takesWhole ? s.once(targets, ["--from", from, ...flags]) : s.once(targets, flags, dump));
        await s.expectEqual(targets);
      };
      await replay("--batch-ops", takesWhole ? "5" : "1");
      if (!takesWhole) await replay("--resync", "--batch-ops", "100000");
      await withTarget(async (target) => {
        await target.readState();
        await target.takeOver();
        await target.commit(new Map([["checkpoint", null]]));
      });
      await replay("--overlap-until", "now", "--batch-ops", takesWhole ? "100000" : "7");
    });

    it("refuses a checkpoint of a newer format", async () => {
      await withTarget(async (target) => {
        await target.takeOver();
        await target.commit(new Map([["checkpoint", '{"format":2}']]));
      });
      expectFailure(await s.tryOnce(targets, ["--resync"]), 2, /format 2/, /Upgrade/);
    });

    it("goes on without its state folder, and stops cleanly on SIGINT", async () => {
      await s.db.collection("a").insertOne({ _id: 1 });
      await s.once(targets);
      await s.db.collection("a").insertOne({ _id: 2 });
      const running = s.start(targets, ["--state", s.file("other"), "--json"]);
      await until(async () => (await s.differences(targets)).length === 0, "the insert");
      const { code, stdout } = await running.kill("SIGINT");
      expect([code, JSON.parse(stdout).targets[0]]).toMatchObject([0, { copied: 0, applied: 1, consistent: true }]);
    });
  });
}
