import { splitNamespace } from "../../change/change.js";
import type { Reporter } from "../../change/context.js";
import type { ShapeConfig, SyncConfig } from "../options.js";
import { type ConnectorConfig, misconfigured } from "./config.js";
import type { Inclusion, Namespaces } from "./namespaces.js";

/** Stored code, and the collections that `$out` and a rename across databases fill, whose ids would collide. */
const NEVER = ["*.system.js", "*.tmp.agg_out.*", "*.tmp*.renameCollection"];
/** The same for `convertToCapped`. It is kept apart, since the others are part of each stored pipeline's name. */
export const BEING_CAPPED = patternOf("*.tmp*.convertToCapped.*");

/** To mongo-connector, a `*` in a database's name stands for no dot. */
function patternOf(name: string): string {
  const [database, collection] = splitNamespace(name);
  return `${database.replaceAll("*", "[^.]*")}.${collection}`;
}

function bucketsOf(included: Inclusion[]): string[] {
  return included.flatMap(({ name, gridfs }) => (gridfs ? [`${name}.files`, `${name}.chunks`].map(patternOf) : []));
}

/** The first rule that matches applies, so a name that stays needs one too, if a pattern after it renames. */
function renames(included: Inclusion[]): string[] {
  const isRenamed = ({ name, rename = name }: Inclusion): boolean => rename !== name;
  const lastPattern = included.findLastIndex((each) => isRenamed(each) && each.name.includes("*"));
  return [
    ...(lastPattern < 0 ? [] : bucketsOf(included).map((pattern) => `${pattern}=${pattern}`)),
    ...included
      .filter((each, place) => place < lastPattern || isRenamed(each))
      .map(({ name, rename = name }) => `${patternOf(name)}=${rename}`),
  ];
}

function shapeOf(match: string, kept: string[], dropped: string[], reporter: Reporter): ShapeConfig {
  if (kept.length > 0 && dropped.length > 0)
    throw misconfigured(`${match} has both fields to keep and fields to exclude.`, "Give it only one kind.");
  if (dropped.includes("_id")) reporter.warn("_id cannot be excluded, and is kept.");
  const exclude = [...new Set(dropped)].filter((path) => path !== "_id");
  return { match, ...(kept.length > 0 && { include: [...new Set(kept)] }), ...(exclude.length > 0 && { exclude }) };
}

function shapes(config: ConnectorConfig, included: Inclusion[], reporter: Reporter): ShapeConfig[] {
  const { fields = [], exclude_fields: dropped = [] } = config;
  if (included.length === 0 && fields.length > 0 && dropped.length > 0)
    reporter.warn("Both fields and exclude_fields are set. Only fields counts.");
  const buckets = bucketsOf(included);
  const all = included.map(({ name, includeFields = [], excludeFields = [] }) =>
    shapeOf(patternOf(name), [...fields, ...includeFields], [...dropped, ...excludeFields], reporter),
  );
  if (included.length === 0) all.push(shapeOf("*", fields, fields.length > 0 ? [] : dropped, reporter));
  // One that does nothing matters only where it keeps a later pattern from applying.
  const isActive = ({ include, exclude }: ShapeConfig): boolean => Boolean(include ?? exclude);
  const lastPattern = all.findLastIndex((shape) => isActive(shape) && shape.match.includes("*"));
  const needed = all.filter((shape, place) => place < lastPattern || isActive(shape));
  return lastPattern >= 0 && buckets.length > 0 ? [{ match: buckets }, ...needed] : needed;
}

/** Which namespaces and fields are replicated, and under what names, as `sync` says it. */
export function selectionOf(
  config: ConnectorConfig,
  { included, excluded }: Namespaces,
  reporter: Reporter,
): Pick<SyncConfig, "include" | "exclude" | "rename" | "shapes"> {
  // A bucket's own name is that of no collection, and would be warned of.
  const named = included.filter(({ name, gridfs }) => !gridfs || name.includes("*"));
  const lists = {
    include: [...named.map(({ name }) => patternOf(name)), ...bucketsOf(included)],
    exclude: [...excluded, ...NEVER].map(patternOf),
    rename: renames(included),
    shapes: shapes(config, included, reporter),
  };
  return Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0));
}
