import { stripVTControlCharacters } from "node:util";
import type { TailraceError } from "../change/errors.js";
import { printable } from "./terminal.js";

type Level = "info" | "warning" | "error";

/** One object a line, for `--log-format json`. */
export function logJson(level: Level, event: string, text: string, fields: object = {}): void {
  const message = stripVTControlCharacters(text);
  const line = JSON.stringify({ time: new Date().toISOString(), level, event, message, ...fields });
  process.stderr.write(`${printable(line)}\n`);
}

export function logNotice({ level, message }: { level: Level; message: string }): void {
  logJson(level, "notice", message);
}

export function logFailure({ message, kind, remedy, site, exitCode }: TailraceError): void {
  logJson("error", "failure", message, { kind, ...site, remedy, exitCode });
}
