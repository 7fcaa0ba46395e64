// Seeded DDL for the database `d`. Much of it is wrong on purpose or by chance: the server decides what counts.
import { quote } from "./server-shape.js";

const TABLES = ["t", "u", "v"];
const COLUMNS = ["a", "b", "c", "e", "f", "g", "Hh", "naïve", "x y", "key", "1st", "comment"];
const KEYS = ["a", "b", "k1", "k2", "K3"];
const ENCODINGS = [
  ...["CHARSET latin1", "CHARACTER SET utf8mb4", "CHARSET utf8", "CHARSET ascii", "CHARSET binary", "CHARSET utf16"],
  ...["CHARSET cp1251", "COLLATE utf8mb4_bin", "COLLATE latin1_general_cs", "CHARSET utf8 COLLATE utf8_unicode_ci"],
];
const NUMBERS = ["0", "1", "-1", "127", "200", "70000", "1.5", "-0.25", "'12'", "1e2", "2001", "TRUE", "0.1", "007"];
const STRINGS = ["''", "'a'", "'b '", "'a,b'", "'é'", "'Я'", "'it''s'", "'a\\tb'", "5", "x'41'", "_latin1'c'", "N'n'"];
const TIMES = [
  ...["'2020-02-03'", "'2020-02-03 04:05:06'", "'2020-02-03 04:05:06.789'", "'04:05:06'", "'-100:00:00.5'"],
  ...["'0000-00-00 00:00:00'", "'00:00:00'", "20200203", "0", "CURRENT_TIMESTAMP"],
];
const FAMILIES = [
  {
    types: [
      ...["TINYINT", "BOOL", "SMALLINT", "MEDIUMINT(5)", "INT", "INT", "INTEGER", "BIGINT", "INT8", "DECIMAL"],
      ...["DEC(8)", "NUMERIC(8,2)", "DECIMAL(12,2)", "FIXED(12,4)", "FLOAT", "FLOAT(30)", "FLOAT(8,1)", "REAL"],
      ...["DOUBLE PRECISION", "DOUBLE(10,2)"],
    ],
    holds: /int|decimal|float|double/,
    suffixes: ["UNSIGNED", "SIGNED", "ZEROFILL"],
    values: NUMBERS,
  },
  {
    types: ["BIT", "BIT(9)", "BIT(64)", "YEAR"],
    holds: /bit|year/,
    values: ["0", "1", "b'101'", "0x0102", "1999", "'1'"],
  },
  {
    types: [
      ...["CHAR", "CHAR(5)", "CHARACTER(20)", "VARCHAR(3)", "VARCHAR(20)", "CHAR VARYING(100)", "NCHAR(4)", "TINYTEXT"],
      ...[
        "NATIONAL VARCHAR(20)",
        "TEXT",
        "TEXT(70)",
        "TEXT(20000)",
        "MEDIUMTEXT",
        "LONG",
        "LONGTEXT",
        "VARCHAR(70000)",
      ],
    ],
    holds: /char|text/,
    suffixes: [...ENCODINGS, "BINARY", "ASCII", "UNICODE"],
    values: STRINGS,
  },
  {
    types: [
      "ENUM('a','b')",
      "ENUM('b ','a','é')",
      "ENUM('','A','5')",
      "SET('a','b')",
      "SET('a','c','b')",
      "SET('b','a')",
    ],
    holds: /enum|set/,
    suffixes: ["CHARSET latin1", "CHARSET utf8", "COLLATE utf8mb4_bin", "BINARY"],
    values: [...STRINGS, "'a'", "'b'", "1", "2"],
  },
  {
    types: [
      "BINARY",
      "BINARY(4)",
      "VARBINARY(4)",
      "VARBINARY(30)",
      "TINYBLOB",
      "BLOB",
      "BLOB(70000)",
      "LONG VARBINARY",
    ],
    holds: /binary|blob/,
    values: [...STRINGS, "0xff00"],
  },
  {
    types: ["DATE", "TIME", "TIME(3)", "DATETIME", "DATETIME(6)", "TIMESTAMP", "TIMESTAMP(3)"],
    holds: /date|time/,
    values: TIMES,
  },
  { types: ["JSON", "POINT", "SERIAL"], holds: /json|geometry/, values: ["'[1]'", "POINT(1, 2)"] },
];
const MODES = ["DEFAULT", "DEFAULT", "''", "'ANSI'", "'NO_BACKSLASH_ESCAPES'", "'PAD_CHAR_TO_FULL_LENGTH'"];
const ACTIONS = ["CASCADE", "SET NULL", "RESTRICT", "NO ACTION"];

