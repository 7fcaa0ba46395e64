import type { Change, Ddl } from "../../change/change.js";
import { TailraceError } from "../../change/errors.js";
import { JsonWriter, toJson } from "../bson/json.js";
import { EMPTY_DOCUMENT } from "../bson/write.js";
import { describePatch } from "../patch/describe.js";

const json = new JsonWriter();

function describeDdl(ddl: Ddl): string {
  switch (ddl.action) {
    case "create":
      return ddl.definition?.equals(EMPTY_DOCUMENT) === false ? `create ${toJson(ddl.definition)}` : "create";
    case "view":
      return `define view ${toJson(ddl.definition)}`;
    case "modify":
      return `modify ${toJson(ddl.definition)}`;
    case "drop":
      return "drop";
    case "rename":
      return `rename to ${ddl.to}`;
    case "createIndexes":
      return ddl.indexes.map((index) => `create index ${toJson(index.definition)}`).join(", ");
    case "modifyIndex":
      return `modify index ${ddl.index} ${toJson(ddl.definition)}`;
    case "dropIndex":
      return `drop index ${ddl.index}`;
    case "dropDatabase":
      return "drop database";
    case "dropViews":
      return "drop all views";
    case "shard":
      return `shard ${toJson(ddl.definition)}`;
    case "move":
      return `move between shards (${ddl.step})`;
    case "unknown":
      return `not understood: ${toJson(ddl.definition)}`;
  }
}

function describeUpdate(patch: Buffer): string {
  try {
    return describePatch(patch, json);
  } catch (error) {
    if (error instanceof TailraceError) return `not understood: ${toJson(patch)}`;
    throw error;
  }
}

/** What a change does, in words. */
export function describeChange(change: Change): string {
  if (change.op === "ddl") return describeDdl(change.ddl);
  const { after, patch, keyText } = change;
  if (after) return toJson(after);
  return patch ? `_id=${keyText}  ${describeUpdate(patch)}` : `_id=${keyText}`;
}
