import type { NameSpan } from "../../../change/rows/statement.js";
import { tableNamespace } from "../../../change/rows/table.js";
import { displayText } from "../../binlog/charsets.js";
import { Lexer, NotUnderstood, type Token } from "./lexer.js";
import type { Settings } from "./settings.js";

/** Parentheses may nest this deep. Servers run out of stack long before. */
export const MAX_NESTING = 10_000;
/** Servers allow 64 characters in most names, and 256 in an alias. */
const LONGEST_NAME = 1024;

/** A place in a statement's tokens, with the small rules that all of the grammar shares. */
export class Reader {
  /** The names of databases, tables and programs that have been read. */
  readonly names: NameSpan[] = [];
  /** Where the last token that was taken ends, not counting a `;`. */
  end = 0;
  private readonly lexer: Lexer;
  private readonly ahead: Token[] = [];

  constructor(
    readonly bytes: Buffer,
    readonly settings: Settings,
  ) {
    this.lexer = new Lexer(bytes, settings);
  }

  peek(distance = 0): Token {
    while (this.ahead.length <= distance) this.ahead.push(this.lexer.next());
    return this.ahead[distance] as Token;
  }

  take(): Token {
    const token = this.ahead.shift() ?? this.lexer.next();
    if (token.kind !== "end" && token.key !== ";") this.end = token.end;
    return token;
  }

  get isAtEnd(): boolean {
    return this.peek().kind === "end" || this.peek().key === ";";
  }

  /** Whether these keywords or symbols come next. */
  sees(...keys: string[]): boolean {
    return keys.every((key, distance) => this.peek(distance).key === key);
  }

  seesAny(...keys: string[]): boolean {
    return keys.includes(this.peek().key);
  }

  seesName(distance = 0): boolean {
    const { kind } = this.peek(distance);
    return kind === "word" || kind === "name";
  }

  accept(...keys: string[]): boolean {
    if (!this.sees(...keys)) return false;
    for (const _ of keys) this.take();
    return true;
  }

  acceptAny<Key extends string>(...keys: Key[]): Key | undefined {
    return this.seesAny(...keys) ? (this.take().key as Key) : undefined;
  }

  expect(...keys: string[]): void {
    if (!this.accept(...keys)) this.fail(keys.join(" "));
  }

  expectEnd(): void {
    if (!this.isAtEnd) this.fail("the end");
  }

  fail(expected: string): never {
    const { kind, start, end } = this.peek();
    const found = kind === "end" ? "the end" : JSON.stringify(this.source(start, Math.min(end, start + 40)));
    throw new NotUnderstood(`expected ${expected} at byte ${start}, and found ${found}`);
  }

  source(start: number, end = this.end): string {
    return this.decode(this.bytes.subarray(start, end));
  }

  private decode(bytes: Buffer): string {
    // A server takes no name that has no meaning in Unicode, so none is lost.
    return displayText(bytes, this.settings.clientCharset);
  }

  name(): string {
    const token = this.peek();
    if (!this.seesName() || token.end - token.start > LONGEST_NAME) this.fail("a name");
    this.take();
    return token.kind === "word" ? this.source(token.start) : this.decode(this.lexer.unquote(token));
  }

  /** The name of an engine, a character set or the like, which may also be a string. In lower case. */
  label(): string {
    return (this.peek().kind === "string" ? this.decode(this.string()) : this.name()).toLowerCase();
  }

  string(): Buffer {
    if (this.peek().kind !== "string") this.fail("a string");
    return this.lexer.unquote(this.take());
  }

  integer(): number {
    if (this.peek().kind !== "number") this.fail("a number");
    return Math.trunc(Number(this.source(this.take().start)));
  }

  databaseName(): string {
    const { start } = this.peek();
    return this.note(tableNamespace(this.fold(this.name())), start);
  }

  /** The namespace of a table or a view. */
  tableName(database = this.settings.database): string {
    return this.qualifiedName(database, true);
  }

  /** `lower_case_table_names` changes only the database's part of a program's name. */
  programName(database = this.settings.database): string {
    return this.qualifiedName(database, false);
  }

  list<Item>(item: () => Item): Item[] {
    const items = [item()];
    while (this.accept(",")) items.push(item());
    return items;
  }

  enclosedList<Item>(item: () => Item): Item[] {
    this.expect("(");
    const items = this.list(item);
    this.expect(")");
    return items;
  }

  /** Passes one token, or all of a pair of parentheses. */
  skip(visit?: (token: Token) => void): void {
    let depth = 0;
    do {
      const token = this.peek();
      if (token.kind === "end") this.fail(depth > 0 ? ")" : "more");
      if (token.key === "(") checkNesting(++depth);
      else if (token.key === ")") depth--;
      visit?.(token);
      if (this.peek() === token) this.take();
    } while (depth > 0);
  }

  /** Passes all up to one of `stops` outside parentheses, or the end. */
  skipTo(...stops: string[]): void {
    while (!this.isAtEnd && !this.seesAny(...stops)) this.skip();
  }

  fold(name: string): string {
    return this.settings.lowerCaseNames ? name.toLowerCase() : name;
  }

  private qualifiedName(defaultDatabase: string | undefined, isTable: boolean): string {
    const { start } = this.peek();
    this.accept(".");
    const first = this.name();
    const isQualified = this.sees(".") && this.seesName(1) && this.accept(".");
    const [database, name] = isQualified ? [first, this.name()] : [defaultDatabase ?? "", first];
    return this.note(tableNamespace(this.fold(database), isTable ? this.fold(name) : name), start);
  }

  private note(ns: string, start: number): string {
    this.names.push({ ns, start, end: this.end });
    return ns;
  }
}

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) throw new NotUnderstood(`parentheses nest more than ${MAX_NESTING} deep`);
}
