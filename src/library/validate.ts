import { closest, distance } from "fastest-levenshtein";
import * as z from "zod/mini";
import { WAYS_TO_READ } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import { type PositionSpec, parsePosition } from "../change/position.js";
import { parseBytes, parseDuration, parseRate } from "../change/units.js";
import { parseAddress, withoutSecrets } from "./address.js";

const asList = <Item>(value: Item | Item[]): Item[] => (Array.isArray(value) ? value : [value]);

export function converted<Input, Output>(
  schema: z.ZodMiniType<Input>,
  convert: (value: Input) => Output,
): z.ZodMiniType<Output> {
  return z.pipe(schema, z.transform(convert));
}

function oneOrMany<Item>(item: z.ZodMiniType<Item>, error: string): z.ZodMiniType<Item[]> {
  return converted(z.union([item, z.array(item)], { error }), asList);
}

export function count(max: number): z.ZodMiniType<number> {
  const error = `a whole number from 1 to ${max}`;
  const digits = converted(z.string().check(z.regex(/^\s*\d+\s*$/, { error })), Number);
  return z
    .union([z.number(), digits], { error })
    .check(z.refine((value) => Number.isInteger(value) && value >= 1 && value <= max, { error }));
}

export const text = converted(
  z.union([z.string().check(z.minLength(1, { error: "text that is not empty" })), z.int()], { error: "text" }),
  String,
);
export const texts = oneOrMany(
  converted(text, (value) => value.trim()),
  "text, or a list of texts",
);
export const flag = z.union([z.boolean(), z.stringbool()], { error: "true or false" });
export const duration = converted(text, parseDuration);
export const position: z.ZodMiniType<PositionSpec> = converted(
  z.union([z.date(), text], { error: "a position" }),
  (value) => (value instanceof Date ? { kind: "time", time: value.getTime() } : parsePosition(value)),
);
export const callback = z.custom<(value: unknown) => void>((value) => typeof value === "function", {
  error: "a function",
});
const renameMap = converted(z.record(z.string(), text), (map) => Object.entries(map).map((pair) => pair.join("=")));
const OPERATIONS = ["insert", "update", "replace", "delete", "ddl", "statement"] as const;

export const common = {
  source: z.optional(texts),
  include: z._default(texts, []),
  exclude: z._default(texts, []),
  from: z.optional(position),
  until: z.optional(position),
  timeout: z._default(
    duration.check(z.refine((wait) => wait >= 2000 && wait <= 86_400_000, { error: "from 2s to 1d" })),
    30_000,
  ),
  retryFor: z._default(duration, 24 * 3600_000),
  schema: z.optional(converted(text, parseAddress)),
  serverId: z.optional(count(2 ** 32 - 1)),
  read: z.optional(z.enum(WAYS_TO_READ, { error: "oplog, change-stream or auto" })),
  signal: z.optional(z.instanceof(AbortSignal, { error: "an AbortSignal" })),
  onNotice: z.optional(callback),
};

const syncSchema = z.strictObject({
  ...common,
  targets: z._default(texts, []),
  state: z._default(text, ".tailrace"),
  name: z._default(text.check(z.regex(/^\P{Cc}{1,100}$/u, { error: "up to 100 characters, on one line" })), "default"),
  once: z._default(flag, false),
  standby: z._default(flag, false),
  rename: z._default(z.union([texts, renameMap], { error: "FROM=TO, a list of those, or a map" }), []),
  overlapUntil: z.optional(position),
  excludeTransaction: z._default(texts, []),
  delay: z.optional(duration),
  relay: z.optional(converted(text, parseBytes)),
  shadow: z.optional(text),
  resync: z._default(z.union([flag, texts], { error: "true, false, or patterns" }), false),
  resyncId: z.optional(text),
  onDrift: z._default(z.enum(["stop", "repair"], { error: "stop or repair" }), "stop"),
  onReject: z._default(z.enum(["stop", "record"], { error: "stop or record" }), "stop"),
  onError: z._default(z.enum(["exit", "hold"], { error: "exit or hold" }), "exit"),
  http: z.optional(text),
  logFormat: z._default(z.enum(["text", "json"], { error: "text or json" }), "text"),
  retryRejects: z._default(flag, false),
  lock: z.optional(z.enum(["global", "table", "none"], { error: "global, table or none" })),
  shapes: z.optional(z.unknown()),
  hashKey: z.optional(text),
  maxRate: z.optional(converted(text, parseRate)),
  readers: z._default(count(64), 4),
  writers: z._default(count(64), 4),
  batchOps: z.optional(count(1_000_000)),
  batchBytes: z._default(converted(text, parseBytes), 16_000_000),
  onProgress: z.optional(callback),
});

export const readSchema = z.strictObject({
  ...common,
  follow: z._default(flag, false),
  op: z._default(oneOrMany(z.enum(OPERATIONS), `one or more of ${OPERATIONS.join(", ")}`), []),
  key: z._default(texts, []),
});

export type WithSource<Options> = Omit<Options, "source"> & { source: string[] };
export type CheckedSync = Omit<WithSource<z.output<typeof syncSchema>>, "resync"> & {
  resync: boolean;
  /** The patterns that a resync is limited to. */
  resyncOnly: string[] | undefined;
};
export type CheckedRead = WithSource<z.output<typeof readSchema>>;

function asFlag(key: string): string {
  return ["source", "targets", "hashKey"].includes(key)
    ? key
    : `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function checkOptions<Output extends { source?: string[] | undefined }>(
  schema: z.ZodMiniType<Output> & { shape: object },
  options: unknown,
): WithSource<Output> {
  const result = schema.safeParse(options);
  const issue = result.error?.issues.find(({ code }) => code === "unrecognized_keys") ?? result.error?.issues[0];
  if (issue?.code === "unrecognized_keys") {
    const key = issue.keys[0] as string;
    const known = Object.keys(schema.shape).filter((name) => !/^(signal|onNotice|onProgress)$/.test(name));
    const likely = closest(key, known);
    const remedy = distance(key, likely) <= 3 ? `Did you mean "${likely}"?` : `The options are ${known.join(", ")}.`;
    throw new TailraceError("usage", `There is no option "${withoutSecrets(key)}".`, remedy);
  }
  if (issue) {
    const name = issue.path[0] === undefined ? "The options" : asFlag(String(issue.path[0]));
    throw new TailraceError(
      "usage",
      `${name} must be ${issue.path.length > 0 ? issue.message : "an object"}.`,
      "Correct the value.",
    );
  }
  if (result.data?.source?.length) return result.data as WithSource<Output>;
  throw new TailraceError(
    "usage",
    "No source is given.",
    "Give a mongodb:// or mysql:// address, or an oplog or binlog file.",
  );
}

export function checkSyncOptions(options: unknown): CheckedSync {
  const checked = checkOptions(syncSchema, options);
  const resyncOnly = Array.isArray(checked.resync) && checked.resync.length > 0 ? checked.resync : undefined;
  return {
    ...checked,
    resync: checked.resync === true || resyncOnly !== undefined || checked.resyncId !== undefined,
    resyncOnly,
  };
}

export function checkReadOptions(options: unknown): CheckedRead {
  return checkOptions(readSchema, options);
}
