import type { Cell } from "./row.js";
import type { Table } from "./table.js";

/** A cell as plain JSON, with a letter for its type. */
export function defaultText(cell: Cell): string | null {
  if (cell === null) return null;
  return typeof cell === "object" ? `x${cell.toString("hex")}` : `${(typeof cell).charAt(0)}${cell}`;
}

export function cellOfText(stored: string | null): Cell {
  if (stored === null) return null;
  const [type, text] = [stored[0], stored.slice(1)];
  if (type === "x") return Buffer.from(text, "hex");
  if (type === "b") return BigInt(text);
  return type === "n" ? Number(text) : text;
}

/** What a new row holds in a column that a MINIMAL image leaves out, if that is known. */
export function defaultOf(
  { columns, defaults }: Pick<Table, "columns" | "defaults">,
  column: number,
): Cell | undefined {
  const stored = defaults?.[column];
  // A primary key makes its columns NOT NULL after they are defined.
  if (typeof stored !== "string") return columns[column]?.nullable ? stored : undefined;
  return cellOfText(stored);
}
