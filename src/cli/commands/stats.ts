import { collectCommas, type Definition, positionsAndExamples, withLogOptions } from "./common.js";

export const define: Definition = (program, signal) => {
  const command = program
    .command("stats")
    .description("show what fills a log: namespaces, times, hot keys and large transactions")
    .argument("<sources...>", "mongodb://…, mysql://…, an archive, or oplog or binlog files, folders or -")
    .option("--top <count>", "how many namespaces, keys and transactions to list (default: 10)")
    .option("--interval <duration>", "the time that each bar stands for (default: one that gives at most 24)")
    .option("--op <operation>", "only insert, update, replace, delete, ddl or statement (repeatable)", collectCommas)
    .option("--from <position>", "begin at this position (default: earliest)");
  withLogOptions(command)
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      positionsAndExamples([
        "stats mongodb://db1 --from 6h-ago",
        "stats mysql://repl@db1 --from 1h-ago --op delete --top 3",
        "stats binlog.000042 binlog.000043 --interval 5m --json",
      ]),
    )
    .action(async (sources, flags) => (await import("../stats.js")).runStats(sources, flags, signal));
};
