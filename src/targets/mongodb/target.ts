import { type DdlChange, groupByNamespace, logicalNamespace, type RecordChange } from "../../change/change.js";
import type { Address, TargetContext } from "../../change/context.js";
import type { Deployment } from "../../change/deployment.js";
import type { Findings } from "../../change/findings.js";
import type { Handover } from "../../change/hand-over.js";
import type { Delivery } from "../../change/inspection.js";
import { Limiter } from "../../change/limiter.js";
import type { Reader } from "../../change/readback.js";
import type { RowWriter } from "../../change/rows/target.js";
import type { Misfit, StateChanges, Target, WriteOptions } from "../../change/target.js";
import type { MongoConnection } from "../../drivers/mongodb/connection.js";
import { Bulk } from "./bulk.js";
import { Caps } from "./capped.js";
import type { Collection } from "./collections.js";
import { Collections } from "./collections.js";
import { Expiry } from "./expiry.js";
import { HeldBack } from "./held.js";
import { examineMongo } from "./inspect.js";
import { readCollection } from "./readback.js";
import { collectionNamespace } from "./rows/names.js";
import { readTable } from "./rows/readback.js";
import { Tables } from "./rows/tables.js";
import { MongoRowWriter } from "./rows/writer.js";
import { TargetServer } from "./server.js";
import { StateCollection } from "./state.js";
import { Structure } from "./structure.js";
import { Transaction } from "./transaction.js";
import { DocumentWriter } from "./writer.js";

export { openLease } from "./lease.js";

/** Any MongoDB deployment. Documents arrive as the bytes that left the source. */
class MongoTarget implements Target {
  readonly atomic = false;
  readonly deployment: Deployment | undefined;
  private readonly connection: MongoConnection;
  private readonly state: StateCollection;
  private readonly collections: Collections;
  private readonly held: HeldBack;
  private readonly expiry: Expiry;
  private readonly writer: DocumentWriter;
  private readonly structure: Structure;
  private readonly collectionsAtOnce: Limiter;
  private readonly transaction: Transaction;
  private readonly tables: Tables;
  private rowWriter: MongoRowWriter | undefined;

  constructor(
    private readonly server: TargetServer,
    private readonly context: TargetContext,
  ) {
    this.connection = server.connection;
    this.deployment = server.connection.deployment;
    this.state = new StateCollection(server);
    this.collections = new Collections(server.connection);
    this.held = new HeldBack(server, this.collections);
    this.expiry = new Expiry(server, this.held, context.reporter);
    const caps = new Caps(server, this.collections, this.held);
    const bulk = new Bulk(server, new Limiter(context.writers));
    this.writer = new DocumentWriter(server, bulk, this.collections, this.held, caps);
    this.structure = new Structure(server, this.collections, this.held, caps, this.expiry);
    this.collectionsAtOnce = new Limiter(context.writers);
    this.transaction = new Transaction(server);
    this.tables = new Tables(server, this.collections, this.structure, context.reporter);
  }

  readonly reader: Reader = {
    pipelines: () => this.explain(() => this.state.pipelines()),
    collection: (ns, structure) =>
      this.explain(async () => readCollection(this.connection, await this.asItIs(ns), structure)),
    table: (ns, { table }) =>
      this.explain(async () => readTable(this.connection, await this.asItIs(collectionNamespace(ns)), table)),
  };

  private asItIs(ns: string): Promise<Collection> {
    this.collections.forget(ns);
    return this.collections.get(ns);
  }

  async rows(): Promise<RowWriter> {
    const { server, state, transaction, tables } = this;
    const { writers, reporter } = this.context;
    const bulk = new Bulk(server, new Limiter(writers));
    this.rowWriter = new MongoRowWriter({ server, state, transaction, tables, bulk, reporter });
    return this.rowWriter;
  }

  private explain<T>(work: () => Promise<T>): Promise<T> {
    return this.connection.explain(work());
  }

  async examine(delivery: Delivery, findings: Findings): Promise<void> {
    // From here on, `holdsData` takes names for those of tables.
    if (delivery.holds === "tables") await this.rows();
    await examineMongo(this.connection, delivery, findings);
  }

  readState(): Promise<Map<string, string>> {
    return this.explain(() => this.state.read());
  }

  peek(pipelines: string[], key: string): Promise<(string | undefined)[]> {
    return this.explain(() => this.state.peek(pipelines, key));
  }

  takeOver(): Promise<void> {
    return this.explain(async () => {
      this.connection.requireVersion5();
      await this.server.endEarlierWrites();
      await this.state.takeOver(this.transaction);
      await this.held.load(this.context.reporter);
      await this.expiry.announceAll();
    });
  }

  list(database: string): Promise<{ ns: string; isView: boolean }[]> {
    return this.explain(async () =>
      (await this.collections.inDatabase(database))
        .filter(({ name, type }) => type !== "timeseries" && name !== "system.views" && name !== "system.profile")
        .map(({ ns, type }) => ({ ns, isView: type === "view" })),
    );
  }

  holdsData(ns: string): Promise<boolean> {
    return this.explain(async () => {
      if (this.rowWriter) return this.tables.holdsData(ns);
      // What stands under a time series' own name is dropped with it.
      for (const candidate of new Set([ns, logicalNamespace(ns)])) {
        if (await this.collections.holdsData(await this.collections.get(candidate))) return true;
      }
      return false;
    });
  }

  async clear(drops: DdlChange[]): Promise<void> {
    for (const drop of drops) {
      for (const ns of new Set([drop.ns, logicalNamespace(drop.ns)]))
        await this.explain(() => this.structure.clear(ns));
    }
  }

  load(ns: string, changes: RecordChange[]): Promise<void> {
    return this.explain(async () => this.writer.load(await this.collections.get(ns), changes));
  }

  write(changes: RecordChange[], options: WriteOptions): Promise<Misfit[]> {
    return this.explain(async () => {
      const misfits: Misfit[] = [];
      await Promise.all(
        [...groupByNamespace(changes)].map(([ns, group]) =>
          this.collectionsAtOnce.run(async () =>
            this.writer.write(await this.collections.get(ns), group, options, misfits),
          ),
        ),
      );
      return misfits;
    });
  }

  alter(change: DdlChange): Promise<void> {
    return this.explain(() => this.structure.alter(change));
  }

  settle(): Promise<void> {
    return this.explain(() => this.writer.settle());
  }

  handOver(): Promise<Handover> {
    return this.explain(() => this.expiry.turnOn());
  }

  commit(state: StateChanges): Promise<void> {
    return this.explain(() => (this.rowWriter ?? this.state).commit(state));
  }

  close(): Promise<void> {
    return this.server.close();
  }
}

export async function connect(address: Address, context: TargetContext): Promise<Target> {
  return new MongoTarget(await TargetServer.open(address, context), context);
}
