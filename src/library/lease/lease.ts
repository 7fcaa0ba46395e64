import { setTimeout as sleep } from "node:timers/promises";
import type { Reporter } from "../../change/context.js";
import { TailraceError, TakenOver } from "../../change/errors.js";
import type { Fence, LeaseStore } from "../../change/lease.js";
import { Limiter } from "../../change/limiter.js";
import { objectIn } from "../../change/stored-format.js";
import { takenOver } from "../../targets/ownership.js";
import { type Holder, isOutOfTheWay, readHolder } from "./holder.js";

const RENEW_MS = 3000;
/** The holder writes for this long after it asked for a renewal. The rest of the term lets those writes land. */
const TRUST_MS = 10_000;
/** Another process may take a lease that it has seen unchanged for this long. */
export const TERM_MS = 15_000;
/** A target that is away must not keep a run from ending. */
const RELEASE_MS = 1000;

export interface LeaseTerms {
  name: string;
  label: string;
  self: Holder;
  reporter: Reporter;
  /** Gives nothing for a target that keeps its state in the state folder. */
  open(): Promise<LeaseStore | undefined>;
}

/** `silent` may become either of the others. */
export type Standing = "free" | "silent" | "renewed";

/** The steady clock stands still while a machine is suspended, and the other can be set back. */
const clocks = (): [number, number] => [performance.now(), Date.now()];

/** The right to run one pipeline in one target: watching it, taking it, and keeping it. */
export class Lease {
  /** Aborted, with the error, when another process turns out to have taken it. */
  readonly loss = new AbortController();
  /** The other process that was last seen to have it. */
  other: Holder | undefined;
  isSupported = true;
  private store: LeaseStore | undefined;
  private readonly turns = new Limiter(1);
  private seen: { text: string | undefined; since: number } | undefined;
  private renewedAt: [number, number] | undefined;
  private renewing: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private beat = 0;
  private isClosed = false;
  /** Fenced requests that have begun, and that have not ended in time or been excused by a renewal. */
  private underWay = 0;
  private endedLate = false;

  constructor(readonly terms: LeaseTerms) {}

  get isTaken(): boolean {
    return this.renewedAt !== undefined;
  }

  private get isTrusted(): boolean {
    const { renewedAt } = this;
    return clocks().every((now, index) => now - (renewedAt?.[index] ?? Number.NEGATIVE_INFINITY) < TRUST_MS);
  }

  private withStore<Result>(work: (store: LeaseStore) => Promise<Result>): Promise<Result | undefined> {
    return this.turns.run(async () => {
      try {
        if (this.isSupported && !this.isClosed) this.store ??= await this.terms.open();
        this.isSupported &&= this.isClosed || this.store !== undefined;
        return this.store && !this.isClosed ? await work(this.store) : undefined;
      } catch (error) {
        // The holder may be cut off by the same fault, so its term begins again.
        this.seen = undefined;
        await this.disconnect();
        throw error;
      } finally {
        if (this.isClosed) await this.disconnect();
      }
    });
  }

  private async disconnect(): Promise<void> {
    const { store } = this;
    this.store = undefined;
    await store?.close();
  }

  async look(): Promise<Standing> {
    const text = await this.withStore((store) => store.read());
    const before = this.seen;
    const seen = before && before.text === text ? before : { text, since: performance.now() };
    this.seen = seen;
    this.other = text ? readHolder(text, this.terms.label) : undefined;
    if (!this.other || isOutOfTheWay(this.other, this.terms.self)) return "free";
    if (before && before !== seen) return "renewed";
    return performance.now() - seen.since >= TERM_MS ? "free" : "silent";
  }

  private async write(store: LeaseStore, seen: string | undefined): Promise<boolean> {
    const askedAt = clocks();
    if (!(await store.swap(seen, JSON.stringify({ ...this.terms.self, beat: ++this.beat })))) return false;
    this.renewedAt = askedAt;
    this.endedLate = false;
    return true;
  }

  /** After a `look` that found it free. It fails if another process was quicker. */
  async take(): Promise<boolean> {
    if (this.isTaken || !this.isSupported) return true;
    if (!(await this.withStore((store) => this.write(store, this.seen?.text)))) return false;
    // A fault here shows when the lease is next needed.
    this.timer = setInterval(() => this.renew().catch(() => {}), RENEW_MS).unref();
    return true;
  }

  /** The stored text, unless it is another's. It is read each time, since a renewal may have landed and lost its reply. */
  private async ownText(store: LeaseStore): Promise<string | undefined> {
    const { self, name, label } = this.terms;
    const text = await store.read();
    if (text !== undefined && objectIn<Holder>(text)?.run !== self.run) this.loss.abort(takenOver(name, label));
    this.loss.signal.throwIfAborted();
    return text;
  }

  private renew(): Promise<void> {
    this.renewing ??= this.withStore(async (store) => {
      while (!(await this.write(store, await this.ownText(store))));
    }).finally(() => {
      this.renewing = undefined;
    });
    return this.renewing;
  }

  /** Returns only while no other process can have taken it. */
  async confirm(): Promise<void> {
    this.loss.signal.throwIfAborted();
    while (!this.isTrusted && !this.isClosed) await this.renew();
    if (this.isClosed) throw new TailraceError("transient", "The sync has ended.", "Nothing is lost.");
  }

  /** Before the lease is taken, a lane only reads. */
  readonly fence: Fence = async (request) => {
    if (!this.isTaken) return request();
    await this.confirm();
    this.underWay++;
    try {
      return await request();
    } finally {
      this.underWay--;
      this.endedLate ||= !this.isTrusted;
    }
  };

  refusal(): TailraceError {
    const { name, label } = this.terms;
    return new TakenOver(
      "stopped",
      `The pipeline "${name}" is already running in ${label}, as process ${this.other?.pid} on ${this.other?.host}.`,
      "Stop that one first, or add --standby to take over when it fails. A second pipeline needs a --name of its own.",
    );
  }

  /** Gives it back, so that a standby need not wait. */
  async close(): Promise<void> {
    if (this.isClosed) return;
    clearInterval(this.timer);
    const { label, reporter } = this.terms;
    const releasing = this.isTaken && this.withStore(async (store) => store.swap(await this.ownText(store), ""));
    await Promise.race([Promise.allSettled([releasing]), sleep(RELEASE_MS, undefined, { ref: false })]);
    this.isClosed = true;
    if (this.loss.signal.aborted && (this.endedLate || this.underWay > 0)) {
      reporter.warn(
        `A write to ${label} was under way when this process stalled. If it arrived after the takeover, it has set ` +
          "records back. Run verify --repair beside the process that took over.",
      );
    }
    await this.disconnect();
  }
}
