import type { Reporter } from "../../../change/context.js";
import type { Memory } from "../engine.js";

/** Room is left for a number. */
const NAME_BYTES = 240;
const indexNote = (ns: string): string => `index:${ns}`;
const holderNote = (index: string): string => `holder:${index}`;

/** The nearest name that an index may have. */
export function legalName(ns: string): string {
  const name = ns
    .toLowerCase()
    .replace(/[\\/*?"<>|,#:\s\p{Cc}]/gu, "_")
    .replace(/^[-_+.]/, "~$&");
  return name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(NAME_BYTES)).read);
}

export interface Naming {
  /** The index that it has, or would get now. */
  of(ns: string): string;
  /** One at a time. */
  claim(ns: string): Promise<string>;
  release(ns: string): Promise<void>;
}

/** Gives each namespace an index of its own, and keeps to that choice. */
export class IndexNames implements Naming {
  constructor(
    private readonly memory: Memory,
    private readonly reporter: Reporter,
  ) {}

  /** The namespace that has claimed this name. */
  holderOf(index: string): string | undefined {
    return this.memory.notes.get(holderNote(index));
  }

  claimed(ns: string): string | undefined {
    return this.memory.notes.get(indexNote(ns));
  }

  of(ns: string): string {
    const claimed = this.claimed(ns);
    if (claimed) return claimed;
    const plain = legalName(ns);
    let name = plain;
    for (let number = 2; this.memory.notes.has(holderNote(name)); number++) name = `${plain}~${number}`;
    return name;
  }

  async claim(ns: string): Promise<string> {
    const index = this.of(ns);
    if (!this.claimed(ns)) await this.memory.note([indexNote(ns), index], [holderNote(index), ns]);
    if (index !== ns.toLowerCase()) this.reporter.altered(ns, `the index is named ${index}`);
    return index;
  }

  async release(ns: string): Promise<void> {
    const index = this.claimed(ns);
    if (index) await this.memory.note([indexNote(ns), null], [holderNote(index), null]);
  }
}
