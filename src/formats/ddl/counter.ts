/** The next value of a table's `AUTO_INCREMENT` column, by its `SHOW CREATE TABLE`, which leaves a 1 out. */
export function counterOf(definition: string): bigint {
  return BigInt(/\n\) [^\n']*? AUTO_INCREMENT=(\d+)/.exec(definition)?.[1] ?? 1);
}
