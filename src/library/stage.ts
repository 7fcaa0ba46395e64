import type { Reporter } from "../change/context.js";
import type { Stage } from "../pipeline/chain.js";
import type { Endpoints } from "../pipeline/lane.js";
import type { Settings } from "../pipeline/settings.js";
import type { SourceConnector, TargetConnector } from "./adapters.js";
import { batchLimits } from "./batch-limits.js";
import { withMending } from "./mend/attach.js";
import type { Relay } from "./relay/relayed.js";
import { StopFiles } from "./stop-file.js";
import { targetContext } from "./target-context.js";
import type { CheckedSync } from "./validate.js";

interface Upstream {
  source: SourceConnector;
  relay: Relay | undefined;
  reporter: Reporter;
  adapt(endpoints: Endpoints): Endpoints;
}

/** A lane from one source to each target, and the settings that they share. */
export function stageOf(
  { source, relay, reporter, adapt }: Upstream,
  targets: TargetConnector[],
  options: CheckedSync,
  more: Pick<Settings, "selection"> & Partial<Settings>,
): Stage {
  const { name, state } = options;
  const lanes = targets.map(({ label, shaping, connect, ousted }) => {
    const context = targetContext(label, options, reporter);
    const direct: Endpoints = {
      label,
      rejects: context.rejects,
      shaping,
      ousted,
      stopFile: new StopFiles(state).of({ name, target: label }),
      connectSource: source.connect,
      connectTarget: () => connect(context),
    };
    return adapt(withMending(relay?.attach(direct) ?? direct, options, reporter));
  });
  return {
    lanes,
    settings: { ...options, batch: batchLimits(options, source.holds), ...more },
  };
}
