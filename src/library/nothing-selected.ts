import type { Change } from "../change/change.js";
import { TailraceError } from "../change/errors.js";
import type { Selection } from "../change/selection.js";
import type { Source } from "../change/source.js";

export function isSelected(change: Change, selection: Selection): boolean {
  return selection.has(change.ns) || (change.op === "ddl" && "to" in change.ddl && selection.has(change.ddl.to));
}

/** Reads files only as far as the first selected change. */
export async function selectsAnything(source: Source, selection: Selection): Promise<boolean> {
  const after = await source.locate({ kind: "earliest" }, "before");
  const limits = { operations: 1, bytes: 1 };
  const signal = new AbortController().signal;
  for await (const entries of source.readRaw({ after, selection, limits, purpose: "show", signal })) {
    for (const entry of entries) for (const change of entry.changes()) if (isSelected(change, selection)) return true;
  }
  return false;
}

/** Files will never gain a namespace, so patterns that match none in them are a mistake. Empty files are none. */
export function requireSelected(selection: Selection): void {
  if (!selection.sawAny) return;
  throw new TailraceError(
    "usage",
    `--include ${selection.rules.include.map((pattern) => `'${pattern}'`).join(", ")} selects nothing in these files.`,
    "Patterns match DATABASE.NAME, and case counts. `tailrace log` shows the namespaces that the files hold.",
  );
}
