// Today's build finishes the copies that a release began, and keeps up its shape. Both need the live source.
import { createHmac } from "node:crypto";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { expectSuccess, query, useFolder } from "../support/scenario.js";
import { revive } from "./revive.js";
import { goOn, SQLITE, trySync } from "./samples.js";
import { readJson } from "./shelves.js";

/** `targets` has, once the cases run, a server for each of `kinds`. */
export function underWayCases(sample, kinds = [], targets = {}) {
  describe(sample.title, () => {
    const file = useFolder();
    const inTarget = (sql) => query(file("copy.db"), sql);
    let source;
    beforeAll(async () => {
      source = await revive(sample);
    });
    afterAll(() => source?.stop());

    it("finishes a copy, and does not begin it again", async () => {
      sample.unpack("sqlite", file());
      const ofBulk = (ns) => ns === "shop.bulk";
      expect((await sample.differences("sqlite", file("copy.db"), ofBulk)).join()).toMatch(/missing/);
      // A new copy would bring this back. It is put back afterwards, for the comparison.
      const first = `FROM "shop.bulk" WHERE ${sample.holds === "tables" ? "id = 1" : "_id = '1'"}`;
      inTarget(`CREATE TABLE aside AS SELECT * ${first}`);
      expect(inTarget(`DELETE ${first} RETURNING *`)).toHaveLength(1);
      expectSuccess(await trySync(file(), source.uri, SQLITE));
      expect(inTarget(`SELECT * ${first}`)).toEqual([]);
      inTarget('INSERT INTO "shop.bulk" SELECT * FROM aside');
      inTarget("DROP TABLE aside");
      await sample.expectEqual({ sqlite: file("copy.db") });
    });

    it.each(kinds)("finishes a copy to %s", async (kind) => {
      await sample.restore(kind, targets[kind]);
      expectSuccess(await trySync(file(), source.uri, targets[kind].uri));
      await sample.expectEqual({ [kind]: targets[kind] });
    });

    it("knows its shape, and gives new records the form of the old", async () => {
      sample.unpack("shaped", file());
      const { stderr } = await goOn(file(), source.uri, SQLITE, "--config", "shapes.json");
      expect(stderr).not.toMatch(/warning/);
      const { hashKey } = readJson(file("shapes.json"));
      const shaped = (id, age) => ({
        ...{ id, status: "active", phone: "***", city: "ELY", age, years: age },
        email: createHmac("sha256", hashKey).update(`é${id}@example.com`).digest("hex"),
      });
      const records = inTarget('SELECT * FROM "shop.users" ORDER BY 1').map((row) => {
        if (sample.holds === "tables") return row;
        const { _id, ...fields } = JSON.parse(row.doc);
        return { id: _id, ...fields, years: row.years };
      });
      // Since the checkpoint, 2 has left the condition, 3 has met it, 4 has aged and 5 is gone.
      expect(records).toEqual([shaped(1, 31), shaped(3, 33), shaped(4, 35)]);
    });
  });
}
