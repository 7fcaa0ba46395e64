import { createSocket } from "node:dgram";
import { resolve } from "node:path";
import { type ConnectorConfig, misconfigured } from "../../library/connector/config.js";
import { printable } from "../terminal.js";
import { LogFile, localTime } from "./log-file.js";

const DEFAULT_FORMAT = "%(asctime)s [%(levelname)s] %(name)s:%(lineno)d - %(message)s";
const PLACEHOLDER = /%(?:%|\((\w+)\)([-0]?)(\d{0,3})(?:\.(\d{1,3}))?([sdfr]))/g;
/** The verbosity that shows it, and its numbers in Python and in syslog. */
const LEVELS = { error: [0, 40, 3], warning: [1, 30, 4], info: [2, 20, 6] } as const;
/** In the order of their numbers. */
const FACILITIES = [
  ..."kern user mail daemon auth syslog lpr news uucp cron authpriv ftp ntp security console solaris-cron".split(" "),
  ...Array.from({ length: 8 }, (_, number) => `local${number}`),
];

export type Level = keyof typeof LEVELS;
type Logging = NonNullable<ConnectorConfig["logging"]>;
type Sink = (line: string, level: Level) => unknown;

export interface Log {
  /** Whether its lines go to standard error. */
  isStream: boolean;
  write(level: Level, message: string): Promise<void>;
}

function recordOf(level: Level, message: string): Map<string, string | number> {
  const now = new Date();
  const places = ["name", "module", "filename", "pathname", "funcName", "processName", "threadName"];
  return new Map(
    Object.entries({
      ...Object.fromEntries(places.map((name) => [name, "tailrace"])),
      ...{ asctime: localTime(now), created: now.getTime() / 1000, msecs: now.getMilliseconds() },
      ...{ levelname: level.toUpperCase(), levelno: LEVELS[level][1], message },
      ...{ lineno: 0, thread: 0, process: process.pid, relativeCreated: performance.now() },
    }),
  );
}

function formatted(format: string, level: Level, message: string): string {
  const record = recordOf(level, message);
  return format.replace(PLACEHOLDER, (_, name: string | undefined, flag, width, precision, type) => {
    if (!name) return "%";
    const value = record.get(name);
    if (value === undefined) throw misconfigured(`%(${name}) in logging.format cannot be honoured.`);
    const digits = type === "f" ? Math.min(precision ?? 6, 20) : 0;
    const text = /[df]/.test(type) ? Number(value).toFixed(digits) : String(value).slice(0, precision);
    return flag === "-" ? text.padEnd(width) : text.padStart(width, flag || " ");
  });
}

function syslog({ host = "localhost:514", facility = "user" }: Logging): Sink {
  const [, name, port = "514"] = /^([^/:\s]+)(?::(\d{1,5}))?$/.exec(host) ?? [];
  if (!name || Number(port) < 1 || Number(port) > 65535)
    throw misconfigured("logging.host (--syslog-host) cannot be honoured.", "Give HOST:PORT for UDP, or use --stdout.");
  const number = FACILITIES.indexOf(facility);
  if (number < 0) throw misconfigured(`logging.facility must be one of ${FACILITIES.join(", ")}.`);
  const socket = createSocket("udp4").on("error", () => {});
  return (line, level) =>
    new Promise((done) => socket.send(`<${8 * number + LEVELS[level][2]}>${line}\0`, Number(port), name, done));
}

function sinkOf(logging: Logging): Sink {
  if (logging.type === "stream") return (line) => process.stderr.write(`${line}\n`);
  if (logging.type === "syslog") return syslog(logging);
  const path = resolve(logging.filename ?? "mongo-connector.log");
  const file = new LogFile(path, logging);
  process.stderr.write(`Logging to ${printable(path)}.\n`);
  return (line) => file.write(line);
}

export function openLog({ logging = {}, verbosity = 1 }: ConnectorConfig): Log {
  const { format = DEFAULT_FORMAT } = logging;
  // A format that is wrong is refused now, and not at the first warning.
  formatted(format, "info", "");
  const sink = sinkOf(logging);
  return {
    isStream: logging.type === "stream",
    async write(level, message) {
      if (verbosity >= LEVELS[level][0]) await sink(formatted(format, level, printable(message)), level);
    },
  };
}
