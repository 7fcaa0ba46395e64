// How long the command takes to answer, from before Node starts to its exit.
import { MAIN } from "../test/support/cli.js";
import { startTool } from "./measure.js";

const TIMES = 11;

export async function startUp() {
  const figures = {};
  for (const flag of ["--help", "--version"]) {
    const times = [];
    while (times.length < TIMES) {
      const started = performance.now();
      await startTool(process.execPath, [MAIN, flag], ["ignore", "ignore"]).succeeded;
      times.push(performance.now() - started);
    }
    figures[`${flag}, ms`] = times.sort((a, b) => a - b)[TIMES >> 1];
  }
  return { title: `Start-up, the median of ${TIMES}`, figures };
}
