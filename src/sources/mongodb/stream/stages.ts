/** What the server does to events before it sends them. */
import { BSONRegExp, type Document } from "mongodb";
import { splitNamespace } from "../../../change/change.js";
import { NO_DOTS, type Selection } from "../../../change/selection.js";
import { MAX_DOCUMENT_BYTES } from "../../../formats/bson/scan.js";
import { WRITES } from "./event.js";

/** A server sends 16 KiB more than it stores. Half of that is left for an event's small fields. */
const MAX_EVENT_BYTES = MAX_DOCUMENT_BYTES + 8 * 1024;

export const ONLY_DDL: Document = { $match: { operationType: { $nin: WRITES } } };

const sizeOf = (path: string): Document => ({ $ifNull: [{ $bsonSize: path }, 0] });

/** A key is in an event three times over, and twice of those in hexadecimal. */
function unlessTooLarge(path: string): Document {
  const size = { $add: [sizeOf(path), sizeOf("$documentKey"), { $multiply: [sizeOf("$_id"), 2] }] };
  return { $cond: [{ $gt: [size, MAX_EVENT_BYTES] }, "$$REMOVE", path] };
}

/** An event that is too large would end the stream for good, so it comes without its document. */
export const WITHHOLD_OVERSIZED: Document = {
  $set: {
    fullDocument: unlessTooLarge("$fullDocument"),
    rawUpdateDescription: unlessTooLarge("$rawUpdateDescription"),
  },
};

function matcher(glob: string): string | BSONRegExp {
  if (!glob.includes("*")) return glob;
  const parts = glob.split("*").map((part) => part.replace(/[\\^$.|?+()[\]{}]/g, "\\$&"));
  return new BSONRegExp(`^${parts.join(".*")}\\z`, "s");
}

function namespaceFilter(glob: string): Document {
  const [database, name] = splitNamespace(glob);
  return { "ns.db": matcher(database), ...(name && name !== "*" && { "ns.coll": matcher(name) }) };
}

/** Leaves out writes that are surely not selected. The selection itself still judges those that come. */
export function selectedWrites(selection: Selection): Document[] {
  const { include, exclude } = selection.rules;
  // A filter may let more through than its pattern does, and never less.
  const included = include.map((glob) => glob.replaceAll(`${NO_DOTS}*`, "*"));
  const excluded = exclude.filter(
    (glob) => !glob.includes(NO_DOTS) && !glob.endsWith(".") && (glob.includes(".") || !glob.includes("*")),
  );
  const conditions = [
    ...(selection.namedDatabases() ? [{ $or: included.map(namespaceFilter) }] : []),
    ...(excluded.length > 0 ? [{ $nor: excluded.map(namespaceFilter) }] : []),
  ];
  if (conditions.length === 0) return [];
  // A time series is selected by another name than that of its buckets.
  return [{ $match: { $or: [ONLY_DDL.$match, { "ns.coll": /^system\.buckets\./ }, { $and: conditions }] } }];
}
