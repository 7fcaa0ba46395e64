import { TailraceError } from "../change/errors.js";
import { counted, formatCount } from "../change/units.js";
import { writeOutput } from "../drivers/stdout.js";
import type {
  Difference,
  NamespaceResult,
  Totals,
  VerifyOptions,
  VerifyProgress,
  VerifyResult,
} from "../library/verify/options.js";
import { verify } from "../library/verify/verify.js";
import { optionsOf } from "./config.js";
import { printNotice } from "./messages.js";
import { printable, shortKey } from "./terminal.js";

const FOUND_DIFFERENCES = 4;
const PROGRESS_MS = 2000;

export interface VerifyFlags extends Record<string, unknown> {
  config?: string;
  json?: boolean;
}

function progressPrinter(): (progress: VerifyProgress) => void {
  let printedAt = performance.now();
  return ({ phase, ns, compared, toCompare }) => {
    if (performance.now() - printedAt < PROGRESS_MS && phase !== "repairing") return;
    printedAt = performance.now();
    const share = `${Math.floor((100 * compared) / (toCompare || 1))}%, ${formatCount(compared)} of ${counted(toCompare, "record")}`;
    process.stderr.write(`${printable(ns ? `${phase} ${ns}: ${share}` : phase)}\n`);
  };
}

function tallyText({ missing, extra, different, structure }: Totals): string {
  const records = `${formatCount(missing)} missing, ${formatCount(extra)} extra, ${formatCount(different)} different`;
  return structure > 0 ? `${records}, ${counted(structure, "difference")} of structure` : records;
}

function differenceLine({ kind, key, fields, count }: Difference): string {
  const where = fields && `: ${fields.join(", ") || "the order or the spelling of its fields"}`;
  return `  ${kind.padEnd(10)}${shortKey(key)}${count ? `, ${formatCount(count)} times` : ""}${where ?? ""}`;
}

function namespaceLines(result: NamespaceResult): string[] {
  const { ns, target, missing, extra, different, structure, differences, unchecked } = result;
  const name = target === ns ? ns : `${ns} (as ${target})`;
  if (missing + extra + different + structure.length === 0)
    return unchecked ? [`${name}: not compared, since ${unchecked}`] : [];
  const unlisted = differences.reduce((left, { count = 1 }) => left - count, missing + extra + different);
  return [
    `${name}: ${tallyText({ ...result, structure: structure.length })}`,
    ...structure.map((fault) => `  structure ${fault}`),
    ...differences.map(differenceLine),
    ...(unlisted > 0 ? [`  and ${formatCount(unlisted)} more`] : []),
  ];
}

function pipelineLines({ pipeline: { state, position }, notYetApplied, unsettled, verdict }: VerifyResult): string[] {
  const lines: string[] = [];
  if (state === "none") lines.push("The target has no checkpoint under this --name, so it was compared as it stands.");
  if (state === "stopped") {
    const part = notYetApplied > 0 ? ` ${formatCount(notYetApplied)} of these changed in the source after that.` : "";
    lines.push(`The pipeline is stopped ${position ? `at ${position}` : "before its copy"}, behind the source.${part}`);
  }
  if (unsettled > 0 && verdict !== "undecided") {
    const why = state === "current" || state === "none" ? "they changed at every look" : "the pipeline is behind";
    lines.push(`${counted(unsettled, "record")} could not be judged, since ${why}.`);
  }
  return lines;
}

function closingLines(result: VerifyResult): string[] {
  const { verdict, target, compared, namespaces, sampled, remaining } = result;
  const scope = `${sampled ? "a sample of " : ""}${counted(compared, "record")} in ${counted(namespaces.length, "namespace")}`;
  if (verdict === "equal") return [`${target}: no differences in ${scope}.`];
  const found = `${target}: ${tallyText(result)}, among ${scope}.`;
  if (verdict === "repaired") return [found, "All of that is repaired."];
  return remaining ? [found, `After the repair: ${tallyText(remaining)}.`] : [found];
}

export async function runVerify(
  source: string | undefined,
  target: string | undefined,
  { config, json, ...given }: VerifyFlags,
  signal: AbortSignal,
): Promise<void> {
  const options = await optionsOf<VerifyOptions>(config, { ...given, target }, source);
  const result = await verify({ ...options, signal, onNotice: printNotice, onProgress: progressPrinter() });
  const lines = [...result.namespaces.flatMap(namespaceLines), ...closingLines(result), ...pipelineLines(result)];
  if (signal.aborted) lines.push("It was interrupted, so this is not the whole answer.");
  await writeOutput(`${(json ? [JSON.stringify(result)] : lines).map(printable).join("\n")}\n`);
  if (result.verdict === "different") process.exitCode = FOUND_DIFFERENCES;
  if (result.verdict !== "undecided" || signal.aborted) return;
  throw new TailraceError(
    "stopped",
    "The pipeline is behind the source, so the records that have changed since its checkpoint cannot be judged.",
    "Verify again once it has caught up, or give a longer --wait.",
    { position: result.pipeline.position },
  );
}
