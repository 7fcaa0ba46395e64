import { type Change, type Origin, splitNamespace } from "../../change/change.js";
import { Field, Type } from "../bson/scan.js";
import { Writer } from "../bson/write.js";
import { indexInserted, type NamedDdl, readCommand, VIEWS_COLLECTION, viewDeleted, viewWritten } from "./commands.js";
import { DocumentChange } from "./document-change.js";
import { MalformedEntry, Operation } from "./entry.js";

const DOLLAR = 0x24;

/** Each plain operation in an entry: the entry itself, or what its `applyOps` holds, to any depth. */
export function* operationsOf(operation: Operation): Generator<Operation> {
  const list = operation.op === "c" ? operation.argument("applyOps") : undefined;
  if (!list) {
    yield operation;
    return;
  }
  if (list.type !== Type.array) throw new MalformedEntry('its "applyOps" is not a list');
  for (const item = list.children(); item.next(); ) {
    if (item.type !== Type.document) throw new MalformedEntry('its "applyOps" holds something that is not an entry');
    const inner = new Operation(item.bytes, item.start);
    if (inner.op === "c") yield* operationsOf(inner);
    else yield inner;
  }
}

/** A replacement is logged as it was given, with its `_id` anywhere or, by old servers, left out. It is stored first. */
function withIdFirst({ bytes, o }: Operation, id: Field): Buffer {
  const out = new Writer();
  const mark = out.open();
  out.field(id);
  for (const field = new Field(bytes, o); field.next(); ) if (!field.is("_id")) out.field(field);
  return out.close(mark).finish();
}

function documentChange(operation: Operation, ns: string, origin: Origin): DocumentChange {
  const { op, bytes, o, o2 } = operation;
  if (op !== "u") return new DocumentChange(op === "i" ? "insert" : "delete", ns, origin, bytes, o, o, operation);
  // The `_id` is tested first, since a document may have a field called `$v`.
  let id = operation.argument("_id");
  if (id?.head === o + 4) return new DocumentChange("replace", ns, origin, bytes, o, o, operation);
  const isPatch = !id && ((bytes[o + 4] !== 0 && bytes[o + 5] === DOLLAR) || operation.argument("$v"));
  if (isPatch && o2) return new DocumentChange("update", ns, origin, bytes, o2, o, operation);
  id ??= o2 ? new Field(bytes, o2).seek("_id") : undefined;
  if (!id) throw new MalformedEntry('its update has no "o2" with the _id of its document');
  return new DocumentChange("replace", ns, origin, withIdFirst(operation, id), 0, 0, operation);
}

function structureChanges(operation: Operation, ns: string): NamedDdl[] | undefined {
  const { op } = operation;
  const isWrite = op === "i" || op === "u" || op === "d";
  if (!isWrite && op !== "c") {
    const definition = operation.documentAt(operation.start);
    return [[ns.replace(/\.\$cmd$/, ""), { action: "unknown", command: `op "${op}"`, definition }]];
  }
  if (!operation.o) throw new MalformedEntry('it has no "o"');
  if (isWrite && ns.indexOf(".") > 0 && !ns.includes(".system.")) return undefined;
  const [database, name] = splitNamespace(ns);
  if (!database || !name) throw new MalformedEntry(`its "ns", "${ns}", is not DATABASE.NAME`);
  const body = operation.documentAt(operation.o);
  if (op === "c") return readCommand(database, body);
  if (name === VIEWS_COLLECTION) return op === "d" ? viewDeleted(body) : viewWritten(body);
  return name === "system.indexes" && op === "i" ? indexInserted(body) : undefined;
}

/** What one plain operation does to the namespaces that `wanted` accepts. */
export function changesOf(operation: Operation, origin: Origin, wanted: (ns: string) => boolean): Change[] {
  const { op, ns } = operation;
  // "db" announced a database, in the oldest logs.
  if (op === "n" || op === "db") return [];
  if (ns === undefined) throw new MalformedEntry('it has no "ns"');
  const structure = structureChanges(operation, ns);
  if (!structure) return wanted(ns) ? [documentChange(operation, ns, origin)] : [];
  return structure
    .filter(([name, ddl]) => wanted(name) || (ddl.action === "rename" && wanted(ddl.to)))
    .map(([name, ddl]) => ({ op: "ddl", ns: name, origin, ddl, collectionId: operation.collectionId }));
}
