import { setTimeout as sleep } from "node:timers/promises";

export { sleep };

/** Waits until a new second has begun on a server's coarse clock too, and gives its start. A timer alone may end early. */
export async function nextSecond() {
  const start = (Math.floor(Date.now() / 1000) + 1) * 1000;
  while (Date.now() < start + 20) await sleep(start + 20 - Date.now());
  return new Date(start);
}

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
