import { existsSync } from "node:fs";
import { collect, type Definition, positionsAndExamples, withLogOptions } from "./common.js";

const collectResync = (glob: string, earlier: string[] | true = []): string[] | true =>
  earlier === true || glob === "" ? true : [...earlier, glob];

/** `--resync` may stand just before the source or a target, and then has no pattern. */
function withBareResync(args: string[]): string[] {
  return args.map((arg, index) => {
    const next = args[index + 1] ?? "";
    const mayBeSource = !args.slice(0, index).some((earlier) => earlier.includes("://"));
    const isAddress = /^-$|[:/]|\$\{/.test(next) || (mayBeSource && existsSync(next));
    return arg === "--resync" && isAddress ? "--resync=" : arg;
  });
}

export const define: Definition = (program, signal) => {
  const command = program
    .command("sync")
    .description("copy a source into targets, then follow its log")
    .argument(
      "[source]",
      "mongodb://…, mysql://…, kafka://…, an archive, an oplog or binlog file, a folder of them, or -",
    )
    .argument(
      "[targets...]",
      "mongodb://…, mysql://…, postgres://…, opensearch+http://…, solr+http://…, kafka://…, sqlite:PATH, jsonl:PATH, module:PATH or - (default: sqlite:tailrace.db)",
    )
    .option("--once", "apply the log as far as it reaches now, then exit")
    .option("--from <position>", "skip the copy and begin at this position, unless there is a checkpoint");
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => parseOptions(withBareResync(args));
  withLogOptions(command)
    .option("--rename <from=to>", "write under another name, with * on both sides (repeatable)", collect)
    .option("--overlap-until <position>", "on a restored backup: where it is surely no longer ahead of the log")
    .option("--exclude-transaction <position>", "leave out the transaction at this position (repeatable)", collect)
    .option("--delay <duration>", "apply each transaction this long after its commit, as in 1h")
    .option("--relay <size>", "fetch the log ahead into the state folder, up to this size, as in 1GB")
    .option("--shadow <url>", "a scratch MySQL server that turns logged statements into rows")
    .option("--resync [glob]", "copy again: all, or the namespaces that match (repeatable)", collectResync)
    .option("--resync-id <token>", "resync once for this token, however often the command is restarted")
    .option("--on-drift <action>", "stop or repair, when a change does not fit the target (default: stop)")
    .option("--on-reject <action>", "stop or record, when a search index or Kafka refuses a record (default: stop)")
    .option(
      "--on-error <action>",
      "exit or hold: whether a pipeline that must stop stays up for --http (default: exit)",
    )
    .option("--retry-rejects", "first offer the targets what --on-reject record set aside")
    .option("--standby", "while another process runs the pipeline, wait, and take over when it fails")
    .option("--state <folder>", "local state (default: .tailrace)")
    .option("--name <name>", "the pipeline's name in its targets (default: default)")
    .option("--lock <mode>", "global, table or none: how a MySQL copy finds its position (default: the best allowed)")
    .option("--max-rate <rate>", "limit the copy, as in 50MB/s")
    .option("--readers <count>", "ranges copied at once (default: 4)")
    .option("--writers <count>", "connections that write to each MongoDB or search target (default: 4)")
    .option("--batch-ops <count>", "the most changes in a batch (default: 20000, or 50000 from MongoDB to one MongoDB)")
    .option("--batch-bytes <size>", "the most log in a batch (default: 16MB)")
    .option("--http <[host:]port>", "serve a dashboard, metrics and health checks (default host: 127.0.0.1)")
    .option("--log-format <format>", "text or json: how progress and warnings are written (default: text)")
    .option("--config <file>", "read options from YAML or JSON; flags win")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      positionsAndExamples([
        "sync 'mongodb://db1,db2/?replicaSet=rs0' mongodb://replica",
        "sync mongodb://db1 sqlite:shop.db --include 'shop.*' --once",
        "sync mysql://repl@db1 postgres://app@warehouse/shop",
        "sync dump/oplog.bson jsonl:changes.jsonl",
      ]),
    )
    .action(async (source, targets, flags) => (await import("../sync.js")).runSync(source, targets, flags, signal));
};
