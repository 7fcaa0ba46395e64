import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { TailraceError } from "../../change/errors.js";
import { fileFailure } from "../../drivers/disk.js";
import { ScratchFile } from "../../drivers/scratch-file.js";
import { binlogsIn, listedIn } from "./binlog/find.js";

/** A regular file that can be read more than once. */
export interface Input {
  path: string;
  /** Its name in messages. */
  label: string;
  release?(): void;
}

const OPLOG_FILE = /\.(bson|jsonl?|ndjson|txt)(\.gz)?$/i;
const isBson = (name: string): boolean => /\.bson(\.gz)?$/i.test(name);
const DUMPED_OPLOG = /^oplog(\.rs)?\.bson(\.gz)?$/;

const regular = (path: string): Input => ({ path, label: path });

/** A pipe is kept in a scratch file, since each target reads the source by itself. */
async function spool(stream: AsyncIterable<Buffer>, label: string, scratchFolder: string): Promise<Input> {
  const file = new ScratchFile(scratchFolder);
  for await (const bytes of stream) file.append(bytes);
  return { path: `/dev/fd/${file.descriptor}`, label, release: () => file.close() };
}

/** A folder's binlogs, the oplog of a mongodump folder, or else every file in a folder that may be one. */
async function inFolder(folder: string): Promise<string[]> {
  const names = (await readdir(folder)).sort(new Intl.Collator("en", { numeric: true }).compare);
  const binlogs = await binlogsIn(folder, names);
  // Dumps among them are kept, so that the mixture is refused.
  if (binlogs.length > 0) return [...binlogs, ...names.filter(isBson).map((name) => join(folder, name))];
  const dumped = names.filter((name) => DUMPED_OPLOG.test(name));
  if (dumped.length === 0 && names.includes("local")) return inFolder(join(folder, "local"));
  const isDump = names.some((name) => /(^prelude|\.metadata)\.json/.test(name)) || (await holdsFolder(folder, names));
  const chosen = isDump && dumped.length > 0 ? dumped : names.filter((name) => !isDump && OPLOG_FILE.test(name));
  if (chosen.length > 0) return chosen.map((name) => join(folder, name));
  throw new TailraceError(
    "usage",
    `The folder ${folder} holds no oplog file and no binlog, or holds other folders too.`,
    "Name the files themselves, or dump with `mongodump --oplog`.",
  );
}

async function holdsFolder(folder: string, names: string[]): Promise<boolean> {
  const kinds = await Promise.all(names.map((name) => stat(join(folder, name))));
  return kinds.some((kind) => kind.isDirectory());
}

/** Turns the names of files, folders, pipes and `-` into regular files. */
export async function openInputs(names: string[], scratchFolder: string): Promise<Input[]> {
  const inputs: Input[] = [];
  for (const name of names) {
    try {
      const kind = name === "-" ? undefined : await stat(name);
      if (!kind) inputs.push(await spool(process.stdin, "standard input", scratchFolder));
      else if (kind.isFile() && name.endsWith(".index")) inputs.push(...(await listedIn(name)).map(regular));
      else if (kind.isFile()) inputs.push(regular(name));
      else if (kind.isDirectory()) inputs.push(...(await inFolder(name)).map(regular));
      else inputs.push(await spool(createReadStream(name), name, scratchFolder));
    } catch (error) {
      for (const input of inputs) input.release?.();
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw fileFailure(error, name);
      throw new TailraceError(
        "usage",
        `There is no file ${name}.`,
        "Give an oplog or binlog file, or a mongodb:// or mysql:// address.",
      );
    }
  }
  return inputs;
}
