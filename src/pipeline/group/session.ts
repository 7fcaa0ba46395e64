import { TailraceError } from "../../change/errors.js";
import type { RowWriter } from "../../change/rows/target.js";
import type { Holding } from "../../change/selection.js";
import type { Target } from "../../change/target.js";
import { merged } from "../ledger.js";
import { Catalog, COLLECTION, type Tracked } from "../state.js";
import { Notes } from "../tables/notes.js";
import type { Crew } from "./crew.js";
import { LeftOut } from "./left-out.js";
import type { Roster } from "./roster.js";
import { type GroupRecord, PARTITION_KEY, type PartitionCheckpoint, readPartition } from "./state.js";

export interface Group {
  crew: Crew;
  record: GroupRecord;
  roster: Roster;
}

/** One partition's connection to the target, with its state as the target gave it. */
export class PartitionSession {
  readonly checkpoint: PartitionCheckpoint;
  /** The namespaces that are the group's to write and to drop. Where barriers tell of them, the first partition has all. */
  readonly catalog: Catalog;
  readonly leftOut: LeftOut;
  readonly history: Notes;
  /** A target keeps what it learns of tables, which another partition's DDL makes stale. */
  hasWritten = false;
  private writer: RowWriter | undefined;

  constructor(
    readonly group: Group,
    readonly target: Target,
    stored: ReadonlyMap<string, string>,
  ) {
    this.checkpoint = readPartition(stored.get(PARTITION_KEY));
    this.catalog = new Catalog(stored);
    this.leftOut = new LeftOut(stored);
    this.history = new Notes("schema:", stored);
  }

  async rows(): Promise<RowWriter> {
    this.writer ??= await this.target.rows?.();
    if (this.writer && this.writer.atomicity !== "none") return this.writer;
    throw new TailraceError(
      "usage",
      `${this.group.crew.label} has no transactions, and a worker needs them to write a row only once.`,
      "Use a replica set. One member is enough.",
    );
  }

  /** A namespace's or a database's name in the target, if it is selected. */
  nameOf(holds: Holding, ns: string): string | undefined {
    const selection = this.group.crew.selections[holds];
    return selection.has(ns) ? selection.targetOfAny(ns) : undefined;
  }

  /** Makes a selected namespace the group's, unless the target has another's data under its name. Save before writing. */
  async claim(holds: Holding, ns: string): Promise<Tracked> {
    const { catalog, group } = this;
    const known = catalog.get(ns);
    if (known) return known;
    const target = this.nameOf(holds, ns) as string;
    const other = catalog.sourceOf(target);
    if (other) throw merged(other, ns, target);
    // In this order, since a partition saves its claim before it writes.
    const isTaken = !group.record.adopts && (await this.target.holdsData(target));
    if (isTaken && !(await group.roster.values(COLLECTION + ns)).some(Boolean)) {
      throw new TailraceError(
        "usage",
        `${group.crew.label} already holds data for ${target}, and has no checkpoint for it.`,
        "Drop it, or keep it with --exclude or --rename. If it is a restored backup, begin a new --name with --from earliest.",
      );
    }
    catalog.set(ns, { target });
    return catalog.get(ns) as Tracked;
  }

  async saveClaims(): Promise<void> {
    if (this.catalog.changeCount > 0) await this.save();
  }

  /** Commits the state, and on an atomic target all that was written since the last time. */
  save(checkpoint = this.checkpoint): Promise<void> {
    const text = JSON.stringify({ ...checkpoint, isCopying: this.catalog.hasCopyWork || undefined });
    const changes = [this.catalog, this.leftOut, this.history].flatMap((each) => each.takeChanges());
    return this.target.commit(new Map([...changes, [PARTITION_KEY, text]]));
  }
}
