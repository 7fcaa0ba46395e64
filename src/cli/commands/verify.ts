import { collect, type Definition, examples } from "./common.js";

/** Only a number is the value of `--sample`. Anything else after it is an argument or another flag. */
function withSampleSize(args: string[]): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const isBare = (arg: string, at: number): boolean =>
    arg === "--sample" && at < end && !/^\d+$/.test(args[at + 1] ?? "");
  return args.map((arg, at) => (isBare(arg, at) ? "--sample=1000" : arg));
}

export const define: Definition = (program, signal) => {
  const command = program
    .command("verify")
    .description("compare a target with its source, and mend what differs")
    .argument("[source]", "mongodb://… or mysql://…")
    .argument("[target]", "mongodb://…, mysql://…, postgres://…, opensearch+http://…, solr+http://… or sqlite:PATH")
    .option("--repair", "mend what differs, whether or not sync is running")
    .option("--sample [count]", "a quick answer, from so many records of each namespace (default: 1000)")
    .option("--include <glob>", "only these namespaces (repeatable; default: the pipeline's)", collect)
    .option("--exclude <glob>", "not these namespaces, nor those that the pipeline excludes (repeatable)", collect)
    .option("--rename <from=to>", "their names in the target (repeatable; default: the pipeline's)", collect)
    .option("--list <count>", "the most differences to list; all are counted (default: 100)")
    .option("--wait <duration>", "how long to wait for a running pipeline that is behind (default: 5m)")
    .option("--state <folder>", "the pipeline's local state (default: .tailrace)")
    .option("--name <name>", "the pipeline's name in the target (default: default)")
    .option("--readers <count>", "ranges of the source read at once (default: 4)")
    .option("--max-rate <rate>", "limit the reading of the source, as in 50MB/s")
    .option("--read <way>", "oplog, change-stream or auto: how MongoDB's log is read (default: auto)")
    .option("--timeout <duration>", "how long a server may stay silent (default: 30s)")
    .option("--config <file>", "the pipeline's config, for its addresses and shapes; flags win")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      `\nIt exits with 4 if a difference is left when it ends.\n${examples([
        "verify mongodb://db1 postgres://app@warehouse/shop",
        "verify mysql://repl@db1 mysql://app@replica --include 'shop.orders' --repair",
        "verify --config tailrace.yaml --sample --json",
      ])}`,
    )
    .action(async (source, target, flags) => (await import("../verify.js")).runVerify(source, target, flags, signal));
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => parseOptions(withSampleSize(args));
};
