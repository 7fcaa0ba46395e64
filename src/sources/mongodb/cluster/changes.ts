import { createHash } from "node:crypto";
import { type Change, type Ddl, type DdlChange, type Origin, splitNamespace } from "../../../change/change.js";
import type { LogRequest } from "../../../change/source.js";
import { fieldsOf } from "../../../formats/bson/scan.js";
import { VIEWS_COLLECTION } from "../../../formats/oplog/commands.js";
import { changesOf } from "../../../formats/oplog/decode.js";
import type { Operation } from "../../../formats/oplog/entry.js";
import { secondsOf, toTimestamp } from "../../../formats/oplog/timestamp.js";
import type { Told, UnderWay } from "./point.js";

/** DDL that is repeated later than this is given again. That changes nothing in a target. */
const TOLD_SECONDS = 3600;
export const TOLD_ENTRIES = 64;

export const LAYOUT_EVENTS = ["shardCollection", "reshardCollection", "refineCollectionShardKey", "movePrimary"];
/** Collections in which the cluster builds a resharded one. */
export const RESHARDING = /^[^.]+\.(system\.(buckets\.)?resharding\.)/;
/** Collections that a shard fills with users' data, and marks as it does a migration. */
export const COPY_IN_SHARD = /^[^.]+\.tmp.{5}\.(convertToCapped\.|renameCollection$)/;

export function isMigration(operation: Operation): boolean {
  return Boolean(operation.field("fromMigrate")?.number());
}

/** What DDL is about. Of two in a row with the same subject and content, the second changes nothing. */
export function subjectOf({ ns, ddl, collectionId }: DdlChange): string {
  if ("index" in ddl) return `${collectionId} index ${ddl.index}`;
  if ("indexes" in ddl) return `${collectionId} index ${ddl.indexes[0]?.name}`;
  return ddl.action === "modify" ? `${collectionId} options` : (collectionId ?? ns);
}

export const digestOf = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, 16);

/** Turns what each shard logs into what happened in the cluster: without its own moves, and with DDL once. */
export class ClusterChanges {
  told: UnderWay["told"];
  movedViews: UnderWay["movedViews"];
  private readonly wanted: (ns: string) => boolean;

  constructor(
    start: UnderWay,
    private readonly request: LogRequest,
  ) {
    this.told = start.told;
    this.movedViews = start.movedViews;
    this.wanted = (ns) => !RESHARDING.test(ns) && request.selection.has(ns);
  }

  of(operation: Operation, origin: Origin, shard: string, isMarked: boolean): Change[] {
    if (operation.op === "n") return this.layoutEvent(operation, origin, shard);
    const { ns = "" } = operation;
    if (operation.op !== "c" && !ns.endsWith(VIEWS_COLLECTION))
      return isMarked && !COPY_IN_SHARD.test(ns) ? [] : changesOf(operation, origin, this.wanted);
    if (this.isMoveOfViews(operation, shard, isMarked)) return [];
    // A view has no id of its own, and only the primary shard has it.
    if (operation.op !== "c") return changesOf(operation, origin, this.wanted);
    return changesOf(operation, origin, this.wanted).flatMap((change): Change[] => {
      if (change.op !== "ddl") return [change];
      const ddl = this.ddlOf(change, shard, isMarked);
      if (!ddl || (ddl.action === "move" && this.request.purpose === "show")) return [];
      const name = ddl.action === "move" && change.ddl.action === "rename" ? change.ddl.to : change.ns;
      return [{ ...change, ns: name, ddl, isOfShard: true }];
    });
  }

  private layoutEvent(operation: Operation, origin: Origin, shard: string): Change[] {
    const { ns, o2 } = operation;
    if (!ns || !o2 || this.request.purpose !== "show" || !this.wanted(ns)) return [];
    const definition = operation.documentAt(o2);
    if (!fieldsOf(definition).some(({ name }) => LAYOUT_EVENTS.includes(name))) return [];
    const change: DdlChange = { op: "ddl", ns, origin, ddl: { action: "shard", definition } };
    return this.isRepeat(change, shard) ? [] : [change];
  }

