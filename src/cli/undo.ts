import { TailraceError } from "../change/errors.js";
import { counted } from "../change/units.js";
import { writeOutput } from "../drivers/stdout.js";
import { type UndoOptions, type UndoResult, undo } from "../library/undo.js";
import { printNotice } from "./messages.js";
import { printable } from "./terminal.js";

export type UndoFlags = Omit<UndoOptions, "source"> & { json?: boolean };

function summary({ applied, changes, conflicts, namespaces }: UndoResult, { apply, into }: UndoFlags): string {
  if (changes === 0) return `The range holds nothing to ${into ? "recover" : "undo"}.\n`;
  if (apply && !applied) return "";
  const lines = Object.entries(namespaces).map(([ns, counts]) => {
    const parts = Object.entries(counts).flatMap(([op, count]) => (count > 0 ? [counted(count, op)] : []));
    return `  ${printable(ns)}: ${parts.join(", ")}\n`;
  });
  const amount = counted(changes, into ? "record" : "change");
  const done = into ? `Recovered ${amount}` : `Reversed ${conflicts > 0 ? `${changes - conflicts} of ` : ""}${amount}`;
  return `${apply ? done : `Nothing was changed. Add --apply to ${into ? "recover" : "reverse"} ${amount}`}:\n${lines.join("")}`;
}

function conflictFailure({ applied, conflicts }: UndoResult): TailraceError {
  const outcome = applied ? "Those were left as they are, and the rest was reversed" : "Nothing was changed";
  return new TailraceError(
    "stopped",
    `The undo met ${counted(conflicts, "conflict")} with later writes. ${outcome}.`,
    "--into TABLE recovers the earlier values, to be merged by hand.",
  );
}

export async function runUndo(source: string[], flags: UndoFlags, signal: AbortSignal): Promise<void> {
  const { json, ...given } = flags;
  let hasScript = false;
  const onScript = (text: string): Promise<void> => {
    // With --json the script is a member of the result, and is still never whole in memory.
    const opening = hasScript ? "" : '{"script":"';
    hasScript = true;
    if (json) return writeOutput(opening + JSON.stringify(text).slice(1, -1));
    return writeOutput(process.stdout.isTTY ? text.split("\n").map(printable).join("\n") : text);
  };
  const result = await undo({ ...given, source, signal, onNotice: printNotice, onScript });
  if (json) await writeOutput(`${hasScript ? '",' : "{"}${JSON.stringify(result).slice(1)}\n`);
  else if (flags.apply) await writeOutput(summary(result, flags));
  else process.stderr.write(summary(result, flags));
  if (result.conflicts > 0) throw conflictFailure(result);
}
