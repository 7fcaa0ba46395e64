import type { Origin } from "../../change/change.js";
import type { Effect, RowChange, SchemaChange } from "../../change/rows/change.js";
import { buildsOnStoredRow, rowAfter } from "../../change/rows/fold.js";
import { type Cell, cellsOf, type Row } from "../../change/rows/row.js";
import type { TableDefinition } from "../../change/rows/source.js";
import { splitTableNamespace, type Table, tableNamespace } from "../../change/rows/table.js";
import {
  type Cascade,
  type Naming,
  NeedsCopy,
  type RowMisfit,
  type RowWriteOptions,
  type RowWriter,
} from "../../change/rows/target.js";
import type { BarrierStep, Fit, Names } from "../../change/steps.js";
import { encodeBarrier, encodeCascade, encodeRecords, type LosslessRecord } from "./encode.js";
import { whyNotInPlace } from "./in-place.js";
import { type Routes, spreadBy } from "./routes.js";

/** Sends records, in order, within the transaction that the next commit ends. */
export type Emit = (records: LosslessRecord[]) => Promise<void>;

const VALUES_PER_CASCADE = 500;

function namesOf(naming: Naming, namespaces: string[], tables: (Table | undefined)[]): Names {
  const all = [...namespaces, ...tables.flatMap((table) => table?.foreignKeys.map(({ parent }) => parent) ?? [])];
  const databases = all.map((ns) => tableNamespace(splitTableNamespace(ns)[0]));
  return [...new Set([...all, ...databases])].filter((ns) => /^[^.]/.test(ns)).map((ns) => [ns, naming(ns)]);
}

/** What every target would refuse in a table that may lack rows, or hold later states of them. */
function requireLoose(change: RowChange): void {
  const { ns, table } = change;
  if (table.key.length === 0) throw new NeedsCopy(ns, "it has no key, and changed while it was being copied");
  if (buildsOnStoredRow(change))
    throw new NeedsCopy(ns, "the log holds only part of a change to a row that may be newer already");
}

/** Rows and DDL as records. Whatever a worker's target could follow only by a new copy is copied here instead. */
export class LosslessRows implements RowWriter {
  readonly atomicity = "batch";
  readonly cascadesLater = true;

  constructor(
    private readonly routes: Routes,
    private readonly emit: Emit,
  ) {}

  private barrier(work: BarrierStep, ns: string, origin?: Origin): Promise<void> {
    return this.emit(encodeBarrier(this.routes.partitions, work, { ns, position: origin?.position }));
  }

  create(ns: string, definition: TableDefinition, origin: Origin, naming: Naming): Promise<void> {
    this.routes.enter(ns);
    const names = namesOf(naming, [definition.ns], [definition.table]);
    return this.barrier({ step: "create", ns, definition, origin, names }, ns, origin);
  }

  load(_ns: string, changes: RowChange[], mayExist: boolean): Promise<void> {
    return this.send(changes, () => (mayExist ? "recopy" : "copy"));
  }

  finish(ns: string, definition: TableDefinition): Promise<void> {
    return this.barrier({ step: "finish", ns, definition }, ns);
  }

  async drop(ns: string, origin: Origin): Promise<void> {
    if (!this.routes.knows(ns)) return;
    this.routes.remove(ns);
    await this.barrier({ step: "drop", ns, origin }, ns, origin);
  }

  async write(changes: RowChange[], { isLoose }: RowWriteOptions): Promise<RowMisfit[]> {
    for (const change of changes) if (isLoose(change.ns)) requireLoose(change);
    await this.send(changes, (ns) => (isLoose(ns) ? "loose" : "exact"));
    return [];
  }

  /** A changed key is a delete in one partition and an insert in another. Nothing, if the change needs a barrier. */
  private route(change: RowChange): [partition: number, change: RowChange][] | undefined {
    const { ns, table, before, after } = change;
    const row = before && after ? rowAfter(change) : ((before ?? after) as Row);
    if (!row.isWhole && cellsOf(row, spreadBy(table)).includes(undefined)) return undefined;
    const to = this.routes.ofRow(ns, table, row);
    const from = before && after ? this.routes.ofRow(ns, table, before) : to;
    if (from === to) return [[to, change]];
    if (!row.isWhole) return undefined;
    const shared = { kind: "row", ns, table, origin: change.origin } as const;
    return [
      [from, { ...shared, op: "delete", before }],
      [to, { ...shared, op: "insert", after: row }],
    ];
  }

  private async send(changes: RowChange[], fitOf: (ns: string) => Fit): Promise<void> {
    const { routes } = this;
    const { partitions } = routes;
    const waiting = new Map<string, { table: Table; parts: RowChange[][] }>();
    const flush = async (): Promise<void> => {
      for (const [ns, { parts }] of waiting) {
        const encode = (part: RowChange[], partition: number): LosslessRecord[] =>
          encodeRecords({ partition, partitions }, { step: "rows", fit: fitOf(ns), changes: part });
        await this.emit(parts.flatMap(encode));
      }
      waiting.clear();
    };
    for (const change of changes) {
      const { ns, table } = change;
      // A target makes a table on first sight, which two workers must not do at once.
      const routed = routes.knows(ns) ? this.route(change) : undefined;
      if (!routed || (waiting.get(ns)?.table ?? table) !== table) await flush();
      if (!routed) {
        routes.enter(ns);
        await this.barrier({ step: "rows", fit: fitOf(ns), changes: [change] }, ns);
        continue;
      }
      const { parts } = waiting.get(ns) ?? (waiting.set(ns, { table, parts: [] }).get(ns) as { parts: RowChange[][] });
      for (const [partition, part] of routed) {
        parts[partition] ??= [];
        parts[partition].push(part);
      }
    }
    await flush();
  }

  async cascade(cascade: Cascade): Promise<Cell[][]> {
    const place = { partition: 0, partitions: this.routes.partitions };
    for (let at = 0; at < cascade.values.length; at += VALUES_PER_CASCADE)
      await this.emit([
        encodeCascade(place, { ...cascade, values: cascade.values.slice(at, at + VALUES_PER_CASCADE) }),
      ]);
    return [];
  }

  async alter({ ns, origin, statement, ...change }: SchemaChange, all: Effect[], naming: Naming): Promise<void> {
    const effects = all.filter((effect) => !("program" in effect || ("isView" in effect && effect.isView)));
    for (const effect of effects) {
      const why = effect.action === "alter" && whyNotInPlace(effect);
      if (why) throw new NeedsCopy(effect.ns, why);
    }
    if (effects.length === 0) return;
    for (const effect of effects) {
      if (effect.action === "create") this.routes.enter(effect.ns);
      if (effect.action === "drop") this.routes.remove(effect.ns);
      if (effect.action === "rename") this.routes.rename(effect.ns, effect.to);
    }
    const { bytes, text, context, names: spans } = statement;
    const named = [...spans, ...change.effects].map((each) => each.ns);
    if (context.database) named.push(tableNamespace(context.database));
    const names = namesOf(
      naming,
      named,
      effects.map((effect) => ("table" in effect ? effect.table : undefined)),
    );
    const whole = { ...change, ns, origin, statement: { bytes, text, context, names: spans } };
    await this.barrier({ step: "alter", change: whole, effects, names }, effects[0]?.ns as string, origin);
  }
}
