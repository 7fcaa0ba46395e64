import { Cursor, damaged } from "./cursor.js";
import { CHECKSUM_SIZE, type Format, HEADER_SIZE } from "./event.js";

/** For what comes before the first description: a server begins a dump with a rotate event. */
export function initialFormat(hasChecksums = false): Format {
  const bytes = Buffer.alloc(0);
  return { serverVersion: "", isMariadb: false, hasChecksums, postHeaderSizes: bytes, bytes };
}

/** 80402 for `8.4.2-log`. */
export function versionNumber(serverVersion: string): number {
  const [, major = 0, minor = 0, patch = 0] = /^(\d+)\.(\d+)\.(\d+)/.exec(serverVersion) ?? [];
  return Number(major) * 10_000 + Number(minor) * 100 + Number(patch);
}

/** Such a server ends its description with the algorithm and room for a checksum, even when checksums are off. */
export function knowsChecksums({ serverVersion, isMariadb }: Pick<Format, "serverVersion" | "isMariadb">): boolean {
  return versionNumber(serverVersion) >= (isMariadb ? 50300 : 50601);
}

export const CREATED_AT = HEADER_SIZE + 52;

/** Reads a whole format description event. */
export function parseFormat(bytes: Buffer): Format {
  const cursor = new Cursor(bytes, HEADER_SIZE);
  const version = cursor.uint(2);
  const serverVersion = cursor.text(50).replace(/\0.*/s, "");
  cursor.skip(4);
  if (version !== 4 || cursor.byte() !== HEADER_SIZE || !versionNumber(serverVersion)) {
    throw damaged("its format description is not that of a known server");
  }
  const server = { serverVersion, isMariadb: /mariadb|-maria-/i.test(serverVersion) };
  const trailer = knowsChecksums(server) ? 1 + CHECKSUM_SIZE : 0;
  const postHeaderSizes = Uint8Array.from(cursor.take(cursor.left - trailer));
  const algorithm = trailer ? cursor.byte() : 0;
  if (algorithm > 1 && algorithm !== 255) throw damaged(`it names an unknown checksum algorithm, ${algorithm}`);
  return { ...server, hasChecksums: algorithm === 1, postHeaderSizes, bytes: Buffer.from(bytes) };
}

/** Whether the server had just started. Its sessions' temporary tables and open transactions are then gone. */
export function followsRestart(format: Format): boolean {
  return format.bytes.length > 0 && format.bytes.readUInt32LE(CREATED_AT) !== 0;
}
