import { closest } from "fastest-levenshtein";
import * as z from "zod/mini";
import { TailraceError } from "../../change/errors.js";
import { LIFTED_TYPES } from "../../change/lifted.js";
import type { Holding } from "../../change/selection.js";
import { parseCondition } from "../../shaping/condition.js";
import { parsePath, ShapeSyntaxError } from "../../shaping/path.js";
import { hiddenPaths, type Lift, type ShapeRecipe } from "../../shaping/shape.js";
import { optionName } from "../config-file.js";
import { text, texts } from "../validate.js";

const MAX_SHAPES = 1000;
const COLUMN_NAME = /^(?!_tailrace)[a-z_]\w{0,62}$/i;

const some = texts.check(z.refine((list) => list.length > 0, { error: "a list that is not empty" }));
const liftedType = z.enum(LIFTED_TYPES);
const lift = z.union([liftedType, z.strictObject({ path: text, type: liftedType })], {
  error: `a type, or { path, type }. The types are ${LIFTED_TYPES.join(", ")}`,
});
const schema = z.strictObject({
  match: some,
  targets: z.optional(some),
  where: z.optional(z.unknown()),
  transform: z.optional(text),
  include: z.optional(some),
  exclude: z.optional(some),
  mask: z.optional(some),
  hash: z.optional(some),
  rename: z.optional(z.record(z.string(), text, { error: "a map from old paths to new" })),
  keepDeleted: z.optional(z.string({ error: "the name of a field for the time, such as deleted_at" })),
  columns: z.optional(z.record(z.string(), lift, { error: "a map from columns' names to their types" })),
});

export type CheckedShape = z.output<typeof schema>;

/** Says which shape a fault is in. */
export function inShape<T>(index: number, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ShapeSyntaxError)) throw error;
    throw new TailraceError("usage", `In shape ${index + 1}, ${error.message}.`, "Correct it in the config.");
  }
}

function checkShape(given: unknown): CheckedShape {
  if (typeof given !== "object" || given === null || Array.isArray(given))
    throw new ShapeSyntaxError("a map is expected, as in { match: shop.users, exclude: [password] }");
  const entries = Object.entries(given).map(([key, value]) => [optionName(key), value]);
  const known = Object.keys(schema.shape);
  for (const [place, [key]] of entries.entries()) {
    if (!known.includes(key))
      throw new ShapeSyntaxError(`there is no "${key}"; the nearest is "${closest(key, known)}"`);
    if (entries.findIndex(([other]) => other === key) < place) throw new ShapeSyntaxError(`${key} is set twice`);
  }
  const { data, error } = schema.safeParse(Object.fromEntries(entries));
  if (!data) throw new ShapeSyntaxError(`${error.issues[0]?.path.join(".")} must be ${error.issues[0]?.message}`);
  if (data.match.some((pattern) => pattern.includes(",")))
    throw new ShapeSyntaxError("match has a comma; write several as [a, b]");
  return data;
}

export function checkShapes(given: unknown): CheckedShape[] {
  if (Array.isArray(given) && given.length <= MAX_SHAPES)
    return given.map((shape, index) => inShape(index, () => checkShape(shape)));
  throw new TailraceError(
    "usage",
    `shapes must be a list, of up to ${MAX_SHAPES}.`,
    "Begin each with `- match: DB.NAME`.",
  );
}

function columnName(name: string): string {
  if (COLUMN_NAME.test(name)) return name;
  throw new ShapeSyntaxError(`"${name}" must be up to 63 letters, digits and underscores, and begin with no digit`);
}

function requireFitForDocuments(shape: ShapeRecipe): void {
  if ([...hiddenPaths(shape), ...shape.rename.flat(), [shape.keepDeleted]].some(([name]) => name === "_id"))
    throw new ShapeSyntaxError("_id is the key, so it cannot be excluded, masked, hashed, renamed or set");
  const names = ["_id", "doc", ...shape.columns.map(({ name }) => name.toLowerCase())];
  const twice = names.find((name, place) => names.indexOf(name) < place);
  if (twice) throw new ShapeSyntaxError(`the table would have two columns called ${twice}`);
}

export function compileShape(
  checked: CheckedShape,
  holds: Holding,
  parts: Pick<ShapeRecipe, "digest" | "transform">,
): ShapeRecipe {
  const { where, include, exclude = [], mask = [], hash = [], rename = {}, keepDeleted, columns = {} } = checked;
  const shape: ShapeRecipe = {
    ...parts,
    where: where === undefined ? undefined : parseCondition(where),
    include: include?.map(parsePath),
    exclude: exclude.map(parsePath),
    mask: mask.map(parsePath),
    hash: hash.map(parsePath),
    rename: Object.entries(rename).map(([from, to]) => [parsePath(from), parsePath(to)]),
    keepDeleted: keepDeleted === undefined ? undefined : columnName(keepDeleted),
    columns: Object.entries(columns).map(([name, given]): Lift => {
      const { path, type } = typeof given === "string" ? { path: name, type: given } : given;
      return { name: columnName(name), path: parsePath(path), type };
    }),
  };
  if (/^(true|false|yes|no|on|off)$/i.test(keepDeleted ?? ""))
    throw new ShapeSyntaxError("keepDeleted must be the name of a field for the time, such as deleted_at");
  for (const name of [...exclude, ...mask, ...hash, ...(include ?? [])]) {
    if (Object.values(rename).includes(name) && !Object.hasOwn(rename, name))
      throw new ShapeSyntaxError(`${name} is a name that rename gives, and rename comes last; use the old name`);
  }
  if (holds === "documents") requireFitForDocuments(shape);
  return shape;
}
