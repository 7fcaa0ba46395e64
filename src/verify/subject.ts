import { splitNamespace } from "../change/change.js";
import type { Entry } from "../change/readback.js";
import { inRuns } from "../change/runs.js";
import type { Findings } from "./findings.js";
import type { Logged, Write } from "./origin.js";
import { type Pace, Pair, RANGES_PER_READER } from "./pair.js";
import { digestOf, type Group, Seen, type Tally } from "./tally.js";

const KEYS_PER_LOOK = 1000;
const KEYS_PER_EXPLANATION = 20;

/** A namespace that `verify` compares, and what the source's log has shown of it meanwhile. */
export class Subject<Item> extends Pair<Item> {
  /** Records may have changed that the log does not name. */
  hasUnlogged = false;

  constructor(
    pair: Pick<Pair<Item>, "original" | "copy">,
    readonly findings: Findings<Item>,
  ) {
    super(pair.original, pair.copy);
  }

  /** The source's records with these keys, as they are now, each with what the target is to hold for it. */
  async *inSource(keys: Item[]): AsyncGenerator<{ id: string; record: Item; entry: Entry | undefined }> {
    for (const run of inRuns(keys, () => 1, KEYS_PER_LOOK)) {
      for await (const records of this.original.fetch?.(run) ?? []) {
        const entries = await this.copy.expect(records, false);
        for (const [at, record] of records.entries()) yield { id: this.copy.idOf(record), record, entry: entries[at] };
      }
    }
  }

  async *inTarget(keys: Item[]): AsyncGenerator<Entry> {
    for (const run of this.isAbsent ? [] : inRuns(keys, () => 1, KEYS_PER_LOOK))
      for await (const entries of this.copy.lookUp(run)) yield* entries;
  }

  /** The ids of the records that these writes concern. */
  async idsOf(writes: Write<Item>[]): Promise<(string | undefined)[]> {
    const keys = writes.map(({ key }) => key);
    try {
      if (!this.isKeyless) return keys.map((key) => this.copy.idOf(key));
      return (await this.copy.expect(keys, true)).map((entry) => entry?.id);
    } catch {
      // They are of an earlier shape of the table, or the target cannot hold them.
      this.hasUnlogged = true;
      return [];
    }
  }

  /** Notes about `size` records from the start of each range of the source, and as many of the target's. */
  async sampleInto(tally: Tally<Group>, group: number, size: number, { readers, onPage }: Pace): Promise<void> {
    const { original, copy } = this;
    const ids = new Set<string>();
    const noteSource = (record: Item, entry: Entry | undefined): void => {
      ids.add(copy.idOf(record));
      if (entry) tally.add(group, Seen.source, entry.id, digestOf(entry), original.pack(record));
    };
    const noteTarget = async (keys: Item[]): Promise<void> => {
      for await (const entry of this.inTarget(keys))
        if (ids.has(entry.id))
          tally.add(group, entry.isStray ? Seen.stray : Seen.target, entry.id, digestOf(entry), "");
    };
    const ranges = await original.ranges(readers * RANGES_PER_READER);
    for (const range of ranges) {
      for await (const page of original.read(range, Math.ceil(size / ranges.length))) {
        const entries = await copy.expect(page.records, false);
        for (const [at, record] of page.records.entries()) noteSource(record, entries[at]);
        await noteTarget(page.records);
        await onPage?.(page);
      }
    }
    const others: string[] = [];
    for await (const entries of this.isAbsent ? [] : copy.scan(size))
      for (const { id } of entries) if (!ids.has(id)) others.push(id);
    const candidates = others.map((id) => {
      const key = this.keyOf(id);
      return key === undefined ? [] : (copy.allKeysOf?.(id) ?? [key]);
    });
    const keys = candidates.flatMap((all) => all.slice(0, 1));
    for (const key of keys) ids.add(copy.idOf(key));
    for await (const { record, entry } of this.inSource(candidates.flat())) noteSource(record, entry);
    await noteTarget(keys);
  }

  /** Names the fields in which the listed records differ. */
  async explain(): Promise<void> {
    for (const run of inRuns(this.findings.unexplained.splice(0), () => 1, KEYS_PER_EXPLANATION)) {
      const keys = run.map(([, key]) => key);
      const [wanted, found] = [new Map<string, Entry | undefined>(), new Map<string, Entry>()];
      for await (const { id, entry } of this.inSource(keys)) wanted.set(id, entry);
      for await (const entry of this.inTarget(keys)) found.set(entry.id, entry);
      for (const [difference] of run) {
        const [first, second] = [wanted, found].map((side) => side.get(difference.key));
        if (!first || !second || digestOf(first) === digestOf(second)) continue;
        const [a, b] = [this.copy.fieldsOf(first), this.copy.fieldsOf(second)];
        difference.fields = [...new Set([...a.keys(), ...b.keys()])].filter((name) => a.get(name) !== b.get(name));
      }
    }
  }
}

/** The subjects of one pass, by their names in the source. */
export class Subjects<Item> {
  readonly byName = new Map<string, Subject<Item>>();
  /** The namespaces and databases that DDL has touched. */
  private readonly altered = new Set<string>();

  isAltered(ns: string): boolean {
    return this.altered.has(ns) || this.altered.has(splitNamespace(ns)[0]);
  }

  /** Takes note of what names no record, and gives the rest by its subject. */
  sort(logged: Logged<Item>[]): Map<Subject<Item>, Write<Item>[]> {
    const writes = new Map<Subject<Item>, Write<Item>[]>();
    for (const each of logged) {
      const subject = this.byName.get(each.ns);
      if (each.kind === "ddl") this.altered.add(each.ns);
      else if (subject && each.kind !== "write") subject.hasUnlogged = true;
      else if (subject && each.kind === "write") {
        if (!writes.has(subject)) writes.set(subject, []);
        writes.get(subject)?.push(each);
      }
    }
    return writes;
  }
}
