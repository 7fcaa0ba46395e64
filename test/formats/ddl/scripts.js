// DDL that the random kind does not write. `on` matches the versions that take it.
const MYSQL = /^\d/;
const MODERN = /^[89]/;
const MARIADB = /mariadb/;

export const SCRIPTS = [
  {
    name: "ANSI_QUOTES",
    steps: [
      `CREATE TABLE t (a ENUM("x", "y""z"))`,
      "SET sql_mode = 'ANSI_QUOTES'",
      `CREATE TABLE "crates" ("a""b" INT, "c\`d\\" REAL, KEY "k" ("a""b"))`,
      `RENAME TABLE "t" TO "d"."u"`,
      `DROP TABLE "crates"`,
    ],
  },
  {
    name: "backslashes, with escapes and without",
    steps: [
      String.raw`CREATE TABLE t (a ENUM('a\\', 'b\'c', '\%\_\n\q') COMMENT 'x\', y INT')`,
      "SET sql_mode = 'NO_BACKSLASH_ESCAPES'",
      String.raw`ALTER TABLE t ADD b ENUM('a\', '\n') COMMENT '\', ADD c INT COMMENT '\'`,
    ],
  },
  {
    name: "comments, and those that some versions run",
    steps: [
      `/* app */ CREATE /*!32312 TABLE IF NOT EXISTS*/ t (a INT -- , no INT
        , b INT # , no INT
        /*!50100 , c INT */ /*!50710 , e INT */ /*!80000 , f INT */ /*!90000 , g INT */ /*!99999 , h INT */
        /*M!100100 , i INT */ /*! , j INT DEFAULT -1 */ /*+ , no INT */) ;`,
      "ALTER TABLE t /*!50100 ADD k INT /* why */ , */ ADD l INT /*!40000 , DISABLE KEYS */ -- end",
    ],
  },
  {
    name: "names that look like something else",
    steps: [
      "CREATE TABLE d.select (1a INT, 1e INT, $x INT, period INT, vector INT, text TEXT, first INT, after INT, _x INT)",
      "ALTER TABLE d . `select` ADD engine INT AFTER first, CHANGE after modify INT, DROP COLUMN period, ADD KEY type (1a)",
      "CREATE TABLE `a.b``c; --` (`__proto__` INT, `İ` INT, `ß` INT, constructor INT, KEY (`İ`))",
      "CREATE TABLE 1t (a INT); CREATE TABLE d.2e3 (a INT); CREATE TABLE T (a INT); CREATE TABLE t (b INT)",
    ],
  },
  {
    name: "another default database, or none",
    steps: [
      "CREATE DATABASE misc CHARSET latin1; CREATE TABLE items (id INT KEY); USE misc",
      "ALTER TABLE d.items ADD note TEXT",
      "CREATE TABLE items (id INT KEY, t TEXT); CREATE TABLE d.child (p INT, FOREIGN KEY (p) REFERENCES items (id))",
      "ALTER TABLE d.items RENAME TO moved",
      "RENAME TABLE moved TO d.back, d.child TO d.kid",
      "DROP DATABASE misc; ALTER TABLE d.back CHANGE id ident INT",
    ],
  },
  {
    name: "renames, from left to right",
    steps: [
      "CREATE TABLE cart (a INT); CREATE TABLE cart_new (a INT, b INT)",
      "RENAME TABLE cart TO cart_old, cart_new TO cart",
      "ALTER TABLE cart CHANGE a b INT, CHANGE b a TEXT FIRST, RENAME AS cart2",
    ],
  },
  {
    name: "CREATE … LIKE and CREATE … SELECT",
    steps: [
      `CREATE TABLE p (id INT KEY, t VARCHAR(5) CHARSET latin1 DEFAULT 'x', g INT AS (id) STORED, up INT,
        FOREIGN KEY (up) REFERENCES p (id) ON DELETE CASCADE); INSERT INTO p (id) VALUES (1)`,
      "CREATE TABLE a LIKE p; CREATE TABLE b (LIKE d.p); CREATE TABLE IF NOT EXISTS a (other INT)",
      "SET binlog_format = ROW; CREATE TABLE c (extra INT, KEY (t)) SELECT *, 1.5 n, CONCAT(t, 'é') s, NULL z FROM p",
      "CREATE TEMPORARY TABLE tmp (x TEXT, y ENUM('é')); CREATE TABLE f SELECT * FROM tmp",
      "CREATE DATABASE o CHARSET cp1251; CREATE TABLE o.g SELECT t, 'x' x FROM p",
      "ALTER TABLE o.g ADD more TEXT",
    ],
  },
  {
    name: "table options and subpartitions",
    steps: [
      `CREATE TABLE t (a INT, b DATE, c TEXT) ENGINE 'InnoDB', AUTO_INCREMENT 5 ROW_FORMAT=DYNAMIC COMMENT='SELECT'
        DEFAULT CHARACTER SET = 'latin1' DEFAULT COLLATE = latin1_bin STATS_PERSISTENT=DEFAULT MAX_ROWS=10
        PARTITION BY RANGE COLUMNS (b) SUBPARTITION BY LINEAR KEY ALGORITHM=2 (a) SUBPARTITIONS 2
        (PARTITION p VALUES LESS THAN ('2020-01-01') COMMENT 'x', PARTITION q VALUES LESS THAN (MAXVALUE))`,
      "ALTER TABLE t ADD e TEXT, COMMENT 'y' AUTO_INCREMENT=9, ALGORITHM=DEFAULT, LOCK=DEFAULT",
      "ALTER TABLE t CHARACTER SET utf8 COLLATE utf8_bin, ADD f TEXT",
      "ALTER TABLE t CONVERT TO CHARACTER SET DEFAULT",
      "CREATE TABLE m (a INT, KEY USING BTREE (a)) ENGINE=HEAP; CREATE TABLE i (a INT) ENGINE=MyISAM",
      "CREATE TABLE all_of (a INT) ENGINE=MERGE UNION=(i) INSERT_METHOD=LAST; ALTER TABLE i ORDER BY a",
    ],
  },
  {
    name: "indexes of every kind, and checks",
    steps: [
      `CREATE TABLE t (a INT CHECK (a > 0), b TEXT, g POINT NOT NULL, CONSTRAINT c CHECK (a < 9),
        FULLTEXT (b), SPATIAL KEY s (g), UNIQUE INDEX u USING BTREE (a) COMMENT 'x', KEY (b(5), a DESC))`,
      "CREATE FULLTEXT INDEX f ON t (b) ALGORITHM=COPY",
      "CREATE UNIQUE INDEX v USING BTREE ON d.t (b(4))",
      "DROP INDEX u ON t",
      "ALTER TABLE t ADD CONSTRAINT pk PRIMARY KEY (a)",
      "DROP INDEX `PRIMARY` ON t",
    ],
  },
  {
    name: "labels as bytes",
    steps: ["CREATE TABLE t (a ENUM('a ', 'b') CHARSET binary, b SET(0x61, b'1100010'))"],
  },
  {
    name: "a DROP that misses some of its tables",
    steps: ["CREATE TABLE t (a INT); CREATE VIEW v AS SELECT 1", "DROP TABLE IF EXISTS nothing, t, v CASCADE"],
  },
  {
    name: "a column's own REFERENCES",
    steps: ["CREATE TABLE p (id INT KEY)", "CREATE TABLE t (a INT REFERENCES p (id) ON DELETE CASCADE, b INT)"],
  },
  {
    name: "REFERENCES without columns",
    on: /^9/,
    steps: ["CREATE TABLE p (id INT KEY, v VECTOR(3), w VECTOR)", "CREATE TABLE t (a INT REFERENCES p)"],
  },
  {
    name: "generated invisible primary keys",
    on: MODERN,
    steps: [
      "CREATE TABLE plain (a INT); INSERT INTO plain VALUES (1); SET sql_generate_invisible_primary_key = ON",
      "CREATE TABLE t (a INT, b TEXT, UNIQUE (a)); INSERT INTO t VALUES (1, 'x')",
      "CREATE TABLE l LIKE t",
      "CREATE TABLE k LIKE plain",
      "CREATE TABLE s SELECT * FROM plain",
      "ALTER TABLE t ADD c INT FIRST, ALTER my_row_id SET VISIBLE",
      "ALTER TABLE t ADD e INT FIRST",
      "ALTER TABLE l MODIFY b TEXT FIRST",
      "SET sql_generate_invisible_primary_key = OFF; ALTER TABLE l ADD c INT FIRST",
      "ALTER TABLE l DROP my_row_id, ADD id INT FIRST",
      "ALTER TABLE t ALTER my_row_id SET INVISIBLE",
      "ALTER TABLE t ADD f INT FIRST; SET sql_generate_invisible_primary_key = ON",
      "ALTER TABLE t DROP PRIMARY KEY, DROP my_row_id, ADD PRIMARY KEY (a)",
      "SET show_gipk_in_create_table_and_information_schema = OFF; CREATE TABLE hidden (a INT)",
    ],
  },
  {
    name: "what MySQL 8 added",
    on: MODERN,
    steps: [
      `CREATE TABLE t (a INT DEFAULT (1 + 1), j JSON DEFAULT (JSON_ARRAY()), g POINT SRID 4326, b INT INVISIBLE,
        KEY ((a + 1)), UNIQUE (b, (a * 2)), KEY m ((CAST(j AS UNSIGNED ARRAY))) INVISIBLE, KEY ((b + 1)),
        CONSTRAINT c CHECK (a > 0) NOT ENFORCED, CONSTRAINT u UNIQUE (a)); INSERT INTO t (a) VALUES (1)`,
      "ALTER TABLE t ALTER INDEX m VISIBLE, ALTER CHECK c ENFORCED, ADD n INT DEFAULT (a + 1)",
      "ALTER TABLE t DROP CHECK c, DROP CONSTRAINT u, DROP INDEX functional_index",
      "ALTER TABLE t RENAME COLUMN g TO h, ALGORITHM=INSTANT",
      "SET default_collation_for_utf8mb4 = utf8mb4_general_ci; ALTER TABLE t ADD s TEXT CHARSET utf8mb4",
      "ALTER DATABASE d READ ONLY = 0 DEFAULT ENCRYPTION 'N'",
    ],
  },
  {
    name: "a default that the session's character set decides",
    on: MYSQL,
    steps: [
      "CREATE TABLE t (a INT); INSERT INTO t VALUES (1); SET character_set_connection = latin1, sql_mode = ''",
      "ALTER TABLE t ADD b VARCHAR(5) CHARSET utf8mb4 DEFAULT 'Яé', ADD c VARBINARY(5) DEFAULT 'é'",
    ],
  },
  {
    name: "what MariaDB added",
    on: MARIADB,
    steps: [
      "CREATE TABLE links (id INT PRIMARY KEY, url TEXT, UNIQUE (url)); INSERT INTO links VALUES (1, 'x')",
      "CREATE SEQUENCE s; CREATE TABLE t (a INT DEFAULT NEXT VALUE FOR s, b INT DEFAULT (a + 1), c INT DEFAULT NEXTVAL(s))",
      `CREATE OR REPLACE TABLE t (u UUID, i INET6, j INET4, z TEXT COMPRESSED, y BLOB COMPRESSED=zlib, p INT AS (1) PERSISTENT,
        s DATE NOT NULL, e DATE NOT NULL, PERIOD FOR valid (s, e), w TEXT CHARSET utf8mb4 COLLATE uca1400_ai_ci) PAGE_COMPRESSED=0`,
      "ALTER TABLE links WAIT 1 ADD IF NOT EXISTS id INT, ADD IF NOT EXISTS n INT, DROP IF EXISTS nothing",
      "ALTER TABLE IF EXISTS nothing ADD a INT; RENAME TABLE IF EXISTS nothing TO other",
      "SET STATEMENT max_statement_time = 100 FOR ALTER TABLE links ADD KEY IF NOT EXISTS (n)",
      "CREATE OR REPLACE INDEX n ON links (n, id); DROP INDEX IF EXISTS nothing ON links",
      "ALTER IGNORE TABLE links ADD UNIQUE (n)",
      "CREATE TABLE r (a INT) PARTITION BY LIST (a) (PARTITION p VALUES IN (1), PARTITION q VALUES IN (2))",
      "ALTER TABLE r CONVERT PARTITION q TO TABLE part",
      "ALTER TABLE r CONVERT TABLE part TO PARTITION q VALUES IN (2)",
      "CREATE DATABASE o; CREATE TABLE o.t (a INT); CREATE OR REPLACE DATABASE o COMMENT 'x'",
    ],
  },
];
