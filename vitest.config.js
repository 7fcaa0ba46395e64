import { defineConfig } from "vitest/config";

const LONG = "test/**/*.long.test.js";

export default defineConfig(({ mode }) => ({
  test: {
    ...(mode === "long" ? { include: [LONG] } : { include: ["test/**/*.test.js"], exclude: [LONG] }),
    // A file spends much of its time waiting for its servers, but more than a few at once would starve them.
    maxWorkers: 3,
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
}));
