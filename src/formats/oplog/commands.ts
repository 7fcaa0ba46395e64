import { BUCKETS_PREFIX, type Ddl, type Index, splitNamespace } from "../../change/change.js";
import { type Field, fieldsOf, find, Type } from "../bson/scan.js";
import { amend } from "../bson/write.js";
import { MalformedEntry } from "./entry.js";

export type NamedDdl = [ns: string, ddl: Ddl];

/** Commands that change no data and no structure. An index exists only once its build commits. */
const WITHOUT_EFFECT = new Set(["startIndexBuild", "abortIndexBuild", "dbCheck"]);

export const VIEWS_COLLECTION = "system.views";

function text(document: Buffer, name: string): string {
  const value = find(document, name)?.string();
  if (!value) throw new MalformedEntry(`its "${name}" is not a name`);
  return value;
}

function fullName(document: Buffer, name: string): string {
  const ns = text(document, name);
  if (!splitNamespace(ns).every(Boolean)) throw new MalformedEntry(`its "${name}" is not DATABASE.NAME`);
  return ns;
}

export function readIndex(spec: Buffer): Index {
  return { name: text(spec, "name"), definition: amend(spec, { ns: undefined, createIndexes: undefined }) };
}

/** A collection's options, less those that describe one server's copy of it. */
export function creation(options: Buffer): Ddl {
  const local = { create: undefined, idIndex: undefined, temp: undefined, uuid: undefined, autoIndexId: undefined };
  return { action: "create", definition: amend(options, local) };
}

export function viewDefinition(database: string, view: Buffer): Ddl {
  const definition = amend(view, { _id: undefined, create: undefined });
  return { action: "view", definition, on: `${database}.${text(view, "viewOn")}` };
}

/** A document written to `system.views`. The view over a time series' buckets comes and goes with them. */
export function viewWritten(view: Buffer): NamedDdl[] {
  const ns = fullName(view, "_id");
  const [database, name] = splitNamespace(ns);
  return text(view, "viewOn") === BUCKETS_PREFIX + name ? [] : [[ns, viewDefinition(database, view)]];
}

export function viewDeleted(key: Buffer): NamedDdl[] {
  return [[fullName(key, "_id"), { action: "drop" }]];
}

/** Before 4.0, an index was logged as an insert into `system.indexes`. */
export function indexInserted(spec: Buffer): NamedDdl[] {
  return [[fullName(spec, "ns"), { action: "createIndexes", indexes: [readIndex(spec)] }]];
}

function modifications(command: Buffer): Ddl[] {
  const index = find(command, "index")?.document();
  const rest = amend(command, { collMod: undefined, index: undefined });
  const changes: Ddl[] = fieldsOf(rest).length > 0 ? [{ action: "modify", definition: rest }] : [];
  if (!index) return changes;
  const name = find(index, "name")?.string();
  // Old servers logged the key pattern instead of the name.
  if (!name) return [{ action: "modify", definition: amend(command, { collMod: undefined }) }];
  return [...changes, { action: "modifyIndex", index: name, definition: amend(index, { name: undefined }) }];
}

function indexesOf(list: Field | undefined): Index[] {
  const specs = list?.type === Type.array ? fieldsOf(list.value()).map((item) => item.document()) : [undefined];
  return specs.map((spec) => {
    if (!spec) throw new MalformedEntry('its "indexes" is not a list of indexes');
    return readIndex(spec);
  });
}

function onCollection(verb: string, database: string, command: Buffer): Ddl[] | undefined {
  switch (verb) {
    case "create":
      return [find(command, "viewOn") ? viewDefinition(database, command) : creation(command)];
    case "drop":
      return [{ action: "drop" }];
    case "collMod":
      return modifications(command);
    case "createIndexes":
    case "commitIndexBuild": {
      const list = find(command, "indexes");
      return [{ action: "createIndexes", indexes: list ? indexesOf(list) : [readIndex(command)] }];
    }
    case "dropIndexes":
    case "deleteIndexes": {
      const index = find(command, "index")?.string();
      return index ? [{ action: "dropIndex", index }] : undefined;
    }
    default:
      return undefined;
  }
}

/** What a command logged in a database does. */
export function readCommand(database: string, command: Buffer): NamedDdl[] {
  const [first] = fieldsOf(command);
  if (!first) throw new MalformedEntry("its command is empty");
  const verb = first.name;
  if (WITHOUT_EFFECT.has(verb)) return [];
  if (verb === "dropDatabase") return [[database, { action: "dropDatabase" }]];
  if (verb === "renameCollection")
    return [[fullName(command, verb), { action: "rename", to: fullName(command, "to") }]];
  const name = first.string();
  if (name === VIEWS_COLLECTION && verb === "drop") return [[database, { action: "dropViews" }]];
  if (name === VIEWS_COLLECTION && (verb === "create" || verb === "collMod")) return [];
  const known = name ? onCollection(verb, database, command) : undefined;
  const changes = known ?? [{ action: "unknown", command: verb, definition: command }];
  // A command that we do not know may name its collection in full.
  const ns = !name ? database : !known && name.startsWith(`${database}.`) ? name : `${database}.${name}`;
  return changes.map((ddl) => [ns, ddl]);
}