export class RandomDdl {
  /** `shapes` are the server's own, and the caller keeps them up to date. */
  constructor(random, shapes, isMariadb) {
    Object.assign(this, { random, shapes, isMariadb });
  }

  settings() {
    const { random } = this;
    return `SET sql_mode = ${random.pick(MODES)}, explicit_defaults_for_timestamp = ${random.pick([0, 1, 1])}`;
  }

  rows(table) {
    const { random } = this;
    const columns = this.shapes.get(`d.${table}`).columns.filter(({ generated }) => !generated);
    const cell = (column) => {
      if (column.nullable && random.chance(0.2)) return "NULL";
      if (column.type === "json" || column.type === "geometry") return column.type === "json" ? "'[1]'" : "POINT(1, 2)";
      return random.pick(this.#familyOf(column).values.filter((value) => value !== "CURRENT_TIMESTAMP"));
    };
    const rows = random.list(2, 3, () => `(${columns.map(cell)})`);
    return `DELETE FROM ${table}; INSERT IGNORE INTO ${table} (${columns.map(({ name }) => quote(name))}) VALUES ${rows}`;
  }

  statement() {
    const { random } = this;
    const table = random.pick(TABLES);
    const other = random.pick(TABLES);
    this.table = this.shapes.get(`d.${table}`);
    if (!this.table) return random.chance(0.2) ? `CREATE TABLE ${table} LIKE ${other}` : this.#create(table);
    this.names = this.table.columns.map(({ name }) => name);
    const choices = [
      [30, () => `ALTER TABLE ${table} ${random.list(1, 3, () => this.#clause()).join(", ")}`],
      [1, () => `DROP TABLE ${this.#maybe("IF EXISTS")} ${table}`],
      [1, () => `RENAME TABLE ${table} TO spare, ${other} TO ${table}, spare TO ${other}`],
      [1, () => `CREATE ${this.#maybe("UNIQUE")} INDEX ${random.pick(KEYS)} ON ${table} ${this.#parts()}`],
      [1, () => `DROP INDEX ${this.#index()} ON ${table}`],
      [1, () => `ALTER DATABASE ${this.#maybe("d")} ${random.pick(ENCODINGS)}`],
    ];
    return random.weighted(choices.map(([weight, make]) => ({ weight, make }))).make();
  }

  #create(table) {
    const { random } = this;
    this.names = random.shuffle(COLUMNS).slice(0, random.between(2, 5));
    const columns = this.names.map((name) => `${quote(name)} ${random.chance(0.4) ? "INT" : this.#definition()}`);
    const options = `${this.#maybe(random.pick(ENCODINGS))} ${this.#maybe("ENGINE=MyISAM", 0.1)}`;
    return `CREATE TABLE ${table} (${[...columns, ...random.list(0, 2, () => this.#key())].join(", ")}) ${options}`;
  }

