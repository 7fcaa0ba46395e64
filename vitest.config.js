import { configDefaults, defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** The runner takes the largest files for the slowest. These are small, and would run on alone at the end. */
const SLOW = /faults\/|conformance|mysql\/documents|tables\/copy|search/;

class SlowFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).toSorted((a, b) => SLOW.test(b.moduleId) - SLOW.test(a.moduleId));
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    include: ["test/**/*.test.js"],
    exclude: mode === "long" ? configDefaults.exclude : ["**/*.long.test.js"],
    sequence: { sequencer: SlowFirst },
    // A file spends much of its time waiting for its servers, but more than a few at once would starve them.
    maxWorkers: 3,
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
}));
