import { TailraceError } from "../../../change/errors.js";
import { Limiter } from "../../../change/limiter.js";
import type { HttpServer, Reply } from "../../../drivers/http.js";
import type { Dialect, Memory, Operation, Outcome } from "../engine.js";
import type { Visibility } from "../options.js";
import type { IndexGuard, Indices } from "./guard.js";
import type { Naming } from "./names.js";
import { createIndex } from "./shelf.js";

const ID_BYTES = 512;
const PAGE = 10_000;
const CHARACTERS_WORTH_A_REFRESH = 10_000_000;
const EXACT_TYPES = /^(byte|short|integer|long|unsigned_long|keyword)$/;
/** Faults of the index or the cluster that come as 400, as those of a document do. */
const NOT_THE_DOCUMENTS_FAULT = /^(index_closed|invalid_index_name|validation|action_request_validation)_exception$/;

interface Fault {
  type: string;
  reason?: string;
  caused_by?: Fault;
}
type Item = Record<string, { status: number; error?: Fault }>;

interface Hit {
  _index: string;
  _id: string;
  _routing?: string;
}

function described({ type, reason = type, caused_by: cause }: Fault): string {
  return cause ? `${reason}: ${described(cause)}` : reason;
}

export const pathOf = (index: string): string => `/${encodeURIComponent(index)}`;

/**
 * OpenSearch and Elasticsearch. Every write has the connection's epoch as its version, so the server refuses a
 * request of an earlier connection that would undo a later one's.
 */
export class OpenSearch implements Dialect {
  /** For each namespace that is prepared, what begins its bulk actions. */
  private readonly actions = new Map<string, string>();
  private readonly preparing = new Limiter(1);
  /** Indices that acknowledge a write before it is on disk. */
  private readonly lazy = new Set<string>();
  /** For each namespace whose index has no refresh interval, the characters sent since it was refreshed. */
  private readonly unrefreshed = new Map<string, number>();
  private nextRefresh: NodeJS.Timeout | undefined;

  constructor(
    protected readonly http: HttpServer,
    private readonly memory: Memory,
    private readonly names: Naming,
    private readonly visibility: Visibility,
    /** Absent where namespaces share indices by design. */
    private readonly guard?: IndexGuard,
  ) {}

  async fence(): Promise<void> {}

  async holdsData(ns: string): Promise<boolean> {
    const index = this.names.of(ns);
    if (!(await this.refresh(index))) return false;
    // A count would pass over a shard that is away.
    return (await this.search(index, { sort: ["_doc"], terminate_after: 1 }, 1)).length > 0;
  }

  /** Tells whether there is such an index. */
  private async refresh(index: string): Promise<boolean> {
    return (await this.http.find("POST", `${pathOf(index)}/_refresh`)) !== undefined;
  }

  private action(index: string): string {
    return `:{"_index":${JSON.stringify(index)},"version":${this.memory.epoch},"version_type":"external_gte","_id":`;
  }

  private describe(index: string): Promise<Indices | undefined> {
    return this.http.find("GET", `${pathOf(index)}?flat_settings=true`);
  }

  async otherOwner(ns: string): Promise<string | undefined> {
    return this.guard?.foreign(await this.describe(this.names.of(ns)))[0]?.[1];
  }

  prepare(ns: string, isNew = false): Promise<void> {
    return this.preparing.run(async () => {
      if (this.actions.has(ns)) return;
      const { guard } = this;
      const found = await this.describe(this.names.of(ns));
      guard?.requireOwn(ns, found);
      if (!found && !isNew) guard?.requireNeverFilled(ns);
      for (const [taken, mappings] of guard?.takenOver(ns, found) ?? [])
        await this.http.json("PUT", `${pathOf(taken)}/_mapping`, mappings);
      const index = await this.names.claim(ns);
      await this.create(index, ns, found !== undefined);
      await guard?.noteExistence(ns, true);
      const settings = Object.values(found ?? (await this.describe(index)) ?? {}).map((each) => each.settings);
      if (settings.some((each) => /async/i.test(each["index.translog.durability"] ?? ""))) this.lazy.add(index);
      if (this.visibility === "core" && !settings.some((each) => "index.refresh_interval" in each))
        this.unrefreshed.set(ns, 0);
      this.actions.set(ns, this.action(index));
    });
  }

  /** Makes what the namespace needs and lacks. */
  protected async create(index: string, ns: string, isFound: boolean): Promise<void> {
    if (!isFound) await createIndex(this.http, pathOf(index), { mappings: { _meta: this.guard?.mark(ns) } });
  }

  /** An index that the user made is emptied, so that its mappings stay. */
  async drop(ns: string): Promise<void> {
    const index = this.names.of(ns);
    const found = await this.describe(index);
    this.guard?.requireOwn(ns, found, this.actions.has(ns));
    await this.guard?.noteExistence(ns, false);
    this.actions.delete(ns);
    this.unrefreshed.delete(ns);
    this.lazy.delete(index);
    if (found?.[index]?.mappings._meta?.tailrace !== undefined) await this.http.find("DELETE", pathOf(index));
    else if (found) await this.empty(index);
    await this.names.release(ns);
  }

