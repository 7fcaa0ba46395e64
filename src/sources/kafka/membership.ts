import { setTimeout as sleep } from "node:timers/promises";
import { heartbeatV4, joinGroupV6, leaveGroupV4, syncGroupV4 } from "@platformatic/kafka";
import type { Reporter } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { Membership, Term } from "../../change/group.js";
import type { Fence } from "../../change/lease.js";
import type { Broker } from "../../drivers/kafka/broker.js";
import type { Cluster } from "../../drivers/kafka/cluster.js";
import { isRefusal } from "../../drivers/kafka/errors.js";

const PROTOCOL = "tailrace";
const HEARTBEAT_MS = 500;
/** A worker writes for this share of a session after it asked for a heartbeat. The rest lets those writes land. */
const TRUSTED_SHARE = 0.6;
const LEAVE_MS = 1000;
const NEW_TERM = ["REBALANCE_IN_PROGRESS", "ILLEGAL_GENERATION", "UNKNOWN_MEMBER_ID"];

export interface Enrolment {
  cluster: Cluster;
  group: string;
  worker: string;
  partitions: number;
  /** How long a silent worker keeps its partitions, in milliseconds. */
  session: number;
  reporter: Reporter;
}

/** The steady clock stands still while a machine is suspended, and the other can be set back. */
const clocks = (): number[] => [performance.now(), Date.now()];

function explained(error: unknown, { session }: Enrolment): unknown {
  if (isRefusal(error, "FENCED_INSTANCE_ID")) {
    const remedy = "Give each worker a state folder of its own, and do not copy one.";
    return new TailraceError("stopped", "Another worker has joined the group with this worker's id.", remedy);
  }
  if (!isRefusal(error, "INVALID_SESSION_TIMEOUT")) return error;
  const remedy = "Add session=SECONDS to the address, within the brokers' group.min and group.max.session.timeout.ms.";
  return new TailraceError("usage", `The brokers allow no session of ${session / 1000} seconds.`, remedy);
}

/** One generation of the group. */
class KafkaTerm implements Term {
  private readonly ending = new AbortController();
  readonly ended = this.ending.signal;
  private beating: Promise<void> | undefined;
  private confirmedAt = [Number.NEGATIVE_INFINITY, Number.NEGATIVE_INFINITY];
  private isGivenUp = false;

  constructor(
    readonly partitions: number[],
    private readonly enrolment: Enrolment,
    private readonly heartbeat: () => Promise<unknown>,
  ) {
    void this.keepAlive();
  }

  private async keepAlive(): Promise<void> {
    while (!this.ended.aborted) {
      await this.beat();
      await sleep(HEARTBEAT_MS, undefined, { ref: false });
    }
  }

  private beat(): Promise<void> {
    const askedAt = clocks();
    this.beating ??= this.heartbeat()
      .then(
        () => {
          this.confirmedAt = askedAt;
        },
        (error) => this.ending.abort(isRefusal(error, ...NEW_TERM) ? undefined : explained(error, this.enrolment)),
      )
      .finally(() => {
        this.beating = undefined;
      });
    return this.beating;
  }

  private get isTrusted(): boolean {
    const limit = this.enrolment.session * TRUSTED_SHARE;
    return !this.isGivenUp && clocks().every((now, index) => now - (this.confirmedAt[index] as number) < limit);
  }

  /** An answer that was on its way during a stall proves nothing, so it is judged by when it was asked for. */
  async confirm(): Promise<void> {
    do if (!this.ended.aborted) await this.beat();
    while (!this.ended.aborted && !this.isTrusted);
    if (this.ended.aborted) throw new TailraceError("transient", "The group has moved partitions.", "Nothing is lost.");
  }

  readonly fence: Fence = async (request) => {
    if (!this.isTrusted) await this.confirm();
    const askedAt = Date.now();
    try {
      return await request();
    } finally {
      if (!this.isTrusted && !this.isGivenUp && Date.now() - askedAt > this.enrolment.session * (1 - TRUSTED_SHARE))
        this.warnIfLost();
    }
  };

  private warnIfLost(): void {
    const warning =
      "A write was under way when this worker stalled and lost its partitions. If it arrived after another worker's, " +
      "it has set documents back. Compare the target with the database, by `tailrace verify`.";
    this.confirm().catch(() => this.enrolment.reporter.warn(warning));
  }

  giveUp(): void {
    this.isGivenUp = true;
    this.ending.abort();
  }
}

/** A static member of a Kafka group. The group only shares partitions out: offsets are kept in the target. */
export class KafkaMembership implements Membership {
  private coordinator: Broker | undefined;
  private memberId = "";
  private term: KafkaTerm | undefined;
  private hasLeft = false;

  constructor(private readonly enrolment: Enrolment) {}

  async nextTerm(): Promise<Term> {
    const { cluster, group, session } = this.enrolment;
    this.term?.giveUp();
    for (;;) {
      try {
        this.term = await cluster.patiently(async (isRepeat) => {
          if (isRepeat) this.coordinator?.close();
          // To join is to wait for the other members.
          if (isRepeat || !this.coordinator)
            this.coordinator = cluster.dedicated(await cluster.coordinator("group", group), cluster.timeout + session);
          return this.join(this.coordinator);
        });
        return this.term;
      } catch (error) {
        if (this.hasLeft || !isRefusal(error, ...NEW_TERM)) throw explained(error, this.enrolment);
        if (error.code === "UNKNOWN_MEMBER_ID") this.memberId = "";
      }
    }
  }

  private async join(broker: Broker): Promise<KafkaTerm> {
    const { group, worker, session, partitions } = this.enrolment;
    const protocols = [{ name: PROTOCOL, metadata: Buffer.alloc(0) }];
    const joined = await broker.ask(
      joinGroupV6.api,
      group,
      session,
      session,
      this.memberId,
      worker,
      PROTOCOL,
      protocols,
    );
    const { generationId, members } = joined;
    const memberId = joined.memberId as string;
    this.memberId = memberId;
    // Only the leader is told of the members.
    const inOrder = members.toSorted((a, b) => String(a.groupInstanceId).localeCompare(String(b.groupInstanceId)));
    const shares = inOrder.map((member, place) => {
      const share = [...Array(partitions).keys()].filter((partition) => partition % inOrder.length === place);
      return { memberId: member.memberId, assignment: Buffer.from(JSON.stringify(share)) };
    });
    const { assignment } = await broker.ask(
      syncGroupV4.api,
      group,
      generationId,
      memberId,
      worker,
      PROTOCOL,
      PROTOCOL,
      shares,
    );
    const heartbeat = (): Promise<unknown> => broker.ask(heartbeatV4.api, group, generationId, memberId, worker);
    return new KafkaTerm(JSON.parse(String(assignment) || "[]"), this.enrolment, heartbeat);
  }

  async leave(): Promise<void> {
    const { cluster, group, worker } = this.enrolment;
    this.hasLeft = true;
    this.term?.giveUp();
    const leaving = async (): Promise<unknown> => {
      // Its own connection may be waiting to join.
      const broker = cluster.broker(await cluster.coordinator("group", group));
      return broker.ask(leaveGroupV4.api, group, [{ memberId: this.memberId, groupInstanceId: worker }]);
    };
    await Promise.race([leaving().catch(() => {}), sleep(LEAVE_MS, undefined, { ref: false })]);
  }
}
