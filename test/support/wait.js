import { setTimeout as sleep } from "node:timers/promises";

export { sleep };

/**
 * Polls `probe` until it gives a truthy value, and returns that value.
 * A probe that throws counts as "not yet", since servers refuse requests while they start or elect.
 */
export async function until(probe, what = "a condition", timeout = 30_000, longestPause = 100) {
  const deadline = Date.now() + timeout;
  for (let pause = 5; ; pause = Math.min(pause * 2, longestPause)) {
    let cause;
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() >= deadline) {
      throw new Error(`Waited ${timeout} ms for ${what}${cause ? `: ${cause.message}` : ""}`, { cause });
    }
    await sleep(pause);
  }
}
