import { BUCKETS_PREFIX, type Change, type DdlChange, type RecordChange, splitNamespace } from "../../change/change.js";
import type { Position } from "../../change/position.js";
import type { MongoConnection } from "../../drivers/mongodb/connection.js";
import { applyPatch } from "../../formats/patch/apply.js";
import { type Job, Refusals, shortened } from "../job.js";
import { chunksIn, type Log, noSuchTransaction } from "../range.js";
import type { DiskList, DiskMap } from "../scratch.js";
import { preImages } from "./pre-images.js";
import type { State } from "./revert.js";

type Write = Pick<RecordChange, "op" | "ns" | "key" | "keyText" | "after" | "patch" | "caveat">;

/** One change of a document, with both its sides. */
export interface Step extends Pick<Write, "ns" | "key" | "keyText"> {
  position: Position;
  before: State;
  after: State;
}

/** A write, or DDL that parts namespaces from their history. */
type Logged = (Write & { position: Position; isWanted: boolean }) | { forgets: string[] };

export const NARROW =
  "Narrow the range or the selection, or recover what is known to a side collection with --into NAME.";
const KEEP_HISTORY =
  "Undo from an archive that reaches back to the document's insert, with --target. For the future, turn on changeStreamPreAndPostImages. --into NAME recovers those that are known.";

export const nameOf = ({ ns, keyText }: Pick<Write, "ns" | "keyText">): string => `${ns}\0${keyText}`;

/** `undefined` is a state that is not known. */
function stateAfter(before: State | undefined, { op, after, patch, caveat }: Write): State | undefined {
  if (caveat) return undefined;
  if (op !== "update") return after ?? null;
  return before ? applyPatch(before, patch as Buffer) : undefined;
}

/** The beginnings of the names of documents that DDL removes or replaces. */
function forgottenBy({ ns, ddl }: DdlChange): string[] {
  if (ddl.action === "dropDatabase") return [`${ns}.`];
  if (ddl.action === "rename") return [`${ns}\0`, `${ddl.to}\0`];
  return ddl.action === "drop" || ddl.action === "unknown" ? [`${ns}\0`] : [];
}

/** Works out what each document was before each change. The oplog holds only what it became. */
export class Plan {
  readonly steps: DiskList<Step>;
  readonly refusals = new Refusals();
  /** The engine's id of each collection that has steps. */
  readonly collections = new Map<string, string | undefined>();
  /** The first write that is to be reversed. */
  first: RecordChange | undefined;
  private readonly logged: DiskList<Logged>;
  /** By a document's name: where the range first changes it, while its state before that is still sought. */
  private readonly sought: DiskMap<Position | null>;
  private soughtCount = 0;
  private readonly spans = new Map<string, [first: Position, last: Position]>();
  private readonly states: DiskMap<State>;

  constructor(
    private readonly log: Log<Change>,
    private readonly job: Job<Change>,
  ) {
    const { scratch } = job;
    [this.steps, this.logged, this.sought, this.states] = [
      scratch.list(),
      scratch.list(),
      scratch.map(),
      scratch.map(),
    ];
  }

  async make(connection: MongoConnection | undefined): Promise<this> {
    await this.readRange();
    if (connection) await connection.explain(this.readPreImages(connection));
    if (this.soughtCount > 0) await this.readHistory();
    for (const page of this.logged.pages("oldest first")) for (const each of page) this.resolve(each);
    return this;
  }

  private async readRange(): Promise<void> {
    const { job } = this;
    const { only } = job.range;
    let isEmpty = true;
    for await (const { changes } of chunksIn(this.log, job.range, job)) {
      for (const change of changes) {
        if (only && change.origin.position !== only) continue;
        isEmpty = false;
        if (change.op === "ddl") this.takeDdl(change);
        else this.takeWrite(change);
      }
    }
    if (only && isEmpty) throw noSuchTransaction(only);
  }

