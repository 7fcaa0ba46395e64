import type { Origin } from "../../change/change.js";
import type { Chunk } from "../../change/chunk.js";
import type { Bookmark } from "../../change/position.js";
import type { TableSource } from "../../change/rows/source.js";
import { isSameTransaction, type Marked, markOf, readMarked, SKIP_PREFIX, type Skip } from "../../change/skips.js";
import type { Source } from "../../change/source.js";
import type { Shared } from "../ledger.js";
import { findExcluded } from "./exclusion.js";

const EXCLUDED_PREFIX = "excluded:";

/** The transactions that one target goes without, by `skip` or `--exclude-transaction`. The target keeps a record of each. */
export class Omissions {
  private readonly marks = new Map<string, Marked>();
  /** The keys of the marks that the target has. */
  private stored = new Set<string>();

  constructor(
    private readonly shared: Shared,
    private readonly target: string,
  ) {}

  /** Begins each attempt. `checkpoint` is absent if the target starts over. */
  async open(source: Source | TableSource, stored: ReadonlyMap<string, string>, checkpoint?: Bookmark): Promise<void> {
    this.stored = new Set(
      [...stored.keys()].filter((key) => key.startsWith(SKIP_PREFIX) || key.startsWith(EXCLUDED_PREFIX)),
    );
    for (const [key, value] of stored)
      if (key.startsWith(SKIP_PREFIX) && !this.marks.has(key)) this.marks.set(key, readMarked(value, this.target));
    for (const text of this.shared.settings.excludeTransaction ?? []) {
      const key = EXCLUDED_PREFIX + text;
      if (this.marks.has(key)) continue;
      // The option may stay in a config file long after the log has moved on.
      const known = stored.get(key);
      this.marks.set(
        key,
        known ? readMarked(known, this.target) : markOf(await findExcluded(this.shared, source, text, checkpoint)),
      );
    }
  }

  get isEmpty(): boolean {
    return this.marks.size === 0;
  }

  /** Tells whether it is new. */
  add(skip: Skip): boolean {
    const known = this.marks.get(SKIP_PREFIX + skip.position);
    this.marks.set(SKIP_PREFIX + skip.position, skip);
    return !known || !isSameTransaction(known, skip);
  }

  /** What the next commit is to store. */
  takeChanges(): [key: string, value: string][] {
    const changes = [...this.marks].filter(([key]) => !this.stored.has(key));
    for (const [key] of changes) this.stored.add(key);
    return changes.map(([key, mark]) => [key, JSON.stringify(mark)]);
  }

  sift<Item extends { origin: Origin }>(chunks: AsyncIterable<Chunk<Item>>): AsyncIterable<Chunk<Item>> {
    return this.marks.size === 0 ? chunks : this.without(chunks);
  }

  private async *without<Item extends { origin: Origin }>(chunks: AsyncIterable<Chunk<Item>>) {
    const marks = [...this.marks.values()];
    const names = new Set(marks.flatMap(({ position, transaction }) => [position, transaction ?? position]));
    const isKept = ({ origin }: Item): boolean => {
      if (!names.has(origin.transaction ?? origin.position)) return true;
      if (!marks.some((mark) => isSameTransaction(mark, markOf(origin)))) return true;
      this.shared.reporter.warn(`${this.target} goes without the transaction at ${origin.position}, as asked.`);
      return false;
    };
    for await (const chunk of chunks) {
      const changes = chunk.changes.filter(isKept);
      if (changes.length > 0 || chunk.bookmark) yield { ...chunk, changes };
    }
  }
}
