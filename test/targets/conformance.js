// The exported checks against a real source, and those that need the command. A new target calls `conformanceSuite`
// with its kind, as `test/support/scenario.js` names it.
import { describe, expect, it } from "vitest";
import { reporter, withTarget } from "../../dist/conformance/connect.js";
import { checks } from "../../dist/conformance/index.js";
import { sourceConnector } from "../../dist/library/adapters.js";
import { expectFailure } from "../support/scenario.js";
import { itUnlessSlowFault, itWhenLong } from "../support/suites.js";
import { until } from "../support/wait.js";
import { FOR_SEARCH, Workload } from "../support/workload.js";

/** A target that `takesWhole` documents gets a workload that it can hold, and needs the live source for updates. */
export function conformanceSuite(kind, s, { takesWhole = false } = {}) {
  const targets = [kind];
  const takesFoldTest = kind === "sqlite";
  const isSlow = kind === "mysql" || kind === "jsonl";
  const fitting = takesWhole ? FOR_SEARCH : {};

  const place = () => ({ target: s.address(kind), state: s.file("state"), name: s.name });

  async function realHistory() {
    const databases = [s.name, `${s.name}b`];
    const workload = new Workload(s.source.client, { seed: 7, databases, ...fitting });
    const source = await sourceConnector([s.source.uri], { reporter, timeout: 30_000, scratchFolder: s.file() });
    return {
      connect: source.connect,
      populate: () => workload.populate(300),
      change: () => workload.run(120).then(() => workload.cover()),
      verify: () => s.expectEqual(targets, { databases }),
    };
  }

  describe(`the ${kind} target`, () => {
    for (const { name, run } of checks)
      (isSlow && /when calls/.test(name) ? itWhenLong : itUnlessSlowFault(name))(name, async () =>
        run({ ...place(), history: await realHistory() }),
      );

    (takesFoldTest ? it : itWhenLong)(
      "gives the same result folded and unfolded, and when a range is applied twice",
      async () => {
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
        await withTarget(place(), async (target) => {
          await target.readState();
          await target.takeOver();
          await target.commit(new Map([["checkpoint", null]]));
        });
        await replay("--overlap-until", "now", "--batch-ops", takesWhole ? "100000" : "7");
      },
    );

    it("refuses a checkpoint of a newer format", async () => {
      const store = (checkpoint) =>
        withTarget(place(), async (target) => {
          await target.takeOver();
          await target.commit(new Map([["checkpoint", checkpoint]]));
        });
      await store('{"format":2}');
      const result = await s.tryOnce(targets, ["--resync"]);
      // Later cases share the server, and `verify` may read the state of every pipeline there.
      await store(null);
      expectFailure(result, 2, /format 2/, /Upgrade/);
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
