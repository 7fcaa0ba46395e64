import { canonicalName, defaultCollation, isAscii, maxBytesPerCharacter, textDecoder } from "../../binlog/charsets.js";
import type { Encoding } from "../model.js";
import { NotUnderstood } from "../syntax/lexer.js";
import type { Settings } from "../syntax/settings.js";

/** The most bytes that a character takes. */
export function widthOf(charset: string): number {
  return maxBytesPerCharacter(charset) ?? 1;
}

const repertoires = new Map<string, Set<string | undefined>>();

/** Whether text is sure to be stored in a character set with no `?` for a character. */
export function canHold(charset: string | undefined, text: string): boolean {
  if (charset === undefined) return isAscii(text);
  if (widthOf(charset) === 4 || charset === "binary") return true;
  if (charset === "utf8mb3" || charset === "ucs2") return !/[\ud800-\udfff]/.test(text);
  const repertoire = repertoires.get(charset) ?? repertoireOf(charset);
  repertoires.set(charset, repertoire);
  return [...text].every((character) => repertoire.has(character));
}

/** The characters of one or two bytes. */
function repertoireOf(charset: string): Set<string | undefined> {
  const decode = textDecoder(charset);
  const bytes = Buffer.alloc(2);
  const repertoire = new Set<string | undefined>();
  for (let code = 0; code < 256 ** Math.min(widthOf(charset), 2); code++) {
    bytes.writeUInt16BE(code);
    repertoire.add(decode(bytes, code < 256 ? 1 : 0, 2));
  }
  return repertoire;
}

export function knownCharset(name: string): string {
  if (!maxBytesPerCharacter(name)) throw new NotUnderstood(`the character set ${JSON.stringify(name)} is not known`);
  return canonicalName(name);
}

/** The character set and collation of something that said `own`, inside something that has `inherited`. */
export function resolveEncoding(
  own: Encoding & { sortsBinary?: boolean },
  inherited: Encoding,
  settings: Settings,
): Encoding {
  const named = own.charset === "default" ? inherited.charset : own.charset && knownCharset(own.charset);
  const charset = named ?? inherited.charset;
  if (own.collation && own.collation !== "default") {
    // MariaDB's newer collations leave the character set to their surroundings.
    if (own.collation.startsWith("uca1400"))
      return charset ? { charset, collation: `${charset}_${own.collation}` } : {};
    const collation = canonicalName(own.collation);
    return { charset: knownCharset(collation.split("_")[0] as string), collation };
  }
  if (!charset) return {};
  if (own.sortsBinary && charset !== "binary") return { charset, collation: `${charset}_bin` };
  const isInherited = !own.collation && (!own.charset || (own.charset === "default" && !settings.isMariadb));
  return { charset, collation: isInherited ? inherited.collation : usualCollation(charset, settings) };
}

function usualCollation(charset: string, { isMariadb, version, utf8mb4Collation }: Settings): string | undefined {
  if (isMariadb && version >= 110500 && /^(utf8mb.|utf16|utf32|ucs2)$/.test(charset)) return `${charset}_uca1400_ai_ci`;
  if (charset !== "utf8mb4") return defaultCollation(charset);
  return isMariadb || version < 80000 ? "utf8mb4_general_ci" : (utf8mb4Collation ?? defaultCollation(charset));
}
