import { splitNamespace } from "../../../change/change.js";
import { type Findings, someOf } from "../../../change/findings.js";
import type { Delivery } from "../../../change/inspection.js";
import { splitTableNamespace } from "../../../change/rows/table.js";
import { Grants, grantingTo } from "../../../drivers/mysql/grants.js";
import { examineVersion, globalVariables, setting } from "../../../drivers/mysql/inspect.js";
import { examineTypes } from "../../inspect.js";
import { SILENT } from "../../readback.js";
import type { Session } from "./session.js";
import { Collations, canFollow, heldAs } from "./versions.js";

const WRITING = ["SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "DROP"];
const TRUST = "log_bin_trust_function_creators";

async function examineWriting({ connection }: Session, { holds, namespaces }: Delivery, findings: Findings) {
  const grants = await Grants.of(connection);
  const split = holds === "tables" ? splitTableNamespace : splitNamespace;
  const databases = new Set([...namespaces.map(({ ns }) => split(ns)[0]), "_tailrace"]);
  const barred = [...databases].filter((database) => !WRITING.every((privilege) => grants.has(privilege, database)));
  if (barred.length === 0) findings.ok("privileges", "this user may write");
  else {
    const fix = (await grantingTo(connection))("ALL", barred);
    findings.add("fault", `this user may not write all of ${someOf(barred)}`, {
      check: "privileges",
      needed: "ALL",
      fix,
    });
  }
  const settings = await globalVariables(connection, ["read_only", "super_read_only", "log_bin", TRUST]);
  if (holds === "tables" && settings.log_bin === "ON" && settings[TRUST] === "OFF" && !grants.has("SUPER")) {
    const fix = setting(connection.server, `${TRUST} = ON`);
    findings.add("note", "OFF, so a sync stops at the source's first trigger or function, if it has any", {
      check: TRUST,
      fix,
    });
  }
  const isExempt = ["SUPER", "CONNECTION_ADMIN", "READ_ONLY ADMIN"].some((privilege) => grants.has(privilege));
  const name = settings.super_read_only === "ON" ? "super_read_only" : "read_only";
  if (settings[name] === "ON" && (name === "super_read_only" || !isExempt))
    findings.add("fault", "ON", { check: name, needed: "OFF", fix: setting(connection.server, `${name} = OFF`) });
}

export async function examineMysql(session: Session, delivery: Delivery, findings: Findings): Promise<void> {
  const { server } = session;
  examineVersion(server, findings);
  await examineWriting(session, delivery, findings);
  const source = delivery.namespaces[0]?.definition?.serverVersion;
  if (source === undefined) return;
  if (!canFollow(server, source)) {
    const found = `older than the source's ${source}, or of the other family, so rows go as SQL, which is slower`;
    findings.add("note", found, { check: "version" });
  }
  const collations = await Collations.of(session, SILENT);
  examineTypes(delivery, findings, (column) => {
    const { type } = heldAs(column, server);
    const { collation } = column;
    if (type !== column.type)
      return { rule: `${column.type.toUpperCase()} becomes ${type.toUpperCase()}`, isLoss: true };
    const nearest = collation && collations.nearest(collation);
    return nearest === collation ? undefined : { rule: `the collation ${collation} becomes ${nearest}` };
  });
}
