import { groupByNamespace } from "../../../change/change.js";
import type { Reporter } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import type { Effect, RowChange, SchemaChange } from "../../../change/rows/change.js";
import { foldRows } from "../../../change/rows/fold.js";
import { type Cell, cellsOf, cellsText, type Row } from "../../../change/rows/row.js";
import type { TableDefinition } from "../../../change/rows/source.js";
import type { Table } from "../../../change/rows/table.js";
import {
  type Cascade,
  NeedsCopy,
  type RowMisfit,
  type RowWriteOptions,
  type RowWriter,
} from "../../../change/rows/target.js";
import type { StateChanges } from "../../../change/target.js";
import { Code } from "../../../drivers/mongodb/errors.js";
import type { Bulk } from "../bulk.js";
import type { TargetServer } from "../server.js";
import type { StateCollection } from "../state.js";
import type { Transaction } from "../transaction.js";
import { runCascade, tooMuchToCascade } from "./cascade.js";
import { DDL_PROGRESS, DdlSteps } from "./ddl.js";
import { Documents } from "./documents.js";
import { writeKeyed } from "./keyed.js";
import { writeKeyless } from "./keyless.js";
import { Layout } from "./layout.js";
import type { Tables } from "./tables.js";

/** Of all the documents that foreign keys change between two commits. A transaction must fit the server's cache. */
const CASCADE_BYTES = 16 * 1024 * 1024;

export interface RowWriterParts {
  server: TargetServer;
  state: StateCollection;
  transaction: Transaction;
  tables: Tables;
  /** For the copy, which needs no transaction. */
  bulk: Bulk;
  reporter: Reporter;
}

/** Keeps MySQL's tables as collections. The log's changes go in one transaction with the checkpoint. */
export class MongoRowWriter implements RowWriter {
  readonly atomicity: "batch" | "none";
  private readonly layouts = new Map<string, Layout>();
  private cascadedBytes = 0;
  private isDdlOver = false;

  constructor(private readonly parts: RowWriterParts) {
    this.atomicity = parts.transaction.session ? "batch" : "none";
  }

  private explain<T>(work: () => Promise<T>): Promise<T> {
    return this.parts.server.connection.explain(work());
  }

  private layout(ns: string, table: Table): Layout {
    if (this.layouts.get(ns)?.table !== table) this.layouts.set(ns, new Layout(ns, table, this.parts.reporter));
    return this.layouts.get(ns) as Layout;
  }

  /** Makes the collection on first sight. */
  private async documents(ns: string, table: Table): Promise<Documents> {
    const { tables, transaction } = this.parts;
    const layout = this.layout(ns, table);
    if ((await tables.get(ns)).type === "absent") {
      await tables.create(ns);
      await tables.addIndexes(layout);
    }
    return new Documents(transaction, await tables.get(ns), layout);
  }

  async create(ns: string): Promise<void> {
    await this.drop(ns);
    await this.explain(() => this.parts.tables.create(ns));
  }

  load(ns: string, changes: RowChange[], mayExist: boolean): Promise<void> {
    return this.explain(async () => {
      if (!changes[0]) return;
      const layout = this.layout(ns, changes[0].table);
      const rows = changes.map(({ after }) => after as Row);
      const { refusals } = await this.parts.bulk.send(await this.parts.tables.get(ns), "insert", rows, (out, row) =>
        layout.writeDocument(out, row),
      );
      const refusal = refusals.find(({ code }) => !mayExist || code !== Code.duplicateKey);
      if (!refusal) return;
      throw new TailraceError(
        "stopped",
        `The target refuses a copied row: ${refusal.message || `error ${refusal.code}`}.`,
        "Remove what stands in its way and run again, or leave the table out with --exclude.",
        { ns, key: cellsText(cellsOf(refusal.item, layout.table.key)) || undefined },
      );
    });
  }

  finish(ns: string, { table }: TableDefinition): Promise<void> {
    return this.explain(async () => {
      await this.parts.tables.addIndexes(this.layout(ns, table));
      this.layouts.delete(ns);
    });
  }

  drop(ns: string): Promise<void> {
    this.isDdlOver = true;
    return this.explain(() => this.parts.tables.drop(ns));
  }

  write(changes: RowChange[], { isLoose }: RowWriteOptions): Promise<RowMisfit[]> {
    return this.explain(async () => {
      const runs: { documents: Documents; run: RowChange[] }[] = [];
      // All collections first, since a transaction may not see one that is younger than itself.
      for (const [ns, group] of groupByNamespace(changes)) {
        for (const [at, change] of group.entries()) {
          if (change.table !== group[at - 1]?.table)
            runs.push({ documents: await this.documents(ns, change.table), run: [] });
          runs.at(-1)?.run.push(change);
        }
      }
      const misfits: RowMisfit[][] = [];
      for (const { documents, run } of runs)
        misfits.push(await this.writeRun(documents, run, isLoose(documents.layout.ns)));
      return misfits.flat();
    });
  }

  private async writeRun(documents: Documents, changes: RowChange[], isLoose: boolean): Promise<RowMisfit[]> {
    const { ns, table } = documents.layout;
    if (table.key.length === 0 && isLoose)
      throw new NeedsCopy(ns, "it has no key, and changed while it was being copied");
    if (table.key.length === 0) return writeKeyless(documents, changes);
    const misfits: RowMisfit[][] = [];
    for (const step of foldRows(changes)) {
      misfits.push(await writeKeyed(documents, step, isLoose));
      if (!isLoose && misfits.at(-1)?.length) break;
    }
    return misfits.flat();
  }

  cascade(cascade: Cascade): Promise<Cell[][]> {
    return this.explain(async () => {
      const documents = await this.documents(cascade.ns, cascade.table);
      const { returned, bytes } = await runCascade(documents, cascade, CASCADE_BYTES - this.cascadedBytes).catch(
        (error) => {
          // Another try would take as long.
          throw this.parts.transaction.isOverdue ? tooMuchToCascade(cascade.ns) : error;
        },
      );
      this.cascadedBytes += bytes;
      return returned;
    });
  }

  alter(change: SchemaChange, effects: Effect[]): Promise<void> {
    const { tables, state, reporter } = this.parts;
    this.isDdlOver = true;
    return this.explain(() => new DdlSteps(tables, state, reporter).follow(change, effects));
  }

  async commit(changes: StateChanges): Promise<void> {
    const { state, transaction } = this.parts;
    const isCounted = this.isDdlOver && state.ownValue(DDL_PROGRESS) !== undefined;
    await state.commit(isCounted ? new Map([...changes, [DDL_PROGRESS, null]]) : changes, transaction);
    this.isDdlOver = false;
    this.cascadedBytes = 0;
  }
}
