import { readBson } from "./bson.js";
import { listNamespaces, readDocuments, scopeOf, splitNamespace } from "./catalog.js";
import { compareDocuments, compareNames, documentKey } from "./documents.js";
import { firstDifference } from "./values.js";

/**
 * The differences between two MongoDB deployments. For the options, see `scopeOf`.
 * A target holds TTL back while it follows the log; `ttlHeldBack: false` expects it to be as in the source.
 */
export async function compareMongo(source, target, { ttlHeldBack = true, ...options } = {}) {
  const { expected, covers, renamed } = await scopeOf(source, options);
  const actual = new Map((await listNamespaces(target, covers)).map((namespace) => [namespace.ns, namespace]));
  const differences = compareNames("namespace", expected.keys(), actual.keys());

  const compareSettings = (what, wanted, present) => {
    const ttl = ttlHeldBack ? ["expireAfterSeconds"] : [];
    const difference = firstDifference(comparable(wanted, ttl), comparable(present, []));
    if (difference) differences.push(`${what} ${difference}`);
  };

  for (const [ns, original] of expected) {
    const copy = actual.get(ns);
    if (!copy) continue;
    if (original.type !== copy.type) {
      differences.push(`${ns} is a ${original.type} in the source, a ${copy.type} in the target`);
      continue;
    }
    compareSettings(`${ns} options`, expectedOptions(original, renamed), copy.options);
    // The data and the indexes of a time series are those of its buckets.
    if (original.type !== "collection") continue;

    const [wanted, present] = await Promise.all([readIndexes(original), readIndexes(copy)]);
    differences.push(...compareNames(`${ns} index`, wanted.keys(), present.keys()));
    for (const [name, index] of wanted) {
      if (present.has(name)) compareSettings(`${ns} index ${name}`, index, present.get(name));
    }
    differences.push(...(await compareContents(ns, original, copy)));
  }
  return differences;
}

async function compareContents(ns, original, copy) {
  const [wanted, present] = await Promise.all([readDocuments(original), readDocuments(copy)]);
  const differences = compareDocuments(ns, wanted, present);
  if (differences.length > 0 || !original.options.get("capped")) return differences;
  const at = wanted.findIndex((document, index) => documentKey(document) !== documentKey(present[index]));
  return at < 0 ? [] : [`${ns}: the natural order differs from document ${at} on`];
}

async function readIndexes({ collection }) {
  const indexes = await collection.listIndexes({ raw: true }).map(readBson).toArray();
  return new Map(indexes.map((index) => [index.get("name"), index]));
}

function expectedOptions({ ns, type, options }, renamed) {
  if (type !== "view") return options;
  const [, viewOn] = splitNamespace(renamed(`${splitNamespace(ns)[0]}.${options.get("viewOn")}`));
  return new Map(options).set("viewOn", viewOn);
}

/** Settings come in no fixed order, though the order within each one counts. A collation's version is the server's. */
function comparable(settings, ignored) {
  const names = [...settings.keys()].filter((name) => !ignored.includes(name)).sort();
  const result = new Map(names.map((name) => [name, settings.get(name)]));
  if (result.has("collation")) result.set("collation", comparable(result.get("collation"), ["version"]));
  return result;
}
