import stringWidth from "string-width";
import { writeOutput } from "../drivers/stdout.js";
import { type Paint, painterFor, printable, track } from "./terminal.js";

const EIGHTHS = ["", ..."▏▎▍▌▋▊▉"];

export const paint: Paint = painterFor(process.stdout);

/** Indented columns. `align` has `l` or `r` for each. Cells must be printable already. */
export function table(align: string, rows: string[][]): string[] {
  const widths = [...align].map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? "")), 0),
  );
  const padded = (cell: string, column: number): string => {
    const room = " ".repeat((widths[column] ?? 0) - stringWidth(cell));
    return align[column] === "r" ? room + cell : cell + room;
  };
  return rows.map((row) => `  ${row.map(padded).join("  ")}`.trimEnd());
}

export function headings(...names: string[]): string[] {
  return names.map((name) => name && paint("dim", name));
}

/** Anything above zero shows. */
export function bar(share: number, width: number): string {
  if (!(share > 0)) return "";
  const eighths = Math.max(1, Math.round(Math.min(1, share) * width * 8));
  return paint("cyan", "█".repeat(eighths >> 3) + EIGHTHS[eighths % 8]);
}

/** The same, on a track of the full width. */
export function gauge(share: number, width: number): string {
  const filled = share > 0 ? Math.max(1, Math.round(Math.min(1, share) * width)) : 0;
  return track(paint, filled, width);
}

export function percent(share: number): string {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;
}

export function clockTime(iso: string): string {
  return iso.replace("T", " ").replace(/\.\d+Z$/, "");
}

/** The result as JSON, or its sections with an empty line between them. */
export function printReport(result: object, json: boolean | undefined, sections: () => string[][]): Promise<void> {
  if (json) return writeOutput(`${printable(JSON.stringify(result))}\n`);
  const texts = sections().flatMap((lines) => (lines.length > 0 ? lines.join("\n") : []));
  return writeOutput(`${texts.join("\n\n")}\n`);
}
