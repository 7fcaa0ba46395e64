import { type Definition, positionsAndExamples } from "./common.js";

export const define: Definition = (program, signal) => {
  program
    .command("archive")
    .description("keep a source's log in files, for longer than the server does")
    .argument("<source>", "mongodb://… or mysql://…")
    .argument("<folder>", "a new folder, or an archive of this source to go on with")
    .option("--once", "fetch the log as far as it reaches now, then exit")
    .option("--from <position>", "where a new archive begins (default: earliest)")
    .option("--keep-size <size>", "remove the oldest files to stay within this size, as in 50GB")
    .option("--keep-for <duration>", "remove files once all in them is older than this, as in 7d")
    .option("--server-id <id>", "the replica id given to a MySQL source (default: one that is free)")
    .option("--timeout <duration>", "how long a server may stay silent (default: 30s)")
    .option("--retry-for <duration>", "how long faults are retried (default: 24h)")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      positionsAndExamples([
        "archive 'mongodb://db1,db2/?replicaSet=rs0' /backup/oplog --keep-for 14d",
        "archive mysql://repl@db1 /backup/binlog --keep-size 200GB",
        "log /backup/binlog --from 40m-ago --follow",
      ]),
    )
    .action(async (source, folder, flags) => (await import("../archive.js")).runArchive(source, folder, flags, signal));
};
