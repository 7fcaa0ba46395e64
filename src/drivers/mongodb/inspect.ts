import type { Document } from "mongodb";
import type { Findings } from "../../change/findings.js";
import type { MongoConnection } from "./connection.js";
import { Code, ifRefused, ignoring } from "./errors.js";

export interface User {
  user: string;
  db: string;
  privileges: { resource: Document; actions: string[] }[];
}

/** The reply, unless this user may not ask, or it is of something that is gone. */
export function askIfAllowed(
  connection: MongoConnection,
  database: string,
  command: Document,
): Promise<Document | undefined> {
  const asking = connection.command(database, command, "primaryPreferred");
  return connection.explain(asking.catch(ignoring(Code.namespaceNotFound)).catch(ifRefused));
}

export async function signedInUser(connection: MongoConnection): Promise<User | undefined> {
  const reply = await askIfAllowed(connection, "admin", { connectionStatus: 1, showPrivileges: true });
  const [user] = reply?.authInfo.authenticatedUsers ?? [];
  return user && { ...user, privileges: reply?.authInfo.authenticatedUserPrivileges ?? [] };
}

/** For mongosh. */
export function grantCommand({ user, db }: User, roles: Document[]): string {
  const list = roles.map(({ role, db }) => `{ role: "${role}", db: ${JSON.stringify(db)} }`).join(", ");
  return `db.getSiblingDB(${JSON.stringify(db)}).grantRolesToUser(${JSON.stringify(user)}, [${list}])`;
}

export function examineVersion(connection: MongoConnection, findings: Findings): Promise<boolean> {
  return findings.meets({ check: "version", needed: "MongoDB 5.0 or later" }, async () => {
    connection.requireVersion5();
    const build = await askIfAllowed(connection, "admin", { buildInfo: 1 });
    findings.ok("version", `MongoDB ${build?.version ?? "5.0 or later"}`);
  });
}
