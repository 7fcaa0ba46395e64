import type { Effect, RowChange, StatementChange } from "../../change/rows/change.js";
import { type Cell, cellsText, type Row } from "../../change/rows/row.js";
import type { Table } from "../../change/rows/table.js";
import { readableContext } from "./context.js";
import type { DdlStep, TableLine } from "./table-json.js";

function show(cell: Cell): string {
  return cell === null ? "NULL" : Object.is(cell, -0) ? "-0" : cellsText([cell]);
}

/** As in `id=1, name="Ann"`. */
export function describeCells(table: Table, row: Row, columns: Iterable<number> = table.columns.keys()): string {
  const parts: string[] = [];
  for (const column of columns) {
    const cell = row.cell(column);
    if (cell !== undefined) parts.push(`${table.columns[column]?.name}=${show(cell)}`);
  }
  return parts.join(", ");
}

function changedColumns(table: Table, before: Row, after: Row): string[] {
  return table.columns.flatMap(({ name }, column) => {
    const [old, cell] = [before.cell(column), after.cell(column)];
    if (cell === undefined) {
      const steps = after.jsonPatch?.(column)?.steps ?? [];
      return steps.map(({ op, path, value }) => `${op} ${name}->'${path}'${value === undefined ? "" : ` = ${value}`}`);
    }
    const [was, now] = [old === undefined ? undefined : show(old), show(cell)];
    return was === now ? [] : `set ${name} = ${now}${was === undefined ? "" : ` (was ${was})`}`;
  });
}

function describeRow({ table, before, after }: RowChange): string {
  if (!before || !after) return describeCells(table, (before ?? after) as Row);
  const which = describeCells(table, before, table.key.length > 0 ? table.key : undefined);
  return `${which}  ${changedColumns(table, before, after).join(", ") || "no change"}`;
}

const oneLine = (sql: string): string => sql.trim().replace(/[\t\r\n]\s*/g, " ");

function describeStatement({ statement, functions, triggers }: StatementChange): string {
  const { variables = {}, ...settings } = readableContext(statement.context);
  const context = [
    ...Object.entries(settings).map(([name, value]) => `${name}=${value}`),
    ...Object.entries(variables).map(([name, literal]) => `@${name}=${literal}`),
  ];
  const hidden = [
    ...functions.map((name) => `calls the function ${name}`),
    ...triggers.map((name) => `fires the trigger ${name}`),
  ];
  const note = hidden.length > 0 ? `  note: ${hidden.join(" and ")}, whose writes the log does not hold` : "";
  return `${oneLine(statement.text)}${note}  [${context.join(" ")}]`;
}

function describeEffect(effect: Effect): string {
  if (effect.action === "rename") return `rename to ${effect.to}`;
  if (effect.action === "unknown") return `not understood (${effect.reason})`;
  const words = effect.action.replace("Database", " database");
  return "program" in effect ? words.replace("Program", ` ${effect.program}`) : words;
}

function describeStep({ effect, statement }: DdlStep): string {
  return [effect && describeEffect(effect), statement && oneLine(statement.text)].filter(Boolean).join(": ");
}

/** What a change of a table does, in words. */
export function describeTableLine(line: TableLine): string {
  if (line.kind === "row") return describeRow(line);
  return line.kind === "step" ? describeStep(line) : describeStatement(line);
}
