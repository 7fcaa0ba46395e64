import { type Cell, cellsText } from "./row.js";
import type { Column } from "./table.js";
import { type Cascade, NeedsCopy } from "./target.js";

/** What a character sorts as. Nothing, where that is not known: it may then be ignored, or stand for any others. */
type Weigh = (character: string) => string | undefined;

const PRINTABLE = /^[ -~]*$/;
const BINARY = /_bin$/;
const UNPADDED = /_0900_|_nopad_/;
const UNICODE = /^(utf8mb[34]|ucs2|utf16|utf32)_(general|unicode|unicode_520|0900_ai|uca1400)_(nopad_)?(ai_)?ci$/;
const IGNORES_CASE = /^(ascii_general|latin1_(swedish|general)|utf8mb4_0900_as)_(nopad_)?ci$/;
const HEEDS_CASE = /^(latin1_general|utf8mb4_0900_as)_cs$/;
/** Letters that every collation in `UNICODE` treats as their plain small forms. */
const FOLDED = /[ -~À-ÅÇ-ÏÑ-ÖÙ-Ýà-åç-ïñ-öù-ýÿĀ-ďĒ-ĥĨ-İĴ-ķĹ-ľŃ-ňŌ-őŔ-ťŨ-žΑ-ΡΣ-Ωα-ρσ-ωА-ИК-ик-я]/u;
/** Letters that they all tell from any other that is known here. */
const DISTINCT = /[\u05d0-\u05d9\u0627\u0628\u062a-\u063a\u0641-\u0648\u4e00-\u9fa5\uac00-\ud7a3]/u;
/** A bucket is cut, so that an index can hold it. */
export const BUCKET_LENGTH = 200;

function weigher(collation: string): Weigh {
  if (BINARY.test(collation)) return (character) => character;
  if (UNICODE.test(collation)) {
    return (character) => {
      if (FOLDED.test(character)) return character.normalize("NFD").charAt(0).toLowerCase();
      return DISTINCT.test(character) ? character : undefined;
    };
  }
  if (IGNORES_CASE.test(collation))
    return (character) => (PRINTABLE.test(character) ? character.toLowerCase() : undefined);
  const known = HEEDS_CASE.test(collation) ? PRINTABLE : /^\d$/;
  return (character) => (known.test(character) ? character : undefined);
}

function withoutPadding(text: string): string {
  let end = text.length;
  while (text[end - 1] === " ") end--;
  return text.slice(0, end);
}

/** A text as a collation sees it. Two with the same `form` are equal. Two that are sure and differ in it are not. */
interface Weighed {
  form: string;
  isSure: boolean;
  /** What is known of its two ends. */
  head: string;
  tail: string;
}

function weighing({ collation = "" }: Column): (text: string) => Weighed {
  const weigh = weigher(collation);
  return (text) => {
    const characters = [...(UNPADDED.test(collation) ? text : withoutPadding(text))];
    const weights = characters.map(weigh);
    const form = weights.map((weight, at) => weight ?? characters[at]).join("");
    const first = weights.indexOf(undefined);
    const head = withoutPadding(first < 0 ? form : weights.slice(0, first).join(""));
    // A target may have put U+FFFD for what it cannot hold, and added to the end.
    const tail = text.includes("\ufffd") ? "" : weights.slice(weights.lastIndexOf(undefined) + 1).join("");
    return { form, isSure: first < 0, head, tail: withoutPadding(tail) };
  };
}

function mayEqual(a: Weighed, b: Weighed): boolean {
  if (a.form === b.form) return true;
  const fitsIn = (part: Weighed, whole: Weighed): boolean =>
    !part.isSure && whole.head.startsWith(part.head) && whole.tail.endsWith(part.tail);
  if (a.isSure || b.isSure) return fitsIn(a, b) || fitsIn(b, a);
  return (
    (a.head.startsWith(b.head) || b.head.startsWith(a.head)) && (a.tail.endsWith(b.tail) || b.tail.endsWith(a.tail))
  );
}

/** Whether the source may hold two different cells of the column equal. */
export function isLooselyCompared({ type, collation = "" }: Column): boolean {
  return /char$|text$/.test(type) && !(BINARY.test(collation) && UNPADDED.test(collation));
}

/**
 * The buckets that hold all that may equal these texts, or nothing if that is not known. The bucket of printable ASCII
 * is its beginning in lower case, without the spaces at its end. That of any other text is empty.
 */
export function bucketsOf(column: Column, texts: string[]): string[] | undefined {
  const weighed = texts.map(weighing(column));
  if (weighed.some(({ isSure }) => !isSure)) return undefined;
  const ascii = weighed.filter(({ head }) => PRINTABLE.test(head));
  return [...new Set(["", ...ascii.map(({ head }) => head.slice(0, BUCKET_LENGTH).toLowerCase())])];
}

/** Of some values of the cascade's columns, those that the source holds equal to a parent's. It never guesses. */
export function matchingValues({ ns, table, columns, values }: Cascade, candidates: Cell[][]): Cell[][] {
  const shapes = columns.map((place) => table.columns[place] as Column);
  const weighings = shapes.map((column) => (isLooselyCompared(column) ? weighing(column) : undefined));
  const weigh = (cells: Cell[]): Weighed[] =>
    cells.map(
      (cell, at) => weighings[at]?.(cell as string) ?? { form: cellsText([cell]), isSure: true, head: "", tail: "" },
    );
  const formOf = (parts: Weighed[]): string => JSON.stringify(parts.map(({ form }) => form));
  const isSure = (parts: Weighed[]): boolean => parts.every((part) => part.isSure);
  const parents = values.map(weigh);
  const forms = new Set(parents.map(formOf));
  const unsure = parents.filter((parent) => !isSure(parent));
  return candidates.filter((cells) => {
    if (cells.includes(null)) return false;
    const parts = weigh(cells);
    if (forms.has(formOf(parts))) return true;
    const rivals = isSure(parts) ? unsure : parents;
    if (!rivals.some((parent) => parent.every((part, at) => mayEqual(part, parts[at] as Weighed)))) return false;
    throw new NeedsCopy(
      ns,
      `only the source can tell whether a foreign key cascades to the rows with ${cellsText(cells)}`,
    );
  });
}
