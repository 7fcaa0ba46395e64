import type { Finding, Level } from "../change/findings.js";
import { counted } from "../change/units.js";
import { type CheckOptions, type CheckResult, check } from "../library/check/check.js";
import { optionsOf } from "./config.js";
import { paint, printReport } from "./table.js";
import { type Colour, printable } from "./terminal.js";

const MARKS: Record<Level, [Colour, string]> = {
  ok: ["green", "✓"],
  note: ["blue", "i"],
  warning: ["yellow", "!"],
  fault: ["red", "✗"],
  fatal: ["red", "✗"],
};
const WIDEST = 110;

/** Only prose is folded. A command stays on one line, so that it can be pasted. */
function folded(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of printable(text).split(" ")) {
    const line = lines.at(-1);
    if (line !== undefined && line.length + word.length < width) lines[lines.length - 1] = `${line} ${word}`;
    else lines.push(word);
  }
  return lines;
}

function findingLines({ level, check, found, needed, fix }: Finding, nameWidth: number): string[] {
  const indent = " ".repeat(nameWidth + 6);
  const width = process.stdout.isTTY
    ? Math.max(30, Math.min(WIDEST, process.stdout.columns) - indent.length - 7)
    : Infinity;
  const labelled = (label: string, lines: string[]): string[] =>
    lines.map((line, index) => `${paint("dim", (index === 0 ? label : "").padEnd(7))}${line}`);
  const fixLines = (fix?.split("\n") ?? []).flatMap((line) =>
    line.endsWith(".") ? folded(line, width) : paint("cyan", printable(line)),
  );
  const [first, ...rest] = needed
    ? [
        ...labelled("found", folded(found, width)),
        ...labelled("needs", folded(needed, width)),
        ...labelled("fix", fixLines),
      ]
    : folded(found, width + 7);
  const name = check.padEnd(nameWidth);
  const head = `  ${paint(...MARKS[level])} ${level === "ok" || level === "note" ? name : paint("bold", name)}  `;
  return [head + first, ...rest.map((line) => indent + line)];
}

function verdict({ findings, ok, targets }: CheckResult): string {
  const count = (...levels: Level[]): number => findings.filter(({ level }) => levels.includes(level)).length;
  const warnings = count("warning") > 0 ? counted(count("warning"), "warning") : undefined;
  if (ok) {
    const good = targets.length > 0 ? "A sync can work" : "The source can be synced";
    return `${paint("green", good)}${warnings ? `, with ${warnings}` : ""}.`;
  }
  const bad = count("fatal") > 0 ? "A sync would refuse to begin" : "A sync would stop or miss writes";
  return `${paint("red", bad)}: ${counted(count("fatal", "fault"), "fault")}${warnings ? ` and ${warnings}` : ""}.`;
}

export async function runCheck(
  source: string | undefined,
  targets: string[],
  { config, json, ...given }: { config?: string; json?: boolean },
): Promise<void> {
  const result = await check(await optionsOf<CheckOptions>(config, given, source, targets));
  const nameWidth = Math.max(...result.findings.map(({ check }) => check.length));
  const section = (title: string, address: string): string[] => [
    paint("bold", `${title} ${printable(address)}`),
    ...result.findings
      .filter(({ role, subject }) => role === title.toLowerCase() && subject === address)
      .flatMap((each) => findingLines(each, nameWidth)),
  ];
  await printReport(result, json, () => [
    section("Source", result.source),
    ...result.targets.map((target) => section("Target", target)),
    [verdict(result)],
  ]);
  process.exitCode = result.exitCode;
}
