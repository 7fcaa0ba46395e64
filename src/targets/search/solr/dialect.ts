import { setTimeout as sleep } from "node:timers/promises";
import type { Reporter } from "../../../change/context.js";
import { type HttpServer, type Reply, reasonOf } from "../../../drivers/http.js";
import type { Dialect, Operation, Outcome } from "../engine.js";
import type { Visibility } from "../options.js";
import { leavesOf } from "./flatten.js";
import type { SolrSchema } from "./schema.js";

const QUIET_MS = 250;
const QUIET_LOOKS = 20;
const MOST_FOUND = 10_000;
/** Most cores are set up to drop empty text. */
const PLAINLY_BOOLEAN = /^"?(true|false|t|f|[01](\.0+)?|)"?$/i;

export interface SolrSettings {
  commit: Visibility;
  /** Send fields that the schema lacks, for a core that adds them by itself. */
  sendsAll: boolean;
}

interface Selected {
  responseHeader?: { params?: { fq?: string | string[] } };
  response: { numFound: number; docs: Record<string, string>[] };
}

/** No namespace's prefix begins another's. */
export function idPrefix(ns: string): string {
  return `${ns.replace(/[%:]/g, encodeURIComponent)}:`;
}

/** Solr would cut a JSON number to fit its field, and say nothing. It refuses text that does not fit. */
export function asText(json: string, keepsFraction = false): string {
  return /^[-\d]/.test(json) ? `"${keepsFraction ? json : json.replace(/\.0+$/, "")}"` : json;
}

/** A part of an update request, with the comma that joins it to the one before. */
export function command(verb: "add" | "delete", json: string): string {
  return `,"${verb}":${json}`;
}

export function addValue(fields: Map<string, string[]>, name: string, json: string): void {
  const values = fields.get(name);
  if (values) values.push(json);
  else fields.set(name, [json]);
}

/** A handler's own defaults could cut a search short, and hide that they did. */
const WHOLE_ANSWER = Object.entries({ timeAllowed: "-1", "shards.tolerant": "false", omitHeader: "false" });

/** Parameters go in a form, which has room for many, and in which `${…}` stays text. */
export function postForm(http: HttpServer, path: string, parameters: [string, string][]): Promise<Reply> {
  const form = new URLSearchParams([...parameters, ...WHOLE_ANSWER, ["wt", "json"], ["expandMacros", "false"]]);
  return http.request("POST", path, String(form), "application/x-www-form-urlencoded");
}

export async function ask<Body>(http: HttpServer, path: string, parameters: [string, string][]): Promise<Body> {
  const body = http.read<Body & { responseHeader?: { partialResults?: unknown } }>(
    await postForm(http, path, parameters),
  );
  if (body.responseHeader?.partialResults) throw http.failure(503, "it gave only some of the documents");
  return body;
}

/** One core or collection, which all namespaces share. Each id begins with its namespace. */
export class Solr implements Dialect {
  constructor(
    protected readonly http: HttpServer,
    protected readonly schema: SolrSchema,
    private readonly settings: SolrSettings,
    protected readonly reporter: Reporter,
  ) {}

  /** Solr cannot be told to refuse an earlier run's requests, so they are given the time to end. */
  async fence(): Promise<void> {
    const lastWrite = async (): Promise<string> =>
      (await this.http.request("GET", "/get?getVersions=1&distrib=false&omitHeader=true")).text;
    for (let looks = 0, last = await lastWrite(); looks < QUIET_LOOKS; looks++) {
      await sleep(QUIET_MS);
      const before = last;
      last = await lastWrite();
      if (last === before) return;
    }
  }

  /** Finds at least the namespace's records. */
  query(ns: string): string {
    return `{!prefix f=${JSON.stringify(this.schema.uniqueKey)}}${idPrefix(ns)}`;
  }

  /** It gives `ids` only if they are all that there are. */
  private async search(ns: string, rows: number, filter = "*:*"): Promise<{ numFound: number; ids?: string[] }> {
    const { uniqueKey } = this.schema;
    await this.http.json("POST", "/update?softCommit=true", {});
    const options = { q: this.query(ns), fq: filter, fl: uniqueKey, rows: String(rows), defType: "lucene" };
    const parameters = Object.entries({ ...options, echoParams: "all" });
    const { response, responseHeader } = await ask<Selected>(this.http, "/select", parameters);
    const { numFound, docs } = response;
    // The handler may add a filter of its own, which hides documents.
    if (docs.length >= rows || docs.length < numFound || (responseHeader?.params?.fq ?? filter) !== filter)
      return { numFound };
    return { numFound, ids: docs.map((found) => (found[uniqueKey] as string).slice(idPrefix(ns).length)) };
  }

