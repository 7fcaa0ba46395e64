import * as z from "zod/mini";
import { splitNamespace } from "../../change/change.js";
import type { Reporter } from "../../change/context.js";
import { isComment, knownOnly, misconfigured, type Values } from "./config.js";

/** One namespace or pattern that is replicated. */
export interface Inclusion {
  name: string;
  rename?: string | undefined;
  includeFields?: string[] | undefined;
  excludeFields?: string[] | undefined;
  gridfs?: boolean | undefined;
}

export interface Namespaces {
  /** In the order in which they win: exact names, then patterns. */
  included: Inclusion[];
  excluded: string[];
}

const texts = z.optional(z.array(z.string({ error: "text" }), { error: "a list" }));
const oldForm = z.object({
  include: texts,
  exclude: texts,
  gridfs: texts,
  mapping: z.optional(z.record(z.string(), z.string({ error: "text" }), { error: "an object" })),
});
const details = z.object(
  {
    rename: z.optional(z.string({ error: "text" })),
    includeFields: texts,
    excludeFields: texts,
    gridfs: z.optional(z.boolean({ error: "true or false" })),
  },
  { error: "true, false, a new name, or an object" },
);
const OLD_KEYS = Object.keys(oldForm.shape);

function checked<Output>(schema: z.ZodMiniType<Output>, value: unknown, ...path: string[]): Output {
  const { data, error } = schema.safeParse(value);
  if (data) return data;
  const { path: below = [], message } = error?.issues[0] ?? {};
  throw misconfigured(`${["namespaces", ...path, ...below].join(" > ")} must be ${message}.`);
}

const firstRepeat = (names: string[]): string | undefined =>
  names.toSorted().find((name, at, all) => name === all[at + 1]);
const stars = (name: string): number => name.split("*").length - 1;
const databaseOf = (name: string): string => splitNamespace(name)[0];

function requireName(name: string): void {
  if (!/^[^.\s]+\.\S/.test(name)) throw misconfigured(`The namespace "${name}" is not DATABASE.COLLECTION.`);
}

function requireSound({ name, rename = name, gridfs }: Inclusion, excluded: Set<string>): void {
  for (const each of [name, rename]) requireName(each);
  if (excluded.has(name)) throw misconfigured(`${name} is both included and excluded.`);
  if (stars(name) > 1) throw misconfigured(`The namespace ${name} has more than one *.`);
  if (stars(name) !== stars(rename) || stars(databaseOf(name)) !== stars(databaseOf(rename)))
    throw misconfigured(`${name} cannot become ${rename}: both need a * in the same part, or neither.`);
  if (gridfs && rename !== name) throw misconfigured(`The GridFS bucket ${name} cannot be renamed.`);
  if (/^(admin|config|local)\./.test(name))
    throw misconfigured(`The namespace ${name} cannot be replicated: its database is the server's own.`, "Remove it.");
}

function requireApart(included: Inclusion[]): void {
  const merged = firstRepeat(included.map(({ name, rename }) => rename ?? name));
  if (merged) throw misconfigured(`Two namespaces would both be written to ${merged}.`);
  const sources = new Map<string, string>();
  for (const { name, rename = name } of included) {
    const [from, to] = [databaseOf(name), databaseOf(rename)];
    const other = sources.get(to) ?? from;
    if (other !== from) throw misconfigured(`The databases ${other} and ${from} would both be written to ${to}.`);
    sources.set(to, from);
  }
}

/** Reads both forms of `namespaces`. The flags arrive as the old form's keys, and add to the new form's entries. */
export function readNamespaces(given: Values, reporter: Reporter): Namespaces {
  const lists = checked(oldForm, Object.fromEntries(OLD_KEYS.map((key) => [key, given[key] ?? undefined])));
  const { include = [], exclude = [], gridfs = [], mapping = {} } = lists;
  const repeated = [include, exclude, gridfs].map(firstRepeat).find(Boolean);
  if (repeated) throw misconfigured(`The namespace ${repeated} is listed twice.`);
  const included = new Map<string, Inclusion>();
  const excluded = new Set(exclude);
  const add = (inclusion: Inclusion): unknown =>
    included.set(inclusion.name, { ...included.get(inclusion.name), ...inclusion });
  for (const [name, value] of Object.entries(given)) {
    if (OLD_KEYS.includes(name) || (isComment(name) && !name.includes("."))) continue;
    requireName(name);
    if (value === false) excluded.add(name);
    else if (typeof value === "string") add({ name, rename: value });
    else {
      const known = knownOnly(value === true ? {} : value, Object.keys(details.shape), `${name} > `, reporter);
      add({ name, ...checked(details, known, name) });
    }
  }
  for (const name of include) add({ name });
  for (const [name, rename] of Object.entries(mapping)) add({ name, rename });
  for (const name of gridfs) add({ name, gridfs: true });
  // Only the order of patterns means anything.
  const names = [...included.keys()];
  const ordered = [...names.filter((name) => !stars(name)).sort(), ...names.filter(stars)];
  const all = ordered.map((name) => included.get(name) as Inclusion);
  for (const name of excluded) requireName(name);
  for (const inclusion of all) requireSound(inclusion, excluded);
  requireApart(all);
  return { included: all, excluded: [...excluded].sort() };
}
