import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { Readable } from "node:stream";
import fc from "fast-check";
import { afterAll, beforeAll, expect, it } from "vitest";
import { collationById } from "../../../dist/formats/binlog/charsets.js";
import { EventType as E } from "../../../dist/formats/binlog/event.js";
import { parseRotate, parseXaPrepare, parseXid } from "../../../dist/formats/binlog/events/control.js";
import { parseGtid, parseMariadbGtid, parsePreviousGtids } from "../../../dist/formats/binlog/events/gtid.js";
import { parseLoadBlock, parseQuery, parseRowsQuery } from "../../../dist/formats/binlog/events/query.js";
import { addToContext } from "../../../dist/formats/binlog/events/variables.js";
import { GtidSet, gtidText } from "../../../dist/formats/binlog/gtid-set.js";
import { startMysql } from "../../support/mysqld.js";
import { describeWithServers } from "../../support/suites.js";
import { cellsOf, changesOf, eventsOf, FAMILIES, fileOf, logOf, SEED } from "./reading.js";

const ofType = (events, ...types) => events.filter(({ type }) => types.includes(type));
const queryLike = (events, pattern) =>
  ofType(events, E.query, E.compressedQuery)
    .map(parseQuery)
    .find(({ sql }) => pattern.test(sql));
const UUIDS = ["00000000-0000-0000-0000-000000000001", "ff11fa47-71ca-11e1-9e33-c80aa9429562"];

