import type { HttpServer, Reply } from "../../../drivers/http.js";
import type { Shelf } from "../engine.js";

const INDEX = "/tailrace-meta";
/** An index template of the user's may match this index too, so nothing is left to defaults that matters. */
const DEFINITION = {
  settings: { number_of_shards: 1, auto_expand_replicas: "0-1", "translog.durability": "request" },
  mappings: { dynamic: false },
};

interface Version {
  _seq_no: number;
  _primary_term: number;
}

/** For an index that was not found. Another writer may have created it since. */
export async function createIndex(http: HttpServer, path: string, definition: object): Promise<void> {
  const reply: Reply = await http.request("PUT", path, JSON.stringify(definition));
  if (reply.status !== 400 || (await http.request("HEAD", path)).status !== 200) http.read(reply);
}

/** Creates an index unless it is there. */
export async function requireIndex(http: HttpServer, path: string, definition: object): Promise<void> {
  if ((await http.request("HEAD", path)).status !== 200) await createIndex(http, path, definition);
}

/** A document for each text, in the index `tailrace-meta`. */
export class MetaIndex implements Shelf {
  private readonly versions = new Map<string, Version | undefined>();
  private isCreated = false;

  constructor(
    private readonly http: HttpServer,
    private readonly pipeline: string,
  ) {}

  private id(name: string): string {
    return encodeURIComponent(`${name}:${this.pipeline}`);
  }

  async get(name: string): Promise<string | undefined> {
    const found = await this.http.find<Version & { _source: { text: string } }>(
      "GET",
      `${INDEX}/_doc/${this.id(name)}`,
    );
    this.versions.set(name, found);
    return found?._source.text;
  }

  async pipelinesWith(name: string): Promise<string[]> {
    if (!(await this.http.find("POST", `${INDEX}/_refresh`))) return [];
    const path = `${INDEX}/_search?_source=false&size=10000`;
    const { hits } = await this.http.json<{ hits: { hits: { _id: string }[] } }>("GET", path);
    return hits.hits.flatMap(({ _id }) => (_id.startsWith(`${name}:`) ? _id.slice(name.length + 1) : []));
  }

  async put(name: string, text: string, isGuarded: boolean): Promise<boolean> {
    if (!this.isCreated) await requireIndex(this.http, INDEX, DEFINITION);
    this.isCreated = true;
    const seen = this.versions.get(name);
    const guard = seen ? `?if_seq_no=${seen._seq_no}&if_primary_term=${seen._primary_term}` : "?op_type=create";
    const path = `${INDEX}/_doc/${this.id(name)}${isGuarded ? guard : ""}`;
    const reply = await this.http.request("PUT", path, JSON.stringify({ text }));
    if (reply.status === 409) return false;
    this.versions.set(name, this.http.read<Version>(reply));
    return true;
  }
}
