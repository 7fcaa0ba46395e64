import type { Origin } from "../../../../change/change.js";
import { TailraceError } from "../../../../change/errors.js";
import type { Effect, RowChange, SchemaChange } from "../../../../change/rows/change.js";
import type { Cell } from "../../../../change/rows/row.js";
import type { TableDefinition } from "../../../../change/rows/source.js";
import type { Table } from "../../../../change/rows/table.js";
import {
  type Cascade,
  type Naming,
  NeedsCopy,
  type Replica,
  type RowMisfit,
  type RowWriteOptions,
  type RowWriter,
} from "../../../../change/rows/target.js";
import { hasErrno } from "../../../../drivers/mysql/errors.js";
import { Ddl } from "../replica/ddl.js";
import { Definitions } from "../replica/definitions.js";
import { Guards } from "../replica/guards.js";
import { handOver, raiseCounters } from "../replica/hand-over.js";
import { Programs } from "../replica/programs.js";
import { Replayer } from "../replica/replayer.js";
import { Statements } from "../replica/statements.js";
import { cascadeRows } from "./cascade.js";
import { RowEvents } from "./events.js";
import { isGuessed, mayHaveCascaded, readAs } from "./guessed.js";
import { FEWEST_ROWS_FOR_LATE_INDEXES, LateIndexes } from "./late-indexes.js";
import type { Parts } from "./parts.js";
import { PlainRows } from "./plain.js";
import { mayCascade, type Run, Runs } from "./runs.js";
import { SideLoad } from "./side-load.js";
import { type Step, stepsOf } from "./steps.js";
import { hasTransactions, type StoredTable, StoredTables } from "./stored.js";

const NO_PARENT = 1452;

/** Keeps MySQL's tables in a server of their own kind, with their own definitions. */
class MysqlRowWriter implements RowWriter {
  readonly atomicity = "transaction";
  readonly replica: Replica;
  readonly guards: Guards;
  readonly statements: Statements;
  private readonly stored: StoredTables;
  private readonly definitions: Definitions;
  private readonly ddl: Ddl;
  private readonly loader: SideLoad;
  private readonly lateIndexes: LateIndexes;

  constructor(
    private readonly parts: Parts,
    private readonly events: RowEvents | undefined,
  ) {
    const { collations } = parts;
    const replayer = new Replayer(parts.session, collations);
    const programs = new Programs(parts, replayer, collations);
    this.stored = new StoredTables(parts);
    this.definitions = new Definitions(parts, this.stored, replayer, collations);
    this.guards = new Guards(parts, programs);
    this.statements = new Statements(parts, this.stored, replayer);
    this.ddl = new Ddl(parts, this.stored, this.definitions, programs, replayer);
    this.loader = new SideLoad(parts);
    this.lateIndexes = new LateIndexes(parts, this.stored);
    this.replica = {
      execute: (change, naming) => this.statements.execute(change, naming),
      forgo: (change) => this.statements.forgo(change),
      raiseCounters: (counters) => raiseCounters(parts.session, counters),
      handOver: (owns) => handOver(parts.session, this.guards, owns),
      install: async (databases, wanted, naming, owns) => {
        const setDatabases = async (): Promise<void> => {
          for (const { ns, collation } of databases) await this.definitions.setDatabase({ ns: naming(ns), collation });
        };
        await setDatabases();
        this.guards.forget();
        await programs.install(wanted, naming, owns, (ns, collation) =>
          this.definitions.setDatabase({ ns, collation }),
        );
        await setDatabases();
      },
    };
  }

  async create(ns: string, definition: TableDefinition, _origin: Origin, naming: Naming): Promise<void> {
    await this.drop(ns);
    if (definition.table.foreignKeys.length > 0) await this.lateIndexes.buildAll();
    await this.definitions.copyTable(ns, definition, naming);
  }

  async postponeIndexes(ns: string, { estimatedRows }: TableDefinition): Promise<void> {
    if (estimatedRows >= FEWEST_ROWS_FOR_LATE_INDEXES) await this.lateIndexes.postpone(ns);
  }

  async load(ns: string, changes: RowChange[], mayExist: boolean): Promise<void> {
    if (!changes[0]) return;
    const table = await this.table(ns, changes[0].table);
    this.stored.requireShape(table, changes[0].table);
    await this.guards.require([table]);
    this.parts.session.hasWrites = true;
    await this.loader.load(table, changes, mayExist);
  }

  async finish(ns: string): Promise<void> {
    await this.loader.close();
    await this.lateIndexes.build(ns);
  }

