import { Limiter } from "../change/limiter.js";
import { CollectionGone, type CopyPage, type SourceData } from "../change/source.js";
import type { Session } from "./session.js";
import type { Tracked } from "./state.js";

const PAGE_BYTES = 2 * 1024 * 1024;
/** Under a rate limit, the readers together fetch this many rounds of pages a second, so the load is even. */
const ROUNDS_PER_SECOND = 4;

type CopyState = NonNullable<Tracked["copy"]>;

/** Copies the ranges that the catalog lists, and records after each page how far it is. */
export class Copy {
  private readonly commits = new Limiter(1);
  private readonly startedAt = performance.now();
  private copiedNow = 0;
  private hasFailed = false;

  constructor(
    private readonly session: Session,
    private readonly data: SourceData,
    private readonly onPage: () => void,
  ) {}

  private get isStopping(): boolean {
    return this.hasFailed || this.session.shared.signal.aborted;
  }

  async run(): Promise<void> {
    const { catalog, progress, shared } = this.session;
    const pending = catalog.all().flatMap(([ns, { copy }]) => (copy ? [{ ns, copy }] : []));
    progress.phase = "copying";
    progress.copied = Math.max(
      progress.copied,
      pending.reduce((sum, { copy }) => sum + copy.copied, 0),
    );
    progress.toCopy =
      progress.copied + pending.reduce((sum, { copy }) => sum + Math.max(0, copy.estimated - copy.copied), 0);
    const tasks = pending.flatMap(({ ns, copy }) => copy.ranges.map((range, index) => ({ ns, copy, range, index })));
    const worker = async (): Promise<void> => {
      for (let task = tasks.shift(); task && !this.isStopping; task = tasks.shift()) {
        const { ns, copy, range, index } = task;
        if (range) await shared.readers.run(() => this.copyRange(ns, copy, index));
      }
    };
    try {
      await Promise.all(Array.from({ length: shared.readers.size }, worker));
    } catch (error) {
      this.hasFailed = true;
      throw error;
    }
    if (this.isStopping) return;
    // The ranges stay listed until the overlap covers all that was read.
    this.session.extendOverlap(await this.data.newest());
    await this.session.save();
    for (const { ns } of pending) {
      catalog.update(ns, { copy: undefined });
      await this.session.saveIfMany();
    }
    await this.session.save();
    Object.assign(progress, { toCopy: progress.copied, copyRate: undefined, secondsLeft: undefined });
  }

  private async copyRange(ns: string, copy: CopyState, index: number): Promise<void> {
    const { catalog, bookmark, shared } = this.session;
    const { maxRate = Number.POSITIVE_INFINITY, readers } = shared.settings;
    const pageBytes = Math.min(PAGE_BYTES, maxRate / readers / ROUNDS_PER_SECOND);
    const pages = this.data.copy(
      { ns, id: catalog.get(ns)?.id },
      copy.ranges[index] as string,
      bookmark.position,
      pageBytes,
    );
    let isLost = false;
    try {
      let readAt = performance.now();
      for await (const page of pages) {
        if (this.isStopping) return;
        await this.store(ns, copy, index, page);
        await shared.throttle.pay(page.bytes, readAt, shared.signal);
        readAt = performance.now();
      }
    } catch (error) {
      if (!(error instanceof CollectionGone)) throw error;
      isLost = true;
    }
    await this.commits.run(async () => {
      if (this.hasFailed) return;
      copy.ranges[index] = "";
      catalog.update(ns, isLost ? { isLost } : {});
      await this.session.saveIfMany();
    });
  }

  private async store(ns: string, copy: CopyState, index: number, page: CopyPage): Promise<void> {
    const { catalog, target } = this.session;
    const name = (catalog.get(ns) as Tracked).target;
    for (const change of page.changes) change.ns = name;
    if (!target.atomic) await target.load(name, page.changes);
    await this.commits.run(async () => {
      if (this.hasFailed) return;
      try {
        if (target.atomic) await target.load(name, page.changes);
        copy.ranges[index] = page.rest;
        copy.copied += page.changes.length;
        catalog.update(ns, {});
        await this.session.save();
      } catch (error) {
        // At once, or the next in line would commit half of this page.
        this.hasFailed = true;
        throw error;
      }
    });
    this.count(page.changes.length);
  }

  private count(records: number): void {
    const { progress } = this.session;
    this.copiedNow += records;
    progress.copied += records;
    progress.toCopy = Math.max(progress.toCopy, progress.copied);
    progress.copyRate = this.copiedNow / ((performance.now() - this.startedAt) / 1000);
    progress.secondsLeft = (progress.toCopy - progress.copied) / progress.copyRate;
    this.onPage();
  }
}
