import { type ParseArgsConfig, parseArgs } from "node:util";
import { TailraceError } from "../change/errors.js";

/** Node takes short options apart in quadratic time, and on the stack. */
const MOST_SHORT = 4096;
/** Its time also grows by the square of their number. No system passes so many names of binlogs. */
const MOST_ARGUMENTS = 100_000;

/** For the commands that follow another program's grammar. */
export function tokensOf(args: string[], options: ParseArgsConfig["options"]) {
  if (args.length > MOST_ARGUMENTS)
    throw new TailraceError("usage", `There are more than ${MOST_ARGUMENTS} arguments.`, "Give fewer at a time.");
  const short = args.filter((argument) => /^-[^-]/.test(argument)).join("");
  if (short.length <= MOST_SHORT) return parseArgs({ args, options, strict: false, tokens: true }).tokens;
  const cause = `The arguments that begin with one dash have more than ${MOST_SHORT} characters in all.`;
  throw new TailraceError("usage", cause, "Give a long value as --name=VALUE.");
}
