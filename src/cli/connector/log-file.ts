import { appendFileSync, existsSync, lstatSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileFailure } from "../../drivers/disk.js";
import { type ConnectorConfig, misconfigured } from "../../library/connector/config.js";

const DAY_MS = 86_400_000;
/** Its length, and how much of `2026-03-01_09-30-00` ends the name of an old file. */
const UNITS: Record<string, [milliseconds: number, characters: number]> = {
  S: [1000, 19],
  M: [60_000, 16],
  H: [3_600_000, 13],
  D: [DAY_MS, 10],
};

/** Local time, as `2026-03-01 09:30:00,000`. */
export function localTime(time: Date): string {
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, -1).replace("T", " ").replace(".", ",");
}

/** A log that rotates as Python's does, with the same names for its old files. */
export class LogFile {
  private readonly when: string;
  private readonly interval: number;
  private readonly backups: number;
  private begun: Date;

  constructor(
    private readonly path: string,
    { rotationWhen = "midnight", rotationInterval = 1, rotationBackups = 7 }: ConnectorConfig["logging"] & {},
  ) {
    this.when = rotationWhen.toUpperCase();
    this.interval = rotationInterval;
    this.backups = rotationBackups;
    if (!/^([SMHD]|MIDNIGHT|W[0-6])$/.test(this.when))
      throw misconfigured("logging.rotationWhen must be midnight, S, M, H, D, or one of W0 to W6.");
    if (this.when.startsWith("W") && rotationInterval !== 1)
      throw misconfigured("logging.rotationInterval must be 1 for a rotation by weekday.");
    try {
      appendFileSync(path, "");
      this.begun = statSync(path).mtime;
    } catch (error) {
      throw fileFailure(error, `the log file ${path}`);
    }
  }

  private endsAt(): number {
    const { begun, when, interval } = this;
    const [unit] = UNITS[when] ?? [];
    if (unit) return begun.getTime() + unit * interval;
    // W0 is Monday, and the file ends with that day.
    const days = when === "MIDNIGHT" ? interval : ((Number(when[1]) + 8 - begun.getDay()) % 7) + 1;
    return new Date(begun.getFullYear(), begun.getMonth(), begun.getDate() + days).getTime();
  }

  private rotate(now: Date): void {
    const { path } = this;
    const [, characters = 10] = UNITS[this.when] ?? [];
    const suffix = localTime(this.begun).slice(0, characters).replace(" ", "_").replaceAll(":", "-");
    this.begun = now;
    // Not a device such as /dev/stdout.
    if (!existsSync(path) || !lstatSync(path).isFile()) return;
    renameSync(path, `${path}.${suffix}`);
    const prefix = `${basename(path)}.`;
    const isOld = (name: string): boolean =>
      name.startsWith(prefix) && name.slice(prefix.length).replace(/\d/g, "0") === suffix.replace(/\d/g, "0");
    const old = readdirSync(dirname(path)).filter(isOld).sort();
    for (const name of this.backups > 0 ? old.slice(0, -this.backups) : []) rmSync(join(dirname(path), name));
  }

  write(line: string, now = new Date()): void {
    try {
      if (now.getTime() >= this.endsAt()) this.rotate(now);
      appendFileSync(this.path, `${line}\n`);
    } catch {
      // Losing the log's disk is no reason to stop replicating.
      process.stderr.write(`${line}\n`);
    }
  }
}
