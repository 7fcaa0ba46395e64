import { stringEnd, unquoted } from "./text.js";

/** JSON in which a scalar is its own text, so that no number loses a digit. */
export type JsonTree = string | JsonTree[] | Map<string, JsonTree>;

const SCALAR = /[-+.\w]+/y;
/** Beyond what any store takes. */
const MAX_DEPTH = 1000;

class TreeReader {
  private at = 0;

  constructor(private readonly json: string) {}

  private peek(): string | undefined {
    while (this.json.charCodeAt(this.at) <= 32) this.at++;
    return this.json[this.at];
  }

  private takeUpTo(end: number): string {
    const text = this.json.slice(this.at, end);
    this.at = end;
    return text;
  }

  private scalar(): string {
    SCALAR.lastIndex = this.at;
    if (!SCALAR.test(this.json)) throw new SyntaxError("not JSON");
    return this.takeUpTo(SCALAR.lastIndex);
  }

  private quoted(): string {
    const end = this.peek() === '"' ? stringEnd(this.json, this.at) : this.json.length;
    if (end >= this.json.length) throw new SyntaxError("not JSON");
    return this.takeUpTo(end + 1);
  }

  private pass(mark: string): void {
    if (this.peek() !== mark) throw new SyntaxError("not JSON");
    this.at++;
  }

  whole(): JsonTree {
    const tree = this.value();
    if (this.peek() !== undefined) throw new SyntaxError("not JSON");
    return tree;
  }

  private string(): string {
    const quoted = this.quoted();
    // It throws at a wrong escape.
    if (quoted.includes("\\")) JSON.parse(quoted);
    return quoted;
  }

  private value(depth = 0): JsonTree {
    const first = this.peek();
    if (first !== "{" && first !== "[") return first === '"' ? this.string() : this.scalar();
    if (depth >= MAX_DEPTH) throw new SyntaxError("nested too deeply");
    const [tree, closer] = first === "[" ? [[] as JsonTree[], "]"] : [new Map<string, JsonTree>(), "}"];
    this.at++;
    for (let isFirst = true; this.peek() !== closer; isFirst = false) {
      if (!isFirst) this.pass(",");
      if (Array.isArray(tree)) tree.push(this.value(depth + 1));
      else {
        const name = unquoted(this.quoted());
        this.pass(":");
        tree.set(name, this.value(depth + 1));
      }
    }
    this.at++;
    return tree;
  }
}

/** Nothing for text that is not JSON. */
export function readTree(json: string): JsonTree | undefined {
  try {
    return new TreeReader(json).whole();
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
