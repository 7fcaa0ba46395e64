import type { LiftedColumn, LiftedType } from "../../change/lifted.js";
import { ABSENT, type Entry, type Fault, type Readback } from "../../change/readback.js";
import { LimitedJson } from "../../formats/bson/limited-json.js";
import { canonicalJson, jsonFields } from "../../formats/json/canonical.js";
import { readTree } from "../../formats/json/tree.js";
import { asChange, parseKey } from "../readback.js";
import type { Dialect, SqlTable, Value } from "./dialect.js";
import { shortened } from "./names.js";
import { type Spell, spellerOf } from "./spelling.js";

const SPELLERS: Record<LiftedType, Spell> = {
  text: spellerOf("text"),
  integer: spellerOf("integer"),
  double: spellerOf("double"),
  decimal: spellerOf("decimal"),
  boolean: (value) => (value === "t" || value === "f" ? String(Number(value === "t")) : String(value)),
  timestamp: spellerOf("timestamp"),
};

/** A collection's table. The content is a line for the id, one for each lifted column, and then the document. */
export class DocumentReadback implements Readback<Buffer> {
  readonly faults: Fault[];
  private readonly json: LimitedJson;

  constructor(
    private readonly dialect: Dialect,
    private readonly ns: string,
    private readonly table: SqlTable | undefined,
    private readonly lifted: LiftedColumn[],
  ) {
    this.faults = table ? [] : [ABSENT];
    this.json = new LimitedJson(dialect.documents.limits);
  }

  idOf(key: Buffer): string {
    return shortened(asChange(this.ns, key).keyText, this.dialect.documents.maxIdBytes, 64);
  }

  keyOf(id: string): Buffer | undefined {
    return parseKey(id);
  }

  private entry([key, doc, ...cells]: Value[]): Entry {
    const [id, json] = [String(key), String(doc)];
    const lifted = this.lifted.map(({ type }, at) => `${SPELLERS[type](cells[at] as Value)}\n`).join("");
    // A JSON type sorts the fields and spells the values anew. Text stays as it was written.
    const document = this.dialect.documents.limits ? canonicalJson(json, true) : json;
    return { id, content: `${JSON.stringify(id)}\n${lifted}${document}` };
  }

  async expect(documents: Buffer[]): Promise<Entry[]> {
    return documents.map((document) => {
      const cells = this.lifted.map((column) => column.cell(document));
      return this.entry([this.idOf(document), this.json.write(document, () => {}), ...cells]);
    });
  }

  private async *read(keys: Value[][] | undefined, limit?: number): AsyncGenerator<Entry[]> {
    for await (const rows of this.dialect.read(this.table as SqlTable, keys, limit))
      yield rows.map((row) => this.entry(row));
  }

  scan(limit?: number): AsyncIterable<Entry[]> {
    return this.read(undefined, limit);
  }

  lookUp(keys: Buffer[]): AsyncIterable<Entry[]> {
    return this.read(keys.map((key) => [this.idOf(key)]));
  }

  fieldsOf({ content }: Entry): Map<string, string> {
    const [, ...lines] = (content as string).split("\n");
    const fields = jsonFields(readTree(lines.slice(this.lifted.length).join("\n")));
    for (const [at, { name }] of this.lifted.entries()) fields.set(`column ${name}`, lines[at] as string);
    return fields;
  }
}
