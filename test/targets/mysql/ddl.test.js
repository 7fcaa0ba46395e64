import { expect, it, onTestFinished } from "vitest";
import { run } from "../../support/cli.js";
import { itWhenLong } from "../../support/suites.js";
import { expectFailure, expectSuccess } from "../../support/tables/scenario.js";
import { startAmbush } from "./ambush.js";
import { defaultsSuite } from "./defaults.js";
import { describePair, inTarget, MYSQL, plainUser, SOURCE, TARGET } from "./pair.js";

describePair("DDL in MySQL", (s) => {
  /** Runs until a run is not killed. Gives all that the runs said. */
  async function underKills(pattern, address = (uri) => uri) {
    const ambush = await startAmbush(s.mysql, pattern);
    let [said, result] = ["", undefined];
    do {
      ambush.victim = s.start([address(ambush.uri)], ["--once"]);
      result = await ambush.victim.exited;
      said += result.stderr;
    } while (result.signal);
    ambush.stop();
    expectSuccess(result);
    expect(said).not.toMatch(/copied again/);
    return ambush.kills;
  }

  itWhenLong("neither loses nor repeats DDL when it is killed on either side", async () => {
    await s.sql(`CREATE TABLE a (id INT PRIMARY KEY, x INT, y INT); CREATE TABLE b LIKE a; CREATE TABLE spare LIKE a;
      CREATE TABLE parts (id INT PRIMARY KEY, x INT, y INT) PARTITION BY HASH (id) PARTITIONS 1;
      INSERT INTO a VALUES (1, 1, 2); INSERT INTO b VALUES (2, 3, 4); INSERT INTO spare VALUES (3, 5, 6);
      CREATE EVENT e ON SCHEDULE EVERY 1 DAY DISABLE DO SET @x = 1`);
    await s.once(MYSQL);
    // The first three leave every definition as it was.
    const statements = [
      "RENAME TABLE a TO passing, b TO a, passing TO b",
      "ALTER TABLE parts EXCHANGE PARTITION p0 WITH TABLE spare",
      "ALTER TABLE a CHANGE y x INT AFTER id, CHANGE x y INT AFTER x",
      "ALTER TABLE b ADD INDEX (x)",
      "ALTER TABLE b ADD z INT DEFAULT 7, RENAME TO c",
      "CREATE TABLE d SELECT * FROM c",
      "CREATE TRIGGER g BEFORE INSERT ON d FOR EACH ROW SET NEW.z = NEW.z + 1",
      "ALTER EVENT e RENAME TO f",
      "TRUNCATE TABLE c",
    ];
    await s.sql("SET binlog_format = STATEMENT");
    for (const [step, sql] of statements.entries()) await s.sql(`${sql}; INSERT INTO a (id) VALUES (${10 + step})`);
    const kills = await underKills(/^(RENAME|ALTER|TRUNCATE|CREATE (TABLE (?!IF)|DEFINER))/);
    expect(kills).toEqual({ before: statements.length, after: statements.length });
    await s.expectEqual(MYSQL);
  });

  itWhenLong("loses no trigger when it is killed while it guards one", async () => {
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, v INT);
      CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.v = NEW.v + 1`);
    await s.once(await plainUser(s));
    await s.sql("INSERT INTO t VALUES (1, 1)");
    expect(await underKills(/^(DROP TRIGGER|CREATE DEFINER)/, (uri) => uri.replace("root", s.name))).toEqual({
      before: 2,
      after: 2,
    });
    await inTarget(s, "INSERT INTO t VALUES (2, 10)");
    expect(await inTarget(s, "SELECT v FROM t ORDER BY id")).toEqual([{ v: 2 }, { v: 11 }]);
  });

  it.skipIf(SOURCE !== TARGET)("makes an ALTER that the target refused once the cause is mended", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, v INT)");
    await s.once(MYSQL);
    await inTarget(s, "ALTER TABLE t ADD INDEX i (id, v)");
    const position = await s.position();
    await s.sql("ALTER TABLE t ADD INDEX i (v)");
    expectFailure(await s.tryOnce(MYSQL), 1, /Duplicate key name/, position);
    await inTarget(s, "ALTER TABLE t DROP INDEX i");
    await s.once(MYSQL);
    await s.expectEqual(MYSQL);
  });

  it("copies again after an ALTER that hangs on the order of rows or on chance, and after no other", async () => {
    const alters = {
      keyed: ["(v INT PRIMARY KEY, w INT)", "ALTER TABLE keyed ADD id INT AUTO_INCREMENT UNIQUE"],
      keyless: ["(v INT, w INT)", "ALTER TABLE keyless ADD id INT AUTO_INCREMENT PRIMARY KEY"],
      // MySQL refuses these.
      ...(SOURCE === "mariadb" && {
        lucky: ["(v INT PRIMARY KEY, w INT)", "ALTER TABLE lucky ADD u CHAR(36) DEFAULT (UUID())"],
        thinned: ["(v INT, w INT)", "ALTER IGNORE TABLE thinned ADD UNIQUE (w)"],
      }),
    };
    for (const [name, [columns]] of Object.entries(alters))
      await s.sql(`CREATE TABLE ${name} ${columns}; INSERT INTO ${name} VALUES (1, 0), (2, 0), (3, 0)`);
    await s.once(MYSQL);
    for (const [name, [, sql]] of Object.entries(alters)) await s.sql(`UPDATE ${name} SET v = 9 WHERE v = 1; ${sql}`);
    const { stderr } = await s.once(MYSQL);
    await s.expectEqual(MYSQL);
    const copied = [...stderr.matchAll(/\.(\w+) will be copied again/g)].map(([, name]) => name);
    expect(copied).toEqual(Object.keys(alters).slice(1));
  });

  it("follows only the selected part of a statement", async () => {
    await s.sql(`CREATE TABLE cart (id INT PRIMARY KEY); CREATE TABLE gone (id INT); CREATE TABLE x_old (id INT);
      INSERT INTO cart VALUES (1); CREATE DATABASE ${s.name}_misc`);
    const flags = ["--exclude", `${s.name}.*_old`];
    await s.once(MYSQL, flags);
    await s.sql(`DROP TABLE gone, x_old; CREATE TABLE next (id INT PRIMARY KEY, n INT); INSERT INTO next VALUES (1, 2);
      RENAME TABLE cart TO cart_old, next TO cart; USE ${s.name}_misc; ALTER TABLE ${s.name}.cart ADD note TEXT;
      INSERT INTO ${s.name}.cart VALUES (2, 3, 'x')`);
    await s.once(MYSQL, flags);
    await s.expectEqual(MYSQL, { select: (ns) => !ns.endsWith("_old") });
  });

  it("follows databases, and drops none that holds another's table", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY); CREATE PROCEDURE p() SELECT 1");
    await s.once(MYSQL);
    const again = `DROP DATABASE ${s.name}; CREATE DATABASE ${s.name} CHARSET latin1; USE ${s.name};
      CREATE TABLE u (v VARCHAR(9)); ALTER DATABASE ${s.name} CHARSET utf8mb4; CREATE TABLE w (v VARCHAR(9));
      INSERT INTO u VALUES ('é'); INSERT INTO w VALUES ('😀')`;
    await s.sql(again);
    expect((await s.once(MYSQL)).stderr).not.toMatch(/copied again/);
    await s.expectEqual(MYSQL);
    await inTarget(s, "CREATE TABLE theirs (id INT); INSERT INTO theirs VALUES (1)");
    await s.sql(again);
    expect((await s.once(MYSQL)).stderr).toMatch(/not this pipeline's: theirs/);
    expect(await inTarget(s, "SELECT * FROM theirs")).toEqual([{ id: 1 }]);
    await s.expectEqual(MYSQL, { select: (ns) => !ns.endsWith(".theirs") });
  });

  it.each([
    ["lacks", () => `DROP DATABASE IF EXISTS ${s.name}`],
    ["has with another", () => `CREATE DATABASE IF NOT EXISTS ${s.name}; ALTER DATABASE ${s.name} COLLATE utf8mb4_bin`],
  ])("gives a new table the collation of its source's database, which the target %s", async (_, prepare) => {
    await s.sql(`ALTER DATABASE ${s.name} COLLATE utf8mb4_spanish_ci; CREATE TABLE unselected (id INT PRIMARY KEY)`);
    const flags = ["--exclude", `${s.name}.unselected`];
    await s.once(MYSQL, flags);
    // So it is too when a first copy is killed before it has made a table.
    await s.mysql.query(prepare());
    await s.sql(`CREATE TABLE numbers (id INT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 2;
      CREATE TABLE words (word VARCHAR(9) PRIMARY KEY) ENGINE = InnoDB; CREATE TABLE twin LIKE words;
      CREATE TABLE own (word VARCHAR(9) PRIMARY KEY) CHARSET latin1; CREATE TABLE filled SELECT 1 AS id;
      SET binlog_format = STATEMENT; CREATE TABLE stated SELECT 1 AS id`);
    expect((await s.once(MYSQL, flags)).stderr).not.toMatch(/copied again/);
    await s.expectEqual(MYSQL, { select: (ns) => !ns.endsWith(".unselected") });
  });

  it.runIf(SOURCE === "mariadb" && TARGET !== SOURCE)("keeps a table whose definition the target refuses", async () => {
    const row = (id) => `INSERT INTO t (id, u) VALUES (${id}, '123e4567-e89b-12d3-a456-42661417400${id}')`;
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, u UUID, note TEXT DEFAULT 'x'); ${row(1)}`);
    expect((await s.once(MYSQL)).stderr).toMatch(/no defaults or expressions/);
    await s.sql(`${row(2)}; CREATE TABLE later (a INET6); INSERT INTO later VALUES ('::1')`);
    await s.once(MYSQL);
    const text = (id) => ({ u: `123e4567-e89b-12d3-a456-42661417400${id}`, note: "x", a: "::1" });
    expect(await inTarget(s, "SELECT u, note, a FROM t, later ORDER BY id")).toEqual([text(1), text(2)]);
    await s.sql(`SET binlog_format = STATEMENT; ${row(3)}`);
    expectFailure(await s.tryOnce(MYSQL), 1, /lacks its defaults/);
  });

  defaultsSuite(s, SOURCE, TARGET);

  it("leaves a trigger in place that it may not make again, and check says why", async () => {
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, v INT);
      CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.v = NEW.v + 1`);
    const user = await plainUser(s);
    await s.once(user);
    await s.sql("INSERT INTO t VALUES (1, 1)");
    const trust = (value) => s.mysql.query(`SET GLOBAL log_bin_trust_function_creators = ${value}`);
    await trust(0);
    onTestFinished(() => trust(1));
    const { stdout } = await run(["check", s.source.uri, ...user, "--include", s.name, "--name", s.name]);
    expect(stdout).toMatch(/log_bin_trust_function_creators.*first trigger/);
    expectFailure(await s.tryOnce(user), 1, /refused the trigger/, /log_bin_trust_function_creators = 1/);
    expect(await inTarget(s, "SHOW TRIGGERS")).toMatchObject([{ Trigger: "g" }]);
    await trust(1);
    await s.once(user);
    expect(await inTarget(s, "SELECT v FROM t")).toEqual([{ v: 2 }]);
  });

  it("keeps awkward names as names", async () => {
    const make = (name) =>
      `CREATE TABLE \`${name}\` (\`?\`\`'; --\` INT PRIMARY KEY, \`é\\\` INT); INSERT INTO \`${name}\` VALUES (1, 2)`;
    await s.sql(make("a.b``'\\?"));
    await s.once(MYSQL);
    await s.sql(`${make("表 */")}; RENAME TABLE \`表 */\` TO \`x;y\`; UPDATE \`x;y\` SET \`é\\\` = 3`);
    await s.once(MYSQL);
    await s.expectEqual(MYSQL);
  });
});
