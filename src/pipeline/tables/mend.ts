import type { RowChange } from "../../change/rows/change.js";
import { identityOf } from "../../change/rows/fold.js";
import type { Cell, Row } from "../../change/rows/row.js";
import { type Snapshot, TableChanged, type TableDefinition } from "../../change/rows/source.js";
import { NeedsCopy } from "../../change/rows/target.js";
import { inRuns } from "../../change/runs.js";
import { counted } from "../../change/units.js";
import { comparisonOf, requireComparer } from "../mending/comparing.js";
import type { Tracked } from "../state.js";
import type { TableSession } from "./session.js";
import { keyRow, staleCells } from "./stale-rows.js";

const KEYS_PER_COMMIT = 500;
const LOOSE = { isLoose: () => true, isRepair: true };

/** Gives up on the known tables that are wanted. The others show up in the log, or in the snapshot. */
export async function listWanted(session: TableSession): Promise<void> {
  const { catalog, checkpoint, wishes } = session;
  if (!wishes || wishes.wanted.isListed) return;
  checkpoint.copying ??= "again";
  checkpoint.mending = "some";
  for (const [ns, { target }] of catalog.all()) {
    if (wishes.names(ns)) catalog.set(ns, { target, isLost: true, compare: wishes.mayCompare(ns) || undefined });
    await session.saveIfMany();
  }
  wishes.wanted.isListed = true;
  await session.save();
}

/** Mends tables in place, from a snapshot that stands at the checkpoint. So no row is ever ahead of the log. */
export class TableMend {
  constructor(
    private readonly session: TableSession,
    private readonly snapshot: Snapshot,
    private readonly definitions: ReadonlyMap<string, TableDefinition>,
  ) {}

  /** Enters the wanted tables that the pipeline does not know yet. */
  async enterWanted(): Promise<void> {
    const { session } = this;
    const { catalog, wishes } = session;
    if (!wishes) return;
    const unknown = [...this.definitions.keys()].filter((ns) => wishes.has(ns) && !catalog.get(ns));
    for (const ns of unknown) await session.requireFree(ns);
    for (const ns of unknown) {
      await session.track(ns);
      await session.saveIfMany();
    }
    wishes.warnOfUnused(
      [...this.definitions.values(), ...this.snapshot.programs].map(({ ns }) => ns),
      session.shared.reporter,
    );
    session.checkpoint.wanted = undefined;
    await session.save();
  }

  /** Replaces the rows that did not fit, and those that requests name. */
  async rows(): Promise<void> {
    const { session } = this;
    const { catalog, checkpoint, shared } = session;
    for (const [ns, tracked] of catalog.all()) {
      if (!tracked.stale) continue;
      await this.byCells(ns, staleCells(tracked));
      if (shared.signal.aborted) return;
      catalog.update(ns, { stale: undefined });
      await session.save();
    }
    for (const request of session.requests.filter(({ isListed, isWritten }) => isListed && !isWritten)) {
      for (const { ns, keys } of request.work) {
        if (keys && checkpoint.adopts && this.definitions.has(ns)) await session.track(ns);
        if (keys) await this.byCells(ns, keys as Cell[][]);
      }
      if (shared.signal.aborted) return;
      await session.save();
      request.isWritten = true;
    }
  }

  private async byCells(ns: string, keys: Cell[][]): Promise<void> {
    const { session } = this;
    const definition = this.definitions.get(ns);
    const tracked = session.catalog.get(ns);
    if (!definition || !tracked || tracked.isLost || keys.length === 0) return;
    const { table } = definition;
    if (keys.some((cells) => cells.length !== table.key.length)) return session.doubt(ns, "its key has changed");
    try {
      await this.write(
        definition,
        keys.map((cells) => keyRow(table, cells)),
      );
      session.shared.reporter.info(`Read ${counted(keys.length, "row")} of ${ns} from the source again.`);
    } catch (error) {
      if (!(error instanceof TableChanged)) throw error;
      session.doubt(ns, "it was altered while some of its rows were being read again");
    }
  }

  private async write(definition: TableDefinition, keys: Row[]): Promise<void> {
    const { session, snapshot } = this;
    const { catalog, writer, progress } = session;
    const { ns, table } = definition;
    const { target, looseUntil } = catalog.get(ns) as Tracked;
    const origin = { position: snapshot.start.position, time: Date.now() };
    const common = { kind: "row", ns: target, origin, table } as const;
    for (const run of inRuns(keys, () => 1, KEYS_PER_COMMIT)) {
      if (session.shared.signal.aborted) return;
      const gone = new Map(run.map((row) => [identityOf(table, row, table.key), row]));
      const found: RowChange[] = [];
      for await (const rows of snapshot.fetch(definition, run)) {
        for (const after of rows) {
          gone.delete(identityOf(table, after, table.key));
          found.push({ ...common, op: "insert", after });
        }
      }
      await session.turns.run(async () => {
        if (snapshot.end && snapshot.end !== looseUntil) {
          catalog.update(ns, { looseUntil: snapshot.end });
          await session.save();
        }
        // First, since a key that is gone may equal one that is found, by its collation.
        const removals = [...gone.values()].map((before): RowChange => ({ ...common, op: "delete", before }));
        for (const changes of [removals, found]) if (changes.length > 0) await writer.write(changes, LOOSE);
        await session.save();
      });
      progress.repaired += run.length;
      session.onProgress();
    }
  }

  /** Writes only the rows that differ. Tells whether that was possible; if not, the table needs a plain copy. */
  async compare(definition: TableDefinition): Promise<boolean> {
    const { session, snapshot } = this;
    const { catalog, shared, writer } = session;
    const { ns } = definition;
    const { target } = catalog.get(ns) as Tracked;
    let count = 0;
    try {
      const comparer = requireComparer(session, target);
      for await (const keys of comparer.rows({ ...comparisonOf(session, target), snapshot, definition })) {
        await this.write(definition, keys);
        count += keys.length;
      }
    } catch (error) {
      // It stays lost, for the next snapshot.
      if (error instanceof TableChanged) return true;
      if (!(error instanceof NeedsCopy)) throw error;
      shared.reporter.info(`${ns} will be copied again, because ${error.message}.`);
      return false;
    }
    if (shared.signal.aborted) return true;
    session.turns.failed.throwIfAborted();
    shared.reporter.info(`Compared ${ns}: ${counted(count, "row")} differed.`);
    await session.turns.run(async () => {
      const readUntil = await session.source.data?.newest();
      await writer.finish(target, definition);
      catalog.set(ns, { target, readUntil, looseUntil: snapshot.end });
      await session.save();
    });
    return true;
  }
}
