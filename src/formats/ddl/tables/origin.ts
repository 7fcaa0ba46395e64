import type { ColumnOrigin } from "../../../change/rows/change.js";
import { isSameName, type StoredColumn, type StoredTable } from "../model.js";
import type { Alteration } from "../syntax/alter-table.js";
import type { ColumnSyntax } from "../syntax/column.js";
import type { Settings } from "../syntax/settings.js";
import { BINARIES, capacityOf, INTEGERS, TEXTS } from "./columns.js";
import { widthOf } from "./encoding.js";
import { fillingOf } from "./filling.js";

/** A column of an altered table. */
export interface Slot {
  column: StoredColumn;
  /** Its place in the old table. */
  from?: number;
  /** Its definition, if the statement gives one. */
  syntax?: ColumnSyntax;
}

const COMPUTED = { computed: true } as const;

export function originsOf(
  slots: Slot[],
  before: StoredTable,
  alteration: Alteration,
  settings: Settings,
): ColumnOrigin[] {
  const refusesLoss = settings.isStrict && !alteration.ignoresErrors;
  /** Columns from which an expression may now give something else. */
  const disturbed = new Set<string>();
  const origins = slots.map(({ column, from = -1, syntax }): ColumnOrigin => {
    const old = before.columns[from];
    const isKept = old && !(column.generated && syntax) && keepsCells(old, column, refusesLoss, settings);
    if (!isKept || typeOf(old) !== typeOf(column)) disturbed.add(column.name.toLowerCase());
    if (old) return isKept ? { kept: from } : COMPUTED;
    const isAdjusted = alteration.adjusted.some((name) => isSameName(name, column.name));
    const filled = syntax && !isAdjusted ? fillingOf(column, syntax, settings) : undefined;
    return filled === undefined ? COMPUTED : { filled };
  });
  // A generated column may use another, and so the set grows as it is walked.
  for (const name of disturbed) {
    for (const [place, { column }] of slots.entries()) {
      if (!column.uses?.includes(name)) continue;
      origins[place] = COMPUTED;
      disturbed.add(column.name.toLowerCase());
    }
  }
  return origins;
}

function typeOf({ type, unsigned, length, scale, collation, members, digits }: StoredColumn): string {
  return JSON.stringify([type, unsigned, length, scale, collation, members, digits]);
}

function keepsCells(old: StoredColumn, now: StoredColumn, refusesLoss: boolean, settings: Settings): boolean {
  // Zeros and NULLs are given numbers.
  if (now.autoIncrement && !old.autoIncrement) return false;
  // A strict server would have refused a NULL, but for one in a TIMESTAMP, which becomes the time.
  if (old.nullable && !now.nullable && (!refusesLoss || now.type === "timestamp" || old.generated)) return false;
  if (old.generated === "virtual" && !now.generated) return false;
  if (TEXTS.includes(old.type)) return keepsText(old, now, settings);
  if (typeOf(old) === typeOf(now)) return true;
  const keepsSign = Boolean(old.unsigned) || !now.unsigned;
  if (INTEGERS.includes(old.type)) {
    const needsSignBit = old.unsigned && !now.unsigned ? 1 : 0;
    return keepsSign && INTEGERS.indexOf(now.type) >= INTEGERS.indexOf(old.type) + needsSignBit;
  }
  // A BINARY pads what it is given.
  if (BINARIES.includes(old.type)) return BINARIES.indexOf(now.type) > 0 && capacityOf(now) >= capacityOf(old);
  if (old.type !== now.type || old.scale !== now.scale || !keepsSign) return false;
  if (old.members && now.members) return keepsCharacters(old, now) && keepsMembers(old.members, now.members, old.type);
  return (now.digits === undefined || now.digits === old.digits) && (now.length ?? 0) >= (old.length ?? 0);
}

function keepsText(old: StoredColumn, now: StoredColumn, settings: Settings): boolean {
  if (!TEXTS.includes(now.type) || !keepsCharacters(old, now)) return false;
  // A CHAR drops spaces at the end, and in one mode hands its padding on.
  if (now.type === "char" ? old.type !== "char" : old.type === "char" && settings.padsChars) return false;
  if (now.length !== undefined) return now.length >= (old.length ?? capacityOf(old));
  const hasSameBytes = old.charset === now.charset || old.charset === "utf8mb3";
  if (hasSameBytes && old.charset) return capacityOf(now) >= capacityOf(old);
  if (old.length === undefined && (hasSameBytes || now.type === "longtext")) return capacityOf(now) >= capacityOf(old);
  return capacityOf(now) >= (old.length ?? capacityOf(old)) * widthOf(now.charset ?? "utf8mb4");
}

/** In other character sets there are bytes that have no place in Unicode. */
function keepsCharacters(old: StoredColumn, now: StoredColumn): boolean {
  if (old.charset === now.charset) return true;
  return old.charset === "latin1"
    ? /^utf8/.test(now.charset ?? "")
    : old.charset === "utf8mb3" && now.charset === "utf8mb4";
}

/** Values are carried over by their labels, and a SET prints them in the order of its definition. */
function keepsMembers(old: string[], now: string[], type: string): boolean {
  const places = new Map(now.map((member, place) => [member, place]));
  const moved = old.map((member) => places.get(member) ?? -1);
  return moved.every((place, index) => place > (type === "set" ? (moved[index - 1] ?? -1) : -1));
}
