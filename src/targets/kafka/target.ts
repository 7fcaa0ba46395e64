import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { DdlChange, RecordChange } from "../../change/change.js";
import type { Address, TargetContext } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { Findings } from "../../change/findings.js";
import type { Delivery } from "../../change/inspection.js";
import { intercepted } from "../../change/intercepted.js";
import type { LeaseStore } from "../../change/lease.js";
import type { RowWriter } from "../../change/rows/target.js";
import {
  applyStateChanges,
  type Misfit,
  type StateChanges,
  type Target,
  type WriteOptions,
} from "../../change/target.js";
import { formatDuration } from "../../change/units.js";
import { Cluster, type Topic } from "../../drivers/kafka/cluster.js";
import type { Refusal } from "../../drivers/kafka/errors.js";
import { takenOver } from "../ownership.js";
import { DebeziumStream } from "./debezium.js";
import { KafkaLease } from "./lease.js";
import { LosslessTopic } from "./lossless.js";
import { KafkaOptions, type Layout, layoutText } from "./options.js";
import { type Cause, refuseTooLarge, type Stream } from "./outbox.js";
import { Producer } from "./producer.js";
import { openStateTopic, PARTITIONS, StateLog, stateTopic } from "./state.js";
import { createTopic, findTopic, requireCleanup, type TopicPlan } from "./topics.js";
import { isDisowned, transactionTimeout } from "./transaction.js";

/** The target's own keys in the state begin with this, and the pipeline never sees them. */
const OWN = ":";
const OWNER = ":owner";
const LAYOUT = ":layout";
/** A process that has fenced this one writes its name next. */
const NEW_OWNER_MS = 3000;
const LOOK_MS = 100;
const LEAVE_MS = 1000;

