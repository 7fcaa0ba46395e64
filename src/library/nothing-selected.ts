import { splitNamespace } from "../change/change.js";
import { TailraceError } from "../change/errors.js";
import type { Effect } from "../change/rows/change.js";
import type { Selection } from "../change/selection.js";
import type { AnyChange, AnyLog } from "./any-log.js";

export function isEffectSelected(effect: Effect, selection: Selection): boolean {
  if (effect.action === "rename") return selection.has(effect.ns) || selection.has(effect.to);
  if (!("program" in effect) || effect.program === "view") return selection.has(effect.ns);
  return selection.has(effect.on ?? splitNamespace(effect.ns)[0]);
}

export function isSelected(change: AnyChange, selection: Selection): boolean {
  if ("kind" in change) {
    if (change.kind === "schema") return change.effects.some((effect) => isEffectSelected(effect, selection));
    return selection.has(change.ns) || (change.kind === "statement" && change.writes.some((ns) => selection.has(ns)));
  }
  return selection.has(change.ns) || (change.op === "ddl" && "to" in change.ddl && selection.has(change.ddl.to));
}

/** Reads files only as far as the first selected change. */
export async function selectsAnything(source: AnyLog, selection: Selection): Promise<boolean> {
  const after = await source.locate({ kind: "earliest" }, "before");
  const limits = { operations: 1, bytes: 1 };
  const signal = new AbortController().signal;
  const history = new Map<string, string>();
  for await (const entries of source.readRaw({ after, selection, limits, history, purpose: "show", signal })) {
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
