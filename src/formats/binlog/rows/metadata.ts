import { FieldType } from "../cells/field-type.js";
import { type Cursor, damaged } from "../cursor.js";

/** A column, as far as `binlog_row_metadata` describes it. */
interface Described {
  readonly type: number;
  unsigned?: boolean;
  collation?: number;
  name?: string;
  members?: Buffer[];
}

// biome-ignore format: a table
const Field = {
  signs: 1, usualCollation: 2, collations: 3, names: 4, setMembers: 5, enumMembers: 6, key: 8, keyWithPrefixes: 9,
  usualMemberCollation: 10, memberCollations: 11,
};

const T = FieldType;
const NUMBERS = [T.tiny, T.short, T.int24, T.long, T.longlong, T.decimal, T.float, T.double, T.year];
const STRINGS = [T.string, T.varchar, T.blob, T.vector, T.compressedBlob, T.compressedVarchar];

/** Reads what follows the columns of a table map, and returns the key. Most fields count only columns of their kind. */
export function addMetadata(columns: Described[], cursor: Cursor, isMariadb: boolean): number[] {
  const ofType = (...types: number[]) => columns.filter(({ type }) => types.includes(type));
  const strings = () => (isMariadb ? ofType(...STRINGS, T.geometry) : ofType(...STRINGS));
  const key: number[] = [];
  const seen = new Set<number>();
  while (cursor.left) {
    const field = cursor.byte();
    const value = cursor.part(cursor.packed());
    if (seen.has(field)) throw damaged("a table map describes its columns twice");
    seen.add(field);
    switch (field) {
      case Field.signs:
        addSigns(ofType(...NUMBERS), value);
        break;
      case Field.usualCollation:
      case Field.usualMemberCollation:
        addUsualCollation(field === Field.usualCollation ? strings() : ofType(T.enum, T.set), value);
        break;
      case Field.collations:
      case Field.memberCollations:
        for (const column of field === Field.collations ? strings() : ofType(T.enum, T.set)) {
          column.collation = value.packed();
        }
        break;
      case Field.names:
        for (const column of columns) if (value.left) column.name = value.text(value.packed());
        break;
      case Field.setMembers:
      case Field.enumMembers:
        for (const column of ofType(field === Field.setMembers ? T.set : T.enum)) {
          column.members = [];
          for (let count = value.packed(); count > 0; count--) column.members.push(value.take(value.packed()));
        }
        break;
      case Field.key:
      case Field.keyWithPrefixes:
        while (value.left) {
          key.push(value.packed());
          if (field === Field.keyWithPrefixes) value.packed();
        }
    }
  }
  if (key.some((column) => column >= columns.length)) throw damaged("a table map's key has a column that it lacks");
  return key;
}

/** Unlike the log's other bitmaps, this starts at the top bit. */
function addSigns(columns: Described[], value: Cursor): void {
  let byte = 0;
  for (const [i, column] of columns.entries()) {
    if (i % 8 === 0) byte = value.byte();
    column.unsigned = (byte & (0x80 >> (i % 8))) !== 0;
  }
}

/** The commonest, and then the exceptions. */
function addUsualCollation(columns: Described[], value: Cursor): void {
  const usual = value.packed();
  for (const column of columns) column.collation = usual;
  while (value.left) {
    const column = columns[value.packed()];
    if (!column) throw damaged("a table map gives a collation to a column that it lacks");
    column.collation = value.packed();
  }
}
