// A target that keeps each record as a JSON file, in a folder for each namespace.
//
//   RECORDS=./records tailrace sync mongodb://localhost module:./folder-target.js
import { createHash } from "node:crypto";
import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { EJSON } from "bson";

// Names and keys are users' text, so neither goes into a path as it is.
const folderOf = (ns) => join(process.env.RECORDS ?? "records", encodeURIComponent(ns));
const fileOf = (ns, id) => join(folderOf(ns), `${createHash("sha256").update(id).digest("hex")}.json`);

export async function upsert({ ns, id, document }) {
  const unfinished = join(folderOf(ns), ".unfinished");
  await mkdir(folderOf(ns), { recursive: true });
  await writeFile(unfinished, EJSON.stringify(document, { relaxed: false }));
  await rename(unfinished, fileOf(ns, id));
}

export async function remove({ ns, id }) {
  await rm(fileOf(ns, id), { force: true });
}

export async function command({ ns, action }) {
  if (action === "drop") await rm(folderOf(ns), { recursive: true, force: true });
}

export async function holdsData(ns) {
  return (await readdir(folderOf(ns)).catch(() => [])).length > 0;
}
