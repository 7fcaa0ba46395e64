import { type Document, MongoServerError, UUID } from "mongodb";
import { splitNamespace } from "../../change/change.js";
import { CollectionGone, type CollectionRef } from "../../change/source.js";
import { type MongoConnection, Wire } from "../../drivers/mongodb/connection.js";
import { Code, CURSOR_ENDED, hasCode } from "../../drivers/mongodb/errors.js";
import { find } from "../../formats/bson/scan.js";

/** Keeps a query on one collection, by its UUID, while the collection is renamed or another takes its name. */
export class Locator {
  readonly database: string;
  private name: string;
  private readonly id: UUID | undefined;

  constructor(
    private readonly connection: MongoConnection,
    { ns, id }: CollectionRef,
  ) {
    [this.database, this.name] = splitNamespace(ns);
    this.id = id ? new UUID(id) : undefined;
  }

  /** The start of a `find` command. Naming the UUID alone takes a cluster privilege, so only 5.0 is asked that way. */
  get find(): Document {
    if (!this.id || this.isByName) return { find: this.name };
    return this.connection.hello.maxWireVersion < Wire.v6
      ? { find: this.id }
      : { find: this.name, collectionUUID: this.id };
  }

  /** A mongos of 5.0 takes no UUID in any form. */
  private get isByName(): boolean {
    return this.connection.isMongos && this.connection.hello.maxWireVersion < Wire.v6;
  }

  /** The pages of a query. Where it went by name, each is given only if the name still belongs to the collection. */
  async *confirmed<Page>(pages: AsyncIterable<Page>): AsyncGenerator<Page> {
    for await (const page of pages) {
      if (this.id && this.isByName) {
        const listing = { listCollections: 1, filter: { "info.uuid": this.id } };
        const [info] = await this.connection.all(this.database, listing, "primaryPreferred");
        const actualCollection = info && find(info, "name")?.string();
        if (actualCollection !== this.name)
          throw new MongoServerError({ code: Code.collectionUuidMismatch, actualCollection });
      }
      yield page;
    }
  }

  /** Returns if the query can be run again after this error, and else throws. */
  recover(error: unknown): void {
    // A rename or a drop kills the cursor. Asking again tells which it was.
    if (hasCode(error, ...CURSOR_ENDED)) return;
    if (!hasCode(error, Code.namespaceNotFound, Code.collectionUuidMismatch)) throw error;
    const { actualCollection } = (error as MongoServerError).errorResponse;
    if (!actualCollection) throw new CollectionGone();
    this.name = actualCollection;
  }
}