  private takeDdl(change: DdlChange): void {
    const { ns, ddl, origin } = change;
    const reason = `The log cannot reverse the DDL on ${ns} at ${origin.position}: ${ddl.action}.`;
    if (this.job.leavesOutDdl) this.job.reporter.warn(reason);
    else this.refusals.add(reason, NARROW, { ns, position: origin.position });
    this.logged.push({ forgets: forgottenBy(change) });
  }

  private takeWrite(change: RecordChange): void {
    const { op, ns, key, keyText, after, patch, caveat } = change;
    const { position } = change.origin;
    const isWanted = this.job.passes(change);
    if (splitNamespace(ns)[1].startsWith(BUCKETS_PREFIX)) {
      if (isWanted) this.refusals.add(`${ns} holds a time series, whose log is of buckets.`, NARROW, { ns, position });
      return;
    }
    if (isWanted) this.collections.set(ns, change.collectionId);
    if (isWanted) this.first ??= change;
    this.logged.push({ op, ns, key, keyText, after, patch, caveat, position, isWanted });
    if (this.sought.get(nameOf(change)) !== undefined) return;
    this.sought.set(nameOf(change), op === "insert" ? null : position);
    if (op === "insert") return;
    this.soughtCount++;
    this.spans.set(ns, [this.spans.get(ns)?.[0] ?? position, position]);
  }

  private async readPreImages(connection: MongoConnection): Promise<void> {
    const previous = this.job.scratch.map<true>();
    for (const [ns, span] of this.spans) {
      for await (const { keyText, position, document } of preImages(connection, ns, span, this.job.signal)) {
        const name = nameOf({ ns, keyText });
        // A transaction may change a document twice, and only the first image is of the time before it.
        if (this.sought.get(name) !== position || previous.get(name)) continue;
        previous.set(name, true);
        if (!document) continue;
        this.states.set(name, document);
        this.sought.set(name, null);
        this.soughtCount--;
      }
    }
  }

  /** Follows the documents that are still sought from the log's beginning up to the range. */
  private async readHistory(): Promise<void> {
    const { log, job } = this;
    const after = await log.locate({ kind: "earliest" }, "before", job.selection);
    if (log.compare(after.position, job.range.after.position) > 0) return;
    const followed = job.scratch.map<State>();
    for await (const { changes } of chunksIn(log, { after, until: job.range.after }, job)) {
      for (const change of changes) {
        if (change.op === "ddl") for (const start of forgottenBy(change)) followed.deleteStartingWith(start);
        else if (this.spans.has(change.ns) && this.sought.get(nameOf(change))) advance(followed, change);
      }
    }
    for (const page of this.logged.pages("oldest first")) {
      for (const name of page.flatMap((each) => ("op" in each ? [nameOf(each)] : []))) {
        const state = followed.get(name);
        if (state) this.states.set(name, state);
      }
    }
  }

  private resolve(logged: Logged): void {
    if ("forgets" in logged) {
      for (const start of logged.forgets) this.states.deleteStartingWith(start);
      return;
    }
    const { op, ns, key, keyText, position, isWanted } = logged;
    const [before, after] = advance(this.states, logged);
    if (!isWanted) return;
    if (before === undefined || after === undefined || (before === null && op !== "insert")) {
      const reason = `The earlier state of ${ns} ${shortened(keyText)} is not known: there is no pre-image, and the log does not hold its history.`;
      this.refusals.add(reason, KEEP_HISTORY, { ns, position, key: keyText });
    } else this.steps.push({ ns, key, keyText, position, before, after });
  }
}

function advance(states: DiskMap<State>, write: Write): [before: State | undefined, after: State | undefined] {
  const name = nameOf(write);
  const before = write.op === "insert" ? null : states.get(name);
  const after = stateAfter(before, write);
  if (after === undefined) states.delete(name);
  else states.set(name, after);
  return [before, after];
}
