import type { Reporter, TargetContext } from "../change/context.js";
import { RejectFile } from "./rejects.js";
import type { CheckedSync } from "./validate.js";

/** What the target of this label is opened with, under a pipeline's options. */
export function targetContext(label: string, options: CheckedSync, reporter: Reporter): TargetContext {
  const { timeout, name, writers, state: stateFolder } = options;
  const isLimited = options.resyncOnly !== undefined || options.resyncId !== undefined;
  const resync = isLimited ? "limited" : options.resync ? "plain" : undefined;
  return { reporter, timeout, name, writers, stateFolder, resync, rejects: new RejectFile(label, options, reporter) };
}
