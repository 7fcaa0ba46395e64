// Today's build reads the notes that a release left in a MySQL target, and goes on with its shadow.
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { startMysql } from "../support/mysqld.js";
import { expectSuccess, useFolder } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { revive } from "./revive.js";
import { goOn, REPLICAS, SHADOWS, SQLITE, trySync } from "./samples.js";

describeWithServers("frozen replicas", { mysql: ["8.4"] }, () => {
  const file = useFolder();
  let mysql;
  beforeAll(async () => {
    mysql = await startMysql({ version: "8.4" });
  });
  afterAll(() => mysql?.stop());

  describe.each(REPLICAS.map((sample) => [sample.title, sample]))("%s", (_, sample) => {
    let source;
    beforeAll(async () => {
      source = await revive(sample);
    });
    afterAll(() => source?.stop());

    const notes = (note) => mysql.query("SELECT * FROM _tailrace._tailrace_state WHERE `key` LIKE ?", [`:${note}%`]);

    /** Gives how many rows were copied, and what differs afterwards. One case waits the killed sync's lease out. */
    async function resume(name, note) {
      await sample.restore("mysql", mysql, name);
      expect(await notes(note)).toHaveLength(1);
      if (name !== "swap_done") await mysql.query("DROP TABLE IF EXISTS _tailrace._tailrace_leases");
      const { stdout } = expectSuccess(
        await trySync(file(), source.uri, mysql.uri, "--include", `shop.${name}*`, "--json"),
      );
      expect(await notes(note)).toEqual([]);
      const differences = await sample.differences("mysql", mysql, (ns) => ns.startsWith(`shop.${name}`));
      return { copied: JSON.parse(stdout).targets[0].copied, differences };
    }

    it.each([
      ["runs an ALTER that was only noted", "alter_pending", "ddl", 0],
      ["does not repeat an ALTER that was done", "alter_done", "ddl", 0],
      ["swaps two tables that look alike", "swap_pending", "ddl", 0],
      ["does not swap them back", "swap_done", "ddl", 0],
      ["copies a MyISAM table again, whose write was broken off", "writing", "writing:", 1],
      ["copies again for a statement whose temporary table is lost", "temporary", "temporary:", 2],
    ])("%s", async (_, name, note, copied) => {
      expect(await resume(name, note)).toEqual({ copied, differences: [] });
    });

    it("puts back a trigger that was dropped to be replaced", async () => {
      const differences = [expect.stringContaining("the trigger shop.guards")];
      expect(await resume("guards", "guards")).toEqual({ copied: 0, differences });
      const bodies = (server) =>
        server.query("SELECT ACTION_STATEMENT body FROM information_schema.TRIGGERS WHERE TRIGGER_SCHEMA = 'shop'");
      const [{ body }] = await bodies(source);
      expect(await bodies(mysql)).toEqual([{ body: `IF @_tailrace_rows IS NULL THEN ${body}; END IF` }]);
    });
  });

  it.each(SHADOWS.map((pair) => [pair[0].title, ...pair]))("goes on through the %s", async (_, sample, ofShadow) => {
    const [source, shadow] = await Promise.all([sample, ofShadow].map(revive));
    onTestFinished(() => Promise.all([source.stop(), shadow.stop()]));
    sample.unpack("sqlite", file());
    await goOn(file(), source.uri, SQLITE, "--shadow", shadow.uri);
    await sample.expectEqual({ mysql: shadow, sqlite: file("copy.db") });
  });
});
