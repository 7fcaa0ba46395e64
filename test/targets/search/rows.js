import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { startMysql } from "../../support/mysqld.js";
import { compareRowsOpenSearch } from "../../support/oracle/rows.js";
import { readOpenSearch, readSolr } from "../../support/oracle/search.js";
import { expectFailure } from "../../support/scenario.js";

export function searchRowTests(s) {
  describe("rows", () => {
    let source;
    beforeAll(async () => {
      source = await startMysql({});
    });
    beforeEach(() => source.query(`CREATE DATABASE ${s.name}; USE ${s.name}`));
    afterAll(() => source?.stop());
    const once = (targets) => s.once(targets, [], source.uri);
    const covers = (ns) => ns.startsWith(`${s.name}.`);
    const ids = (found) => [...found].flatMap(([ns, records]) => [...records.keys()].map((id) => `${ns} ${id}`)).sort();

    async function expectBothEqual() {
      await once(["opensearch", "solr"]);
      expect(await compareRowsOpenSearch(source, s.opensearch, { databases: [s.name] })).toEqual([]);
      expect(ids(await readSolr(s.solr, "store", covers))).toEqual(ids(await readOpenSearch(s.opensearch, covers)));
    }

    it("arrive exactly, through changes of key, ALTERs, swaps and truncation", async () => {
      await source.query(`SET sql_mode = '';
        CREATE TABLE a (id BIGINT UNSIGNED PRIMARY KEY, price DECIMAL(40, 5), at DATETIME(6), day DATE, doc JSON,
          bytes VARBINARY(9), ratio DOUBLE, note TEXT);
        CREATE TABLE b (code VARCHAR(9), line INT, n INT, PRIMARY KEY (code, line));
        CREATE TABLE c (id BINARY(2) PRIMARY KEY);
        INSERT INTO a VALUES (18446744073709551615, 12345678901234567890123456789012345.12345, '2020-01-02 03:04:05.000006',
          '0000-00-00', '{"k": [1, 2.5, "x"]}', x'00ff', 2, 'ñ"'), (1, NULL, NULL, '2020-02-29', NULL, NULL, NULL, NULL);
        INSERT INTO b VALUES ('a', 1, 1), ('a,1', 1, 2); INSERT INTO c VALUES (x'00ff')`);
      await expectBothEqual();
      const record = (await readSolr(s.solr, "store", covers)).get(`${s.name}.a`).get("18446744073709551615");
      expect(Object.fromEntries(record)).toEqual({
        at: ["2020-01-02T03:04:05.000006Z"],
        bytes: ["AP8="],
        "doc.k": ["1", "2.5", "x"],
        note: ['ñ"'],
        price: ["12345678901234567890123456789012345.12345"],
        ratio: ["2"],
      });
      await source.query(`UPDATE a SET id = 2, note = 'moved' WHERE id = 1; UPDATE b SET code = 'A' WHERE code = 'a';
        ALTER TABLE b ADD INDEX (n); TRUNCATE c; INSERT INTO c VALUES (x'0102')`);
      expect((await once(["opensearch"])).stderr).not.toMatch(/copied again/);
      await expectBothEqual();
      await source.query(`ALTER TABLE a ADD extra INT DEFAULT 7, DROP ratio; RENAME TABLE b TO t, c TO b, t TO c;
        INSERT INTO b VALUES (x'0304')`);
      await expectBothEqual();
    });

    it("follow cascades: a delete in place, the rest by a new copy", async () => {
      const own = `typed${s.name}`;
      await source.query(`CREATE DATABASE ${own}; USE ${own}; CREATE TABLE p (id INT PRIMARY KEY);
        CREATE TABLE c (id INT PRIMARY KEY, p_l INT, FOREIGN KEY (p_l) REFERENCES p (id) ON DELETE CASCADE ON UPDATE CASCADE);
        CREATE TABLE g (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES c (id) ON DELETE CASCADE);
        INSERT INTO p VALUES (1), (2), (3); INSERT INTO c VALUES (10, 1), (11, 1), (20, 2); INSERT INTO g VALUES (10), (20)`);
      const sync = async (...rows) => {
        const { stderr } = await s.once(["opensearch", "solr"], ["--include", own], source.uri);
        expect(await compareRowsOpenSearch(source, s.opensearch, { databases: [own] })).toEqual([]);
        const found = await readSolr(s.solr, "store", (ns) => ns.startsWith(own));
        expect(ids(found)).toEqual(rows.map((row) => `${own}.${row}`));
        return stderr;
      };
      await sync("c 10", "c 11", "c 20", "g 10", "g 20", "p 1", "p 2", "p 3");
      await source.query("DELETE FROM p WHERE id IN (1, 3)");
      expect(await sync("c 20", "g 20", "p 2")).not.toMatch(/copied again/);
      await source.query("UPDATE p SET id = 4");
      expect(await sync("c 20", "g 20", "p 4")).toMatch(/copied again/);
    });

    it("are fetched where the log holds only a part", async () => {
      await source.query(`CREATE TABLE a (code VARCHAR(9) CHARSET latin1, f FLOAT, m INT DEFAULT 5, n INT, PRIMARY KEY (code, f));
        CREATE TABLE b (id INT PRIMARY KEY, m INT, n INT);
        INSERT INTO a VALUES ('é', 0.1, 1, 1), ('b', 2, 2, 2), ('c', 3, 3, 3); INSERT INTO b VALUES (1, 1, 1)`);
      await expectBothEqual();
      await source.query(`SET binlog_row_image = MINIMAL; UPDATE a SET n = 9; UPDATE a SET code = 'B' WHERE code = 'b';
        DELETE FROM a WHERE code = 'c'; INSERT INTO a (code, f) VALUES ('it''s', 4);
        UPDATE b SET n = 2; ALTER TABLE b DROP m; SET binlog_row_image = FULL`);
      const { stderr } = await once(["opensearch"]);
      expect(stderr.match(/\S+(?= will be copied again)/g)).toEqual([`${s.name}.b`]);
      await expectBothEqual();
    });

    it("are refused without a key", async () => {
      await source.query("CREATE TABLE keyless (n INT)");
      expectFailure(await s.tryOnce(["opensearch"], [], source.uri), 1, /no primary key/, /keyless/);
    });
  });
}
