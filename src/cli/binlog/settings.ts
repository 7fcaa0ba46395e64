import { GtidSet } from "../../formats/binlog/gtid-set.js";
import type { ScriptOptions } from "../../formats/mysqlbinlog/options.js";
import { type BinlogFlags, type FlagName, flagError } from "./flags.js";

const BASE64_MODES = ["auto", "decode-rows", "never"] as const;

/** MariaDB's tool also takes GTIDs for a position: the start is exclusive, and the stop inclusive. */
const namesGtids = (flags: BinlogFlags, name: FlagName): boolean => /^\d+-\d+-\d/.test(flags.text(name) ?? "");

export function offsetOf(flags: BinlogFlags, name: "start-position" | "stop-position"): number | undefined {
  return namesGtids(flags, name) ? undefined : flags.number(name);
}

function gtidsOf(flags: BinlogFlags, name: FlagName, position: FlagName): GtidSet | undefined {
  const texts = [flags.text(name), namesGtids(flags, position) ? flags.text(position) : undefined];
  if (texts[0] && texts[1]) throw flagError(`--${name} does not go with GTIDs in --${position}.`, "Give one of them.");
  const text = texts[1] ?? texts[0];
  return text === undefined ? undefined : GtidSet.parse(text);
}

function rewriteOf(rule: string): [from: string, to: string] {
  const [from, to, more] = rule.split("->").map((side) => side.trim());
  if (from && to && more === undefined) return [from, to];
  throw flagError(`--rewrite-db "${rule}" is not FROM->TO.`, "Write it in quotes, as in --rewrite-db='shop->store'.");
}

function base64Of(flags: BinlogFlags): ScriptOptions["base64"] {
  const typed = flags.text("base64-output")?.toLowerCase() ?? "auto";
  const mode = BASE64_MODES.find((each) => typed && each.startsWith(typed.replace("_", "-")));
  if (mode) return mode;
  throw flagError(`--base64-output must be one of ${BASE64_MODES.join(", ")}.`);
}

export function scriptOptions(flags: BinlogFlags): ScriptOptions {
  const verbose = flags.all("verbose");
  return {
    offset: flags.number("offset") ?? 0,
    startTime: flags.time("start-datetime") ?? 0,
    stopTime: flags.time("stop-datetime") ?? Number.POSITIVE_INFINITY,
    serverId: flags.number("server-id"),
    includeGtids: gtidsOf(flags, "include-gtids", "stop-position"),
    excludeGtids: gtidsOf(flags, "exclude-gtids", "start-position"),
    database: flags.text("database"),
    table: flags.text("table"),
    rewrites: new Map(flags.all("rewrite-db").map(rewriteOf)),
    verbosity: flags.isOn("verbose") ? verbose.length : 0,
    base64: base64Of(flags),
    isShort: flags.isOn("short-form"),
    showsAnnotations: !flags.isOn("skip-annotate-row-events"),
    skipsGtids: flags.isOn("skip-gtids"),
    disablesLog: flags.isOn("disable-log-bin"),
    isIdempotent: flags.isOn("idempotent"),
    passesUnknown: flags.isOn("force-read"),
  };
}

export function isRemote(flags: BinlogFlags): boolean {
  const how = flags.text("read-from-remote-source") ?? flags.text("read-from-remote-master");
  if (how === undefined) return flags.isOn("read-from-remote-server");
  if (/^BINLOG-DUMP-(NON-)?GTIDS$/i.test(how)) return true;
  throw flagError("--read-from-remote-source must be BINLOG-DUMP-NON-GTIDS or BINLOG-DUMP-GTIDS.");
}

const FILTERS: FlagName[] = [
  ...(["database", "table", "rewrite-db", "server-id", "offset", "include-gtids", "exclude-gtids"] as const),
  ...(["start-datetime", "stop-datetime", "stop-position"] as const),
];

/** A flag that would do nothing is refused, so that no one trusts it. */
export function requireSoundFlags(flags: BinlogFlags): void {
  if (flags.files.length === 0) throw flagError("No binlog is given.", "Name its files, or - for standard input.");
  const remoteOnly = (["raw", "to-last-log", "stop-never"] as const).find((name) => flags.isOn(name));
  if (remoteOnly && !isRemote(flags))
    throw flagError(`--${remoteOnly} needs a server.`, "Add --read-from-remote-server, or leave it out.");
  const filter = FILTERS.find((name) => flags.text(name) !== undefined);
  if (flags.isOn("raw") && (filter || namesGtids(flags, "start-position")))
    throw flagError(
      `--raw copies every event, so it does not go with this --${filter ?? "start-position"}.`,
      "Leave one out.",
    );
  if (!flags.isOn("force-if-open", true))
    throw flagError("tailrace binlog has no option --skip-force-if-open.", "The script says if a file is in use.");
}
