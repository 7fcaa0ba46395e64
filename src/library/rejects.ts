import { createHash } from "node:crypto";
import { appendFileSync, createReadStream, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Reporter } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import type { Rejection, Rejects } from "../change/rejects.js";
import { objectIn, requireKnownFormat } from "../change/stored-format.js";
import { fileFailure } from "../drivers/disk.js";

const FORMAT = 1;
const GROUP = 1000;
const LINE_START = '{"';

export interface RejectSettings {
  onReject: "stop" | "record";
  state: string;
  name: string;
}

/** Stops at a refused record, or keeps it in a file of JSON lines, one file for each pipeline and target. */
export class RejectFile implements Rejects {
  count = 0;
  private readonly path: string;

  constructor(
    private readonly target: string,
    private readonly settings: RejectSettings,
    private readonly reporter: Reporter,
  ) {
    const hash = createHash("sha256").update(`${settings.name}\n${target}`).digest("hex").slice(0, 8);
    this.path = join(settings.state, "rejects", `${target.replace(/\W+/g, "-").slice(0, 80)}-${hash}.jsonl`);
  }

  private get takenPath(): string {
    return `${this.path}.retrying`;
  }

  get areListed(): boolean {
    return existsSync(this.path) || existsSync(this.takenPath);
  }

  add(rejections: Rejection[]): void {
    const [first] = rejections;
    if (!first) return;
    if (this.settings.onReject === "stop") {
      throw new TailraceError(
        "stopped",
        `${this.target} refused a record: ${first.reason}`,
        first.remedy
          ? `${first.remedy} Or add --on-reject record to set such records aside.`
          : "Change the target's mapping or schema to take it, or add --on-reject record to set such records aside.",
        { position: first.position, ns: first.ns, key: first.key },
      );
    }
    const time = new Date().toISOString();
    const lines = rejections.map((rejection) => `${JSON.stringify({ format: FORMAT, time, ...rejection })}\n`);
    try {
      mkdirSync(dirname(this.path), { recursive: true });
      // A crash may have left half a line, whose batch is now being written again.
      appendFileSync(this.path, (this.count === 0 && existsSync(this.path) ? "\n" : "") + lines.join(""), {
        flush: true,
      });
    } catch (error) {
      throw fileFailure(error, this.path);
    }
    this.count += rejections.length;
    this.reporter.warn(`${this.target} refuses some records of ${first.ns}. They are listed in ${this.path}.`);
  }

  async *takeRecorded(): AsyncGenerator<Rejection[]> {
    const taken = this.takenPath;
    // What an interrupted retry left comes first. Whatever is refused again is recorded anew.
    if (existsSync(taken)) yield* drain(taken);
    if (!existsSync(this.path)) return;
    renameSync(this.path, taken);
    yield* drain(taken);
  }
}

/** Whether a line is empty, or what a crash left of one. Any other would be lost with the file. */
function isTorn(line: string): boolean {
  const head = line.slice(0, LINE_START.length).split("\0")[0] as string;
  const outsideStrings = line.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?/g, "");
  return LINE_START.startsWith(head) && !outsideStrings.includes("}");
}

async function* drain(path: string): AsyncGenerator<Rejection[]> {
  let group: Rejection[] = [];
  let number = 0;
  for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Infinity })) {
    const rejection = objectIn<Rejection & { format?: unknown }>(line.trim());
    number++;
    // The first release wrote no format.
    if (typeof rejection?.format === "number") requireKnownFormat(path, rejection.format, FORMAT);
    if (typeof rejection?.ns === "string") group.push(rejection);
    else if (!isTorn(line.trim())) {
      const remedy = "Keep each record on a line of its own, as it was written, and nothing else.";
      throw new TailraceError("usage", `${path} line ${number} is not a refused record.`, remedy);
    }
    if (group.length < GROUP) continue;
    yield group;
    group = [];
  }
  if (group.length > 0) yield group;
  rmSync(path);
}
