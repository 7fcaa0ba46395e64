import type { DdlChange, RecordChange } from "../../change/change.js";
import type { Reporter } from "../../change/context.js";
import { intercepted } from "../../change/intercepted.js";
import { Limiter } from "../../change/limiter.js";
import { requireNoFailure, type Target } from "../../change/target.js";

/** A dump of mongo-connector's writes over what a target holds, and removes nothing: searches go on meanwhile. */
export function overwriting(target: Target, label: string, reporter: Reporter, isDumping: boolean): Target {
  const writes = new Limiter(1);
  const warnOfData = async (drops: DdlChange[]): Promise<void> => {
    for (const { ns } of isDumping ? drops : []) {
      if (!(await target.holdsData(ns))) continue;
      reporter.warn(
        `${label} already holds documents of ${ns}. The dump writes over them, and leaves any that the source lacks.`,
      );
    }
  };
  return intercepted(target, async (method, call, args) => {
    if (method === "holdsData") return false;
    if (method === "clear") return warnOfData(args[0] as DdlChange[]);
    // A `load` may keep a document that is there.
    if (method !== "load") return call();
    const changes = args[1] as RecordChange[];
    return requireNoFailure(await writes.run(() => target.write(changes, { overlap: true, countMisfits: false })));
  });
}
