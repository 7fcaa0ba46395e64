import { setTimeout as sleep } from "node:timers/promises";
import { TailraceError } from "../change/errors.js";

type Fault = (call: () => Promise<unknown>, stop: () => void) => Promise<unknown>;

const lost = (): Promise<never> => Promise.reject(new TailraceError("transient", "A scripted fault.", "Try again."));

/** Each takes the real call, and gives what the pipeline sees in its place. */
export const FAULTS: Record<string, Fault> = {
  refuse: lost,
  "write then fail": (call) => call().then(lost),
  "never reply": (call, stop) => call().then(() => new Promise(stop)),
  "reply late": (call) => call().then((reply) => sleep(150, reply)),
};
