import { tmpdir } from "node:os";
import { TailraceError } from "../../change/errors.js";
import { EventType } from "../../formats/binlog/event.js";
import type { PlacedEvent } from "../../sources/binlog/log.js";
import { FIRST_OFFSET, toPosition } from "../../sources/binlog/position.js";
import { fileEvents } from "../../sources/files/binlog/events.js";
import { openInputs } from "../../sources/files/inputs.js";
import type { BinlogFlags } from "./flags.js";
import { offsetOf } from "./settings.js";

/** Some events of one of the logs that were named. */
export interface Batch {
  events: PlacedEvent[];
  isLastLog: boolean;
}

export function requireEventStart(offset: number, events: PlacedEvent[]): void {
  const cut = events.find(({ start, end }) => start < offset && offset < end);
  if (!cut) return;
  throw new TailraceError(
    "usage",
    `--start-position=${offset} is not the start of an event.`,
    `The nearest events start at ${cut.start} and ${cut.end}.`,
    { position: toPosition(cut.file, offset) },
  );
}

/** Leaves out what lies before `offset`, but for the descriptions that the rest needs. */
async function* startingAt(offset: number, pages: AsyncIterable<PlacedEvent[]>): AsyncGenerator<PlacedEvent[]> {
  let last: PlacedEvent | undefined;
  for await (const events of pages) {
    requireEventStart(offset, events);
    last = events.at(-1) ?? last;
    yield events.filter(({ start, event }) => start >= offset || event.type === EventType.formatDescription);
  }
  if (!last || offset <= last.end) return;
  throw new TailraceError(
    "usage",
    `--start-position=${offset} is past the end of ${last.file}, which is at ${last.end}.`,
    "Give an offset in the first file.",
  );
}

export async function* localBatches(flags: BinlogFlags, warn: (message: string) => void): AsyncGenerator<Batch> {
  const offset = offsetOf(flags, "start-position") ?? FIRST_OFFSET;
  const verifiesChecksums = flags.isOn("verify-binlog-checksum", true);
  const inputs = await openInputs(flags.files, tmpdir());
  try {
    for (const [index, input] of inputs.entries()) {
      const onUnfinished = (at: number) =>
        warn(`${input.label} is still being written: it ends inside the event at ${at}.`);
      const pages = fileEvents(input, { verifiesChecksums, allowsJoined: true, onUnfinished });
      for await (const events of index === 0 ? startingAt(offset, pages) : pages)
        yield { events, isLastLog: index === inputs.length - 1 };
    }
  } finally {
    for (const input of inputs) input.release?.();
  }
}
