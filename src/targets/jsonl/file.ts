import { existsSync } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import type { Address, TargetContext } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { StateChanges, Target } from "../../change/target.js";
import { fileFailure } from "../../drivers/disk.js";
import { Sqlite } from "../../drivers/sqlite/database.js";
import { pathOf } from "../path.js";
import { SqliteDialect } from "../sql/sqlite/dialect.js";
import { State } from "../sql/state.js";
import { LinesTarget } from "./lines-target.js";

export { openLease } from "../file-lease.js";

const LENGTH = ":length";
/** `LENGTH CHECKSUM`, of the bytes just before that length. Older releases do not keep it up. */
const END = ":end";
const END_BYTES = 4096;
const LOCK_WAIT_MS = 1000;

/**
 * A file of JSON lines. Its state is in a small SQLite file beside it, and includes its length: what lies beyond that
 * was never committed, and is cut off.
 */
class JsonlFile extends LinesTarget {
  protected readonly canEmpty = true;
  private readonly state: State;
  private file: FileHandle | undefined;
  private length = 0;
  private committedLength = 0;
  /** The file has lines of unknown origin. */
  private isForeign = false;
  /** What was committed is not where it was, so nothing may be cut off or added. */
  private isChanged = false;

  constructor(
    private readonly path: string,
    private readonly sidecar: Sqlite,
    context: TargetContext,
  ) {
    super(context.reporter);
    this.state = new State(new SqliteDialect(sidecar), context.name);
  }

  private async onFile<T>(work: (file: FileHandle) => Promise<T>): Promise<T> {
    try {
      this.file ??= await open(this.path, "a+");
      return await work(this.file);
    } catch (error) {
      throw fileFailure(error, this.path);
    }
  }

  async readState(): Promise<Map<string, string>> {
    // Removing the file starts over, as it does with a SQLite target.
    if (!existsSync(this.path)) await this.state.erase();
    const other = await this.state.otherPipeline();
    if (other === undefined) return this.state.read();
    const remedy = "Give each pipeline a file of its own.";
    throw new TailraceError("usage", `${this.path} is written by the pipeline "${other}".`, remedy);
  }

  async takeOver(): Promise<void> {
    const { size } = await this.onFile((file) => file.stat());
    const stored = await this.state.get(LENGTH);
    this.isForeign = stored === undefined && size > 0;
    this.length = this.committedLength = Number(stored ?? size);
    const end = await this.state.get(END);
    this.isChanged = end?.startsWith(`${this.length} `) === true && end !== (await this.end());
    if (size > this.length && !this.isChanged) await this.onFile((file) => file.truncate(this.length));
    await this.state.takeOver();
  }

  private async end(): Promise<string> {
    const bytes = Buffer.alloc(Math.min(END_BYTES, this.length));
    await this.onFile((file) => file.read(bytes, 0, bytes.length, this.length - bytes.length));
    return `${this.length} ${crc32(bytes)}`;
  }

  private async requireWhole(): Promise<void> {
    const size = (await stat(this.path).catch(() => undefined))?.size ?? 0;
    if (size === this.length && !this.isChanged) return;
    throw new TailraceError(
      "stopped",
      `${this.path} has ${size === this.length ? "other" : size} bytes where Tailrace wrote ${this.length}: something else has changed it.`,
      "Put the file back as it was, or remove it to start over.",
    );
  }

  protected async append(text: string): Promise<void> {
    await this.requireWhole();
    const bytes = Buffer.from(text);
    await this.onFile((file) => file.appendFile(bytes));
    this.length += bytes.length;
  }

  protected async isNew(): Promise<boolean> {
    return this.length === 0;
  }

  async holdsData(): Promise<boolean> {
    return this.isForeign;
  }

  async clear(): Promise<void> {
    await this.state.commit(new Map([[LENGTH, "0"]]));
    await this.onFile((file) => file.truncate(0));
    this.length = this.committedLength = 0;
    this.isForeign = this.isChanged = false;
  }

  async commit(state: StateChanges): Promise<void> {
    const changes = new Map([...state, [LENGTH, String(this.length)]]);
    if (this.length !== this.committedLength) {
      await this.onFile((file) => file.datasync());
      // If another file has taken the name, the lines have gone to one that nobody reads.
      await this.requireWhole();
      changes.set(END, await this.end());
    }
    await this.state.commit(changes);
    this.committedLength = this.length;
  }

  async close(): Promise<void> {
    await this.file?.close();
    this.sidecar.close();
  }
}

export function sidecarOf(path: string): string {
  return join(dirname(path), `_tailrace.${basename(path)}.state`);
}

export async function requireRegular(path: string): Promise<void> {
  if ((await stat(path).catch(() => undefined))?.isFile() !== false) return;
  throw new TailraceError("usage", `${path} is not a regular file.`, "Give a file, or - for standard output.");
}

export async function connect(address: Address, context: TargetContext): Promise<Target> {
  const path = pathOf(address);
  await requireRegular(path);
  const sidecar = Sqlite.exclusive(sidecarOf(path), LOCK_WAIT_MS);
  if (sidecar) return new JsonlFile(path, sidecar, context);
  throw new TailraceError(
    "stopped",
    `Another sync is writing ${path}.`,
    "Stop that one, or give this one another file. `tailrace status --state DIR` shows how it is doing.",
  );
}
