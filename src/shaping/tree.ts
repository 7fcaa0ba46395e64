import { decimalText } from "../formats/bson/decimal.js";
import { decodeDocument } from "../formats/bson/decode.js";
import { JsonWriter } from "../formats/bson/json.js";
import { uuidText } from "../formats/bson/plain-json.js";
import { Field, fieldsOf, Type } from "../formats/bson/scan.js";
import { type Buildable, build, Writer } from "../formats/bson/write.js";
import { unshapeable } from "./shape.js";

/** A number that a double may not hold. */
export class Decimal {
  constructor(readonly text: string) {}
}

export type Scalar = null | boolean | number | bigint | Decimal | string | Date | Buffer;

/** A value as the source gave it. It is opened only where a path leads into it, so the rest stays exact. */
export interface Leaf {
  /** Its members, if it is an object or an array. */
  open(): Branch | undefined;
  scalar(): Scalar;
  field(): Field;
}

export type Members = Map<string, Node>;
export type Branch = Members | Node[];
export type Node = Leaf | Branch;

const json = new JsonWriter();

export function isBranch(node: Node): node is Branch {
  return node instanceof Map || Array.isArray(node);
}

export function opened(node: Node): Branch | undefined {
  return isBranch(node) ? node : node.open();
}

function jsonScalar(text: string): Scalar {
  if (/^-?\d+$/.test(text)) return BigInt(text);
  return /^[-\d]/.test(text) ? new Decimal(text) : JSON.parse(text);
}

export class BsonLeaf implements Leaf {
  constructor(private readonly at: Field) {}

  /** A `Buffer` is a document. */
  static of(value: Buildable): BsonLeaf {
    return BsonLeaf.first(build({ value }));
  }

  static first(document: Buffer): BsonLeaf {
    return new BsonLeaf(fieldsOf(document)[0] as Field);
  }

  field(): Field {
    return this.at;
  }

  open(): Branch | undefined {
    const { at } = this;
    if (at.type === Type.array) return fieldsOf(at.value()).map((field) => new BsonLeaf(field));
    return at.type === Type.document ? membersOf(at.value()) : undefined;
  }

  decoded(): unknown {
    return decodeDocument(build({ value: this.at })).value;
  }

  scalar(): Scalar {
    const { at } = this;
    const { bytes, start, end } = at;
    switch (at.type) {
      case Type.string:
      case Type.symbol:
        return bytes.toString("utf8", start + 4, end - 1);
      case Type.verbatim:
        return jsonScalar(bytes.toString("utf8", start + 4, end - 1));
      case Type.int32:
      case Type.double:
        return at.number() as number;
      case Type.int64:
        return bytes.readBigInt64LE(start);
      case Type.decimal:
        return new Decimal(decimalText(at.value()));
      case Type.boolean:
        return at.number() !== 0;
      case Type.date: {
        const date = new Date(at.number() as number);
        return Number.isNaN(date.getTime()) ? json.value(at) : date;
      }
      case Type.null:
      case Type.undefined:
        return null;
      case Type.objectId:
        return at.value().toString("hex");
      case Type.binary:
        return uuidText(at) ?? (at.binary() as Buffer);
      default:
        return json.value(at);
    }
  }
}

export function membersOf(document: Buffer): Members {
  const members: Members = new Map();
  for (const field = new Field(document); field.next(); ) {
    const { name } = field;
    if (members.has(name)) throw unshapeable(`A document has two fields called "${name}", and a shape needs one.`);
    if (name.includes("\ufffd") && Buffer.from(name).toString("latin1") !== field.rawName)
      throw unshapeable(`The field name "${name}" is not valid UTF-8, so a shape cannot keep it.`);
    members.set(name, new BsonLeaf(field.clone()));
  }
  return members;
}

function writeBranch(out: Writer, branch: Branch): Writer {
  const mark = out.open();
  for (const [name, node] of branch.entries()) {
    if (isBranch(node)) writeBranch(out.head(Array.isArray(node) ? Type.array : Type.document, String(name)), node);
    else {
      const { type, bytes, start, end } = node.field();
      out.head(type, String(name)).copy(bytes, start, end);
    }
  }
  return out.close(mark);
}

export function toBson(members: Members): Buffer {
  return writeBranch(new Writer(), members).finish();
}

export function toJsonText(node: Node): string {
  return json.value(BsonLeaf.first(toBson(new Map([["value", node]]))).field());
}

/** What hashing and text columns take for a value. Numbers that are equal give one text, whatever their types. */
export function scalarText(scalar: Exclude<Scalar, null | Buffer>): string {
  if (scalar instanceof Date) return scalar.toISOString();
  if (scalar instanceof Decimal) return /^-?\d+\.\d+$/.test(scalar.text) ? withoutZeros(scalar.text) : scalar.text;
  return String(scalar);
}

function withoutZeros(decimal: string): string {
  let end = decimal.length;
  while (decimal[end - 1] === "0") end--;
  return decimal.slice(0, decimal[end - 1] === "." ? end - 1 : end);
}
