import { splitNamespace } from "../../../change/change.js";
import { shortened } from "../../sql/names.js";

/** In each, a `%` is escaped only where it would read as an escape. */
const IN_FIELD = /\.|^\$|^_(?=id$)|%(?=2E|24|25|5F)/g;
const IN_DATABASE = /[/\\ "$]|^(?=(?:admin|config|local)$).|%(?=[2-6][0-9A-F])/gi;
const IN_COLLECTION = /\$|^\.|(?<=^system)\.|%(?=2E|24|25)/g;
const DATABASE_BYTES = 63;
/** Of a database's and a collection's names together, where the collection is sharded. */
const NAMESPACE_BYTES = 235;
const HASH_DIGITS = 12;

function escaped(name: string, forbidden: RegExp): string {
  return name.replace(forbidden, (found) => `%${found.charCodeAt(0).toString(16).toUpperCase()}`);
}

export function fieldName(column: string): string {
  return escaped(column, IN_FIELD);
}

/** A name that `fieldName` gives no column. */
export function spareFieldName(place: number): string {
  return `_tailrace_%24${place}`;
}

export function collectionNamespace(ns: string): string {
  const [database, name] = splitNamespace(ns);
  const first = shortened(escaped(database, IN_DATABASE), DATABASE_BYTES, HASH_DIGITS);
  return `${first}.${shortened(escaped(name, IN_COLLECTION), NAMESPACE_BYTES - DATABASE_BYTES - 1, HASH_DIGITS)}`;
}
