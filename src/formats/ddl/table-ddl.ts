import type { Effect } from "../../change/rows/change.js";
import { splitTableNamespace } from "../../change/rows/table.js";
import { type Catalog, databaseOf } from "./catalog.js";
import { type Encoding, type Entries, hasShape, type StoredForeignKey, type StoredTable } from "./model.js";
import type { Alteration } from "./syntax/alter-table.js";
import type { IfTaken } from "./syntax/command.js";
import type { TableSyntax } from "./syntax/create-table.js";
import type { KeySyntax } from "./syntax/keys.js";
import { NotUnderstood } from "./syntax/lexer.js";
import type { Settings } from "./syntax/settings.js";
import { alterTable } from "./tables/alter.js";
import { Unpredictable } from "./tables/columns.js";
import { buildTable } from "./tables/create.js";
import { shapeOf } from "./tables/shape.js";

/** Engines whose tables hold no rows of their own. */
const HOLLOW_ENGINES = ["blackhole", "mrg_myisam", "federated"];
const NEVER_SEEN = "its definition was never seen";

export function forgetShape(catalog: Catalog, ns: string, reason: string): void {
  catalog.set("table", ns, { unknown: reason, foreignKeys: catalog.get("table", ns)?.foreignKeys ?? [] });
}

function attempt<Result>(work: () => Result): Result | Unpredictable {
  try {
    return work();
  } catch (error) {
    if (error instanceof Unpredictable) return error;
    throw error;
  }
}

/** For a table without a shape. */
function declaredForeignKeys(keys: KeySyntax[]): StoredForeignKey[] {
  return keys.flatMap(({ parts, reference }) =>
    reference ? { ...reference, name: reference.name ?? "", columns: parts.map(({ column = "" }) => column) } : [],
  );
}

/** Applies one statement's DDL on tables to the catalog. Each method gives the effects. */
export class TableDdl {
  constructor(
    private readonly catalog: Catalog,
    private readonly settings: Settings,
  ) {}

  create(ns: string, syntax: TableSyntax, ifTaken: IfTaken): Effect[] {
    const { catalog } = this;
    if (ifTaken === "keep" && (catalog.get("table", ns) || catalog.get("view", ns))) return [];
    const table = this.define(ns, syntax);
    const dropped = ifTaken === "replace" ? this.drop(ns) : [];
    catalog.set("table", ns, table);
    const like = syntax.like === undefined ? {} : { like: syntax.like };
    return [...dropped, { action: "create", ns, table: shapeOf(catalog.get("table", ns)), ...like }];
  }

  alter(ns: string, alteration: Alteration): Effect[] {
    const { renameTo = ns, partner, changesTable } = alteration;
    const effects = changesTable || renameTo === ns ? [this.reshape(ns, alteration)] : [];
    if (partner?.fate === "dropped") effects.push(...this.drop(partner.ns));
    else if (partner) {
      const isNew = partner.fate === "created";
      if (isNew) effects.push(...this.create(partner.ns, { columns: [], keys: [], options: {}, like: ns }, "fail"));
      const table = shapeOf(this.catalog.get("table", partner.ns));
      const columns = table?.columns.map((_, kept) => ({ kept })) ?? [];
      effects.push({ action: "alter", ns: partner.ns, before: table, table, columns, movesRows: true });
    }
    return renameTo === ns ? effects : [...effects, this.rename(ns, renameTo)];
  }

  rename(ns: string, to: string): Effect {
    const { catalog } = this;
    for (const kind of ["view", "sequence"] as const) {
      const program = catalog.get(kind, ns);
      if (!program) continue;
      catalog.set(kind, ns, undefined);
      catalog.set(kind, to, { ...program, ns: to });
      return { action: "rename", ns, to, isView: true };
    }
    this.editChildren(ns, (key) => ({ ...key, parent: to }));
    const table = catalog.get("table", ns) ?? { unknown: NEVER_SEEN, foreignKeys: [] };
    const [oldStem, stem] = [ns, to].map((each) => `${splitTableNamespace(each)[1]}_ibfk_`) as [string, string];
    const foreignKeys = table.foreignKeys.map((key) =>
      key.name.startsWith(oldStem) ? { ...key, name: stem + key.name.slice(oldStem.length) } : key,
    );
    catalog.set("table", ns, undefined);
    catalog.set("table", to, { ...table, foreignKeys });
    for (const trigger of catalog.triggersOn(ns)) catalog.set("trigger", trigger.ns, { ...trigger, on: to });
    return { action: "rename", ns, to, isView: false };
  }

