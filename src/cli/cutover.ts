import { writeOutput } from "../drivers/stdout.js";
import { type CutoverOptions, cutover } from "../library/monitor/cutover.js";
import type { CutoverResult, HandedOver } from "../monitor/status.js";
import { printNotice } from "./messages.js";
import { painterFor, printable } from "./terminal.js";

const NAMES_SHOWN = 12;

const paint = painterFor(process.stdout);

const inShell = (word: string): string =>
  /^[\w:/.,@+=-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

function targetLines({ target, position, finished, notes }: HandedOver): string[] {
  return [
    `${paint("bold", printable(target))} has everything, up to ${printable(position ?? "the end")}.`,
    ...finished.map((text) => `  ${paint("green", "done:")} ${printable(text)}`),
    ...notes.map((text) => `  ${paint("yellow", "note:")} ${printable(text)}`),
    "",
  ];
}

function uncopiedLine({ what, names }: CutoverResult["neverCopied"][number]): string {
  if (!names) return `  ${what} ${paint("dim", "(the source's user may not list them)")}`;
  const more = names.length > NAMES_SHOWN ? `, and ${names.length - NAMES_SHOWN} more, which --json lists` : "";
  return `  ${what}${names.length > 0 ? `: ${printable(names.slice(0, NAMES_SHOWN).join(", "))}${more}` : ""}`;
}

function cutoverLines({ time, source, selection, targets, neverCopied }: CutoverResult): string[] {
  // Under a rename, the same patterns would select other names on the way back.
  const kept = selection?.rename.length === 0 ? selection : undefined;
  const flags = (["include", "exclude"] as const).flatMap(
    (flag) => kept?.[flag].flatMap((glob) => [`--${flag}`, glob]) ?? [],
  );
  const reversals = targets.flatMap(({ target, reverseFrom }) => {
    if (!reverseFrom) return [];
    // The old source may hold a checkpoint from an earlier move, which would beat --from.
    const name = `back-${time.replace(/\D/g, "").slice(0, 14)}`;
    const words = [
      "sync",
      target,
      source,
      ...flags,
      "--from",
      reverseFrom,
      "--name",
      name,
      "--state",
      `.tailrace-${name}`,
    ];
    return `  ${paint("cyan", `tailrace ${printable(words.map(inShell).join(" "))}`)}`;
  });
  const wayBack = [
    "",
    `${paint("bold", "To keep a way back")}, sync in the other direction.`,
    `Give each address its password and options${kept ? "" : ", and add the selection, with --rename reversed"}:`,
    ...reversals,
  ];
  return [
    `${paint("green", "Cut over")} at ${time}.`,
    "The sync has stopped, and the application may write to the target.",
    "",
    ...targets.flatMap(targetLines),
    paint("bold", "Never copied"),
    ...neverCopied.map(uncopiedLine),
    ...(reversals.length > 0 ? wayBack : []),
  ];
}

export async function runCutover(
  { json, ...options }: CutoverOptions & { json?: boolean },
  signal: AbortSignal,
): Promise<void> {
  const result = await cutover({ ...options, signal, onNotice: printNotice });
  await writeOutput(`${json ? JSON.stringify(result) : cutoverLines(result).join("\n")}\n`);
}
