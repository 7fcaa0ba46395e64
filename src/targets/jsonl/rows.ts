import type { Origin } from "../../change/change.js";
import type { Effect, RowChange, SchemaChange } from "../../change/rows/change.js";
import { defaultOf } from "../../change/rows/defaults.js";
import { PlainRow } from "../../change/rows/row.js";
import type { TableDefinition } from "../../change/rows/source.js";
import type { RowMisfit, RowWriter } from "../../change/rows/target.js";
import { stepsOf, TableJsonLines, type TableLine } from "../../formats/lines/table-json.js";

export interface LineStream {
  print<Item>(items: Item[], lineOf: (item: Item) => string): Promise<void>;
  /** Takes every line back, where that can be done. */
  empty: (() => Promise<void>) | undefined;
}

/** A MINIMAL image leaves defaults out of a new row, and no line tells a consumer what they are. */
function withDefaults(change: RowChange): RowChange {
  const { op, table, after } = change;
  if (op !== "insert" || !after || after.isWhole) return change;
  const cells = table.columns.map((_, column) => {
    const cell = after.cell(column);
    return cell === undefined ? defaultOf(table, column) : cell;
  });
  return { ...change, after: new PlainRow(cells) };
}

/**
 * Rows and the DDL of their tables, a line each. A stream has no rows to look up, so nothing misfits or cascades.
 * An `ALTER` that no line could describe never comes here: the pipeline copies that table again.
 */
export class RowLines implements RowWriter {
  readonly atomicity = "transaction";
  private readonly json = new TableJsonLines();
  /** Whether a consumer has each table that this run has told of. It may have any other, unless the stream `isNew`. */
  private readonly isHeld = new Map<string, boolean>();

  constructor(
    private readonly stream: LineStream,
    private isNew: boolean,
  ) {}

  private print(lines: TableLine[]): Promise<void> {
    return this.stream.print(lines, (line) => this.json.line(line));
  }

  private printEffects(effects: Effect[], change: Parameters<typeof stepsOf>[0]): Promise<void> {
    for (const effect of effects)
      this.isHeld.set(effect.action === "rename" ? effect.to : effect.ns, effect.action !== "drop");
    return this.print(stepsOf(change, effects));
  }

  async create(ns: string, { table }: TableDefinition, origin: Origin): Promise<void> {
    await this.drop(ns, origin);
    await this.printEffects([{ action: "create", ns, table }], { ns, origin });
  }

  load(_ns: string, changes: RowChange[]): Promise<void> {
    return this.print(changes);
  }

  async finish(): Promise<void> {}

  async drop(ns: string, origin: Origin): Promise<void> {
    if (this.isHeld.get(ns) ?? !this.isNew) await this.printEffects([{ action: "drop", ns }], { ns, origin });
  }

  async clear(namespaces: string[], origin: Origin): Promise<void> {
    if (this.stream.empty) {
      await this.stream.empty();
      this.isHeld.clear();
      this.isNew = true;
    } else for (const ns of namespaces) await this.drop(ns, origin);
  }

  async write(changes: RowChange[]): Promise<RowMisfit[]> {
    for (const { ns } of changes) this.isHeld.set(ns, true);
    await this.print(changes.map(withDefaults));
    return [];
  }

  alter(change: SchemaChange, effects: Effect[]): Promise<void> {
    return this.printEffects(effects, change);
  }
}
