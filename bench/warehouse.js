// A catch-up and a copy into PostgreSQL or SQLite, beside a bulk load of the records that both end with.
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { DatabaseSync } from "@photostructure/sqlite";
import { from as copyFrom, to as copyTo } from "pg-copy-streams";
import { inTurn, measureCommand, PEER, startMeter } from "./measure.js";
import { assertNone } from "./sources.js";
import { onStage } from "./stage.js";

/** `readOut` gives a table's records, ready to send, and `load` makes the same table of them, indexes last. */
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
    const [{ columns, key }] = await server.query(`SELECT min(quote_ident(attname)) FILTER (WHERE attnum = 1) AS key,
      string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' ORDER BY attnum) AS columns
      FROM pg_attribute WHERE attrelid = 'bench.orders'::regclass AND attnum > 0`);
    const indexes = await server.query(`SELECT pg_get_indexdef(indexrelid) AS sql FROM pg_index
      WHERE indrelid = 'bench.orders'::regclass AND NOT indisprimary`);
    return { columns, key, indexes: indexes.map(({ sql }) => sql), chunks };
  },
  textOf: ({ chunks }) => Buffer.concat(chunks).toString().split("\n").sort().join("\n"),
  async load(server, { columns, key, indexes, chunks }) {
    const client = await server.connect();
    await client.query(`CREATE SCHEMA bench; CREATE TABLE bench.orders (${columns})`);
    await pipeline(Readable.from(chunks), client.query(copyFrom("COPY bench.orders FROM STDIN")));
    await client.query([`ALTER TABLE bench.orders ADD PRIMARY KEY (${key})`, ...indexes].join(";"));
    await client.end();
  },
};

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
    const rows = file.prepare('SELECT * FROM "bench.orders"').all().map(Object.values);
    file.close();
    return { table, indexes, rows };
  },
  textOf: ({ rows }) => rows.map(String).sort().join("\n"),
  load(path, { table, indexes, rows }) {
    const file = new DatabaseSync(path);
    file.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; BEGIN; ${table}`);
    const insert = file.prepare(`INSERT INTO "bench.orders" VALUES (${rows[0].map(() => "?")})`);
    for (const row of rows) insert.run(...row);
    file.exec([...indexes, "COMMIT"].join(";"));
    file.close();
  },
};

export function intoWarehouse(size, runNumber, from, to) {
  return onStage(async (stage) => {
    const { folder } = stage;
    const source = await from.start(stage);
    const targets = {};
    for (const name of ["model", "rival", "catchUp", "copy"]) targets[name] = await to.open(stage, name);
    const sync = (name) => {
      const { uri, servers } = targets[name];
      const args = ["sync", source.uri, uri, "--once", "--state", folder.file(`state-${name}`)];
      return measureCommand(args, { folder, servers: { source, ...servers } });
    };

    await from.preload(source, size.documents);
    await sync("catchUp");
    await from.writeBacklog(source, size);
    // The peer gets its records in the target's own form, made before its clock starts.
    await sync("model");
    const records = await to.readOut(targets.model.place);

    const settled = (contend) => async () => {
      await from.settle(source);
      for (const target of Object.values(targets)) await target.settle();
      return contend();
    };
    const { rival, catchUp, copy } = await inTurn(runNumber, {
      rival: settled(async () => {
        const stop = await startMeter({ ...targets.rival.servers, peer: PEER });
        await to.load(targets.rival.place, records);
        return { name: to.peer, ...(await stop()) };
      }),
      catchUp: settled(() => sync("catchUp")),
      copy: settled(() => sync("copy")),
    });
    const loaded = await to.readOut(targets.rival.place);
    if (to.textOf(loaded) !== to.textOf(records)) throw new Error("The peer's table lacks some of what it was given.");
    for (const name of ["model", "catchUp", "copy"])
      assertNone(await from.compare[to.name](source, targets[name].place), `The target "${name}"`);

    const route = `${from.name} into ${to.name}`;
    const { documents, operations } = size;
    const backlog = `${operations} operations on ${documents} records`;
    const count = Math.round(documents + 0.3 * operations);
    return [
      { title: `Catch-up, ${route}: ${backlog}`, count: operations, unit: "operations", rival, tailrace: catchUp },
      { title: `Copy, ${route}: about ${count} records`, count, unit: "records", rival, tailrace: copy },
    ];
  });
}
