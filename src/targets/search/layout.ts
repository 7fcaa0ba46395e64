import type { RecordChange } from "../../change/change.js";
import type { Reporter } from "../../change/context.js";
import { PlainJson, uuidText } from "../../formats/bson/plain-json.js";
import { type Field, find, Type } from "../../formats/bson/scan.js";
import type { Layout } from "./engine.js";

const OBJECT_ID_START = '{"$oid":"';

function idAndType(change: RecordChange): [id: string, type: string] {
  const { keyText } = change;
  if (keyText.startsWith('"')) return [JSON.parse(keyText), "a string"];
  if (/^[-\d]/.test(keyText)) return [keyText, "a number"];
  const id = find(change.key, "_id") as Field;
  if (id.type === Type.objectId) return [keyText.slice(OBJECT_ID_START.length, -2), "an ObjectId"];
  const uuid = uuidText(id);
  return uuid ? [uuid, "a UUID"] : [keyText, "a value that is written as JSON"];
}

export function plainLayout(reporter: Reporter): Layout {
  const writer = new PlainJson();
  return { idAndType, json: (ns, document) => writer.withoutId(document, (rule) => reporter.altered(ns, rule)) };
}
