import type { Address } from "../../change/context.js";
import { MysqlConnection } from "../../drivers/mysql/connection.js";
import type { Peer } from "../../drivers/mysql/errors.js";
import type { Schema } from "../../formats/ddl/schema.js";
import { readSchema } from "./copy/catalog.js";

/** Takes a session of its own, and closes it. */
export async function schemaOn(connection: MysqlConnection): Promise<Schema> {
  try {
    return await readSchema(connection);
  } finally {
    await connection.close();
  }
}

export async function schemaAt(address: Address, peer: Peer, timeout: number): Promise<Schema> {
  return schemaOn(await MysqlConnection.open(address, peer, timeout));
}
