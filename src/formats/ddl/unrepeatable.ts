import { Reader } from "./syntax/reader.js";
import { type QueryContext, settingsOf } from "./syntax/settings.js";

const setOf = (text: string): Set<string> => new Set(text.split(/\s+/));

/** Their results depend on chance, or on the server, the session or the instant that runs them. The log has none of that. */
const FUNCTIONS = setOf(`UUID UUID_SHORT UUID_V4 UUID_V7 SYS_GUID RANDOM_BYTES SYSDATE USER SESSION_USER SYSTEM_USER
  VERSION FOUND_ROWS ROW_COUNT LOAD_FILE GET_LOCK RELEASE_LOCK RELEASE_ALL_LOCKS IS_FREE_LOCK IS_USED_LOCK
  MASTER_POS_WAIT SOURCE_POS_WAIT NEXTVAL LASTVAL SETVAL`);
/** These need no parentheses. */
const KEYWORDS = setOf("CURRENT_USER CURRENT_ROLE");
/** The session's values of these come with the statement. */
const LOGGED_VARIABLES = setOf(`auto_increment_increment auto_increment_offset character_set_client
  character_set_connection character_set_database character_set_server collation_connection collation_database
  collation_server foreign_key_checks identity last_insert_id lc_time_names pseudo_thread_id sql_auto_is_null sql_mode
  time_zone timestamp unique_checks`);
/** After these, a word is a table's name, and a parenthesis begins its columns. */
const BEFORE_TABLE = setOf("INSERT REPLACE IGNORE INTO TABLE EXISTS REFERENCES LOW_PRIORITY HIGH_PRIORITY DELAYED");
const WRITES = setOf("INSERT REPLACE UPDATE DELETE CREATE WITH");

/** A word or a name, with what stands around it. */
interface Word {
  /** As a keyword. Empty where it can only be a name. */
  key: string;
  /** In lower case, without quotes. */
  name: string;
  nextKey: string;
  namesTable: boolean;
  depth: number;
  /** Counts the statements of a body. */
  statement: number;
}

/** SQL, read for what would give another result when it is run again, on equal data and with its logged context. */
export class SqlWords {
  /** The first call or variable whose value the log lacks, as in `UUID()`. */
  readonly unlogged: string | undefined;
  private readonly words: Word[] = [];
  private readonly variables: string[] = [];

  constructor(bytes: Buffer, context: QueryContext) {
    const reader = new Reader(bytes, settingsOf(context, {}));
    let [depth, statement, namesTable] = [0, 0, false];
    for (let token = reader.peek(); token.kind !== "end"; token = reader.peek()) {
      const { key } = token;
      const isName = reader.seesName();
      const name = isName ? reader.name().toLowerCase() : void reader.take();
      const nextKey = reader.peek().key;
      if (name !== undefined) this.words.push({ key, name, nextKey, namesTable, depth, statement });
      if (token.kind === "variable") this.variables.push(reader.source(token.start, token.end).toLowerCase());
      depth += Number(key === "(") - Number(key === ")");
      statement += Number(key === ";");
      namesTable = BEFORE_TABLE.has(key) || (namesTable && (key === "." || nextKey === "."));
    }
    this.unlogged = this.findUnlogged();
  }

  private findUnlogged(): string | undefined {
    const call = this.words.find(
      ({ key, nextKey, namesTable }) => KEYWORDS.has(key) || (FUNCTIONS.has(key) && nextKey === "(" && !namesTable),
    );
    if (call) return `${call.key}()`;
    const isLogged = (name: string): boolean => LOGGED_VARIABLES.has(name.replace(/^@@(session\.|local\.)?/, ""));
    return this.variables.find((name) => name.startsWith("@@") && !isLogged(name));
  }

  /** Whether `LIMIT` chooses the rows that the statement writes, and if so, whether from an order. */
  get limit(): "ordered" | "unordered" | undefined {
    const outer = this.words.filter(({ depth }) => depth === 0).map(({ key }) => key);
    if (!WRITES.has(outer[0] ?? "") || !outer.includes("LIMIT")) return undefined;
    return outer.includes("ORDER") ? "ordered" : "unordered";
  }

  /** Whether it writes just the rows that it lists. */
  get listsValues(): boolean {
    const keys = this.words.map(({ key }) => key);
    return (keys[0] === "INSERT" || keys[0] === "REPLACE") && !keys.includes("SELECT");
  }

  /** The name that a column's definition begins with. */
  get first(): string {
    return this.words[0]?.name ?? "";
  }

  calls(routine: string): boolean {
    const isAfterCall = (index: number): boolean => [1, 2].some((back) => this.words[index - back]?.key === "CALL");
    const name = routine.toLowerCase();
    return this.words.some((word, index) => word.name === name && (word.nextKey === "(" || isAfterCall(index)));
  }

  mentions(name: string): boolean {
    return this.words.some((word) => word.name === name.toLowerCase());
  }

  /** Whether it may leave a column of a table to its default. */
  mayUseDefault(table: string, column: string): boolean {
    if (!this.mentions(table)) return false;
    if (this.words.some(({ key }) => key === "DEFAULT")) return true;
    const [tableName, columnName] = [table.toLowerCase(), column.toLowerCase()];
    return this.words.some((word, index) => {
      if (!word.namesTable || word.name !== tableName || word.nextKey === ".") return false;
      return !["VALUES", "VALUE", "SELECT"].includes(word.nextKey) && !this.namesAfter(index, columnName);
    });
  }

  /** Whether a column is named in the list that follows a table's name, or without one in the rest of its statement. */
  private namesAfter(index: number, column: string): boolean {
    const table = this.words[index] as Word;
    for (let word = this.words[++index]; word?.statement === table.statement; word = this.words[++index]) {
      if (table.nextKey === "(" && word.depth === table.depth) return false;
      if (word.name === column) return true;
      // What follows belongs to that mention, so no word is passed twice.
      if (word.namesTable && word.name === table.name) return false;
    }
    return false;
  }
}
