import type { Reporter, TargetContext } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import { intercepted } from "../../change/intercepted.js";
import type { Target } from "../../change/target.js";
import { pause } from "../../pipeline/pause.js";
import { Retries } from "../../pipeline/retry.js";
import type { TargetConnector } from "../adapters.js";
import { targetContext } from "../target-context.js";
import type { CheckedSync } from "../validate.js";
import { newHolder } from "./holder.js";
import { Lease, TERM_MS } from "./lease.js";

const LOOK_MS = 500;

/** A repair `yields` its leases to any sync. */
export type Tenure = "holds" | "yields";

/** The leases of one run, one in each target. */
export class Leases {
  private readonly all: Lease[] = [];
  private readonly signal: AbortSignal;

  constructor(
    private readonly options: CheckedSync,
    private readonly reporter: Reporter,
    private readonly tenure: Tenure,
  ) {
    this.signal = options.signal ?? new AbortController().signal;
  }

  /** The same target, which can be taken over and written only under its lease. */
  guard(connector: TargetConnector, name: string): TargetConnector {
    const { options, reporter } = this;
    const { label } = connector;
    const context = { ...targetContext(label, options, reporter), name };
    const self = newHolder(options.state, this.tenure === "yields");
    const lease = new Lease({ name, label, self, reporter, open: async () => connector.openLease?.(context) });
    this.all.push(lease);
    const connect = async (given: TargetContext): Promise<Target> =>
      intercepted(await connector.connect({ ...given, fence: lease.fence }), (method, call) =>
        method === "takeOver" ? this.require(lease).then(call) : call(),
      );
    return { ...connector, connect, ousted: lease.loss.signal };
  }

  /** A holder that is at work shows it by a renewal. One that is silent is waited out, since it may have died. */
  private async require(lease: Lease): Promise<void> {
    const { label } = lease.terms;
    for (let looks = 0; !lease.isTaken; looks++) {
      const standing = await lease.look();
      if (!lease.isSupported) return;
      if (standing === "renewed") throw lease.refusal();
      if (standing === "free" && (await lease.take())) break;
      if (looks === 0 && lease.other)
        this.reporter.info(`Waiting up to ${TERM_MS / 1000}s to see whether ${nameOf(lease)} still runs in ${label}.`);
      await pause(LOOK_MS, this.signal);
      if (this.signal.aborted) throw new TailraceError("transient", "The sync was stopped.", "Nothing is lost.");
    }
    await lease.confirm();
  }

  /** They are taken in order, and only when all are free, so that two standbys do not share the targets out. */
  private async takeAll(): Promise<boolean> {
    const standings = await Promise.all(this.all.map((lease) => lease.look()));
    const lacking = this.all.find(({ isSupported }) => !isSupported);
    if (lacking) throw holdsNoLease(lacking.terms.label);
    if (standings.some((standing) => standing !== "free")) return false;
    for (const lease of this.all) if (!(await lease.take())) return false;
    return true;
  }

  /** Returns with every lease, or at the signal. `onLook` is told whether the targets answered. */
  async standBy(onLook: (isReached: boolean) => void): Promise<void> {
    const { signal, reporter } = this;
    const retries = new Retries(this.options.retryFor, reporter, signal);
    let awaited: string | undefined;
    while (!signal.aborted) {
      try {
        const isOurs = await this.takeAll();
        retries.connected();
        retries.succeeded();
        if (isOurs) return awaited ? reporter.info(`Taking over from ${awaited}.`) : undefined;
        onLook(true);
        const held = this.all.find(({ other, isTaken }) => other && !isTaken);
        if (held && nameOf(held) !== awaited) reporter.info(`Standing by for ${nameOf(held)}.`);
        awaited = held ? nameOf(held) : awaited;
        await pause(LOOK_MS, signal);
      } catch (error) {
        if (signal.aborted) return;
        onLook(false);
        await retries.after(error);
      }
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.all.map((lease) => lease.close()));
  }
}

function nameOf({ other }: Lease): string {
  return `process ${other?.pid} on ${other?.host}`;
}

function holdsNoLease(label: string): TailraceError {
  return new TailraceError(
    "usage",
    `${label} holds no lease, so --standby cannot tell whether another process writes to it.`,
    "Leave out --standby, or give that target a pipeline of its own.",
  );
}
