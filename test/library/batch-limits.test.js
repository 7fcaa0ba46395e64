import { expect, it } from "vitest";
import { batchLimits } from "../../dist/library/batch-limits.js";
import { checkSyncOptions } from "../../dist/library/validate.js";

it.each([
  ["documents", ["mongodb://b"], undefined, 50_000],
  ["documents", ["mongodb+srv://b.example.com"], undefined, 50_000],
  ["documents", ["mongodb://b"], 7, 7],
  ["documents", ["mongodb://b", "mongodb://c"], undefined, 20_000],
  ["documents", ["sqlite:b.db"], undefined, 20_000],
  ["documents", [], undefined, 20_000],
  ["tables", ["mongodb://b"], undefined, 20_000],
])("lets a batch of %s for %j, with batchOps %s, have %i changes", (holds, targets, batchOps, operations) => {
  const options = checkSyncOptions({ source: "log", targets, batchOps });
  expect(batchLimits(options, holds)).toEqual({ operations, bytes: 16_000_000 });
});
