import { isUtf8 } from "node:buffer";
import { TailraceError } from "../../change/errors.js";
import { multibyteDecoder, singleByteDecoder, type TextDecoder, UNICODE_DECODERS } from "./text/decoders.js";
import { CHARSETS, COLLATION_RUNS, MARIADB_NAMES, type RecordedCharset } from "./text/recorded.js";

export interface Collation {
  readonly id: number;
  readonly name: string;
  readonly charset: string;
}

const byId = new Map<number, Collation>();
const byName = new Map<string, Collation>();
const mariadbByName = new Map<string, Collation>();
for (const run of COLLATION_RUNS) {
  const [first, ...names] = run.split(" ");
  let charset = "";
  for (const [i, short] of names.entries()) {
    const name = short.startsWith("_") ? charset + short : short;
    charset = name.split("_", 1)[0] as string;
    const collation = { id: Number(first) + i, name, charset };
    byId.set(collation.id, collation);
    if (!byName.has(name)) byName.set(name, collation);
    const inMariadb = collationById(collation.id, true) as Collation;
    mariadbByName.set(inMariadb.name, inMariadb);
  }
}

/** The name of a character set or a collation in lower case, with `utf8` spelled `utf8mb3`. */
export function canonicalName(name: string): string {
  return name.toLowerCase().replace(/^utf8(?=_|$)/, "utf8mb3");
}

/** The two families agree on every id's character set, and on the names of all but the Croatian ones. */
export function collationById(id: number, isMariadb = false): Collation | undefined {
  const collation = byId.get(id);
  const name = isMariadb ? MARIADB_NAMES[id] : undefined;
  return collation && name ? { ...collation, name } : collation;
}

export function collationByName(name: string, isMariadb = false): Collation | undefined {
  return (isMariadb ? undefined : byName.get(canonicalName(name))) ?? mariadbByName.get(canonicalName(name));
}

/** For an id in the log, where going on without it would be a guess. */
export function knownCollation(id: number, isMariadb = false): Collation {
  const collation = collationById(id, isMariadb);
  if (collation) return collation;
  throw new TailraceError(
    "stopped",
    `The log uses collation ${id}, which Tailrace does not know.`,
    "Use a built-in collation on the source, or a newer Tailrace.",
  );
}

function recorded(charset: string): RecordedCharset | undefined {
  const name = canonicalName(charset);
  return Object.hasOwn(CHARSETS, name) ? CHARSETS[name] : undefined;
}

export function maxBytesPerCharacter(charset: string): number | undefined {
  return recorded(charset)?.maxBytes;
}

/** `serverVersion` is as in `5.7.44-log` or `10.11.6-MariaDB`. Without it, the answer is that of MySQL 8 and later. */
export function defaultCollation(charset: string, serverVersion = ""): string | undefined {
  const collation = recorded(charset)?.collation;
  return collation === "utf8mb4_0900_ai_ci" && /^5\.|mariadb/i.test(serverVersion) ? "utf8mb4_general_ci" : collation;
}

const decoders = new Map<string, TextDecoder>();

/** A decoder gives `undefined` for bytes that have no meaning in Unicode. */
export function textDecoder(charset: string): TextDecoder {
  let decoder = decoders.get(charset);
  if (!decoder) {
    const { lastCharacters, multibyte } = recorded(charset) ?? {};
    if (lastCharacters) decoder = singleByteDecoder(lastCharacters);
    else if (multibyte) decoder = multibyteDecoder(...multibyte);
    else decoder = UNICODE_DECODERS.get(canonicalName(charset));
    if (!decoder) {
      const cause = `Text is in the character set ${JSON.stringify(charset)}, which Tailrace does not know.`;
      throw new TailraceError("stopped", cause, "Convert the column to utf8mb4 on the source, or leave its table out.");
    }
    decoders.set(charset, decoder);
  }
  return decoder;
}

/** The text that the server's `CONVERT` gives. Where that would put `?` for a character, this throws. */
export function decodeText(bytes: Buffer, charset: string): string {
  const text = textDecoder(charset)(bytes, 0, bytes.length);
  if (text === undefined) throw meaninglessText(bytes, charset);
  return text;
}

export function meaninglessText(bytes: Buffer, charset: string, holder = "A value"): TailraceError {
  const shown = `X'${bytes.toString("hex", 0, 32)}'${bytes.length > 32 ? "…" : ""}`;
  return new TailraceError(
    "stopped",
    `${holder} holds ${charset} bytes that have no meaning in Unicode: ${shown}.`,
    "Correct the value or make the column binary on the source, and copy the table again; or leave the table out.",
  );
}

/** For people only, as a statement with binary literals must be shown somehow. It may lose characters. */
export function displayText(bytes: Buffer, charset: string | undefined): string {
  const text = charset && recorded(charset) ? textDecoder(charset)(bytes, 0, bytes.length) : undefined;
  return text ?? bytes.toString("utf8");
}

/** For a column whose character set no one knows: nothing is lost either way. */
export function textOrBytes(bytes: Buffer): string | Buffer {
  return isUtf8(bytes) ? bytes.toString("utf8") : bytes;
}

export const isAscii = (text: string): boolean => Buffer.byteLength(text) === text.length;
