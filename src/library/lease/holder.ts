import { randomUUID } from "node:crypto";
import { readFileSync, readlinkSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { TailraceError } from "../../change/errors.js";
import { hasFormat, isNumber, isText, objectIn, requireKnownFormat, withFields } from "../../change/stored-format.js";
import { readIfThere, replaceFile } from "../../drivers/small-file.js";

const FORMAT = 1;

/** What a lease says. It is stored as JSON, and is empty text once it is given back. */
export interface Holder {
  format: number;
  /** One for each lease that a process takes. */
  run: string;
  folder: string;
  host: string;
  pid: number;
  /** Processes with the same one can see each other. */
  machine: string | undefined;
  /** A repair, which makes way for any sync. */
  yields?: boolean | undefined;
  /** Rises with each renewal, so that no two clocks need agree. */
  beat?: number;
}

const isHolder = withFields({ format: isNumber, run: isText, folder: isText, host: isText, pid: Number.isInteger });

/** It moves with the folder, to another path or host, but a copy of the folder gets another. */
function folderIdentity(folder: string): string {
  const path = join(folder, "identity");
  if (!readIfThere(path)) replaceFile(path, randomUUID());
  return `${readIfThere(path)}:${statSync(path, { bigint: true }).ino}`;
}

/** A host's name would not do: containers can share one, and yet number their processes apart. */
function machineIdentity(): string | undefined {
  try {
    return `${readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim()} ${readlinkSync("/proc/self/ns/pid")}`;
  } catch {
    return undefined;
  }
}

/** The state folder is locked. */
export function newHolder(folder: string, yields: boolean): Holder {
  const place = { host: hostname(), pid: process.pid, machine: machineIdentity() };
  return { format: FORMAT, run: randomUUID(), folder: folderIdentity(folder), ...place, yields: yields || undefined };
}

/** A lease of a later release may have a longer term, so it cannot be waited out. */
export function readHolder(text: string, target: string): Holder {
  const holder = objectIn<Holder>(text);
  if (holder && hasFormat(holder)) requireKnownFormat(`The lease in ${target}`, holder.format, FORMAT);
  if (holder && isHolder(holder)) return holder;
  const remedy = "Make sure that no process runs this pipeline, then delete its lease in the target.";
  throw new TailraceError("stopped", `The lease in ${target} is damaged.`, remedy);
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Whether there is no need to wait for this holder's lease to run out. */
export function isOutOfTheWay(other: Holder, self: Holder): boolean {
  if (other.folder === self.folder || (other.yields && !self.yields)) return true;
  return self.machine !== undefined && other.machine === self.machine && hasEnded(other.pid);
}
