// What every target that holds rows must do with foreign keys, whose cascades the log omits before MySQL 9.6.
import { describe, expect, it } from "vitest";
import { defaultMysqlVersion } from "../support/programs.js";
import { itWhenLong } from "../support/suites.js";
import { range } from "../support/tables/scenario.js";
import { expectFollowedBy } from "./conformance-rows.js";

const CASCADE = "ON DELETE CASCADE ON UPDATE CASCADE";
const SET_NULL = "ON DELETE SET NULL ON UPDATE SET NULL";
const LOOSE = "VARCHAR(9) COLLATE utf8mb4_general_ci";

const FAMILY = `CREATE TABLE customers (id BIGINT UNSIGNED PRIMARY KEY, name TEXT);
  CREATE TABLE orders (customer BIGINT UNSIGNED, n INT, state INT, PRIMARY KEY (customer, n),
    FOREIGN KEY (customer) REFERENCES customers (id) ${CASCADE});
  CREATE TABLE items (id INT PRIMARY KEY, customer BIGINT UNSIGNED, n INT,
    FOREIGN KEY (customer, n) REFERENCES orders (customer, n) ${CASCADE});
  CREATE TABLE visits (customer BIGINT UNSIGNED, page INT, FOREIGN KEY (customer) REFERENCES customers (id) ${SET_NULL});
  INSERT INTO customers VALUES ${range(9, (id) => `(${id}, 'c')`)};
  INSERT INTO orders SELECT a.id, b.id, 0 FROM customers a, customers b WHERE b.id < 2;
  INSERT INTO items SELECT customer * 10 + n, customer, n FROM orders; INSERT INTO visits SELECT customer, 1 FROM orders`;
const FAMILY_CHANGES = `DELETE FROM customers WHERE id < 2; UPDATE customers SET name = 'kept' WHERE id = 2;
  UPDATE customers SET id = 18446744073709551615 WHERE id = 3; UPDATE customers SET id = 3 WHERE id = 18446744073709551615;
  BEGIN; INSERT INTO orders VALUES (4, 5, 0); INSERT INTO items VALUES (45, 4, 5); DELETE FROM customers WHERE id = 4;
  INSERT INTO customers VALUES (4, 'again'); INSERT INTO orders VALUES (4, 0, 1); INSERT INTO visits VALUES (4, 2); COMMIT;
  UPDATE items SET customer = 6 WHERE id = 50; REPLACE INTO customers VALUES (5, 'replaced');
  UPDATE orders SET n = 7 WHERE customer = 6 AND n = 1; DELETE FROM visits WHERE customer IS NULL LIMIT 3;
  SET binlog_row_image = MINIMAL; UPDATE customers SET id = 70 WHERE id = 7; UPDATE orders SET n = 9 WHERE customer = 70 AND n = 0;
  SET foreign_key_checks = 0; DELETE FROM customers WHERE id = 8`;

/** MySQL 9.6 itself refuses the update along this chain. */
const itBefore96 = it.skipIf(defaultMysqlVersion === "9.6");

