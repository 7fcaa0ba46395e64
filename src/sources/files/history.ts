import type { Reporter } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { Bookmark } from "../../change/position.js";
import { Entry } from "../../formats/oplog/entry.js";
import { describePosition, toTimestamp } from "../../formats/oplog/timestamp.js";
import { type EntryPage, entryFailure } from "../oplog/feed.js";
import { type FileEntry, readFileEntries } from "./entries.js";
import type { Input } from "./inputs.js";

/** Maps each page, and on an error first yields the part of the page that came before it. */
async function* mapPages<From, To>(
  pages: AsyncIterable<From[]>,
  convert: (item: From) => To | undefined,
): AsyncGenerator<To[]> {
  for await (const page of pages) {
    const converted: To[] = [];
    try {
      for (const item of page) {
        const result = convert(item);
        if (result) converted.push(result);
      }
    } catch (error) {
      yield converted;
      throw error;
    }
    yield converted;
  }
}

/** A file's entries, as they stand in it. */
export function entriesOf({ path, label }: Input): AsyncGenerator<Entry[]> {
  let newest = -1n;
  let repeat = 0;
  return mapPages(readFileEntries(path, label), (file: FileEntry) => {
    try {
      const entry = new Entry(file.bytes, file);
      [newest, repeat] = entry.ts > newest ? [entry.ts, 0] : [newest, repeat + 1];
      entry.repeat = repeat;
      return entry;
    } catch (error) {
      throw entryFailure(error, { file });
    }
  });
}

async function firstEntry(input: Input): Promise<Entry | undefined> {
  for await (const [entry] of entriesOf(input)) if (entry) return entry;
  return undefined;
}

const identityOf = (entry: Entry): string => `${entry.ts} ${entry.proof}`;

/** No document depends on the order of these, and edited dumps do hold them out of order. */
function isOrderFree(entry: Entry): boolean {
  if (entry.op !== "c") return entry.op === "n";
  return Boolean(entry.argument("indexBuildUUID") ?? entry.argument("createIndexes"));
}

function isLater(entry: Entry, other: Entry): boolean {
  return entry.ts > other.ts || (entry.ts === other.ts && entry.repeat > other.repeat);
}

function outOfOrder(entry: Entry, newest: Entry): TailraceError {
  return new TailraceError(
    "usage",
    `${entry.file?.where} is at ${entry.position}, but comes after an entry at ${newest.position}.`,
    "Entries must be oldest first, and of one source. Export them with sort({ $natural: 1 }).",
  );
}

/** The files as one history: oldest first, with what they share given once. */
export async function* joinedHistory(inputs: Input[], reporter: Reporter): AsyncGenerator<Entry[]> {
  const files: { input: Input; ts: bigint; head: string }[] = [];
  for (const input of inputs) {
    const first = await firstEntry(input);
    if (first) files.push({ input, ts: first.ts, head: identityOf(first) });
  }
  files.sort((a, b) => Number(a.ts - b.ts));
  const headTimes = new Set(files.map(({ ts }) => ts));
  const headsMet = new Set<string>();
  let newest: Entry | undefined;
  for (const { input, head } of files) {
    // A file repeats the others up to here, if it begins with an entry of theirs.
    let repeatsUntil = headsMet.has(head) ? newest : undefined;
    if (newest && !repeatsUntil)
      reporter.warn(
        `${input.label} shares no entry with the files before it, so any missing after ${newest.position} would not show.`,
      );
    yield* mapPages(entriesOf(input), (entry) => {
      if (headTimes.has(entry.ts)) headsMet.add(identityOf(entry));
      if (repeatsUntil && !isLater(entry, repeatsUntil)) return undefined;
      repeatsUntil = undefined;
      if (!newest || entry.ts >= newest.ts) newest = entry;
      else if (!isOrderFree(entry)) throw outOfOrder(entry, newest);
      return entry;
    });
  }
}

function notInFiles(ts: bigint, first: Entry | undefined): TailraceError {
  const isGap = first !== undefined && first.ts > ts;
  return new TailraceError(
    isGap ? "position-lost" : "usage",
    `The target's checkpoint is at ${describePosition(ts)}, and the files do not hold that entry: ` +
      (isGap ? `they begin later, at ${describePosition(first.ts)}.` : "they are older, or from another source."),
    "Give the file that was applied last as well. Or apply these files as a pipeline of their own, with a new --name, " +
      "or in place of the old one, with --resync.",
  );
}

/** Marks what a checkpoint has passed, and refuses files that do not hold its entry. */
export async function* resumed(history: AsyncIterable<Entry[]>, point: Bookmark): AsyncGenerator<EntryPage> {
  const ts = toTimestamp(point.position);
  let isJoined = point.proof === undefined;
  let first: Entry | undefined;
  for await (const entries of history) {
    let earlier = 0;
    for (; !isJoined && earlier < entries.length; earlier++) {
      const entry = entries[earlier] as Entry;
      first ??= entry;
      if (first.ts > ts) throw notInFiles(ts, first);
      isJoined = entry.ts === ts && entry.proof === point.proof;
    }
    yield { entries, earlier };
  }
  if (!isJoined && first) throw notInFiles(ts, first);
}
