import { BUCKETS_PREFIX, logicalNamespace, splitNamespace } from "./change.js";
import type { Reporter } from "./context.js";
import { TailraceError } from "./errors.js";

export interface SelectionRules {
  include: string[];
  exclude: string[];
  /** Each is `FROM=TO`. The first that matches applies. */
  rename: string[];
}

/** What a source holds: MongoDB's documents, or MySQL's tables. */
export type Holding = "documents" | "tables";

const SYSTEM_DATABASES: Record<Holding, string[]> = {
  documents: ["admin", "config", "local"],
  tables: ["mysql", "sys", "information_schema", "performance_schema"],
};
const CACHE_SIZE = 50_000;

/** Before a `*`, it keeps that from standing for a dot. */
export const NO_DOTS = "[^.]";
/** Stands for text that may hold a dot. No name has this character. */
const ANY_TEXT = "\0";

/**
 * A pattern over `database.name`, where `*` stands for any text, and `[^.]*` for any without a dot. A bare word means
 * a whole database.
 */
class Glob {
  readonly parts: string[];
  private readonly isDotless: boolean[];

  constructor(readonly text: string) {
    const parts = (/[.*]/.test(text) ? text : `${text}.*`).split("*");
    this.isDotless = parts.slice(0, -1).map((part) => part.endsWith(NO_DOTS));
    this.parts = parts.map((part, index) => (this.isDotless[index] ? part.slice(0, -NO_DOTS.length) : part));
  }

  /** A text that another pattern matches only if it matches all that this one does. */
  get sample(): string {
    return this.fill(this.isDotless.map((isDotless) => (isDotless ? "*" : ANY_TEXT)));
  }

  /** The text that each `*` stood for. Each takes as little as it can, so there is no backtracking. */
  match(ns: string): string[] | undefined {
    const [head = "", ...rest] = this.parts;
    if (!ns.startsWith(head) || (rest.length === 0 && ns !== head)) return undefined;
    const captures: string[] = [];
    let at = head.length;
    for (const [index, part] of rest.entries()) {
      const found = index < rest.length - 1 ? ns.indexOf(part, at) : ns.length - part.length;
      if (found < at || !ns.startsWith(part, found)) return undefined;
      const capture = ns.slice(at, found);
      if (this.isDotless[index] && (capture.includes(".") || capture.includes(ANY_TEXT))) return undefined;
      captures.push(capture);
      at = found + part.length;
    }
    return captures;
  }

  fill(captures: string[]): string {
    return this.parts.map((part, index) => (index === 0 ? part : captures[index - 1] + part)).join("");
  }

  mayMatchIn(database: string): boolean {
    const head = this.parts[0] ?? "";
    return head.startsWith(`${database}.`) || (this.parts.length > 1 && `${database}.`.startsWith(head));
  }

  matchesAllIn(database: string): boolean {
    return this.parts.at(-1) === "" && !this.isDotless.at(-1) && this.match(`${database}.`) !== undefined;
  }
}

function parseRename(rule: string): [from: Glob, to: Glob] {
  const sides = rule.split("=").map((side) => side.trim());
  const [from, to] = sides.map((side) => new Glob(side));
  if (sides.length === 2 && from?.text && to?.text && from.parts.length === to.parts.length) return [from, to];
  throw new TailraceError(
    "usage",
    `--rename "${rule}" is not FROM=TO with as many * on each side.`,
    "Write it as in 'shop.*=store.*' or shop.carts=shop.baskets.",
  );
}

/** Tailrace's own records, in a database that is also a target. */
function isBookkeeping(ns: string): boolean {
  return splitNamespace(ns).some((part) => part.startsWith("_tailrace"));
}

/** Which namespaces are replicated, and under what names. */
export class Selection {
  private readonly include: Glob[];
  private readonly exclude: Glob[];
  private readonly rename: [Glob, Glob][];
  private readonly used = new Set<Glob>();
  private readonly verdicts = new Map<string, boolean>();
  /** Whether any user's namespace has been asked about. If none has, the source is empty. */
  sawAny = false;

