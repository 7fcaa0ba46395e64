import { existsSync, readFileSync } from "node:fs";
import { readDocuments, scopeOf } from "./catalog.js";
import { applyDiff } from "./diff.js";
import { compareDocuments, compareNames } from "./documents.js";
import { readJson } from "./json.js";
import { keyOf } from "./values.js";

const MOST_FAULTS = 10;

/** The differences between a MongoDB deployment and a file of changes, replayed. For the options, see `scopeOf`. */
export async function compareJsonl(source, path, options) {
  if (!existsSync(path)) return [`${path} does not exist`];
  const model = new Model();
  const differences = forEachLine(path, (change) => model.apply(change));

  const { expected, covers } = await scopeOf(source, options);
  const namesOf = (wanted) => [...expected].filter(([, { type }]) => type === wanted).map(([ns]) => ns);
  // A time series is a view of its buckets, and a file may or may not say so.
  const isPlain = (ns) => covers(ns) && expected.get(ns)?.type !== "timeseries";
  differences.push(
    ...compareNames("namespace", namesOf("collection"), [...model.collections.keys()].filter(covers)),
    ...compareNames("view", namesOf("view"), [...model.views].filter(isPlain)),
  );
  for (const ns of namesOf("collection").filter((name) => model.collections.has(name))) {
    const documents = [...model.collections.get(ns).values()].map((value) => ({ value }));
    differences.push(...compareDocuments(ns, await readDocuments(expected.get(ns)), documents));
  }
  return differences;
}

/**
 * The lines that are in the file twice. The changes of a transaction share a position, so one of them may rightly
 * come again, but only after another change to the same key has undone it. A shape reads an updated document
 * from the source, which may give the same `replace` for each part of one transaction.
 */
export function repeatedLines(path, { isShaped = false } = {}) {
  const firstSeen = new Map();
  const repeats = [];
  let run = {};
  const faults = forEachLine(path, ({ op, ns, key, position, transaction }, text, number) => {
    if (run.position !== position) run = { position, start: number, latest: new Map() };
    const record = `${ns} ${keyOf(key)}`;
    const earlier = firstSeen.get(text);
    const redone = transaction !== undefined && earlier >= run.start && run.latest.get(record) !== text;
    const reread = isShaped && op === "replace" && earlier >= run.start;
    if (earlier === undefined) firstSeen.set(text, number);
    else if (!redone && !reread) repeats.push(`line ${number} repeats line ${earlier}: ${text.slice(0, 200)}`);
    run.latest.set(record, text);
  });
  return [...faults, ...repeats];
}

/** Describes the first lines that could not be read, or that `visit` threw at. */
function forEachLine(path, visit) {
  const bytes = readFileSync(path);
  const faults = [];
  for (let start = 0, number = 1; start < bytes.length; number++) {
    const end = bytes.indexOf("\n", start);
    if (end < 0) return [...faults, `line ${number} is unfinished`];
    const text = bytes.toString("utf8", start, end);
    try {
      visit(Object.fromEntries(readJson(text)), text, number);
    } catch (error) {
      faults.push(`line ${number}: ${error.message}: ${text.slice(0, 200)}`);
    }
    start = end + 1;
  }
  return faults.slice(0, MOST_FAULTS);
}

class Model {
  collections = new Map();
  views = new Set();

  apply(change) {
    const { op, ns, key, after, patch } = change;
    if (!/^\d+:\d+$/.test(change.position)) throw new Error("no position");
    if (op === "ddl") return this.#applyDdl(change);
    if (!key?.has("_id")) throw new Error("no key");
    const id = keyOf(key.get("_id"));
    const documents = this.collections.get(ns);
    switch (op) {
      case "insert":
      case "replace":
        if (keyOf(after.get("_id")) !== id) throw new Error("the key is not the document's");
        return this.#collection(ns).set(id, after);
      case "update":
        if (patch.get("$v") !== 2n) throw new Error("the patch is not a $v: 2 diff");
        if (!documents?.has(id)) return undefined;
        // Wherever a diff puts `_id`, the server stores it first.
        return documents.set(id, new Map([["_id", undefined], ...applyDiff(documents.get(id), patch.get("diff"))]));
      case "delete":
        return documents?.delete(id);
      default:
        throw new Error(`unknown op ${op}`);
    }
  }

  #applyDdl({ action, ns, to }) {
    switch (action) {
      case "create":
        return this.#collection(ns);
      case "view":
        return this.views.add(ns);
      case "drop":
        this.views.delete(ns);
        return this.collections.delete(ns);
      case "rename": {
        const documents = this.collections.get(ns) ?? new Map();
        this.collections.delete(ns);
        return this.collections.set(to, documents);
      }
      // Each thing in the database has had a drop of its own by then.
      case "dropDatabase":
      case "dropViews":
      case "modify":
      case "createIndexes":
      case "dropIndex":
      case "modifyIndex":
        return undefined;
      default:
        throw new Error(`unknown action ${action}`);
    }
  }

  #collection(ns) {
    if (!this.collections.has(ns)) this.collections.set(ns, new Map());
    return this.collections.get(ns);
  }
}
