import type { LiftedType } from "../change/lifted.js";
import type { ColumnOrigin, Effect } from "../change/rows/change.js";
import type { Cell, Row } from "../change/rows/row.js";
import type { Column, Table } from "../change/rows/table.js";
import { hiddenPaths, type Path, type Shape, unshapeable } from "./shape.js";

const TEXT = { type: "longtext", charset: "utf8mb4", collation: "utf8mb4_bin" } as const;
const LIFTED: Record<LiftedType, Omit<Column, "name" | "nullable">> = {
  text: TEXT,
  integer: { type: "bigint" },
  double: { type: "double" },
  decimal: { type: "decimal" },
  boolean: { type: "tinyint" },
  timestamp: { type: "timestamp", scale: 3 },
};

/** The columns that a shape names, as far as it does more than keep, drop or rename them whole. */
function readColumns(shape: Shape): string[] {
  const { where, mask, hash, include = [], exclude, rename, columns } = shape;
  const inJson = [...include, ...exclude, ...rename.flat()].filter((path) => path.length > 1);
  const lifted = columns.map(({ path }) => path);
  return [...(where?.paths ?? []), ...mask, ...hash, ...inJson, ...lifted].map(([name]) => name as string);
}

/** What a shape makes of one table's definition. The kept columns come first, then the added ones. */
export class TablePlan {
  readonly table: Table;
  /** For each kept column, its place in the source. */
  readonly places: number[];
  /** Columns that the shape names and the table lacks. */
  readonly missing: string[];

  constructor(
    readonly source: Table,
    readonly shape: Shape,
    private readonly ns: string,
    asHeld: (added: Column) => Column,
  ) {
    const { include, exclude, columns, keepDeleted } = shape;
    this.missing = this.check();
    const isWhole = (paths: Path[], name: string): boolean =>
      paths.some((path) => path.length === 1 && path[0] === name);
    const isKept = ({ name }: Column, place: number): boolean =>
      source.key.includes(place) || (!isWhole(exclude, name) && (include?.some((path) => path[0] === name) ?? true));
    this.places = source.columns.flatMap((column, place) => (isKept(column, place) ? [place] : []));
    const kept = this.places.map((place): Column => {
      const { generated: _, ...column } = source.columns[place] as Column;
      const becomesText = column.type !== "json" && isWhole([...shape.mask, ...shape.hash], column.name);
      return {
        ...(becomesText ? TEXT : column),
        name: this.renamed(column.name),
        nullable: !source.key.includes(place),
      };
    });
    const added = [...columns, ...(keepDeleted ? [{ name: keepDeleted, type: "timestamp" as const }] : [])];
    const all = [...kept, ...added.map(({ name, type }): Column => asHeld({ name, nullable: true, ...LIFTED[type] }))];
    const names = all.map(({ name }) => name.toLowerCase());
    const twice = names.find((name, place) => names.indexOf(name) < place);
    if (twice) throw unshapeable(`The shape gives this table two columns called ${twice}.`, ns);
    if (all.length === 0) throw unshapeable("The shape leaves this table no columns.", ns);
    const moved = <Part extends { columns: number[] }>(parts: Part[]): Part[] =>
      parts
        .map((part) => ({ ...part, columns: part.columns.map((place) => this.places.indexOf(place)) }))
        .filter((part) => !part.columns.includes(-1));
    this.table = {
      columns: all,
      key: source.key.map((place) => this.places.indexOf(place)),
      indexes: moved(source.indexes).map((index) => ({ ...index, unique: false })),
      foreignKeys: moved(source.foreignKeys),
    };
  }

  keyOnly(row: Row): (Cell | undefined)[] {
    const { columns, key } = this.table;
    return columns.map((_, at) => (key.includes(at) ? row.cell(this.places[at] as number) : undefined));
  }

  private renamed(name: string): string {
    return this.shape.rename.reduce(
      (now, [from, to]) => (from.length === 1 && from[0] === now ? (to[0] as string) : now),
      name,
    );
  }

