import { TailraceError } from "../../dist/change/errors.js";
import { sleep } from "../support/wait.js";

const lost = () => new TailraceError("transient", "A scripted fault.", "Try again.");

/** Each takes the real call, and gives what the pipeline sees in its place. */
export const FAULTS = {
  refuse: () => Promise.reject(lost()),
  "write then fail": (call) => call().then(() => Promise.reject(lost())),
  "never reply": (call, stop) => call().then(() => new Promise(stop)),
  "reply late": (call) => call().then((reply) => sleep(150, reply)),
};

/** The object, with each call of a method going through `intercept(method, call, args)`. */
export function intercepted(object, intercept) {
  return new Proxy(object, {
    get(real, method) {
      if (typeof real[method] !== "function") return real[method];
      return (...args) => intercept(method, () => real[method](...args), args);
    },
  });
}
