import type { NameSpan } from "../../../change/rows/statement.js";
import { splitTableNamespace, tableNamespace } from "../../../change/rows/table.js";
import type { References, WriteOp } from "../model.js";
import { checkNesting, type Reader } from "./reader.js";

export interface Scan extends References {
  /** The functions that were named with their database, and so are surely not the server's own. */
  storedFunctions: string[];
}

/** An `UPDATE` or a `DELETE`, which may join tables that it does not write. */
interface JoinedWrite {
  op: WriteOp;
  tables: { ns: string; alias: string }[];
  /** The aliases that it writes. `undefined` stands for any of them. */
  targets: Set<string | undefined>;
}

/** The state of the scan within one pair of parentheses. */
interface Level {
  clause?: "select" | "from" | "with" | "set" | "targets" | undefined;
  /** Whether the next name starts an item of the clause's list. */
  atItem?: boolean;
  write?: JoinedWrite | undefined;
  /** The common table expressions that are in scope here, and the one whose definition is being read. */
  ctes?: string[];
  nextCte?: string | undefined;
  isRecursive?: boolean;
}

const MODIFIERS = ["LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "QUICK", "IGNORE", "HISTORY"];
const CLAUSE_ENDS = new Set("WHERE GROUP HAVING ORDER LIMIT UNION EXCEPT INTERSECT WINDOW INTO RETURNING".split(" "));
const NOT_TABLES = new Set(["SELECT", "WITH", "VALUES", "TABLE", "DUAL", "LATERAL", "OJ"]);
const NOT_ALIASES = new Set([
  ...CLAUSE_ENDS,
  ..."SET ON USING JOIN INNER CROSS LEFT RIGHT NATURAL STRAIGHT_JOIN USE FORCE IGNORE FOR LOCK PROCEDURE WITH".split(
    " ",
  ),
]);
const BEFORE_WRITTEN_TABLE = new Set(["CREATE", "REPLACE", "TEMPORARY", "DROP", "ALTER", "RENAME", "INTO"]);

/**
 * Finds the tables and programs that the rest of a statement names, be it a query or a program's body. This is one
 * pass with no grammar of expressions, so it takes any that a server does.
 */
export function scanReferences(reader: Reader, database = reader.settings.database): Scan {
  return new Scanner(reader, database).scan();
}

class Scanner {
  private readonly writes = new Map<string, [string, WriteOp]>();
  private readonly reads = new Set<string>();
  private readonly functions = new Set<string>();
  private readonly storedFunctions = new Set<string>();
  private readonly procedures = new Set<string>();
  private readonly joinedWrites: JoinedWrite[] = [];
  private readonly ctesInScope = new Map<string, number>();
  /** What each name that may qualify a column stands for: one table, or `undefined` for an alias or several. */
  private readonly qualifiable = new Map<string, string | undefined>();
  private readonly qualifiers: NameSpan[] = [];
  private readonly outer: Level[] = [];
  private level: Level = {};
  private previous = "";
  private inserted: string | undefined;

  constructor(
    private readonly reader: Reader,
    private readonly database: string | undefined,
  ) {}

  scan(): Scan {
    const { reader } = this;
    for (let token = reader.peek(); token.kind !== "end"; token = reader.peek()) {
      if (token.kind === "symbol") this.symbol(reader.take().key);
      else if (!reader.seesName()) reader.take();
      else if (this.level.atItem && !NOT_TABLES.has(token.key)) this.item();
      else if (!this.keyword(token.key)) this.expressionName();
      this.previous = reader.end === token.end ? token.key : "";
    }
    this.endStatement();
    return {
      writes: [...this.writes.values()],
      reads: [...this.reads],
      functions: [...this.functions],
      storedFunctions: [...this.storedFunctions],
      procedures: [...this.procedures],
    };
  }

  private symbol(key: string): void {
    const { level } = this;
    if (key === ",") level.atItem = level.clause !== undefined && level.clause !== "select";
    else if (key === ";") this.endStatement();
    else if (key === "(") {
      checkNesting(this.outer.push(level));
      this.level = level.clause === "from" && level.atItem ? { clause: "from", atItem: true, write: level.write } : {};
      level.atItem = false;
    } else if (key === ")") {
      this.leave(level);
      this.level = this.outer.pop() ?? {};
      if (!this.reader.sees("AS")) this.declareCte();
    }
  }

  /** Takes a keyword that matters here. */
  private keyword(key: string): boolean {
    const { reader, level, previous } = this;
    const isCall = reader.peek(1).key === "(";
    if ((key === "INSERT" || key === "REPLACE") && !isCall && previous !== "OR") this.insert(key);
    else if ((key === "UPDATE" || key === "DELETE") && !["ON", "FOR", "KEY"].includes(previous)) this.joinedWrite(key);
    else if (key === "TABLE" || (key === "TRUNCATE" && !isCall)) this.tableKeyword();
    else if (reader.accept("DUPLICATE", "KEY", "UPDATE")) {
      if (this.inserted) this.write(this.inserted, "update");
      this.enter(undefined);
    } else if (reader.accept("SELECT")) this.enter("select");
    else if (key === "WITH" && !["ROLLUP", "CUBE", "TIES"].includes(reader.peek(1).key) && this.seesCte()) {
      reader.take();
      this.enter("with");
      level.isRecursive = reader.accept("RECURSIVE");
    } else if (this.seesTables(key)) {
      reader.take();
      Object.assign(level, { clause: "from", atItem: true });
    } else if (key === "SET" && level.write?.op === "update" && level.clause === "from") {
      reader.take();
      Object.assign(level, { clause: "set", atItem: true });
    } else if (previous === "FOR" ? key === "UPDATE" || key === "SHARE" : CLAUSE_ENDS.has(key) || key === "VALUES") {
      reader.take();
      // VALUES(column) is also a function, and INTO may stand before FROM.
      if (level.clause !== "select" && !(key === "VALUES" && isCall)) this.enter(undefined);
    } else if (reader.accept("CALL")) this.procedures.add(reader.programName(this.database));
    else if (this.acceptSequenceCall()) this.write(reader.tableName(this.database), "update");
    else return false;
    return true;
  }

  private seesTables(key: string): boolean {
    const { clause, write } = this.level;
    if (key === "FROM") return clause === "select" || clause === "targets";
    if (key === "USING") return clause === "targets" && write !== undefined;
    return (key === "JOIN" || key === "STRAIGHT_JOIN") && clause === "from" && this.previous !== "FOR";
  }

  private seesCte(): boolean {
    const { reader } = this;
    return reader.peek(1).key === "RECURSIVE" || (reader.seesName(1) && ["AS", "("].includes(reader.peek(2).key));
  }

  private acceptSequenceCall(): boolean {
    const { reader } = this;
    if (!reader.settings.isMariadb) return false;
    if (!reader.sees("NEXTVAL", "(") && !reader.sees("SETVAL", "(")) return reader.accept("NEXT", "VALUE", "FOR");
    reader.take();
    this.symbol(reader.take().key);
    return true;
  }

  private enter(clause: Level["clause"], write?: JoinedWrite): void {
    Object.assign(this.level, { clause, write, atItem: clause !== undefined && clause !== "select" });
  }

  private insert(key: string): void {
    const { reader } = this;
    reader.take();
    while (reader.acceptAny(...MODIFIERS));
    reader.accept("INTO");
    const isLoad = reader.accept("TABLE");
    if (!reader.seesName()) return;
    this.inserted = this.table();
    this.write(this.inserted, "insert");
    if (key === "REPLACE") this.write(this.inserted, "delete");
    if (!isLoad) this.enter(undefined);
  }

  private joinedWrite(key: string): void {
    const { reader } = this;
    reader.take();
    while (reader.acceptAny(...MODIFIERS));
    const write: JoinedWrite = { op: key === "UPDATE" ? "update" : "delete", tables: [], targets: new Set() };
    this.joinedWrites.push(write);
    const listsTargets = key === "DELETE" && (!reader.accept("FROM") || this.seesTargetList());
    if (key === "DELETE" && !listsTargets) write.targets.add(undefined);
    this.enter(listsTargets ? "targets" : "from", write);
  }

  /** After `DELETE FROM`: whether these are the targets that come before `USING`. */
  private seesTargetList(): boolean {
    let distance = 1;
    while (distance < 5 && this.reader.peek(distance).key === ".") distance += 2;
    return [",", "USING"].includes(this.reader.peek(distance).key);
  }

  /** `TABLE t` as a query, `LOAD DATA`, or DDL in a program's body. */
  private tableKeyword(): void {
    const { reader, previous } = this;
    const isWrite = reader.take().key === "TRUNCATE" || BEFORE_WRITTEN_TABLE.has(previous);
    reader.accept("TABLE");
    if (!reader.accept("IF", "EXISTS")) reader.accept("IF", "NOT", "EXISTS");
    this.enter(undefined);
    while (reader.seesName()) {
      if (isWrite) this.write(this.table(), "insert");
      else this.reads.add(this.table());
      if (!isWrite || !reader.acceptAny(",", "TO")) return;
    }
  }

  private item(): void {
    const { reader, level } = this;
    level.atItem = false;
    if (level.clause === "from") this.joinedTable();
    else if (level.clause === "with") {
      level.nextCte = reader.fold(reader.name());
      if (level.isRecursive) this.declareCte();
    } else {
      const path = this.path(level.clause === "targets");
      level.write?.targets.add(path.at(-2));
    }
  }

  private joinedTable(): void {
    const { reader, level } = this;
    if (reader.peek(1).key === "(") return void reader.take();
    const ns = reader.tableName(this.database);
    const [, name] = splitTableNamespace(ns);
    const span = reader.names.at(-1) as NameSpan;
    const isCte = Boolean(this.ctesInScope.get(name)) && !reader.source(span.start).includes(".");
    if (isCte) reader.names.pop();
    else this.reads.add(ns);
    if (reader.accept("PARTITION")) reader.skip();
    const hasAlias = reader.accept("AS") || (reader.seesName() && !NOT_ALIASES.has(reader.peek().key));
    const alias = hasAlias && reader.seesName() ? reader.fold(reader.name()) : name;
    this.declareQualifier(alias, hasAlias || isCte ? undefined : ns);
    if (!isCte) level.write?.tables.push({ ns, alias });
  }

  private table(): string {
    const ns = this.reader.tableName(this.database);
    this.declareQualifier(splitTableNamespace(ns)[1], ns);
    return ns;
  }

  private expressionName(): void {
    const { reader } = this;
    if (reader.peek(1).key === "(") this.functions.add(tableNamespace(reader.fold(this.database ?? ""), reader.name()));
    else if (reader.peek(1).key !== ".") reader.take();
    else if (reader.seesName(2) && reader.peek(3).key === "(") {
      const ns = reader.programName();
      this.functions.add(ns);
      this.storedFunctions.add(ns);
    } else this.path(false);
  }

  /** Takes a column's name with its qualifiers, and notes where they name a table. A table's ends in `*`. */
  private path(isTable: boolean): string[] {
    const { reader } = this;
    const { start } = reader.peek();
    const path: string[] = [];
    const ends: number[] = [];
    do {
      path.push(reader.seesName() ? reader.fold(reader.name()) : reader.take().key);
      ends.push(reader.end);
    } while (path.length < 3 && reader.accept("."));
    if (isTable && path.at(-1) !== "*") path.push("*");
    const [first = "", second] = path;
    if (path.length > 2) reader.names.push({ ns: tableNamespace(first, second), start, end: ends[1] as number });
    else if (path.length === 2) this.qualifiers.push({ ns: first, start, end: ends[0] as number });
    return path;
  }

  private declareQualifier(name: string, ns: string | undefined): void {
    this.qualifiable.set(name, this.qualifiable.has(name) && this.qualifiable.get(name) !== ns ? undefined : ns);
  }

  private declareCte(): void {
    const { level } = this;
    if (level.nextCte === undefined) return;
    level.ctes ??= [];
    level.ctes.push(level.nextCte);
    this.ctesInScope.set(level.nextCte, (this.ctesInScope.get(level.nextCte) ?? 0) + 1);
    level.nextCte = undefined;
  }

  private leave({ ctes = [] }: Level): void {
    for (const name of ctes) this.ctesInScope.set(name, (this.ctesInScope.get(name) ?? 1) - 1);
  }

  private write(ns: string, op: WriteOp): void {
    this.writes.set(`${op} ${ns}`, [ns, op]);
  }

  private endStatement(): void {
    for (const { op, tables, targets } of this.joinedWrites.splice(0)) {
      const aliases = new Set<string | undefined>(tables.map(({ alias }) => alias));
      const isExact = targets.size > 0 && [...targets].every((target) => aliases.has(target));
      for (const { ns, alias } of tables) if (!isExact || targets.has(alias)) this.write(ns, op);
    }
    for (const span of this.qualifiers.splice(0)) {
      const ns = this.qualifiable.get(span.ns);
      if (ns !== undefined) this.reader.names.push({ ...span, ns });
    }
    this.qualifiable.clear();
    this.ctesInScope.clear();
    this.outer.length = 0;
    this.level = {};
  }
}
