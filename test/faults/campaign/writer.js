import { sleep } from "../../support/wait.js";

/** Writes to the source: the seeded workload, and the source's chores beside it. */
export class Writer {
  isInStep = false;
  #source;
  #step = Promise.resolve();
  #held;
  #chores = [];
  #calls = 0;
  #isBusy = false;

  constructor(source) {
    this.#source = source;
  }

  async run(steps) {
    for (let left = steps; left > 0; left--) {
      while (this.#held) await this.#held;
      this.#step = this.#source.step();
      this.isInStep = true;
      await this.#step;
      this.isInStep = false;
      await sleep(5);
    }
  }

  /** The workload waits between two steps for `work`, so that a fault of the source does not change its course. */
  async holding(work) {
    const working = this.#step.then(work);
    this.#held = working.catch(() => {});
    try {
      return await working;
    } finally {
      this.#held = undefined;
    }
  }

  /** Chores wait for nothing, so the source's faults strike them in the middle of a write. */
  startChores() {
    this.#isBusy = true;
    this.#chores = this.#source.chores().map(async ({ act, pause }) => {
      for (; this.#isBusy; await sleep(pause)) {
        await act(this.#calls++).catch((error) => {
          if (!this.#source.isServerError(error)) throw error;
        });
      }
    });
    // A failure is seen when they are stopped.
    for (const chore of this.#chores) chore.catch(() => {});
  }

  async stopChores() {
    this.#isBusy = false;
    await Promise.all(this.#chores);
  }
}
