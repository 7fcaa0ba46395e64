import { expect, it } from "vitest";
import { itWhenLong } from "../../support/suites.js";
import { range } from "../../support/tables/scenario.js";
import { startAmbush } from "./ambush.js";
import { describePair, inTarget, MYSQL, SOURCE } from "./pair.js";

describePair("A copy over two connections", (s) => {
  it("fills the gap that a kill between their commits leaves", async () => {
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, n INT UNIQUE, v INT);
      INSERT INTO t VALUES ${range(4000, (id) => `(${id}, ${id}, 0)`)}`);
    let hasLoaded = false;
    const checkpointAfterLoad = {
      test(sql) {
        hasLoaded ||= sql.startsWith(`INSERT INTO \`${s.name}\`.\`t\``);
        return hasLoaded && sql.includes("_tailrace");
      },
    };
    const ambush = await startAmbush(s.mysql, checkpointAfterLoad);
    ambush.victim = s.start([ambush.uri], ["--once", "--readers", "1"]);
    expect((await ambush.victim.exited).signal).toBe("SIGKILL");
    ambush.stop();
    const [{ least }] = await inTarget(s, "SELECT MIN(id) AS least FROM t");
    expect(Number(least)).toBeGreaterThan(0);

    await s.sql(`DELETE FROM t WHERE id % 7 = 3; UPDATE t SET v = 1 WHERE id % 5 = 0;
      UPDATE t SET n = -1 WHERE id = 3999; UPDATE t SET n = 3999 WHERE id = 1; UPDATE t SET id = -1 WHERE id = 3998`);
    expect((await s.once(MYSQL)).stderr).not.toContain("copied again");
    await s.expectEqual(MYSQL);
  });
});

describePair(
  "A copy that builds indexes last",
  (s) => {
    const BUILDING = /Building the indexes/;
    const indexesOf = async (table) => [
      ...new Set((await inTarget(s, `SHOW INDEX FROM ${table}`)).map(({ Key_name }) => Key_name)),
    ];

    /** 65,536 rows. A child can point to `early`. */
    async function makeLarge(more = "") {
      const doublings = range(
        16,
        (n) => `INSERT INTO t (id, u, a, b) SELECT id + ${2 ** n}, id + ${2 ** n}, id, 'x' FROM t`,
      );
      await s.sql(`SET explicit_defaults_for_timestamp = 1;
        CREATE TABLE t (id INT PRIMARY KEY, u INT UNIQUE, a INT, b VARCHAR(20), seen TIMESTAMP NOT NULL,
          KEY first (a), KEY early (u, a), KEY \`a\`\`, (\nKEY\` (b(5), a DESC) COMMENT 'it''s), \\\\ é', KEY last (seen) ${more});
        SET sql_mode = ''; INSERT INTO t (id, u) VALUES (0, 0); ${doublings.join(";")}; ANALYZE TABLE t`);
    }

    /** Kills a copy once some rows are in the target. */
    async function copyPart() {
      let loads = 0;
      const ambush = await startAmbush(s.mysql, { test: (sql) => sql.startsWith("INSERT INTO `case") && ++loads > 2 });
      ambush.victim = s.start([ambush.uri], ["--once", "--writers", "1"]);
      expect((await ambush.victim.exited).signal).toBe("SIGKILL");
      ambush.stop();
    }

    it("ends with the source's definition, though it is killed on either side of each ALTER", async () => {
      await makeLarge();
      await s.sql(`${/^(8\.4|9)/.test(SOURCE) ? "SET restrict_fk_on_non_standard_key = 0;" : ""}
        CREATE TABLE child (id INT PRIMARY KEY, u INT, a INT, FOREIGN KEY (u, a) REFERENCES t (u, a))`);
      const ambush = await startAmbush(s.mysql, /^ALTER TABLE .* ADD KEY/);
      for (const _ of ["before", "after"]) {
        ambush.victim = s.start([ambush.uri], ["--once"]);
        expect((await ambush.victim.exited).signal).toBe("SIGKILL");
        if (ambush.kills.after === 0) expect(await indexesOf("t")).toEqual(["PRIMARY", "u", "first", "early"]);
      }
      ambush.stop();
      expect((await s.once(MYSQL)).stderr).not.toMatch(BUILDING);
      await s.expectEqual(MYSQL);
    });

    itWhenLong.each([
      "CREATE TABLE twin LIKE t",
      "RENAME TABLE t TO renamed",
      "TRUNCATE TABLE t",
      "DROP INDEX last ON t",
      "DROP TABLE t; CREATE TABLE t (id INT PRIMARY KEY)",
      "UPDATE t SET a = -1 WHERE id % 1000 = 0; DELETE FROM t WHERE id % 1000 = 1",
    ])("follows this in the middle of it: %s", async (sql) => {
      await makeLarge();
      await copyPart();
      expect(await indexesOf("t")).toEqual(["PRIMARY", "u"]);
      await s.sql(sql);
      await s.once(MYSQL);
      await s.expectEqual(MYSQL);
    });

    itWhenLong("builds nothing of a table that a resync has replaced", async () => {
      await makeLarge();
      await copyPart();
      await s.sql("DROP TABLE t; CREATE TABLE t (id INT PRIMARY KEY)");
      expect((await s.once(MYSQL, ["--resync"])).stderr).not.toMatch(BUILDING);
      await s.expectEqual(MYSQL);
    });

    itWhenLong.runIf(/^[89]/.test(SOURCE))("builds indexes whose options are in versioned comments", async () => {
      await makeLarge(`, KEY hidden (b) INVISIBLE, KEY noted (b, u) SECONDARY_ENGINE_ATTRIBUTE '{"a": "*/"}' INVISIBLE,
        KEY seeming (b, seen) COMMENT '/*!80000 INVISIBLE'`);
      expect((await s.once(MYSQL)).stderr).toMatch(BUILDING);
      await s.expectEqual(MYSQL);
    });

    itWhenLong.runIf(/^[89]/.test(SOURCE))("leaves a table with an index on an expression as it is", async () => {
      await makeLarge(", KEY next ((a + 1))");
      expect((await s.once(MYSQL)).stderr).not.toMatch(BUILDING);
      await s.expectEqual(MYSQL);
    });
  },
  { targetArgs: ["--explicit-defaults-for-timestamp=0"] },
);