  #clause() {
    const { random } = this;
    const [exists, isNew] = ["IF EXISTS", "IF NOT EXISTS"].map((words) => (this.isMariadb ? this.#maybe(words) : ""));
    const fresh = () => quote(random.pick(COLUMNS));
    const place = () => this.#maybe(random.pick(["FIRST", `AFTER ${this.#column()}`]));
    const old = random.pick(this.table.columns);
    const redefinition = () => `${this.#definition(random.chance(0.8) ? this.#familyOf(old) : undefined)} ${place()}`;
    const add = () => `ADD ${this.#maybe("COLUMN")} ${isNew} ${fresh()} ${this.#definition()} ${place()}`;
    const modify = () => `MODIFY ${exists} ${quote(old.name)} ${redefinition()}`;
    const foreignKey = quote(random.pick(this.table.foreignKeys)?.name ?? "k1");
    return random.pick([
      ...[add, add, add, modify, modify, modify, modify],
      () => `ADD (${fresh()} ${this.#definition()}, ${fresh()} ${this.#definition()})`,
      () => `CHANGE ${exists} ${quote(old.name)} ${fresh()} ${redefinition()}`,
      () => `DROP ${exists} ${this.#column()}`,
      () => `DROP COLUMN ${this.#column()}`,
      () => `RENAME COLUMN ${this.#column()} TO ${fresh()}`,
      () => `ADD ${this.#key()}`,
      () => `ADD ${this.#key()}`,
      () => `ADD ${this.#foreignKey()}`,
      () => random.pick([`DROP KEY ${exists} ${this.#index()}`, "DROP PRIMARY KEY", `DROP FOREIGN KEY ${foreignKey}`]),
      () => `RENAME INDEX ${this.#index()} TO ${random.pick(KEYS)}`,
      () => `ALTER ${this.#column()} ${random.pick(["DROP DEFAULT", "SET DEFAULT 1"])}`,
      () => `${this.#maybe("CONVERT TO", 0.6)} ${random.pick(ENCODINGS)}`,
      () =>
        random.pick(["ENGINE InnoDB", "ENGINE = MyISAM", "FORCE", "ALGORITHM=COPY", `RENAME ${random.pick(TABLES)}`]),
    ])();
  }

  #definition(family = this.random.pick([...FAMILIES, FAMILIES[0], FAMILIES[2]])) {
    const { random } = this;
    const type = `${random.pick(family.types)} ${this.#maybe(random.pick(family.suffixes ?? [""]))}`;
    if (family !== FAMILIES.at(-1) && random.chance(0.06))
      return `${type} AS (${this.#column()}) ${random.pick(["", "VIRTUAL", "STORED"])}`;
    const attributes = [
      this.#maybe(random.pick(["NULL", "NOT NULL", "NOT NULL"]), 0.5),
      this.#maybe(`DEFAULT ${random.pick(family.values)}`, 0.4),
      this.#maybe(
        random.pick(["UNIQUE", "PRIMARY KEY", "AUTO_INCREMENT UNIQUE KEY", "COMMENT 'x, y)'", "INVISIBLE"]),
        0.15,
      ),
    ];
    // SHOW CREATE prints an AUTO_INCREMENT that may be NULL just as one that may not would be written.
    const isNumbered = /SERIAL|AUTO_INCREMENT/.test(type + attributes);
    return [type, ...random.shuffle(attributes.filter((each) => !isNumbered || each !== "NULL"))].join(" ");
  }

  #key() {
    const { random } = this;
    const kind = random.pick([
      "KEY",
      "INDEX",
      "UNIQUE",
      "UNIQUE KEY",
      "CONSTRAINT k2 UNIQUE",
      "PRIMARY KEY",
      "FOREIGN",
    ]);
    return kind === "FOREIGN" ? this.#foreignKey() : `${kind} ${this.#maybe(random.pick(KEYS))} ${this.#parts()}`;
  }

  #foreignKey() {
    const { random } = this;
    const parent = random.pick(TABLES);
    const shape = this.shapes.get(`d.${parent}`);
    const indexed = shape?.columns[shape.key[0] ?? shape.indexes[0]?.columns[0]];
    const fitting = this.table?.columns.filter(({ type }) => !/text|blob|geometry/.test(type)) ?? [];
    const twin = fitting.find(({ type }) => type === indexed?.type) ?? random.pick(fitting);
    const head = `${this.#maybe(`CONSTRAINT ${random.pick(KEYS)}`)} FOREIGN KEY ${this.#maybe(random.pick(KEYS))}`;
    const actions = ["DELETE", "UPDATE"].map((op) => this.#maybe(`ON ${op} ${random.pick(ACTIONS)}`)).join(" ");
    const own = twin ? quote(twin.name) : this.#column();
    return `${head} (${own}) REFERENCES ${parent} (${quote(indexed?.name ?? "a")}) ${actions}`;
  }

  #parts() {
    const part = () => `${this.#column()}${this.#maybe("(3)", 0.15)} ${this.#maybe("DESC", 0.1)}`;
    return `(${this.random.list(1, 2, part)})`;
  }

  #column() {
    const name = this.random.pick(this.names);
    return quote(this.random.chance(0.1) ? name.toUpperCase() : name);
  }

  #index() {
    return quote(this.random.pick(this.table.indexes)?.name ?? "PRIMARY");
  }

  #familyOf({ type }) {
    return FAMILIES.find(({ holds }) => holds.test(type));
  }

  #maybe(text, chance = 0.3) {
    return this.random.chance(chance) ? text : "";
  }
}
