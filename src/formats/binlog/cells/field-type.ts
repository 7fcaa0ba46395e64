/** The types of a table map, and of opaque values in JSON. */
// biome-ignore format: a table
export const FieldType = {
  tiny: 1, short: 2, long: 3, float: 4, double: 5, oldTimestamp: 7, longlong: 8, int24: 9, date: 10, oldTime: 11,
  oldDatetime: 12, year: 13, newDate: 14, varchar: 15, bit: 16, timestamp: 17, datetime: 18, time: 19,
  /** The hidden column of a multi-valued index. */
  typedArray: 20,
  compressedBlob: 140, compressedVarchar: 141,
  vector: 242, json: 245, decimal: 246, enum: 247, set: 248, blob: 252, varString: 253, string: 254, geometry: 255,
} as const;
