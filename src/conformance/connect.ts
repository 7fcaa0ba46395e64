import { deepStrictEqual, fail } from "node:assert/strict";
import { mkdirSync } from "node:fs";
import type { Rejects } from "../change/rejects.js";
import type { Target } from "../change/target.js";
import { targetConnector } from "../library/adapters.js";

export interface Place {
  /** An address, such as `module:./my-target.js`. */
  target: string;
  /** A state folder that no other check uses. */
  state: string;
  /** Of the pipeline, and of the database that it writes. Default `conformance`. */
  name?: string;
}

export const DEFAULT_NAME = "conformance";
export const reporter = { info() {}, warn() {}, altered() {} };
const noRejects: Rejects = {
  count: 0,
  add: async (rejections) => deepStrictEqual(rejections, []),
  takeRecorded: () => fail("Nothing was recorded."),
};

export function connectTo({ target, state, name = DEFAULT_NAME }: Place): Promise<Target> {
  mkdirSync(state, { recursive: true });
  const context = { reporter, timeout: 30_000, name, stateFolder: state, writers: 2, rejects: noRejects };
  return targetConnector(target).connect(context);
}

export async function withTarget<T>(place: Place, work: (target: Target) => Promise<T>): Promise<T> {
  const target = await connectTo(place);
  try {
    return await work(target);
  } finally {
    await target.close();
  }
}
