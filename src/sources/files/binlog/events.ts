import { TailraceError } from "../../../change/errors.js";
import type { FileShare } from "../../../change/file-share.js";
import { damaged } from "../../../formats/binlog/cursor.js";
import { EventFlag, EventType, HEADER_SIZE, verifiedLength } from "../../../formats/binlog/event.js";
import { BINLOG_MAGIC, ENCRYPTED_MAGIC, EventReader, eventSize } from "../../../formats/binlog/framing.js";
import { roleOf } from "../../binlog/kinds.js";
import { evenIfFailing, type PlacedEvent, stampOf } from "../../binlog/log.js";
import { FIRST_OFFSET, fileName, toPosition } from "../../binlog/position.js";
import type { ByteStream } from "../byte-stream.js";
import { fileChunks } from "../chunks.js";
import { type NamedFile, unpacked } from "./find.js";
import { endOfPlainTransaction } from "./skim.js";

export interface FileOptions {
  verifiesChecksums?: boolean;
  /** Accept several logs one after another, as `cat` gives them. Offsets then count from the start of the first. */
  allowsJoined?: boolean;
  /** Told when a file that is still being written ends inside an event. */
  onUnfinished?(offset: number): void;
  share?: FileShare | undefined;
}

/** The events of a small page are garbage before the collector has to move them. */
const PAGE_BYTES = 128 * 1024;
const ENCRYPTED = "the file is encrypted, and only its server has the key";
const DECRYPT = "Give that server's address instead: it decrypts what it sends.";
const JOINED = "Give the files one by one, under their own names.";

/** What positions call it. */
export function nameOf({ label }: NamedFile): string {
  return label === "standard input" ? "stdin" : fileName(label);
}

class FileReader {
  private readonly name: string;
  private readonly reader: EventReader;
  private stamp = "";
  /** The flags of the file's first event. */
  private flags: number | undefined;
  /** Not so in a relay log, nor in a copy that leaves events out. */
  private hasOwnOffsets = true;
  private needed = HEADER_SIZE;

  constructor(
    private readonly input: ByteStream,
    private readonly file: NamedFile,
    private readonly options: FileOptions,
  ) {
    this.name = nameOf(file);
    this.reader = new EventReader(undefined, options.verifiesChecksums);
  }

  async *read(): AsyncGenerator<PlacedEvent[]> {
    const { input } = this;
    await input.fill(FIRST_OFFSET);
    const magic = input.ahead.subarray(0, FIRST_OFFSET);
    if (magic.equals(ENCRYPTED_MAGIC)) throw this.refusal(ENCRYPTED, DECRYPT);
    if (!magic.equals(BINLOG_MAGIC.subarray(0, magic.length)))
      throw this.refusal("it does not begin as a binlog does", "Check that it is one, and copy it again.");
    input.take(FIRST_OFFSET);
    while (await input.fill(this.needed)) yield* evenIfFailing<PlacedEvent>((events) => this.takeWhole(events));
    if (input.fault) throw input.fault;
    const left = input.ahead.length;
    if (left === 0) return;
    // A relay log does not say whether it is open.
    if ((this.flags ?? 0) & (EventFlag.inUse | EventFlag.relayLog)) return this.options.onUnfinished?.(input.offset);
    const expected = this.needed > HEADER_SIZE ? `an event of ${this.needed} bytes` : "an event";
    throw this.refusal(`the file is truncated: it ends ${left} byte${left === 1 ? "" : "s"} into ${expected}`);
  }

