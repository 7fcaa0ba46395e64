// A seeded random workload for a real replica set, 5.0 or later.
import { ObjectId } from "mongodb";
import { DDL } from "./workload/ddl.js";
import { AWKWARD_IDS, randomDocument } from "./workload/documents.js";
import { Place } from "./workload/places.js";
import { Random } from "./workload/random.js";
import { isExpectedDdlRefusal, isExpectedRefusal } from "./workload/refusals.js";
import { SPECIAL } from "./workload/special.js";
import { SCHEMA_TRANSACTIONS, TRANSACTIONS } from "./workload/transactions.js";
import { insertDocuments, WRITES } from "./workload/writes.js";

export {
  AWKWARD_IDS,
  ordered,
  randomDocument,
  randomId,
  randomReplacement,
  randomValue,
} from "./workload/documents.js";
export { randomUpdate, UPDATE_KINDS } from "./workload/updates.js";
export { isExpectedRefusal, Random };

const inGroup = (group, actions, isRefusal) => actions.map((action) => ({ group, isRefusal, ...action }));

const ACTIONS = [
  ...inGroup("documents", WRITES, isExpectedRefusal),
  ...inGroup("transactions", TRANSACTIONS, isExpectedRefusal),
  ...inGroup("ddl", SCHEMA_TRANSACTIONS, isExpectedRefusal),
  ...inGroup("ddl", DDL, isExpectedDdlRefusal),
  ...inGroup("special", SPECIAL, isExpectedRefusal),
];

/** The options of a workload that a search index can hold. */
export const FOR_SEARCH = { plainKeys: true, without: ["timeSeries", "timeSeriesChange"] };

const COLLECTIONS = ["items", "Items", `it"em's`, "a.b ñ"];
const POPULATE_BATCH = 500;

/**
 * `kinds` and `without` list kinds, or the groups "documents", "transactions", "ddl" and "special".
 * With `plainKeys`, every `_id` is an integer, an ObjectId, or a string that looks like neither.
 * With `withoutV`, no field is called `$v`, which can abort a secondary of 5.0.
 * With `throughMongos`, no replacement has a field with an empty name, which aborts a debug build of mongos 8.
 * `tolerate(error)` names further errors to pass over, such as those of an election that the test causes.
 */
export class Workload {
  /** By kind: how often it took effect, and how often the server refused it. */
  counts = {};
  refused = {};
  steps = 0;
  #databases;
  #byNamespace = new Map();
  #chosen;
  #supported;
  #tolerate;

  constructor(client, options = {}) {
    const { seed = 1, databases = ["shop", "shop2"], collections = COLLECTIONS } = options;
    const { kinds, without = [], tolerate = () => false } = options;
    const names = (action, name) => name === action.kind || name === action.group;
    const unknown = [...(kinds ?? []), ...without].find((name) => !ACTIONS.some((action) => names(action, name)));
    if (unknown) throw new Error(`The workload has no kind or group "${unknown}".`);

    this.client = client;
    this.seed = seed;
    const { plainKeys, withoutV, throughMongos } = options;
    this.random = Object.assign(new Random(seed), { plainKeys, withoutV, throughMongos });
    this.#databases = databases.map((name) => client.db(name));
    this.places = this.#databases.flatMap((db) => collections.map((name) => this.place(name, db)));
    this.#tolerate = tolerate;
    this.#chosen = ACTIONS.filter((action) => kinds?.some((name) => names(action, name)) ?? true)
      .filter((action) => !without.some((name) => names(action, name)))
      .filter((action) => databases.length >= (action.databases ?? 1));
  }

  /** Inserts about `count` documents, spread over the ordinary collections, and returns how many. */
  async populate(count) {
    const { random } = this;
    const share = Math.ceil(count / this.places.length);
    let inserted = 0;
    for (const place of this.places) {
      const awkward = random.shuffle(AWKWARD_IDS).slice(0, random.plainKeys ? 0 : Math.floor(share / 3));
      const ids = Array.from({ length: share }, (_, at) => (at < awkward.length ? awkward[at] : plainId(random)));
      place.ids = place.ids.concat(ids);
      for (let at = 0; at < share; at += POPULATE_BATCH) {
        const documents = ids.slice(at, at + POPULATE_BATCH).map((id) => randomDocument(random, id));
        inserted += await insertDocuments(place, documents);
      }
    }
    return inserted;
  }

  /** Tries one action, of the given kind or a random one, and returns its kind. */
  async step(kind) {
    const actions = await this.#actions();
    const action = kind ? actions.find((each) => each.kind === kind) : this.random.weighted(actions);
    if (!action) throw new Error(`This workload does not run "${kind}".`);
    this.steps++;
    try {
      if (await action.act(this)) increment(this.counts, action.kind);
    } catch (error) {
      if (!action.isRefusal(error) && !this.#tolerate(error)) {
        throw new Error(`Seed ${this.seed}, step ${this.steps}, ${action.kind}: ${error.message}`, { cause: error });
      }
      increment(this.refused, action.kind);
    }
    return action.kind;
  }

  async run(steps) {
    for (let left = steps; left > 0; left--) await this.step();
  }

  /** The kinds that are chosen and that the server has, but that have not yet taken effect. */
  async missingKinds() {
    return (await this.#actions()).map(({ kind }) => kind).filter((kind) => !this.counts[kind]);
  }

  /** Runs each missing kind until it takes effect, so that a short run still covers the rare ones. */
  async cover(attempts = 30) {
    for (const kind of this.random.shuffle(await this.missingKinds())) {
      for (let left = attempts; left > 0 && !this.counts[kind]; left--) await this.step(kind);
    }
  }

  /** One of the ordinary collections. */
  anyPlace() {
    return this.random.pick(this.places);
  }

  /** The collection of this name, by default in a random database. */
  place(name, db = this.random.pick(this.#databases)) {
    const ns = `${db.databaseName}.${name}`;
    if (!this.#byNamespace.has(ns)) this.#byNamespace.set(ns, new Place(db, name));
    return this.#byNamespace.get(ns);
  }

  async #actions() {
    if (!this.#supported) {
      const { version } = await this.client.db("admin").command({ buildInfo: 1 });
      const has = ({ since = "0" }) => version.localeCompare(since, "en", { numeric: true }) >= 0;
      this.#supported = this.#chosen.filter(has);
    }
    return this.#supported;
  }
}

function plainId(random) {
  const bytes = random.bytes(12);
  return random.pick([
    new ObjectId(bytes),
    bytes.toString(random.plainKeys ? "base64" : "hex"),
    bytes.readUIntLE(0, 6),
  ]);
}

function increment(counts, kind) {
  counts[kind] = (counts[kind] ?? 0) + 1;
}
