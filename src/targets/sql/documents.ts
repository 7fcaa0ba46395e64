import { type DdlChange, groupByNamespace, isSurelyNew, type RecordChange, siteOf } from "../../change/change.js";
import type { Reporter } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import { fold, inKeyOrder, type NetChange } from "../../change/fold.js";
import type { LiftedColumn } from "../../change/lifted.js";
import type { Readback } from "../../change/readback.js";
import type { Misfit, WriteOptions } from "../../change/target.js";
import { LimitedJson } from "../../formats/bson/limited-json.js";
import { hasOverwrittenUpdates, netDocument, overwrittenMisfit } from "../../formats/patch/net-effect.js";
import { fieldsSetBy } from "../../formats/patch/set-fields.js";
import type { Dialect, SqlColumn, SqlTable, Value } from "./dialect.js";
import { DocumentReadback } from "./document-readback.js";
import { liftedSqlColumn } from "./lifted.js";
import { loadRows } from "./loading.js";
import { shortened } from "./names.js";
import type { Tables } from "./tables.js";

/** A small diff may concern a huge document, so reads are sized by what the last one gave. */
const READ_BYTES = 8 * 1024 * 1024;
const FIRST_READ = 16;
const MOST_READ = 1000;

/** A table of `_id`, `doc` and any lifted columns for each collection. */
export class Documents {
  private readonly json: LimitedJson;
  private readonly readSizes = new Map<string, number>();

  constructor(
    private readonly dialect: Dialect,
    private readonly tables: Tables,
    private readonly reporter: Reporter,
    private readonly lifted: (ns: string) => LiftedColumn[],
  ) {
    this.json = new LimitedJson(dialect.documents.limits);
  }

  private create(ns: string): Promise<string> {
    const { idType, docType, keyName } = this.dialect.documents;
    const columns = [
      `_id ${idType} NOT NULL ${keyName ? `${keyName()} ` : ""}PRIMARY KEY`,
      `doc ${docType} NOT NULL`,
      ...this.liftedColumns(ns).map(({ name, type }) => `${name} ${type}`),
    ];
    return this.tables.create(ns, columns.join(", "));
  }

  private liftedColumns(ns: string): SqlColumn[] {
    return this.lifted(ns).map((column) => liftedSqlColumn(this.dialect.engine, column));
  }

  private async table(ns: string): Promise<SqlTable> {
    return this.tableNamed(ns, (await this.tables.expect(ns)) ?? (await this.create(ns)));
  }

  async readback(ns: string): Promise<Readback<Buffer>> {
    const name = await this.tables.find(ns);
    const table = name === undefined ? name : this.tableNamed(ns, name);
    return new DocumentReadback(this.dialect, ns, table, this.lifted(ns));
  }

  private tableNamed(ns: string, stored: string): SqlTable {
    const { idType, docType } = this.dialect.documents;
    const name = this.dialect.quoteTable(stored);
    const columns = [{ name: "_id", type: idType }, { name: "doc", type: docType }, ...this.liftedColumns(ns)];
    return { name, columns, key: [0] };
  }

  /** No JSON ends as a shortened key does, so the two kinds never meet. */
  private id({ ns, keyText }: RecordChange): string {
    const id = shortened(keyText, this.dialect.documents.maxIdBytes, 64);
    if (id !== keyText)
      this.reporter.altered(ns, "an _id too long for an index is cut and ends in its hash; doc has all of it");
    return id;
  }

  private row(change: RecordChange, document: Buffer, lifted: LiftedColumn[]): Value[] {
    const json = this.json.write(document, (rule) => this.reporter.altered(change.ns, rule));
    const row: Value[] = [this.id(change), json];
    for (const column of lifted) row.push(column.cell(document));
    return row;
  }

  async load(ns: string, changes: RecordChange[]): Promise<void> {
    const table = await this.table(ns);
    // A scan can meet a document twice.
    const distinct = new Map(changes.map((change) => [change.keyText, change]));
    const lifted = this.lifted(ns);
    const row = (change: RecordChange): Value[] => this.row(change, change.after as Buffer, lifted);
    await loadRows(this.dialect, table, [...distinct.values()], row);
  }

