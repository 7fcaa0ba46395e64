import { expect, it } from "vitest";
import { range } from "../../support/tables/scenario.js";
import { startAmbush } from "./ambush.js";
import { describePair, inTarget, MYSQL } from "./pair.js";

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