  /** Refuses what cannot be done to this table, and gives the names that it lacks. */
  private check(): string[] {
    const { source, shape, ns } = this;
    const refuse = (cause: string): never => {
      throw unshapeable(cause, ns);
    };
    if (source.isGuessed) refuse("The log does not show this table's columns; --schema can give them.");
    if (shape.keepDeleted && source.key.length === 0) refuse("keepDeleted needs a key, and this table has none.");
    const hidden = hiddenPaths(shape);
    const key = source.key
      .map((place) => source.columns[place]?.name)
      .find((name) => hidden.some(([head]) => head === name));
    if (key) refuse(`${key} is part of the key, so it cannot be excluded, masked or hashed.`);
    for (const [from, to] of shape.rename) {
      const isFine = from.length === 1 ? to.length === 1 : to.length > 1 && to[0] === from[0];
      if (!isFine) refuse(`${from.join(".")} cannot be renamed into or out of a column; "columns" lifts a field.`);
    }
    const named = [
      ...(shape.where?.paths ?? []),
      ...(shape.include ?? []),
      ...hidden,
      ...shape.rename.map(([from]) => from),
    ];
    return named.flatMap(([name = "", deeper]) => {
      const column = source.columns.find((each) => each.name.toLowerCase() === name.toLowerCase());
      if (column && column.name !== name) refuse(`The shape names ${name}, and the table spells it ${column.name}.`);
      if (column && deeper && column.type !== "json") refuse(`A path leads into ${name}, which is not a JSON column.`);
      return column ? [] : [name];
    });
  }

  /** Whether the shape looks at a column's values, and so may give other rows if they change. */
  reads(place: number): boolean {
    const name = this.source.columns[place]?.name as string;
    const read = readColumns(this.shape);
    return this.shape.transform !== undefined || read.includes(name) || read.includes(this.renamed(name));
  }
}

/** A shape goes by names. A column that it hides or filters by would escape it under a new one. */
export function requireNoEscape(old: TablePlan, next: TablePlan, origins: readonly ColumnOrigin[]): void {
  const { shape } = next;
  const guarded = [...hiddenPaths(shape), ...(shape.where?.paths ?? [])].map(([name]) => name);
  for (const [place, origin] of origins.entries()) {
    const from = "kept" in origin ? old.source.columns[origin.kept]?.name : undefined;
    const to = next.source.columns[place]?.name;
    if (from !== undefined && guarded.includes(from) && !guarded.includes(to))
      throw unshapeable(`The column ${from} is renamed to ${to}, which its shape does not name.`, shape.sourceNs);
  }
}

/** Where each shaped column comes from after an `ALTER`, or nothing if the target's rows cannot tell. */
export function shapedOrigins(
  old: TablePlan,
  next: TablePlan,
  origins: (Effect & { action: "alter" })["columns"],
): ColumnOrigin[] | undefined {
  const looks = ({ source }: TablePlan, place: number): string => {
    const { name, type, scale } = source.columns[place] as Column;
    return JSON.stringify([name, type, scale]);
  };
  const oldPlaces = origins.map((origin, place) =>
    "kept" in origin && looks(old, origin.kept) === looks(next, place) ? origin.kept : -1,
  );
  if (oldPlaces.some((oldPlace, place) => oldPlace < 0 && next.reads(place))) return undefined;
  if (old.source.columns.some((_, place) => !oldPlaces.includes(place) && old.reads(place))) return undefined;
  const shaped = next.table.columns.map((_, at): ColumnOrigin => {
    const origin = origins[next.places[at] ?? -1];
    if (!origin) return { kept: old.places.length + at - next.places.length };
    return "kept" in origin ? { kept: old.places.indexOf(origin.kept) } : origin;
  });
  return shaped.some((origin) => "kept" in origin && origin.kept < 0) ? undefined : shaped;
}
