import { quoteName } from "../ddl/quote.js";

/** A script mixes character sets and binary values. So it is built of strings in which each character is one byte. */
export type Bytes = string;

export const END = "/*!*/;\n";

export function utf8(text: string): Bytes {
  return Buffer.byteLength(text) === text.length ? text : Buffer.from(text).toString("latin1");
}

/** A name inside a comment. A line break would end the comment, and make SQL of the rest. */
export function remark(text: string): Bytes {
  return utf8(text).replace(/[\0\r\n]/g, (found) => `\\x${hexByte(found)}`);
}

export function hexByte(character: Bytes): string {
  return character.charCodeAt(0).toString(16).padStart(2, "0");
}

export function commentLines(prefix: string, text: Buffer): Bytes {
  return `${prefix}${text
    .toString("latin1")
    .replace(/\r\n?|\n/g, `\n${prefix}`)
    .replaceAll("\0", "\\x00")}\n`;
}

/** C's `%.Ng`. */
export function general(value: number, digits: number): string {
  const size = Math.abs(value);
  let text = size.toExponential(digits - 1);
  // C rounds an exact half to the even digit, and JavaScript rounds it up.
  if (size.toExponential(digits)[digits + 1] === "5") {
    const exact = size.toExponential(100);
    if (/^[02468]50*e/.test(exact.slice(digits))) text = exact.slice(0, digits + 1) + exact.slice(102);
  }
  const exponent = Number(text.slice(digits + 2));
  const figures = (text[0] + text.slice(2, digits + 1)).replace(/(?<=.)0+$/, "");
  const pointed = (whole: number) =>
    figures.length > whole ? `${figures.slice(0, whole)}.${figures.slice(whole)}` : figures.padEnd(whole, "0");
  const sign = value < 0 || Object.is(value, -0) ? "-" : "";
  if (exponent < -4 || exponent >= digits)
    return `${sign}${pointed(1)}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
  return sign + (exponent < 0 ? `0.${"0".repeat(-exponent - 1)}${figures}` : pointed(exponent + 1));
}

export function tableName(database: string, name: string): Bytes {
  return remark(`${quoteName(database)}.${quoteName(name)}`);
}

/** An event's label in its header, and its SQL. */
export type Printed = [label: Bytes, sql: Bytes];
