// Today's build ends the overlaps and the repairs of drift that a release began.
import { createHash } from "node:crypto";
import { readdirSync, renameSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { expectSuccess, query, useFolder } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { startTargets } from "../support/tables/targets.js";
import { revive } from "./revive.js";
import { goOn, IN_OVERLAP, SQLITE, trySync } from "./samples.js";

describeWithServers(
  "frozen work in an overlap",
  { mysql: ["8.4"], mongodb: true, search: ["solr"], kafka: true },
  () => {
    const file = useFolder();
    let mongodb;
    let solr;
    beforeAll(async () => {
      ({ mongodb, solr } = await startTargets(["mongodb", "solr"]));
    });
    afterAll(() => Promise.all([mongodb?.stop(), solr?.stop()]));
    const held = (kind) =>
      mongodb.client.db("_tailrace").collection("_tailrace_held").countDocuments({ "_id.kind": kind });

    describe.each(IN_OVERLAP.map((sample) => [sample.title, sample]))("%s", (_, sample) => {
      const itIfDocuments = it.runIf(sample.holds === "documents");
      let source;
      beforeAll(async () => {
        source = await revive(sample);
      });
      afterAll(() => source?.stop());

      it("reads again the records that did not fit", async () => {
        sample.unpack("drifted", file());
        const state = query(file("copy.db"), "SELECT value FROM _tailrace_state").map(({ value }) => value);
        expect(state.join()).toMatch(sample.holds === "documents" ? /"suspects":\[\{/ : /"stale":\{/);
        expectSuccess(await trySync(file(), source.uri, SQLITE, "--on-drift", "repair"));
        await sample.expectEqual({ sqlite: file("copy.db") });
      });

      itIfDocuments("puts a lifted cap back", async () => {
        await sample.restore("mongodb", mongodb, "capped");
        expect(await held("cap")).toBe(1);
        expectSuccess(await trySync(file(), source.uri, mongodb.uri));
        expect(await mongodb.client.db("shop").collection("bulk").options()).toMatchObject({ size: 65_536, max: 500 });
        await sample.expectEqual({ mongodb });
      });

      it.runIf(sample.holds === "documents" && sample.has("kafka"))("makes good a worker's misfit", async () => {
        const kafka = await sample.startBroker("kafka-overlap");
        onTestFinished(() => kafka.stop());
        sample.unpack("left-out", file());
        const misfits = () => query(file("copy.db"), "SELECT value FROM _tailrace_state WHERE key = 'left-out'");
        expect(JSON.parse(misfits()[0].value)).toMatchObject([{ ns: "shop.notes", key: "2" }]);
        expectSuccess(await trySync(file(), source.uri, kafka.address("overlap")));
        expectSuccess(await trySync(file(), kafka.address("overlap"), SQLITE));
        expect(misfits()).toEqual([]);
        await sample.expectEqual({ sqlite: file("copy.db") });
      });

      itIfDocuments("goes on from Solr's texts in the state folder", async () => {
        sample.unpack("solr-folder", file());
        await sample.restore("solr", solr);
        // The files are named after the target's address, and this one has another port.
        const hashOf = (uri) => createHash("sha256").update(`default\n${uri}`).digest("hex").slice(0, 16);
        for (const name of readdirSync(file("state")))
          renameSync(file(`state/${name}`), file(`state/${name.replace(hashOf(sample.solr), hashOf(solr.uri))}`));
        await goOn(file(), source.uri, `${solr.uri}?layout=mongo-connector`, "--include", "shop.notes");
        await solr.text("POST", "/solr/store/update?commit=true", {});
        const { docs } = (await solr.json("GET", "/solr/store/select?q=*:*&sort=id+asc")).response;
        const notes = await source.client.db("shop").collection("notes").find().sort({ _id: 1 }).toArray();
        expect(docs.map(({ id, text }) => `${id} ${text}`)).toEqual(notes.map(({ _id, text }) => `${_id} ${text}`));
      });

      // A live source would make up for them.
      itIfDocuments("puts back the documents that were held, with only the log's files", async () => {
        await sample.restore("mongodb", mongodb, "swapped");
        expect(await held("document")).toBe(2);
        expectSuccess(await trySync(file(), sample.log, mongodb.uri));
        await sample.expectEqual({ mongodb });
      });
    });
  },
);
