import type { Document } from "mongodb";
import { splitNamespace } from "../../../change/change.js";
import type { Address, SourceContext } from "../../../change/context.js";
import { type Findings, someOf } from "../../../change/findings.js";
import type { Member, SourceInspector, Surveyed } from "../../../change/inspection.js";
import type { Selection } from "../../../change/selection.js";
import type { Source, SourceData } from "../../../change/source.js";
import { counted } from "../../../change/units.js";
import type { LogMeasure } from "../../../change/window.js";
import { type MongoConnection, Wire } from "../../../drivers/mongodb/connection.js";
import { askIfAllowed, examineVersion, grantCommand, signedInUser } from "../../../drivers/mongodb/inspect.js";
import { connect, openConnection, requireOplog } from "../source.js";
import { StreamSource } from "../stream/source.js";
import { membersOf } from "./members.js";
import { MongoMeter } from "./meter.js";

const SMALLEST_OPLOG_MB = 990;

class MongoInspector extends MongoMeter implements SourceInspector {
  readonly deployment = this.connection.deployment;
  private source: Source | undefined;

  constructor(
    connection: MongoConnection,
    private readonly address: Address,
    private readonly context: SourceContext,
    private readonly selected: Selection,
  ) {
    super(connection, address, context.timeout, selected);
  }

  override async measure(): Promise<LogMeasure[]> {
    requireOplog(this.connection);
    this.connection.requireVersion5();
    return super.measure();
  }

  async members({ shard }: Pick<LogMeasure, "shard">): Promise<Member[] | undefined> {
    const { connection } = (await this.shards()).find(({ name }) => name === shard) ?? this;
    return connection.isMongos ? undefined : membersOf(connection);
  }

  async enlarging(
    _: LogMeasure,
    { seconds, bytes }: { seconds: number; bytes: number | undefined },
  ): Promise<string[]> {
    const [name, amount] =
      bytes === undefined
        ? ["minRetentionHours", Math.ceil(seconds / 3600)]
        : ["size", Math.max(SMALLEST_OPLOG_MB, Math.ceil(bytes / 2 ** 20))];
    // MongoDB 5.0 takes only a double, and mongosh sends a whole number as an integer.
    const setting = `${name}: ${this.connection.hello.maxWireVersion < Wire.v6 ? `Double(${amount})` : amount}`;
    return [`db.adminCommand({ replSetResizeOplog: 1, ${setting} })`];
  }

  private async reading(): Promise<Source> {
    this.source ??= await connect(this.address, this.context);
    return this.source;
  }

  private async granting(...more: Document[]): Promise<string | undefined> {
    const roles = this.selected.namedDatabases()?.map((db) => ({ role: "read", db }));
    const user = await signedInUser(this.connection);
    // There, to read a collection by its UUID is a privilege of its own.
    if (this.connection.hello.maxWireVersion < Wire.v6) more.push({ role: "clusterMonitor", db: "admin" });
    return user && grantCommand(user, [...more, ...(roles ?? [{ role: "readAnyDatabase", db: "admin" }])]);
  }

  async examineLog(findings: Findings): Promise<boolean> {
    const { connection } = this;
    if (!(await examineVersion(connection, findings))) return false;
    const topology = { check: "topology", needed: "a replica set or a sharded cluster" };
    if (!(await findings.meets(topology, () => requireOplog(connection)))) return false;
    await findings.ask("topology", () => this.examineTopology(findings));

    const needed = "the right to read the oplog, or to watch the selected databases";
    const fix = connection.isMongos ? undefined : await this.granting({ role: "read", db: "local" });
    return findings.meets({ check: "log", needed, fix }, async () => {
      const [source, selection] = [await this.reading(), this.selected];
      const after = await source.locate({ kind: "now" }, "before", selection);
      const [limits, { signal }] = [{ operations: 1, bytes: 1 }, new AbortController()];
      for await (const _ of source.read({ after, selection, limits, purpose: "apply", signal })) break;
      const oplogs = connection.isMongos ? "each shard's oplog" : "the oplog";
      findings.passed("log", `${source instanceof StreamSource ? "a change stream" : oplogs} can be read`);
    });
  }

  private async examineTopology(findings: Findings): Promise<void> {
    const { isMongos, hello } = this.connection;
    const shards = isMongos ? (await this.shards()).map(({ name }) => name) : [undefined];
    for (const shard of shards) {
      const members = (await this.members({ shard })) ?? [];
      const ailing = members.filter(({ state }) => !/^(PRIMARY|SECONDARY|ARBITER)$/.test(state));
      if (ailing.length === 0) continue;
      findings.add("warning", someOf(ailing.map(({ name, state }) => `${name} is ${state}`)), {
        check: "topology",
        needed: "a majority of members with data, since only what a majority has is read",
        fix: "Bring it back. rs.status() says what is wrong.",
      });
    }
    const cluster = `a sharded cluster${shards.length > 0 ? ` of ${counted(shards.length, "shard")}` : ""}`;
    const set = `the replica set ${hello.setName}, with ${someOf(hello.hosts ?? [])}`;
    findings.passed("topology", isMongos ? cluster : set);
  }

  async survey(): Promise<Surveyed[]> {
    const { blueprints } = await ((await this.reading()).data as SourceData).survey(this.selected, 1);
    return blueprints.map(({ creation: { ns, ddl }, estimatedRecords }) => ({
      ns,
      isView: ddl.action === "view",
      records: estimatedRecords,
    }));
  }

  async examineData(findings: Findings): ReturnType<SourceInspector["examineData"]> {
    const needed = "the role read on each selected database";
    const namespaces = await findings.attempt({ check: "privileges", needed, fix: await this.granting() }, () =>
      this.survey(),
    );
    if (!namespaces) return undefined;
    findings.passed("privileges", "the selected collections can be read");
    let bytes = 0;
    await findings.ask("data", async () => {
      for (const { ns, isView } of namespaces) bytes += isView ? 0 : await this.bytesOf(ns);
    });
    return { namespaces, bytes };
  }

  private async bytesOf(ns: string): Promise<number> {
    const [database, name] = splitNamespace(ns);
    const pipeline = [{ $collStats: { storageStats: {} } }, { $group: { _id: 0, n: { $sum: "$storageStats.size" } } }];
    const reply = await askIfAllowed(this.connection, database, { aggregate: name, pipeline, cursor: {} });
    return reply?.cursor.firstBatch[0]?.n ?? 0;
  }

  override async close(): Promise<void> {
    await Promise.all([super.close(), this.source?.close()]);
  }
}

export async function openInspector(
  address: Address,
  context: SourceContext,
  selection: Selection,
): Promise<SourceInspector> {
  return new MongoInspector(await openConnection(address, context), address, context, selection);
}
