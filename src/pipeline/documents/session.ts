import type { Ddl, DdlChange, Origin } from "../../change/change.js";
import type { Position } from "../../change/position.js";
import type { Source } from "../../change/source.js";
import { Ledger } from "../ledger.js";
import { Suspects } from "./suspects.js";

/** A ledger for documents, which are copied with no snapshot and made right by the overlap that follows. */
export class Session extends Ledger<Source> {
  readonly suspects = new Suspects(this.checkpoint.suspects);

  override get inOverlap(): boolean {
    return this.checkpoint.overlapUntil !== undefined;
  }

  /** Whether a position is at or before a limit that may not be set. */
  isWithin(position: Position, limit: Position | undefined): boolean {
    return limit !== undefined && this.source.compare(position, limit) <= 0;
  }

  private laterOverlap(position: Position): Position | undefined {
    return this.isWithin(position, this.checkpoint.overlapUntil) ? this.checkpoint.overlapUntil : position;
  }

  extendOverlap(position: Position): void {
    this.checkpoint.overlapUntil = this.laterOverlap(position);
  }

  override save(overlapUntil: Position | undefined = this.checkpoint.overlapUntil): Promise<void> {
    const suspects = this.suspects.isEmpty ? undefined : this.suspects.all();
    return this.commit({ ...this.checkpoint, overlapUntil, suspects });
  }

  /**
   * Comes before a step that a crash could leave half done. A restart then knows of the step, and that the target
   * may be ahead of its checkpoint as far as `reach`. An atomic target needs none of this.
   */
  async recordIntent(reach?: Position): Promise<void> {
    if (reach === undefined ? this.isDdlAtomic : this.target.atomic) return;
    await this.save(reach === undefined ? undefined : this.laterOverlap(reach));
  }

  /** Sends DDL to the target, under a name of the target's. */
  async alter(ns: string, origin: Origin, ddl: Ddl): Promise<void> {
    const on = "on" in ddl ? { on: this.shared.settings.selection.target(ddl.on) } : {};
    await this.target.alter({ op: "ddl", ns, origin, ddl: { ...ddl, ...on } } satisfies DdlChange);
  }
}