for (const version of FAMILIES) {
  describeWithServers(`events that ${version} logs`, { mysql: [version] }, () => {
    const isMariadb = version === "mariadb";
    const hasTags = /^(8\.4|9)/.test(version);
    const hasPayloads = !isMariadb && version !== "5.7";
    let server;

    beforeAll(async () => {
      const args = ["--binlog-format=ROW", "--local-infile=ON", "--max-allowed-packet=64M"];
      server = await startMysql({ version, gtids: true, args });
      await server.query("CREATE DATABASE d; USE d; CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v LONGBLOB)");
    });
    afterAll(() => server?.stop());

    /** What a session of its own logs. */
    const sessionLog = (work, options) =>
      logOf(server, async () => {
        const session = await server.connect({ database: "d", ...options });
        await (typeof work === "string" ? session.query(work) : work(session)).finally(() => session.end());
      });

    function earlierContext(events) {
      const context = {};
      for (const event of ofType(events, E.intvar, E.rand, E.userVar)) addToContext(context, event);
      return context;
    }

    it("finds the events where the server lists them", async () => {
      await fileOf(server, "INSERT INTO t (v) VALUES ('a'); CREATE TABLE listed (a INT); FLUSH BINARY LOGS");
      const [path, next] = server.binlogs().slice(-2);
      const events = [...eventsOf(readFileSync(path))];
      const listed = await server.query(`SHOW BINLOG EVENTS IN '${basename(path)}'`);
      expect(events.map(({ nextOffset, size, serverId }) => [nextOffset - size, serverId])).toEqual(
        listed.map((row) => [Number(row.Pos), Number(row.Server_id)]),
      );
      expect(listed.map(({ Info }) => Info)).toContain(`COMMIT /* xid=${parseXid(ofType(events, E.xid)[0])} */`);
      expect(parseRotate(events.at(-1))).toEqual({ file: basename(next), offset: 4 });
    });

    it("reads a log without checksums", async () => {
      await server.query("SET GLOBAL binlog_checksum = NONE");
      const events = await logOf(server, "INSERT INTO t VALUES (500, 'plain')");
      await server.query("SET GLOBAL binlog_checksum = CRC32");
      expect(events.at(-1).hasChecksum).toBe(false);
      expect(changesOf(events).map(({ after }) => cellsOf(after).map(String))).toEqual([["500", "plain"]]);
    });

    it("gives a statement with all its context", async () => {
      // conda-forge's 5.7 lacks the files of its languages.
      const locale = version === "5.7" ? undefined : 4;
      let session;
      const events = await sessionLog(async (connection) => {
        await connection.query(`SET binlog_format = STATEMENT, timestamp = 1700000000.012345, time_zone = '+05:30',
          sql_mode = 'PIPES_AS_CONCAT,ANSI_QUOTES', auto_increment_increment = 7, auto_increment_offset = 3,
          foreign_key_checks = 0, lc_time_names = ${locale ?? 0}, character_set_client = latin1,
          collation_connection = latin2_bin, collation_server = koi8r_bin, collation_database = greek_bin,
          insert_id = 703, last_insert_id = 18446744073709551615, rand_seed1 = 11, rand_seed2 = 22`);
        await connection.query("INSERT INTO t (v) VALUES (NOW(6) || FROM_UNIXTIME(1) || RAND() || LAST_INSERT_ID())");
        [[session]] = await connection.query("SELECT CONNECTION_ID() id, VERSION() v");
      });
      const { context } = queryLike(events, /^INSERT INTO t/);
      expect(context).toMatchObject({
        ...{ database: "d", timestamp: "1700000000.012345", timeZone: "+05:30", errorCode: 0, sqlMode: 6n },
        ...{ autoIncrement: { increment: 7, offset: 3 }, threadId: Number(session.id) },
      });
      expect(context.timeNames).toBe(locale);
      expect(context.serverVersion).toContain(session.v);
      expect(context.options & (1 << 26)).not.toBe(0);
      const { client, connection, server: ofServer } = context.collations;
      expect([client, connection, ofServer, context.databaseCollation].map((id) => collationById(id).name)).toEqual([
        ...["latin1_swedish_ci", "latin2_bin", "koi8r_bin", "greek_bin"],
      ]);
      expect(earlierContext(events)).toEqual({ insertId: 703n, lastInsertId: 2n ** 64n - 1n, randomSeeds: [11n, 22n] });
    });

    it("spells each user variable so that the server makes the same value, of the same type", async () => {
      const values = [
        ...["NULL", "-9223372036854775808", "18446744073709551615", "CAST(5 AS UNSIGNED)", "0.1e0 + 0.2e0", "1e308"],
        ...["5e-324", "-0e0", "7.", "-0.000", "1 / 3", "99999999999999999999999", `-0.${"1".repeat(30)}`, "''"],
        ...["X'00ff27'", "_latin1 X'80' COLLATE latin1_bin", "_utf8 X'c3a9'", "_utf16 X'00e9'", "'😀\\\\'"],
      ];
      const names = values.map((_, i) => `é ${i}`);
      const probe = (x) =>
        `CONCAT_WS(' ', HEX(CONCAT(${x})), COLLATION(${x}), IF(CHARSET(${x}) = 'binary', ${x} + 0.5, 0))`;
      const probes = `SELECT ${names.map((name, i) => `${probe(`@\`${name}\``)} p${i}`)}`;
      let expected;
      const events = await sessionLog(async (session) => {
        await session.query(`SET binlog_format = STATEMENT, ${values.map((value, i) => `@\`${names[i]}\` = ${value}`)};
          INSERT INTO t (v) VALUES ${names.map((name) => `(@\`${name}\`)`)}`);
        [expected] = await session.query(probes);
      });
      const { userVariables } = earlierContext(events);
      expect(userVariables.map(({ name }) => name)).toEqual(names);
      await server.query(`SET ${userVariables.map(({ name, literal }) => `@\`${name}\` = ${literal}`)}`);
      expect(await server.query(probes)).toEqual(expected);
    });

    it("gives a statement's error, its invoker and its many databases", async () => {
      const names = Array.from({ length: 17 }, (_, i) => `many${i}`);
      await server.query(`CREATE TABLE loose (a INT PRIMARY KEY) ENGINE = MyISAM;
        ${names.map((name) => `CREATE DATABASE ${name}; CREATE TABLE ${name}.t (a INT)`).join(";")}`);
      const events = await sessionLog(async (session) => {
        await session.query("SET binlog_format = STATEMENT; CREATE VIEW seen AS SELECT 1");
        await expect(session.query("INSERT INTO loose VALUES (1), (1)")).rejects.toMatchObject({ errno: 1062 });
        await session.query(`SET timestamp = 1700000000.5; DROP TABLE ${names.map((name) => `${name}.t`)};
          CREATE USER u; GRANT SELECT ON d.* TO u`);
      });
      expect(queryLike(events, /INTO loose/).context.errorCode).toBe(1062);
      expect(queryLike(events, /^GRANT/).context.invoker.user).toBe("root");
      expect(queryLike(events, /^DROP TABLE/).sql.toString()).toContain("`many16`.`t`");
    });

    it("gives the file of a LOAD DATA, and where the statement names it", async () => {
      const file = Buffer.from(`${"x".repeat(999)}\n`.repeat(400));
      const events = await sessionLog(
        "SET binlog_format = STATEMENT; LOAD DATA LOCAL INFILE 'rows' REPLACE INTO TABLE t (v)",
        { infileStreamFactory: () => Readable.from([file]) },
      );
      const blocks = ofType(events, E.beginLoadQuery, E.appendBlock).map(parseLoadBlock);
      const { sql, load } = parseQuery(ofType(events, E.executeLoadQuery)[0]);
      expect(Buffer.concat(blocks.map(({ block }) => block)).equals(file)).toBe(true);
      expect(load).toMatchObject({ fileId: blocks[0].fileId, duplicates: "replace" });
      expect(sql.toString("utf8", load.start, load.end)).toBe(" LOCAL INFILE 'rows' REPLACE INTO");
    });

    it("gives the statement behind row events, however long", async () => {
      const sql = `INSERT INTO t (v) VALUES ('${"é".repeat(300)}')`;
      const events = await sessionLog(`${isMariadb ? "" : "SET binlog_rows_query_log_events = ON;"}${sql}`);
      expect(ofType(events, E.rowsQuery, E.annotateRows).map((event) => String(parseRowsQuery(event)))).toEqual([sql]);
    });

    it("spells an XA id as the statement that commits it does", async () => {
      const id = "X'6b00ff','b',77";
      const events = await sessionLog(
        `XA START ${id}; INSERT INTO t (v) VALUES (1); XA END ${id}; XA PREPARE ${id}; XA COMMIT ${id}`,
      );
      const { xid, isOnePhase } = parseXaPrepare(ofType(events, E.xaPrepare)[0]);
      expect([`XA COMMIT ${xid}`, isOnePhase]).toEqual([String(queryLike(events, /^XA COMMIT/).sql), false]);
      expect(ofType(events, E.mariadbGtid).map((event) => parseMariadbGtid(event).xa)).toEqual(
        isMariadb ? ["prepared", "completed"].map((phase) => ({ xid, phase })) : [],
      );
    });

    it.runIf(hasPayloads)("unpacks transactions of every size and level", async () => {
      const noise = (size, seed) => Buffer.from(fc.sample(fc.nat(255), { seed, numRuns: size })).toString("hex");
      await server.query(`SET @a = X'${noise(70_000, 1)}', @b = X'${noise(900, 2)}'`);
      const large = "CONCAT(@a, REPEAT('ab', 300000), REPEAT(@b, 3000), REPEAT(X'00', 400000), @a)";
      for (const [level, value] of [1, 3, 19].flatMap((level) => ["''", "@b", "@a", large].map((v) => [level, v]))) {
        const events = await logOf(
          server,
          `SET binlog_transaction_compression = ON, binlog_transaction_compression_level_zstd = ${level};
           INSERT INTO t (v) VALUES (${value}), (REPEAT('y', 200)); SET binlog_transaction_compression = OFF`,
        );
        const [{ v }] = await server.query(`SELECT CAST(${value} AS BINARY) v`);
        expect(ofType(events, E.transactionPayload).length).toBe(1);
        expect(changesOf(events)[0].after.cell(1).equals(v)).toBe(true);
      }
    });

    it.runIf(isMariadb)("unpacks a compressed statement, and tells the phases of an ALTER", async () => {
      await server.query("SET GLOBAL log_bin_compress = ON");
      const sql = `ALTER TABLE listed ADD b INT COMMENT '${"c".repeat(400)}'`;
      const events = await sessionLog(`SET binlog_alter_two_phase = ON; ${sql}`);
      await server.query("SET GLOBAL log_bin_compress = OFF");
      const queries = ofType(events, E.compressedQuery).map(parseQuery);
      expect(queries.map((query) => [String(query.sql), query.alterPhase])).toEqual([
        [sql, "start"],
        [sql, "commit"],
      ]);
    });

    it("adds up the GTIDs in the log to the server's own set", async () => {
      const sequence = fc.oneof(fc.bigInt(1n, 12n), fc.bigInt(1n, 2n ** 62n));
      const picks = fc.sample(fc.tuple(fc.nat(1), fc.nat(2), sequence), { seed: SEED, numRuns: 60 });
      const tags = hasTags ? ["", ":a", `:_${"z".repeat(31)}`] : ["", "", ""];
      const ids = isMariadb
        ? picks.map(([a, b], i) => `${[4, 4294967295][a]}-${b + 1}-${2n ** 60n + BigInt(i)}`)
        : [...new Set(picks.map(([a, b, n]) => `${UUIDS[a]}${tags[b]}:${n}`))];
      const next = (id) =>
        isMariadb
          ? id.replace(/(.*)-(.*)-(.*)/, "SET gtid_domain_id = $1, server_id = $2, gtid_seq_no = $3")
          : `SET gtid_next = '${id}'`;
      const events = await sessionLog(ids.map((id) => `${next(id)}; INSERT INTO t (v) VALUES (1)`).join(";"));
      const parsed = ofType(events, E.gtid, E.taggedGtid, E.mariadbGtid).map(isMariadb ? parseMariadbGtid : parseGtid);
      expect(parsed.map(({ gtid }) => gtidText(gtid))).toEqual(ids);

      const previous = (log) => ofType(log, E.previousGtids, E.gtidList)[0];
      const set = parsePreviousGtids(previous(events));
      for (const { gtid } of parsed) set.add(gtid);
      const [{ text }] = await server.query(`SELECT @@global.${isMariadb ? "gtid_binlog_pos" : "gtid_executed"} text`);
      const later = previous(await logOf(server, "DO 1"));
      for (const each of [set, GtidSet.parse(text), parsePreviousGtids(later)]) {
        expect(String(each)).toBe(text.replaceAll("\n", ""));
      }
      if (!isMariadb) expect(set.encode()).toEqual(later.body);
      if (hasPayloads) {
        const sizes = parsed.reduce((sum, { transactionSize }) => sum + transactionSize, 0);
        expect(sizes).toBe(events.at(-1).nextOffset - previous(events).nextOffset);
      }
    });

    it.skipIf(isMariadb)("joins and compares GTID sets as the server does", async () => {
      const interval = fc.tuple(fc.integer({ min: 1, max: 14 }), fc.nat(6)).map(([at, more]) => `${at}-${at + more}`);
      const tag = fc.constantFrom("", ...(hasTags ? ["", "Tag:"] : []));
      const member = fc.tuple(fc.constantFrom(...UUIDS), tag, fc.array(interval, { minLength: 1, maxLength: 4 }));
      const text = fc
        .array(member, { maxLength: 3 })
        .map((list) =>
          list.map(([uuid, name, intervals]) => `${uuid.toUpperCase()}:${name}${intervals.join(":")}`).join(",\n "),
        );
      for (const [a, b] of fc.sample(fc.tuple(text, text), { seed: SEED, numRuns: 300 })) {
        const [{ joined, within }] = await server.query(
          "SELECT GTID_SUBTRACT(?, '') joined, GTID_SUBSET(?, ?) within",
          [[a, b].filter(Boolean).join(), b, a],
        );
        const [one, other] = [GtidSet.parse(a), GtidSet.parse(b)];
        expect(String(one.clone().addAll(other))).toBe(String(joined).replaceAll("\n", ""));
        expect(one.containsAll(other)).toBe(Number(within) === 1);
      }
    });
  });
}
