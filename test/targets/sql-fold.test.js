// Folded batches against the same changes one at a time, and both against the table that made the changes.
import { afterAll, beforeAll, expect, it } from "vitest";
import { PlainRow } from "../../dist/change/rows/row.js";
import { targetConnector } from "../../dist/library/adapters.js";
import { startPostgres } from "../support/postgres.js";
import { query, range, useFolder } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { Random } from "../support/workload/random.js";

const reporter = { info() {}, warn() {}, altered() {} };
const STRICT = { isLoose: () => false };
const DEFAULTS = [undefined, undefined, 7, '{"n": 0}'];
const COLUMNS = Object.entries({ a: "int", b: "varchar", v: "int", doc: "json" });
const shape = (key) => ({
  columns: COLUMNS.map(([name, type]) => ({ name, type, nullable: true, length: 9 })),
  ...{ key, indexes: [], foreignKeys: [], defaults: { 2: "n7", 3: `s${DEFAULTS[3]}` } },
});
const texts = (rows) => rows.map((row) => JSON.stringify(row.map((cell) => (cell === null ? null : `${cell}`)))).sort();

/** Unlike a real patch it adds, so that one which is lost or repeated shows. */
const COUNT_UP = { steps: [], apply: (json) => `{"n": ${JSON.parse(json).n + 1}}` };

/** Changes to so few rows that they keep meeting, in whole and partial images. `rows` is what they leave. */
function history(seed, table, count) {
  const random = new Random(seed);
  const rows = [];
  const changes = [];
  const all = [0, 1, 2, 3];
  const isKeyed = table.key.length > 0;
  const fresh = () => [
    random.below(3),
    random.pick(["x", "X"]),
    random.pick([1, 2, null]),
    `{"n": ${random.below(2)}}`,
  ];
  const clashes = (row, self) =>
    isKeyed && rows.some((other) => other !== self && other[0] === row[0] && other[1] === row[1]);
  const image = (row, places) => new PlainRow(row.map((cell, place) => (places.includes(place) ? cell : undefined)));
  const log = (op, before, after) => changes.push({ kind: "row", op, origin: {}, table, before, after });
  while (changes.length < count) {
    const isMinimal = random.chance(seed % 3 === 0 ? 0 : 0.6);
    const old = random.chance(0.7) ? random.pick(rows) : undefined;
    const written = all.filter((place) => random.chance(0.4) || (!old && place < 2));
    const row = fresh().map((cell, place) => (written.includes(place) ? cell : (old ?? DEFAULTS)[place]));
    const before = old && image(old, isMinimal && isKeyed ? table.key : all);
    if (old && random.chance(0.25)) {
      log("delete", before);
      rows.splice(rows.indexOf(old), 1);
    } else if (clashes(row, old)) continue;
    else if (old) {
      const after = image(row, isMinimal ? written : all);
      if (isMinimal && !written.includes(3) && random.chance(0.5)) {
        after.jsonPatch = (place) => (place === 3 ? COUNT_UP : undefined);
        row[3] = COUNT_UP.apply(row[3]);
      }
      log("update", before, after);
      rows[rows.indexOf(old)] = row;
    } else {
      log("insert", undefined, image(row, isMinimal ? written : all));
      rows.push(row);
    }
  }
  return { changes, rows };
}

describeWithServers("folding rows", { postgres: true }, () => {
  const file = useFolder();
  let postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres?.stop());

  const ENGINES = {
    SQLite: {
      seeds: 150,
      address: () => `sqlite:${file("t.db")}`,
      read: (name) => query(file("t.db"), `SELECT * FROM "db.${name}"`),
    },
    PostgreSQL: { seeds: 20, address: () => postgres.uri, read: (name) => postgres.query(`SELECT * FROM db.${name}`) },
  };

  for (const [engine, { seeds, address, read }] of Object.entries(ENGINES)) {
    for (const [kind, key] of Object.entries({ keyed: [0, 1], keyless: [] })) {
      it(`changes nothing in a ${kind} table in ${engine}, and hides no misfit`, async () => {
        const target = await targetConnector(address()).connect({ reporter, timeout: 30_000, name: kind });
        try {
          await target.takeOver();
          const writer = await target.rows();
          const table = shape(key);
          const apply = async (changes, size) => {
            await writer.alter({}, [{ action: "truncate", ns: `db.${kind}` }]);
            const left = changes.map((change) => ({ ...change, ns: `db.${kind}` }));
            const misfits = [];
            while (left.length > 0) misfits.push(...(await writer.write(left.splice(0, size), STRICT)));
            await target.commit(new Map());
            return { fits: misfits.length === 0, rows: texts((await read(kind)).map(Object.values)) };
          };
          for (const seed of range(seeds, (n) => n)) {
            const { changes, rows } = history(seed, table, 40);
            for (const size of [1, 3 + (seed % 7), 40])
              expect(await apply(changes, size), `seed ${seed}, size ${size}`).toEqual({
                fits: true,
                rows: texts(rows),
              });
            const [removal] = changes.filter(({ op }) => op === "delete");
            if (removal) expect((await apply([...changes, ...Array(41).fill(removal)], 100)).fits).toBe(false);
          }
        } finally {
          await target.close();
        }
      });
    }
  }
});
