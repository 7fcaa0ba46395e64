// What every target of rows must do. A new one adds its kind, as `test/support/tables/targets.js` names it, to the call.
import { mkdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { intercepted } from "../../dist/change/intercepted.js";
import { Selection } from "../../dist/change/selection.js";
import { FAULTS } from "../../dist/conformance/faults.js";
import { sourceConnector, targetConnector } from "../../dist/library/adapters.js";
import { runPipeline } from "../../dist/pipeline/pipeline.js";
import { itUnlessSlowFault, itWhenLong } from "../support/suites.js";
import { range } from "../support/tables/scenario.js";
import { addressOf, SEARCH_KINDS } from "../support/tables/targets.js";

const reporter = { info() {}, warn() {}, altered() {} };
const WRITING = ["create", "load", "finish", "write", "cascade", "alter", "commit"];
const CASCADE = "ON DELETE CASCADE ON UPDATE CASCADE";

/** Copies what `before` makes, and follows what `after` does. Only `mayCopy` and a search index may copy a table again. */
export async function expectFollowedBy(kinds, s, before, after, { flags = [], select, mayCopy } = {}) {
  await s.sql(before);
  await s.once(kinds, flags);
  await s.expectEqual(kinds, { select });
  await s.sql(after);
  const { stdout, stderr } = await s.once(kinds, [...flags, "--json"]);
  await s.expectEqual(kinds, { select });
  const copied = JSON.parse(stdout).targets.map((target) => target.copied);
  expect(
    kinds.filter((kind, place) => copied[place] !== 0 && kind !== mayCopy && !SEARCH_KINDS.includes(kind)),
    stderr,
  ).toEqual([]);
}

export function rowConformanceSuite(kinds, s) {
  const expectFollowed = (before, after) => expectFollowedBy(kinds, s, before, after);

  /** One `--once` run in which `intercept(method, call, stop)` sees every call. Tells whether it was stopped. */
  async function runWrapped(kind, intercept) {
    const stop = new AbortController();
    const context = { reporter, timeout: 30_000, name: s.name, stateFolder: s.file(kind), writers: 2 };
    context.rejects = { add: (rejections) => expect(rejections).toEqual([]) };
    const exclude = s.leftOut.map((table) => `*.${table}`);
    mkdirSync(context.stateFolder, { recursive: true });
    const wrap = (real) =>
      intercepted(real, (method, call) => {
        if (method === "rows") return call().then(wrap);
        return WRITING.includes(method) ? intercept(method, call, () => stop.abort()) : call();
      });
    const source = await sourceConnector([s.source.uri], { ...context, scratchFolder: context.stateFolder });
    const settings = {
      selection: new Selection({ include: [`${s.name}.*`], exclude, rename: [] }, false, "tables"),
      ...{ once: true, resync: false, onDrift: "stop", readers: 2, retryFor: 60_000 },
      batch: { operations: 6, bytes: 1e6 },
    };
    const connectTarget = async () => wrap(await targetConnector(addressOf(s, kind)).connect(context));
    const lane = { label: kind, connectSource: source.connect, connectTarget };
    await runPipeline(settings, [lane], { reporter, signal: stop.signal });
    return stop.signal.aborted;
  }

  /** A run in which the second call of each method meets the fault. Gives those methods. */
  async function syncWithFault(kind, act, methods) {
    const calls = {};
    const intercept = (method, call, stop) => {
      calls[method] = (calls[method] ?? 0) + 1;
      return methods.includes(method) && calls[method] === 2 ? act(call, stop) : call();
    };
    while (await runWrapped(kind, intercept));
    return methods.filter((method) => calls[method] >= 2);
  }

  describe(`rows in ${kinds.join(", ")}`, () => {
    for (const [fault, act] of Object.entries(FAULTS)) {
      itUnlessSlowFault(fault)(`end equal to the source when calls ${fault}`, async () => {
        const expectSurvived = async (methods) => {
          const survive = async (kind) => {
            // A stream cannot cascade, MySQL does so by itself, and a search index copies the child again.
            const cascades = !["jsonl", "mysql", ...SEARCH_KINDS].includes(kind);
            const wanted = methods.filter((method) => method !== "cascade" || cascades);
            expect(await syncWithFault(kind, act, wanted), kind).toEqual(wanted);
            await s.expectEqual([kind], { select: (ns) => kind !== "jsonl" || !ns.endsWith(".child") });
          };
          for (const { reason } of await Promise.allSettled(kinds.map(survive))) if (reason) throw reason;
        };
        await s.sql(`CREATE TABLE a (id INT PRIMARY KEY, v INT); CREATE TABLE b LIKE a; CREATE TABLE bag (v INT);
          CREATE TABLE parent (id INT PRIMARY KEY);
          CREATE TABLE child (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES parent (id) ${CASCADE});
          INSERT INTO a VALUES ${range(30, (id) => `(${id}, ${id})`)}; INSERT INTO b SELECT id, -v FROM a;
          INSERT INTO bag SELECT v % 3 FROM a; INSERT INTO parent SELECT id FROM a; INSERT INTO child SELECT id, v % 5 FROM a`);
        await expectSurvived(["create", "load", "finish"]);
        const round = (n) => `UPDATE a SET v = v + 1 WHERE id < 9; INSERT INTO bag VALUES (1), (1);
          DELETE FROM bag WHERE v = 2 LIMIT 1; RENAME TABLE a TO spare, b TO a, spare TO b;
          ALTER TABLE a ADD c${n} INT DEFAULT ${n}; UPDATE a SET id = id + 100 WHERE id = ${n};
          UPDATE parent SET id = 50 + id WHERE id = ${n}; DELETE FROM parent WHERE id = ${n + 3}`;
        await s.sql(range(3, round).join(";"));
        await expectSurvived(["write", "cascade", "alter", "commit"]);
      });
    }

    it("follow changes of key, swaps of unique values, and keys that ignore case", async () => {
      await expectFollowed(
        `CREATE TABLE seats (id INT PRIMARY KEY, place INT, UNIQUE (place));
        CREATE TABLE tags (name VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY, uses INT);
        CREATE TABLE exact (name VARCHAR(9) COLLATE utf8mb4_bin PRIMARY KEY, uses INT);
        CREATE TABLE pairs (a INT NOT NULL, b VARBINARY(4) NOT NULL, v INT, UNIQUE (b, a));
        INSERT INTO seats VALUES (1, 10), (2, 20), (3, 30), (4, 40); INSERT INTO tags VALUES ('red', 1), ('blue', 2), ('é', 3);
        INSERT INTO exact VALUES ('a', 1), ('A', 2); INSERT INTO pairs VALUES (1, '', 1), (1, X'00', 2), (2, '', 3)`,
        `BEGIN; UPDATE seats SET place = 0 WHERE id = 1; UPDATE seats SET place = 10 WHERE id = 2;
        UPDATE seats SET place = 20 WHERE id = 1; COMMIT;
        UPDATE seats SET id = id + 1 ORDER BY id DESC;
        UPDATE seats SET id = 0 WHERE id = 2; UPDATE seats SET id = 2 WHERE id = 3; UPDATE seats SET id = 3 WHERE id = 0;
        REPLACE INTO seats VALUES (4, 40);
        UPDATE tags SET name = 'RED' WHERE name = 'red'; REPLACE INTO tags VALUES ('E', 4);
        DELETE FROM tags WHERE name = 'BLUE'; INSERT INTO tags VALUES ('Blue ', 5);
        UPDATE exact SET uses = 9 WHERE name = 'A'; DELETE FROM exact WHERE name = 'a';
        UPDATE pairs SET a = 3 WHERE v = 1; UPDATE pairs SET b = '' WHERE v = 2; DELETE FROM pairs WHERE v = 3`,
      );
    });

    it.skipIf(s.leftOut.includes("bag"))("keep the duplicates of a table without a key", async () => {
      const rows = `(1, 'a', 0.1, ''), (1, 'a', 0.1, ''), (1, 'a', 0.1, ''), (1, 'A', 0.1, ''), (1, 'a ', 0.1, ''),
        (NULL, NULL, NULL, NULL), (NULL, NULL, NULL, NULL), (2, '', 1.2345678, X'00'), (2, NULL, 1.2345678, X'00')`;
      await expectFollowed(
        `CREATE TABLE bag (n INT, word VARCHAR(9), weight FLOAT, bytes BLOB); INSERT INTO bag VALUES ${rows}`,
        `DELETE FROM bag WHERE BINARY word = 'a' LIMIT 2; UPDATE bag SET n = 7 WHERE n IS NULL LIMIT 1;
        DELETE FROM bag WHERE BINARY word = 'A'; DELETE FROM bag WHERE n = 2 AND word IS NULL; CREATE TABLE barrier (id INT);
        INSERT INTO bag VALUES ${rows}; UPDATE bag SET word = 'b' WHERE n = 1 LIMIT 3; DELETE FROM bag WHERE n IS NULL LIMIT 2`,
      );
    });

    it("leave alone what MINIMAL and NOBLOB images, and partial JSON, leave out", async () => {
      const doc = `'{"a": 1, "list": [1, 2, 3], "big": 9007199254740993, "x y": {"z": 1.5}, "pad": "${"x".repeat(200)}"}'`;
      const hasPatches = /^[89]/.test(s.source.version);
      const changes = (n) => `UPDATE posts SET likes = likes + 1; INSERT INTO posts (id) VALUES (${n});
        UPDATE posts SET id = id + ${n} WHERE id = ${n / 100}; UPDATE posts SET body = NULL WHERE id = 4;
        UPDATE posts SET doc = JSON_SET(doc, '$.a', ${n}, '$."x y".z', 'é'); UPDATE posts SET doc = JSON_REMOVE(doc, '$.list[0]');
        UPDATE posts SET likes = 0 WHERE id = ${n}; INSERT INTO bag (n) VALUES (${n}), (${n}); UPDATE bag SET n = n + 1 LIMIT 2`;
      await expectFollowed(
        `CREATE TABLE posts (id INT PRIMARY KEY, likes INT NOT NULL DEFAULT 5, tag VARCHAR(9) DEFAULT 'it''s', body TEXT, doc JSON,
          made DATETIME DEFAULT CURRENT_TIMESTAMP, price DECIMAL(5, 2) DEFAULT 1.5);
        CREATE TABLE slots (day INT DEFAULT 3, n INT, v INT, PRIMARY KEY (day, n));
        CREATE TABLE bag (n INT, size ENUM('s', 'm') NOT NULL, body BLOB); INSERT INTO bag VALUES (1, 'm', 'x'), (1, 'm', 'x');
        INSERT INTO posts (id, body, doc) VALUES ${range(5, (id) => `(${id}, 'text ${id}', ${doc})`)}`,
        `${hasPatches ? "SET binlog_row_value_options = PARTIAL_JSON;" : ""} ${changes(100)};
        SET binlog_row_image = NOBLOB; ${changes(200)}; SET binlog_row_image = MINIMAL; ${changes(300)};
        DELETE FROM posts WHERE id = 0; DELETE FROM bag LIMIT 1;
        INSERT INTO slots (n) VALUES (1), (2); UPDATE slots SET v = 1 WHERE n = 1`,
      );
    });

    it("follow DDL without a new copy", async () => {
      await expectFollowed(
        `CREATE TABLE shops (id INT PRIMARY KEY, city VARCHAR(9), a INT, b INT, old INT, KEY (old), KEY by_a (a, b));
        CREATE TABLE bag (n INT, old TEXT); CREATE TABLE emptied (id INT PRIMARY KEY); CREATE TABLE gone LIKE emptied;
        INSERT INTO shops VALUES (1, 'Oslo', 1, 2, 3), (2, NULL, 4, 5, 6); INSERT INTO bag VALUES (1, 'x'), (1, 'y');
        INSERT INTO emptied VALUES (1); INSERT INTO gone VALUES (1)`,
        `INSERT INTO shops VALUES (3, 'Bern', 7, 8, 9);
        ALTER TABLE shops ADD zip TEXT AFTER id, ADD rank_ INT NOT NULL FIRST, ADD note VARCHAR(9) DEFAULT 'a\\\\''?',
          ADD price DECIMAL(6, 2) DEFAULT 1.5, ADD raw VARBINARY(4) DEFAULT X'00ff', ADD day DATE DEFAULT '2020-02-29';
        UPDATE shops SET zip = '0150' WHERE id = 1; ALTER TABLE shops DROP old, CHANGE a b INT, CHANGE b a INT;
        ALTER TABLE shops MODIFY id BIGINT, MODIFY city VARCHAR(40), CHANGE zip ZIP TEXT;
        INSERT INTO shops (rank_, id, a) VALUES (1, 9007199254740993, 1); CREATE UNIQUE INDEX by_city ON shops (city);
        DROP INDEX by_a ON shops; UPDATE shops SET b = b + 1;
        ALTER TABLE bag DROP old, ADD fresh INT DEFAULT 3; DELETE FROM bag LIMIT 1;
        TRUNCATE emptied; INSERT INTO emptied VALUES (2); DROP TABLE gone; CREATE TABLE gone (name CHAR(2) PRIMARY KEY);
        INSERT INTO gone VALUES ('x'); CREATE TABLE made LIKE shops; INSERT INTO made SELECT * FROM shops;
        RENAME TABLE shops TO shops_old, made TO shops; ALTER TABLE shops_old ADD last INT, RENAME TO attic; DELETE FROM attic LIMIT 1`,
      );
    });

    it("leave with their database, and arrive in a new one", async () => {
      const table = "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES";
      const anew = `DROP DATABASE ${s.name}; CREATE DATABASE ${s.name}; USE ${s.name}`;
      await expectFollowed(`${table} (1); CREATE TABLE u LIKE t`, `${anew}; ${table} (2)`);
    });

    itWhenLong("are copied again after an ALTER that changes values or the key", async () => {
      const names = ["rounded", "numbered", "rekeyed", "retyped", "rescaled"];
      for (const name of names) {
        await s.sql(`CREATE TABLE ${name} (id INT NOT NULL, v DECIMAL(6, 2) NOT NULL, PRIMARY KEY (id));
          INSERT INTO ${name} VALUES (1, 1.55), (2, 2.25)`);
      }
      await s.once(kinds);
      await s.sql(`ALTER TABLE rounded MODIFY v DECIMAL(6, 1); ALTER TABLE numbered ADD n INT AUTO_INCREMENT UNIQUE;
        ALTER TABLE rekeyed DROP PRIMARY KEY, ADD PRIMARY KEY (v); ALTER TABLE retyped MODIFY id VARCHAR(12);
        ALTER TABLE rescaled MODIFY v DECIMAL(9, 4); ${names.map((name) => `UPDATE ${name} SET v = 9 WHERE id = 1`).join(";")}`);
      await s.once(kinds);
      await s.expectEqual(kinds);
    });
  });
}
