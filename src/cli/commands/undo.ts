import { collect, collectCommas, type Definition, positionsAndExamples } from "./common.js";

export const define: Definition = (program, signal) => {
  program
    .command("undo")
    .description("reverse the changes between two positions; prints unless --apply")
    .argument("<sources...>", "mysql://…, mongodb://…, or binlog or oplog files, folders or -")
    .option("--from <position>", "begin at this position")
    .option("--until <position>", "end before this position (default: now)")
    .option(
      "--transaction <position>",
      "just this transaction, by its position or GTID as `log` prints them; a deleteMany may have many",
    )
    .option("--apply", "run the undo, in one transaction")
    .option(
      "--on-conflict <action>",
      "skip: reverse all but the rows changed since; stop: reverse nothing (default: skip)",
    )
    .option("--into <table>", "recover the earlier rows to this new table instead; * stands for each table's name")
    .option("--target <url>", "for files: the server that holds the data")
    .option("--include <glob>", "only these namespaces, as DATABASE.NAME with * (repeatable)", collect)
    .option("--exclude <glob>", "not these namespaces (repeatable)", collect)
    .option("--op <operation>", "only insert, update, replace or delete (repeatable)", collectCommas)
    .option("--key <id>", "only the record with this _id or primary key (repeatable)", collect)
    .option("--read <way>", "oplog, change-stream or auto: how MongoDB is read (default: auto)")
    .option("--schema <file|url>", "for a binlog: DDL or a server that names the columns which the log does not")
    .option("--server-id <id>", "the replica id given to a MySQL source (default: one that is free)")
    .option("--timeout <duration>", "how long a server may stay silent (default: 30s)")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      positionsAndExamples([
        "undo mysql://root@db1 --transaction binlog.000042:1970 > undo.sql",
        "undo mysql://root@db1 --from 10m-ago --include shop.orders --op delete --apply",
        "undo archive/ --target mongodb://db1 --from 1h-ago --into '*_recovered' --apply",
      ]),
    )
    .action(async (sources, flags) => (await import("../undo.js")).runUndo(sources, flags, signal));
};
