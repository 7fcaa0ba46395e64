// How a sync follows MySQL's DDL, into every kind of target.
import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { run } from "../support/cli.js";
import { describeWithServers, itWhenLong } from "../support/suites.js";
import { expectFailure, expectSuccess, query, useTables } from "../support/tables/scenario.js";
import { KINDS } from "../support/tables/targets.js";

const CART = `CREATE TABLE cart (id INT PRIMARY KEY, item VARCHAR(20), n INT, KEY (n));
  INSERT INTO cart VALUES (1, 'fig', 1), (2, 'pear', 2), (3, 'plum', 3)`;
const COPIED_AGAIN = /will be copied again/;

/** What each tool sends, in its order, with an application's writes in between. */
const SWAPS = {
  "gh-ost": [
    `CREATE /* gh-ost */ TABLE _cart_ghc (id BIGINT UNSIGNED AUTO_INCREMENT, hint VARCHAR(64) CHARSET ascii NOT NULL,
       last_update TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, PRIMARY KEY (id),
       UNIQUE KEY hint_uidx (hint)) AUTO_INCREMENT=256 COMMENT='gh-ost changelog';
     CREATE /* gh-ost */ TABLE _cart_gho LIKE cart;
     ALTER /* gh-ost */ TABLE _cart_gho ADD note VARCHAR(9) DEFAULT 'none' AFTER id, DROP n;
     INSERT /* gh-ost */ INTO _cart_ghc (id, hint) VALUES (2, 'state') ON DUPLICATE KEY UPDATE last_update = NOW();
     INSERT /* gh-ost */ IGNORE INTO _cart_gho (id, item) (SELECT id, item FROM cart WHERE id < 3 LOCK IN SHARE MODE)`,
    `UPDATE cart SET item = 'kiwi' WHERE id = 1; UPDATE /* gh-ost */ _cart_gho SET item = 'kiwi' WHERE id = 1;
     INSERT /* gh-ost */ IGNORE INTO _cart_gho (id, item) (SELECT id, item FROM cart LOCK IN SHARE MODE);
     CREATE /* gh-ost */ TABLE _cart_del (id INT AUTO_INCREMENT PRIMARY KEY) ENGINE=InnoDB COMMENT='ghost-cut-over-sentry';
     DROP /* gh-ost */ TABLE IF EXISTS _cart_del;
     RENAME /* gh-ost */ TABLE cart TO _cart_del, _cart_gho TO cart;
     INSERT INTO cart VALUES (4, 'new', 'lime'); DROP /* gh-ost */ TABLE IF EXISTS _cart_ghc, _cart_del`,
  ],
  "pt-online-schema-change": [
    `CREATE TABLE \`_cart_new\` (\n  id INT NOT NULL, item VARCHAR(20), n INT, PRIMARY KEY (id), KEY n (n)) ENGINE=InnoDB;
     ALTER TABLE _cart_new ADD note VARCHAR(9) DEFAULT 'none' AFTER id, DROP n;
     CREATE TRIGGER pt_osc_del AFTER DELETE ON cart FOR EACH ROW BEGIN DECLARE CONTINUE HANDLER FOR 1146 BEGIN END;
       DELETE IGNORE FROM _cart_new WHERE _cart_new.id <=> OLD.id; END;
     CREATE TRIGGER pt_osc_upd AFTER UPDATE ON cart FOR EACH ROW BEGIN DECLARE CONTINUE HANDLER FOR 1146 BEGIN END;
       DELETE IGNORE FROM _cart_new WHERE !(OLD.id <=> NEW.id) AND _cart_new.id <=> OLD.id;
       REPLACE INTO _cart_new (id, item) VALUES (NEW.id, NEW.item); END;
     CREATE TRIGGER pt_osc_ins AFTER INSERT ON cart FOR EACH ROW REPLACE INTO _cart_new (id, item) VALUES (NEW.id, NEW.item);
     INSERT LOW_PRIORITY IGNORE INTO _cart_new (id, item) SELECT id, item FROM cart WHERE id < 3 LOCK IN SHARE MODE`,
    `UPDATE cart SET id = 9 WHERE id = 1; DELETE FROM cart WHERE id = 2;
     INSERT LOW_PRIORITY IGNORE INTO _cart_new (id, item) SELECT id, item FROM cart LOCK IN SHARE MODE;
     ANALYZE TABLE _cart_new; RENAME TABLE cart TO _cart_old, _cart_new TO cart;
     INSERT INTO cart VALUES (4, 'new', 'lime'); DROP TABLE IF EXISTS _cart_old;
     DROP TRIGGER IF EXISTS pt_osc_del; DROP TRIGGER IF EXISTS pt_osc_upd; DROP TRIGGER IF EXISTS pt_osc_ins`,
  ],
};

