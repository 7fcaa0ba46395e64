import { type Document, serialize } from "bson";
import type { Change, Ddl, DdlChange, Origin, RecordChange } from "../change/change.js";
import type { Chunk } from "../change/chunk.js";
import type { Bookmark, Position } from "../change/position.js";
import {
  type Blueprint,
  CollectionGone,
  type CollectionRef,
  type CopyPage,
  type LogRequest,
  type Page,
  type Source,
  type SourceData,
} from "../change/source.js";
import { decodeDocument } from "../formats/bson/decode.js";

const PAGE_RECORDS = 10;

interface Collection {
  id: string;
  documents: Map<number, Document>;
}

const bytesOf = (document: Document): Buffer => Buffer.from(serialize(document));

/** Collections and their log, so that a target can be checked with no server. A position counts the log's entries. */
export class MemorySource implements Source, SourceData {
  readonly data = this;
  readonly collections = new Map<string, Collection>();
  private readonly log: Change[] = [];

  private get now(): Origin {
    return { position: String(this.log.length), time: Date.now() };
  }

  private append(change: Omit<RecordChange, "origin"> | Omit<DdlChange, "origin">, collectionId: string): void {
    this.log.push({ ...change, collectionId, origin: { position: String(this.log.length + 1), time: Date.now() } });
  }

  private record(ns: string, _id: number, op: RecordChange["op"], document?: Document): RecordChange {
    const after = document && bytesOf(document);
    return { op, ns, origin: this.now, key: bytesOf({ _id }), keyText: String(_id), after };
  }

  alter(ns: string, ddl: Ddl): void {
    const collection = this.collections.get(ns) ?? { id: String(this.log.length), documents: new Map() };
    this.collections.delete(ns);
    if (ddl.action !== "drop") this.collections.set("to" in ddl ? ddl.to : ns, collection);
    this.append({ op: "ddl", ns, ddl }, collection.id);
  }

  /** Inserts or replaces. Without fields, it deletes. */
  set(ns: string, _id: number, fields?: Document): void {
    const { id, documents } = this.collections.get(ns) as Collection;
    const document = fields && { _id, ...fields };
    this.append(this.record(ns, _id, document ? (documents.has(_id) ? "replace" : "insert") : "delete", document), id);
    if (document) documents.set(_id, document);
    else documents.delete(_id);
  }

  /** Sets a field that the document has, and removes another. */
  update(ns: string, _id: number, [name, value]: [string, unknown], removed: string): void {
    const { id, documents } = this.collections.get(ns) as Collection;
    const { [removed]: old, ...rest } = documents.get(_id) as Document;
    documents.set(_id, { ...rest, [name]: value });
    const diff = { ...(old !== undefined && { d: { [removed]: false } }), u: { [name]: value } };
    this.append({ ...this.record(ns, _id, "update"), patch: bytesOf({ $v: 2, diff }) }, id);
  }

  compare(a: Position, b: Position): number {
    return Number(a) - Number(b);
  }

  async locate(): Promise<Bookmark> {
    return { position: this.now.position };
  }

  async *read({ after }: LogRequest): AsyncGenerator<Chunk> {
    yield { changes: [], bytes: 0, bookmark: after };
    for (const change of this.log.slice(Number(after.position))) {
      const { position, time } = change.origin;
      yield { changes: [{ ...change }], bytes: 100, bookmark: { position, proof: position }, time };
    }
  }

  async *readRaw(): AsyncGenerator<never> {}

  async close(): Promise<void> {}

  async newest(): Promise<Position> {
    return this.now.position;
  }

  async survey(): Promise<{ start: Bookmark; blueprints: Blueprint[] }> {
    const blueprints = await Promise.all([...this.collections].map(([ns, { id }]) => this.describe({ ns, id })));
    return { start: await this.locate(), blueprints };
  }

  private documentsOf({ id }: CollectionRef): Map<number, Document> {
    const found = [...this.collections.values()].find((collection) => collection.id === id);
    if (!found) throw new CollectionGone();
    return found.documents;
  }

  async describe({ ns, id }: CollectionRef): Promise<Blueprint> {
    const creation: DdlChange = { op: "ddl", ns, origin: this.now, collectionId: id, ddl: { action: "create" } };
    return { creation, indexes: [], ranges: ["0"], estimatedRecords: this.documentsOf({ ns, id }).size };
  }

  async *copy(collection: CollectionRef, range: string): AsyncGenerator<CopyPage> {
    const all = [...this.documentsOf(collection)];
    for (let at = Number(range); at < all.length; at += PAGE_RECORDS) {
      const page = all.slice(at, at + PAGE_RECORDS);
      const changes = page.map(([_id, document]) => this.record(collection.ns, _id, "insert", document));
      yield { changes, bytes: 1000, rest: String(at + PAGE_RECORDS) };
    }
  }

  async *fetch(collection: CollectionRef, keys: Buffer[]): AsyncGenerator<Page> {
    const documents = this.documentsOf(collection);
    const changes = keys.map((key) => {
      const { _id } = decodeDocument(key);
      return this.record(collection.ns, _id, documents.has(_id) ? "replace" : "delete", documents.get(_id));
    });
    yield { changes, bytes: 1000 };
  }
}
