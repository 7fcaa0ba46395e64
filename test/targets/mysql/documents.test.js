import { Double, Long } from "mongodb";
import { expect, it } from "vitest";
import { defaultMysqlVersion } from "../../support/programs.js";
import { describeWithServers } from "../../support/suites.js";
import { conformanceSuite } from "../conformance.js";
import { useDocumentsInMysql } from "./document-scenario.js";

describeWithServers("documents in MySQL", { mongodb: true, mysql: [defaultMysqlVersion] }, () => {
  const s = useDocumentsInMysql();
  conformanceSuite("mysql", s);

  it("keeps keys apart and numbers exact, through an update of the stored document", async () => {
    const doubles = [0.1 + 0.2, 1.2345678901234567e-200, 5e-324, Number.MAX_VALUE, 1, -0, 1e15, 1e21, 2 ** 63];
    const fields = { "a\\'\"é": doubles.map((value) => new Double(value)), long: Long.MAX_VALUE, text: "a\0😀\\" };
    const keys = ["a", "A", "a ", 10, "10", `${"k".repeat(900)}1`, `${"k".repeat(900)}2`];
    await s.db.collection("c").insertMany(keys.map((_id) => ({ _id, ...fields })));
    await s.once(["mysql"]);
    await s.expectEqual(["mysql"]);
    await s.db.collection("c").updateMany({}, { $set: { more: 1 } });
    await s.once(["mysql"]);
    await s.expectEqual(["mysql"]);
  });

  it("gives each collection a table, whatever its name", async () => {
    for (const name of ["a", "A", "a ", "😀", "x`?", "表".repeat(60), `${"n".repeat(70)}1`, `${"n".repeat(70)}2`])
      await s.db.collection(name).insertOne({ _id: name });
    expect((await s.once(["mysql"])).stderr).toMatch(/cannot give a table this name/);
    await s.db.collection("😀").rename("plain");
    await s.db.collection("a").rename("b ");
    await s.once(["mysql"]);
    await s.expectEqual(["mysql"]);
  });
});
