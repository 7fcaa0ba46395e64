import {
  BUCKETS_PREFIX,
  type DdlChange,
  groupByNamespace,
  type RecordChange,
  splitNamespace,
} from "../../change/change.js";
import type { TargetContext } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { Findings } from "../../change/findings.js";
import { fold } from "../../change/fold.js";
import type { Delivery } from "../../change/inspection.js";
import type { Reader } from "../../change/readback.js";
import type { RowWriter } from "../../change/rows/target.js";
import {
  type Misfit,
  requireNoFailure,
  type StateChanges,
  type Target,
  type WriteOptions,
} from "../../change/target.js";
import type { HttpServer } from "../../drivers/http.js";
import { netDocument } from "../../formats/patch/net-effect.js";
import { asBytes, examineTypes, isDate, noteViews } from "../inspect.js";
import { DocumentOperation } from "./document-operation.js";
import type { Dialect, Layout } from "./engine.js";
import { Ids } from "./keys.js";
import { documentReadback, type Holdings, rowReadback, type SearchReader } from "./readback.js";
import { requireKey, SearchRows } from "./rows.js";
import type { SearchState } from "./state.js";
import { SearchWriter } from "./writer.js";

function refuseBuckets(ns: string): void {
  if (!splitNamespace(ns)[1].startsWith(BUCKETS_PREFIX)) return;
  throw new TailraceError(
    "stopped",
    "The log holds a time series as packed buckets, which a search index cannot use.",
    "Leave the time series out with --exclude.",
    { ns },
  );
}

/** A search index. It takes whole records only, and never builds on what it holds. */
export class SearchTarget implements Target {
  readonly atomic = false;
  readonly renames = false;
  readonly onlySets: boolean;
  private readonly writer: SearchWriter;
  private readonly ids = new Map<string, Ids>();

  constructor(
    private readonly http: HttpServer,
    private readonly state: SearchState,
    private readonly dialect: Dialect,
    private readonly layout: Layout,
    private readonly context: TargetContext,
    private readonly holdings: SearchReader,
  ) {
    this.writer = new SearchWriter(http, dialect, context);
    this.onlySets = !dialect.register;
  }

  /** The state has the names of indices, and the types of keys. */
  readonly reader: Reader = {
    pipelines: () => this.state.pipelines(),
    collection: async (ns, { ddl }) => {
      if (ddl.action === "view") return undefined;
      refuseBuckets(ns);
      await this.state.read();
      return documentReadback(ns, await this.open(ns), this.layout, new Ids(ns, this.state, this.layout));
    },
    table: async (ns, { table }) => {
      this.requirePlainLayout();
      requireKey(ns, table);
      await this.state.read();
      return rowReadback(ns, await this.open(ns), table);
    },
  };

  /** A resync takes an index over by copying it, since a comparison may find nothing to write. */
  private async open(ns: string): Promise<Holdings> {
    const holdings = await this.holdings.open(ns);
    const owner = this.context.resync === "plain" ? await this.dialect.otherOwner?.(ns) : undefined;
    if (owner !== undefined) holdings.faults.push({ text: `its index is that of the pipeline "${owner}"` });
    return holdings;
  }

  private requirePlainLayout(): void {
    if (this.dialect.register)
      throw new TailraceError("usage", "layout=mongo-connector is not for tables.", "Take it out of the address.");
  }

  async rows(): Promise<RowWriter> {
    this.requirePlainLayout();
    return new SearchRows(this.writer, this.dialect, this.context.reporter);
  }

  async examine(delivery: Delivery, findings: Findings): Promise<void> {
    findings.ok("connection", "it answers, and its state can be read");
    const requirement = { check: "records", needed: "whole records, each with a key" };
    for (const { ns, definition } of delivery.namespaces)
      await findings.meets(requirement, () => (definition ? requireKey(ns, definition.table) : refuseBuckets(ns)));
    if (delivery.holds === "tables")
      await findings.meets({ check: "layout", needed: "the plain one" }, () => this.requirePlainLayout());
    const zeroDates = { rule: "a zero or impossible date would be written as null" };
    examineTypes(delivery, findings, (column) => (isDate(column) ? zeroDates : asBytes(column)));
    noteViews(delivery, findings);
  }

  readState(): Promise<Map<string, string>> {
    return this.state.read();
  }

  async takeOver(): Promise<void> {
    if (await this.state.takeOver()) await this.dialect.fence();
  }

  /** Nothing in an index shows that it is ours, so only what the pipeline tracks is ever dropped. */
  async list(): Promise<[]> {
    return [];
  }

