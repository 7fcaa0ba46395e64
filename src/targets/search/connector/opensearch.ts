import { createHash } from "node:crypto";
import { splitNamespace } from "../../../change/change.js";
import type { Reporter } from "../../../change/context.js";
import type { HttpServer } from "../../../drivers/http.js";
import type { Memory, Operation, Register } from "../engine.js";
import { OpenSearch, pathOf } from "../opensearch/dialect.js";
import { legalName, type Naming } from "../opensearch/names.js";
import { createIndex, requireIndex } from "../opensearch/shelf.js";
import type { Visibility } from "../options.js";

const PAGE = 2000;
const SCROLL = "5m";
const TWINS_DEFINITION = {
  settings: { "translog.durability": "request" },
  mappings: { dynamic: false, properties: { ns: { type: "keyword" } } },
};

interface Twin {
  _id: string;
  found?: boolean;
  error?: { reason: string };
  /** One that mongo-connector wrote has the document's id as its own. */
  _source?: { ns?: string; id?: string };
}

interface Scrolled {
  _scroll_id: string;
  hits: { hits: Twin[] };
}

interface Mappings {
  enabled?: boolean;
  properties?: { ns?: { type?: string; index?: boolean } };
}

/** An index template of the user's may have matched the twins' index too. */
function indexesNamespace({ enabled, properties }: Mappings): boolean {
  return enabled !== false && /^(keyword|text)$/.test(properties?.ns?.type ?? "") && properties?.ns?.index !== false;
}

export const indexOf = (ns: string): string => legalName(splitNamespace(ns)[0]);
const BY_DATABASE: Naming = { of: indexOf, claim: async (ns) => indexOf(ns), release: async () => {} };

/** mongo-connector used the bare id, so the twins of two indices overwrote each other. */
function twinId({ ns, id }: Operation): string {
  return createHash("sha256")
    .update(`${indexOf(ns)}/${id}`)
    .digest("base64url");
}

/** Each document has a twin in an index apart, which names its namespace. */
class Twins implements Register {
  readonly placeOf = (ns: string): string => `the index ${indexOf(ns)}`;
  /** Operations on a document that has a twin of mongo-connector's. */
  private readonly inherited = new WeakSet<Operation>();

  constructor(
    private readonly http: HttpServer,
    readonly index: string,
    private readonly bulk: (parts: string[]) => Promise<void>,
  ) {}

  private async get(docs: { _index: string; _id: string; _source?: false }[]): Promise<Twin[]> {
    if (docs.length === 0) return [];
    const found = (await this.http.json<{ docs: Twin[] }>("POST", "/_mget", { docs })).docs;
    const error = found.find(({ error }) => error)?.error;
    if (error) throw this.http.failure(503, error.reason);
    return found;
  }

  async holders(operations: Operation[]): Promise<(string | undefined)[]> {
    const ids = operations.flatMap((operation) => [twinId(operation), operation.id || twinId(operation)]);
    const twins = await this.get(ids.map((_id) => ({ _index: this.index, _id })));
    const holders = new Map<Operation, string | undefined>();
    for (const [place, operation] of operations.entries()) {
      const [own, old] = [twins[2 * place]?._source?.ns, twins[2 * place + 1]?._source?.ns];
      const isInherited = old !== undefined && indexOf(old) === indexOf(operation.ns);
      if (isInherited) this.inherited.add(operation);
      holders.set(operation, own ?? (isInherited ? old : undefined));
    }
    // A twin outlives a document that was deleted by hand, or with its index.
    const disputed = operations.filter((operation) => (holders.get(operation) ?? operation.ns) !== operation.ns);
    const documents = await this.get(disputed.map(({ ns, id }) => ({ _index: indexOf(ns), _id: id, _source: false })));
    for (const [place, operation] of disputed.entries())
      if (!documents[place]?.found) holders.set(operation, undefined);
    return [...holders.values()];
  }

  private action(name: string, _id: string): string {
    return `${JSON.stringify({ [name]: { _index: this.index, _id } })}\n`;
  }

  claim(operations: Operation[]): Promise<void> {
    const part = (operation: Operation): string =>
      `${this.action("index", twinId(operation))}${JSON.stringify({ ns: operation.ns, id: operation.id })}\n`;
    return this.bulk(operations.map(part));
  }

  release(operations: Operation[]): Promise<void> {
    const inherited = operations.filter((operation) => this.inherited.has(operation)).map(({ id }) => id);
    return this.bulk([...inherited, ...operations.map(twinId)].map((id) => this.action("delete", id)));
  }

  /** The search only narrows, since the field may be one of words, or not indexed. */
  async *idsOf(ns: string): AsyncGenerator<string[]> {
    const { http } = this;
    const path = pathOf(this.index);
    if (!(await http.find("POST", `${path}/_refresh`))) return;
    const indices = await http.json<Record<string, { mappings: Mappings }>>("GET", `${path}/_mapping`);
    const isSearchable = Object.values(indices).every(({ mappings }) => indexesNamespace(mappings));
    const query = isSearchable ? { match_phrase: { ns: { query: ns, zero_terms_query: "all" } } } : { match_all: {} };
    const search = `${path}/_search?scroll=${SCROLL}&allow_partial_search_results=false`;
    let page = await http.json<Scrolled>("POST", search, { query, size: PAGE, sort: ["_doc"] });
    try {
      while (page.hits.hits.length > 0) {
        const own = page.hits.hits.filter(({ _source }) => _source?.ns === ns);
        if (own.length > 0) yield own.map(({ _id, _source }) => _source?.id ?? _id);
        page = await http.json<Scrolled>("POST", "/_search/scroll", { scroll: SCROLL, scroll_id: page._scroll_id });
      }
    } finally {
      await http.request("DELETE", "/_search/scroll", JSON.stringify({ scroll_id: page._scroll_id }));
    }
  }
}

/** Indices as mongo-connector filled them: one for each database. Its collections, once types, now share the ids. */
export class ConnectorOpenSearch extends OpenSearch {
  readonly register: Twins;

  constructor(
    http: HttpServer,
    memory: Memory,
    visibility: Visibility,
    private readonly reporter: Reporter,
  ) {
    super(http, memory, BY_DATABASE, visibility);
    this.register = new Twins(http, http.options.get("twins") || "mongodb_meta", (parts) => this.postAll(parts));
  }

  private async hasTwins(): Promise<boolean> {
    return (await this.http.request("HEAD", pathOf(this.register.index))).status === 200;
  }

  override async holdsData(ns: string): Promise<boolean> {
    if (!(await super.holdsData(ns))) return false;
    for await (const _ of this.register.idsOf(ns)) return true;
    return !(await this.hasTwins());
  }

  protected override async create(index: string, ns: string, isFound: boolean): Promise<void> {
    if (!(await this.hasTwins()) && (await super.holdsData(ns))) {
      this.reporter.warn(
        `There is no index ${this.register.index} to tell which collection each document in ${index} came from. ` +
          "Until a document is written again, it outlives a drop, and one of another collection can overwrite it.",
      );
    }
    await requireIndex(this.http, pathOf(this.register.index), TWINS_DEFINITION);
    if (!isFound) await createIndex(this.http, pathOf(index), {});
  }
}
