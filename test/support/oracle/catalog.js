// What a MongoDB deployment holds, and which of it a comparison is about.
import { readBson } from "./bson.js";

const SERVER_DATABASES = ["admin", "local", "config"];

export function splitNamespace(ns) {
  const dot = ns.indexOf(".");
  return [ns.slice(0, dot), ns.slice(dot + 1)];
}

function isUserData(ns) {
  const [database, name] = splitNamespace(ns);
  if (SERVER_DATABASES.includes(database) || name === "system.views" || name === "system.profile") return false;
  return !database.startsWith("_tailrace") && !name.startsWith("_tailrace");
}

/** `{ ns, type, options, collection }` for each user namespace that `wanted` accepts. */
export async function listNamespaces(client, wanted) {
  const { databases } = await client.db("admin").command({ listDatabases: 1, nameOnly: true });
  const found = [];
  for (const { name: database } of databases.filter(({ name }) => !SERVER_DATABASES.includes(name))) {
    const db = client.db(database);
    for await (const bytes of db.listCollections({}, { raw: true, nameOnly: false })) {
      const { name, type, options } = Object.fromEntries(readBson(bytes));
      const ns = `${database}.${name}`;
      if (isUserData(ns) && wanted(ns)) found.push({ ns, type, options, collection: db.collection(name) });
    }
  }
  return found;
}

/**
 * `expected` maps each name that the target should have to the source's namespace; `covers(ns)` says whether a name in
 * the target is this comparison's business; `renamed(ns)` is the target's name for a source's.
 *
 * `databases` and `select(ns)` narrow the source. `rename` is a function of the namespace, or an object whose keys are
 * namespaces or databases.
 */
export async function scopeOf(source, { databases, select = () => true, rename = {} } = {}) {
  const renamed = typeof rename === "function" ? rename : (ns) => renameByTable(rename, ns);
  const databaseOf = (ns) => splitNamespace(ns)[0];
  const namespaces = await listNamespaces(source, (ns) => (databases?.includes(databaseOf(ns)) ?? true) && select(ns));
  const expected = new Map(namespaces.map((namespace) => [renamed(namespace.ns), namespace]));
  // A database that the source has dropped must be looked for in the target too.
  const targetNames = [...expected.keys(), ...(databases ?? []).map((name) => renamed(`${name}.any`))];
  const targetDatabases = new Set(targetNames.map(databaseOf));
  const covers = (ns) => isUserData(ns) && (!databases || targetDatabases.has(databaseOf(ns)));
  return { expected, covers, renamed };
}

function renameByTable(table, ns) {
  const [database, name] = splitNamespace(ns);
  if (Object.hasOwn(table, ns)) return table[ns];
  return Object.hasOwn(table, database) ? `${table[database]}.${name}` : ns;
}

/** `{ bytes, value }` for each document, in natural order. */
export async function readDocuments({ collection }) {
  // A copy, since the driver may use its buffer again.
  const cursor = collection.find({}, { raw: true, hint: { $natural: 1 } }).map((bytes) => Buffer.from(bytes));
  return (await cursor.toArray()).map((bytes) => ({ bytes, value: readBson(bytes) }));
}