  private async search(index: string, body: object, size = PAGE): Promise<Hit[]> {
    const path = `${pathOf(index)}/_search?allow_partial_search_results=false`;
    return (await this.http.json<{ hits: { hits: Hit[] } }>("POST", path, { ...body, size, _source: false })).hits.hits;
  }

  private async empty(index: string): Promise<void> {
    const version = { version: this.memory.epoch, version_type: "external_gte" };
    for (;;) {
      await this.refresh(index);
      const hits = await this.search(index, { sort: ["_doc"] });
      if (hits.length === 0) return;
      const parts = hits.map(({ _index, _id, _routing: routing }) => {
        return `${JSON.stringify({ delete: { _index, _id, routing, ...version } })}\n`;
      });
      await this.postAll(parts);
    }
  }

  /** For a bulk request of which no part may fail. */
  async postAll(parts: string[]): Promise<void> {
    const { http } = this;
    const fault = (await this.outcomes(await this.post(Buffer.from(parts.join(""))), parts.length)).find(Boolean);
    if (fault) throw fault === "busy" ? http.failure(429, "it is too busy") : http.failure(400, fault.refused);
  }

  async find(ns: string, field: string | undefined, integers: string[]): Promise<string[] | undefined> {
    if (!(await this.holdsData(ns))) return [];
    const index = this.names.of(ns);
    if (field !== undefined && !(await this.isExact(index, field))) return undefined;
    const hits = await this.search(index, { query: { terms: { [field ?? "_id"]: integers } } });
    return hits.length < PAGE ? hits.map(({ _id }) => _id) : undefined;
  }

  /** Whether a search by this field finds an integer, and no other. */
  private async isExact(index: string, field: string): Promise<boolean> {
    const { fields } = await this.http.json<{ fields: Record<string, Record<string, { searchable: boolean }>> }>(
      "GET",
      `${pathOf(index)}/_field_caps?fields=${encodeURIComponent(field)}`,
    );
    const types = Object.entries(fields[field] ?? {});
    return types.length > 0 && types.every(([type, { searchable }]) => searchable && EXACT_TYPES.test(type));
  }

  encode({ ns, id, json }: Operation): string | { refused: string } {
    // The server would refuse the whole request.
    if (id === "" || (id.length * 3 > ID_BYTES && Buffer.byteLength(id) > ID_BYTES))
      return { refused: `an id must have from 1 to ${ID_BYTES} bytes.` };
    const action = `${this.actions.get(ns)}${JSON.stringify(id)}}}\n`;
    const unrefreshed = this.unrefreshed.get(ns);
    if (unrefreshed !== undefined) this.unrefreshed.set(ns, unrefreshed + (json ?? id).length);
    return json ? `{"index"${action}${json}\n` : `{"delete"${action}`;
  }

  post(parts: Buffer): Promise<Reply> {
    const path = "/_bulk?filter_path=items.*.status,items.*.error";
    return this.http.request("POST", path, parts, "application/x-ndjson");
  }

  async outcomes(reply: Reply, count: number): Promise<Outcome[]> {
    const { items = [] } = this.http.read<{ items?: Item[] }>(reply);
    if (items.length !== count) throw this.http.failure(502, `its reply tells of ${items.length} of ${count} records`);
    const results = items.map((item) => (item.index ?? item.delete) as Item[string]);
    if (results.some(({ status }) => status === 409)) await this.conflict();
    return results.map(({ status, error }) => {
      if (!error) return undefined;
      if (status === 429) return "busy";
      if (status === 400 && !NOT_THE_DOCUMENTS_FAULT.test(error.type)) return { refused: `${described(error)}.` };
      throw this.http.failure(status, described(error));
    });
  }

  private async conflict(): Promise<never> {
    await this.memory.confirmOwner();
    const message = `${this.http.title} holds a later version of a record than this pipeline wrote.`;
    throw new TailraceError("transient", message, "Check that nothing else writes to its indices.");
  }

  async flush(): Promise<void> {
    for (const index of this.lazy) {
      const { _shards } = await this.http.json<{ _shards: { failed: number } }>("POST", `${pathOf(index)}/_flush`);
      if (_shards.failed > 0) throw this.http.failure(503, `some shards of ${index} were not flushed`);
    }
    if (this.visibility === "each") await this.publish();
    if (typeof this.visibility !== "number") return;
    this.nextRefresh ??= setTimeout(() => {
      this.nextRefresh = undefined;
      // A fault of the server shows at the next write.
      this.publish().catch(() => {});
    }, this.visibility).unref();
  }

  /**
   * An index with no refresh interval keeps a backlog in its buffers, and the next search waits while one thread writes
   * them out. Begun now, that work is shared by the threads that take the last requests.
   */
  nearsEnd(): void {
    for (const [ns, unrefreshed] of this.unrefreshed) {
      if (unrefreshed < CHARACTERS_WORTH_A_REFRESH) continue;
      this.unrefreshed.set(ns, 0);
      // A fault of the server shows in those requests.
      this.refresh(this.names.of(ns)).catch(() => {});
    }
  }

  async publish(): Promise<void> {
    for (const index of new Set([...this.actions.keys()].map((ns) => this.names.of(ns)))) await this.refresh(index);
  }
}
