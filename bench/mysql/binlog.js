// Binlog files as text, by `mysqlbinlog -vv` and by `tailrace log`.
import { closeSync, createReadStream, linkSync, openSync } from "node:fs";
import { createInterface } from "node:readline";
import { inTurn, measureCommand, PEER, startMeter, startTool } from "../measure.js";
import { onStage } from "../stage.js";
import { preload, writeBacklog } from "./orders.js";

const textOf = (row) => String(Object.values(row));
const linesOf = (path) => createInterface(createReadStream(path));

function into(path, print) {
  const descriptor = openSync(path, "w");
  return print(descriptor).finally(() => closeSync(descriptor));
}

/** The peer's lines are only counted. */
async function assertCount(path, count) {
  let found = 0;
  for await (const line of linesOf(path)) if (/^### (INSERT|UPDATE|DELETE)/.test(line)) found++;
  if (found !== count) throw new Error(`mysqlbinlog printed ${found} of ${count} row changes.`);
}

/** Ours, replayed, must give the source's table. */
async function assertReplays(path, count, expected) {
  const rows = new Map();
  let found = 0;
  for await (const line of linesOf(path)) {
    const { op, key, after } = JSON.parse(line);
    if (op === "ddl") continue;
    found++;
    if (after) rows.set(String(key.id), textOf(after));
    else rows.delete(String(key.id));
  }
  if (found !== count || rows.size !== expected.length || expected.some((row) => rows.get(row.id) !== textOf(row)))
    throw new Error("Tailrace's lines do not give the source's table.");
}

/** With `copies`, the log is given so many times, under successive names. */
export function binlogToJson(size, runNumber, { fileMB = 1024, copies = 1 } = {}) {
  return onStage(async ({ folder, startServer }) => {
    const source = await startServer();
    await source.query(`SET GLOBAL max_binlog_size = ${fileMB * 2 ** 20}`);
    await preload(source, size.documents);
    await writeBacklog(source, size);
    const table = await source.query("SELECT * FROM bench.orders");
    await source.kill("SIGTERM");
    const files = Array.from({ length: copies }, () => source.binlogs())
      .flat()
      .map((path, at) => {
        const name = folder.file(`binlog.${String(at + 1).padStart(6, "0")}`);
        linkSync(path, name);
        return name;
      });
    const [count, output] = [copies * (size.documents + size.operations), folder.file("output")];
    const mysqlbinlog = async () => {
      const measured = await into(output, async (stdout) => {
        const stop = await startMeter({ mysqlbinlog: PEER });
        await startTool(source.program("mysqlbinlog"), ["--no-defaults", "-vv", ...files], ["ignore", stdout])
          .succeeded;
        return stop();
      });
      await assertCount(output, count);
      return { name: "mysqlbinlog -vv", ...measured };
    };
    const log = async (...flags) => {
      const args = ["log", ...files, "--format", "json", ...flags];
      const measured = await into(output, (stdout) => measureCommand(args, { folder, stdout }));
      await assertReplays(output, count, table);
      return measured;
    };
    const more = copies > 1 && { alone: () => log("--threads", "1") };
    const { rival, tailrace, alone } = await inTurn(runNumber, { rival: mysqlbinlog, tailrace: log, ...more });
    const title = `Binlog to text: ${count} row changes in ${files.length} file(s), MySQL ${source.version}`;
    const result = { title, count, unit: "rows", rival, tailrace };
    return alone ? [result, { ...result, rival: { ...alone, name: "Tailrace on one thread" } }] : result;
  });
}