  private takeWhole(events: PlacedEvent[]): void {
    const { input } = this;
    const bytes = input.ahead;
    const verified = this.reader.format.hasChecksums ? verifiedLength(bytes) : 0;
    let at = 0;
    try {
      for (this.needed = HEADER_SIZE; at + HEADER_SIZE <= bytes.length; this.needed = HEADER_SIZE) {
        if (beginsLog(bytes, at)) {
          if (!this.options.allowsJoined) throw new TailraceError("usage", "another log begins here", JOINED);
          at += FIRST_OFFSET;
          continue;
        }
        const skipped = this.options.share && this.endOfAnothers(bytes, at, this.options.share);
        if (skipped) {
          at = skipped;
          continue;
        }
        this.needed = this.sizeAt(bytes, at);
        if (at + this.needed > bytes.length) break;
        events.push(this.place(bytes.subarray(at, at + this.needed), input.offset + at, at < verified));
        at += this.needed;
      }
    } catch (error) {
      input.take(at);
      if (!(error instanceof TailraceError)) throw error;
      const problem = error.message.replace(/^The binlog/, "the file").replace(/\.$/, "");
      throw this.refusal(problem, error.kind === "usage" ? error.remedy : undefined);
    }
    input.take(at);
  }

  /** Where another reader's transaction ends, if one begins here and can be passed over. */
  private endOfAnothers(bytes: Buffer, at: number, share: FileShare): number | undefined {
    if (roleOf(bytes[at + 4] as number) !== "gtid" || share.has(this.name, this.input.offset + at)) return undefined;
    return this.flags === undefined ? undefined : endOfPlainTransaction(bytes, at, this.reader.format);
  }

  /** A damaged size could otherwise pass for an event that is still being written, and hide all after it. */
  private sizeAt(bytes: Buffer, at: number): number {
    const size = eventSize(bytes, at);
    if (at + size <= bytes.length || !this.hasOwnOffsets || !((this.flags ?? 0) & EventFlag.inUse)) return size;
    const next = bytes.readUInt32LE(at + 13);
    if (next === 0 || (this.input.offset + at + size) >>> 0 === next) return size;
    throw damaged("an event's size and its end disagree");
  }

  private place(bytes: Buffer, start: number, isVerified: boolean): PlacedEvent {
    if (this.flags === undefined && bytes[4] !== EventType.formatDescription) {
      const problem = bytes[4] === EventType.startV3 ? "it is older than MySQL 5.0" : "it lacks its format description";
      throw new TailraceError("usage", problem, "Give a whole binlog, of MySQL 5.0 or later.");
    }
    const event = this.reader.read(bytes, isVerified);
    if (event.type === EventType.startEncryption && !(event.flags & EventFlag.ignorable))
      throw new TailraceError("usage", ENCRYPTED, DECRYPT);
    if (this.flags === undefined) [this.flags, this.stamp] = [event.flags, stampOf(event)];
    const end = start + bytes.length;
    if (end >>> 0 !== event.nextOffset) this.hasOwnOffsets = false;
    return { event, file: this.name, start, end, stamp: this.stamp };
  }

  private refusal(
    problem: string,
    remedy = "Copy the file again. The events before that byte are whole.",
  ): TailraceError {
    const { offset } = this.input;
    const position = toPosition(this.name, offset);
    return new TailraceError("usage", `${this.file.label} at byte ${offset}: ${problem}.`, remedy, { position });
  }
}

/** The magic number alone is also a time in 2028. A format description follows it, which ends at its own size. */
function beginsLog(bytes: Buffer, at: number): boolean {
  if (bytes[at] !== 0xfe || bytes[at + 8] !== EventType.formatDescription) return false;
  return bytes.subarray(at, at + FIRST_OFFSET).equals(BINLOG_MAGIC) && bytes.readUInt32LE(at + 13) < 512;
}

/** The events of a binlog or a relay log, gzipped or not. At a fault it yields the events before it, then throws. */
export async function* fileEvents(file: NamedFile, options: FileOptions = {}): AsyncGenerator<PlacedEvent[]> {
  const chunks = fileChunks(file.path, file.label, PAGE_BYTES, options.share?.sizeOf(nameOf(file)));
  try {
    yield* new FileReader(await unpacked(chunks, file.label), file, options).read();
  } finally {
    await chunks.return();
  }
}