  /** With `allowSystem`, an include pattern can reach the system's databases and Tailrace's own. */
  constructor(
    readonly rules: SelectionRules,
    private readonly allowSystem = false,
    private readonly holds: Holding = "documents",
  ) {
    this.include = rules.include.map((text) => new Glob(text));
    this.exclude = rules.exclude.map((text) => new Glob(text));
    this.rename = rules.rename.map(parseRename);
  }

  /** Whether a namespace is selected, or for a bare database name, whether anything in it may be. */
  has(ns: string): boolean {
    let verdict = this.verdicts.get(ns);
    if (verdict === undefined) {
      if (this.verdicts.size >= CACHE_SIZE) this.verdicts.clear();
      verdict = this.judge(ns);
      this.verdicts.set(ns, verdict);
    }
    return verdict;
  }

  private judge(ns: string): boolean {
    const [database, name] = splitNamespace(ns);
    const isSystem = SYSTEM_DATABASES[this.holds].includes(database) || isBookkeeping(ns);
    if (isSystem && !(this.allowSystem && this.include.length > 0)) return false;
    this.sawAny = true;
    if (!name) {
      if (this.exclude.some((glob) => glob.matchesAllIn(database))) return false;
      return this.include.length === 0 || this.include.some((glob) => glob.mayMatchIn(database));
    }
    const logical = logicalNamespace(ns);
    const matches = (glob: Glob): boolean => Boolean(glob.match(logical) ?? glob.match(ns));
    if (this.exclude.some(matches)) return false;
    const including = this.include.filter(matches);
    for (const glob of including) this.used.add(glob);
    return this.include.length === 0 || including.length > 0;
  }

  /** The only databases that can be selected, if every include pattern spells its own out. */
  namedDatabases(): string[] | undefined {
    const heads = this.include.map(({ parts: [head = ""] }) => head);
    if (heads.length === 0 || !heads.every((head) => /^[^./\\ "$]{1,63}\./.test(head))) return undefined;
    return [...new Set(heads.map((head) => splitNamespace(head)[0]))];
  }

  /** The include patterns that have selected nothing so far. */
  unusedIncludes(): string[] {
    return this.include.filter((glob) => !this.used.has(glob)).map((glob) => glob.text);
  }

  /** A namespace's name in the targets. */
  target(ns: string): string {
    const logical = logicalNamespace(ns);
    const renamed = this.renamed(logical);
    if (renamed === logical) return ns;
    const [database, name] = splitNamespace(renamed);
    if (!database || !name || SYSTEM_DATABASES[this.holds].includes(database) || isBookkeeping(renamed)) {
      throw new TailraceError(
        "usage",
        `--rename turns ${logical} into "${renamed}", which is not a name for users' data.`,
        `Rename it to DATABASE.NAME, outside ${SYSTEM_DATABASES[this.holds].join(", ")} and _tailrace.`,
      );
    }
    return logical === ns ? renamed : `${database}.${BUCKETS_PREFIX}${name}`;
  }

  /** A database's name in the targets, for rules that rename all of it. */
  targetDatabase(database: string): string {
    return splitNamespace(this.renamed(`${database}.`))[0];
  }

  /** Either of those, by whether the name has a dot. */
  targetOfAny(ns: string): string {
    return ns.includes(".") ? this.target(ns) : this.targetDatabase(ns);
  }

  private renamed(ns: string): string {
    for (const [from, to] of this.rename) {
      const captures = from.match(ns);
      if (captures) return to.fill(captures);
    }
    return ns;
  }

  /** Whether the rules alone show that this selects nothing more than `earlier` did, under the same names. */
  isWithin(earlier: SelectionRules): boolean {
    const { include, exclude, rename } = this.rules;
    const wasIncluded = (text: string): boolean =>
      earlier.include.some((old) => new Glob(old).match(new Glob(text).sample));
    return (
      rename.join("\n") === earlier.rename.join("\n") &&
      earlier.exclude.every((text) => exclude.includes(text)) &&
      (earlier.include.length === 0 || (include.length > 0 ? include : ["*"]).every(wasIncluded))
    );
  }
}

export function warnOfUnusedIncludes(selection: Selection, reporter: Reporter): void {
  for (const pattern of selection.unusedIncludes()) {
    reporter.warn(`--include '${pattern}' selects nothing so far. Patterns match DATABASE.NAME, and case counts.`);
  }
}
