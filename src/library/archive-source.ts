import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { SourceContext } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import { pause } from "../pipeline/pause.js";
import { MANIFEST, type Manifest, readManifest, segmentNumbers } from "../relay/layout.js";
import { type Growth, RecordingReader } from "../relay/reader.js";
import type { SourceConnector } from "./adapters.js";

/** The folder may be on another machine, where changes are not announced. */
const POLL_MS = 25;

const poll: Growth = async (signal) => void (await pause(POLL_MS, signal));

function archiveConnector(folder: string, manifest: Manifest, context: SourceContext): SourceConnector {
  const { kind, source: deployment } = manifest;
  const recording = new RecordingReader(`The archive ${folder}`, folder, manifest, context.follows ? poll : undefined);
  const connect: SourceConnector["connect"] = async () => {
    if (kind === "binlog")
      return (await import("../sources/recorded/archived-binlog.js")).archivedBinlog(recording, deployment, context);
    const { archivedOplog } = await import("../sources/recorded/archived-oplog.js");
    return archivedOplog(recording, { isSharded: kind === "shards", deployment }, context);
  };
  const holds = kind === "binlog" ? "tables" : "documents";
  return { isLive: false, grows: recording.isFollowed, holds, connect, release: () => {} };
}

function isFolder(name: string): boolean {
  try {
    return statSync(name).isDirectory();
  } catch {
    // Whoever reads it as a file says what is wrong.
    return false;
  }
}

export function isArchive(name: string): boolean {
  return isFolder(name) && (existsSync(join(name, MANIFEST)) || segmentNumbers(name).length > 0);
}

/** The source, if the names are that of an archive. */
export function archiveAmong(names: string[], context: SourceContext): SourceConnector | undefined {
  const folder = names.find(isArchive);
  if (folder === undefined) return undefined;
  if (names.length > 1)
    throw new TailraceError("usage", `${folder} is an archive, and is read by itself.`, "Give only that.");
  const manifest = readManifest(folder);
  if (manifest) return archiveConnector(folder, manifest, context);
  throw new TailraceError(
    "usage",
    `The archive ${folder} lacks its ${MANIFEST}.`,
    "Put it back, or name the log's files themselves.",
  );
}
