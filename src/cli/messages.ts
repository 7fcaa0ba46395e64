import type { Notice } from "../change/context.js";
import { messageOf, TailraceError } from "../change/errors.js";
import { painterFor, printable, shortKey } from "./terminal.js";

const paint = painterFor(process.stderr);

export function noticeLine({ level, message }: Notice): string {
  return level === "warning" ? `${paint("yellow", "warning:")} ${printable(message)}` : printable(message);
}

export function printNotice(notice: Notice): void {
  process.stderr.write(`${noticeLine(notice)}\n`);
}

/** An error that nothing explained is a bug, but it is still shown without a stack. */
export function asFailure(error: unknown): TailraceError {
  if (error instanceof TailraceError) return error;
  const remedy = "This is a fault in Tailrace. Nothing is lost. Please report it, with the output of TAILRACE_DEBUG=1.";
  return new TailraceError("stopped", messageOf(error), remedy);
}

export function failureLines({ message, remedy, site }: TailraceError): string {
  const key = site.key && shortKey(site.key);
  const details = Object.entries({ position: site.position, namespace: site.ns, key, next: remedy })
    .filter(([, value]) => value)
    .map(([name, value]) => `  ${paint("dim", `${name}:`)} ${printable(value as string)}\n`);
  return `${paint("red", "error:")} ${printable(message)}\n${details.join("")}`;
}
