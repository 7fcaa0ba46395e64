import type { Chunk } from "../../change/chunk.js";
import type { SourceContext } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { Bookmark, PositionSpec } from "../../change/position.js";
import type { LogRequest, RawEntry, Source } from "../../change/source.js";
import { AFTER_ALL, BEFORE_ALL, comparePositions, locateFixed } from "../../formats/oplog/timestamp.js";
import type { EntryPage, OplogFeed } from "../oplog/feed.js";
import { readChunks, readRawEntries } from "../oplog/read.js";
import { entriesOf, joinedHistory, resumed } from "./history.js";
import type { Input } from "./inputs.js";

/** Oplog entries in files. To be applied they must form one history; they are shown as they stand. */
export class FileSource implements Source {
  readonly compare = comparePositions;

  constructor(
    private readonly inputs: Input[],
    private readonly context: SourceContext,
  ) {}

  async locate(spec: PositionSpec, side: "before" | "after"): Promise<Bookmark> {
    if (spec.kind === "earliest") return BEFORE_ALL;
    return spec.kind === "now" ? AFTER_ALL : locateFixed(spec, side);
  }

  read(request: LogRequest): AsyncIterable<Chunk> {
    return readChunks(this.feed(request), request, this.context);
  }

  readRaw(request: LogRequest): AsyncIterable<RawEntry[]> {
    return readRawEntries(this.feed(request), request);
  }

  private feed({ purpose, after }: LogRequest): OplogFeed {
    return {
      isOrdered: purpose === "apply",
      isLive: false,
      pages: () =>
        purpose === "apply" ? resumed(joinedHistory(this.inputs, this.context.reporter), after) : this.asTheyStand(),
      lookUp: async () => undefined,
      headMissing: (commit) =>
        new TailraceError(
          "usage",
          `The transaction that commits in ${commit.file?.where} began before the first entry given.`,
          "Give the earlier entries too, or begin after this transaction, with --from and a new --name.",
          { position: commit.position },
        ),
    };
  }

  private async *asTheyStand(): AsyncGenerator<EntryPage> {
    for (const input of this.inputs) for await (const entries of entriesOf(input)) yield { entries, earlier: 0 };
  }

  async close(): Promise<void> {}
}
