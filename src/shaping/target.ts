import type { DdlChange, RecordChange } from "../change/change.js";
import type { Reporter } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import type { RowWriter } from "../change/rows/target.js";
import type { Misfit, StateChanges, Target, WriteOptions } from "../change/target.js";
import { refuseTimeSeries, shapedChange, shapedDocument } from "./documents.js";
import { ShapedMysqlRows } from "./mysql-rows.js";
import { ShapedReader } from "./reader.js";
import { ShapedRows } from "./row-writer.js";
import { unshapeable } from "./shape.js";
import type { Shapes } from "./shapes.js";
import { toBson } from "./tree.js";

/** Options and indexes speak of the source's fields: a validator or a unique index would refuse shaped documents. */
const LEFT_OUT = ["modify", "createIndexes", "modifyIndex", "dropIndex"];

function shapedWriter(writer: RowWriter, shapes: Shapes, reporter: Reporter): RowWriter {
  if (writer.cascadesLater) {
    throw new TailraceError(
      "usage",
      "Tables cannot be shaped for format=tailrace, whose workers follow the source's own DDL and foreign keys.",
      `Use Debezium's format, or give the shapes a list of "targets" without this one.`,
    );
  }
  if (!writer.replica) return new ShapedRows(writer, shapes, reporter);
  reporter.warn("A MySQL target with shapes gets tables only: no views, routines, triggers or events.");
  return new ShapedMysqlRows(writer, shapes, reporter);
}

/** Shapes records on their way to another target. Those of other namespaces pass as they are, undecoded. */
export class ShapedTarget implements Target {
  readonly atomic: boolean;
  readonly ddlCommits: boolean;
  readonly commitsParts: boolean;
  readonly renames: boolean;
  readonly deployment: Target["deployment"];
  readonly reader: Target["reader"];
  readonly handOver: Target["handOver"];
  readonly nearsEnd: Target["nearsEnd"];
  readonly rows?: () => Promise<RowWriter>;

  constructor(
    private readonly inner: Target,
    private readonly shapes: Shapes,
    private readonly reporter: Reporter,
  ) {
    this.atomic = inner.atomic;
    this.ddlCommits = inner.ddlCommits ?? false;
    this.commitsParts = inner.commitsParts ?? false;
    this.renames = inner.renames ?? true;
    this.deployment = inner.deployment;
    this.reader = inner.reader && new ShapedReader(inner.reader, shapes, reporter);
    this.handOver = inner.handOver?.bind(inner);
    this.nearsEnd = inner.nearsEnd?.bind(inner);
    const rows = inner.rows?.bind(inner);
    if (rows) this.rows = async () => shapedWriter(await rows(), shapes, reporter);
  }

  readState(): Promise<Map<string, string>> {
    return this.inner.readState();
  }

  takeOver(): Promise<void> {
    return this.inner.takeOver();
  }

  list(database: string): ReturnType<Target["list"]> {
    return this.inner.list(database);
  }

  holdsData(ns: string): Promise<boolean> {
    return this.inner.holdsData(ns);
  }

  clear(drops: DdlChange[]): Promise<void> {
    return this.inner.clear(drops);
  }

  async load(ns: string, changes: RecordChange[]): Promise<void> {
    const shape = this.shapes.of(ns);
    if (!shape) return this.inner.load(ns, changes);
    refuseTimeSeries(ns);
    const shaped: RecordChange[] = [];
    for (const change of changes) {
      const record = await shapedDocument(change, change.after as Buffer, shape, this.reporter);
      const { op, origin, key, keyText } = change;
      if (record) shaped.push({ op, ns, origin, key, keyText, after: toBson(record) });
    }
    this.shapes.noteKept(changes, shaped);
    if (shaped.length > 0) await this.inner.load(ns, shaped);
  }

  async write(changes: RecordChange[], options: WriteOptions): Promise<Misfit[]> {
    const runs = new Map<string, RecordChange[]>();
    const runOf = changes.map((change) => {
      if (!this.shapes.of(change.ns)) return undefined;
      const name = `${change.ns}\0${change.keyText}`;
      const run = runs.get(name) ?? [];
      runs.set(name, run);
      run.push(change);
      return run;
    });
    if (runs.size === 0) return this.inner.write(changes, options);
    const misfits: Misfit[] = [];
    const shaped: RecordChange[] = [];
    for (const [index, change] of changes.entries()) {
      const [run, shape] = [runOf[index], this.shapes.of(change.ns)];
      if (!run || !shape) shaped.push(change);
      else if (run.at(-1) === change) {
        refuseTimeSeries(change.ns);
        const net = await shapedChange(run, shape, options.overlap, misfits, this.reporter);
        if (net) shaped.push(net);
      }
    }
    const theirs = shaped.length > 0 ? await this.inner.write(shaped, options) : [];
    return misfits.concat(theirs.filter((misfit) => !this.isOfDeletion(misfit)));
  }

  /** The only patch that a shaped namespace gets marks a deletion, and the record may never have been kept. */
  private isOfDeletion({ change: { ns }, reason, failure }: Misfit): boolean {
    if (failure || !this.shapes.of(ns)) return false;
    if (reason !== "partial") return true;
    throw unshapeable("keepDeleted marks a stored document, and this target takes whole documents only.", ns);
  }

  async alter(change: DdlChange): Promise<void> {
    const { ns, ddl } = change;
    if (!this.shapes.of(ns)) return this.inner.alter(change);
    if (ddl.action === "create") refuseTimeSeries(ns);
    if (LEFT_OUT.includes(ddl.action)) return;
    await this.inner.alter(ddl.action === "create" ? { ...change, ddl: { action: "create" } } : change);
  }

  settle(): Promise<void> {
    return this.inner.settle();
  }

  commit(state: StateChanges): Promise<void> {
    return this.inner.commit(state);
  }

  close(): Promise<void> {
    return this.inner.close();
  }
}
