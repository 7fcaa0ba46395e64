import type { Document } from "mongodb";
import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import { Code, hasCode } from "../../../drivers/mongodb/errors.js";
import { earliest } from "../../../formats/oplog/timestamp.js";
import { Nudger } from "./clock.js";
import { StreamCursor, type StreamPage } from "./cursor.js";
import type { StreamEvent } from "./event.js";

export interface StreamRequest {
  /** Without them, all databases. */
  databases: string[] | undefined;
  stages: Document[];
  after: bigint;
  signal?: AbortSignal;
}

/** One cursor's events that have not been given yet. */
class Branch {
  events: StreamEvent[] = [];
  taken = 0;
  hasAnswered = false;
  private fetching: Promise<void> | undefined;

  constructor(
    readonly cursor: StreamCursor,
    private fetched: bigint,
  ) {}

  get head(): StreamEvent | undefined {
    return this.events[this.taken];
  }

  get passed(): bigint {
    return this.head ? earliest([this.head.ts - 1n, this.fetched]) : this.fetched;
  }

  refill(): Promise<void> {
    this.fetching ??= this.cursor.next().then(({ events, passed }) => {
      Object.assign(this, { events, taken: 0, fetched: passed, hasAnswered: true, fetching: undefined });
    });
    // Its failure is seen when it is awaited.
    this.fetching.catch(() => {});
    return this.fetching;
  }
}

/** The events that no branch can still have anything before. Tokens order those of one transaction too. */
function release(branches: Branch[]): StreamEvent[] {
  const events: StreamEvent[] = [];
  for (;;) {
    let first: Branch | undefined;
    for (const branch of branches)
      if (branch.head && (!first?.head || branch.head.token < first.head.token)) first = branch;
    const event = first?.head;
    if (!first || !event || branches.some(({ head, passed }) => !head && passed < event.ts)) return events;
    events.push(event);
    first.taken++;
  }
}

async function openAll(
  connection: MongoConnection,
  scopes: (string | undefined)[],
  { stages, after }: StreamRequest,
): Promise<StreamCursor[]> {
  const cursors = scopes.map((database) => new StreamCursor(connection, database, stages, after));
  try {
    await Promise.all(cursors.map((cursor) => cursor.open()));
    return cursors;
  } catch (error) {
    for (const cursor of cursors) cursor.close();
    throw error;
  }
}

/** Each stream makes the server read its whole log, so several databases share one if the user may watch them all. */
async function openFewest(connection: MongoConnection, request: StreamRequest): Promise<StreamCursor[]> {
  const { databases } = request;
  try {
    return await openAll(connection, databases?.length === 1 ? databases : [undefined], request);
  } catch (error) {
    if (!databases || databases.length === 1 || !hasCode(error, Code.unauthorized, Code.notOfferedByHost)) throw error;
    return openAll(connection, databases, request);
  }
}

/** Events in the order of cluster time, for as long as they are asked for. Pages come even while nothing happens. */
export async function* streamPages(connection: MongoConnection, request: StreamRequest): AsyncGenerator<StreamPage> {
  const branches = (await openFewest(connection, request)).map((cursor) => new Branch(cursor, request.after));
  const nudger = connection.isMongos ? new Nudger(connection, request.databases?.[0]) : undefined;
  try {
    while (!request.signal?.aborted) {
      await Promise.race(branches.filter(({ head }) => !head).map((branch) => branch.refill()));
      if (!branches.every(({ hasAnswered }) => hasAnswered)) continue;
      const events = release(branches);
      const passed = earliest(branches.map(({ passed }) => passed));
      if (events.length === 0) await nudger?.nudge();
      yield { events, passed };
    }
  } finally {
    for (const { cursor } of branches) cursor.close();
  }
}

/** The events from `after` up to `until`. */
export async function* eventsUntil(
  connection: MongoConnection,
  request: StreamRequest,
  until: bigint,
): AsyncGenerator<StreamEvent> {
  if (until <= request.after) return;
  for await (const { events, passed } of streamPages(connection, request)) {
    yield* events.filter(({ ts }) => ts <= until);
    if (passed >= until) return;
  }
}
