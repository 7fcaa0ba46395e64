import type { Document } from "bson";
import type { Reporter } from "../change/context.js";
import type { Cell, Row } from "../change/rows/row.js";
import type { Column } from "../change/rows/table.js";
import { CellLeaf } from "./cell-leaf.js";
import { warnOfDoubts } from "./doubts.js";
import { shapeFields } from "./fields.js";
import { liftedCell } from "./lift.js";
import type { TablePlan } from "./table-plan.js";
import { isUnchanged, nodeOf, transformed } from "./transform.js";
import { type Leaf, type Members, type Node, toJsonText } from "./tree.js";

function cellType({ type }: Column): string {
  if (type === "bigint" || type === "bit") return "bigint";
  if (/int$|^(float|double|year)$/.test(type)) return "number";
  return /blob$|binary$|^(geometry|vector)$/.test(type) ? "Buffer" : "string";
}

function checkedCell(column: Column, value: unknown): Cell {
  if (value === null || value === undefined) return null;
  const type = Buffer.isBuffer(value) ? "Buffer" : typeof value;
  if (type !== cellType(column)) throw new Error(`${column.name} must be a ${cellType(column)} or null`);
  if (type === "number" && !(/float|double/.test(column.type) ? Number.isFinite : Number.isInteger)(value))
    throw new Error(`${column.name} is a ${column.type}, and cannot hold the number that it was given`);
  return value as Cell;
}

/** A table's columns are fixed, so a new field must be one that `columns` lifts. */
function readResult(result: Document, { source, shape }: TablePlan, row: Row): Members {
  const record: Members = new Map();
  for (const [place, column] of source.columns.entries()) {
    const given = Object.hasOwn(result, column.name) ? result[column.name] : undefined;
    const isKey = source.key.includes(place);
    if (isKey && given !== undefined && !isUnchanged(row.cell(place), given))
      throw new Error(`it may not change ${column.name}, which is part of the key`);
    record.set(column.name, new CellLeaf(column, isKey ? (row.cell(place) as Cell) : checkedCell(column, given)));
  }
  for (const [name, value] of Object.entries(result)) {
    if (record.has(name) || value === undefined) continue;
    if (!shape.columns.some(({ path }) => path[0] === name))
      throw new Error(`${name} is not a column; give it a type under "columns"`);
    record.set(name, nodeOf(value));
  }
  return record;
}

function cellOf(node: Node | undefined, column: Column): Cell {
  if (!node) return null;
  if (node instanceof CellLeaf) return node.cell;
  return column.type === "json" ? toJsonText(node) : ((node as Leaf).scalar() as string);
}

/** The cells of a whole row as the target is to have them, or nothing if it is left out. */
export async function shapedCells(
  row: Row,
  plan: TablePlan,
  ns: string,
  reporter: Reporter,
): Promise<Cell[] | undefined> {
  const { source, shape, table, places } = plan;
  const named = <Value>(convert: (cell: Cell, column: Column) => Value): [string, Value][] =>
    source.columns.map((column, place) => [column.name, convert(row.cell(place) as Cell, column)]);
  let record: Members | undefined = new Map(named((cell, column) => new CellLeaf(column, cell)));
  warnOfDoubts(record, shape, reporter);
  if (shape.where && !shape.where.holds(record)) return undefined;
  if (shape.transform) {
    const given = Object.fromEntries(named((cell) => (Buffer.isBuffer(cell) ? Buffer.from(cell) : cell)));
    record = await transformed(shape.transform, given, shape.sourceNs, (result) => readResult(result, plan, row));
    if (!record) return undefined;
  }
  shapeFields(
    record,
    shape,
    source.key.map((place) => source.columns[place]?.name as string),
  );
  return [
    ...table.columns.slice(0, places.length).map((column) => cellOf(record.get(column.name), column)),
    ...shape.columns.map((lift) => liftedCell(record, lift, ns, reporter)),
    ...(shape.keepDeleted ? [null] : []),
  ];
}
