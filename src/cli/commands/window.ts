import { collect, type Definition, examples, untilStopped } from "./common.js";

export const define: Definition = (program, signal) => {
  program
    .command("window")
    .description("show how much history a log holds, and so how long a reader may be away")
    .argument("<source>", "mongodb://…, mysql://… or an archive")
    .option("--away <duration>", "say whether a reader could resume after this long, and what would let it")
    .option("--state <folder>", "show the headroom of the pipeline that has this state folder")
    .option("--include <glob>", "for a MongoDB user who may read only some databases: those (repeatable)", collect)
    .option("--timeout <duration>", "how long a server may stay silent (default: 30s)")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      examples([
        "window 'mongodb://db1,db2/?replicaSet=rs0'",
        "window mysql://repl@db1 --away 3d",
        "window mongodb://db1 --state .tailrace --json",
      ]),
    )
    .action(async (source, flags) => untilStopped((await import("../window.js")).runWindow(source, flags), signal));
};
