import { TailraceError } from "../change/errors.js";
import type { SelectionRules } from "../change/selection.js";
import type { Source } from "../change/source.js";
import { logRequest, type Session, type Shared } from "./session.js";
import type { Checkpoint } from "./state.js";

function asFlags({ include, exclude, rename }: SelectionRules): string {
  const flags = Object.entries({ include, exclude, rename }).flatMap(([flag, values]) =>
    values.map((value) => `--${flag} '${value}'`),
  );
  return flags.join(" ") || "no --include, --exclude or --rename";
}

/** Refuses a checkpoint that this source and these options cannot go on from. It changes nothing. */
export async function checkResumable(
  shared: Shared,
  source: Source,
  checkpoint: Checkpoint,
  target: string,
): Promise<void> {
  const id = source.deployment?.id;
  if (id && checkpoint.source && id !== checkpoint.source) {
    throw new TailraceError(
      "usage",
      `The checkpoint in ${target} is from another source: replica set ${checkpoint.source}, where this one is ${id}.`,
      "Check the source's address. Use another --name for a second pipeline, or --resync to replace this one's data.",
    );
  }
  if (!checkpoint.bookmark) return;
  if (!shared.settings.selection.isWithin(checkpoint.selection)) {
    throw new TailraceError(
      "usage",
      `The pipeline in ${target} ran with ${asFlags(checkpoint.selection)}. The options now given may select more, or ` +
        "under other names, and that data was never copied.",
      "Go back to those options, add the new namespaces under another --name, or copy again with --resync.",
    );
  }
  // The first chunk comes once the source has found the bookmark's entry. Files are checked as they are read.
  if (source.data) for await (const _ of source.read(logRequest(shared, checkpoint.bookmark))) break;
}

/** Forgets the namespaces that are no longer selected. Their data stays in the target, as it was. */
async function narrowSelection(session: Session): Promise<void> {
  const { catalog, checkpoint, source } = session;
  const { selection } = session.shared.settings;
  const leaving = catalog.all().filter(([ns]) => !selection.has(ns));
  if (leaving.length === 0 && JSON.stringify(selection.rules) === JSON.stringify(checkpoint.selection)) return;
  checkpoint.selection = selection.rules;
  if (checkpoint.applied) {
    // The count was of the old selection's changes, so the transaction is replayed from its start.
    checkpoint.applied = undefined;
    if (source.data) session.extendOverlap(await source.data.newest());
  }
  for (const [ns] of leaving) {
    catalog.delete(ns);
    session.suspects.take(ns);
    await session.saveIfMany();
  }
  await session.save();
}

/** Fits a stored pipeline to this run's source and options. */
export async function resume(session: Session): Promise<void> {
  const needsSource = !session.suspects.isEmpty || session.catalog.all().some(([, { copy, isLost }]) => copy || isLost);
  if (session.source.data || !needsSource) return narrowSelection(session);
  throw new TailraceError(
    "usage",
    `The copy into ${session.progress.target} is not finished, and files cannot finish it.`,
    "Run it from the live source until it has caught up.",
  );
}
