import type { Reporter } from "../../../change/context.js";
import type { HttpServer } from "../../../drivers/http.js";
import { PlainJson } from "../../../formats/bson/plain-json.js";
import { type Field, fieldsOf, find, Type } from "../../../formats/bson/scan.js";
import type { Layout } from "../engine.js";
import { choiceOption } from "../options.js";
import { floatText, isoText, isReference, pythonText, uuidHex } from "./python.js";

const NOT_FINITE_RULE = "a field that holds NaN or an infinity is left out";
const AS_TEXT: number[] = [Type.decimal, Type.timestamp, Type.minKey, Type.maxKey, Type.dbPointer, Type.codeWithScope];
const NUMBERS: number[] = [Type.int32, Type.int64, Type.double];
const GRIDFS: [suffix: string, fields: string[]][] = [
  [".files", ["length", "chunkSize", "uploadDate"]],
  [".chunks", ["files_id", "n", "data"]],
];

function isNotFinite(field: Field, looksIntoArrays: boolean): boolean {
  if (field.type === Type.double) return !Number.isFinite(field.number());
  return (
    looksIntoArrays && field.type === Type.array && fieldsOf(field.value()).some((item) => isNotFinite(item, true))
  );
}

class ConnectorJson extends PlainJson {
  constructor(
    private readonly zone: string,
    private readonly dropsWholeArrays: boolean,
  ) {
    super();
  }

  protected override leavesOut(field: Field): boolean {
    const isLeftOut = isNotFinite(field, this.dropsWholeArrays);
    if (isLeftOut) this.altered(NOT_FINITE_RULE);
    return isLeftOut;
  }

  protected override writeFields(field: Field, isArray: boolean): void {
    if (isArray) super.writeFields(field, true);
    else this.writeMembers(field);
  }

  protected override writeValue(field: Field): void {
    const iso = field.type === Type.date ? isoText(field) : undefined;
    const isText = AS_TEXT.includes(field.type) || isReference(field);
    const text = isText ? pythonText(field) : iso ? iso + this.zone : uuidHex(field);
    if (text === undefined) super.writeValue(field);
    else this.out.text(JSON.stringify(text));
  }

  protected override double(value: number): string {
    return Number.isFinite(value) ? floatText(value) : super.double(value);
  }
}

/** In words. Two keys of one such type never have the same text. */
function typeOf(id: Field): string {
  if (id.type === Type.string || id.type === Type.symbol) return "a string";
  if (NUMBERS.includes(id.type)) return "a number";
  if (id.type === Type.binary) return `binary data of subtype ${id.bytes[id.start + 4]}`;
  if (id.type === Type.decimal) return "a decimal";
  return id.type === Type.objectId ? "an ObjectId" : "a value of another type";
}

/** By its fields, since an ordinary collection may have such a name too. */
function isPartOfFile(ns: string, document: Buffer): boolean {
  return GRIDFS.some(([suffix, fields]) => ns.endsWith(suffix) && fields.every((name) => find(document, name)));
}

/** Ids and values as mongo-connector's doc managers wrote them. */
export function connectorLayout(engine: "solr" | "opensearch", http: HttpServer, reporter: Reporter): Layout {
  const zone = choiceOption(http, "dates", "zoneless", "zoned") === "zoned" ? "+00:00" : "";
  const writer = engine === "solr" ? new ConnectorJson("Z", false) : new ConnectorJson(zone, true);
  return {
    idAndType({ key }) {
      const id = find(key, "_id") as Field;
      return [pythonText(id, zone), typeOf(id)];
    },
    json(ns, document) {
      if (!isPartOfFile(ns, document)) return writer.withoutId(document, (rule) => reporter.altered(ns, rule));
      reporter.warn(`${ns} holds GridFS files, which are left out of a search index.`);
      return undefined;
    },
  };
}
