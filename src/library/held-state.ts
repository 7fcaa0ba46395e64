import { existsSync } from "node:fs";
import { TailraceError } from "../change/errors.js";
import type { Target } from "../change/target.js";
import { targetConnector } from "./adapters.js";
import { namesFile, schemeOf } from "./address.js";
import { NoticeReporter } from "./reporter.js";
import { targetContext } from "./target-context.js";
import type { CheckedSync } from "./validate.js";

/** For a command that works from what a target holds of a pipeline, and does not run it. */
export async function withHeldState<Result>(
  address: string,
  options: CheckedSync,
  work: (stored: Map<string, string>, label: string, target: Target) => Promise<Result> | Result,
): Promise<Result> {
  if (address !== "-" && !schemeOf(address) && existsSync(address))
    throw new TailraceError(
      "usage",
      `${address} is a path, not a target's address.`,
      "Give a state folder after --state, and a file as sqlite:PATH or jsonl:PATH.",
    );
  const { label, place, connect } = targetConnector(address);
  // Opening it would make it.
  if (namesFile(schemeOf(label)) && !existsSync(place))
    throw new TailraceError("usage", `There is no file ${place}.`, "Check the target's address.");
  const target = await connect(targetContext(label, options, new NoticeReporter(options.onNotice)));
  try {
    return await work(await target.readState(), label, target);
  } finally {
    await target.close();
  }
}
