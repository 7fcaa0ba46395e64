import { readFileSync, rmSync, truncateSync } from "node:fs";
import { expect, it } from "vitest";
import { bookmarkOf, expectRefusal, ROWS, resetLog, rotate, syncOnce } from "../sources/binlog/support.js";
import { start, startProgram } from "../support/cli.js";
import { describeWithServers, itWhenLong } from "../support/suites.js";
import { expectFailure, expectSuccess, query, range, useTables } from "../support/tables/scenario.js";
import { nextSecond, sleep, until } from "../support/wait.js";
import { Random } from "../support/workload/random.js";
import { archiveOnce, bytesIn, expectSameLog, filesOf, linesOf, untilFetched } from "./support.js";

/** MariaDB adds an event of its own accord, once the transactions of the file before are on disk. */
async function untilRotationIsLogged(server) {
  if (!server.isMariadb) return;
  const [file] = (await server.position()).split(":");
  const isLast = ({ Event_type, Info }) => Event_type === "Binlog_checkpoint" && String(Info) === file;
  await until(async () => (await server.query("SHOW BINLOG EVENTS IN ?", [file])).some(isLast), "a binlog checkpoint");
}

export function describeBinlogOnDisk(version, gtids) {
  const title = `a binlog on disk, of ${version} ${gtids ? "with" : "without"} GTIDs`;
  describeWithServers(title, { mysql: [version], postgres: true }, () => {
    const s = useTables({ source: { version, gtids, args: ROWS }, targets: ["postgres"] });
    const folder = () => s.file("archive");
    const relay = () => s.file("state", "relay");
    const create = () => s.sql("CREATE TABLE t (id INT PRIMARY KEY, v MEDIUMTEXT)");
    const insert = (id, text = "v") => s.sql("INSERT INTO t VALUES (?, ?)", [id, text]);
    const fetched = (id, where = relay()) => insert(id, `row ${id}!`).then(() => untilFetched(where, `row ${id}!`));

    async function whileAway(work) {
      await s.postgres.kill("SIGINT");
      try {
        return await work();
      } finally {
        await s.postgres.start();
      }
    }

    itWhenLong("lets a target that is away from the start catch up, after a purge and a kill", async () => {
      await create();
      await insert(1);
      await s.once(["postgres"]);
      await insert(2);
      const running = await whileAway(async () => {
        const first = s.start(["postgres"], ["--relay", "1GB"]);
        await s.sql("XA START 'k'; INSERT INTO t VALUES (3, 'xa'); XA END 'k'; XA PREPARE 'k'");
        await rotate(s.source);
        await s.sql("XA COMMIT 'k'; ALTER TABLE t ADD n INT DEFAULT 7; UPDATE t SET n = id; ALTER TABLE t DROP n");
        await fetched(4);
        await s.source.purgeOld();
        await fetched(5);
        await first.kill("SIGKILL");
        const newest = filesOf(relay()).at(-1);
        truncateSync(newest, readFileSync(newest).length - 9);
        const second = s.start(["postgres"], ["--relay", "1GB"]);
        await second.waitFor(/torn tail/);
        await fetched(6);
        await s.source.purgeOld();
        return second;
      });
      await s.becomesEqual(["postgres"]);
      await until(() => filesOf(relay()).length === 1, "the relay to be trimmed");
      expect(expectSuccess(await running.kill()).stderr).not.toMatch(/copying/);
      rmSync(s.file("state"), { recursive: true });
      await insert(7);
      await s.once(["postgres"], ["--relay", "1GB"]);
      await s.expectEqual(["postgres"]);
    });

    it("holds a delayed target back from an accident that only the relay still has", async () => {
      const flags = ["--relay", "1GB"];
      await create();
      await s.once(["sqlite"], flags);
      const running = s.start(["sqlite"], [...flags, "--delay", "1h"]);
      await insert(1);
      // The file that outlasts the purge begins in the same second as the accident.
      const time = (await nextSecond()).toISOString();
      await insert(2);
      const accident = await s.position();
      await s.sql("DELETE FROM t");
      await insert(3, "row 3!");
      const newest = await rotate(s.source);
      await untilFetched(relay(), "row 3!");
      const [{ transaction = accident }] = (await linesOf(s.source.uri, { from: accident })).map(JSON.parse);
      await s.source.purgeOld(newest);
      await running.kill();
      for (const [more, ids] of [
        [["--until", time], [1]],
        [
          ["--until", accident],
          [1, 2],
        ],
        [
          ["--exclude-transaction", accident, "--exclude-transaction", transaction],
          [1, 2, 3],
        ],
      ]) {
        await s.once(["sqlite"], [...flags, ...more]);
        expect(query(s.sqlite, `SELECT id FROM "${s.name}.t"`).map(({ id }) => id)).toEqual(ids);
      }
    });

    it("pauses when full, holds no other target back, and passes a transaction larger than itself", async () => {
      await create();
      const running = s.start(["postgres", "sqlite"], ["--relay", "1MB"]);
      await running.waitFor(/following[\s\S]*following/);
      await whileAway(async () => {
        await fetched(1);
        for (let id = 2; id < 40; id++) await insert(id, "x".repeat(40_000));
        await running.waitFor(/relay is full/);
        await s.becomesEqual(["sqlite"]);
        expect(bytesIn(relay())).toBeLessThanOrEqual(1_000_000);
        expect(filesOf(relay()).some((path) => readFileSync(path).includes("row 1!"))).toBe(true);
      });
      await running.waitFor(/fetching again/);
      await s.sql("INSERT INTO t VALUES ?", [range(50, (n) => [100 + n, "y".repeat(40_000)])]);
      await s.becomesEqual(["postgres", "sqlite"]);
      let id = 200;
      await until(() => insert(id++, "late!").then(() => readFileSync(filesOf(relay()).at(-1)).includes("late!")));
      await s.becomesEqual(["postgres", "sqlite"]);
    });

    it("is an archive that mysqlbinlog replays, and that gives the source's own changes and checkpoints", async () => {
      await s.sql(`DROP DATABASE ${s.name}`);
      const from = await s.position();
      await s.sql(`CREATE DATABASE ${s.name} CHARACTER SET utf8mb4; USE ${s.name}`);
      await create();
      const random = new Random(3);
      for (let id = 0; id < 40; id++) {
        await insert(id);
        await s.sql(
          `BEGIN; UPDATE t SET v = 'u${id}' WHERE id = ${random.below(id + 1)}; DELETE FROM t WHERE id = ${random.below(80)}; COMMIT`,
        );
        if (id % 16 === 5) await rotate(s.source);
        if (id % 13 === 0) await archiveOnce(s.source.uri, folder(), { from });
      }
      await untilRotationIsLogged(s.source);
      await archiveOnce(s.source.uri, folder(), { from });
      await expectSameLog(s.source.uri, folder(), random, { from, include: `${s.name}.*` });
      await syncOnce(s, { source: folder() });
      await s.expectEqual(["sqlite"]);
      const archived = bookmarkOf(s);
      await syncOnce(s, { from, targets: `sqlite:${s.file("direct.db")}` });
      expect(bookmarkOf({ sqlite: s.file("direct.db") })).toEqual(archived);

      const rows = await s.sql("SELECT * FROM t");
      const args = [
        "--no-defaults",
        s.source.isMariadb ? "--skip-gtid-strict-mode" : "--skip-gtids",
        ...filesOf(folder()),
      ];
      const { stdout } = expectSuccess(await startProgram(s.source.program("mysqlbinlog"), args).exited);
      await s.sql(`DROP DATABASE ${s.name}`);
      expectSuccess(await startProgram(s.source.program("mysql"), s.source.clientArgs, { input: stdout }).exited);
      expect(await s.sql(`SELECT * FROM ${s.name}.t`)).toEqual(rows);
      // MariaDB has logged the replay under its old GTIDs.
      await resetLog(s.source);
    });

    itWhenLong("takes a copy's checkpoint over to an archive that grows, and back", async () => {
      await create();
      const archiving = start(["archive", s.source.uri, folder(), "--from", "now"]);
      await archiving.waitFor(/Archiving/);
      await fetched(1, folder());
      await s.once(["sqlite", "jsonl"]);
      const following = s.start(["sqlite", "jsonl"], [], folder());
      await insert(2);
      await s.source.purgeOld();
      await s.source.kill("SIGTERM");
      await s.source.start();
      s.session = await s.source.connect({ database: s.name });
      await s.sql("INSERT INTO t VALUES ?", [range(100, (n) => [100 + n, "y".repeat(40_000)])]);
      await s.becomesEqual(["sqlite", "jsonl"]);
      for (const each of [archiving, following]) expectSuccess(await each.kill());
      await insert(3);
      await s.once(["sqlite", "jsonl"]);
      await s.expectEqual(["sqlite", "jsonl"]);
      expectFailure(await s.tryOnce(["sqlite"], [], folder()), 2, /ends before/);
    });

    itWhenLong("gives a target what the relay has fetched, with no source", async () => {
      await create();
      await s.once(["postgres"]);
      await whileAway(async () => {
        const running = s.start(["postgres"], ["--relay", "1GB"]);
        await fetched(1);
        await running.kill("SIGKILL");
      });
      await s.once(["postgres"], [], relay());
      await s.expectEqual(["postgres"]);
    });

    itWhenLong("finds times in an archive, and refuses to apply from before it", async () => {
      await create();
      await insert(1);
      const [before, from] = [new Date(Date.now() - 2000), await s.position()];
      await sleep(1100);
      await insert(2);
      const between = await nextSecond();
      await insert(3);
      await archiveOnce(s.source.uri, folder(), { from });
      const ids = async (range) =>
        (await linesOf(folder(), range)).map((line) => Object.values(JSON.parse(line).after)[0]);
      expect(await ids({ from: between })).toEqual([3]);
      expect(await ids({ until: between })).toEqual([2]);
      expect(await ids({ from: before, until: new Date() })).toEqual([2, 3]);
      expect(await ids({ until: before })).toEqual([]);
      await insert(4);
      for (const [end, count] of [
        [between, 0],
        [new Date(), 1],
        [await s.position(), 1],
      ]) {
        const notices = [];
        await ids({ until: end, onNotice: ({ message }) => notices.push(message) });
        expect(notices.filter((text) => /ends at .* before/.test(text))).toHaveLength(count);
      }
      await expectRefusal(syncOnce(s, { source: folder(), from: before }), 3, /does not reach back/);
      await expectRefusal(syncOnce(s, { source: folder(), from: from.replace(/\d+$/, "4") }), 3, /does not reach back/);
    });

    itWhenLong("takes neither a relay nor an archive of a log that was reset for the new one", async () => {
      await resetLog(s.source);
      await create();
      await s.once(["postgres", "sqlite"], ["--relay", "1GB"]);
      await whileAway(async () => {
        const running = s.start(["postgres", "sqlite"], ["--relay", "1GB"]);
        for (let id = 0; id < 10; id++) await fetched(id);
        await running.kill("SIGKILL");
      });
      await archiveOnce(s.source.uri, folder());
      await sleep(1100);
      await resetLog(s.source);
      await s.sql("DELETE FROM t WHERE id < 3; DELETE FROM t WHERE id < 6; DELETE FROM t WHERE id < 9");
      await expectRefusal(archiveOnce(s.source.uri, folder()), 3, /reset.*another folder/);
      const running = s.start(["sqlite"], ["--relay", "1GB", "--resync"]);
      await running.waitFor(/following/);
      // It begins anew at the target's checkpoint, so it would lack a row that the target got first.
      await running.waitFor(/fetching again/);
      await fetched(20);
      await s.becomesEqual(["sqlite"]);
      await running.kill();
      expectFailure(await s.tryOnce(["sqlite"], [], folder()), 2, /another history/);
    });
  });
}
