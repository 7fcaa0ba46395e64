// A catch-up and a copy into PostgreSQL or SQLite, beside a bulk load of the final records, and of the differences.
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { DatabaseSync } from "@photostructure/sqlite";
import { from as copyFrom, to as copyTo } from "pg-copy-streams";
import { inTurn, measureCommand, PEER, startMeter } from "./measure.js";
import { assertNone } from "./sources.js";
import { onStage } from "./stage.js";

/** What turns one list of records into another, in the order of the lists. A record's first value is its key. */
function differences(before, after) {
  const gone = new Map(before.map((row) => [row[0], String(row)]));
  const [added, changed] = [[], []];
  for (const row of after) {
    if (!gone.has(row[0])) added.push(row);
    else if (gone.get(row[0]) !== String(row)) changed.push(row);
    gone.delete(row[0]);
  }
  return { added, changed, removed: [...gone.keys()] };
}

const linesOf = ({ chunks }) => Buffer.concat(chunks).toString().trimEnd().split("\n");

/**
 * `readOut` gives a table's records, ready to send, and `load` makes the same table of them, indexes last.
 * `prepareUpdate` gives a function that writes the differences between two such lists, in one transaction.
 */
export const POSTGRES = {
  name: "PostgreSQL",
  peer: "COPY",
  async open({ startWarehouse }) {
    const server = await startWarehouse();
    return { place: server, uri: server.uri, servers: { target: server }, settle: () => server.query("CHECKPOINT") };
  },
  async readOut(server) {
    const client = await server.connect();
    const chunks = await client.query(copyTo("COPY bench.orders TO STDOUT")).toArray();
    await client.end();
    const [{ columns, key, assignments }] =
      await server.query(`SELECT min(quote_ident(attname)) FILTER (WHERE attnum = 1) AS key,
      string_agg(format('%1$I = c.%1$I', attname), ', ') FILTER (WHERE attnum > 1) AS assignments,
      string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' ORDER BY attnum) AS columns
      FROM pg_attribute WHERE attrelid = 'bench.orders'::regclass AND attnum > 0`);
    const indexes = await server.query(`SELECT pg_get_indexdef(indexrelid) AS sql FROM pg_index
      WHERE indrelid = 'bench.orders'::regclass AND NOT indisprimary`);
    return { columns, key, assignments, indexes: indexes.map(({ sql }) => sql), chunks };
  },
  textOf: (records) => linesOf(records).sort().join("\n"),
  async load(server, { columns, key, indexes, chunks }) {
    const client = await server.connect();
    await client.query(`CREATE SCHEMA bench; CREATE TABLE bench.orders (${columns})`);
    await pipeline(Readable.from(chunks), client.query(copyFrom("COPY bench.orders FROM STDIN")));
    await client.query([`ALTER TABLE bench.orders ADD PRIMARY KEY (${key})`, ...indexes].join(";"));
    await client.end();
  },
  prepareUpdate(before, after) {
    const { key, assignments } = after;
    const rowsOf = (records) => linesOf(records).map((line) => line.split("\t"));
    const { added, changed, removed } = differences(rowsOf(before), rowsOf(after));
    const copies = Object.entries({ changed, "bench.orders": added }).map(([table, rows]) => {
      return [`COPY ${table} FROM STDIN`, Buffer.from(rows.map((row) => `${row.join("\t")}\n`).join(""))];
    });
    return async (server) => {
      const client = await server.connect();
      await client.query("BEGIN; CREATE TEMPORARY TABLE changed (LIKE bench.orders)");
      await client.query(`DELETE FROM bench.orders WHERE ${key} = ANY ($1)`, [removed]);
      for (const [sql, data] of copies) await pipeline(Readable.from([data]), client.query(copyFrom(sql)));
      await client.query(`UPDATE bench.orders t SET ${assignments}
        FROM changed c WHERE t.${key} = c.${key}; COMMIT`);
      await client.end();
    };
  },
};

const BEGIN_IN_SQLITE = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; BEGIN";

