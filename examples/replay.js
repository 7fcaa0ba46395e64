// Replays an oplog that was recorded from MongoDB into SQLite, and shows both. It needs no server.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DatabaseSync } from "@photostructure/sqlite";

const main = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const oplog = fileURLToPath(new URL("shop-oplog.jsonl", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "tailrace-example-"));

function tailrace(command, ...rest) {
  console.log(`\n$ tailrace ${[command, "examples/shop-oplog.jsonl", ...rest].join(" ")}`);
  execFileSync(process.execPath, [main, command, oplog, ...rest], { cwd: folder, stdio: "inherit" });
}

try {
  tailrace("log");
  tailrace("sync", "sqlite:shop.db");
  const database = new DatabaseSync(join(folder, "shop.db"));
  for (const table of ["shop.products", "shop.orders"]) {
    const query = `SELECT doc FROM "${table}" ORDER BY _id`;
    console.log(`\nsqlite> ${query};`);
    for (const { doc } of database.prepare(query).all()) console.log(doc);
  }
  database.close();
} finally {
  rmSync(folder, { recursive: true });
}
