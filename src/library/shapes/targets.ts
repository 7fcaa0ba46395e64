import { createHash, createHmac, scryptSync } from "node:crypto";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { Reporter } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { Holding } from "../../change/selection.js";
import { importUserModule } from "../../drivers/user-code.js";
import { ShapeSyntaxError } from "../../shaping/path.js";
import { hidesData, type ShapeRecipe, type Transform } from "../../shaping/shape.js";
import { type Rule, Shapes } from "../../shaping/shapes.js";
import { ShapedTarget } from "../../shaping/target.js";
import { type TargetConnector, targetConnector } from "../adapters.js";
import { schemeOf } from "../address.js";
import { type CheckedShape, checkShapes, compileShape, inShape } from "./config.js";

const MIN_KEY_LENGTH = 16;
const SQL_SCHEME = /^(sqlite|postgres|postgresql|mysql|mariadb)$/;
/** A search engine takes no patch, and Kafka would send it with the document as the source has it, unshaped. */
const UNPATCHED_SCHEME = /\+https?$|^kafka$/;

export interface ShapingOptions {
  shapes: unknown;
  hashKey?: string | undefined;
  /** The pipeline's. */
  name: string;
  holds: Holding;
  reporter: Reporter;
}

interface LoadedRule extends Rule {
  targets: TargetConnector[];
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}

function requireKey(key: string | undefined): string {
  if (key && key.length >= MIN_KEY_LENGTH) return key;
  throw new TailraceError(
    "usage",
    `A shape hashes fields, which needs a hashKey: text of ${MIN_KEY_LENGTH} characters or more.`,
    "Add `hashKey: ${HASH_KEY}` at the top of the config, and keep that value secret and unchanged.",
  );
}

async function loadTransform(label: string): Promise<{ transform: ShapeRecipe["transform"]; code: string }> {
  const run = (await importUserModule(resolve(label))).default as Transform;
  if (typeof run !== "function") {
    const remedy = "Write `export default function (record) { return record; }`.";
    throw new TailraceError("usage", `The transform ${label} has no function as its default export.`, remedy);
  }
  // A checkout on another system may end its lines otherwise.
  return { transform: { label, run }, code: sha256((await readFile(label, "utf8")).replaceAll("\r\n", "\n")) };
}

function requireAble({ label }: TargetConnector, { columns, keepDeleted }: ShapeRecipe): void {
  const scheme = schemeOf(label) ?? "";
  const remedy = 'give the shape a list of "targets" without it';
  if (columns.length > 0 && !SQL_SCHEME.test(scheme))
    throw new ShapeSyntaxError(`columns are for SQL targets, and ${label} is none; ${remedy}`);
  if (keepDeleted && UNPATCHED_SCHEME.test(scheme))
    throw new ShapeSyntaxError(`keepDeleted marks a stored document, which ${label} cannot do; ${remedy}`);
}

function chosen(names: string[] | undefined, targets: TargetConnector[]): TargetConnector[] {
  return (
    names?.map(targetConnector).map(({ place, label }) => {
      const found = targets.find((target) => target.place === place);
      if (found) return found;
      throw new ShapeSyntaxError(`${label} is not one of this sync's targets`);
    }) ?? targets
  );
}

async function loadRule(
  checked: CheckedShape,
  index: number,
  all: TargetConnector[],
  { holds, hashKey }: ShapingOptions,
  keyPrint: string | undefined,
): Promise<LoadedRule> {
  const { match, targets: names, ...work } = checked;
  const key = work.hash ? requireKey(hashKey) : "";
  const { transform, code } = work.transform ? await loadTransform(work.transform) : {};
  const digest = (value: string | Buffer): string => createHmac("sha256", key).update(value).digest("hex");
  return inShape(index, () => {
    const targets = chosen(names, all);
    const shape = compileShape(checked, holds, { digest, transform });
    for (const target of holds === "documents" ? targets : []) requireAble(target, shape);
    const isIdle = Object.values(work).every((value) => value === undefined);
    if (isIdle) return { match, targets, shape: undefined };
    const identity = { ...work, transform: transform && true, key: work.hash && keyPrint };
    return { match, targets, shape, code, hides: hidesData(shape), print: sha256(JSON.stringify(identity, canonical)) };
  });
}

/** Maps in the order of their keys, but for those whose order shows in the target. */
function canonical(name: string, value: unknown): unknown {
  if (typeof value === "bigint") return { bigint: String(value) };
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const entries = Object.entries(value);
  return Object.fromEntries(
    name === "rename" || name === "columns" ? entries : entries.sort(([a], [b]) => (a < b ? -1 : 1)),
  );
}

/** The same targets, each behind the shapes that are meant for it. One that has none is left as it is. */
export async function withShapes(targets: TargetConnector[], options: ShapingOptions): Promise<TargetConnector[]> {
  const { reporter, hashKey, name } = options;
  // It goes into what is stored, so guessing the key from it must be slow.
  const keyPrint = hashKey && scryptSync(hashKey, name, 16).toString("hex");
  const loaded: LoadedRule[] = [];
  for (const [index, shape] of checkShapes(options.shapes).entries())
    loaded.push(await loadRule(shape, index, targets, options, keyPrint));
  return targets.map((target): TargetConnector => {
    const rules = loaded.filter((rule) => rule.targets.includes(target));
    if (!rules.some(({ shape }) => shape)) return target;
    const shapes = new Shapes(rules, reporter);
    return {
      ...target,
      shaping: shapes,
      async connect(context) {
        const inner = await target.connect({ ...context, liftedColumns: (ns) => shapes.liftedColumns(ns) });
        return new ShapedTarget(inner, shapes, reporter);
      },
    };
  });
}
