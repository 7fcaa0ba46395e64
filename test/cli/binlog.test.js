// `tailrace binlog` beside the real mysqlbinlog, with the real client and server as the judges.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { killAll, MAIN, run, start, tempFolder } from "../support/cli.js";
import { startMysql } from "../support/mysqld.js";
import { defaultMysqlVersion, findMysqlProgram } from "../support/programs.js";
import { describeWithServers } from "../support/suites.js";
import { SERVER_ARGS, writeHistory } from "./binlog-history.js";

/** What it prints, a character for each byte. */
function outputOf(program, args, input) {
  const options = { input: input && Buffer.from(input, "latin1"), maxBuffer: 2 ** 28, timeout: 100_000 };
  const { status, stdout, stderr } = spawnSync(program, args, {
    ...options,
    env: { ...process.env, TZ: "Asia/Tokyo" },
  });
  expect(status, String(stderr).slice(0, 1000)).toBe(0);
  return stdout.toString("latin1");
}

const rowLines = (script) => script.match(/^###.*/gm) ?? [];
/** The ends of the events that are printed. mariadb-binlog also prints the context of statements that it leaves out. */
const headers = (script) =>
  script.match(/(?<=^#\d{6} [\d :]+server id \d+ {2})end_log_pos \d+\b(?!.*\t(Intvar|Rand|User_var))/gm) ?? [];

afterEach(killAll);

for (const version of new Set([defaultMysqlVersion, "mariadb"])) {
  describeWithServers(`binlog on ${version}`, { mysql: [version] }, () => {
    const isMariadb = version === "mariadb";
    // The tool of 5.7 has other escapes, and prints JSON undecoded.
    const toolVersion = version === "5.7" ? "8.4" : version;
    let source, target, folder, files, usual, events, commits;

    const ours = (...args) => outputOf(process.execPath, [MAIN, "binlog", `-l${folder.path}`, ...args]);
    const real = (...args) =>
      outputOf(findMysqlProgram("mysqlbinlog", toolVersion), ["--no-defaults", `-l${folder.path}`, ...args]);
    const pipe = (script, ...flags) =>
      outputOf(target.program("mysql"), [...target.clientArgs, "--local-infile", ...flags], script);
    const remote = () => ["-R", "-h127.0.0.1", `-P${source.port}`, "-uroot"];

    async function databasesOf(server) {
      const names = (await server.query("SHOW DATABASES")).map(({ Database }) => Database);
      return names.filter((name) => !/^(mysql|sys|\w+_schema)$/.test(name));
    }

    /** A dump rounds a FLOAT, so those are summed too. */
    async function contentsOf(server) {
      const names = await databasesOf(server);
      const flags = ["--compact", "--hex-blob", ...(isMariadb ? [] : ["--set-gtid-purged=OFF"])];
      const dump = outputOf(server.program("mysqldump"), [...server.clientArgs, ...flags, "--databases", ...names]);
      const [{ Checksum }] = await server.query("CHECKSUM TABLE shop.floats");
      const programs = await server.query(`SELECT ROUTINE_DEFINITION FROM information_schema.ROUTINES
        WHERE ROUTINE_SCHEMA = 'shop' ORDER BY ROUTINE_NAME`);
      return [Checksum, programs, ...dump.replace(/ AUTO_INCREMENT=\d+/g, "").split(/\n|(?<=\),)/)];
    }

    async function empty() {
      for (const name of await databasesOf(target)) await target.query("DROP DATABASE ??", [name]);
      await target.query(/^(8\.4|9)/.test(version) ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER");
    }

    async function replayed(script, ...flags) {
      await empty();
      pipe(script, ...flags);
      return contentsOf(target);
    }

    const executed = async (server) =>
      (await server.query(`SELECT @@${isMariadb ? "gtid_binlog_pos" : "global.gtid_executed"} AS done`))[0].done;

    beforeAll(async () => {
      folder = tempFolder("binlog");
      [source, target] = await Promise.all([0, 1].map(() => startMysql({ version, args: SERVER_ARGS, gtids: true })));
      files = await writeHistory(source);
      usual = [files.rows, files.texts, files.mixed];
      const listed = await source.query(`SHOW BINLOG EVENTS IN '${basename(files.rows)}'`);
      events = listed.map((row) => ({ type: row.Event_type, start: Number(row.Pos), end: Number(row.End_log_pos) }));
      commits = events.filter(({ type }) => type === "Xid");
    });

    afterAll(async () => {
      await Promise.all([source?.stop(), target?.stop()]);
      folder?.remove();
    });

    it("leaves the source's data and GTIDs, also where mysqlbinlog does not", async () => {
      const contents = await replayed(ours("-vv", ...usual, files.beyond));
      expect(contents).toEqual(await contentsOf(source));
      expect(contents.join()).toContain("0.30000000000000004");
      expect(await executed(target)).toBe(await executed(source));
    });

    it("leaves what mysqlbinlog leaves of ROW, STATEMENT and MIXED", async () => {
      // With comments, the client of 8.4 fails on what mysqlbinlog makes of CREATE TABLE … SELECT.
      expect(await replayed(ours(...usual))).toEqual(await replayed(real(...usual), "--skip-comments"));
    });

    it("leaves what mysqlbinlog leaves of one database", async () => {
      // The log makes other.o from a session that uses shop.
      const scriptBy = (print) => `CREATE DATABASE other;\n${print("-dshop", "--skip-gtids", ...usual)}`;
      const contents = await replayed(scriptBy(ours));
      expect(await target.query("SELECT v FROM other.o ORDER BY id")).toEqual([{ v: "noted" }, { v: "called" }]);
      expect(await target.query("SELECT * FROM shop.watched")).toEqual(
        await source.query("SELECT * FROM shop.watched"),
      );
      // mariadb-binlog garbles a statement whose rows it leaves out in part.
      if (!isMariadb) expect(contents).toEqual(await replayed(scriptBy(real), "--skip-comments"));
    });

    it.each(["-v", "-vv"])("shows rows as mysqlbinlog %s does", (flag) => {
      const lines = rowLines(ours(flag, "--base64-output=DECODE-ROWS", ...usual));
      expect(lines.length).toBeGreaterThan(1000);
      expect(lines).toEqual(rowLines(real(flag, ...usual)));
    });

    it("picks the events that mysqlbinlog picks", async () => {
      const [from, to] = commits.map(({ end }) => end);
      const gtids = (await executed(source)).replace(/[\d-]+$/, "");
      const mariadbGtid = (number) => `0-${source.port}-${number}`;
      const choices = [
        [`--start-position=${from}`, `--stop-position=${to}`, files.rows],
        [`--start_position`, String(to), `--stop-position=${from}`, files.rows, files.texts],
        ["-o", String(events.findIndex(({ start }) => start === to)), files.rows],
        ["--database=other", ...usual],
        [`--server-id=${source.port}`, files.mixed],
        ...(isMariadb ? [["--table=o", files.rows]] : []),
        ["--start-datetime=2030-01-01 09:00:01", "--stop-datetime=2030-01-01 09:00:03", files.mixed],
        ...(isMariadb
          ? [[`--start-position=${mariadbGtid(5)}`, `--stop-position=${mariadbGtid(8)}`, files.rows]]
          : [
              [`--include-gtids=${gtids}3-9`, `--exclude-gtids=${gtids}6`, files.rows],
              ["--skip-gtids", files.rows],
            ]),
      ];
      for (const args of choices) {
        const [expected, found] = [real("-v", ...args), ours("-v", ...args)];
        expect(rowLines(found), args.join(" ")).toEqual(rowLines(expected));
        expect(headers(found), args.join(" ")).toEqual(headers(expected));
        expect(headers(found).length, args.join(" ")).toBeGreaterThan(3);
      }
    });

    it("renames a database, and keeps the replay out of the log", async () => {
      await empty();
      await target.query("CREATE DATABASE store");
      const before = await target.position();
      pipe(ours("--rewrite-db=shop->store", "-D", "--skip-gtids", files.rows));
      expect(await target.position()).toBe(before);
      const sums = (server, name) => server.query(`CHECKSUM TABLE ${name}.floats`);
      expect((await sums(target, "store"))[0].Checksum).toBe((await sums(source, "shop"))[0].Checksum);
      expect(await target.query("SHOW TABLES IN shop")).toEqual([]);
    });

    it.runIf(!isMariadb)("replays rows a second time with --idempotent", async () => {
      const range = [`--start-position=${events.find(({ type }) => type === "Table_map").start}`, files.rows];
      await empty();
      pipe(ours(`--stop-position=${commits[0].end}`, files.rows));
      await target.query("DELETE FROM shop.t WHERE id = 2");
      pipe(ours("-i", "--skip-gtids", `--stop-position=${commits[0].end}`, ...range));
      expect(await target.query("SELECT v FROM shop.t")).toEqual([{ v: "a" }, { v: "b" }]);
    });

    it("prints only statements with --short-form, and warns of the rows", async () => {
      const { stdout, stderr } = await run(["binlog", "-s", files.rows]);
      expect(stdout).toContain("CREATE TABLE plain");
      expect(stdout).not.toMatch(/^(# at|BINLOG)/m);
      expect(stderr).toContain("leaves row changes out");
    });

    it("rolls back a transaction that the range cuts, and says so", async () => {
      const { stdout, stderr } = await run(["binlog", `--stop-position=${commits[0].start}`, files.rows]);
      expect(stderr).toContain("rolls it back");
      await empty();
      pipe(`${stdout}COMMIT;`);
      expect(await target.query("SELECT * FROM shop.t")).toEqual([]);
    });

    it("reads a server, standard input and a result file alike", async () => {
      const expected = ours("-vv", files.rows, files.mixed);
      const names = [files.rows, files.mixed].map((path) => basename(path));
      expect(rowLines(ours("-vv", ...remote(), ...names))).toEqual(rowLines(expected));
      const joined = readFileSync(files.rows, "latin1") + readFileSync(files.mixed, "latin1");
      expect(rowLines(outputOf(process.execPath, [MAIN, "binlog", "-vv", "-"], joined))).toEqual(rowLines(expected));
      expect(ours("-vv", `-r${folder.file("out.sql")}`, files.rows, files.mixed)).toBe("");
      expect(readFileSync(folder.file("out.sql"), "latin1")).toBe(expected);
      expect(await replayed(ours(...remote(), "-t", names[0]))).toEqual(await contentsOf(source));
    });

    it("says so when an offset in a server's log is not the start of an event", async () => {
      const { start, end } = commits[0];
      const { code, stderr } = await run(["binlog", ...remote(), `-j${start + 3}`, basename(files.rows)]);
      expect([code, stderr]).toEqual([2, expect.stringContaining(`events start at ${start} and ${end}`)]);
    });

    it("copies a server's logs byte for byte", () => {
      ours(...remote(), "--raw", "--to-last-log", `--result-file=${folder.file("copy-")}`, basename(files.rows));
      for (const path of Object.values(files))
        expect(readFileSync(folder.file(`copy-${basename(path)}`)).equals(readFileSync(path)), path).toBe(true);
      expect(readdirSync(folder.path).filter((name) => name.startsWith("copy-"))).toHaveLength(5);
    });

    it("waits for more with --stop-never, signed in with a password that it never shows", async () => {
      await source.query(
        "CREATE USER r@'127.0.0.1' IDENTIFIED BY 'p@ss/w#rd'; GRANT REPLICATION SLAVE ON *.* TO r@'127.0.0.1'",
      );
      const [file, offset] = (await source.position()).split(":");
      const args = ["binlog", ...remote(), "-u", "r", "-j", offset, file];
      const refused = await run([...args, "-pwrong-secret"]);
      expect(refused.code).not.toBe(0);
      expect(refused.stderr).not.toContain("wrong-secret");
      const reader = start([...args, "-p", "--stop-never"], { input: "p@ss/w#rd\n" });
      await source.query("FLUSH LOGS; CREATE DATABASE later");
      await reader.waitFor(/CREATE DATABASE later/);
      expect(await reader.kill()).toMatchObject({ code: 0, stdout: expect.stringContaining("# End of log file") });
    });

    it("stops at damage, after a script that ends well", async () => {
      const at = commits[0].start;
      const bytes = readFileSync(files.rows);
      writeFileSync(folder.file("cut"), bytes.subarray(0, at + 5));
      bytes[at + 20] ^= 1;
      writeFileSync(folder.file("flipped"), bytes);
      for (const [name, cause] of Object.entries({ cut: "truncated", flipped: "checksum" })) {
        const { code, stdout, stderr } = await run(["binlog", folder.file(name)]);
        expect([code, stderr]).toEqual([2, expect.stringMatching(`at byte ${at}: .*${cause}`)]);
        expect(stdout).toMatch(/^ROLLBACK \/\* added.*^DELIMITER ;/ms);
      }
      expect(ours("--skip-verify-binlog-checksum", folder.file("flipped"))).toContain("Rotate to");
    });

    it.runIf(!isMariadb)("refuses by name what it lacks or cannot do", async () => {
      const refusals = [
        [["--hexdump"], "no option --hexdump"],
        [["-vH"], "no option -H"],
        [["--flashback"], "no option --flashback"],
        [["--socket=x"], "no option --socket"],
        [["--start-position=5"], "not the start of an event"],
        [["--start-position=999999999"], "past the end"],
        [["--start-position=abc"], "--start-position must be a whole number"],
        [["--stop-datetime=2026-02-30 00:00:00"], "--stop-datetime is not a date"],
        [["--rewrite-db=a"], "FROM->TO"],
        [["--raw"], "--raw needs a server"],
        [["--base64-output=never"], "cannot print"],
        [["-r", files.rows], "would overwrite"],
      ];
      for (const [args, message] of refusals) {
        const { code, stderr } = await run(["binlog", ...args, files.rows]);
        expect([code, stderr], args.join(" ")).toEqual([2, expect.stringContaining(message)]);
      }
    });
  });
}