describeWithServers("DDL in a sync", { mysql: ["8.4"], postgres: true, mongodb: true }, () => {
  const s = useTables({
    source: { version: "8.4" },
    targets: ["mysql", "postgres", "mongodb"],
  });

  for (const [tool, [before, after]] of Object.entries(SWAPS)) {
    (tool === "gh-ost" ? it : itWhenLong).each(["selected", "not selected"])(
      `follows ${tool}, whose shadow table is %s`,
      async (shadow) => {
        const flags = shadow === "selected" ? [] : ["--include", `${s.name}.cart`];
        await s.sql(CART);
        await s.once(KINDS, flags);
        await s.sql(before);
        await s.once(KINDS, flags);
        await s.sql(after);
        const { stderr } = await s.once(KINDS, flags);
        expect(COPIED_AGAIN.test(stderr), stderr).toBe(shadow !== "selected");
        await s.sql("UPDATE cart SET note = 'later' WHERE id = 3");
        await s.once(KINDS, flags);
        await s.expectEqual(KINDS);
      },
    );
  }

  it("reads each row in the shape that it had, with a restart between two ALTERs", async () => {
    await s.sql("CREATE TABLE shops (id INT PRIMARY KEY, city TEXT, size TINYINT UNSIGNED)");
    await s.once(KINDS);
    await s.sql(`INSERT INTO shops VALUES (1, 'Oslo', 200); USE mysql;
      ALTER TABLE ${s.name}.shops ADD zip TEXT AFTER id; USE ${s.name}; INSERT INTO shops VALUES (2, '5003', 'Bergen', 9)`);
    const between = await s.position();
    await s.sql(`INSERT INTO shops VALUES (3, '7010', 'Trondheim', 255);
      ALTER TABLE shops CHANGE zip city TEXT, CHANGE city zip TEXT, MODIFY size INT, ADD qty INT DEFAULT _utf8mb4'5' FIRST;
      INSERT INTO shops VALUES (6, 4, 'Bodø', '8001', -1)`);
    await s.once(KINDS, ["--until", between]);
    expect(query(s.sqlite, `SELECT id, city, zip FROM "${s.name}.shops" ORDER BY id`)).toEqual([
      { id: 1, city: "Oslo", zip: null },
      { id: 2, city: "Bergen", zip: "5003" },
    ]);
    expect((await s.once(KINDS)).stderr).not.toMatch(COPIED_AGAIN);
    await s.expectEqual(KINDS);
  });

  it("copies a table again after an ALTER that changes values unlogged, unless the target runs the ALTER", async () => {
    const alters = {
      rounded: "MODIFY price DECIMAL(5,0)",
      numbered: "ADD serial INT AUTO_INCREMENT, ADD KEY (serial)",
      derived: "ADD twice DECIMAL(6,2) AS (price * 2) STORED",
      stamped: "ADD at DATETIME(6) DEFAULT NOW(6)",
      thinned: "DROP PARTITION low",
    };
    for (const name of Object.keys(alters)) {
      await s.sql(`CREATE TABLE ${name} (id INT PRIMARY KEY, price DECIMAL(5,2)) PARTITION BY RANGE (id)
        (PARTITION low VALUES LESS THAN (2), PARTITION high VALUES LESS THAN MAXVALUE);
        INSERT INTO ${name} VALUES (1, 1.5), (2, 2.25)`);
    }
    await s.once(KINDS);
    for (const [name, clause] of Object.entries(alters)) {
      await s.sql(`ALTER TABLE ${name} ${clause}; INSERT INTO ${name} (id, price) VALUES (3, 3)`);
    }
    const { stderr } = await s.once(KINDS.filter((kind) => kind !== "mysql"));
    for (const name of Object.keys(alters)) expect(stderr).toContain(`${name} will be copied again`);
    expect((await s.once(["mysql"])).stderr).not.toMatch(/(rounded|derived|thinned) will be/);
    await s.expectEqual(KINDS);
  });

  it("follows creations, truncations, swaps and drops, and a database that is made anew", async () => {
    await s.sql(CART);
    await s.once(KINDS);
    await s.sql(`CREATE TABLE a LIKE cart; INSERT INTO a SELECT * FROM cart; CREATE TABLE b SELECT id, n * 1.5 x FROM a;
      TRUNCATE cart; RENAME TABLE a TO spare, b TO a, spare TO b; DELETE FROM a WHERE id = 1;
      ALTER TABLE b ADD c INT DEFAULT 3, RENAME c; UPDATE c SET c = 4 WHERE id = 2; DROP TABLE cart`);
    expect((await s.once(KINDS)).stderr).not.toMatch(COPIED_AGAIN);
    await s.expectEqual(KINDS);
    await s.sql(`DROP DATABASE ${s.name}; CREATE DATABASE ${s.name} CHARSET latin1; USE ${s.name};
      CREATE TABLE a (t VARCHAR(5) PRIMARY KEY); INSERT INTO a VALUES ('€')`);
    await s.once(KINDS);
    await s.expectEqual(KINDS);
  });

  itWhenLong("copies a table whose shape the log does not show", async () => {
    await s.sql(CART);
    await s.once(KINDS);
    await s.sql(`CREATE TEMPORARY TABLE model (t VARCHAR(5) PRIMARY KEY) CHARSET koi8r; CREATE TABLE made LIKE model;
      INSERT INTO made VALUES ('Я')`);
    await s.once(KINDS);
    await s.sql("INSERT INTO made VALUES ('Ю')");
    await s.once(KINDS);
    await s.expectEqual(KINDS);
  });
});

