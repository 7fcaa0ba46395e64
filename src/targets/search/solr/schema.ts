import { TailraceError } from "../../../change/errors.js";
import type { HttpServer } from "../../../drivers/http.js";

interface FieldDefinition {
  name: string;
  type: string;
  indexed?: boolean;
  stored?: boolean;
  docValues?: boolean;
  useDocValuesAsStored?: boolean;
  default?: string;
  multiValued?: boolean;
  tokenized?: boolean;
}

/** Solr acts on these, where it would store any other. */
const RESERVED = /^_(version|root|route|nest_path|nest_parent|childDocuments)_$/;

/** Which fields a core takes. */
export class SolrSchema {
  private readonly declared: Map<string, FieldDefinition>;

  private constructor(
    readonly uniqueKey: string,
    fields: FieldDefinition[],
    private readonly dynamic: FieldDefinition[],
    /** By the names of types. */
    private readonly classes: Map<string, string>,
  ) {
    this.declared = new Map(fields.map((field) => [field.name, field]));
    // The longest pattern wins.
    dynamic.sort((a, b) => b.name.length - a.name.length);
  }

  static async read(http: HttpServer): Promise<SolrSchema> {
    const [key, { fields }, { dynamicFields }, { fieldTypes }] = await Promise.all([
      http.json<{ uniqueKey?: string }>("GET", "/schema/uniquekey"),
      http.json<{ fields: FieldDefinition[] }>("GET", "/schema/fields?showDefaults=true"),
      http.json<{ dynamicFields: FieldDefinition[] }>("GET", "/schema/dynamicfields?showDefaults=true"),
      http.json<{ fieldTypes: { name: string; class: string }[] }>("GET", "/schema/fieldtypes"),
    ]);
    const classes = new Map(fieldTypes.map((type) => [type.name, type.class]));
    const unique = fields.find(({ name }) => name === key.uniqueKey);
    if (unique && !unique.tokenized) return new SolrSchema(unique.name, fields, dynamicFields, classes);
    const remedy = "Give its schema a uniqueKey of the type string.";
    throw new TailraceError("usage", `${http.title} has no unique key that is a plain string.`, remedy);
  }

  isReserved(name: string): boolean {
    return name === this.uniqueKey || RESERVED.test(name);
  }

  isDeclared(name: string): boolean {
    return this.declared.has(name);
  }

  field(name: string): FieldDefinition | undefined {
    const matches = ({ name: pattern }: FieldDefinition): boolean =>
      pattern.startsWith("*") ? name.endsWith(pattern.slice(1)) : name.startsWith(pattern.slice(0, -1));
    return this.declared.get(name) ?? this.dynamic.find(matches);
  }

  /** The Java class of a field's type. */
  classOf(name: string): string {
    return this.classes.get(this.field(name)?.type ?? "") ?? "";
  }

  isBoolean(name: string): boolean {
    return this.classOf(name).endsWith("BoolField");
  }

  /** How many values a field of this name takes, if there is one. */
  holds(name: string): "one" | "many" | undefined {
    const field = this.field(name);
    return field && (field.multiValued ? "many" : "one");
  }

  /** Whether a search by this field finds an integer, and no other. Types are known by their usual names. */
  findsIntegers(name: string): boolean {
    const { indexed, docValues, type = "" } = this.field(name) ?? {};
    return Boolean(indexed || docValues) && /^([pt]?(int|long)|string)s?$/.test(type) && !this.isReserved(name);
  }
}
