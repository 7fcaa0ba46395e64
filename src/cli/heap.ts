import { PerformanceObserver } from "node:perf_hooks";
import { setFlagsFromString } from "node:v8";

/** Up to this resident size, memory is spent on collecting less often. A fifth of a catch-up's CPU depends on it. */
const ROOMY_BYTES = 250e6;
/** Garbage keeps its buffers too. Where those are this many, as in a large transaction, one round would overshoot. */
const ROOMY_BUFFER_BYTES = 120e6;

function letGarbageGrow(percentOfLive: number): void {
  setFlagsFromString(`--heap-growing-percent=${percentOfLive}`);
}

function isRoomy(): boolean {
  try {
    const { rss, arrayBuffers } = process.memoryUsage();
    return rss < ROOMY_BYTES && arrayBuffers < ROOMY_BUFFER_BYTES;
  } catch {
    // Linux tells the size in a file, and there may be no descriptor left to open it with.
    return false;
  }
}

/** Left alone, V8 lets garbage grow to several times the live heap on a machine with memory to spare. */
export function limitGarbage(): void {
  letGarbageGrow(100);
  const collections = new PerformanceObserver(() => {
    if (isRoomy()) return;
    letGarbageGrow(40);
    collections.disconnect();
  });
  collections.observe({ entryTypes: ["gc"] });
}
