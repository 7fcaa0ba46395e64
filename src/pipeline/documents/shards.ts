import type { DdlChange } from "../../change/change.js";
import type { Catalog } from "../state.js";

/**
 * Shards create and drop collections of their own accord. `movePrimary` makes a twin of each on the new shard, under a
 * new id, and drops the old one, and some versions log that as they do a user's DDL. Only the ids tell them apart.
 *
 * Returns whether the change is of that kind, or is known already, and so leaves the target as it is.
 */
export function settleOnShards(catalog: Catalog, { ns, ddl, collectionId, takesOver }: DdlChange): boolean {
  const step = ddl.action === "move" ? ddl.step : ddl.action;
  if (step === "shard") return true;
  if (ddl.action === "rename") return collectionId !== undefined && catalog.get(ddl.to)?.id === collectionId;
  const { id, twinId } = catalog.get(ns) ?? {};
  if (step === "replaces") return id === collectionId;
  if (step === "create" || step === "arrives") {
    if (id && id !== collectionId) catalog.update(ns, takesOver ? { id: collectionId } : { twinId: collectionId });
    return step === "arrives" || id !== undefined;
  }
  if (step !== "drop" && step !== "leaves") return false;
  if (!id || !collectionId) return step === "leaves";
  if (twinId && collectionId === id) catalog.update(ns, { id: twinId, twinId: undefined });
  if (twinId === collectionId) catalog.update(ns, { twinId: undefined });
  return step === "leaves" || twinId !== undefined || collectionId !== id;
}
