import type { TargetContext } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import type { Memory } from "../engine.js";
import type { IndexNames } from "./names.js";

export interface IndexDescription {
  aliases?: Record<string, unknown>;
  /** An index that an earlier release made names no pipeline. */
  mappings: { _meta?: { tailrace?: unknown; pipeline?: string } };
  settings: Record<string, string>;
}

/** By the names of real indices, which are others where the name is an alias. */
export type Indices = Record<string, IndexDescription>;

const existenceNote = (ns: string): string => `exists:${ns}`;

/** Sees to it that an index is one namespace's, of one pipeline, and has been there since it was filled. */
export class IndexGuard {
  constructor(
    private readonly memory: Memory,
    private readonly names: IndexNames,
    private readonly context: TargetContext,
  ) {}

  /** The `_meta` of an index that this pipeline makes. */
  mark(ns: string): object {
    return { tailrace: ns, pipeline: this.context.name };
  }

  /** The indices that other pipelines made, each with its pipeline. */
  foreign(found: Indices = {}): [index: string, owner: string][] {
    return Object.entries(found).flatMap(([index, { mappings }]) => {
      const owner = mappings._meta?.tailrace === undefined ? undefined : mappings._meta.pipeline;
      return owner === undefined || owner === this.context.name ? [] : [[index, owner]];
    });
  }

  /** The same indices, each with the mappings that make it this pipeline's. */
  takenOver(ns: string, found: Indices = {}): [index: string, mappings: object][] {
    // The server reads a root setting that is left out as a change to its default.
    return this.foreign(found).map(([index]) => [index, { ...found[index]?.mappings, _meta: this.mark(ns) }]);
  }

  /** Comes before the namespace is claimed, written or dropped. `isInUse`: this connection has written it. */
  requireOwn(ns: string, found: Indices = {}, isInUse = false): void {
    for (const [index, { aliases = {} }] of Object.entries(found)) {
      const holders = [index, ...Object.keys(aliases)].map((name) => this.names.holderOf(name));
      const other = holders.find((holder) => holder !== undefined && holder !== ns);
      if (other === undefined) continue;
      throw new TailraceError(
        "stopped",
        `${other} and ${ns} both lead to the index ${index}, where they would overwrite and drop each other's documents.`,
        `Point each alias at an index of its own, or leave ${ns} out with --exclude.`,
        { ns },
      );
    }
    for (const [index, owner] of this.foreign(found)) {
      // With no claim, the pipeline gets past `holdsData` only if it was told to take what is there.
      // A resync with an id stays in a service's command long after it is done, so it takes nothing back.
      if (this.names.claimed(ns) && (isInUse || this.context.resync !== "plain")) {
        throw new TailraceError(
          "stopped",
          `The index ${index} now belongs to the pipeline "${owner}".`,
          "Leave it out with --exclude. Or stop that pipeline, and replace its documents with a plain --resync.",
          { ns },
        );
      }
      this.context.reporter.warn(`The index ${index} is taken over from the pipeline "${owner}".`);
    }
  }

  /** Comes before a missing index is made for a namespace that is not new. */
  requireNeverFilled(ns: string): void {
    const index = this.names.claimed(ns);
    if (!index) return;
    const remedy = "Copy it again with --resync, or with `tailrace verify --repair`.";
    if (this.memory.notes.has(existenceNote(ns)))
      throw new TailraceError("stopped", `The index ${index} has been deleted, with its documents.`, remedy, { ns });
    // An earlier release kept no such note, and a crash beside a create or a drop leaves none.
    this.context.reporter.warn(`The index ${index} is missing, and is made anew. Was it deleted by hand? ${remedy}`);
  }

  /** Set after an index is made, and cleared before it is dropped, so that no crash looks like a deletion. */
  async noteExistence(ns: string, exists: boolean): Promise<void> {
    const note = existenceNote(ns);
    if (this.memory.notes.has(note) !== exists) await this.memory.note([note, exists ? "yes" : null]);
  }
}
