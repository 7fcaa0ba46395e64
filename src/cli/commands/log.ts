import { InvalidArgumentError, Option } from "commander";
import { collect, collectCommas, type Definition, positionsAndExamples, withLogOptions } from "./common.js";

const MOST_THREADS = 16;

function threadCount(text: string): number {
  if (/^[1-9]\d?$/.test(text) && Number(text) <= MOST_THREADS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_THREADS}.`);
}

export const define: Definition = (program, signal) => {
  const command = program
    .command("log")
    .description("print the changes in a log")
    .argument("<sources...>", "mongodb://…, mysql://…, or oplog or binlog files, folders or -")
    .addOption(
      new Option("--format <format>", "how to print").choices(["text", "json", "raw", "debezium"]).default("text"),
    )
    .option("--json", "the same as --format json")
    .option("-f, --follow", "wait for new changes at the end")
    .option("--op <operation>", "only insert, update, replace, delete, ddl or statement (repeatable)", collectCommas)
    .option("--key <id>", "only the record with this _id or primary key (repeatable)", collect)
    .addOption(
      new Option(
        "--threads <n>",
        "decode whole binlog files on so many threads (default: up to 3, for large input)",
      ).argParser(threadCount),
    )
    .option("--from <position>", "begin at this position (default: earliest)");
  withLogOptions(command)
    .optionsGroup("With --format debezium:")
    .option("--prefix <name>", "Debezium's topic.prefix (default: tailrace)")
    .option("--schema-block", "wrap each payload in its schema")
    .option("--print-keys", "put the key and a tab before each payload, and print tombstones")
    .addOption(
      new Option("--decimals <mode>", "how a DECIMAL is written (default: precise)").choices([
        "precise",
        "string",
        "double",
      ]),
    )
    .addOption(
      new Option("--unsigned-bigints <mode>", "how a BIGINT UNSIGNED is (default: long)").choices(["long", "precise"]),
    )
    .addHelpText(
      "after",
      positionsAndExamples([
        "log mongodb://db1 --from 10m-ago --include shop.orders --op delete",
        "log oplog.bson --format json",
      ]),
    )
    .action(async (sources, flags) => (await import("../log.js")).runLog(sources, flags, signal));
};
