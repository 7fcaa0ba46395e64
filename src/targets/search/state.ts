import { randomUUID } from "node:crypto";
import { Limiter } from "../../change/limiter.js";
import {
  damagedState,
  isNumber,
  isText,
  listOf,
  optional,
  readStored,
  requireKnownFormat,
  withFields,
} from "../../change/stored-format.js";
import { applyStateChanges, type StateChanges } from "../../change/target.js";
import { takenOver } from "../ownership.js";
import type { Memory, Shelf } from "./engine.js";

/** Covers the head and its bases, in which the checkpoint lies. */
const FORMAT = 1;
/** Every commit rewrites the head, so beyond this size its changes move to a base. */
const HEAD_BYTES = 32 * 1024;
const PIPELINE = "state:";

type Entries = [key: string, value: string | null][];

interface Head {
  /** The first release wrote none. */
  format?: number;
  owner?: string;
  epoch: number;
  /** Which of the two bases the changes apply to. The other is free to be written. */
  base?: 0 | 1 | undefined;
  changes: Entries;
}

const areEntries = listOf(
  (entry) => Array.isArray(entry) && isText(entry[0]) && (entry[1] === null || isText(entry[1])),
);
const isHead = withFields({ epoch: isNumber, base: optional((base) => base === 0 || base === 1), changes: areEntries });

/** A pipeline's state in an engine that has no transactions. One write, of the head, makes each change take effect. */
export class SearchState implements Memory {
  notes = new Map<string, string>();
  private head: Head = { epoch: 0, changes: [] };
  private readonly owner = randomUUID();
  private readonly writes = new Limiter(1);

  constructor(
    private readonly shelf: Shelf,
    private readonly name: string,
    private readonly label: string,
  ) {}

  get epoch(): number {
    return this.head.epoch;
  }

  private get title(): string {
    return `The state in ${this.label}`;
  }

  private async readHead(): Promise<Head> {
    const text = (await this.shelf.get("head")) ?? '{"epoch":0,"changes":[]}';
    const head = readStored<Head>(text, this.title, withFields({ format: optional(isNumber) }));
    requireKnownFormat(this.title, head.format ?? 1, FORMAT);
    if (!isHead(head)) throw damagedState(this.title);
    return { ...head, format: FORMAT };
  }

  async read(): Promise<Map<string, string>> {
    this.head = await this.readHead();
    const { base, changes } = this.head;
    const text = base === undefined ? "[]" : ((await this.shelf.get(`base${base}`)) ?? "");
    const entries = readStored<Entries>(text, this.title, areEntries);
    this.notes = applyStateChanges(new Map(), [...entries, ...changes]);
    const own = [...this.notes].filter(([key]) => key.startsWith(PIPELINE));
    return new Map(own.map(([key, value]) => [key.slice(PIPELINE.length), value]));
  }

  async pipelines(): Promise<string[]> {
    return (await this.shelf.pipelinesWith?.("head")) ?? [];
  }

  /** Tells whether the pipeline has run before. */
  async takeOver(): Promise<boolean> {
    for (;;) {
      await this.read();
      const hasRun = this.head.owner !== undefined;
      // By the clock, so that it still rises if the state was removed.
      this.head = { ...this.head, owner: this.owner, epoch: Math.max(this.head.epoch + 1, Date.now()) };
      if (await this.shelf.put("head", JSON.stringify(this.head), true)) return hasRun;
    }
  }

  async confirmOwner(): Promise<void> {
    if ((await this.writes.run(() => this.readHead())).owner !== this.owner) throw takenOver(this.name, this.label);
  }

  commit(changes: StateChanges): Promise<void> {
    return this.store([...changes].map(([key, value]) => [PIPELINE + key, value]));
  }

  note(...changes: Entries): Promise<void> {
    return this.store(changes);
  }

  private store(changes: Entries): Promise<void> {
    return this.writes.run(async () => {
      let head: Head = { ...this.head, changes: [...new Map([...this.head.changes, ...changes])] };
      if (JSON.stringify(head).length > HEAD_BYTES) {
        // The new owner may have made the free base its own.
        if ((await this.readHead()).owner !== this.owner) throw takenOver(this.name, this.label);
        head = { ...head, base: head.base === 0 ? 1 : 0, changes: [] };
        await this.shelf.put(
          `base${head.base}`,
          JSON.stringify([...applyStateChanges(new Map(this.notes), changes)]),
          false,
        );
      }
      const isStored = this.head.owner === this.owner && (await this.shelf.put("head", JSON.stringify(head), true));
      if (!isStored) throw takenOver(this.name, this.label);
      this.head = head;
      applyStateChanges(this.notes, changes);
    });
  }
}
