import { expect, it } from "vitest";
import { killConnector } from "../faults/connector-campaign.js";
import { Connector, elasticDocuments, solrDocuments, toElastic, toSolr } from "../support/connector.js";
import { range, useScenario } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { SEARCH_KINDS } from "../support/tables/targets.js";
import { sleep } from "../support/wait.js";
import { Random } from "../support/workload.js";
import { conformanceSuite } from "./conformance.js";
import { searchAccessTests } from "./search/access.js";
import { searchOwnershipTests } from "./search/ownership.js";
import { searchRefusalTests } from "./search/refusals.js";
import { searchRowTests } from "./search/rows.js";

describeWithServers("search targets", { mongodb: true, mysql: ["8.4"], search: SEARCH_KINDS }, () => {
  const s = useScenario({ target: null, search: {} });

  for (const kind of SEARCH_KINDS) conformanceSuite(kind, s, { takesWhole: true });
  searchRefusalTests(s);
  searchOwnershipTests(s);
  searchAccessTests(s);
  searchRowTests(s);

  it("end equal when mongo-connector's stand-in is killed", { timeout: 400_000 }, async () => {
    const random = new Random(4);
    const names = ["a", "b", "c"];
    let count = 0;
    const fresh = () => ({ _id: ++count, n: "0", unset: "x".repeat(99) });
    const some = () => ({ _id: { $mod: [50, random.below(50)] } });
    const writes = [
      (collection) => collection.insertMany(range(30, fresh)),
      (collection) => collection.updateMany(some(), { $set: { n: String(count) } }),
      (collection) => collection.updateMany(some(), { $unset: { unset: 1 } }),
      (collection) => collection.deleteMany(some()),
    ];
    const step = async () => {
      const [name, other] = [random.pick(names), random.pick(names)];
      const collection = s.db.collection(name);
      await random.pick(writes)(collection);
      if (random.below(150) > 0) return sleep(20);
      await collection.insertOne(fresh());
      await (name === other ? collection.drop() : collection.rename(other, { dropTarget: true }));
    };
    for (const name of names) await s.db.collection(name).insertMany(range(300, fresh));
    await killConnector(new Connector(s, [await toSolr(s), toElastic(s)]), 4, step);
    const [inElastic, inSolr] = [{}, {}];
    for (const name of names) {
      for await (const { _id, ...rest } of s.db.collection(name).find()) {
        inElastic[_id] = rest;
        inSolr[_id] = { ...rest, ns: `${s.name}.${name}` };
      }
    }
    expect(await elasticDocuments(s)).toEqual(inElastic);
    expect(await solrDocuments(s)).toEqual(inSolr);
  });
});