/** Topics, written in transactions that hold the pipeline's state as well. */
class KafkaTarget implements Target {
  readonly atomic = true;
  /** The brokers abort a transaction that lasts too long, and consumers wait for as long as one is open. */
  readonly commitsParts = true;
  private readonly plan: TopicPlan;
  private readonly log: StateLog;
  private readonly producer: Producer<Cause>;
  private readonly owner = randomUUID();
  /** Once the pipeline is taken over. The entries are then kept here, since a commit takes a moment to show. */
  private held: { topic: Topic; entries: Map<string, string> } | undefined;
  private format: { layout: Layout; stream: Stream } | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly options: KafkaOptions,
    private readonly label: string,
    private readonly context: TargetContext,
  ) {
    this.plan = stateTopic(options.address.prefix, context.name, options.replicas);
    this.log = new StateLog(cluster, this.plan.name, PARTITIONS.state);
    this.producer = new Producer(cluster, this.plan.name, options.compression, (refused) =>
      refuseTooLarge(refused, label, context),
    );
  }

  private get entries(): ReadonlyMap<string, string> {
    return this.held?.entries ?? this.log.entries;
  }

  private get stream(): Stream {
    if (this.format) return this.format.stream;
    const { cluster, options, context, producer, entries } = this;
    const layout = options.layout(entries.get(LAYOUT));
    const own = [...entries].filter(([key]) => key.startsWith(OWN));
    const notes = new Map(own.map(([key, value]) => [key.slice(OWN.length), value]));
    const outbox = { cluster, options, context, producer, notes };
    const stream = layout.format === "tailrace" ? new LosslessTopic(outbox) : new DebeziumStream(outbox, layout);
    this.format = { layout, stream };
    return stream;
  }

  async readState(): Promise<Map<string, string>> {
    if (!this.held) await this.log.catchUp();
    return new Map([...this.entries].filter(([key]) => !key.startsWith(OWN)));
  }

  async takeOver(): Promise<void> {
    const { cluster, log, producer } = this;
    // A wrong option must not fence a process that is running.
    this.options.layout(log.entries.get(LAYOUT));
    const topic = await openStateTopic(cluster, this.plan);
    await producer.start();
    await this.store(topic, new Map([[OWNER, this.owner]]));
    // To see its own commit is to know that it has seen every one before.
    const isAtEnd = await log.catchUp(cluster.timeout);
    if (log.entries.get(OWNER) !== this.owner) {
      if (isAtEnd) throw takenOver(this.context.name, this.label);
      const message = `${cluster.title} has a transaction in the topic ${topic.name} that does not end.`;
      throw new TailraceError("transient", message, "Look for it with kafka-transactions.sh find-hanging.");
    }
    this.held = { topic, entries: new Map(log.entries) };
    this.format = undefined;
  }

  /** The brokers say the same to a producer that was replaced and to one that was too slow. The state tells which. */
  private async whyDisowned(refusal: Refusal): Promise<TailraceError> {
    const { log } = this;
    const before = this.held ? this.owner : log.entries.get(OWNER);
    for (const start = performance.now(); performance.now() - start < NEW_OWNER_MS; await sleep(LOOK_MS)) {
      await log.catchUp();
      if (log.entries.get(OWNER) !== before) return takenOver(this.context.name, this.label);
    }
    const limit = formatDuration(transactionTimeout(this.cluster) / 1000);
    return new TailraceError(
      "transient",
      `${this.cluster.title} gave up a transaction (${refusal.code}). One may last ${limit}, which is twice --timeout.`,
      "If that happens again and again, raise --timeout or lower --batch-ops.",
    );
  }

  /** Its records have arrived when it returns, so that a refusal is blamed on the call that made them. */
  private async sent<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      const result = await work();
      await this.producer.flush();
      return result;
    } catch (error) {
      throw isDisowned(error) ? await this.whyDisowned(error) : error;
    }
  }

  private store(topic: Topic, changes: StateChanges): Promise<void> {
    const { producer } = this;
    return this.sent(async () => {
      for (const [key, value] of changes) {
        const message = { key: Buffer.from(key), value: value === null ? null : Buffer.from(value) };
        producer.add(topic, PARTITIONS.state, message, { key });
        if (producer.isFull) await producer.push();
      }
      await producer.commit();
    });
  }

  async commit(state: StateChanges): Promise<void> {
    const { topic, entries } = this.held as NonNullable<KafkaTarget["held"]>;
    const changes = new Map(state);
    for (const [key, value] of this.format?.stream.takeNotes() ?? []) {
      changes.set(OWN + key, value);
      if (!entries.has(LAYOUT)) changes.set(LAYOUT, layoutText(this.format?.layout as Layout));
    }
    await this.store(topic, changes);
    applyStateChanges(entries, changes);
  }

  async rows(): Promise<RowWriter> {
    return intercepted(await this.stream.rows(), (_method, call) => this.sent(call));
  }

  async list(): Promise<[]> {
    return [];
  }

  holdsData(ns: string): Promise<boolean> {
    return this.stream.holdsData(ns);
  }

  clear(drops: DdlChange[]): Promise<void> {
    return this.sent(() => this.stream.clear(drops));
  }

  load(ns: string, changes: RecordChange[]): Promise<void> {
    return this.sent(() => this.stream.load(ns, changes));
  }

  write(changes: RecordChange[], options: WriteOptions): Promise<Misfit[]> {
    return this.sent(() => this.stream.write(changes, options));
  }

  alter(change: DdlChange): Promise<void> {
    return this.sent(() => this.stream.alter(change));
  }

  settle(): Promise<void> {
    return this.sent(() => this.stream.settle());
  }

  async examine(delivery: Delivery, findings: Findings): Promise<void> {
    const { cluster, plan } = this;
    await findings.meets({ check: "bookkeeping", needed: "a compacted topic for the checkpoint" }, async () => {
      const exists = await findTopic(cluster, plan.name);
      await (exists ? requireCleanup(cluster, plan) : createTopic(cluster, plan, true));
      findings.ok("bookkeeping", `the topic ${plan.name} ${exists ? "is compacted" : "can be made"}`);
    });
    const stream = await findings.attempt({ check: "format", needed: "that of the topics" }, () => this.stream);
    await stream?.examine(delivery, findings);
    findings.add("note", "the right to write, and transactions, can be tried only by a sync", { check: "privileges" });
  }

  async close(): Promise<void> {
    await Promise.race([Promise.allSettled([this.producer.leave()]), sleep(LEAVE_MS, undefined, { ref: false })]);
    this.cluster.close();
  }
}

export async function connect(address: Address, context: TargetContext): Promise<Target> {
  const options = new KafkaOptions(address);
  return new KafkaTarget(await Cluster.connect(options.address, context.timeout), options, address.label, context);
}

export async function openLease(address: Address, context: TargetContext): Promise<LeaseStore> {
  const options = new KafkaOptions(address);
  const plan = stateTopic(options.address.prefix, context.name, options.replicas);
  return new KafkaLease(await Cluster.connect(options.address, context.timeout), plan);
}
