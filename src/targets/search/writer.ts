import { setTimeout as sleep } from "node:timers/promises";
import type { TargetContext } from "../../change/context.js";
import { Limiter } from "../../change/limiter.js";
import type { Rejection } from "../../change/rejects.js";
import type { HttpServer } from "../../drivers/http.js";
import { type Collisions, sendRegistered } from "./bare-ids.js";
import type { Dialect, Operation, Outcome } from "./engine.js";
import { countOption } from "./options.js";
import { BulkRequest } from "./request.js";

/** A server that wants less says so. */
const REQUEST_SIZE = 512 * 1024;
const MOST_BEHIND = 3;
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 2000;

interface Sending {
  done: Promise<unknown>;
  ids: Set<string>;
}

function rejection(operation: Operation, reason: string): Rejection {
  return { ns: operation.ns, ...operation.describe(), reason };
}

/** Sends operations in bulk requests, side by side, and accounts for each one. */
export class SearchWriter {
  private readonly requests: Limiter;
  private readonly turns = new Limiter(1);
  private readonly requestRecords: number;
  private requestSize = REQUEST_SIZE;
  private isFlushed = true;
  private isPublished = true;
  private underWay = 0;
  private readonly behind: Sending[] = [];

  constructor(
    private readonly http: HttpServer,
    private readonly dialect: Dialect,
    private readonly context: TargetContext,
  ) {
    this.requests = new Limiter(context.writers);
    this.requestRecords = countOption(http, "bulk") ?? Number.POSITIVE_INFINITY;
  }

  /** No two operations may concern one record. */
  async send(operations: Operation[]): Promise<Collisions> {
    for (const ns of new Set(operations.map(({ ns }) => ns))) await this.dialect.prepare(ns);
    const { register } = this.dialect;
    if (!register) return this.sendAll(operations).then(() => new Map());
    // Nothing may be written between the look at an id and the write that relies on it.
    return this.turns.run(() => sendRegistered(register, operations, (admitted) => this.sendAll(admitted)));
  }

  /** The same, but the caller can read the source while the server works. A failure shows at a later call. */
  async sendBehind(operations: Operation[]): Promise<void> {
    const isInTheWay = ({ ids }: Sending): boolean => operations.some(({ id }) => ids.has(id));
    await this.drain(this.behind.some(isInTheWay) ? 0 : MOST_BEHIND - 1);
    const done = this.send(operations);
    done.catch(() => {});
    this.behind.push({ done, ids: new Set(operations.map(({ id }) => id)) });
  }

  /** Waits until no more than this many sendings are left. One that failed stays, and fails each later call. */
  async drain(left = 0): Promise<void> {
    while (this.behind.length > left) {
      const [oldest] = this.behind;
      await oldest?.done;
      if (this.behind[0] === oldest) this.behind.shift();
    }
  }

  private *inRequests(operations: Operation[], refused: Rejection[]): Generator<BulkRequest, undefined> {
    let request = new BulkRequest();
    for (const operation of operations) {
      const text = this.dialect.encode(operation);
      if (typeof text !== "string") {
        refused.push(rejection(operation, text.refused));
        continue;
      }
      const { length } = request.operations;
      if (length > 0 && (request.size + text.length > this.requestSize || length >= this.requestRecords)) {
        yield request;
        request = new BulkRequest(request.size);
      }
      request.add(operation, text);
    }
    if (request.operations.length > 0) yield request;
  }

  /** A request is made only when a connection is free for it, while the server works on the others. */
  private async sendAll(operations: Operation[]): Promise<void> {
    if (operations.length === 0) return;
    const refused: Rejection[] = [];
    const requests = this.inRequests(operations, refused);
    const work = async (): Promise<void> => {
      for (const request of requests) await this.deliver(request, refused);
    };
    const workers = (): Promise<void>[] => Array.from({ length: this.requests.size }, () => this.requests.run(work));
    await this.changing(() => Promise.all(workers()));
    this.context.rejects.add(refused);
  }

  async drop(ns: string): Promise<void> {
    await this.drain();
    const { register } = this.dialect;
    if (!register) return this.changing(() => this.dialect.drop(ns));
    for await (const ids of register.idsOf(ns))
      await this.send(ids.map((id) => ({ ns, id, json: undefined, describe: () => ({ key: id, position: "" }) })));
  }

  private async changing(work: () => Promise<unknown>): Promise<void> {
    this.underWay++;
    await work();
    // After a failure the count stays up, and nothing more is asked of the server.
    this.underWay--;
    this.isFlushed = this.isPublished = false;
  }

  private async deliver(whole: BulkRequest, refused: Rejection[]): Promise<void> {
    let request = whole;
    for (let pause = FIRST_PAUSE_MS, waited = 0; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      const outcomes = await this.post(request);
      if (!Array.isArray(outcomes)) return this.split(request, outcomes.refused, refused);
      for (const [index, outcome] of outcomes.entries())
        if (typeof outcome === "object")
          refused.push(rejection(request.operations[index] as Operation, outcome.refused));
      if (!outcomes.includes("busy")) return;
      request = request.only((index) => outcomes[index] === "busy");
      if (waited >= this.context.timeout) throw this.http.failure(429, "it is too busy, or its disk is too full");
      await sleep(pause);
      waited += pause;
    }
  }

  private async post({ operations, parts, size }: BulkRequest): Promise<Outcome[] | { refused: string }> {
    const reply = await this.dialect.post(parts);
    if (reply.status === 429) return operations.map(() => "busy");
    if (reply.status !== 413) return this.dialect.outcomes(reply, operations.length);
    if (operations.length > 1) this.requestSize = Math.min(this.requestSize, size / 2);
    return { refused: `it alone, of ${size} bytes, is more than the server takes in a request (HTTP 413).` };
  }

  /** Finds what a request was refused for, by halves. */
  private async split(request: BulkRequest, reason: string, refused: Rejection[]): Promise<void> {
    const middle = request.operations.length >> 1;
    if (middle === 0) refused.push(rejection(request.operations[0] as Operation, reason));
    else
      for (const isFirst of [true, false])
        await this.deliver(
          request.only((at) => at < middle === isFirst),
          refused,
        );
  }

  /** Comes before a checkpoint. */
  async flush(): Promise<void> {
    await this.drain();
    if (this.isFlushed) return;
    this.isFlushed = true;
    await this.dialect.flush();
  }

  /** Lets a search that follows the end of a run see all of it. */
  async publish(): Promise<void> {
    if (this.isPublished || this.underWay > 0) return;
    this.isPublished = true;
    await this.dialect.publish();
  }
}
