import type { Change, DdlChange, RecordChange } from "../../change/change.js";
import type { Reporter } from "../../change/context.js";
import type { RowWriter } from "../../change/rows/target.js";
import type { Misfit, StateChanges, Target } from "../../change/target.js";
import { INVALID_UTF8_RULE } from "../../formats/bson/json.js";
import { JsonLines } from "../../formats/lines/json.js";
import { RowLines } from "./rows.js";

const CHARACTERS_PER_WRITE = 1024 * 1024;

/** A stream of changes, a line each, never folded. It holds no records, so nothing can misfit. */
export abstract class LinesTarget implements Target {
  readonly atomic = true;
  /** Whether `clear` takes every line back. */
  protected abstract readonly canEmpty: boolean;
  private readonly lines: JsonLines;

  constructor(reporter: Reporter) {
    this.lines = new JsonLines((ns) => reporter.altered(ns, INVALID_UTF8_RULE));
  }

  protected abstract append(text: string): Promise<void>;
  /** Whether no line can have been written yet. */
  protected abstract isNew(): Promise<boolean>;
  abstract readState(): Promise<Map<string, string>>;
  abstract takeOver(): Promise<void>;
  abstract holdsData(): Promise<boolean>;
  abstract clear(drops: DdlChange[]): Promise<void>;
  abstract commit(state: StateChanges): Promise<void>;
  abstract close(): Promise<void>;

  private async printAs<Item>(items: Item[], lineOf: (item: Item) => string): Promise<void> {
    let text = "";
    for (const item of items) {
      text += `${lineOf(item)}\n`;
      if (text.length < CHARACTERS_PER_WRITE) continue;
      await this.append(text);
      text = "";
    }
    if (text) await this.append(text);
  }

  private print(changes: Change[]): Promise<void> {
    return this.printAs(changes, (change) => this.lines.line(change));
  }

  async rows(): Promise<RowWriter> {
    const empty = this.canEmpty ? () => this.clear([]) : undefined;
    return new RowLines({ print: this.printAs.bind(this), empty }, await this.isNew());
  }

  async list(): Promise<[]> {
    return [];
  }

  load(_ns: string, changes: RecordChange[]): Promise<void> {
    return this.print(changes);
  }

  async write(changes: RecordChange[]): Promise<Misfit[]> {
    await this.print(changes);
    return [];
  }

  alter(change: DdlChange): Promise<void> {
    return this.print([change]);
  }

  async settle(): Promise<void> {}
}
