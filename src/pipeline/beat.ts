// Waking costs an idle process more than what it then does, so whatever it does regularly falls on the same beats.
const BEAT_MS = 250;

/** The wait, of about this length, that ends on a beat. */
export function toBeat(milliseconds: number): number {
  const now = performance.now();
  return Math.ceil(Math.round((now + milliseconds) / BEAT_MS) * BEAT_MS - now);
}

/** Like `setInterval`. Gives the function that ends it. */
export function onBeats(milliseconds: number, work: () => void): () => void {
  const beat = (): void => {
    timer = setTimeout(beat, toBeat(milliseconds));
    work();
  };
  let timer = setTimeout(beat, toBeat(milliseconds));
  return () => clearTimeout(timer);
}