  async holdsData(ns: string): Promise<boolean> {
    await this.writer.drain();
    const owner = await this.dialect.otherOwner?.(ns);
    if (owner === undefined) return this.dialect.holdsData(ns);
    if (this.context.resync) return true;
    throw new TailraceError(
      "usage",
      `The index of ${ns} belongs to the pipeline "${owner}", and a drop in one would remove the documents of both.`,
      "Choose another index with --rename. Or stop that pipeline, and replace its documents with --resync.",
      { ns },
    );
  }

  async clear(drops: DdlChange[]): Promise<void> {
    for (const drop of drops) await this.alter(drop);
  }

  private idsOf(ns: string): Ids {
    const ids = this.ids.get(ns) ?? new Ids(ns, this.state, this.layout);
    this.ids.set(ns, ids);
    return ids;
  }

  private operation(change: RecordChange, document: Buffer | undefined): DocumentOperation {
    const ids = this.idsOf(change.ns);
    return new DocumentOperation(change, document ? ids.of(change) : ids.ofRemoved(change), document, this.layout);
  }

  /** A repair writes as in an overlap, and its guess at a key may be older than the first key of the true type. */
  private removal(change: RecordChange, overlap: boolean): DocumentOperation[] {
    const { ns, keyText } = change;
    if (!overlap || this.idsOf(ns).admits(change)) return [this.operation(change, undefined)];
    this.context.reporter.warn(
      `${ns}: the _id ${keyText} is not removed, since its id may be that of a key of another type. ` +
        "`tailrace verify` shows whether a document is left over.",
    );
    return [];
  }

  /** Gives those whose ids belong to another namespace. With `mayLag`, the server may still be at work afterwards. */
  private async send(operations: DocumentOperation[], mayLag: boolean): Promise<Misfit[]> {
    for (const ns of new Set(operations.map(({ ns }) => ns))) {
      refuseBuckets(ns);
      await this.idsOf(ns).remember();
    }
    if (!this.dialect.register) {
      await (mayLag ? this.writer.sendBehind(operations) : this.writer.send(operations));
      return [];
    }
    const changes = new Map(operations.map((operation) => [operation.spelledOut(), operation.change]));
    return Array.from(await this.writer.send([...changes.keys()]), ([operation, failure]) => {
      return { change: changes.get(operation) as RecordChange, count: 1, reason: "mismatch", failure };
    });
  }

  async load(_ns: string, changes: RecordChange[]): Promise<void> {
    const operations = changes.map((change) => this.operation(change, change.after));
    requireNoFailure(await this.send(operations, false));
  }

  async write(changes: RecordChange[], { overlap }: WriteOptions): Promise<Misfit[]> {
    const misfits: Misfit[] = [];
    const blocked = await this.send(this.netOperations(changes, overlap, misfits), true);
    return misfits.concat(blocked);
  }

  private netOperations(changes: RecordChange[], overlap: boolean, misfits: Misfit[]): DocumentOperation[] {
    const operations: DocumentOperation[] = [];
    const removed: RecordChange[] = [];
    const idOf = (change: RecordChange): string => this.layout.idAndType(change)[0];
    for (const net of [...groupByNamespace(changes).values()].flatMap(fold)) {
      const { first, base } = net;
      if (!base) {
        misfits.push({ change: first, count: net.updates.length, reason: "partial" });
        continue;
      }
      const document = netDocument(net, undefined, overlap, misfits);
      if (document) operations.push(this.operation(base, document));
      else removed.push(base);
      // 1 and 1.0 are one key, and a layout may give them two ids.
      if (first !== base && !first.key.equals(base.key) && idOf(first) !== idOf(base)) removed.push(first);
    }
    // Last, so that they are checked against the types of all that is written with them.
    return operations.concat(removed.flatMap((change) => this.removal(change, overlap)));
  }

  async alter({ ns, ddl }: DdlChange): Promise<void> {
    if (ddl.action === "create") {
      refuseBuckets(ns);
      await this.dialect.prepare(ns, true);
    } else if (ddl.action === "drop") await this.writer.drop(ns);
    else return;
    await this.idsOf(ns).forget();
    this.ids.delete(ns);
  }

  async nearsEnd(): Promise<void> {
    this.dialect.nearsEnd?.();
  }

  async settle(): Promise<void> {}

  async commit(state: StateChanges): Promise<void> {
    await this.writer.flush();
    await this.state.commit(state);
  }

  async close(): Promise<void> {
    try {
      await this.writer.publish();
    } finally {
      await this.http.close();
    }
  }
}
