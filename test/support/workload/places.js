import { randomId } from "./documents.js";

const HOT_KEYS = 3;

/** A collection, and the keys that were written to it: a guess at what it holds, which saves reading it. */
export class Place {
  ids = [];

  constructor(db, name) {
    this.db = db;
    this.name = name;
    this.ns = `${db.databaseName}.${name}`;
    this.collection = db.collection(name);
  }

  /** A key that is probably in use; often one of a few hot ones. */
  usedId(random) {
    if (this.ids.length === 0) return randomId(random);
    return this.ids[random.below(random.chance(0.3) ? Math.min(HOT_KEYS, this.ids.length) : this.ids.length)];
  }

  remember(id) {
    if (!this.ids.includes(id)) this.ids.push(id);
    return id;
  }

  forget(id) {
    this.ids = this.ids.filter((other) => other !== id);
  }

  async exists() {
    return (await this.db.listCollections({ name: this.name }, { nameOnly: true }).toArray()).length > 0;
  }

  /** Creates the collection unless it is there. */
  async ensure(options) {
    if (!(await this.exists())) await this.db.createCollection(this.name, options);
  }

  /** Whether there was anything to drop. */
  async drop() {
    this.ids = [];
    return (await this.exists()) && this.collection.drop();
  }
}
