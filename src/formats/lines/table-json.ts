import type { Origin } from "../../change/change.js";
import type { ColumnOrigin, Effect, RowChange, StatementChange } from "../../change/rows/change.js";
import type { Row } from "../../change/rows/row.js";
import type { Statement } from "../../change/rows/statement.js";
import type { Table } from "../../change/rows/table.js";
import { Phrase, TextBuffer } from "../bson/text-buffer.js";
import { cellJson, RowJson } from "./cells.js";
import { readableContext } from "./context.js";
import { LineHeads } from "./origin.js";

/** One thing that DDL does. The first of a statement's has the statement too. */
export interface DdlStep {
  readonly kind: "step";
  readonly op: "ddl";
  readonly ns: string;
  readonly origin: Origin;
  readonly effect: Effect | undefined;
  readonly statement?: Statement | undefined;
  readonly fillsFrom?: readonly string[] | undefined;
}

/** What is shown as one line. */
export type TableLine = RowChange | StatementChange | DdlStep;

/** A statement may name thousands of tables, so only its first step repeats it. */
export function stepsOf(
  { ns, origin, statement, fillsFrom }: Pick<DdlStep, "ns" | "origin" | "statement" | "fillsFrom">,
  effects: readonly Effect[],
): DdlStep[] {
  const [first, ...rest] = effects;
  return [
    { kind: "step", op: "ddl", ns: first?.ns ?? ns, origin, effect: first, statement, fillsFrom },
    ...rest.map((effect): DdlStep => ({ kind: "step", op: "ddl", ns: effect.ns, origin, effect })),
  ];
}

function members(object: Record<string, unknown>): string {
  const json = JSON.stringify(object).slice(1, -1);
  return json && `,${json}`;
}

/** A table's shape, with columns named where the type has their places. */
function shapeOf({ columns, key, indexes, foreignKeys }: Table): object {
  const named = (places: number[]) => places.map((place) => columns[place]?.name);
  return {
    columns,
    key: named(key),
    indexes: indexes.map((index) => ({ ...index, columns: named(index.columns) })),
    foreignKeys: foreignKeys.map((foreignKey) => ({ ...foreignKey, columns: named(foreignKey.columns) })),
  };
}

function columnOriginJson(origin: ColumnOrigin, before: Table): string {
  if ("kept" in origin) return JSON.stringify({ from: before.columns[origin.kept]?.name });
  return "filled" in origin ? `{"value":${cellJson(origin.filled)}}` : '{"computed":true}';
}

function effectJson(effect: Effect): string {
  const { action } = effect;
  switch (action) {
    case "create":
      return members({ action, like: effect.like, table: effect.table && shapeOf(effect.table) });
    case "alter": {
      const { before, table, columns, movesRows } = effect;
      const json = members({ action, movesRows: movesRows || undefined, table: table && shapeOf(table) });
      if (!before || !table) return json;
      const name = (place: number) => JSON.stringify(table.columns[place]?.name);
      return `${json},"oldRows":{${columns.map((origin, place) => `${name(place)}:${columnOriginJson(origin, before)}`)}}`;
    }
    default:
      return members({ ...effect, ns: undefined, databaseCollation: undefined });
  }
}

function sqlJson({ text, bytes }: Statement): string {
  const json = `,"sql":${JSON.stringify(text)}`;
  return bytes.equals(Buffer.from(text)) ? json : `${json},"sqlBytes":${cellJson(bytes)}`;
}

function statementJson({ statement, writes, reads, functions, triggers }: StatementChange): string {
  const context = readableContext(statement.context);
  return sqlJson(statement) + members({ context, writes, reads, functions, triggers });
}

const KEY = new Phrase(',"key":');
const BEFORE = new Phrase(',"before":');
const AFTER = new Phrase(',"after":');
const OPENING = new Phrase('{"op":"');

function writeRow(out: TextBuffer, { table, before, after }: RowChange): void {
  const rows = RowJson.of(table);
  if (table.key.length > 0) rows.write(out, KEY, (before ?? after) as Row, table.key);
  if (before) rows.write(out, BEFORE, before);
  if (!after) return;
  rows.write(out, AFTER, after);
  const patch = rows.patch(after);
  if (patch) out.text(`,"patch":${patch}`);
}

function stepJson({ effect, statement, fillsFrom }: DdlStep): string {
  return (effect ? effectJson(effect) : "") + members({ fillsFrom }) + (statement ? sqlJson(statement) : "");
}

/** Writes the changes of tables as the lines of `log --format json` and of a `jsonl:` target. */
export class TableJsonLines {
  private readonly heads = new LineHeads();
  /** What follows `op` in the lines of this namespace and origin. */
  private readonly head = new TextBuffer();
  private ns: string | undefined;
  private origin: Origin | undefined;
  private readonly scratch = new TextBuffer();

  write(out: TextBuffer, change: TableLine): void {
    const { op, ns, origin } = change;
    if (origin !== this.origin || ns !== this.ns) {
      this.head.cut(0);
      this.head.text(`"${this.heads.members(ns, origin)}`);
      this.ns = ns;
      this.origin = origin;
    }
    out.phrase(OPENING);
    out.ascii(op);
    out.include(this.head);
    if (change.kind === "row") writeRow(out, change);
    else out.text(change.kind === "step" ? stepJson(change) : statementJson(change));
    out.ascii("}");
  }

  line(change: TableLine): string {
    this.scratch.cut(0);
    this.write(this.scratch, change);
    return this.scratch.take();
  }
}
