import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { Reporter } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import { newerFormat } from "../../change/stored-format.js";
import { fileFailure } from "../../drivers/disk.js";
import { readIfThere, replaceFile } from "../../drivers/small-file.js";
import { Sqlite } from "../../drivers/sqlite/database.js";
import type { Inbox, Repair, Request } from "../../pipeline/mending/port.js";
import { pause } from "../../pipeline/pause.js";
import { pathOf } from "../../targets/path.js";
import { namesFile, parseAddress, schemeOf } from "../address.js";

const FORMAT = 1;
const REQUEST = `.request${FORMAT}`;
const POLL_MS = 200;
/** Someone who only looks whether the lane is there holds its lock for an instant. */
const LOCK_WAIT_MS = 5000;

/** Names the folder in which the lane of this pipeline and target takes requests. */
export function laneOf(name: string, label: string): string {
  const place = namesFile(schemeOf(label)) ? pathOf(parseAddress(label)) : label;
  return createHash("sha256").update(`${name}\n${place}`).digest("hex").slice(0, 16);
}

export const inboxPath = (stateFolder: string, lane: string): string => join(stateFolder, "repairs", lane);

/** A request is a file, and its removal is the answer. The lane holds a lock here for as long as it runs. */
export class FolderInbox implements Inbox {
  private readonly lock: Sqlite | undefined;
  private requests = new Map<string, Request>();
  private listedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly folder: string,
    private readonly reporter: Reporter,
  ) {
    try {
      mkdirSync(folder, { recursive: true });
    } catch (error) {
      throw fileFailure(error, folder);
    }
    this.lock = Sqlite.exclusive(join(folder, "lock"), LOCK_WAIT_MS);
  }

  pending(): Request[] {
    if (performance.now() - this.listedAt >= POLL_MS) this.list();
    return [...this.requests.values()];
  }

  private list(): void {
    this.listedAt = performance.now();
    // The state folder may be lost at any time.
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    const known = this.requests;
    this.requests = new Map();
    for (const name of names) {
      const format = Number(/\.request(\d+)$/.exec(name)?.[1]);
      if (format > FORMAT) this.decline(name, format);
      const request = format === FORMAT && (known.get(name) ?? this.read(name));
      if (request) this.requests.set(name, request);
    }
  }

  /** It is left unanswered. A repair that cannot be read is no reason to stop the pipeline. */
  private decline(name: string, format: number): void {
    const { message, remedy } = newerFormat(`The request ${join(this.folder, name)}`, format, FORMAT);
    this.reporter.warn(`${message} ${remedy}`);
  }

  private read(name: string): Request | undefined {
    const path = join(this.folder, name);
    const text = readIfThere(path);
    if (text === undefined) return undefined;
    const answer = (): void => {
      this.requests.delete(name);
      rmSync(path, { force: true });
    };
    try {
      return { work: deserialize(Buffer.from(text, "base64")), answer };
    } catch {
      throw new TailraceError("usage", `The request in ${path} is damaged.`, "Remove it, and verify again.");
    }
  }

  close(): void {
    this.lock?.close();
  }
}

export function isAttended(folder: string): boolean {
  const path = join(folder, "lock");
  if (!existsSync(path)) return false;
  const lock = Sqlite.exclusive(path, POLL_MS);
  lock?.close();
  return !lock;
}

/** Hands the work to the lane that attends this folder. Tells whether it was done before the lane went away. */
export async function ask(folder: string, work: Repair[], signal: AbortSignal): Promise<boolean> {
  const path = join(folder, randomUUID() + REQUEST);
  replaceFile(path, serialize(work).toString("base64"));
  try {
    while (existsSync(path) && !signal.aborted && isAttended(folder)) await pause(POLL_MS, signal);
    return !existsSync(path) && existsSync(folder);
  } finally {
    rmSync(path, { force: true });
  }
}
