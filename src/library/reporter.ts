import type { Notice, Reporter } from "../change/context.js";

/** A source that makes namespaces without end must not make this grow without end. */
const REMEMBERED_WARNINGS = 10_000;

/** Passes notices on, each warning once, and counts altered values. */
export class NoticeReporter implements Reporter {
  alteredValues = 0;
  private readonly given = new Set<string>();

  constructor(private readonly onNotice: ((notice: Notice) => void) | undefined) {}

  info(message: string): void {
    this.onNotice?.({ level: "info", message });
  }

  warn(message: string): void {
    if (this.given.has(message)) return;
    if (this.given.size >= REMEMBERED_WARNINGS) this.given.clear();
    this.given.add(message);
    if (this.onNotice) this.onNotice({ level: "warning", message });
    else process.emitWarning(message, "TailraceWarning");
  }

  altered(ns: string, rule: string): void {
    this.alteredValues++;
    this.warn(`In ${ns}, ${rule}.`);
  }
}
