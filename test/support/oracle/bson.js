// Reads BSON into the model of values.js. The driver's reader would sort fields and turn 1.0 into 1.
import { Decimal128 } from "mongodb";

const YEAR_10000 = 253_402_300_800_000n;
const OLD_BINARY = 2;

const object = (fields) => new Map(Object.entries(fields));

export function readBson(bytes) {
  return new Map(new Reader(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)).fields());
}

class Reader {
  #bytes;
  #at = 0;

  constructor(bytes) {
    this.#bytes = bytes;
  }

  fields() {
    const fields = [];
    this.#take(4);
    for (let type = this.#take(1)[0]; type !== 0; type = this.#take(1)[0]) {
      fields.push([this.#cString(), this.#value(type)]);
    }
    return fields;
  }

  #value(type) {
    switch (type) {
      case 0x01: {
        const double = this.#take(8).readDoubleLE();
        return Number.isFinite(double) ? double : object({ $numberDouble: String(double) });
      }
      case 0x02:
        return this.#string();
      case 0x03:
        return new Map(this.fields());
      case 0x04:
        return this.fields().map(([, value]) => value);
      case 0x05:
        return this.#binary();
      case 0x06:
        return object({ $undefined: true });
      case 0x07:
        return object({ $oid: this.#take(12).toString("hex") });
      case 0x08:
        return this.#take(1)[0] !== 0;
      case 0x09:
        return this.#date();
      case 0x0a:
        return null;
      case 0x0b:
        return object({ $regularExpression: object({ pattern: this.#cString(), options: this.#cString() }) });
      case 0x0c:
        return object({ $dbPointer: object({ $ref: this.#string(), $id: this.#value(0x07) }) });
      case 0x0d:
        return object({ $code: this.#string() });
      case 0x0e:
        return object({ $symbol: this.#string() });
      case 0x0f:
        this.#take(4);
        return object({ $code: this.#string(), $scope: new Map(this.fields()) });
      case 0x10:
        return BigInt(this.#take(4).readInt32LE());
      case 0x11: {
        const both = this.#take(8).readBigUInt64LE();
        return object({ $timestamp: object({ t: both >> 32n, i: both & 0xffffffffn }) });
      }
      case 0x12:
        return this.#take(8).readBigInt64LE();
      case 0x13:
        return object({ $numberDecimal: new Decimal128(this.#take(16)).toString() });
      case 0x7f:
        return object({ $maxKey: 1n });
      case 0xff:
        return object({ $minKey: 1n });
      default:
        throw new Error(`Unknown BSON type ${type} before offset ${this.#at}`);
    }
  }

  #binary() {
    const length = this.#take(4).readInt32LE();
    const subtype = this.#take(1);
    // The old subtype repeats the length inside the data.
    const data = this.#take(length).subarray(subtype[0] === OLD_BINARY ? 4 : 0);
    return object({ $binary: object({ base64: data.toString("base64"), subType: subtype.toString("hex") }) });
  }

  #date() {
    const ms = this.#take(8).readBigInt64LE();
    const readable = ms >= 0n && ms < YEAR_10000;
    return object({ $date: readable ? new Date(Number(ms)).toISOString() : object({ $numberLong: String(ms) }) });
  }

  #string() {
    const bytes = this.#take(this.#take(4).readInt32LE());
    return bytes.toString("utf8", 0, bytes.length - 1);
  }

  #cString() {
    const bytes = this.#take(this.#bytes.indexOf(0, this.#at) - this.#at + 1);
    return bytes.toString("utf8", 0, bytes.length - 1);
  }

  #take(length) {
    this.#at += length;
    return this.#bytes.subarray(this.#at - length, this.#at);
  }
}
