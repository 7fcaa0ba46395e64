import type { Change, DdlChange, RecordChange } from "../../change/change.js";
import type { Reporter } from "../../change/context.js";
import type { Misfit, StateChanges, Target } from "../../change/target.js";
import { INVALID_UTF8_RULE } from "../../formats/bson/json.js";
import { JsonLines } from "../../formats/lines/json.js";

const CHARACTERS_PER_WRITE = 1024 * 1024;

/** A stream of changes, a line each, never folded. It holds no records, so nothing can misfit. */
export abstract class LinesTarget implements Target {
  readonly atomic = true;
  private readonly lines: JsonLines;

  constructor(reporter: Reporter) {
    this.lines = new JsonLines((ns) => reporter.altered(ns, INVALID_UTF8_RULE));
  }

  protected abstract append(text: string): Promise<void>;
  abstract readState(): Promise<Map<string, string>>;
  abstract takeOver(): Promise<void>;
  abstract holdsData(): Promise<boolean>;
  abstract clear(drops: DdlChange[]): Promise<void>;
  abstract commit(state: StateChanges): Promise<void>;
  abstract close(): Promise<void>;

  private async print(changes: Change[]): Promise<void> {
    let text = "";
    for (const change of changes) {
      text += `${this.lines.line(change)}\n`;
      if (text.length < CHARACTERS_PER_WRITE) continue;
      await this.append(text);
      text = "";
    }
    if (text) await this.append(text);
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
