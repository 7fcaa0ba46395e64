import type { Cell } from "../../change/rows/row.js";
import type { Table } from "../../change/rows/table.js";
import type { LoggedRow } from "../binlog/rows/logged-row.js";
import type { RowsEvent } from "../binlog/rows/rows-event.js";
import type { TableMap } from "../binlog/rows/table-map.js";
import { type Bytes, tableName } from "./text.js";
import { type ColumnStyle, patchCalls, styleOf } from "./values.js";

interface ColumnLines {
  start: Bytes;
  show: ColumnStyle[2];
  end: (cell?: Cell) => Bytes;
  whenNull: Bytes;
}

const VERBS = { insert: "INSERT INTO", update: "UPDATE", delete: "DELETE FROM" };

/** The `###` lines of one table. They show what the log holds, and use no knowledge of the table's definition. */
export class VerboseRows {
  /** Under this shape numbers are signed, members are numbers, and strings stay bytes. */
  private readonly bare: Table;
  private readonly columns: ColumnLines[];
  private readonly name: Bytes;

  constructor(
    private readonly map: TableMap,
    database: string,
    withTypes: boolean,
  ) {
    this.name = tableName(database, map.name);
    const columns = map.columns.map(({ nullable }, i) => ({ name: `@${i + 1}`, type: "blob" as const, nullable }));
    this.bare = { columns, key: [], indexes: [], foreignKeys: [] };
    this.columns = map.columns.map((logged, i) => {
      const [type, meta, show] = styleOf(logged, map.format.isMariadb);
      const start = `###   @${i + 1}=`;
      const note = (name: string, isNull: number) =>
        withTypes ? ` /* ${name} meta=${meta} nullable=${Number(logged.nullable)} is_null=${isNull} */\n` : "\n";
      const usual = note(type, 0);
      const end = type === "VECTOR" ? (cell?: Cell) => note(`VECTOR(${(cell as Buffer).length >> 2})`, 0) : () => usual;
      return { start, show, end, whenNull: `${start}NULL${note(type, 1)}` };
    });
  }

  lines(event: RowsEvent): { text: Bytes; count: number } {
    const rows = event.rows(this.map, this.bare);
    const head = `### ${VERBS[event.op]} ${this.name}\n`;
    let text = "";
    for (const { before, after } of rows) {
      if (!before && after?.start === after?.end) {
        text += `${head.slice(0, -1)} VALUES ()\n`;
        continue;
      }
      text += head;
      if (before) text += `### WHERE\n${this.image(before)}`;
      if (after) text += `### SET\n${this.image(after)}`;
    }
    return { text, count: rows.length };
  }

  private image(row: LoggedRow): Bytes {
    let text = "";
    for (let i = 0; i < this.columns.length; i++) {
      const { start, show, end, whenNull } = this.columns[i] as ColumnLines;
      const cell = row.cell(i);
      if (cell !== undefined) text += cell === null ? whenNull : start + show(cell) + end(cell);
      const patch = row.jsonPatch(i);
      if (patch) text += start + patchCalls(patch, `@${i + 1}`) + end();
    }
    return text;
  }
}
