import { MongoServerError } from "mongodb";
import type { Limiter } from "../../change/limiter.js";
import { Code, isTransientCode } from "../../drivers/mongodb/errors.js";
import { documentSequence } from "../../drivers/mongodb/raw.js";
import { Writer } from "../../formats/bson/write.js";
import type { Collection } from "./collections.js";
import type { TargetServer } from "./server.js";

const FIELDS = { insert: "documents", update: "updates", delete: "deletes" } as const;
/** Small enough for a command to answer well within the time-out, and for writers to share a batch evenly. */
const STATEMENTS_PER_COMMAND = 2500;
const BYTES_PER_COMMAND = 2 * 1024 * 1024;

export interface Refusal<Item> {
  item: Item;
  code: number;
  message: string;
}

export interface Outcome<Item> {
  refusals: Refusal<Item>[];
  /** The items of each command in which some statement matched no document. */
  doubtful: Item[];
}

/** Sends many statements in few commands, over as many connections as the pipeline allows. */
export class Bulk {
  constructor(
    private readonly server: Pick<TargetServer, "send">,
    private readonly writers: Limiter,
  ) {}

  async send<Item>(
    collection: Collection,
    verb: keyof typeof FIELDS,
    items: Item[],
    write: (out: Writer, item: Item) => void,
  ): Promise<Outcome<Item>> {
    const outcome: Outcome<Item> = { refusals: [], doubtful: [] };
    let next = 0;
    // Statements are encoded only when a connection is free, so that few are in memory at once.
    const sendNext = async (): Promise<void> => {
      const out = new Writer(16 * 1024);
      const start = next;
      while (next < items.length && next - start < STATEMENTS_PER_COMMAND && out.length < BYTES_PER_COMMAND) {
        write(out, items[next++] as Item);
      }
      if (next > start) await this.command(collection, verb, items.slice(start, next), out.finish(), outcome);
    };
    const worker = async (): Promise<void> => {
      while (next < items.length) await this.writers.run(sendNext);
    };
    // A capped collection keeps the order of insertion.
    await Promise.all(
      Array.from({ length: collection.isCapped ? 1 : Math.min(this.writers.size, items.length) }, worker),
    );
    return outcome;
  }

  private async command<Item>(
    collection: Collection,
    verb: keyof typeof FIELDS,
    items: Item[],
    statements: Buffer,
    outcome: Outcome<Item>,
  ): Promise<void> {
    const reply = await this.server.send(collection.database, {
      [verb]: collection.name,
      [FIELDS[verb]]: documentSequence(FIELDS[verb], statements),
      ordered: false,
      ...(collection.bypassesValidation && verb !== "delete" ? { bypassDocumentValidation: true } : {}),
    });
    const errors: { index: number; code: number; errmsg: string }[] = reply.writeErrors ?? [];
    for (const error of errors) {
      if (isTransientCode(error.code) || error.code === Code.outOfDiskSpace) throw new MongoServerError(error);
      outcome.refusals.push({ item: items[error.index] as Item, code: error.code, message: error.errmsg });
    }
    if (reply.n + errors.length < items.length) outcome.doubtful.push(...items);
  }
}
