import type { Origin } from "../../../change/change.js";
import type { Position } from "../../../change/position.js";
import { Field, fieldsOf, find } from "../../../formats/bson/scan.js";
import { amend, type Buildable, build, EMPTY_DOCUMENT, Writer } from "../../../formats/bson/write.js";
import { VIEWS_COLLECTION } from "../../../formats/oplog/commands.js";
import { Operation } from "../../../formats/oplog/entry.js";
import { secondsOf, toPosition } from "../../../formats/oplog/timestamp.js";
import { transactionId } from "../../../formats/oplog/transaction.js";

export const WRITES = ["insert", "update", "replace", "delete"];

/** Steps of the cluster's own work. They change no data and no structure. */
const WITHOUT_EFFECT = new Set([
  "shardCollection",
  "refineCollectionShardKey",
  "reshardCollection",
  "reshardBegin",
  "reshardBlockingWrites",
  "reshardDoneCatchUp",
  "migrateChunkToNewShard",
  "migrateLastChunkFromShard",
  "moveChunk",
  "movePrimary",
  "endOfTransaction",
]);

const COMMAND_NAMES = new Map([["modify", "collMod"]]);

/** A resume token is hexadecimal text that sorts as events do. After one byte comes its cluster time. */
export function timeOfToken(token: string): bigint {
  return BigInt(`0x${token.slice(2, 18)}`);
}

export function joined(first: Buffer, second: Buffer): Buffer {
  const out = new Writer(first.length + second.length);
  const mark = out.open();
  for (const field of [...fieldsOf(first), ...fieldsOf(second)]) out.field(field);
  return out.close(mark).finish();
}

function namespaceOf(name: Buffer | undefined): [database: string, collection: string | undefined] {
  return name ? [find(name, "db")?.string() ?? "", find(name, "coll")?.string()] : ["", undefined];
}

/** One event of a change stream. */
export class StreamEvent implements Origin {
  readonly ts: bigint;
  readonly type: string;
  readonly database: string;
  readonly collection: string | undefined;
  private readonly fields = new Map<string, Field>();

  constructor(readonly bytes: Buffer) {
    for (const field = new Field(bytes); field.next(); ) this.fields.set(field.rawName, field.clone());
    this.ts = this.fields.get("clusterTime")?.timestamp() as bigint;
    this.type = this.fields.get("operationType")?.string() as string;
    [this.database, this.collection] = namespaceOf(this.document("ns"));
  }

  private document(name: string): Buffer | undefined {
    return this.fields.get(name)?.document();
  }

  get token(): string {
    return find(this.bytes, "_id", "_data")?.string() as string;
  }

  get ns(): string {
    return this.collection === undefined ? this.database : `${this.database}.${this.collection}`;
  }

  get position(): Position {
    return toPosition(this.ts);
  }

  get time(): number {
    return this.fields.get("wallTime")?.number() ?? secondsOf(this.ts) * 1000;
  }

  get transaction(): string | undefined {
    return this.fields.has("txnNumber") ? transactionId(this) : undefined;
  }

  get collectionId(): string | undefined {
    return this.fields.get("collectionUUID")?.binary()?.toString("hex");
  }

  /** The `_id`, with the shard key if that is another. */
  get documentKey(): Buffer {
    return this.document("documentKey") ?? EMPTY_DOCUMENT;
  }

  get hasShardKey(): boolean {
    return fieldsOf(this.documentKey).length > 1;
  }

  get description(): Buffer {
    return this.document("operationDescription") ?? EMPTY_DOCUMENT;
  }

  private get body(): Buffer | undefined {
    return this.document("fullDocument") ?? this.document("rawUpdateDescription");
  }

  /** A write whose document did not fit into an event. */
  get isWithheld(): boolean {
    return this.type !== "delete" && WRITES.includes(this.type) && !this.body;
  }

  /** The operations of the oplog that the server made it from. A withheld write has only its key. */
  operations(): Operation[] {
    const ui = this.fields.get("collectionUUID");
    const operation = (fields: Record<string, Buildable>): Operation => new Operation(build({ ...fields, ui }));
    const { type, ns, database, documentKey } = this;
    if (WRITES.includes(type)) {
      const op = type === "replace" ? "u" : type[0];
      return [operation({ op, ns, o: this.body ?? documentKey, o2: op === "u" ? documentKey : undefined })];
    }
    if (WITHOUT_EFFECT.has(type)) return [];
    if (!ui && ["create", "modify", "drop"].includes(type)) {
      const o = amend(this.description, { _id: ns });
      return [operation({ op: type === "drop" ? "d" : "i", ns: `${database}.${VIEWS_COLLECTION}`, o })];
    }
    return this.commands().map((o) => operation({ op: "c", ns: `${database}.$cmd`, o }));
  }

  private commands(): Buffer[] {
    const { type, collection, description } = this;
    if (type === "rename")
      return [build({ renameCollection: this.ns, to: namespaceOf(this.document("to")).join(".") })];
    if (type !== "dropIndexes")
      return [joined(build({ [COMMAND_NAMES.get(type) ?? type]: collection ?? 1 }), description)];
    const indexes = fieldsOf(find(description, "indexes")?.value() ?? EMPTY_DOCUMENT);
    return indexes.map((index) => build({ dropIndexes: collection, index: find(index.value(), "name") }));
  }
}
