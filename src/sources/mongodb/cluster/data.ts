import type { RecordChange } from "../../../change/change.js";
import type { Reporter } from "../../../change/context.js";
import type { Bookmark, Position } from "../../../change/position.js";
import type { Selection } from "../../../change/selection.js";
import type { Blueprint, CollectionRef, CopyPage } from "../../../change/source.js";
import { toTimestamp } from "../../../formats/oplog/timestamp.js";
import { MongoData } from "../data.js";
import { lastCopied, readRange } from "../ranges.js";
import type { Cluster } from "./cluster.js";
import { requireSingle } from "./duplicates.js";
import { pointAt, toBookmark } from "./point.js";
import { twinsAt } from "./twins.js";

/** Reads a cluster's documents through its mongos, which leaves orphans out. */
export class MongosData extends MongoData {
  /** Pages come in the order of `_id`, so documents that share one are neighbours. */
  override async *copy(
    collection: CollectionRef,
    range: string,
    since: Position,
    pageBytes: number,
  ): AsyncGenerator<CopyPage> {
    let last = lastCopied(readRange(range));
    for await (const page of super.copy(collection, range, since, pageBytes)) {
      const changes: RecordChange[] = [];
      const repeats: RecordChange[] = [];
      for (const change of page.changes) {
        (change.keyText === last ? repeats : changes).push(change);
        last = change.keyText;
      }
      // One that got a new shard key meanwhile can be read on both shards. The log will set it right.
      await requireSingle(this.connection, collection.ns, repeats);
      yield { ...page, changes };
    }
  }
}

/** The same, for a pipeline that reads each shard's oplog. */
export class ClusterData extends MongosData {
  constructor(
    private readonly cluster: Cluster,
    reporter: Reporter,
  ) {
    super(cluster, reporter);
  }

  /** A bookmark with a proof for each shard, at a position that they have all just passed. */
  async bookmarkAt(position: Position): Promise<Bookmark> {
    return toBookmark(toTimestamp(position), await pointAt(this.cluster, position, "with proofs"));
  }

  override async survey(selection: Selection, parts: number): Promise<{ start: Bookmark; blueprints: Blueprint[] }> {
    const { start, blueprints } = await super.survey(selection, parts);
    const twins = await twinsAt(this.cluster, toTimestamp(start.position), selection);
    for (const blueprint of blueprints) {
      const { ns, collectionId } = blueprint.creation;
      if (twins.get(ns) !== collectionId) blueprint.twinId = twins.get(ns);
    }
    return { start: await this.bookmarkAt(start.position), blueprints };
  }
}
