import { ABSENT } from "../../../change/readback.js";
import { inRuns } from "../../../change/runs.js";
import type { HttpServer } from "../../../drivers/http.js";
import { canonicalJson, canonicalTree } from "../../../formats/json/canonical.js";
import { unquoted } from "../../../formats/json/text.js";
import { type JsonTree, readTree } from "../../../formats/json/tree.js";
import { FIRST_PAGE_SIZE, nextPageSize } from "../../readback.js";
import type { Register } from "../engine.js";
import type { Held, Holdings, SearchReader } from "../readback.js";
import { pathOf } from "./dialect.js";

const SCROLL = "5m";
const IDS_PER_REQUEST = 200;
const SEARCH = "_search?allow_partial_search_results=false";

function at(tree: JsonTree | undefined, ...path: string[]): JsonTree | undefined {
  return path.reduce((inner, name) => (inner instanceof Map ? inner.get(name) : undefined), tree);
}

const hitsOf = (reply: JsonTree): JsonTree[] => (at(reply, "hits", "hits") ?? []) as JsonTree[];

/** Reads `_source` back. With a `register`, the namespaces of a database share an index. */
export class OpenSearchReader implements SearchReader {
  constructor(
    private readonly http: HttpServer,
    private readonly indexOf: (ns: string) => string,
    private readonly register?: Register & { readonly index: string },
  ) {}

  private async exists(index: string): Promise<boolean> {
    return (await this.http.find("GET", `${pathOf(index)}/_alias`)) !== undefined;
  }

  async open(ns: string): Promise<Holdings> {
    const index = this.indexOf(ns);
    const register = this.register && (await this.exists(this.register.index)) ? this.register : undefined;
    const own = (pages: AsyncIterable<JsonTree[]>): AsyncIterable<Held[]> => this.ownOf(ns, pages, register);
    return {
      faults: (await this.exists(index)) ? [] : [ABSENT],
      place: this.register?.placeOf(ns),
      stored: (_, json) => canonicalJson(json, true),
      scan: (limit) => own(this.scroll(index, limit)),
      lookUp: (ids) => own(this.get(index, ids)),
    };
  }

  /** `JSON.parse` would round the numbers. */
  private async ask(path: string, body: object): Promise<{ reply: JsonTree; size: number }> {
    const answer = await this.http.request("POST", path, JSON.stringify(body));
    const reply = answer.status < 300 ? readTree(answer.text) : undefined;
    if (reply === undefined) this.http.read(answer);
    if (!reply || Number(at(reply, "_shards", "failed")) > 0 || at(reply, "timed_out") === "true")
      throw this.http.failure(503, "it gave only some of the documents");
    return { reply, size: answer.text.length };
  }

  private async *scroll(index: string, limit = Number.POSITIVE_INFINITY): AsyncGenerator<JsonTree[]> {
    const path = pathOf(index);
    await this.http.json("POST", `${path}/_refresh`);
    // A scroll keeps the size of its first page.
    const probe = await this.ask(`${path}/${SEARCH}`, { size: FIRST_PAGE_SIZE });
    const size = Math.min(limit, nextPageSize(1000, (probe.size * 1000) / (hitsOf(probe.reply).length || 1)));
    let { reply } = await this.ask(`${path}/${SEARCH}&scroll=${SCROLL}`, { size, sort: ["_doc"] });
    const scrollId = (): string => unquoted(at(reply, "_scroll_id") as string);
    try {
      for (let left = limit; left > 0 && hitsOf(reply).length > 0; left -= size) {
        yield hitsOf(reply);
        ({ reply } = await this.ask("/_search/scroll", { scroll: SCROLL, scroll_id: scrollId() }));
      }
    } finally {
      await this.http.request("DELETE", "/_search/scroll", JSON.stringify({ scroll_id: scrollId() }));
    }
  }

  private async *get(index: string, all: string[]): AsyncGenerator<JsonTree[]> {
    for (const ids of inRuns(all.filter(Boolean), () => 1, IDS_PER_REQUEST)) {
      const docs = at((await this.ask(`${pathOf(index)}/_mget`, { ids })).reply, "docs") as JsonTree[];
      const reason = docs.map((doc) => at(doc, "error", "reason")).find(Boolean);
      if (reason) throw this.http.failure(503, String(reason));
      yield docs.filter((doc) => at(doc, "found") === "true");
    }
  }

  private async *ownOf(ns: string, pages: AsyncIterable<JsonTree[]>, register?: Register): AsyncGenerator<Held[]> {
    for await (const hits of pages) {
      const held = hits.map((hit) => ({
        id: unquoted(at(hit, "_id") as string),
        json: canonicalTree(at(hit, "_source") ?? "null", true),
      }));
      const describe = (): { key: string; position: string } => ({ key: "", position: "" });
      const holders = await register?.holders(held.map(({ id }) => ({ ns, id, json: undefined, describe })));
      yield held
        .map((each, place) => ({ ...each, isStray: this.register !== undefined && holders?.[place] === undefined }))
        .filter((_, place) => (holders?.[place] ?? ns) === ns);
    }
  }
}