export const SQLITE = {
  name: "SQLite",
  peer: "Prepared inserts",
  open({ folder }, name) {
    const path = folder.file(`${name}.db`);
    return { place: path, uri: `sqlite:${path}`, servers: {}, settle() {} };
  },
  readOut(path) {
    const file = new DatabaseSync(path);
    const sql = "SELECT sql FROM sqlite_schema WHERE tbl_name = 'bench.orders' AND sql NOTNULL ORDER BY type DESC";
    const [table, ...indexes] = Array.from(file.prepare(sql).all(), (row) => row.sql);
    const found = file.prepare('SELECT * FROM "bench.orders"').all();
    file.close();
    return { table, indexes, names: Object.keys(found[0]), rows: found.map(Object.values) };
  },
  textOf: ({ rows }) => rows.map(String).sort().join("\n"),
  load(path, { table, indexes, rows }) {
    const file = new DatabaseSync(path);
    file.exec(`${BEGIN_IN_SQLITE}; ${table}`);
    const insert = file.prepare(`INSERT INTO "bench.orders" VALUES (${rows[0].map(() => "?")})`);
    for (const row of rows) insert.run(...row);
    file.exec([...indexes, "COMMIT"].join(";"));
    file.close();
  },
  prepareUpdate(before, { names: [key, ...others], rows }) {
    const { added, changed, removed } = differences(before.rows, rows);
    const set = others.map((name) => `"${name}" = ?`);
    const statements = [
      [`DELETE FROM "bench.orders" WHERE "${key}" = ?`, removed.map((id) => [id])],
      [`UPDATE "bench.orders" SET ${set} WHERE "${key}" = ?`, changed.map(([id, ...rest]) => [...rest, id])],
      [`INSERT INTO "bench.orders" VALUES (${rows[0].map(() => "?")})`, added],
    ];
    return (path) => {
      const file = new DatabaseSync(path);
      file.exec(BEGIN_IN_SQLITE);
      for (const [sql, runs] of statements) {
        const statement = file.prepare(sql);
        for (const values of runs) statement.run(...values);
      }
      file.exec("COMMIT");
      file.close();
    };
  },
};

export function intoWarehouse(size, runNumber, from, to) {
  return onStage(async (stage) => {
    const { folder } = stage;
    const source = await from.start(stage);
    const targets = {};
    for (const name of ["model", "rival", "net", "catchUp", "copy"]) targets[name] = await to.open(stage, name);
    const sync = (name) => {
      const { uri, servers } = targets[name];
      const args = ["sync", source.uri, uri, "--once", "--state", folder.file(`state-${name}`)];
      return measureCommand(args, { folder, servers: { source, ...servers } });
    };

    await from.preload(source, size.documents);
    await sync("catchUp");
    const before = await to.readOut(targets.catchUp.place);
    await to.load(targets.net.place, before);
    await from.writeBacklog(source, size);
    // The peer gets its records in the target's own form, made before its clock starts.
    await sync("model");
    const records = await to.readOut(targets.model.place);
    const update = to.prepareUpdate(before, records);

    const settled = (contend) => async () => {
      await from.settle(source);
      for (const target of Object.values(targets)) await target.settle();
      return contend();
    };
    const direct = (name, { servers, place }, write) =>
      settled(async () => {
        const stop = await startMeter({ ...servers, peer: PEER });
        await write(place);
        return { name, ...(await stop()) };
      });
    const { rival, net, catchUp, copy } = await inTurn(runNumber, {
      rival: direct(to.peer, targets.rival, (place) => to.load(place, records)),
      net: direct("Only the differences", targets.net, update),
      catchUp: settled(() => sync("catchUp")),
      copy: settled(() => sync("copy")),
    });
    for (const name of ["rival", "net"])
      if (to.textOf(await to.readOut(targets[name].place)) !== to.textOf(records))
        throw new Error(`The table of the peer "${name}" differs from what it was given.`);
    for (const name of ["model", "catchUp", "copy"])
      assertNone(await from.compare[to.name](source, targets[name].place), `The target "${name}"`);

    const route = `${from.name} into ${to.name}`;
    const { documents, operations } = size;
    const backlog = `${operations} operations on ${documents} records`;
    const count = Math.round(documents + 0.3 * operations);
    const caughtUp = { title: `Catch-up, ${route}: ${backlog}`, count: operations, unit: "operations" };
    return [
      { ...caughtUp, rival, tailrace: catchUp },
      { ...caughtUp, rival: net, tailrace: catchUp },
      { title: `Copy, ${route}: about ${count} records`, count, unit: "records", rival, tailrace: copy },
    ];
  });
}
