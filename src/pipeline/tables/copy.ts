import type { Bookmark } from "../../change/position.js";
import type { RowChange } from "../../change/rows/change.js";
import {
  type RowPage,
  type Snapshot,
  TableChanged,
  type TableData,
  type TableDefinition,
} from "../../change/rows/source.js";
import { Copier, partsFor } from "../copier.js";
import { besideTheLog } from "../mending/detour.js";
import type { Tracked } from "../state.js";
import { warnIfCascadedTo } from "./cascade-warnings.js";
import { TableFollow } from "./follow.js";
import { TableMend } from "./mend.js";
import type { TableSession } from "./session.js";

/** Copies every table that is not whole, from a snapshot that stands at the checkpoint. */
export class TableCopy extends Copier<TableSession, RowChange> {
  private readonly definitions: Map<string, TableDefinition>;
  private readonly mend: TableMend;
  /** Tables that the log may have written to where the copy is yet to come. */
  private readonly resumed = new Set<string>();

  constructor(
    session: TableSession,
    private readonly snapshot: Snapshot,
  ) {
    super(session, false);
    this.definitions = new Map(snapshot.tables.map((definition) => [definition.ns, definition]));
    this.mend = new TableMend(session, snapshot, this.definitions);
  }

  /** Where the checkpoint allows it, the log is applied to the other tables meanwhile, as far as `until`. */
  async run(until: Bookmark | undefined): Promise<void> {
    const { session, snapshot } = this;
    const { catalog, checkpoint } = session;
    if (checkpoint.copying || checkpoint.preparing) session.progress.phase = "copying";
    for (const [key, value] of snapshot.history) {
      session.history.set(key, value);
      await session.saveIfMany();
    }
    if (checkpoint.preparing) checkpoint.copying = "first";
    checkpoint.looseUntil = snapshot.end ?? checkpoint.looseUntil;
    Object.assign(checkpoint, { bookmark: snapshot.start, preparing: undefined });
    await session.save();
    await this.mend.enterWanted();
    await this.mend.rows();
    if (!checkpoint.copying) return;
    const unfinished = catalog.all().flatMap(([ns, { isLost, copy }]) => (isLost || copy ? [ns] : []));
    const follow = (): Promise<unknown> => new TableFollow(session).run(until);
    if (!(await besideTheLog(session, () => this.compareAndCopy(unfinished), follow))) return;
    if (!catalog.all().some(([, { isLost }]) => isLost)) await this.installPrograms();
    await session.save();
  }

  private async compareAndCopy(namespaces: string[]): Promise<boolean> {
    const { catalog, turns, shared } = this.session;
    for (const ns of namespaces) {
      if (shared.signal.aborted) return false;
      const definition = this.definitions.get(ns);
      if (definition && catalog.get(ns)?.compare && (await this.mend.compare(definition))) continue;
      await turns.run(() => this.plan(ns, catalog.get(ns) as Tracked));
    }
    for (const ns of namespaces) await turns.run(() => this.postponeIndexes(ns));
    return this.copyAll();
  }

  private async postponeIndexes(ns: string): Promise<void> {
    const { target, copy } = this.session.catalog.get(ns) ?? {};
    if (target && copy && !this.resumed.has(ns))
      await this.session.writer.postponeIndexes?.(target, this.definitions.get(ns) as TableDefinition);
  }

  private async plan(ns: string, { target, copy, isLost }: Tracked): Promise<void> {
    const { session, snapshot } = this;
    const { catalog, writer } = session;
    const definition = this.definitions.get(ns);
    const origin = { position: snapshot.start.position, time: Date.now() };
    if (!definition) {
      session.shared.reporter.warn(`The source no longer shows ${ns}, so its unfinished copy is dropped.`);
      await writer.drop(target, origin);
      catalog.delete(ns);
      return session.save();
    }
    warnIfCascadedTo(session, ns, definition.table);
    if (copy && !isLost && definition.table.key.length > 0) {
      this.resumed.add(ns);
      catalog.update(ns, { looseUntil: snapshot.end ?? catalog.get(ns)?.looseUntil });
    } else {
      // Making a table may commit by itself, so the state must not say that it holds any rows.
      if (!isLost) catalog.set(ns, { target, isLost: true });
      if (!isLost) await session.save();
      const ranges = await this.rangesOf(definition);
      if (!ranges) return;
      await writer.create(target, definition, origin, session.naming);
      const fresh = { ranges, copied: 0, estimated: definition.estimatedRows };
      catalog.set(ns, { target, copy: fresh, looseUntil: snapshot.end });
    }
    await this.afterRange(ns);
  }

  private async rangesOf(definition: TableDefinition): Promise<string[] | undefined> {
    try {
      return await this.snapshot.ranges(definition, partsFor(this.session));
    } catch (error) {
      if (error instanceof TableChanged) return undefined;
      throw error;
    }
  }

  protected pages(ns: string, range: string, pageBytes: number): AsyncIterable<RowPage> {
    return this.snapshot.copy(this.definitions.get(ns) as TableDefinition, range, pageBytes);
  }

  protected load(ns: string, target: string, changes: RowChange[]): Promise<void> {
    return this.session.writer.load(target, changes, this.resumed.has(ns) || this.snapshot.end !== undefined);
  }

  protected meansLost(error: unknown): boolean {
    return error instanceof TableChanged;
  }

  protected async afterRange(ns: string): Promise<void> {
    const { catalog, writer, source } = this.session;
    const { target, copy, isLost } = catalog.get(ns) as Tracked;
    if (!isLost && copy?.ranges.every((range) => range === "")) {
      const readUntil = await (source.data as TableData).newest();
      await writer.finish(target, this.definitions.get(ns) as TableDefinition);
      catalog.update(ns, { copy: undefined, readUntil });
    }
    await this.session.save();
  }

  /** Last of all, or the triggers would fire for copied rows. */
  private async installPrograms(): Promise<void> {
    const { session, snapshot } = this;
    const { programs, naming, writer } = session;
    if (writer.replica) {
      const wanted = new Set(snapshot.programs.map(({ ns }) => naming(ns)));
      for (const program of snapshot.programs) {
        session.ownProgram(program);
        await session.saveIfMany();
      }
      await session.save();
      await writer.replica.install(snapshot.databases, snapshot.programs, naming, (ns) => programs.entries.has(ns));
      for (const ns of [...programs.entries.keys()]) if (!wanted.has(ns)) programs.set(ns, null);
    }
    Object.assign(session.checkpoint, { copying: undefined, mending: undefined });
  }
}