export function cascadeSuite(kinds, s) {
  async function expectEqualAfter(before, after, { flags, select } = {}) {
    await s.sql(before);
    await s.once(kinds, flags);
    await s.sql(after);
    await s.once(kinds, flags);
    await s.expectEqual(kinds, { select });
  }

  const without = (table) => ({ flags: ["--exclude", `*.${table}`], select: (ns) => !ns.endsWith(`.${table}`) });

  describe(`foreign keys in ${kinds.join(", ")}`, () => {
    itBefore96("delete, update and set NULL along a chain", () => expectFollowedBy(kinds, s, FAMILY, FAMILY_CHANGES));

    // MySQL's own foreign keys cannot cascade from a row whose parent it lacks.
    itBefore96("cascade from a parent that is not selected", () =>
      expectFollowedBy(kinds, s, FAMILY, FAMILY_CHANGES, { ...without("customers"), mayCopy: "mysql" }),
    );

    itBefore96("cascade through a table that is not selected", () =>
      expectEqualAfter(FAMILY, FAMILY_CHANGES, without("orders")),
    );

    itWhenLong("cascade in circles, and by keys of each kind", () => {
      const keys = [
        ["VARBINARY(4)", "''", "X'00'", "X'5c27'"],
        ["DECIMAL(6, 2)", "1.5", "-0.01", "100"],
        ["DATETIME(3)", "'2020-01-01 00:00:00'", "'2020-01-01 00:00:00.5'", "'9999-12-31 23:59:59.999'"],
        ["TIME(1)", "'-00:00:00.5'", "'838:59:59'", "'00:00:00'"],
        ["DOUBLE", "0.1e0 + 0.2e0", "1e300", "0"],
        [LOOSE, "'é'", "'日本'", "''"],
      ];
      const chain = ([type, ...values], n) => `CREATE TABLE p${n} (k ${type} PRIMARY KEY);
        CREATE TABLE c${n} (k ${type} PRIMARY KEY, FOREIGN KEY (k) REFERENCES p${n} (k) ${CASCADE});
        CREATE TABLE g${n} (k ${type}, FOREIGN KEY (k) REFERENCES c${n} (k) ${CASCADE});
        ${["p", "c", "g"].map((table) => `INSERT INTO ${table}${n} VALUES (${values[0]}), (${values[1]})`).join(";")}`;
      const changes = ([, ...values], n) =>
        `DELETE FROM p${n} WHERE k = ${values[0]}; UPDATE p${n} SET k = ${values[2]}; UPDATE p${n} SET k = ${values[0]}`;
      return expectFollowedBy(
        kinds,
        s,
        `CREATE TABLE tree (id INT PRIMARY KEY, parent INT, friend INT, FOREIGN KEY (parent) REFERENCES tree (id) ON DELETE CASCADE,
          FOREIGN KEY (friend) REFERENCES tree (id) ON DELETE SET NULL);
        INSERT INTO tree VALUES (1, 1, NULL), (2, 1, NULL), (3, 2, NULL), (4, 3, 1), (5, NULL, 4), (6, 5, 3), (7, NULL, 6), (8, 7, 8);
        CREATE TABLE hen (id INT PRIMARY KEY, egg INT); CREATE TABLE egg (id INT PRIMARY KEY, hen INT);
        INSERT INTO hen VALUES (1, 2), (2, 1), (3, 3); INSERT INTO egg VALUES (1, 1), (2, 2), (3, 3);
        ALTER TABLE hen ADD FOREIGN KEY (egg) REFERENCES egg (id) ON DELETE CASCADE;
        ALTER TABLE egg ADD FOREIGN KEY (hen) REFERENCES hen (id) ON DELETE CASCADE; ${keys.map(chain).join(";")}`,
        `DELETE FROM tree WHERE id IN (1, 6); DELETE FROM hen WHERE id = 1; ${keys.map(changes).join(";")}`,
      );
    });

    itWhenLong("keep their order where one key both deletes and sets NULL", () =>
      expectFollowedBy(
        kinds,
        s,
        `CREATE TABLE teams (id INT PRIMARY KEY); INSERT INTO teams VALUES (1), (2);
        CREATE TABLE players (id INT PRIMARY KEY, team INT, shirt INT AS (id + 1),
          FOREIGN KEY (team) REFERENCES teams (id) ON DELETE CASCADE ON UPDATE SET NULL);
        INSERT INTO players (id, team) VALUES (1, 1), (2, 2)`,
        `BEGIN; DELETE FROM teams WHERE id = 1; UPDATE teams SET id = 3; INSERT INTO teams VALUES (2);
        DELETE FROM teams WHERE id = 2; COMMIT`,
      ),
    );

    itWhenLong("end right after a DELETE that joins a parent to its children", () =>
      expectEqualAfter(
        `CREATE TABLE p (id INT PRIMARY KEY); INSERT INTO p VALUES (1), (2);
        CREATE TABLE c (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id) ${CASCADE});
        INSERT INTO c VALUES (1, 1), (2, 1), (3, 2)`,
        "DELETE p, c FROM p STRAIGHT_JOIN c ON c.p = p.id WHERE p.id = 1",
      ),
    );

    it("match text as the source's collation does", () =>
      expectFollowedBy(
        kinds,
        s,
        `CREATE TABLE tags (name ${LOOSE} PRIMARY KEY); INSERT INTO tags VALUES ('red'), ('cafe'), ('blue'), ('blues');
        CREATE TABLE tagged (id INT PRIMARY KEY, tag ${LOOSE}, FOREIGN KEY (tag) REFERENCES tags (name) ${CASCADE});
        INSERT INTO tagged VALUES (1, 'RED'), (2, 'red '), (3, 'Café'), (4, 'Blue'), (5, 'BLUES'), (6, NULL)`,
        "UPDATE tags SET name = 'Red' WHERE name = 'red'; DELETE FROM tags WHERE name IN ('cafe', 'blue')",
      ));

    it("end right where only the source knows the outcome", () =>
      expectEqualAfter(
        `CREATE TABLE streets (name ${LOOSE} PRIMARY KEY); INSERT INTO streets VALUES ('straße'), ('strasse');
        CREATE TABLE houses (street ${LOOSE}, FOREIGN KEY (street) REFERENCES streets (name) ${CASCADE});
        INSERT INTO houses VALUES ('strase'), ('strasse');
        CREATE TABLE editions (title ${LOOSE}, n INT, PRIMARY KEY (title, n)); INSERT INTO editions VALUES ('emma', 1);
        CREATE TABLE copies (title ${LOOSE}, n INT, FOREIGN KEY (title, n) REFERENCES editions (title, n) ${CASCADE});
        INSERT INTO copies VALUES ('EMMA', 1), ('emma', 1);
        CREATE TABLE users (id INT PRIMARY KEY, code INT UNIQUE); INSERT INTO users VALUES (1, 10), (2, 20), (3, 30);
        CREATE TABLE badges (id INT PRIMARY KEY, code INT, FOREIGN KEY (code) REFERENCES users (code) ${CASCADE});
        CREATE TABLE doubled (id INT PRIMARY KEY, user INT, twice INT AS (user * 2), FOREIGN KEY (user) REFERENCES users (id) ${CASCADE});
        INSERT INTO badges VALUES (1, 10), (2, 20); INSERT INTO doubled (id, user) VALUES (1, 3)`,
        `UPDATE editions SET n = 2; UPDATE users SET id = 4 WHERE id = 3; DELETE FROM streets WHERE name = 'straße';
        SET binlog_row_image = MINIMAL; DELETE FROM users WHERE id = 1`,
      ));
  });

  describe.skipIf(s.leftOut.length > 0)("foreign keys in a stream", () => {
    it("are warned of at the start of each run", async () => {
      await s.sql(FAMILY);
      for (const _run of ["copying", "resuming"]) {
        const { stderr } = await s.once(["jsonl"]);
        const named = [...stderr.matchAll(/Foreign keys cascade to \w+\.(\w+)/g)].map(([, table]) => table);
        expect(named.sort()).toEqual(["items", "orders", "visits"]);
      }
    });

    it("are warned of at the start without a copy too, and by name once the log defines them", async () => {
      const from = ["--from", await s.position()];
      expect((await s.once(["jsonl"], from)).stderr).toMatch(/If foreign keys cascade/);
      await s.sql(FAMILY);
      const { stderr } = await s.once(["jsonl"], from);
      expect(stderr).toMatch(/If foreign keys cascade.*Foreign keys cascade to \w+\.orders/s);
    });
  });
}
