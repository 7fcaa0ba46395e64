import {
  BUCKETS_PREFIX,
  type DdlChange,
  groupByNamespace,
  type RecordChange,
  splitNamespace,
} from "../../change/change.js";
import type { TargetContext } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import { fold } from "../../change/fold.js";
import type { RowWriter } from "../../change/rows/target.js";
import type { Misfit, StateChanges, Target, WriteOptions } from "../../change/target.js";
import type { HttpServer } from "../../drivers/http.js";
import { netDocument } from "../../formats/patch/net-effect.js";
import type { Collisions } from "./bare-ids.js";
import type { Dialect, Layout, Operation } from "./engine.js";
import { Ids } from "./keys.js";
import { SearchRows } from "./rows.js";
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

/** A search index. It takes whole records only, and never reads one back. */
export class SearchTarget implements Target {
  readonly atomic = false;
  readonly renames = false;
  private readonly writer: SearchWriter;
  private readonly ids = new Map<string, Ids>();

  constructor(
    private readonly http: HttpServer,
    private readonly state: SearchState,
    private readonly dialect: Dialect,
    private readonly layout: Layout,
    private readonly context: TargetContext,
  ) {
    this.writer = new SearchWriter(http, dialect, context);
  }

  async rows(): Promise<RowWriter> {
    if (this.dialect.register)
      throw new TailraceError("usage", "layout=mongo-connector is not for tables.", "Take it out of the address.");
    return new SearchRows(this.writer, this.dialect, this.context.reporter);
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

  holdsData(ns: string): Promise<boolean> {
    return this.dialect.holdsData(ns);
  }

  async clear(drops: DdlChange[]): Promise<void> {
    for (const drop of drops) await this.alter(drop);
  }

  private idsOf(ns: string): Ids {
    const ids = this.ids.get(ns) ?? new Ids(ns, this.state, this.layout);
    this.ids.set(ns, ids);
    return ids;
  }

  private operation(change: RecordChange, document: Buffer | undefined): Operation {
    const { ns } = change;
    return {
      ns,
      id: this.idsOf(ns).of(change),
      json: document && this.layout.json(ns, document),
      describe: () => ({
        key: change.keyText,
        lookup: change.key.toString("base64"),
        position: change.origin.position,
      }),
    };
  }

  private async send(operations: Operation[]): Promise<Collisions> {
    for (const ns of new Set(operations.map(({ ns }) => ns))) {
      refuseBuckets(ns);
      await this.idsOf(ns).remember();
    }
    return this.writer.send(operations);
  }

  async load(_ns: string, changes: RecordChange[]): Promise<void> {
    const [failure] = (await this.send(changes.map((change) => this.operation(change, change.after)))).values();
    if (failure) throw failure;
  }

  async write(changes: RecordChange[], { overlap }: WriteOptions): Promise<Misfit[]> {
    const misfits: Misfit[] = [];
    const operations = new Map<Operation, RecordChange>();
    for (const net of [...groupByNamespace(changes).values()].flatMap(fold)) {
      const { first, base } = net;
      if (!base) {
        misfits.push({ change: first, count: net.updates.length, reason: "partial" });
        continue;
      }
      const operation = this.operation(base, netDocument(net, undefined, overlap, misfits));
      operations.set(operation, base);
      // 1 and 1.0 are one key, and a layout may give them two ids.
      if (first !== base && !first.key.equals(base.key) && this.layout.idAndType(first)[0] !== operation.id)
        operations.set(this.operation(first, undefined), first);
    }
    for (const [operation, failure] of await this.send([...operations.keys()]))
      misfits.push({ change: operations.get(operation) as RecordChange, count: 1, reason: "mismatch", failure });
    return misfits;
  }

  async alter({ ns, ddl }: DdlChange): Promise<void> {
    if (ddl.action === "create") {
      refuseBuckets(ns);
      await this.dialect.prepare(ns);
    } else if (ddl.action === "drop") await this.writer.drop(ns);
    else return;
    await this.idsOf(ns).forget();
    this.ids.delete(ns);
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
