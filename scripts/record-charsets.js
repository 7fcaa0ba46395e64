// Records src/formats/binlog/text/recorded.ts from real servers: node scripts/record-charsets.js
import { writeFileSync } from "node:fs";
import iconv from "iconv-lite";
import { startMysql } from "../test/support/mysqld.js";

const UNICODE = /^(utf|ucs2|binary)/;
/** iconv-lite's nearest table. Only where a server differs from it is recorded. */
const NEAREST = {
  ...{ big5: "cp950", cp932: "shiftjis", sjis: "shiftjis", eucjpms: "eucjp", ujis: "eucjp" },
  ...{ euckr: "cp949", gb2312: "cp936", gbk: "cp936", gb18030: "gb18030" },
};

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);
const followedBy = (codes, bytes) => codes.flatMap((code) => bytes.map((byte) => code * 256 + byte));
const hexOf = (code) => code.toString(16).padStart(2, "0");

/** Every sequence that may be one character, in order. GB 18030's planes above the first follow a formula. */
function candidates(charset) {
  const codes = range(0, 255);
  if (!NEAREST[charset]) return codes;
  const [high, digits] = [range(0x81, 0xfe), range(0x30, 0x39)];
  const three = /ujis|eucjpms/.test(charset) ? followedBy(followedBy([0x8f], high), high) : [];
  const four = charset === "gb18030" ? [digits, high, digits].reduce(followedBy, range(0x81, 0x84)) : [];
  return [...codes, ...followedBy(high, range(0x40, 0xfe)), ...three, ...four];
}

/** The code point of each sequence that the server takes as one character with a meaning. */
async function meanings(server, charset) {
  const rows = await server.query(
    `SELECT code, HEX(CONVERT(CONVERT(UNHEX(code) USING ${charset}) USING utf32)) AS point
     FROM JSON_TABLE(?, '$[*]' COLUMNS (code VARCHAR(8) PATH '$')) AS codes`,
    [JSON.stringify(candidates(charset).map(hexOf))],
  );
  const known = rows.filter(({ code, point }) => point?.length === 8 && (point !== "0000003F" || code === "3f"));
  const pairs = known.map(({ code, point }) => [Number.parseInt(code, 16), Number.parseInt(point, 16)]);
  return new Map(pairs.filter(([code, point]) => point !== 0xfffd || code > 0xffffff));
}

/** Runs of `first-last=point`, where the points count up, and of `first-last` that have no meaning. */
function differences(charset, known) {
  const runs = [];
  let open;
  for (const code of candidates(charset)) {
    const text = iconv.decode(Buffer.from(hexOf(code), "hex"), NEAREST[charset], { stripBOM: false });
    const theirs = [...text].length === 1 && text !== "\ufffd" ? text.codePointAt(0) : undefined;
    const point = known.get(code);
    if (point === theirs) {
      if (point !== undefined) open = undefined;
    } else if (open && point === (open.point === undefined ? undefined : open.point + code - open.first)) {
      open.last = code;
    } else {
      open = { first: code, last: code, point };
      runs.push(open);
    }
  }
  const text = ({ first, last, point }) =>
    hexOf(first) + (last > first ? `-${hexOf(last)}` : "") + (point === undefined ? "" : `=${hexOf(point)}`);
  return runs.map(text).join(" ");
}

function singleBytes(known) {
  const points = range(0, 255).map((code) => known.get(code) ?? 0xfffd);
  return String.fromCodePoint(...points.slice(points.findIndex((point, code) => point !== code)));
}

const collations = new Map();
const mariadbNames = {};
const charsets = {};
for (const version of ["9.6", "mariadb"]) {
  const server = await startMysql({ version });
  try {
    const listing = server.isMariadb
      ? "SELECT id, full_collation_name AS name FROM information_schema.collation_character_set_applicability"
      : "SELECT id, collation_name AS name FROM information_schema.collations";
    for (const row of await server.query(listing)) {
      const [id, name] = Object.values(row);
      if ((collations.get(Number(id)) ?? name) === name) collations.set(Number(id), name);
      else mariadbNames[id] = name;
    }
    for (const row of await server.query("SHOW CHARACTER SET")) {
      const name = row.Charset;
      const found = { maxBytes: Number(row.Maxlen), collation: row["Default collation"] };
      if (NEAREST[name]) found.multibyte = [NEAREST[name], differences(name, await meanings(server, name))];
      else if (!UNICODE.test(name)) found.lastCharacters = singleBytes(await meanings(server, name));
      charsets[name] ??= found;
      if (JSON.stringify(charsets[name]) !== JSON.stringify(found)) console.log(`${version} differs on ${name}.`);
    }
  } finally {
    await server.stop();
  }
}

// A name that starts with "_" is in the character set of the one before it.
const runs = [];
for (const [id, name] of [...collations].sort(([a], [b]) => a - b)) {
  const before = collations.get(id - 1)?.split("_")[0];
  if (before) runs.push(`${runs.pop()} ${name.startsWith(`${before}_`) ? name.slice(before.length) : name}`);
  else runs.push(`${id} ${name}`);
}

const escaped = (value) =>
  JSON.stringify(value).replace(/[\p{C}\p{M}\ufffd]|[^\P{Z} ]/gu, (found) => {
    return `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
const entries = Object.entries(charsets).map(([name, found]) => `  ${name}: ${escaped(found)},`);
writeFileSync(
  new URL("../src/formats/binlog/text/recorded.ts", import.meta.url),
  `// Written by scripts/record-charsets.js from MySQL 9.6 and MariaDB 10.11. Do not edit.

export interface RecordedCharset {
  maxBytes: number;
  /** The default in MySQL 8 and later. */
  collation: string;
  /** What the bytes up to 255 mean, with U+FFFD for nothing. Those before them are as in Unicode. */
  lastCharacters?: string;
  /** A table of iconv-lite, and where the servers differ from it: \`first-last=point\` in hex, or no meaning. */
  multibyte?: [nearest: string, differences: string];
}

// biome-ignore format: recorded
export const CHARSETS: Record<string, RecordedCharset> = {
${entries.join("\n")}
};

/** An id, then the names from there on. One that starts with "_" is in the character set of the one before it. */
export const COLLATION_RUNS = [
${runs.map((run) => `  "${run}",`).join("\n")}
];

/** The ids that MariaDB has another name for. */
// biome-ignore format: recorded
export const MARIADB_NAMES: Record<number, string> = ${JSON.stringify(mariadbNames)};
`,
);
