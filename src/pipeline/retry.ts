import type { Reporter } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import { counted, formatDuration } from "../change/units.js";
import { pause } from "./pause.js";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;
const REMINDER_MS = 60_000;

/** The one place that decides between trying again and stopping. */
export class Retries {
  private hasConnected = false;
  private outage: { since: number; attempts: number; toldAt: number } | undefined;

  constructor(
    private readonly limitMs: number,
    private readonly reporter: Reporter,
    private readonly signal: AbortSignal,
  ) {}

  /** Until this is called, a fault is taken for a wrong address and is not retried. */
  connected(): void {
    this.hasConnected = true;
  }

  /** Work has got further, so any outage is over. */
  succeeded(): void {
    if (this.outage) this.reporter.info(`Going on after ${counted(this.outage.attempts, "failed attempt")}.`);
    this.outage = undefined;
  }

  /** Waits before the next attempt, or throws if there is to be none. */
  async after(error: unknown): Promise<void> {
    if (!(error instanceof TailraceError) || error.kind !== "transient" || !this.hasConnected) throw error;
    const now = performance.now();
    this.outage ??= { since: now, attempts: 0, toldAt: Number.NEGATIVE_INFINITY };
    const { outage } = this;
    if (now - outage.since >= this.limitMs) {
      const message = `${error.message} Gave up after ${formatDuration((now - outage.since) / 1000)}.`;
      throw new TailraceError("stopped", message, `${error.remedy} Then run the same command again.`, error.site);
    }
    if (now - outage.toldAt >= REMINDER_MS) {
      this.reporter.info(`${error.message} Retrying.`);
      outage.toldAt = now;
    }
    await pause(Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** outage.attempts++), this.signal);
  }
}
