import { pause } from "./pause.js";

/** Spaces out reads so that they average a rate in bytes a second. */
export class Throttle {
  private freeAt = 0;

  constructor(private readonly rate: number | undefined) {}

  /** Waits until bytes that were read from `startedAt` on are paid for. */
  async pay(bytes: number, startedAt: number, signal: AbortSignal): Promise<void> {
    if (!this.rate) return;
    this.freeAt = Math.max(this.freeAt, startedAt) + (bytes / this.rate) * 1000;
    await pause(this.freeAt - performance.now(), signal);
  }
}
