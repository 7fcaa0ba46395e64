import { counted, formatDecimalBytes } from "../change/units.js";
import { writeOutput } from "../drivers/stdout.js";
import { type ArchiveOptions, type ArchiveStatus, archive } from "../library/archive.js";
import { printNotice } from "./messages.js";
import { printable } from "./terminal.js";

const LINE_MS = 30_000;

function statusLine({ folder, start, end, endTime, bytes, files }: ArchiveStatus): string {
  if (end === null) return printable(`${folder}: nothing is archived yet.`);
  const range = `from ${start} to ${end}${endTime ? ` (${endTime})` : ""}`;
  return printable(`${folder}: ${formatDecimalBytes(bytes)} in ${counted(files, "file")}, ${range}.`);
}

export async function runArchive(
  source: string,
  folder: string,
  { json, ...flags }: Partial<ArchiveOptions> & { json?: boolean },
  signal: AbortSignal,
): Promise<void> {
  let toldAt = Number.NEGATIVE_INFINITY;
  const onProgress = (status: ArchiveStatus): void => {
    if (performance.now() - toldAt < LINE_MS) return;
    toldAt = performance.now();
    process.stderr.write(`Archiving to ${statusLine(status)}\n`);
  };
  const status = await archive({ ...flags, source, folder, signal, onProgress, onNotice: printNotice });
  await writeOutput(`${json ? JSON.stringify(status) : statusLine(status)}\n`);
}
