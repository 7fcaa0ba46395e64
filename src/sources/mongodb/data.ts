import type { Origin, RecordChange } from "../../change/change.js";
import type { Reporter } from "../../change/context.js";
import type { Bookmark, Position } from "../../change/position.js";
import type { Selection } from "../../change/selection.js";
import type { Blueprint, CollectionRef, CopyPage, Page, SourceData } from "../../change/source.js";
import type { MongoConnection } from "../../drivers/mongodb/connection.js";
import { idOf, pagesByKeys } from "../../drivers/mongodb/lookup.js";
import { keyText } from "../../formats/bson/key.js";
import { DocumentChange } from "../../formats/oplog/document-change.js";
import { secondsOf, toTimestamp } from "../../formats/oplog/timestamp.js";
import { type History, type Listed, SourceCatalog } from "./catalog.js";
import { Locator } from "./locator.js";
import { majorityAfter } from "./oplog.js";
import { planRanges, type Range, RangeMoved, rangePages, rangeQueries, readRange, wholePages } from "./ranges.js";

const FETCH_PAGE_BYTES = 1024 * 1024;

function originAt(position: Position): Origin {
  return { position, time: secondsOf(toTimestamp(position)) * 1000 };
}

function pageOf(op: RecordChange["op"], ns: string, origin: Origin, documents: Buffer[]): Page {
  return {
    changes: documents.map((document) => new DocumentChange(op, ns, origin, document)),
    bytes: documents.reduce((sum, document) => sum + document.length, 0),
  };
}

/** Reads the documents of a live replica set, or of a cluster through its mongos. */
export class MongoData implements SourceData {
  protected readonly connection: MongoConnection;
  private readonly catalog: SourceCatalog;

  constructor(
    private readonly history: History,
    reporter: Reporter,
  ) {
    this.connection = history.connection;
    this.catalog = new SourceCatalog(history, reporter);
  }

  async newest(): Promise<Position> {
    return (await this.connection.explain(this.history.newestCommitted())).position;
  }

  async survey(selection: Selection, parts: number): Promise<{ start: Bookmark; blueprints: Blueprint[] }> {
    const { start, collections } = await this.connection.explain(this.catalog.snapshot(selection));
    const blueprints: Blueprint[] = [];
    for (const collection of collections) blueprints.push(await this.blueprint(collection, start.position, parts));
    return { start: start.bookmark(), blueprints };
  }

  async describe(collection: CollectionRef, since: Position, parts: number): Promise<Blueprint> {
    return this.blueprint(await this.connection.explain(this.catalog.describe(collection)), since, parts);
  }

  private async blueprint(collection: Listed, position: Position, parts: number): Promise<Blueprint> {
    const { ns, id, ddl, indexes } = collection;
    const { ranges, count } = await this.connection.explain(planRanges(this.connection, collection, parts));
    return {
      creation: { op: "ddl", ns, origin: originAt(position), ddl, collectionId: id },
      indexes,
      ranges: ranges.map((range) => JSON.stringify(range)),
      estimatedRecords: count,
    };
  }

  copy(collection: CollectionRef, range: string, since: Position, pageBytes: number): AsyncIterable<CopyPage> {
    return this.connection.explainEach(this.copyRange(collection, readRange(range), since, pageBytes));
  }

  private async *copyRange(
    collection: CollectionRef,
    range: Range,
    since: Position,
    pageBytes: number,
  ): AsyncGenerator<CopyPage> {
    const locator = new Locator(this.connection, collection);
    const origin = originAt(since);
    const readConcern = majorityAfter(toTimestamp(since));
    const options = { readPreference: this.connection.client.readPreference, pageBytes };
    for (let rest = range; ; ) {
      try {
        for (const query of rangeQueries(rest, this.connection.isMongos)) {
          const pages = wholePages(
            this.connection,
            locator.database,
            { ...locator.find, ...query, readConcern },
            options,
          );
          for await (const page of rangePages(rest, locator.confirmed(pages))) {
            rest = page.rest;
            yield { ...pageOf("insert", collection.ns, origin, page.documents), rest: JSON.stringify(rest) };
          }
        }
        return;
      } catch (error) {
        if (error instanceof RangeMoved) rest = { order: "natural" };
        else locator.recover(error);
      }
    }
  }

  fetch(collection: CollectionRef, keys: Buffer[], since: Position): AsyncIterable<Page> {
    return this.connection.explainEach(this.fetchKeys(collection, keys, since));
  }

  private async *fetchKeys(collection: CollectionRef, keys: Buffer[], since: Position): AsyncGenerator<Page> {
    const { ns } = collection;
    const origin = originAt(since);
    const absent = new Map<string, Buffer>();
    for (const key of keys) absent.set(keyText(idOf(key)), key);
    const locator = new Locator(this.connection, collection);
    const readConcern = majorityAfter(toTimestamp(since));
    const options = { readPreference: this.connection.client.readPreference, pageBytes: FETCH_PAGE_BYTES };
    for (;;) {
      try {
        const pages = pagesByKeys(this.connection, locator.database, { ...locator.find, readConcern }, keys, options);
        for await (const documents of locator.confirmed(pages)) {
          const { changes, bytes } = pageOf("replace", ns, origin, documents);
          // Under a collation, a key can find a document of another spelling. That one has entries of its own.
          yield { changes: changes.filter((change) => absent.delete(change.keyText)), bytes };
        }
        break;
      } catch (error) {
        locator.recover(error);
      }
    }
    yield { ...pageOf("delete", ns, origin, [...absent.values()]), bytes: 0 };
  }
}
