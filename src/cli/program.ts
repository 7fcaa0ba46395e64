import { createRequire } from "node:module";
import { Command, Option } from "commander";
import { POSITION_FORMS } from "../change/position.js";
import { withoutSecrets } from "../library/address.js";
import { printable } from "./terminal.js";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function withLogOptions(command: Command): Command {
  return command
    .option("--include <glob>", "only these namespaces, as DATABASE.NAME with * (repeatable)", collect)
    .option("--exclude <glob>", "not these namespaces (repeatable)", collect)
    .option("--until <position>", "end before this position")
    .option("--read <way>", "oplog, change-stream or auto: how MongoDB is read (default: auto)")
    .option("--schema <file|url>", "for a binlog: DDL or a server that names the columns which the log does not")
    .option("--server-id <id>", "the replica id given to a MySQL source (default: one that is free)")
    .option("--timeout <duration>", "how long a server may stay silent (default: 30s)")
    .option("--retry-for <duration>", "how long faults are retried (default: 24h)");
}

function help(examples: string[]): string {
  return `\nA position is ${POSITION_FORMS}.\n\nExamples:\n${examples.map((line) => `  tailrace ${line}`).join("\n")}`;
}

/** Commands load their code only when they run, so that `--help` is quick. */
function addSync(program: Command, signal: AbortSignal): void {
  const command = program
    .command("sync")
    .description("copy a source into targets, then follow its log")
    .argument("[source]", "mongodb://…, mysql://…, an oplog or binlog file, a folder of them, or -")
    .argument(
      "[targets...]",
      "mongodb://…, mysql://…, postgres://…, opensearch+http://…, solr+http://…, sqlite:PATH, jsonl:PATH or - (default: sqlite:tailrace.db)",
    )
    .option("--once", "apply the log as far as it reaches now, then exit")
    .option("--from <position>", "skip the copy and begin at this position, unless there is a checkpoint");
  withLogOptions(command)
    .option("--rename <from=to>", "write under another name, with * on both sides (repeatable)", collect)
    .option("--overlap-until <position>", "on a restored backup: where it is surely no longer ahead of the log")
    .option("--resync", "drop what this pipeline wrote, and copy again")
    .option("--resync-id <token>", "resync once for this token, however often the command is restarted")
    .option("--on-drift <action>", "stop or repair, when an update does not fit the target (default: stop)")
    .option("--on-reject <action>", "stop or record, when a search target refuses a record (default: stop)")
    .option("--retry-rejects", "first offer the targets what --on-reject record set aside")
    .option("--state <folder>", "local state (default: .tailrace)")
    .option("--name <name>", "the pipeline's name in its targets (default: default)")
    .option("--lock <mode>", "global, table or none: how a MySQL copy finds its position (default: the best allowed)")
    .option("--max-rate <rate>", "limit the copy, as in 50MB/s")
    .option("--readers <count>", "ranges copied at once (default: 4)")
    .option("--writers <count>", "connections that write to each MongoDB or search target (default: 4)")
    .option("--batch-ops <count>", "the most changes in a batch (default: 20000)")
    .option("--batch-bytes <size>", "the most log in a batch (default: 16MB)")
    .option("--config <file>", "read options from YAML or JSON; flags win")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      help([
        "sync mongodb://db1,db2/?replicaSet=rs0 mongodb://replica",
        "sync mongodb://db1 sqlite:shop.db --include 'shop.*' --once",
        "sync mysql://repl@db1 postgres://app@warehouse/shop",
        "sync dump/oplog.bson jsonl:changes.jsonl",
      ]),
    )
    .action(async (source, targets, flags) => (await import("./sync.js")).runSync(source, targets, flags, signal));
}

function addLog(program: Command, signal: AbortSignal): void {
  const command = program
    .command("log")
    .description("print the changes in a log")
    .argument("<sources...>", "mongodb://…, mysql://…, or oplog or binlog files, folders or -")
    .addOption(new Option("--format <format>", "how to print").choices(["text", "json", "raw"]).default("text"))
    .option("--json", "the same as --format json")
    .option("-f, --follow", "wait for new changes at the end")
    .option(
      "--op <operation>",
      "only insert, update, replace, delete, ddl or statement (repeatable)",
      (value, earlier: string[] = []) => [...earlier, ...value.split(",")],
    )
    .option("--key <id>", "only the record with this _id or primary key (repeatable)", collect)
    .option("--from <position>", "begin at this position (default: earliest)");
  withLogOptions(command)
    .addHelpText(
      "after",
      help(["log mongodb://db1 --from 10m-ago --include shop.orders --op delete", "log oplog.bson --format json"]),
    )
    .action(async (sources, flags) => (await import("./log.js")).runLog(sources, flags, signal));
}

/** Its flags have MySQL's grammar, in which -h is the host, so it reads them itself. */
function addBinlog(program: Command, signal: AbortSignal): void {
  program
    .command("binlog")
    .description("print binlogs as SQL, in place of mysqlbinlog")
    .argument("[arguments...]", "mysqlbinlog's options, and files: `tailrace binlog --help` lists them")
    .helpOption(false)
    .allowUnknownOption()
    .action(async (args) => (await import("./binlog.js")).runBinlog(args, signal));
}

/** Its flags have Python's grammar, in which any unambiguous start of a name will do, so it reads them itself. */
function addConnector(program: Command, signal: AbortSignal): void {
  program
    .command("mongo-connector")
    .description("run with mongo-connector's flags, config.json and oplog.timestamp, in its place")
    .argument("[arguments...]", "mongo-connector's options: `tailrace mongo-connector --help` lists them")
    .helpOption(false)
    .allowUnknownOption()
    .action(async (args) => (await import("./mongo-connector.js")).runMongoConnector(args, signal));
}

export function createProgram(signal: AbortSignal): Command {
  const program = new Command("tailrace")
    .description("Keeps other stores equal to MongoDB or MySQL, by reading the oplog or the binlog.")
    .version(version)
    .exitOverride()
    .showHelpAfterError("  next: Add --help to see what this command takes.")
    .configureOutput({
      // A mistyped argument is quoted, and may be an address.
      outputError: (text, write) =>
        write(text.replace(/[^\n]+/g, (line) => printable(line.replace(/[\w+]+:\/\/.*(?=')/, withoutSecrets)))),
    });
  addSync(program, signal);
  addLog(program, signal);
  addBinlog(program, signal);
  addConnector(program, signal);
  return program;
}
