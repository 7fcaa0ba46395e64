import { TailraceError } from "../../change/errors.js";
import type { Bookmark, PositionSpec } from "../../change/position.js";
import type { Recordable } from "../../relay/record.js";
import type { SourceConnector } from "../adapters.js";

/** Less would not hold a few pages. */
export const LEAST_BYTES = 1_000_000;

export interface RecordableSource extends Recordable {
  locate(spec: PositionSpec, side: "before" | "after"): Promise<Bookmark>;
}

/** Refuses a source whose log cannot be kept. `asker` is the option or the command that wants to. */
export async function connectRecordable(connector: SourceConnector, asker: string): Promise<RecordableSource> {
  if (!connector.isLive)
    throw new TailraceError(
      "usage",
      `${asker} keeps a live server's log, and files are on disk already.`,
      "Give mongodb://… or mysql://….",
    );
  const source = await connector.connect();
  if (source.recorder) return source as RecordableSource;
  await source.close();
  throw new TailraceError(
    "usage",
    `${asker} cannot keep a change stream: its events are not the oplog's entries, and some are made exact only by asking the server at the time.`,
    "Use --read oplog, as a user that has the role read on the database local (on a cluster, on each shard).",
  );
}
