import type { Reporter } from "../change/context.js";
import type { CollectionStructure, Entry, Readback, Reader } from "../change/readback.js";
import { PlainRow, type Row } from "../change/rows/row.js";
import type { TableDefinition } from "../change/rows/source.js";
import type { Column } from "../change/rows/table.js";
import { DocumentChange } from "../formats/oplog/document-change.js";
import { shapedDocument } from "./documents.js";
import { addedToMysql } from "./mysql-rows.js";
import { shapedCells } from "./row.js";
import type { Shape } from "./shape.js";
import type { Shapes } from "./shapes.js";
import { TablePlan } from "./table-plan.js";
import { toBson } from "./tree.js";

/** What a shape does to whole records and to keys, and how a key gets back. */
interface Mapping<Item> {
  record(record: Item): Promise<Item | undefined>;
  key(key: Item): Item;
  sourceKey(key: Item): Item;
}

function through<Item>(inner: Readback<Item>, { keepDeleted }: Shape, mapping: Mapping<Item>): Readback<Item> {
  const isKept = (entry: Entry): boolean => (inner.fieldsOf(entry).get(keepDeleted as string) ?? "null") !== "null";
  const { allKeysOf } = inner;
  async function* living(pages: AsyncIterable<Entry[]>): AsyncGenerator<Entry[]> {
    for await (const page of pages) yield keepDeleted ? page.filter((entry) => !isKept(entry)) : page;
  }
  return {
    faults: inner.faults,
    place: inner.place,
    idOf: (key) => inner.idOf(mapping.key(key)),
    keyOf(id) {
      const key = inner.keyOf(id);
      return key && mapping.sourceKey(key);
    },
    allKeysOf: allKeysOf && ((id) => allKeysOf(id).map(mapping.sourceKey)),
    async expect(records, isScanned) {
      const shaped: (Item | undefined)[] = [];
      for (const record of records) shaped.push(await mapping.record(record));
      const kept = shaped.filter((record) => record !== undefined);
      const entries = (await inner.expect(kept, isScanned)).reverse();
      return shaped.map((record) => (record === undefined ? undefined : entries.pop()));
    },
    scan: (limit) => living(inner.scan(limit)),
    lookUp: (keys) => living(inner.lookUp(keys.map(mapping.key))),
    fieldsOf: (entry) => inner.fieldsOf(entry),
  };
}

/** Compares a target with what the shapes make of the source. Records that `keepDeleted` has marked count as gone. */
export class ShapedReader implements Reader {
  constructor(
    private readonly inner: Reader,
    private readonly shapes: Shapes,
    private readonly reporter: Reporter,
  ) {}

  async pipelines(): Promise<string[]> {
    return (await this.inner.pipelines?.()) ?? [];
  }

  async collection(ns: string, structure: CollectionStructure): Promise<Readback<Buffer> | undefined> {
    const shape = this.shapes.of(ns);
    const inner = await this.inner.collection(ns, shape ? { ...structure, indexes: undefined } : structure);
    if (!shape || !inner) return inner;
    const record = async (document: Buffer): Promise<Buffer | undefined> => {
      const change = new DocumentChange("insert", ns, { position: "", time: 0 }, document);
      const members = await shapedDocument(change, document, shape, this.reporter);
      return members && toBson(members);
    };
    return through(inner, shape, { record, key: (key) => key, sourceKey: (key) => key });
  }

  async table(ns: string, definition: TableDefinition): Promise<Readback<Row>> {
    const shape = this.shapes.of(ns);
    if (!shape) return this.inner.table(ns, definition);
    const asHeld = (column: Column): Column => (this.inner.isMysql ? addedToMysql(column) : column);
    const plan = new TablePlan(definition.table, shape, ns, asHeld);
    const inner = await this.inner.table(ns, { ...definition, table: plan.table, sql: "" });
    const record = async (row: Row): Promise<Row | undefined> => {
      const cells = await shapedCells(row, plan, ns, this.reporter);
      return cells && new PlainRow(cells);
    };
    return through(inner, shape, {
      record,
      key: (row) => new PlainRow(plan.keyOnly(row)),
      sourceKey: (row) => new PlainRow(plan.source.columns.map((_, place) => row.cell(plan.places.indexOf(place)))),
    });
  }
}
