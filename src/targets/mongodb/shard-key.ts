import type { MongoConnection } from "../../drivers/mongodb/connection.js";
import { Code, ignoring } from "../../drivers/mongodb/errors.js";
import { idOf } from "../../drivers/mongodb/lookup.js";
import { fieldsOf, find, Type } from "../../formats/bson/scan.js";
import { build, Writer } from "../../formats/bson/write.js";

const EQUALS_NULL = Buffer.from([10, 0, 0, 0, Type.null, ...Buffer.from("$eq"), 0, 0]);

/** The paths of a collection's shard key. None if it is not sharded, or if the user may not read `config`. */
export async function readShardKey(connection: MongoConnection, ns: string): Promise<string[] | undefined> {
  if (!connection.isMongos) return undefined;
  const query = { find: "collections", filter: { _id: ns, unsplittable: { $ne: true } } };
  const [entry] = (await connection.all("config", query).catch(ignoring(Code.unauthorized))) ?? [];
  const key = entry && find(entry, "key")?.document();
  return key && fieldsOf(key).map(({ name }) => name);
}

/** Whether `_id` alone does not say which shard has a document. */
export function needsRoute(shardKey: string[] | undefined): shardKey is string[] {
  return shardKey?.some((path) => !/^_id(\.|$)/.test(path)) ?? false;
}

/** A filter for a document that leads a mongos to its one shard. A field of the key that it lacks counts as null. */
export function routeTo(document: Buffer, shardKey: string[]): Buffer {
  const out = new Writer();
  const mark = out.open();
  out.field(idOf(document));
  for (const path of shardKey.filter((path) => path !== "_id")) {
    const [name = "", ...deeper] = path.split(".");
    const value = find(document, name, ...deeper);
    out.head(Type.document, path).copy(value ? build({ $eq: value }) : EQUALS_NULL);
  }
  return out.close(mark).finish();
}
