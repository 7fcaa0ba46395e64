import type { Cell } from "../change/rows/row.js";
import type { Column } from "../change/rows/table.js";
import type { Field } from "../formats/bson/scan.js";
import { readStoredJson } from "../formats/bson/stored-json.js";
import { instantOf } from "./condition.js";
import { unshapeable } from "./shape.js";
import { type Branch, BsonLeaf, Decimal, type Leaf, type Scalar } from "./tree.js";

/** One cell of a row. A path can lead into it if it is JSON. */
export class CellLeaf implements Leaf {
  private parsed: BsonLeaf | undefined;

  constructor(
    private readonly column: Column,
    readonly cell: Cell,
  ) {}

  private get json(): BsonLeaf | undefined {
    const { column, cell } = this;
    if (this.parsed || column.type !== "json" || !cell) return this.parsed;
    const document = readStoredJson(`{"value":${cell}}`);
    if (!document) throw unshapeable(`The column ${column.name} is not JSON, or has a name with a NUL.`);
    this.parsed = BsonLeaf.first(document);
    return this.parsed;
  }

  open(): Branch | undefined {
    return this.json?.open();
  }

  scalar(): Scalar {
    const { column, cell, json } = this;
    if (json) return json.scalar();
    if (typeof cell !== "string") return cell;
    if (column.type === "decimal") return new Decimal(cell);
    const time = /^(date|datetime|timestamp)$/.test(column.type) ? instantOf(cell) : Number.NaN;
    return Number.isNaN(time) ? cell : new Date(time);
  }

  /** Columns are never moved into JSON, so only JSON is asked for this. */
  field(): Field {
    return (this.json as BsonLeaf).field();
  }
}
