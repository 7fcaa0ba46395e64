// A function's and a trigger's writes are not in a log of statements, and a procedure's and an event's are.
import { describe, expect, it } from "vitest";
import { until } from "../../support/wait.js";
import { inTarget, MYSQL, WAYS } from "./pair.js";

export const TABLES = `CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v INT);
  CREATE TABLE trail (id INT AUTO_INCREMENT PRIMARY KEY, what VARCHAR(20))`;
const PROGRAMS = [
  `CREATE FUNCTION f(x INT) RETURNS INT DETERMINISTIC MODIFIES SQL DATA
    BEGIN INSERT INTO tally VALUES ('function'); RETURN x + 1; END`,
  "CREATE TRIGGER second AFTER INSERT ON t FOR EACH ROW INSERT INTO tally VALUES ('trigger')",
  "CREATE TRIGGER first AFTER INSERT ON t FOR EACH ROW PRECEDES second BEGIN INSERT INTO tally VALUES ('earlier'); END",
  "CREATE PROCEDURE p(x INT) BEGIN INSERT INTO tally VALUES (CONCAT('procedure', x)); END",
  "CREATE VIEW z AS SELECT id, v FROM t WHERE v > 0",
  "CREATE VIEW a AS SELECT id FROM z",
  "CREATE EVENT off ON SCHEDULE EVERY 1 SECOND DISABLE DO INSERT INTO tally VALUES ('off')",
  "CREATE EVENT e ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DO INSERT INTO tally VALUES ('event')",
];

export async function definePrograms(s) {
  for (const sql of PROGRAMS) await s.sql(sql);
}

export function programSuite(s) {
  describe.each(WAYS)("with rows as %s", (way, addresses) => {
    it.each([
      ["STATEMENT", "copy"],
      ["STATEMENT", "log"],
      ["MIXED", "log"],
      ["ROW", "copy"],
    ])("does each program's writes once under %s, with definitions from the %s", async (format, origin) => {
      await s.sql(`SET binlog_format = ${format}; ${TABLES}; CREATE TABLE tally (what VARCHAR(20))`);
      const targets = await addresses(s);
      if (origin === "copy") await definePrograms(s);
      await s.once(targets);
      if (origin === "log") await definePrograms(s);
      await s.sql("INSERT INTO t (v) VALUES (f(1)); SELECT f(2); CALL p(7); INSERT INTO z (v) VALUES (3)");
      // Under MIXED this is logged as rows, between statements.
      if (format !== "STATEMENT")
        await s.sql("INSERT INTO t (v) VALUES (LENGTH(UUID())); INSERT INTO t (v) VALUES (5)");
      await s.sql("ALTER EVENT e ON SCHEDULE EVERY 1 DAY STARTS NOW() + INTERVAL 1 SECOND ENABLE");
      await until(async () => (await s.sql("SELECT 1 FROM tally WHERE what = 'event'")).length > 0, "the event");
      expect((await s.once(targets)).stderr).not.toMatch(/copied again/);
      await s.expectEqual(MYSQL, way === "SQL" ? { definitions: false } : {});
      const counts = await inTarget(s, "SELECT what, COUNT(*) n FROM tally GROUP BY what");
      const fired = format === "STATEMENT" ? "2" : "4";
      expect(Object.fromEntries(counts.map(({ what, n }) => [what, n]))).toEqual({
        ...{ function: "2", trigger: fired, earlier: fired, procedure7: "1", event: "1" },
      });
      const mine = "_SCHEMA = DATABASE() ORDER BY";
      const events = await inTarget(s, `SELECT STATUS s FROM information_schema.EVENTS WHERE EVENT${mine} EVENT_NAME`);
      expect(events.map((event) => event.s).join()).toMatch(/^(SLAVE|REPLICA_)SIDE_DISABLED,DISABLED$/);
      const order = `SELECT TRIGGER_NAME n FROM information_schema.TRIGGERS WHERE TRIGGER${mine} ACTION_ORDER`;
      expect(await inTarget(s, order)).toEqual([{ n: "first" }, { n: "second" }]);
      // The target's own users still fire its triggers.
      await inTarget(s, "DELETE FROM tally; INSERT INTO t (v) VALUES (1); CALL p(1); SELECT * FROM a");
      expect(await inTarget(s, "SELECT * FROM tally")).toHaveLength(3);
    });
  });
}
