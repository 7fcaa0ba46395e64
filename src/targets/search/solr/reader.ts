import { inRuns } from "../../../change/runs.js";
import type { HttpServer } from "../../../drivers/http.js";
import { canonicalNumber } from "../../../formats/json/canonical.js";
import { unquoted } from "../../../formats/json/text.js";
import { type JsonTree, readTree } from "../../../formats/json/tree.js";
import { FIRST_PAGE_SIZE, nextPageSize } from "../../readback.js";
import type { Held, Holdings, SearchReader } from "../readback.js";
import { command, idPrefix, postForm, type Solr } from "./dialect.js";
import type { SolrSchema } from "./schema.js";

const IDS_PER_REQUEST = 200;

type Members = Map<string, JsonTree>;
type Spell = (text: string) => string;

/** By the class of a field's type: one spelling for what is sent and for what comes back. */
const SPELLINGS: [RegExp, Spell][] = [
  [/(Int|Long)(Point)?Field$/, (text) => canonicalNumber(text)],
  [/Float(Point)?Field$/, (text) => String(Math.fround(Number(text)))],
  [/Double(Point)?Field$/, (text) => String(Number(text))],
  [/Date(Point)?Field$/, (text) => String(Date.parse(text))],
  [/BoolField$/, (text) => String(/^[1t]/i.test(text))],
];

interface Rule {
  spell: Spell;
  /** Doc values alone keep no order, and of text no repeats. */
  isSet: boolean;
}

/** Which fields of a core come back as they were sent, and how. */
class Rules {
  private readonly known = new Map<string, Rule | undefined>();

  private constructor(
    private readonly schema: SolrSchema,
    private readonly copies: Set<string>,
  ) {}

  static async read(http: HttpServer, schema: SolrSchema): Promise<Rules> {
    const { copyFields } = await http.json<{ copyFields: { dest: string }[] }>("GET", "/schema/copyfields");
    return new Rules(schema, new Set(copyFields.map(({ dest }) => dest)));
  }

  of(name: string): Rule | undefined {
    if (!this.known.has(name)) this.known.set(name, this.workOut(name));
    return this.known.get(name);
  }

  private workOut(name: string): Rule | undefined {
    const field = this.schema.field(name);
    if (!field || this.schema.isReserved(name)) return undefined;
    const isFilled = field.default !== undefined || this.copies.has(name) || this.copies.has(field.name);
    if (isFilled || !(field.stored || (field.docValues && field.useDocValuesAsStored))) return undefined;
    const kind = this.schema.classOf(name);
    return { spell: SPELLINGS.find(([pattern]) => pattern.test(kind))?.[1] ?? String, isSet: !field.stored };
  }
}

/** Reads a core's stored fields back. With `hasBareIds`, the field `ns` names the namespace, and `_ts` the last write. */
export class SolrReader implements SearchReader {
  private rules: Rules | undefined;

  constructor(
    private readonly http: HttpServer,
    private readonly schema: SolrSchema,
    private readonly dialect: Solr,
    private readonly hasBareIds: boolean,
  ) {}

  async open(ns: string): Promise<Holdings> {
    this.rules ??= await Rules.read(this.http, this.schema);
    return {
      faults: [],
      stored: (id, json) => {
        const addition = this.dialect.encode({ ns, id, json, describe: () => ({ key: id, position: "0:0" }) });
        const sent = typeof addition === "string" ? readTree(addition.slice(command("add", "").length)) : undefined;
        return sent && this.spelled((sent as Members).get("doc") as Members);
      },
      scan: (limit) => this.scan(ns, limit),
      lookUp: (ids) => this.lookUp(ns, ids),
    };
  }

  private spelled(document: Members): string {
    const members = [...document.keys()].sort().flatMap((name) => {
      const rule = this.hasBareIds && name === "_ts" ? undefined : this.rules?.of(name);
      const texts = ([document.get(name)].flat() as string[]).map((json) => (json[0] === '"' ? unquoted(json) : json));
      // Most cores are set up to drop empty text.
      const values = rule ? texts.filter(Boolean).map((text) => rule.spell(text)) : [];
      return values.length > 0 ? [[name, rule?.isSet ? [...new Set(values)].sort() : values]] : [];
    });
    return JSON.stringify(Object.fromEntries(members));
  }

  private prefix(ns: string): string {
    return this.hasBareIds ? "" : idPrefix(ns);
  }

  /** `JSON.parse` would round the numbers. */
  private async ask(
    ns: string,
    path: string,
    parameters: [string, string][],
  ): Promise<{ held: Held[]; count: number; size: number; mark: string }> {
    const answer = await postForm(this.http, path, [...parameters, ["fl", "*"], ["indent", "false"]]);
    const reply = (answer.status < 300 ? readTree(answer.text) : undefined) as Members | undefined;
    if (!reply) this.http.read(answer);
    if (!reply || (reply.get("responseHeader") as Members | undefined)?.has("partialResults"))
      throw this.http.failure(503, "it gave only some of the documents");
    // Asked for one id, it answers with the document alone.
    const found = (reply.get("response") as Members | undefined)?.get("docs") ?? [reply.get("doc")];
    const documents = (found as unknown[]).filter((each): each is Members => each instanceof Map);
    const text = (document: Members, name: string): string => unquoted(String([document.get(name) ?? '""'].flat()[0]));
    const held = documents
      .filter((document) => !this.hasBareIds || text(document, "ns") === ns)
      .map((document) => ({
        id: text(document, this.schema.uniqueKey).slice(this.prefix(ns).length),
        json: this.spelled(document),
      }));
    return { held, count: documents.length, size: answer.text.length, mark: text(reply, "nextCursorMark") };
  }

  private async *scan(ns: string, limit = Number.POSITIVE_INFINITY): AsyncGenerator<Held[]> {
    const query = { q: this.dialect.query(ns), sort: `${this.schema.uniqueKey} asc`, defType: "lucene" };
    await this.http.json("POST", "/update?softCommit=true", {});
    for (let [cursorMark, rows, left] = ["*", FIRST_PAGE_SIZE, limit]; left > 0; ) {
      const page = await this.ask(ns, "/select", Object.entries({ ...query, cursorMark, rows: String(rows) }));
      yield page.held;
      if (page.mark === cursorMark) return;
      [cursorMark, rows, left] = [page.mark, nextPageSize(rows, page.size), left - page.count];
    }
  }

  private async *lookUp(ns: string, all: string[]): AsyncGenerator<Held[]> {
    for (const run of inRuns(all, () => 1, IDS_PER_REQUEST)) {
      const ids = run.map((id): [string, string] => ["id", this.prefix(ns) + id]);
      yield (await this.ask(ns, "/get", ids)).held;
    }
  }
}