  async write(changes: RecordChange[], options: WriteOptions): Promise<Misfit[]> {
    const misfits: Misfit[] = [];
    for (const [ns, group] of groupByNamespace(changes)) {
      const table = await this.table(ns);
      const nets = inKeyOrder(fold(group));
      const [added, known, unknown]: [NetChange[], NetChange[], NetChange[]] = [[], [], []];
      for (const net of nets) {
        if (!net.base || (options.countMisfits && hasOverwrittenUpdates(net))) unknown.push(net);
        else (isSurelyNew(net.first) && net.base.op !== "delete" && !options.overlap ? added : known).push(net);
      }
      await this.apply(table, known, [], options, misfits);
      await this.add(ns, table, added, misfits);
      for (const waiting = await this.setFields(table, unknown); waiting.length > 0; ) {
        const part = waiting.splice(0, this.readSizes.get(ns) ?? FIRST_READ);
        const stored = await this.read(ns, table, part);
        for (const [place, net] of part.entries()) if (net.base && !stored[place]) misfits.push(overwrittenMisfit(net));
        await this.apply(table, part, stored, options, misfits);
      }
    }
    return misfits;
  }

  private add(ns: string, table: SqlTable, nets: NetChange[], misfits: Misfit[]): Promise<void> {
    const lifted = this.lifted(ns);
    const documents = nets.map((net) => [net.first, netDocument(net, undefined, false, misfits) as Buffer] as const);
    return loadRows(this.dialect, table, documents, ([change, document]) => this.row(change, document, lifted));
  }

  /** Has the server apply the simplest updates, with no read. Gives the others, and those that missed. */
  private async setFields(table: SqlTable, nets: NetChange[]): Promise<NetChange[]> {
    if (!this.dialect.setFields || table.columns.length > 2) return nets;
    const [simple, others, rows]: [NetChange[], NetChange[], Value[][]] = [[], [], []];
    for (const net of nets) {
      const fields = net.base ? undefined : fieldsSetBy(net.updates.map(({ patch }) => patch as Buffer));
      (fields ? simple : others).push(net);
      if (fields) rows.push(this.row(net.first, fields, []));
    }
    const misses = rows.length > 0 ? await this.dialect.setFields(table, rows) : [];
    return others.concat(misses.map((place) => simple[place] as NetChange));
  }

  private async read(ns: string, table: SqlTable, nets: NetChange[]): Promise<(string | undefined)[]> {
    const keys = nets.map(({ first }) => [this.id(first)]);
    const stored = (await this.dialect.select(table, [1], keys)).map((row) => (row ? String(row[0]) : undefined));
    const largest = stored.reduce((most, json) => Math.max(most, json?.length ?? 0), 1);
    const grown = Math.max(this.readSizes.get(ns) ?? FIRST_READ, nets.length * 4);
    this.readSizes.set(ns, Math.min(MOST_READ, grown, Math.ceil(READ_BYTES / largest)));
    return stored;
  }

  private async apply(
    table: SqlTable,
    nets: NetChange[],
    stored: (string | undefined)[],
    { overlap }: WriteOptions,
    misfits: Misfit[],
  ): Promise<void> {
    const [rows, patched, removed]: [Value[][], Value[][], string[][]] = [[], [], []];
    const lifted = nets[0] ? this.lifted(nets[0].first.ns) : [];
    // A stored document has lost its types, so the cells that came from it stay as they are.
    const patchable = lifted.filter(({ isPatched }) => isPatched);
    for (const [place, net] of nets.entries()) {
      const json = net.base ? undefined : stored[place];
      const document = netDocument(net, json === undefined ? json : this.parse(json, net.first), overlap, misfits);
      if (document && (net.base || lifted.length === 0)) rows.push(this.row(net.first, document, lifted));
      else if (document) patched.push(this.row(net.first, document, patchable));
      else if (net.base) removed.push([this.id(net.first)]);
    }
    if (overlap && this.dialect.documents.keepsEqualNumbers) for (const [id] of rows) removed.push([id as string]);
    if (removed.length > 0) await this.dialect.delete(table, removed, false);
    if (rows.length > 0) await this.dialect.upsert(table, [...table.columns.keys()], rows);
    const places = [0, 1, ...patchable.map((column) => 2 + lifted.indexOf(column))];
    if (patched.length > 0) await this.dialect.upsert(table, places, patched);
  }

  private parse(json: string, change: RecordChange): Buffer {
    const document = this.json.read(json);
    if (document) return document;
    throw new TailraceError(
      "stopped",
      `A row in ${this.dialect.label} has been changed by something else: its doc is not a JSON object.`,
      "Delete that row and run with --on-drift repair, or copy again with --resync.",
      siteOf(change),
    );
  }

  async alter({ ns, ddl }: DdlChange): Promise<void> {
    if (ddl.action === "create") await this.create(ns);
    else if (ddl.action === "drop") await this.tables.drop(ns);
    else if (ddl.action === "rename") {
      if (!this.dialect.ddlCommits) await this.table(ns);
      await this.tables.rename(ns, ddl.to);
    } else if (ddl.action === "view")
      this.reporter.warn(`${ns} is a view. It holds no documents, so ${this.dialect.engine} gets no table for it.`);
  }
}
