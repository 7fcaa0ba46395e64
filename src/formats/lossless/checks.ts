// A record's changes are used long after it is decoded, so whatever they rely on is checked first.

import type { Origin } from "../../change/change.js";
import type { Table } from "../../change/rows/table.js";
import { isText } from "../../change/stored-format.js";
import { isInstant } from "../../change/units.js";
import type { WireCell } from "./cells.js";

export function ensure(holds: unknown, what: string): asserts holds {
  if (!holds) throw new Error(`${what} is malformed`);
}

export function soundOrigin(origin: Origin | undefined): Origin {
  ensure(origin && isText(origin.position) && isInstant(origin.time) && isText(origin.transaction ?? ""), "an origin");
  return origin;
}

export function soundTable(table: Table): Table {
  const { columns, key, indexes, foreignKeys } = table;
  ensure([columns, key, indexes, foreignKeys].every(Array.isArray), "its table");
  ensure(
    columns.every(({ name, type }) => isText(name) && isText(type)),
    "a column",
  );
  ensure(
    key.every((place) => typeof place === "number" && place in columns),
    "its key",
  );
  return table;
}

function isCell(cell: WireCell): boolean {
  if (!Array.isArray(cell)) return cell === null || isText(cell) || Number.isFinite(cell);
  if (cell[0] === "integer") return isText(cell[1]) && /^-?\d{1,20}$/.test(cell[1]);
  if (cell[0] === "bytes") return isText(cell[1]);
  if (cell[0] === "text") return isText(cell[1]) && isText(cell[2]);
  if (cell[0] === "patch") return cell[1].every(({ op, path, value = "" }) => [op, path, value].every(isText));
  return cell.length === 0 || cell[0] === "-0";
}

export function soundCells(cells: WireCell[], { columns }: Table): WireCell[] {
  ensure(Array.isArray(cells) && cells.length === columns.length && cells.every(isCell), "a row");
  return cells;
}
