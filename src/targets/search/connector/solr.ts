import { TailraceError } from "../../../change/errors.js";
import type { HttpServer } from "../../../drivers/http.js";
import { toTimestamp } from "../../../formats/oplog/timestamp.js";
import type { Operation, Register } from "../engine.js";
import { addValue, ask, asText, command, Solr } from "../solr/dialect.js";
import { leavesOf } from "../solr/flatten.js";
import type { SolrSchema } from "../solr/schema.js";

const PAGE = 2000;

type Stored = Record<string, string | string[] | undefined>;

interface Found {
  response?: { docs: Stored[] };
  /** In place of `response`, when one id was asked for. */
  doc?: Stored | null;
  nextCursorMark: string;
}

const namespaceOf = (stored: Stored): string | undefined => [stored.ns].flat()[0];

function narrowing(schema: SolrSchema, ns: string): string {
  return schema.field("ns")?.indexed ? `{!field f=ns}${ns}` : "*:*";
}

/** Each document names its namespace in the field `ns`. */
class NamespaceField implements Register {
  constructor(
    private readonly http: HttpServer,
    private readonly schema: SolrSchema,
  ) {
    const { stored, docValues } = schema.field("ns") ?? {};
    if (stored || docValues) return;
    throw new TailraceError(
      "usage",
      `${http.title} does not store the field ns, which tells the collections' documents apart.`,
      "Add to its schema what mongo-connector needs: ns, a stored string, and _ts, a long.",
    );
  }

  placeOf(): string {
    return "the core";
  }

  async holders(operations: Operation[]): Promise<(string | undefined)[]> {
    const { uniqueKey } = this.schema;
    const ids = operations.map(({ id }): [string, string] => ["id", id]);
    const { response, doc } = await ask<Found>(this.http, "/get", [["fl", `${uniqueKey},ns`], ...ids]);
    const found = response?.docs ?? (doc ? [doc] : []);
    const byId = new Map(found.map((stored) => [stored[uniqueKey], namespaceOf(stored) ?? "no collection"]));
    return operations.map(({ id }) => byId.get(id));
  }

  async claim(): Promise<void> {}

  async release(): Promise<void> {}

  /** The search only narrows, since the field may be one of words, or not indexed. */
  async *idsOf(ns: string): AsyncGenerator<string[]> {
    const { uniqueKey } = this.schema;
    const q = narrowing(this.schema, ns);
    const query = { q, fl: `${uniqueKey},ns`, sort: `${uniqueKey} asc`, rows: String(PAGE), defType: "lucene" };
    await this.http.json("POST", "/update?softCommit=true", {});
    for (let cursorMark = "*"; ; ) {
      const found = await ask<Found>(this.http, "/select", Object.entries({ ...query, cursorMark }));
      const own = found.response?.docs.filter((stored) => namespaceOf(stored) === ns) ?? [];
      if (own.length > 0) yield own.map((stored) => stored[uniqueKey] as string);
      if (found.nextCursorMark === cursorMark) return;
      cursorMark = found.nextCursorMark;
    }
  }
}

/** A core as mongo-connector filled it: bare ids, a field for each place in an array, `ns` and `_ts`. */
export class ConnectorSolr extends Solr {
  readonly register: Register = new NamespaceField(this.http, this.schema);

  override query(ns: string): string {
    return narrowing(this.schema, ns);
  }

  override async holdsData(ns: string): Promise<boolean> {
    for await (const _ of this.register.idsOf(ns)) return true;
    return false;
  }

  override encode({ ns, id, json, describe }: Operation): string | { refused: string } {
    if (!json) return command("delete", JSON.stringify({ id }));
    const fields = new Map([["ns", [JSON.stringify(ns)]]]);
    if (this.schema.holds("_ts")) fields.set("_ts", [`"${toTimestamp(describe().position)}"`]);
    for (const { numberedPath: name, json: value } of leavesOf(json)) {
      if (/^(ns|_ts)(\.|$)/.test(name)) return { refused: "it has a field ns or _ts, and this layout sets those." };
      const field = this.schema.field(name);
      if (value === '""' || !this.takes(ns, name, field !== undefined)) continue;
      this.checkBoolean(ns, name, value);
      addValue(fields, name, field ? asText(value, !/int|long/.test(field.type)) : value);
    }
    return this.addition(JSON.stringify(id), fields);
  }
}
