import { type Change, type DdlChange, splitNamespace } from "../../../change/change.js";
import type { LogRequest } from "../../../change/source.js";
import { type MongoConnection, Wire } from "../../../drivers/mongodb/connection.js";
import { find } from "../../../formats/bson/scan.js";
import { build } from "../../../formats/bson/write.js";
import { VIEWS_COLLECTION } from "../../../formats/oplog/commands.js";
import { changesOf } from "../../../formats/oplog/decode.js";
import { COPY_IN_SHARD, digestOf, LAYOUT_EVENTS, RESHARDING, subjectOf, TOLD_ENTRIES } from "../cluster/changes.js";
import { joined, type StreamEvent } from "./event.js";
import type { StreamPoint } from "./point.js";

/** DDL that each shard with some of the collection tells of, and that one tells of again when its first chunk arrives. */
const REPEATED = ["create", "createIndexes", "dropIndex", "modify", "modifyIndex"];

/** Turns the events that come through a mongos into what happened in the cluster. */
export class RoutedChanges {
  private readonly wanted: (ns: string) => boolean;

  constructor(
    private readonly connection: MongoConnection,
    private readonly request: Pick<LogRequest, "selection" | "purpose">,
    public told: StreamPoint["told"],
  ) {
    this.wanted = (ns) => !RESHARDING.test(ns) && !COPY_IN_SHARD.test(ns) && request.selection.has(ns);
  }

  /** From 8.0 a stream shows the collections that movePrimary creates, and not those that it drops. */
  private get hidesOwnDrops(): boolean {
    return this.connection.hello.maxWireVersion >= Wire.v8;
  }

  /** Whether this `drop` is of views that movePrimary has taken elsewhere. They have no ids, so the cluster is asked. */
  async isOfMovedViews({ database, collection, collectionId }: StreamEvent): Promise<boolean> {
    if (this.hidesOwnDrops || !this.request.selection.has(database)) return false;
    if (collectionId) return collection === VIEWS_COLLECTION;
    const listing = { listCollections: 1, filter: { name: collection, type: "view" } };
    return (await this.connection.all(database, listing, "primaryPreferred")).length > 0;
  }

  of(event: StreamEvent): Change[] {
    if (LAYOUT_EVENTS.includes(event.type)) return this.wanted(event.ns) ? this.layout(event) : [];
    const { position, time, transaction } = event;
    const origin = { position, time, transaction, isPart: transaction !== undefined };
    return event
      .operations()
      .flatMap((operation) => changesOf(operation, origin, this.wanted))
      .flatMap((change): Change[] => (change.op === "ddl" ? this.ddl(change) : [change]));
  }

  private layout({ type, ns, description, position, time }: StreamEvent): DdlChange[] {
    const change = { op: "ddl", ns, origin: { position, time } } as const;
    if (this.request.purpose === "show")
      return [{ ...change, ddl: { action: "shard", definition: joined(build({ [type]: ns }), description) } }];
    if (type !== "reshardCollection") return [];
    const collectionId = find(description, "reshardUUID")?.binary()?.toString("hex");
    return [{ ...change, ddl: { action: "move", step: "replaces" }, collectionId, isOfShard: true }];
  }

  private ddl(change: DdlChange): DdlChange[] {
    const { ns, ddl } = change;
    if (ddl.action === "dropDatabase") return this.isRepeat(change) ? [] : [change];
    // The database exists again, so its next drop is a new one.
    const dropped = digestOf(splitNamespace("to" in ddl ? ddl.to : ns)[0]);
    this.told = this.told?.filter(([subject]) => subject !== dropped);
    if (!change.collectionId) return [change];
    const { hidesOwnDrops } = this;
    if (ddl.action === "drop") return [{ ...change, isOfShard: !hidesOwnDrops }];
    const ofShard = { ...change, isOfShard: true, takesOver: hidesOwnDrops };
    if (ddl.action === "rename" && RESHARDING.test(ns)) return [];
    // The documents of such a copy are in no event.
    if (ddl.action === "rename" && COPY_IN_SHARD.test(ns) && this.request.purpose === "apply")
      return [{ ...ofShard, ns: ddl.to, ddl: { action: "move", step: "replaces" } }];
    if (ddl.action !== "createIndexes") return REPEATED.includes(ddl.action) && this.isRepeat(change) ? [] : [ofShard];
    const indexes = ddl.indexes.filter((index) => !this.isRepeat({ ...change, ddl: { ...ddl, indexes: [index] } }));
    return indexes.length > 0 ? [{ ...ofShard, ddl: { ...ddl, indexes } }] : [];
  }

  private isRepeat(change: DdlChange): boolean {
    const [subject, content] = [digestOf(subjectOf(change)), digestOf([change.ns, change.ddl])];
    const { told = [] } = this;
    if (told.some((old) => old[0] === subject && old[1] === content)) return true;
    this.told = [...told.filter((old) => old[0] !== subject), [subject, content] as [string, string]].slice(
      -TOLD_ENTRIES,
    );
    return false;
  }
}
