import { type RecordChange, siteOf } from "../../change/change.js";
import { TailraceError } from "../../change/errors.js";
import { isText, listOf, readStored } from "../../change/stored-format.js";
import type { Layout, Memory } from "./engine.js";

/** What the ids of keys that are not text look like. A key that is text may look the same. */
const LOOKS = [
  /^[0-9a-f]{24}$/,
  /^-?\d+(\.\d+)?(e[-+]\d+)?$/,
  /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/,
  /^(\{.*\}|true|false|null)$/s,
  // As Python writes them, in mongo-connector's layout.
  /^(True|False|None|nan|-?inf|b['"].*|\d{4}-\d\d-\d\d \d\d:.*|(Timestamp|M..Key|DBRef)\(.*\))$/s,
];

const lookOf = (id: string): number => LOOKS.findIndex((pattern) => pattern.test(id));

function secondType(change: RecordChange, type: string, known: string): TailraceError {
  return new TailraceError(
    "stopped",
    `This _id is ${type}, and another in the collection is ${known} that looks alike. In a search index every ` +
      "id is text, so one document could overwrite the other.",
    "Give the collection's keys one type and copy again with --resync, or leave it out with --exclude.",
    siteOf(change),
  );
}

const areTypes = listOf((type) => type === null || isText(type));

/**
 * Turns one collection's keys into ids, which are text. It remembers which type of key each look of id has stood for,
 * and stops at a second, since those two could overwrite each other.
 */
export class Ids {
  private readonly types: (string | null)[];
  private isChanged = false;

  constructor(
    private readonly ns: string,
    private readonly memory: Memory,
    private readonly layout: Layout,
  ) {
    this.types = readStored(memory.notes.get(noteOf(ns)) ?? "[]", `The target's note of the keys of ${ns}`, areTypes);
  }

  /** For a document that is written. */
  of(change: RecordChange): string {
    const [id, type] = this.layout.idAndType(change);
    const look = lookOf(id);
    const known = this.types[look];
    if (look < 0 || known === type) return id;
    if (known) throw secondType(change, type, known);
    this.types[look] = type;
    this.isChanged = true;
    return id;
  }

  /** For a document that is removed. Its type is not remembered, since a repair guesses it from the id. */
  ofRemoved(change: RecordChange): string {
    const [id, type] = this.layout.idAndType(change);
    const rival = this.rivalOf(id, type);
    if (rival) throw secondType(change, type, rival);
    return id;
  }

  /** Whether this key would not stop the pipeline. It remembers nothing. */
  admits(change: RecordChange): boolean {
    return !this.rivalOf(...this.layout.idAndType(change));
  }

  /** The other type that ids of this look have stood for. */
  private rivalOf(id: string, type: string): string | null | undefined {
    const known = this.types[lookOf(id)];
    return known === type ? undefined : known;
  }

  /** Whether this id may be that of a key which is no string. */
  mayBeOtherThanText(id: string): boolean {
    return lookOf(id) >= 0 && this.types[lookOf(id)] !== "a string";
  }

  /** Comes before the ids are written. */
  async remember(): Promise<void> {
    if (!this.isChanged) return;
    this.isChanged = false;
    await this.memory.note([noteOf(this.ns), JSON.stringify(this.types)]);
  }

  async forget(): Promise<void> {
    if (this.memory.notes.has(noteOf(this.ns))) await this.memory.note([noteOf(this.ns), null]);
  }
}

function noteOf(ns: string): string {
  return `keys:${ns}`;
}