describeWithServers("DDL from MariaDB", { mysql: ["mariadb"] }, () => {
  const s = useTables({ source: { version: "mariadb", args: ["--binlog-format=ROW"] } });
  const items = () => query(s.sqlite, `SELECT item FROM "${s.name}.cart" ORDER BY id`).map(({ item }) => item);

  it("stops before DDL that it cannot parse, each time, until the table is left out or copied again", async () => {
    await s.sql(`${CART}; CREATE TABLE odd (id INT PRIMARY KEY)`);
    await s.once(["sqlite"]);
    await s.sql("UPDATE cart SET item = 'before' WHERE id = 1");
    const position = await s.position();
    await s.sql(`SET sql_mode = ORACLE; ALTER TABLE odd ADD n NUMBER(5); SET sql_mode = DEFAULT;
      INSERT INTO odd VALUES (1, 1); UPDATE cart SET item = 'after' WHERE id = 2`);
    for (let attempt = 0; attempt < 2; attempt++) {
      expectFailure(await s.tryOnce(["sqlite"]), 1, /sql_mode, ORACLE/, `${s.name}.odd`, position, /--resync/);
      expect(items()).toEqual(["before", "pear", "plum"]);
    }
    await s.once(["sqlite"], ["--resync"]);
    await s.expectEqual(["sqlite"]);

    await s.sql("SET sql_mode = ORACLE; ALTER TABLE odd ADD m NUMBER(5); SET sql_mode = DEFAULT; DELETE FROM cart");
    await s.once(["sqlite"], ["--exclude", `${s.name}.odd`]);
    expect(items()).toEqual([]);
  });

  it("leaves out the hidden hash of a long unique key", async () => {
    await s.once(["sqlite"]);
    await s.sql("CREATE TABLE links (id INT PRIMARY KEY, url TEXT, UNIQUE (url)); INSERT INTO links VALUES (1, 'x')");
    await s.once(["sqlite"]);
    expect(query(s.sqlite, `SELECT * FROM "${s.name}.links"`)).toEqual([{ id: 1, url: "x" }]);
  });

  it("shows and stores no password, although this server logs them as they were typed", async () => {
    const from = await s.position();
    await s.once(["sqlite", "jsonl"]);
    await s.sql(`CREATE USER a IDENTIFIED BY 'sesame'; GRANT SELECT ON ${s.name}.* TO b IDENTIFIED BY 'sesame';
      SET STATEMENT max_statement_time = 9 FOR ALTER USER a IDENTIFIED BY 'sesame'; ${CART}`);
    expect(readFileSync(s.source.binlogs().at(-1), "latin1")).toContain("sesame");
    const results = [await s.once(["sqlite", "jsonl"])];
    for (const format of ["text", "json", "raw"]) {
      results.push(
        expectSuccess(await run(["log", s.source.uri, "--from", from, "--include", "*.*", "--format", format])),
      );
      expect(results.at(-1).stdout).toContain("cart");
    }
    const files = readdirSync(s.file(), { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const texts = files.map(({ parentPath, name }) => readFileSync(`${parentPath}/${name}`, "latin1"));
    const events = results
      .at(-1)
      .stdout.trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(events.filter(({ withheld }) => withheld).map(({ bytes }) => bytes)).toEqual(Array(3).fill(undefined));
    expect([...texts, JSON.stringify(results)].filter((text) => text.includes("sesame"))).toEqual([]);
  });
});
