// Each quick way from a file's bytes to a line, beside the plain way.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { FieldType as T } from "../../../dist/formats/binlog/cells/field-type.js";
import { verifiedLength } from "../../../dist/formats/binlog/event.js";
import { Layout } from "../../../dist/formats/binlog/rows/layout.js";
import { LoggedRow } from "../../../dist/formats/binlog/rows/logged-row.js";
import { TextBuffer } from "../../../dist/formats/bson/text-buffer.js";
import { cellJson, RowJson } from "../../../dist/formats/lines/cells.js";
import { LineHeads } from "../../../dist/formats/lines/origin.js";
import { Random } from "../../support/workload/random.js";
import { changesOf, eventsOf, SEED } from "./reading.js";

const recorded = (name) => readFileSync(new URL(`recorded/${name}.binlog`, import.meta.url));
const [description] = eventsOf(recorded("9.6"));
const upTo = (count) => [...Array(count).keys()];

function outcome(write) {
  try {
    return write();
  } catch (error) {
    return error.message;
  }
}

function plainJson(row, places = upTo(row.layout.table.columns.length)) {
  const member = (place) => `${JSON.stringify(row.layout.table.columns[place].name)}:${cellJson(row.cell(place))}`;
  return `{${places.filter((place) => row.cell(place) !== undefined).map(member)}}`;
}

it.each(["5.7", "9.6", "mariadb"])("writes the rows of %s as their cells are, in any order of columns", (name) => {
  const rows = changesOf(eventsOf(recorded(name))).flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  expect(rows.length).toBeGreaterThan(0);
  for (const row of rows) {
    const { table } = row.layout;
    for (const places of [undefined, upTo(table.columns.length).reverse(), []])
      expect(RowJson.of(table).object(row, places)).toBe(plainJson(row, places));
  }
});

it("gives any bytes of a number or a time the text, or the error, that their codec does", () => {
  const random = new Random(SEED);
  const columns = [
    ...[T.tiny, T.short, T.int24, T.long, T.longlong].flatMap((type) => [{ type }, { type, unsigned: true }]),
    ...upTo(7).map((scale) => ({ type: T.datetime, scale })),
    ...upTo(22).flatMap((most) => upTo(most + 2).map((scale) => ({ type: T.decimal, length: most + 1, scale }))),
  ];
  for (const { type, unsigned, length = 0, scale = 0 } of columns) {
    const table = { columns: [{ name: 'é"', unsigned }] };
    const map = { database: "d", name: "t", format: description.format, columns: [{ type, length, scale }] };
    const layout = new Layout(map, table, Buffer.of(1));
    const { size } = layout.codecs[0];
    for (let round = 0; round < (type === T.decimal ? 100 : 1000); round++) {
      const cell = upTo(size).map(() => random.pick([0, 0, 0, 0, 1, 9, 10, 99, 100, 127, 128, 255, random.below(256)]));
      if (type === T.decimal) cell[0] ^= 0x80;
      const row = new LoggedRow(layout, 0, Buffer.from([0, ...cell]), 0, size + 1);
      expect(outcome(() => RowJson.of(table).object(row))).toBe(outcome(() => plainJson(row)));
    }
  }
});

it("quotes text with any byte at any place", () => {
  const out = new TextBuffer();
  for (const filler of " !#[]\x7f") {
    for (const place of upTo(9)) {
      const texts = upTo(256).map((byte) => Buffer.alloc(9, filler).fill(byte, place, place + 1));
      expect(texts.map((text) => (out.quoted(text, 0, 9) ? out.take() : out.size))).toEqual(
        texts.map((text) => (isUtf8(text) ? JSON.stringify(text.toString()) : 0)),
      );
    }
  }
});

it("gives each line its own time", () => {
  const heads = new LineHeads();
  for (const time of [0, 7, 999, 1000, 1000.9, 1050, 999, -1, -1001, 1.7e12 + 1, 1.7e12 + 20, 3e14])
    expect(JSON.parse(`{"op":0${heads.members("d.t", { position: "p", time })}}`).time).toBe(new Date(time).toJSON());
});

it("verifies a run of events at once, changes no byte, and passes no event with a flipped bit", () => {
  const run = recorded("9.6").subarray(4 + description.size);
  const sizes = [];
  let length = 0;
  while (sizes.length < 12) length += sizes[sizes.push(run.readUInt32LE(length + 9)) - 1];
  const bytes = Buffer.from(run.subarray(0, length + 20));
  expect(verifiedLength(bytes)).toBe(length);
  for (const at of upTo(length)) {
    bytes[at] ^= 1 << (at % 8);
    expect(verifiedLength(bytes)).toBeLessThanOrEqual(at);
    bytes[at] ^= 1 << (at % 8);
  }
  expect(bytes).toEqual(run.subarray(0, length + 20));
});
