// The target's own defaults must not show in what it makes of the source's DDL.
import { expect, it, onTestFinished } from "vitest";
import { itWhenLong } from "../../support/suites.js";
import { inTarget, MYSQL, plainUser } from "./pair.js";

const TRIGGER = `CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW
  BEGIN DECLARE upper CHAR DEFAULT 'A'; SET NEW.v = CONCAT(NEW.v, upper = 'a'); END`;
const FUNCTION = "CREATE FUNCTION f(a CHAR) RETURNS INT DETERMINISTIC RETURN a = 'A'";

const DESCRIPTIONS = [
  "table_name, CONCAT_WS(' ', engine, table_collation) FROM information_schema.tables WHERE table_schema",
  `CONCAT(table_name, '.', column_name), CONCAT_WS(' ', collation_name, is_nullable, LOWER(extra) LIKE '%on update%')
    FROM information_schema.columns WHERE table_schema`,
  "routine_name, database_collation FROM information_schema.routines WHERE routine_schema",
  "trigger_name, database_collation FROM information_schema.triggers WHERE trigger_schema",
];

async function describeDatabase(server, name) {
  const lines = [];
  for (const selection of DESCRIPTIONS)
    for (const row of await server.query(`SELECT ${selection} = ?`, [name])) lines.push(Object.values(row).join(" "));
  return lines.map((line) => line.replace("utf8mb3", "utf8")).sort();
}

async function setGlobal(server, name, value) {
  await server.query(`SET @old = @@global.${name}; SET GLOBAL ${name} = ${value}`);
  onTestFinished(() => server.query(`SET GLOBAL ${name} = @old`));
}

export function defaultsSuite(s, from, to) {
  const collate = (collation) => `ALTER DATABASE ${s.name} COLLATE ${collation}`;

  /** With no new copy, which would hide a fault. */
  async function expectFollowed(targets = MYSQL, flags = []) {
    expect((await s.once(targets, flags)).stderr).not.toMatch(/copied again|has the collation/);
    const wanted = await describeDatabase(s.source, s.name);
    const standIn = (line) => (to === "mariadb" ? line.replace("0900_ai_ci", "uca1400_nopad_ai_ci") : line);
    expect(await describeDatabase(s.mysql, s.name)).toEqual(wanted.map(standIn));
  }

  it("makes the database of a program from the log", async () => {
    await s.sql(collate("utf8mb4_spanish_ci"));
    const position = await s.position();
    await s.sql(`CREATE VIEW w AS SELECT 1 AS one; ${FUNCTION}`);
    await expectFollowed(MYSQL, ["--from", position]);
  });

  it("takes neither the collation of the target's database nor its default engine", async () => {
    await s.sql(`${collate("utf8mb4_spanish_ci")}; CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9)) CHARSET latin1`);
    await s.once(MYSQL);
    await s.mysql.query(collate("utf8mb4_bin"));
    await setGlobal(s.mysql, "default_storage_engine", "MyISAM");
    await s.sql(`ALTER TABLE t CONVERT TO CHARACTER SET DEFAULT; ${FUNCTION}; ${TRIGGER};
      CREATE TABLE child (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE);
      INSERT INTO t VALUES (1, ''); INSERT INTO child VALUES (1); DELETE FROM t;
      SET binlog_format = STATEMENT; INSERT INTO t VALUES (2, f('a'))`);
    await expectFollowed();
    expect(await inTarget(s, "SELECT v FROM t")).toEqual([{ v: "11" }]);
    expect(await inTarget(s, "SELECT * FROM child")).toEqual([]);
  });

  it("warns of a table that was made ahead with another collation", async () => {
    const create = "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))";
    await s.sql(`${create} COLLATE utf8mb4_spanish_ci`);
    await s.mysql.query(`CREATE DATABASE ${s.name}; USE ${s.name}; ${create} COLLATE utf8mb4_bin`);
    const position = await s.position();
    await s.sql("INSERT INTO t VALUES (1, 'a')");
    const { stderr } = await s.once(MYSQL, ["--from", position]);
    expect(stderr).toMatch(/`v` .* has the collation utf8mb4_bin, and the source's has utf8mb4_spanish_ci/);
    expect(await inTarget(s, "SELECT v FROM t")).toEqual([{ v: "a" }]);
  });

  itWhenLong("gives utf8mb4 the source's collation, with no privilege on the server", async () => {
    if (/^[89]/.test(to) && from === to)
      await setGlobal(s.mysql, "default_collation_for_utf8mb4", "utf8mb4_general_ci");
    const targets = await plainUser(s);
    await s.once(targets);
    await s.sql(`CREATE TABLE a (v TEXT) DEFAULT CHARSET=utf8mb4; CREATE TABLE b (v TEXT) CHARSET latin1;
      CREATE TABLE c (v TEXT CHARSET utf8mb4, w TEXT CHARSET utf8mb4 NOT NULL COLLATE utf8mb4_bin) CHARSET latin1;
      ALTER TABLE b CONVERT TO CHARACTER SET utf8mb4; ALTER TABLE c ADD x TEXT CHARACTER SET 'utf8mb4' FIRST`);
    await expectFollowed(targets);
  });

  itWhenLong("keeps the collation of a trigger that it guards, and of its database", async () => {
    await s.sql(`${collate("utf8mb4_spanish_ci")}; CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9)); ${TRIGGER};
      ${collate("utf8mb4_bin")}`);
    const targets = await plainUser(s);
    await s.once(targets);
    await s.sql("INSERT INTO t VALUES (1, '')");
    await expectFollowed(targets);
    expect(await inTarget(s, "SELECT @@collation_database AS c")).toEqual([{ c: "utf8mb4_bin" }]);
  });

  itWhenLong.each([0, 1])("makes a TIMESTAMP as explicit_defaults_for_timestamp = %i does", async (value) => {
    await s.once(MYSQL);
    await setGlobal(s.mysql, "explicit_defaults_for_timestamp", 1 - value);
    await s.sql(`SET explicit_defaults_for_timestamp = ${value};
      CREATE TABLE a (at TIMESTAMP); CREATE TABLE b (at TIMESTAMP NOT NULL)`);
    await expectFollowed();
  });

  // MySQL 8 has no such syntax.
  it.skipIf(/^[89]/.test(from))("follows a database back to its default collation", async () => {
    await s.sql(collate("latin1_bin"));
    await s.once(MYSQL);
    await s.sql(`${collate("DEFAULT")}; CREATE TABLE t (v TEXT); CREATE TABLE u (v TEXT) CHARSET DEFAULT; ${FUNCTION}`);
    await expectFollowed();
  });

  itWhenLong("warns of a source whose default engine is not InnoDB", async () => {
    await setGlobal(s.source, "default_storage_engine", "MyISAM");
    expect((await s.once(MYSQL)).stderr).toMatch(/default_storage_engine=MyISAM/);
  });
}
