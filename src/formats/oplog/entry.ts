import type { Origin } from "../../change/change.js";
import type { Commit } from "../../change/chunk.js";
import type { Bookmark, Position } from "../../change/position.js";
import { isInstant } from "../../change/units.js";
import { Field, find, Type } from "../bson/scan.js";
import { secondsOf, toPosition } from "./timestamp.js";
import { transactionId } from "./transaction.js";

/** An entry that no server would have written. */
export class MalformedEntry extends Error {}

let lastName = "";
let lastNameBytes: Buffer = Buffer.alloc(0);

/** Neighbouring entries mostly share a namespace, and one string for all of them is cheap to look up. */
function readNamespace(field: Field): string {
  const length = field.end - field.start - 5;
  let same = length === lastNameBytes.length;
  for (let i = 0; same && i < length; i++) same = field.bytes[field.start + 4 + i] === lastNameBytes[i];
  if (!same) {
    lastName = field.string() as string;
    lastNameBytes = Buffer.from(lastName);
  }
  return lastName;
}

/** The fields of an entry, or of one operation inside an `applyOps`. Documents are kept as offsets into `bytes`. */
export class Operation {
  op = "";
  ns: string | undefined;
  /** The offsets of the values of `o`, `o2`, `ui` and `ts`; 0 where there is none. */
  o = 0;
  o2 = 0;
  private ui = 0;
  protected tsAt = 0;

  constructor(
    readonly bytes: Buffer,
    readonly start = 0,
  ) {
    for (const field = new Field(bytes, start); field.next(); ) {
      if (field.type === Type.string) {
        if (field.is("op")) this.op = field.end - field.start === 6 ? letterAt(field) : (field.string() as string);
        else if (field.is("ns")) this.ns = readNamespace(field);
      } else if (field.type === Type.document) {
        if (field.is("o")) this.o = field.start;
        else if (field.is("o2")) this.o2 = field.start;
      } else if (field.type === Type.timestamp && field.is("ts")) this.tsAt = field.start;
      else if (field.type === Type.binary && field.is("ui") && field.end - field.start === 21) this.ui = field.start;
    }
    if (!this.op) throw new MalformedEntry('it has no "op"');
  }

  get size(): number {
    return this.bytes.readInt32LE(this.start);
  }

  get collectionId(): string | undefined {
    return this.ui ? this.bytes.toString("hex", this.ui + 5, this.ui + 21) : undefined;
  }

  documentAt(offset: number): Buffer {
    return this.bytes.subarray(offset, offset + this.bytes.readInt32LE(offset));
  }

  field(name: string): Field | undefined {
    return new Field(this.bytes, this.start).seek(name);
  }

  /** A field of `o`. */
  argument(name: string): Field | undefined {
    return this.o ? new Field(this.bytes, this.o).seek(name) : undefined;
  }
}

function letterAt(field: Field): string {
  return String.fromCharCode(field.bytes[field.start + 4] as number);
}

/** One entry of the oplog. */
export class Entry extends Operation implements Origin, Commit {
  /** Tells apart entries whose timestamps do not advance, by counting them. A server writes none, but files hold some. */
  repeat = 0;

  /** `file` tells where in a file the entry is. */
  constructor(
    bytes: Buffer,
    readonly file?: { readonly where: string },
  ) {
    super(bytes);
    if (!this.tsAt) throw new MalformedEntry('it has no "ts" timestamp');
  }

  get ts(): bigint {
    return this.bytes.readBigUInt64LE(this.tsAt);
  }

  get position(): Position {
    return toPosition(this.ts);
  }

  get time(): number {
    const wall = this.field("wall");
    const time = wall?.type === Type.date ? (wall.number() as number) : Number.NaN;
    return isInstant(time) ? time : secondsOf(this.ts) * 1000;
  }

  get retryId(): string | undefined {
    return transactionId(this);
  }

  /** The timestamp of the entry before this one in its session, or 0. */
  get previous(): bigint {
    return find(this.bytes, "prevOpTime", "ts")?.timestamp() ?? 0n;
  }

  /** The same on every member of a replica set and in every dump of it, and different in any other history. */
  get proof(): string {
    return [this.field("t")?.number(), this.time, this.op, this.repeat].join("/");
  }

  bookmark(): Bookmark {
    return { position: this.position, proof: this.proof };
  }
}
