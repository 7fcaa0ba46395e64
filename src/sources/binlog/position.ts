import { basename } from "node:path";
import type { Position } from "../../change/position.js";

/** Where the first event of a file is. */
export const FIRST_OFFSET = 4;

export interface Place {
  file: string;
  offset: number;
}

/** Later than every place in every log. */
export const AFTER_ALL: Position = "end";

export function toPosition(file: string, offset: number): Position {
  return `${file}:${offset}`;
}

export function toPlace(position: Position): Place {
  const colon = position.lastIndexOf(":");
  return { file: position.slice(0, colon), offset: Number(position.slice(colon + 1)) };
}

/** What positions call the file at a path. */
export function fileName(path: string): string {
  return basename(path).replace(/(\.gz)+$/i, "");
}

/** The 12 of `binlog.000012`, or NaN. It may outgrow its six digits. */
export function fileNumber(file: string): number {
  return Number(/\.(\d+)$/.exec(file)?.[1]);
}

export function nextFile(file: string): string {
  return file.replace(/(?<=\.)\d+$/, (digits) => String(Number(digits) + 1).padStart(digits.length, "0"));
}

export function compareFiles(a: string, b: string): number {
  return fileNumber(a) - fileNumber(b) || a.localeCompare(b, "en", { numeric: true });
}

/** Orders two positions of one server's log. */
export function comparePositions(a: Position, b: Position, orderFiles = compareFiles): number {
  if (a === AFTER_ALL || b === AFTER_ALL) return Number(a === AFTER_ALL) - Number(b === AFTER_ALL);
  const [first, second] = [toPlace(a), toPlace(b)];
  return first.file === second.file ? first.offset - second.offset : orderFiles(first.file, second.file);
}
