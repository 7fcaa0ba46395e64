// Measures Tailrace against the server's own ways of doing the same jobs. See `npm run bench -- --help`.
import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { debeziumRecords } from "./debezium.js";
import { growth } from "./growth.js";
import { BETWEEN_MONGODB, BETWEEN_MYSQL, latency } from "./latency.js";
import { MANY_COLLECTIONS, MANY_TABLES, manyTables } from "./many-tables.js";
import { catchUp } from "./mongodb/catch-up.js";
import { copy } from "./mongodb/copy.js";
import { exhaustCursor } from "./mongodb/exhaust.js";
import { largeTransaction } from "./mongodb/large-transaction.js";
import { relayCost } from "./mongodb/relay.js";
import { searchCatchUp } from "./mongodb/search.js";
import { monitoringCost } from "./monitoring.js";
import { binlogToJson } from "./mysql/binlog.js";
import { relayCost as mysqlRelayCost } from "./mysql/relay.js";
import * as mysql from "./mysql/rows.js";
import { formatRow } from "./report.js";
import { MONGODB, MYSQL } from "./sources.js";
import { startUp } from "./start-up.js";
import { verifyDocuments, verifyRows } from "./verify.js";
import { intoWarehouse, POSTGRES, SQLITE } from "./warehouse.js";
import { fromMysql, fromShards, groupCatchUp } from "./workers.js";

const ROWS = {
  "catch-up": (size, run) => catchUp({ ...size, hotKeys: false }, run),
  "hot-keys": (size, run) => catchUp({ ...size, hotKeys: true }, run),
  copy,
  exhaust: exhaustCursor,
  transaction: largeTransaction,
  opensearch: searchCatchUp,
  "mysql-catch-up": mysql.catchUp,
  "mysql-tuned": (size, run) => mysql.catchUp(size, run, { tuned: true }),
  "mysql-copy": mysql.copy,
  postgres: (size, run) => intoWarehouse(size, run, MONGODB, POSTGRES),
  sqlite: (size, run) => intoWarehouse(size, run, MONGODB, SQLITE),
  "mysql-postgres": (size, run) => intoWarehouse(size, run, MYSQL, POSTGRES),
  "mysql-sqlite": (size, run) => intoWarehouse(size, run, MYSQL, SQLITE),
  latency: (size) => latency(size, BETWEEN_MONGODB),
  "mysql-latency": (size) => latency(size, BETWEEN_MYSQL),
  growth: (size) => growth(size, MONGODB),
  "mysql-growth": (size) => growth(size, MYSQL),
  "cached-growth": (size) => growth(size, MONGODB, { growsCache: true }),
  "mysql-cached-growth": (size) => growth(size, MYSQL, { growsCache: true }),
  collections: (size) => manyTables(size, MANY_COLLECTIONS),
  tables: (size) => manyTables(size, MANY_TABLES),
  "binlog-json": binlogToJson,
  "binlog-files": (size, run) => binlogToJson(size, run, { fileMB: 1 }),
  "binlog-threads": (size, run) => binlogToJson(size, run, { copies: 6 }),
  debezium: (size, run) => debeziumRecords(size, run, { schemas: true }),
  "debezium-bare": (size, run) => debeziumRecords(size, run, { schemas: false }),
  "one-worker": (size) => groupCatchUp(size, fromMysql, 1),
  "three-workers": (size) => groupCatchUp(size, fromMysql, 3),
  "two-shards": (size) => groupCatchUp(size, fromShards(2), 1),
  "six-shards": (size) => groupCatchUp(size, fromShards(6), 1),
  "mysql-transaction": mysql.largeTransaction,
  verify: verifyDocuments,
  "mysql-verify": verifyRows,
  relay: relayCost,
  "mysql-relay": mysqlRelayCost,
  monitoring: monitoringCost,
  "start-up": startUp,
};

const OPTIONS = {
  rows: { default: Object.keys(ROWS).join(","), about: "which rows to run" },
  runs: { default: "4", about: "runs of each row, on new servers; even, since who goes first alternates" },
  documents: { default: "200000", about: "documents or rows loaded before the backlog" },
  operations: { default: "300000", about: "operations in the backlog" },
  "copy-documents": { default: "500000", about: "documents to copy" },
  "transaction-mb": { default: "400", about: "size of the one large transaction" },
  "copy-rows": { default: "1000000", about: "rows to copy" },
  "transaction-rows": { default: "5000000", about: "rows in the one large MySQL transaction" },
  tables: { default: "1000", about: "small tables or collections" },
  "steady-seconds": { default: "20", about: "how long latency is measured" },
  scale: { default: "1", about: "multiplies the sizes" },
};

function usage() {
  const lines = Object.entries(OPTIONS).map(([name, option]) => {
    return `  --${name.padEnd(18)}${option.about} (${option.default})`;
  });
  return [
    "Usage: npm run bench -- [options]",
    ...lines,
    "TAILRACE_TEST_MONGODB and TAILRACE_TEST_MYSQL choose the servers.",
  ].join("\n");
}

function readSettings() {
  const options = Object.fromEntries(
    Object.entries(OPTIONS).map(([name, option]) => [name, { type: "string", default: option.default }]),
  );
  const { values } = parseArgs({ options: { ...options, help: { type: "boolean" } } });
  const positive = (name) => {
    if (!(Number(values[name]) > 0)) throw new Error(`--${name} must be a positive number.`);
    return Number(values[name]);
  };
  const scaled = (name) => Math.ceil(positive(name) * positive("scale"));
  const rows = values.rows.split(",");
  const unknown = rows.find((row) => !Object.hasOwn(ROWS, row));
  if (unknown !== undefined) throw new Error(`There is no row "${unknown}".`);
  const size = {
    documents: scaled("documents"),
    operations: scaled("operations"),
    copyDocuments: scaled("copy-documents"),
    copyRows: scaled("copy-rows"),
    transactionRows: scaled("transaction-rows"),
    transactionMB: scaled("transaction-mb"),
    tables: scaled("tables"),
    steadySeconds: scaled("steady-seconds"),
  };
  return { help: values.help, rows, runs: positive("runs"), size };
}

async function measure({ rows, runs, size }) {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
  console.log(`${cpus().length} × ${cpus()[0].model}, ${memory}, Node ${process.version}. Median (least to most).`);
  for (const row of rows) {
    const results = [];
    for (let run = 0; run < runs; run++) {
      console.error(`${row}: run ${run + 1} of ${runs}`);
      // A row may time several jobs on the same servers.
      results.push([await ROWS[row](size, run)].flat());
    }
    for (const job of results[0].keys()) console.log(`\n${formatRow(results.map((jobs) => jobs[job]))}`);
  }
}

let settings;
try {
  settings = readSettings();
} catch (error) {
  console.error(`${error.message}\n${usage()}`);
  process.exit(2);
}
if (settings.help) console.log(usage());
else await measure(settings);