  async drop(ns: string): Promise<void> {
    this.guards.forget();
    await this.stored.drop(ns);
    await this.lateIndexes.forget(ns);
    await this.ddl.journal.clear();
  }

  private async table(ns: string, source: Table): Promise<StoredTable> {
    const { session, tables } = this.parts;
    const found = await this.stored.current(ns);
    if (found) return found;
    await tables.expect(ns);
    if (source.isGuessed) {
      const cause = `${session.label} has no table ${ns}, and the log does not show its definition.`;
      throw new TailraceError("stopped", cause, "Create it there as it is in the source, or give --schema.", { ns });
    }
    await session.outsideTransaction(`make the table ${ns}`, () =>
      this.definitions.bareTable(ns, source, "the log does not hold its definition"),
    );
    return (await this.stored.current(ns)) as StoredTable;
  }

  private async runsOf(changes: RowChange[]): Promise<Run[]> {
    const runs = new Runs();
    const tables = new Map<string, StoredTable>();
    for (const change of changes) {
      const { ns } = change;
      try {
        const table = tables.get(ns) ?? (await this.table(ns, change.table));
        tables.set(ns, table);
        if (isGuessed(change))
          runs.add(table, readAs(change, table, this.parts.session.label), mayHaveCascaded(change));
        else {
          this.stored.requireShape(table, change.table);
          runs.add(table, change, mayCascade(change));
        }
      } catch (error) {
        throw error instanceof TailraceError ? error.at({ position: change.origin.position }) : error;
      }
    }
    return runs.all;
  }

  async write(changes: RowChange[], { isLoose }: RowWriteOptions): Promise<RowMisfit[]> {
    const runs = await this.runsOf(changes);
    const apart = new Set(this.parts.session.enforcesGtids ? runs.filter(({ table }) => !hasTransactions(table)) : []);
    const asSql = new Set(runs.filter((run) => apart.has(run) || !this.events?.takes(run, isLoose(run.table.ns))));
    await this.guards.require(Array.from(asSql, ({ table }) => table));
    const side = apart.size > 0 ? await this.loader.session() : undefined;
    for (const table of new Set(runs.map(({ table }) => table))) await this.stored.beginWrite(table);
    const own = new PlainRows(this.parts.session);
    const other = side ? new PlainRows(side) : own;
    const writers = new Map(Array.from(asSql, (run) => [run, apart.has(run) ? other : own]));
    try {
      const misfits = await this.apply(runs, writers, isLoose);
      await side?.end("COMMIT");
      return misfits;
    } catch (error) {
      const parent = runs.find(({ cascades }) => cascades);
      if (!parent || !hasErrno(error, NO_PARENT)) throw error;
      throw new NeedsCopy(parent.table.ns, "a change that cascades points to a row that the target lacks");
    }
  }

  private async apply(runs: Run[], asSql: Map<Run, PlainRows>, isLoose: (ns: string) => boolean): Promise<RowMisfit[]> {
    const misfits: RowMisfit[][] = [];
    let waiting: Step[][] = [];
    for (const [place, run] of runs.entries()) {
      const isRunLoose = isLoose(run.table.ns);
      const plain = asSql.get(run);
      if (plain) {
        const found = await plain.apply(run, isRunLoose);
        misfits.push(found);
        if (found.length > 0 && !isRunLoose) break;
        continue;
      }
      waiting.push(stepsOf(run, isRunLoose));
      const next = runs[place + 1];
      if (next && !asSql.has(next) && isLoose(next.table.ns) === isRunLoose) continue;
      const misfit = await this.events?.apply(waiting.flat(), isRunLoose);
      if (misfit) return [...misfits.flat(), misfit];
      waiting = [];
    }
    return misfits.flat();
  }

  async cascade(cascade: Cascade): Promise<Cell[][]> {
    const table = await this.table(cascade.ns, cascade.table);
    this.stored.requireShape(table, cascade.table);
    await this.guards.require([table]);
    await this.stored.beginWrite(table);
    return cascadeRows(this.parts.session, table, cascade);
  }

  async alter(change: SchemaChange, effects: Effect[], naming: Naming): Promise<void> {
    this.guards.forget();
    await this.lateIndexes.buildAll();
    await this.ddl.follow(change, effects, naming);
  }
}

export async function openRowWriter(parts: Parts): Promise<RowWriter> {
  const { session, reporter } = parts;
  const opened = await RowEvents.open(session);
  const events = opened instanceof RowEvents ? opened : undefined;
  if (!events) reporter.info(`${session.label} ${opened}, so rows go as SQL, which is slower.`);
  const writer = new MysqlRowWriter(parts, events);
  await writer.guards.finishInterrupted();
  await writer.statements.recall();
  return writer;
}
