import type { StatementContext, UserVariable } from "../../../change/rows/statement.js";
import { decimalSize, decimalText } from "../cells/numbers.js";
import { knownCollation } from "../charsets.js";
import { type Cursor, damaged } from "../cursor.js";
import { type Event, EventType } from "../event.js";

/** The part of a statement's context that events before it hold. */
export type EarlierContext = Pick<StatementContext, "insertId" | "lastInsertId" | "randomSeeds" | "userVariables">;

/** Adds what an `intvar`, a `rand` or a `userVar` says. */
export function addToContext(context: EarlierContext, event: Event): void {
  if (event.type === EventType.intvar) {
    const { name, value } = parseIntvar(event);
    context[name] = value;
  } else if (event.type === EventType.rand) context.randomSeeds = parseRand(event);
  else {
    context.userVariables ??= [];
    context.userVariables.push(parseUserVariable(event));
  }
}

function parseIntvar(event: Event): { name: "lastInsertId" | "insertId"; value: bigint } {
  const cursor = event.cursor();
  const kind = cursor.byte();
  if (kind !== 1 && kind !== 2) throw damaged(`a statement's context has the unknown variable ${kind}`);
  return { name: kind === 1 ? "lastInsertId" : "insertId", value: cursor.uint64() };
}

function parseRand(event: Event): [bigint, bigint] {
  const cursor = event.cursor();
  return [cursor.uint64(), cursor.uint64()];
}

function parseUserVariable(event: Event): UserVariable {
  const cursor = event.cursor();
  const name = cursor.text(cursor.uint(4));
  return { name, literal: cursor.byte() ? "NULL" : readLiteral(cursor, event.format.isMariadb) };
}

const Kind = { string: 0, real: 1, integer: 2, decimal: 4 };

/** The literal has the variable's type too, since that decides how it compares and divides. */
function readLiteral(cursor: Cursor, isMariadb: boolean): string {
  const [kind, collationId] = [cursor.byte(), cursor.uint(4)];
  const value = cursor.part(cursor.uint(4));
  switch (kind) {
    case Kind.string: {
      const { charset, name } = knownCollation(collationId, isMariadb);
      // MariaDB before 10.6 and MySQL 5.7 know utf8mb3 in a collation only as utf8, which later ones still take.
      const collation = name.replace(/^utf8mb3/, "utf8");
      return `_${charset} X'${value.rest().toString("hex")}' COLLATE \`${collation}\``;
    }
    case Kind.real: {
      const number = value.bytes.readDoubleLE(value.skip(8));
      if (!Number.isFinite(number)) throw damaged("a user variable is not a finite number");
      return Object.is(number, -0) ? "-0e0" : number.toExponential().replace("+", "");
    }
    case Kind.integer: {
      const bits = value.uint64();
      const isUnsigned = cursor.left > 0 && (cursor.byte() & 1) === 1;
      return isUnsigned ? `CAST(${bits} AS UNSIGNED)` : String(BigInt.asIntN(64, bits));
    }
    case Kind.decimal: {
      const [precision, scale] = [value.byte(), value.byte()];
      const text = decimalText(value.bytes, value.skip(decimalSize(precision, scale)), precision, scale);
      return scale ? text : `${text}.`;
    }
    default:
      throw damaged(`a user variable has the unknown type ${kind}`);
  }
}
