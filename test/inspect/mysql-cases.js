import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { check, stats, sync, undo, window } from "../../dist/index.js";
import { run } from "../support/cli.js";
import { startMysql } from "../support/mysqld.js";
import { useFolder } from "../support/scenario.js";
import { describeWithServers, itWhenLong } from "../support/suites.js";
import { until } from "../support/wait.js";
import { complaint, complaints, json } from "./support.js";

export function describeInspecting(version) {
  describeWithServers(`inspecting a binlog of ${version}`, { mysql: [version] }, () => {
    const file = useFolder();
    const quiet = { onNotice() {} };
    let server;
    let source;
    const sql = (text) => server.query(text);
    const once = (options) => sync({ once: true, state: file("state"), ...quiet, ...options });
    const addUser = async (name) => {
      await sql(`CREATE USER ${name}@localhost`);
      return source.replace("root", name);
    };

    beforeAll(async () => {
      server = await startMysql({ version, args: ["--binlog-format=ROW"] });
      source = server.uri;
      await sql(`CREATE DATABASE shop; CREATE TABLE shop.orders (id INT PRIMARY KEY, n INT, note VARCHAR(200));
        CREATE TABLE shop.audit (n INT); INSERT INTO shop.orders VALUES (1, 0, NULL), (2, 0, NULL); FLUSH LOGS`);
    });
    afterAll(() => server?.stop());

    it("sums rows and their bytes, live and from files, and names a transaction that undo takes", async () => {
      for (let n = 1; n <= 3; n++) await sql(`UPDATE shop.orders SET n = ${n} WHERE id = 2`);
      const position = await server.position();
      await sql(`BEGIN; INSERT INTO shop.audit VALUES (1), (2); INSERT INTO shop.orders VALUES (3, 0, REPEAT('x', 200));
        COMMIT; BEGIN; DELETE FROM shop.orders; ROLLBACK`);
      const result = await json("stats", source, "--op", "insert,update,delete");
      // An image is a byte of NULL flags, four for each INT, and a text after its length.
      const lengthBytes = /latin1/.test((await sql("SHOW CREATE TABLE shop.orders"))[0]["Create Table"]) ? 1 : 2;
      const long = 9 + lengthBytes + 200;
      expect(result.namespaces.map(({ ns, byOperation }) => [ns, byOperation])).toEqual([
        ["shop.orders", { insert: { operations: 3, bytes: 2 * 9 + long }, update: { operations: 3, bytes: 3 * 18 } }],
        ["shop.audit", { insert: { operations: 2, bytes: 10 } }],
      ]);
      expect(result.hottestKeys).toEqual([{ ns: "shop.orders", key: "2", operations: 4 }]);
      expect(result.largestTransactions[0]).toMatchObject({ position, operations: 3, bytes: long + 10 });
      expect(await stats({ source: server.binlogs(), op: ["insert", "update"] })).toEqual(result);
      await undo({ source, transaction: position, apply: true, ...quiet });
      expect(await sql("SELECT id FROM shop.orders UNION ALL SELECT n FROM shop.audit")).toEqual([
        { id: 1 },
        { id: 2 },
      ]);
    });

    it("agrees with the files on disk, and prints the command that allows a longer absence", async () => {
      await sql(
        /^(8|9)/.test(version) ? "SET GLOBAL binlog_expire_logs_seconds = 86400" : "SET GLOBAL expire_logs_days = 1",
      );
      const result = await json("window", source, "--away", "1d");
      const files = server.binlogs().map((path) => ({
        name: basename(path),
        bytes: statSync(path).size,
        firstTime: new Date(readFileSync(path).readUInt32LE(4) * 1000).toISOString(),
      }));
      expect(result.logs[0].files).toEqual(files);
      expect(result).toMatchObject({
        capacityBytes: null,
        usedBytes: files.reduce((sum, { bytes }) => sum + bytes, 0),
        windowSeconds: (Date.parse(result.lastTime) - Date.parse(files[0].firstTime)) / 1000,
        expectedSeconds: 86_400,
        away: { canResume: true },
      });
      expect(Math.abs(Date.parse(result.lastTime) - Date.now())).toBeLessThan(60_000);
      const { away } = await window({ source, away: "86401s" });
      expect(away.canResume).toBe(false);
      for (const command of away.remedies[0].commands) await sql(command);
      expect((await window({ source, away: "86401s" })).away.canResume).toBe(true);
    });

    it("prints the commands that mend each fault, after which a sync works", async () => {
      const [reader, writer] = [await addUser("reader"), await addUser("writer")];
      await sql("SET GLOBAL binlog_format = 'MIXED'; CREATE VIEW shop.ids AS SELECT id FROM shop.orders");
      const options = {
        source: reader,
        targets: [`sqlite:${file("a.db")}`, writer],
        include: "shop",
        rename: "shop.*=copy.*",
      };
      const before = await server.position();
      const first = await check(options);
      expect(await server.position()).toBe(before);
      expect(complaint(first, "binlog_format", "fault")).toMatchObject({
        found: "MIXED",
        needed: expect.stringMatching(/^ROW/),
      });
      expect(complaint(first, "log", "fatal").fix).toMatch(/^GRANT REPLICATION SLAVE/);
      const mended = [];
      await until(async () => {
        const commands = complaints(await check(options)).filter(({ fix }) => /^(GRANT|SET) /.test(fix));
        for (const { fix } of commands) await sql(fix.replace(/\n?--.*/g, ""));
        mended.push(...commands.map(({ role, check }) => `${role} ${check}`));
        return commands.length === 0;
      }, "all to be mended");
      expect(new Set(mended)).toEqual(
        new Set(["source binlog_format", "source log", "source privileges", "source lock", "target privileges"]),
      );
      const sound = await check(options);
      expect(complaints(sound)).toEqual([]);
      await sql(complaint(sound, "keys", "warning").fix);
      for (const { needed, fix } of sound.findings) if (needed === "SHOW VIEW") await sql(fix);
      if (version !== "5.7") await sql("INSERT INTO shop.audit VALUES (1)");
      expect((await check(options)).findings).toContainEqual(expect.objectContaining({ check: "keys", level: "ok" }));
      await once(options);
      for (const name of ["orders", "ids"])
        expect(await sql(`SELECT id FROM copy.${name}`)).toEqual([{ id: 1 }, { id: 2 }]);
    });

    itWhenLong("does not wait at a restart for a target whose state is locked", async () => {
      const options = { source, include: "shop", rename: "shop.*=locked.*", name: "locked" };
      const targets = [`sqlite:${file("a.db")}`, source];
      await once({ ...options, targets });
      const locker = await server.connect();
      await locker.query("LOCK TABLES _tailrace._tailrace_state WRITE");
      let first;
      const running = once({
        ...options,
        targets,
        onProgress: (all) => {
          [first] = all;
        },
      });
      await until(() => first?.position, "the free target to go on").finally(() => locker.end());
      expect((await running).targets).toMatchObject([{ consistent: true }, { consistent: true }]);
    });

    it("shows a pipeline's headroom, until its file is purged", async () => {
      const options = { source, include: "shop", targets: `sqlite:${file("a.db")}` };
      await once(options);
      const headroom = () => window({ source, state: file("state") });
      const { pipeline, minRetentionSeconds } = await headroom();
      expect(pipeline.readers).toMatchObject([{ isHeld: true, headroomSeconds: minRetentionSeconds }]);
      await sql("DELETE FROM shop.orders");
      await server.purgeOld();
      expect((await headroom()).pipeline.readers).toMatchObject([{ isHeld: false, headroomSeconds: 0 }]);
      const { code, stdout } = await run(["check", source, options.targets, "--include", "shop"]);
      expect([code, stdout]).toEqual([
        3,
        expect.stringMatching(/✗ checkpoint +found +The source .* no longer has its log/),
      ]);
    });

    // Both have them on by default.
    it.skipIf(version === "mariadb" || version === "9.6")("prints the commands that turn GTIDs on", async () => {
      await sql(complaint(await check({ source }), "GTIDs", "note").fix.replace(/--.*/g, ""));
      expect(await sql("SELECT @@gtid_mode AS mode")).toEqual([{ mode: "ON" }]);
    });
  });
}