  /** `movePrimary` copies `system.views`, and the old shard then logs that it loses views which still exist. */
  private isMoveOfViews(operation: Operation, shard: string, isMarked: boolean): boolean {
    const [database] = splitNamespace(operation.ns ?? "");
    const isDrop = operation.op === "c" && operation.argument("drop")?.string() === VIEWS_COLLECTION;
    if (operation.op === "c" && !isDrop) return false;
    const movedTo = Object.hasOwn(this.movedViews, database) ? this.movedViews[database] : undefined;
    if (isDrop && movedTo)
      this.movedViews = Object.fromEntries(Object.entries(this.movedViews).filter(([name]) => name !== database));
    else if (isMarked && operation.op === "i") this.movedViews = { ...this.movedViews, [database]: shard };
    return isMarked || ((isDrop || operation.op === "d") && movedTo !== undefined && movedTo !== shard);
  }

  private ddlOf(change: DdlChange, shard: string, isMarked: boolean): Ddl | undefined {
    const { ns, ddl } = change;
    if (ddl.action === "rename" && RESHARDING.test(ns)) return { action: "move", step: "replaces" };
    const isReplaced = ddl.action === "drop" && this.hasSuccessor(change, shard);
    if (ddl.action === "drop" && (isMarked || isReplaced)) return { action: "move", step: "leaves" };
    if (ddl.action === "create" && isMarked) return { action: "move", step: "arrives" };
    // Noted, or this shard's next dropDatabase would be taken for a repeat.
    if (isMarked && ddl.action === "dropDatabase") this.isRepeat(change, shard);
    if (isMarked) return undefined;
    if (this.request.purpose === "show" && (ddl.action === "create" || ddl.action === "rename"))
      this.tell({ ...change, ns: ddl.action === "rename" ? ddl.to : ns }, shard);
    if (ddl.action !== "createIndexes") return this.isRepeat(change, shard) ? undefined : ddl;
    // A shard on which the collection is empty logs the indexes of one command one by one.
    const indexes = ddl.indexes.filter(
      (index) => !this.isRepeat({ ...change, ddl: { ...ddl, indexes: [index] } }, shard),
    );
    return indexes.length > 0 ? { ...ddl, indexes } : undefined;
  }

  /** Notes which collection has a name now. A pipeline needs no such note: its catalog knows. */
  private tell({ ns, collectionId = "", origin }: DdlChange, shard: string): void {
    this.remember({ subject: digestOf(["name", ns]), digest: digestOf(collectionId), shards: [shard] }, origin);
  }

  /** Whether another shard has lately given the name to another collection. */
  private hasSuccessor({ ns, collectionId }: DdlChange, shard: string): boolean {
    const holder = this.told.find(({ subject }) => subject === digestOf(["name", ns]));
    if (!holder) return false;
    return holder.digest !== digestOf(collectionId) && !holder.shards.includes(shard);
  }

  private isRepeat(change: DdlChange, shard: string): boolean {
    const [subject, digest] = [digestOf(subjectOf(change)), digestOf([change.ns, change.ddl])];
    const earlier = this.told.find((told) => told.subject === subject);
    const others = earlier?.digest === digest && !earlier.shards.includes(shard) ? earlier.shards : [];
    this.remember({ subject, digest, shards: [...others, shard] }, change.origin);
    return others.length > 0;
  }

  private remember(told: Omit<Told, "second">, { position }: Origin): void {
    const second = secondsOf(toTimestamp(position));
    const kept = this.told.filter((old) => old.subject !== told.subject && old.second > second - TOLD_SECONDS);
    this.told = [...kept, { ...told, second }].slice(-TOLD_ENTRIES);
  }
}
