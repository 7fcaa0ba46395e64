// MariaDB's uuid, inet4 and inet6, from the bytes that it stores.

export function uuidText(bytes: Buffer, at = 0): string {
  const hex = bytes.toString("hex", at, at + 16);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

export function inet4Text(bytes: Buffer): string {
  return bytes.join(".");
}

/** Unlike RFC 5952, the server shortens a single zero too, and spells IPv4-compatible addresses with dots. */
export function inet6Text(bytes: Buffer): string {
  const words = Array.from({ length: 8 }, (_, i) => bytes.readUInt16BE(2 * i).toString(16));
  let gap = { start: 0, length: 0 };
  for (let i = 0, length = 0; i < 8; i++) {
    length = words[i] === "0" ? length + 1 : 0;
    if (length > gap.length) gap = { start: i + 1 - length, length };
  }
  if (gap.length === 0) return words.join(":");
  if (gap.start === 0 && (gap.length === 6 || (gap.length === 5 && words[5] === "ffff"))) {
    return `::${gap.length === 5 ? "ffff:" : ""}${inet4Text(bytes.subarray(12))}`;
  }
  return `${words.slice(0, gap.start).join(":")}::${words.slice(gap.start + gap.length).join(":")}`;
}
