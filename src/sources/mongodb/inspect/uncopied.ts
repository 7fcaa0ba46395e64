import type { Document } from "mongodb";
import type { Address, SourceContext } from "../../../change/context.js";
import type { Uncopied } from "../../../change/hand-over.js";
import { Selection } from "../../../change/selection.js";
import { ANY_MEMBER, type MongoConnection } from "../../../drivers/mongodb/connection.js";
import { ifRefused } from "../../../drivers/mongodb/errors.js";
import { openSource } from "../source.js";

async function idsIn({ client }: MongoConnection, database: string, name: string, filter: Document = {}) {
  const found = client
    .db(database)
    .collection(name)
    .find(filter, { projection: { _id: 1 }, ...ANY_MEMBER });
  return (await found.toArray().catch(ifRefused))?.map(({ _id }) => String(_id));
}

async function collections({ client }: MongoConnection): Promise<string[]> {
  const listing = { nameOnly: true, authorizedDatabases: true, authorizedCollections: true, ...ANY_MEMBER };
  const { databases } = await client.db().admin().listDatabases({ nameOnly: true, authorizedDatabases: true });
  const names: string[] = [];
  for (const { name: database } of databases) {
    const listed = (await client.db(database).listCollections({}, listing).toArray().catch(ifRefused)) ?? [];
    for (const { name } of listed) if (!name.startsWith("system.")) names.push(`${database}.${name}`);
  }
  return names;
}

async function list(connection: MongoConnection, selection: Selection): Promise<Uncopied[]> {
  const everything = new Selection({ include: [], exclude: [], rename: [] }, false, "documents");
  const leftOut = (await collections(connection)).filter((ns) => everything.has(ns) && !selection.has(ns));
  const sharded = connection.isMongos
    ? await idsIn(connection, "config", "collections", { unsplittable: { $ne: true } })
    : [];
  return [
    { what: "users", names: await idsIn(connection, "admin", "system.users") },
    { what: "roles", names: await idsIn(connection, "admin", "system.roles") },
    { what: "collections that are not selected", names: leftOut },
    { what: "shard keys and zones", names: sharded?.filter((ns) => selection.has(ns)) },
  ];
}

export async function uncopied(address: Address, context: SourceContext, selection: Selection): Promise<Uncopied[]> {
  const connection = await openSource(address, context);
  return connection.explain(list(connection, selection)).finally(() => connection.close());
}
