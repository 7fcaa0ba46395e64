import type { RecordChange } from "../../change/change.js";
import type { Suspect } from "../state.js";

/** They are stored with every checkpoint, so past this size they are read again without waiting. */
const MAX_BYTES = 256 * 1024;

const sizeOf = ({ ns, key, keyText }: Suspect): number => 40 + ns.length + key.length + keyText.length;

/** Records that may be stale because an update did not fit. Most clear themselves, when the log deletes them. */
export class Suspects {
  private readonly byNamespace = new Map<string, Map<string, Suspect>>();
  private bytes = 0;

  constructor(stored: Suspect[] = []) {
    for (const suspect of stored) this.add(suspect);
  }

  get isEmpty(): boolean {
    return this.bytes === 0;
  }

  get isFull(): boolean {
    return this.bytes > MAX_BYTES;
  }

  all(): Suspect[] {
    return [...this.byNamespace.values()].flatMap((suspects) => [...suspects.values()]);
  }

  has(ns: string, keyText: string): boolean {
    return this.byNamespace.get(ns)?.has(keyText) ?? false;
  }

  add(suspect: Suspect): void {
    const suspects = this.byNamespace.get(suspect.ns) ?? new Map<string, Suspect>();
    if (!suspects.has(suspect.keyText)) this.bytes += sizeOf(suspect);
    this.byNamespace.set(suspect.ns, suspects.set(suspect.keyText, suspect));
  }

  /** Any change but an update sets a record whole. */
  clearBy(change: RecordChange): void {
    if (change.op === "update") return;
    const suspects = this.byNamespace.get(change.ns);
    const suspect = suspects?.get(change.keyText);
    if (suspect && suspects?.delete(suspect.keyText)) this.bytes -= sizeOf(suspect);
  }

  take(ns: string): Suspect[] {
    const taken = [...(this.byNamespace.get(ns)?.values() ?? [])];
    this.byNamespace.delete(ns);
    for (const suspect of taken) this.bytes -= sizeOf(suspect);
    return taken;
  }

  rename(from: string, to: string): void {
    this.take(to);
    for (const suspect of this.take(from)) this.add({ ...suspect, ns: to });
  }
}
