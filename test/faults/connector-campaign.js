// Writes go on while `tailrace mongo-connector` is killed again and again.
import { rmSync } from "node:fs";
import { expect } from "vitest";
import { sleep } from "../support/wait.js";
import { Random } from "../support/workload.js";

const KILLS = 12;

/** `step` makes a write. After the first dump, a third of the restarts have `oplog.timestamp` and nothing else. */
export async function killConnector(connector, seed, step) {
  const random = new Random(seed);
  let isWriting = true;
  const writing = (async () => {
    while (isWriting) await step().then(() => sleep(5));
  })();
  // Its failure is seen when it is awaited.
  writing.catch(() => {});
  try {
    for (let round = 0; round < KILLS; round++) {
      const running = connector.start("-v", "--batch-size", String(random.pick([50, -1])));
      await running.waitFor(/copying|catching up|indexing|following|error/, 90_000);
      if (round === 3) await connector.caughtUp(running);
      await sleep(random.below(1500));
      const { signal, stderr } = await running.kill("SIGKILL");
      expect(signal, stderr).toBe("SIGKILL");
      if (round > 0 && round % 3 === 0) rmSync(`${connector.path}.tailrace`, { recursive: true });
    }
  } finally {
    isWriting = false;
    await writing;
  }
  await connector.catchUp();
}
