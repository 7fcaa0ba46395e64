import type { Ledger } from "./ledger.js";
import type { Tracked } from "./state.js";

const PAGE_BYTES = 2 * 1024 * 1024;
/** Under a rate limit, the readers together fetch this many rounds of pages a second, so the load is even. */
const ROUNDS_PER_SECOND = 4;

/** More ranges than readers, so that all stay busy until near the end. */
const RANGES_PER_READER = 2;
/** Pages that queue for the target share a commit, unless the last one was this long ago. */
const SHARED_COMMIT_MS = 500;

export function partsFor(session: Ledger): number {
  return session.shared.settings.readers * RANGES_PER_READER;
}

interface Page<Item> {
  changes: Item[];
  bytes: number;
  rest: string;
}

type CopyState = NonNullable<Tracked["copy"]>;

/** Copies the ranges that the catalog lists, and records with its pages how far it is. */
export abstract class Copier<Session extends Ledger, Item extends { ns: string }> {
  private readonly startedAt = performance.now();
  private copiedNow = 0;
  private savedAt = this.startedAt;
  /** The namespace of each page that waits for its turn. */
  private readonly queued: string[] = [];
  /** Pages that are written and not yet committed, and so are no progress yet. */
  private readonly unsaved: { records: number; filtered: number; bytes: number }[] = [];

  /** With `loadsSideBySide`, a load is durable by itself and need not wait for the others. */
  constructor(
    protected readonly session: Session,
    private readonly loadsSideBySide: boolean,
  ) {}

  protected abstract pages(ns: string, range: string, pageBytes: number): AsyncIterable<Page<Item>>;
  protected abstract load(ns: string, target: string, changes: Item[]): Promise<void>;
  /** Whether a read failed because the source no longer has what it asked for. */
  protected abstract meansLost(error: unknown): boolean;
  /** A range is marked as done, and nothing else is writing. */
  protected abstract afterRange(ns: string): Promise<void>;

  private get isStopping(): boolean {
    return this.session.turns.failed.aborted || this.session.shared.signal.aborted;
  }

  /** Tells whether it got to the end. */
  protected async copyAll(): Promise<boolean> {
    const { catalog, progress, shared } = this.session;
    const pending = catalog.all().flatMap(([ns, { copy }]) => (copy ? [{ ns, copy }] : []));
    progress.phase = "copying";
    progress.copied = Math.max(
      progress.copied,
      pending.reduce((sum, { copy }) => sum + copy.copied, 0),
    );
    const filtered = pending.reduce((sum, { copy }) => sum + (copy.filtered ?? 0), 0);
    if (filtered > (progress.filtered ?? 0)) progress.filtered = filtered;
    progress.toCopy =
      progress.copied + pending.reduce((sum, { copy }) => sum + Math.max(0, copy.estimated - copy.copied), 0);
    const tasks = pending.flatMap(({ ns, copy }) => copy.ranges.map((range, index) => ({ ns, copy, range, index })));
    const worker = async (): Promise<void> => {
      for (let task = tasks.shift(); task && !this.isStopping; task = tasks.shift()) {
        const { ns, copy, range, index } = task;
        if (range && !catalog.get(ns)?.isLost) await shared.readers.run(() => this.copyRange(ns, copy, index));
      }
    };
    try {
      await Promise.all(Array.from({ length: shared.readers.size }, worker));
    } catch (error) {
      this.session.turns.fail(error);
      throw error;
    }
    if (this.isStopping) return false;
    Object.assign(progress, { toCopy: progress.copied, copyRate: undefined, secondsLeft: undefined });
    return true;
  }

  private async copyRange(ns: string, copy: CopyState, index: number): Promise<void> {
    const { catalog, shared } = this.session;
    const { maxRate = Number.POSITIVE_INFINITY, readers } = shared.settings;
    const pageBytes = Math.min(PAGE_BYTES, maxRate / readers / ROUNDS_PER_SECOND);
    const pages = this.pages(ns, copy.ranges[index] as string, pageBytes);
    let isLost = false;
    try {
      let readAt = performance.now();
      for await (const page of pages) {
        if (this.isStopping) return;
        await this.session.gauges.writing(() => this.store(ns, copy, index, page));
        await shared.throttle.pay(page.bytes, readAt, shared.signal);
        readAt = performance.now();
      }
    } catch (error) {
      if (!this.meansLost(error)) throw error;
      isLost = true;
    }
    await this.session.turns.run(async () => {
      copy.ranges[index] = "";
      catalog.update(ns, isLost ? { isLost } : {});
      await this.afterRange(ns);
    });
  }

  private async store(ns: string, copy: CopyState, index: number, page: Page<Item>): Promise<void> {
    const { catalog } = this.session;
    const name = (catalog.get(ns) as Tracked).target;
    for (const change of page.changes) change.ns = name;
    const needsTurn = !this.loadsSideBySide || this.session.detour.flow !== undefined;
    if (!needsTurn) await this.load(ns, name, page.changes);
    this.queued.push(ns);
    await this.session.turns.run(async () => {
      if (needsTurn) await this.load(ns, name, page.changes);
      const filtered = this.session.shaping?.filteredOutOf(page.changes) ?? 0;
      if (filtered > 0) copy.filtered = (copy.filtered ?? 0) + filtered;
      copy.ranges[index] = page.rest;
      copy.copied += page.changes.length;
      catalog.update(ns, {});
      this.unsaved.push({ records: page.changes.length, filtered, bytes: page.bytes });
      this.queued.shift();
      if (!this.mayShareCommit(ns)) await this.save();
    });
  }

  /** Only with the same table: MySQL may refuse two engines in a transaction, or need a commit before another's write. */
  private mayShareCommit(ns: string): boolean {
    return this.queued[0] === ns && !this.session.detour.flow && performance.now() - this.savedAt < SHARED_COMMIT_MS;
  }

  private async save(): Promise<void> {
    await this.session.save();
    this.savedAt = performance.now();
    for (const { records, filtered, bytes } of this.unsaved.splice(0)) {
      this.session.gauges.copiedBytes += bytes;
      this.count(records, filtered);
    }
  }

  private count(records: number, filtered: number): void {
    const { progress } = this.session;
    if (filtered > 0) progress.filtered = (progress.filtered ?? 0) + filtered;
    this.copiedNow += records;
    progress.copied += records;
    progress.toCopy = Math.max(progress.toCopy, progress.copied);
    progress.copyRate = this.copiedNow / ((performance.now() - this.startedAt) / 1000);
    progress.secondsLeft = (progress.toCopy - progress.copied) / progress.copyRate;
    this.session.onProgress();
  }
}
