import type { Origin } from "../../change/change.js";

/** Writes the members that follow `op` in every line. Neighbours mostly share them, so the last are kept. */
export class LineHeads {
  private ns: string | undefined;
  private nsJson = "";
  private second: number | undefined;
  private secondText = "";
  private origin: Origin | undefined;
  private json = "";

  members(ns: string, origin: Origin): string {
    if (ns === this.ns && origin === this.origin) return this.json;
    if (ns !== this.ns) [this.ns, this.nsJson] = [ns, JSON.stringify(ns)];
    const { position, time, transaction } = origin;
    const place = JSON.stringify(position);
    this.origin = origin;
    this.json = `,"ns":${this.nsJson},"position":${place},"time":"${this.isoTime(time)}"`;
    if (transaction) this.json += `,"transaction":${transaction === position ? place : JSON.stringify(transaction)}`;
    return this.json;
  }

  private isoTime(time: number): string {
    const whole = Math.trunc(time);
    const second = Math.floor(whole / 1000);
    if (second !== this.second) [this.second, this.secondText] = [second, new Date(time).toISOString().slice(0, -4)];
    return `${this.secondText}${String(whole - 1000 * second).padStart(3, "0")}Z`;
  }
}
