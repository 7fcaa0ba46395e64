import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { TailraceError } from "../../../change/errors.js";
import { EventFlag, FLAGS_AT } from "../../../formats/binlog/event.js";
import { FIRST_OFFSET } from "../../binlog/position.js";
import { ByteStream } from "../byte-stream.js";
import { fileChunks } from "../chunks.js";
import { MAX_GZIP_LAYERS } from "../entries.js";
import { gunzip } from "../gunzip.js";
import { recognise } from "../recognise.js";

export interface NamedFile {
  path: string;
  label: string;
}

const SERVERS_NAME = /\.\d{6,}(\.gz)?$/;
/** Enough to tell what most files are. */
const HEAD_BYTES = 16 * 1024;

export async function unpacked(chunks: AsyncIterator<Buffer>, label: string): Promise<ByteStream> {
  let input = new ByteStream(chunks);
  for (let layers = 0; layers < MAX_GZIP_LAYERS && (await recognise(input)) === "gzip"; layers++)
    input = new ByteStream(gunzip(input, label));
  return input;
}

/** A file that cannot be read is `other`. Whoever reads it says why. */
async function kindOf({ path, label }: NamedFile): Promise<"binlog" | "relay log" | "empty" | "other"> {
  const chunks = fileChunks(path, label, HEAD_BYTES);
  try {
    const input = await unpacked(chunks, label);
    if ((await recognise(input)) !== "binlog") return input.ahead.length > 0 || input.fault ? "other" : "empty";
    await input.fill(FIRST_OFFSET + FLAGS_AT + 1);
    const isRelayLog = input.ahead[0] === 0xfe && (input.ahead[FIRST_OFFSET + FLAGS_AT] ?? 0) & EventFlag.relayLog;
    return isRelayLog ? "relay log" : "binlog";
  } finally {
    await chunks.return();
  }
}

/** The paths of a folder's binlogs or, if it has none, of its relay logs. A replica's data folder has both. */
export async function binlogsIn(folder: string, names: string[]): Promise<string[]> {
  const found: { path: string; kind: string }[] = [];
  for (const path of names.map((name) => join(folder, name))) {
    const entry = await stat(path).catch(() => undefined);
    if (!entry?.isFile()) continue;
    const kind = await kindOf({ path, label: path });
    // One that is named like the others and looks unlike them is damaged, and must not be passed over.
    if (kind.endsWith("log") || SERVERS_NAME.test(path)) found.push({ path, kind });
  }
  const sample = found.find(({ kind }) => kind === "binlog") ?? found.find(({ kind }) => kind === "relay log");
  const series = new Set(found.filter(({ kind }) => kind === sample?.kind).map(({ path }) => seriesOf(path)));
  return found.filter(({ path }) => series.has(seriesOf(path))).map(({ path }) => path);
}

export function seriesOf(name: string): string {
  return name.replace(SERVERS_NAME, "");
}

/** The files of a server's index. It may have been copied elsewhere together with them. */
export async function listedIn(index: string): Promise<string[]> {
  const lines = (await readFile(index, "utf8"))
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter(Boolean);
  if (!lines.every((line) => SERVERS_NAME.test(line))) return [index];
  return lines.map((line) => {
    const beside = join(dirname(index), basename(line));
    return existsSync(beside) ? beside : resolve(dirname(index), line);
  });
}

/** Refuses binlogs together with anything else. An empty file may be either. */
export async function areBinlogs(files: NamedFile[]): Promise<boolean> {
  let [binlog, other]: (NamedFile | undefined)[] = [];
  for (const file of files) {
    const kind = await kindOf(file);
    if (kind === "other" && !SERVERS_NAME.test(file.path)) other ??= file;
    else if (kind.endsWith("log")) binlog ??= file;
  }
  if (!binlog || !other) return binlog !== undefined;
  throw new TailraceError(
    "usage",
    `${binlog.label} is a MySQL binlog, and ${other.label} is not.`,
    "Give only binlogs or only oplog files.",
  );
}