  drop(ns: string): Effect[] {
    const { catalog } = this;
    if (catalog.get("sequence", ns)) {
      catalog.set("sequence", ns, undefined);
      return [{ action: "dropProgram", ns, program: "sequence" }];
    }
    catalog.set("table", ns, undefined);
    for (const trigger of catalog.triggersOn(ns)) catalog.set("trigger", trigger.ns, undefined);
    return [{ action: "drop", ns }];
  }

  private define(ns: string, syntax: TableSyntax): Entries["table"] {
    if (syntax.select)
      return { unknown: "its columns come from a SELECT", foreignKeys: declaredForeignKeys(syntax.keys) };
    if (syntax.isLikeTemporary) return { unknown: `it is like the temporary table ${syntax.like}`, foreignKeys: [] };
    if (syntax.like !== undefined) {
      const model = this.catalog.get("table", syntax.like);
      return {
        ...(hasShape(model) ? model : { unknown: `it is like ${syntax.like}, whose shape is not known` }),
        foreignKeys: [],
      };
    }
    const table = attempt(() => buildTable(ns, syntax, this.databaseEncoding(ns), this.settings));
    if (table instanceof Unpredictable)
      return { unknown: table.message, foreignKeys: declaredForeignKeys(syntax.keys) };
    return this.completeForeignKeys(ns, table, syntax.keys);
  }

  private reshape(ns: string, alteration: Alteration): Effect {
    const { catalog } = this;
    const before = catalog.get("table", ns);
    let movesRows = alteration.movesRows || alteration.ignoresErrors;
    const shapeless = (unknown: string): Effect => {
      const foreignKeys = [...(before?.foreignKeys ?? []), ...declaredForeignKeys(alteration.keys)];
      catalog.set("table", ns, { unknown, foreignKeys });
      return { action: "alter", ns, before: shapeOf(before), table: undefined, columns: [], movesRows };
    };
    if (!before) return { action: "alter", ns, before, table: undefined, columns: [], movesRows };
    if (!hasShape(before)) return shapeless(before.unknown);
    const altered = attempt(() => alterTable(ns, before, alteration, this.databaseEncoding(ns), this.settings));
    if (altered instanceof Unpredictable) return shapeless(altered.message);
    const { table, origins, newName } = altered;
    const completed = this.completeForeignKeys(ns, table, alteration.keys);
    this.editChildren(ns, (key) => ({ ...key, parentColumns: key.parentColumns.map((name) => newName(name) ?? name) }));
    catalog.set("table", ns, completed);
    movesRows ||=
      before.engine !== table.engine && [before, table].some(({ engine }) => HOLLOW_ENGINES.includes(engine));
    return {
      action: "alter",
      ns,
      before: shapeOf(before),
      table: shapeOf(catalog.get("table", ns)),
      columns: origins,
      movesRows,
    };
  }

  /** `REFERENCES parent` with no columns means its primary key, and in MariaDB the columns of the same names. */
  private completeForeignKeys(ns: string, table: StoredTable, keys: KeySyntax[]): StoredTable {
    if (!keys.some(({ reference }) => reference?.parentColumns.length === 0)) return table;
    const foreignKeys = table.foreignKeys.map((key) => {
      if (key.parentColumns.length > 0) return key;
      if (this.settings.isMariadb) return { ...key, parentColumns: key.columns };
      const parent = shapeOf(key.parent === ns ? table : this.catalog.get("table", key.parent));
      if (!parent) throw new NotUnderstood(`the primary key of ${key.parent} is not known`);
      return { ...key, parentColumns: parent.key.map((place) => parent.columns[place]?.name ?? "") };
    });
    return { ...table, foreignKeys };
  }

  private editChildren(parent: string, edit: (key: StoredForeignKey) => StoredForeignKey): void {
    for (const ns of new Set(this.catalog.childrenOf(parent).map(([child]) => child))) {
      const child = this.catalog.get("table", ns) as Entries["table"];
      const foreignKeys = child.foreignKeys.map((key) => (key.parent === parent ? edit(key) : key));
      this.catalog.set("table", ns, { ...child, foreignKeys });
    }
  }

  private databaseEncoding(ns: string): Encoding {
    return this.catalog.get("database", databaseOf(ns)) ?? {};
  }
}
