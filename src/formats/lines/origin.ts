import type { Origin } from "../../change/change.js";

/** Writes the members that every line begins with. Neighbours mostly share them, so the last are kept. */
export class LineHeads {
  private ns: string | undefined;
  private nsJson = "";
  private time: number | undefined;
  private timeJson = "";
  private origin: Origin | undefined;
  private originJson = "";

  /** An object that is still open. */
  head(op: string, ns: string, origin: Origin): string {
    if (ns !== this.ns) [this.ns, this.nsJson] = [ns, JSON.stringify(ns)];
    if (origin !== this.origin) {
      const { position, time, transaction } = origin;
      if (time !== this.time) [this.time, this.timeJson] = [time, new Date(time).toISOString()];
      this.origin = origin;
      this.originJson = `,"position":${JSON.stringify(position)},"time":"${this.timeJson}"`;
      if (transaction) this.originJson += `,"transaction":${JSON.stringify(transaction)}`;
    }
    return `{"op":"${op}","ns":${this.nsJson}${this.originJson}`;
  }
}