  async holdsData(ns: string): Promise<boolean> {
    return (await this.search(ns, 0)).numFound > 0;
  }

  async find(ns: string, field: string | undefined, integers: string[]): Promise<string[] | undefined> {
    if (field !== undefined && !this.schema.findsIntegers(field)) return (await this.holdsData(ns)) ? undefined : [];
    const terms = integers.map((value) => (field === undefined ? idPrefix(ns) + value : value));
    const filter = `{!terms f=${JSON.stringify(field ?? this.schema.uniqueKey)} separator=":::"}${terms.join(":::")}`;
    return (await this.search(ns, MOST_FOUND, filter)).ids;
  }

  async prepare(): Promise<void> {}

  async drop(ns: string): Promise<void> {
    this.http.read(await this.post(Buffer.from(command("delete", JSON.stringify({ query: this.query(ns) })))));
  }

  encode({ ns, id, json }: Operation): string | { refused: string } {
    const { schema } = this;
    const unique = JSON.stringify(idPrefix(ns) + id);
    if (!json) return command("delete", `{"id":${unique}}`);
    const fields = this.fieldsOf(ns, json);
    for (const [name, value] of [
      ["_id", id],
      ["ns", ns],
    ] as const)
      if (schema.isDeclared(name) && !schema.isReserved(name) && !fields.has(name))
        fields.set(name, [JSON.stringify(value)]);
    return this.addition(unique, fields);
  }

  protected addition(unique: string, fields: Map<string, string[]>): string {
    let members = `${JSON.stringify(this.schema.uniqueKey)}:${unique}`;
    for (const [name, values] of fields)
      members += `,${JSON.stringify(name)}:${values.length > 1 ? `[${values}]` : values}`;
    return command("add", `{"doc":{${members}}}`);
  }

  private fieldsOf(ns: string, json: string): Map<string, string[]> {
    const { schema } = this;
    const fields = new Map<string, string[]>();
    for (const { path, numberedPath, json: value } of leavesOf(json)) {
      const holds = schema.holds(path);
      const isNumbered = holds !== "many" && numberedPath !== path && schema.holds(numberedPath) !== undefined;
      const name = isNumbered ? numberedPath : path;
      const isKnown = isNumbered || holds !== undefined;
      if (!this.takes(ns, name, isKnown)) continue;
      this.checkBoolean(ns, name, value);
      addValue(fields, name, isKnown ? asText(value) : value);
    }
    return fields;
  }

  /** A boolean field refuses nothing: it goes by the first character. */
  protected checkBoolean(ns: string, name: string, json: string): void {
    if (!this.schema.isBoolean(name) || PLAINLY_BOOLEAN.test(json)) return;
    const rule = "is stored as true if it begins with 1, t or T, and otherwise as false";
    this.reporter.altered(ns, `in the boolean field ${name} a value that is no boolean ${rule}`);
  }

  /** Warns of a field that is dropped. */
  protected takes(ns: string, name: string, isKnown: boolean): boolean {
    const isReserved = this.schema.isReserved(name);
    if (!isReserved && (isKnown || this.settings.sendsAll)) return true;
    const why = isReserved ? "Solr has its own use for it" : "Solr's schema does not have it";
    this.reporter.altered(ns, `the field ${name} is dropped: ${why}`);
    return false;
  }

  post(parts: Buffer): Promise<Reply> {
    const { commit } = this.settings;
    return this.http.request(
      "POST",
      typeof commit === "number" ? `/update?commitWithin=${commit}` : "/update",
      Buffer.concat([Buffer.from("{"), parts.subarray(1), Buffer.from("}")]),
    );
  }

  /** Solr gives a request up at the first record that it refuses, unless the core is set up to tolerate some. */
  async outcomes(reply: Reply): Promise<Outcome[] | { refused: string }> {
    if (reply.status === 400) return { refused: reasonOf(reply) };
    const { responseHeader } = this.http.read<{ responseHeader?: { errors?: { message: string }[] } }>(reply);
    const [tolerated] = responseHeader?.errors ?? [];
    return tolerated ? { refused: tolerated.message } : [];
  }

  /** The update log is not synced to disk, so only a hard commit is durable. */
  async flush(): Promise<void> {
    await this.http.json("POST", `/update?commit=true&openSearcher=${this.settings.commit === "each"}`, {});
  }

  async publish(): Promise<void> {
    if (typeof this.settings.commit === "number") await this.http.json("POST", "/update?softCommit=true", {});
  }
}
