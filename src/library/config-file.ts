import { readFile, stat } from "node:fs/promises";
import { type Document, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type { Reporter } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import { fileFailure } from "../drivers/disk.js";
import { textOf } from "../drivers/small-file.js";
import { expand } from "./address.js";
import { requireNoFence } from "./pasted.js";

type Warner = Pick<Reporter, "warn">;

const MAX_CONFIG_BYTES = 1024 * 1024;
const MAX_DEPTH = 32;
/** Addresses are filled in at each connection, so that a changed password file is read again. */
const ADDRESS_KEYS = new Set(["source", "targets", "schema", "shadow"]);

function expandAll(value: unknown, path: string, depth = 0): unknown {
  if (typeof value === "string") return expand(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_DEPTH)
    throw new TailraceError("usage", `${path} is nested more than ${MAX_DEPTH} deep.`, "Flatten it.");
  if (Array.isArray(value)) return value.map((item) => expandAll(item, path, depth + 1));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [expand(key), expandAll(item, path, depth + 1)]),
  );
}

/** A key may be spelled as its flag is. */
export function optionName(key: string): string {
  const name = key.replace(/(?<=[a-z])[-_]([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return name === "target" ? "targets" : name;
}

export async function readText(path: string, what = "config file"): Promise<string> {
  let bytes: Buffer | undefined;
  try {
    if ((await stat(path)).size <= MAX_CONFIG_BYTES) bytes = await readFile(path);
  } catch (error) {
    throw fileFailure(error, `the ${what} ${path}`);
  }
  if (!bytes)
    throw new TailraceError("usage", `The ${what} ${path} is over 1 MiB.`, "Check that it is the right file.");
  return textOf(bytes, path, what);
}

/** Only an integer that a number would round stays a bigint. */
function exactNumber(_key: unknown, value: unknown): unknown {
  return typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** Where a no-break space stands for a space. YAML would make it part of a key or a value, at times with no error. */
function noBreakSpaceIn(document: Document, text: string): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Scalar(_, { type, range }) {
      if (type !== "PLAIN" || !range) return;
      const found = text.slice(range[0], range[1]).search(/(?<=^|^-|:)\u00a0|\u00a0$/m);
      if (found >= 0) offset ??= range[0] + found;
    },
  });
  return offset;
}

/** The library's own check takes quadratic time. */
function repeatedKeyIn(document: Document): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map((item) => item.key).filter(isScalar)) {
        if (seen.has(key.value)) offset ??= key.range?.[0];
        seen.add(key.value);
      }
    },
  });
  return offset;
}

/** Such text looks like the data's and does not match it. It is kept, since the data may be spelled so too. */
export function warnOfSeparateAccent(text: string, path: string, line: number, reporter: Warner): void {
  // Normalizing takes quadratic time in a run of marks.
  const short = text.replace(/(\p{M}{30})\p{M}+/gu, "$1");
  if (short !== short.normalize())
    reporter.warn(`${path} line ${line} has an accent as a separate character. Names and values match byte for byte.`);
}

function parse(saved: string, path: string, reporter: Warner | undefined): unknown {
  // YAML allows CR alone, and the library does not.
  const text = saved.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  // The library's own messages quote the line, which may hold a password.
  const document = parseDocument(text, {
    lineCounter,
    intAsBigInt: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "silent",
  });
  const [problem] = [...document.errors, ...document.warnings];
  const remedy = "Correct it. In YAML, put quotes around a value that begins with * or holds ': ' or ' #'.";
  const refusal = (offset: number, fault: string, next: string): TailraceError => {
    const { line, col } = lineCounter.linePos(offset);
    return new TailraceError("usage", `${path} line ${line}, column ${col}, ${fault}.`, next);
  };
  if (problem) requireNoFence(text, path);
  const space = text.includes("\u00a0") ? noBreakSpaceIn(document, text) : undefined;
  if (space !== undefined) throw refusal(space, "has a no-break space", "Type a plain space in its place.");
  const comment = problem ? text.search(/^[ \t]*\/[/*]/m) : -1;
  if (comment >= 0) throw refusal(comment, "has a comment as in JavaScript", "Remove it, or begin it with #.");
  if (problem)
    throw refusal(problem.pos[0], `is not YAML or JSON: ${problem.code.toLowerCase().replaceAll("_", " ")}`, remedy);
  const repeat = repeatedKeyIn(document);
  if (repeat !== undefined) throw refusal(repeat, "has a duplicate key", "Keep one.");
  visit(document, {
    Scalar(_, { value, range }) {
      if (reporter && range && typeof value === "string")
        warnOfSeparateAccent(value, path, lineCounter.linePos(range[0]).line, reporter);
    },
  });
  try {
    return document.toJS({ reviver: exactNumber });
  } catch {
    throw new TailraceError("usage", `${path} has a value that begins with *, which YAML takes for an alias.`, remedy);
  }
}

function parseShallow(text: string, path: string, reporter: Warner | undefined): unknown {
  try {
    return parse(text, path, reporter);
  } catch (error) {
    // The library has no limit but the stack.
    if (!(error instanceof RangeError)) throw error;
    throw new TailraceError(
      "usage",
      `${path} is not YAML or JSON that can be read: it is nested too deeply.`,
      "Flatten it.",
    );
  }
}

/** The options in a YAML or JSON file. They are checked later, together with the flags. */
export async function readConfigFile(path: string, reporter?: Warner): Promise<Record<string, unknown>> {
  const config = parseShallow(await readText(path), path, reporter) ?? {};
  if (typeof config !== "object" || Array.isArray(config)) {
    throw new TailraceError(
      "usage",
      `${path} is not a map of options.`,
      "Write one on each line, as in `source: mongodb://…`.",
    );
  }
  const options = new Map<string, unknown>();
  for (const [key, value] of Object.entries(config)) {
    const name = optionName(key);
    if (options.has(name)) throw new TailraceError("usage", `${path} sets ${name} twice.`, "Keep one.");
    options.set(name, ADDRESS_KEYS.has(name) ? value : expandAll(value, path));
  }
  return Object.fromEntries(options);
}
