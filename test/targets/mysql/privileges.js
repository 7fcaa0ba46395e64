// The manual's table of privileges in the target: each row, without its privilege and with it alone.
import { describe, expect, it } from "vitest";
import { expectFailure } from "../../support/tables/scenario.js";
import { inTarget, MYSQL, plainUser, serverCount } from "./pair.js";

function privilegesOf(version) {
  if (version === "5.7") return { rows: "SUPER", session: "SUPER", definer: "SUPER" };
  if (version === "mariadb") return { rows: "BINLOG REPLAY", session: "BINLOG REPLAY", definer: "SET USER" };
  const definer = version === "8.0" ? "SET_USER_ID" : "SET_ANY_DEFINER, ALLOW_NONEXISTENT_DEFINER";
  return { rows: "REPLICATION_APPLIER", session: "SESSION_VARIABLES_ADMIN", definer, root: "SYSTEM_USER" };
}

export function privilegeSuite(s, version) {
  const privileges = privilegesOf(version);
  const grant = (privilege) => s.mysql.query(`GRANT ${privilege} ON *.* TO ${s.name}@'127.0.0.1'`);

  describe("a user's further privileges", () => {
    it("let rows go as row events, over a restored backup too", async () => {
      const user = await plainUser(s);
      const table = "CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 1)";
      await s.sql(table);
      await s.mysql.query(`CREATE DATABASE ${s.name}; USE ${s.name}; ${table}, (2, 2)`);
      const from = await s.position();
      expect((await s.once(user, ["--from", from, "--name", "before"])).stderr).toMatch(/rows go as SQL/);
      await grant(privileges.rows);
      await s.sql("INSERT INTO t VALUES (2, 2)");
      const restored = ["--from", from, "--overlap-until", await s.position()];
      await s.sql("UPDATE t SET v = v + 1");
      const before = await serverCount(s.mysql, "Com_binlog");
      expect((await s.once(user, restored)).stderr).not.toMatch(/rows go as SQL|copied again/);
      // The first only describes the others.
      expect(await serverCount(s.mysql, "Com_binlog")).toBeGreaterThan(before + 1);
      await s.expectEqual(MYSQL, { definitions: false });
    });

    it("let statements use temporary tables and CONNECTION_ID()", async () => {
      const user = await plainUser(s);
      await s.sql("SET binlog_format = STATEMENT; CREATE TABLE t (v BIGINT)");
      await s.once(user);
      const temporary = "CREATE TEMPORARY TABLE x SELECT 1 v; INSERT INTO t SELECT v FROM x; DROP TEMPORARY TABLE x";
      await s.sql(temporary);
      expect((await s.once(user)).stderr).toMatch(/copied again/);
      await s.sql(`INSERT INTO t VALUES (CONNECTION_ID()); ${temporary}`);
      expectFailure(await s.tryOnce(user), 1, /pseudo_thread_id/, privileges.session);
      await grant(privileges.session);
      expect((await s.once(user)).stderr).not.toMatch(/copied again/);
      await s.expectEqual(MYSQL);
    });

    it("keep the source's definer", async () => {
      const user = await plainUser(s);
      const definerOf = async (name, account) => {
        await s.sql(`CREATE DEFINER = ${account} PROCEDURE ${name}() SELECT 1`);
        const { stderr } = await s.once(user);
        const mine = `ROUTINE_SCHEMA = DATABASE() AND ROUTINE_NAME = '${name}'`;
        const [{ d }] = await inTarget(s, `SELECT DEFINER d FROM information_schema.ROUTINES WHERE ${mine}`);
        return [d, /defines programs itself/.test(stderr)];
      };
      const itself = [`${s.name}@127.0.0.1`, true];
      expect(await definerOf("a", "app@localhost")).toEqual(itself);
      await grant(privileges.definer);
      expect(await definerOf("b", "app@localhost")).toEqual(["app@localhost", false]);
      if (privileges.root) {
        expect(await definerOf("c", "root@localhost")).toEqual(itself);
        await grant(privileges.root);
      }
      expect(await definerOf("d", "root@localhost")).toEqual(["root@localhost", false]);
    });
  });
}
