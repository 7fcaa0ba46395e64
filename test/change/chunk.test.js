import { expect, it } from "vitest";
import { ChunkBuilder } from "../../dist/change/chunk.js";

/** How many changes each chunk has, for transactions of these lengths. A change takes 10 bytes. */
function chunkLengths(limits, transactions) {
  const builder = new ChunkBuilder(limits);
  for (const length of transactions) {
    for (let added = 0; added < length; added++) builder.add({ op: "insert" }, 10);
    builder.commit({ time: 0, bookmark: () => ({}) });
  }
  builder.flush();
  return builder.ready.map(({ changes }) => changes.length);
}

it("goes on in quarters once a transaction outgrows a chunk's bytes, until it commits", () => {
  expect(chunkLengths({ operations: 100, bytes: 80 }, [13, 7, 8])).toEqual([8, 2, 2, 8, 8]);
});

it("keeps whole parts where a transaction only has too many changes", () => {
  expect(chunkLengths({ operations: 4, bytes: 80 }, [10])).toEqual([4, 4, 2]);
});
