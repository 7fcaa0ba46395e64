import { damagedState, isText, listOf, readStored, withFields } from "../../../../change/stored-format.js";
import { ignoring } from "../../../../drivers/mysql/errors.js";
import { quoteName } from "../../../../drivers/mysql/quote.js";
import { NotUnderstood } from "../../../../formats/ddl/syntax/lexer.js";
import { Reader } from "../../../../formats/ddl/syntax/reader.js";
import { settingsOf } from "../../../../formats/ddl/syntax/settings.js";
import { digest } from "../../names.js";
import type { Parts } from "./parts.js";
import type { StoredTables } from "./stored.js";

/** The `ALTER`s have a fixed cost, which a small table would not repay. */
export const FEWEST_ROWS_FOR_LATE_INDEXES = 50_000;
const NOTE = "indexes:";
const TITLE = "The target's note of indexes to build";
/** An `AUTO_INCREMENT` column needs it, or a foreign key does. */
const NEEDED = [1075, 1553];

interface Index {
  name: string;
  /** As `SHOW CREATE TABLE` has it. */
  sql: string;
}

interface Postponed {
  ns: string;
  indexes: Index[];
}

const isPostponed = withFields({ ns: isText, indexes: listOf(withFields({ name: isText, sql: isText })) });

const keyOf = (ns: string): string => `${NOTE}${digest(ns, 32)}`;

const readerOf = (sql: string, serverVersion: string): Reader =>
  new Reader(Buffer.from(sql), settingsOf({ serverVersion }, {}));

/** Those of a table that are neither unique, full-text nor spatial, in their order. */
function ordinaryIndexes(definition: string, serverVersion: string): Index[] {
  const reader = readerOf(definition, serverVersion);
  reader.skipTo("(");
  const elements = reader.enclosedList((): Index[] => {
    const { start } = reader.peek();
    const name = reader.accept("KEY") ? reader.name() : undefined;
    reader.skipTo(",", ")");
    // Its last token may be in a versioned comment, as `INVISIBLE` is, whose end belongs to it.
    return name === undefined ? [] : [{ name, sql: reader.source(start, reader.peek().start).trimEnd() }];
  });
  return elements.flat();
}

/** 997483f noted an index without the end of its versioned comment. */
function withCommentClosed(sql: string, serverVersion: string): string {
  const closed = `${sql} */`;
  const reader = readerOf(closed, serverVersion);
  reader.skipTo("*");
  return reader.isAtEnd ? closed : sql;
}

/** A note's text is run as SQL, so each entry must be one index of its name, and nothing else. */
function readNote(note: string, serverVersion: string): Postponed {
  const { ns, indexes } = readStored<Postponed>(note, TITLE, isPostponed);
  const checked = ({ name, sql: noted }: Index): Index => {
    const sql = withCommentClosed(noted, serverVersion);
    const [found] = ordinaryIndexes(`(${sql})`, serverVersion);
    if (found?.name !== name || found.sql !== sql) throw damagedState(TITLE);
    return found;
  };
  try {
    return { ns, indexes: indexes.map(checked) };
  } catch (error) {
    throw error instanceof NotUnderstood ? damagedState(TITLE) : error;
  }
}

/** Builds a copied table's ordinary indexes after its rows. One sort is far less work than an insert for each row. */
export class LateIndexes {
  constructor(
    private readonly parts: Parts,
    private readonly stored: StoredTables,
  ) {}

  /** Of a table that is still empty. It commits. */
  async postpone(ns: string): Promise<void> {
    const { session, notes } = this.parts;
    const table = await this.stored.current(ns);
    if (table?.shape.engine !== "innodb" || table.key.length === 0) return;
    // Without its index, an expression's hidden column is gone, and row events would not fit the table.
    if (table.shape.indexes.some(({ kind }) => kind === "expression")) return;
    const indexes = ordinaryIndexes(table.definition, session.server.version);
    if (indexes.length === 0) return;
    await notes.set(keyOf(ns), JSON.stringify({ ns, indexes }));
    await session.end("COMMIT");
    // From the last, so that they come back in their order. With its checks on, the server knows which must stay.
    for (const { name } of indexes.toReversed()) {
      const drop = `ALTER TABLE ${table.name} DROP INDEX ${quoteName(name)}`;
      if (!(await session.define(drop, { checksKeys: true }).catch(ignoring(...NEEDED)))) break;
    }
    this.stored.forget();
  }

  /** It commits if there is anything to build, and may be called again. */
  async build(ns: string): Promise<void> {
    const note = await this.parts.notes.get(keyOf(ns));
    if (note) await this.buildNoted(note);
  }

  /** Before DDL, which may name such an index, need it for a foreign key, or make a table like this one. */
  async buildAll(): Promise<void> {
    for (const note of await this.parts.notes.all(NOTE)) await this.buildNoted(note);
  }

  private async buildNoted(note: string): Promise<void> {
    const { session, reporter } = this.parts;
    const { ns, indexes } = readNote(note, session.server.version);
    const table = await this.stored.current(ns);
    const present = table ? ordinaryIndexes(table.definition, session.server.version).map(({ name }) => name) : [];
    const missing = indexes.filter(({ name }) => !present.includes(name));
    if (table && missing.length > 0) {
      reporter.info(`Building the indexes of ${ns} in ${session.label}.`);
      await session.define(`ALTER TABLE ${table.name} ${missing.map(({ sql }) => `ADD ${sql}`)}`);
      this.stored.forget();
    }
    await this.forget(ns);
  }

  /** In the open transaction. */
  forget(ns: string): Promise<void> {
    return this.parts.notes.remove(keyOf(ns));
  }
}
