// A result is `{ title, count, unit, tailrace, rival?, feeder? }`, or `{ title, figures }`.
// A contender is `{ name, seconds, cpu, peakMB? }`.

/** Describes the results of one row, one for each run. */
export function formatRow(results) {
  const [{ title, unit, rival, figures = {} }] = results;
  const lines = [`${title}; ${results.length} run(s)`];
  const add = (label, text) => lines.push(`  ${label.padEnd(26)}${text}`);

  for (const side of ["rival", "feeder", "tailrace"].filter((side) => results[0][side])) {
    const { name, cpu, peakMB } = results[0][side];
    const over = (read, digits) =>
      spread(
        results.map((result) => read(result[side], result)),
        digits,
      );
    const rate = over(({ seconds }, { count }) => count / seconds, 0);
    add(name, `${rate} ${unit}/s in ${over(({ seconds }) => seconds, 2)} s`);
    const parts = Object.keys(cpu).map((part) => `${part} ${over((contender) => contender.cpu[part], 1)}`);
    if (parts.length > 0) add("  CPU seconds", parts.join(", "));
    if (peakMB) add("  peak RSS", `${over((contender) => contender.peakMB, 0)} MB`);
  }
  for (const label of Object.keys(figures)) {
    const numbers = results.map((result) => result.figures[label]);
    add(label, spread(numbers, 1));
  }
  // Each run's own ratio, so that a slow spell of the machine weighs on both sides.
  if (rival) add("Relative speed", `${spread(results.map(speedRatio), 2)} ×`);
  return lines.join("\n");
}

const speedRatio = ({ rival, tailrace }) => rival.seconds / tailrace.seconds;

function spread(numbers, digits) {
  const sorted = numbers.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const median = (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
  const text = (number) =>
    number.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return sorted.length === 1 ? text(median) : `${text(median)} (${text(sorted[0])} to ${text(sorted.at(-1))})`;
}
