// A record's bytes to plain values, with every digit of every number.

import { TailraceError } from "../../../change/errors.js";
import { isObject } from "../../../change/stored-format.js";
import { stringEnd } from "../../json/text.js";
import type { SchemaNode } from "../connect-schema.js";

export type Members = Record<string, unknown>;

export interface Parsed {
  /** The same object for as long as the schema block is the same. */
  schema: SchemaNode | undefined;
  payload: Members;
}

/** A number with more digits than a double is sure to keep is parsed as an object with only this member. */
const DIGITS = "#";
const LONGEST_SAFE = 15;
const SCHEMA_START = Buffer.from('{"schema":{');
const PAYLOAD_START = Buffer.from('},"payload":');
const MOST_SCHEMAS = 1000;
const [QUOTE, MINUS, ZERO, NINE] = [0x22, 0x2d, 0x30, 0x39];
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [0x7b, 0x7d, 0x5b, 0x5d];
/** Documents and JSON columns come as strings, so no record is nearly this deep. */
const MAX_DEPTH = 64;
const NUMBER = /[-+.\deE]+/y;

export function unreadable(cause: string): TailraceError {
  const remedy = "Have Debezium write with the JSON converter, its default type mappings and no transforms.";
  return new TailraceError("stopped", `A record cannot be read as Debezium's: ${cause}.`, remedy);
}

/** Whether none is an object or a list, so that each can be made text. */
export function areScalars(...values: unknown[]): boolean {
  return values.every((value) => typeof value !== "object" || value === null);
}

/** The digits of a parsed number. Nothing for any other value. */
export function numberText(value: unknown): string | undefined {
  if (typeof value === "number") return Object.is(value, -0) ? "-0" : `${value}`;
  return isObject(value) && typeof value[DIGITS] === "string" ? value[DIGITS] : undefined;
}

function parseExactly(bytes: Buffer, start: number, end: number): unknown {
  const json = bytes.toString("utf8", start, end);
  let guarded = "";
  let copied = 0;
  let depth = 0;
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) at = stringEnd(json, at);
    else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) depth--;
    else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
      if (++depth > MAX_DEPTH) throw unreadable(`it is nested more than ${MAX_DEPTH} deep`);
    } else if (code === MINUS || (code >= ZERO && code <= NINE)) {
      NUMBER.lastIndex = at;
      NUMBER.test(json);
      if (NUMBER.lastIndex - at > LONGEST_SAFE) {
        guarded += `${json.slice(copied, at)}{"${DIGITS}":"${json.slice(at, NUMBER.lastIndex)}"}`;
        copied = NUMBER.lastIndex;
      }
      at = NUMBER.lastIndex - 1;
    }
  }
  try {
    return JSON.parse(guarded + json.slice(copied));
  } catch {
    throw unreadable(bytes[0] === 0 ? "it is in the format of a schema registry, such as Avro" : "it is not JSON");
  }
}

/** A schema block is most of a record and seldom changes, so each is parsed once. */
export class PayloadParser {
  private readonly schemas = new Map<string, SchemaNode>();

  parse(bytes: Buffer): Parsed {
    const hasBlock = SCHEMA_START.equals(bytes.subarray(0, SCHEMA_START.length));
    const split = hasBlock ? bytes.indexOf(PAYLOAD_START) : -1;
    const payload =
      split < 0
        ? parseExactly(bytes, 0, bytes.length)
        : parseExactly(bytes, split + PAYLOAD_START.length, bytes.lastIndexOf("}"));
    if (!isObject(payload)) throw unreadable("it is not a JSON object");
    return { schema: split < 0 ? undefined : this.schemaOf(bytes, split + 1), payload };
  }

  private schemaOf(bytes: Buffer, end: number): SchemaNode {
    const text = bytes.toString("latin1", 0, end);
    let schema = this.schemas.get(text);
    if (!schema) {
      schema = parseExactly(bytes, SCHEMA_START.length - 1, end) as SchemaNode;
      if (this.schemas.size >= MOST_SCHEMAS) this.schemas.clear();
      this.schemas.set(text, schema);
    }
    return schema;
  }
}
