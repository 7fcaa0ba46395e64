import type { Column, Table } from "../../../../change/rows/table.js";
import type { ServerInfo } from "../../../../drivers/mysql/connection.js";
import { quoteName } from "../../../../drivers/mysql/quote.js";
import { heldAs } from "../versions.js";

/** All of a column's type that decides what its bytes mean. */
function typeText({ type, length, scale, members, unsigned, charset }: Column): string {
  const sizes =
    members?.map((member) => `'${member}'`) ?? [length, scale || undefined].filter((size) => size !== undefined);
  return `${type}${sizes.length > 0 ? `(${sizes})` : ""}${unsigned ? " unsigned" : ""}${charset ? ` in ${charset}` : ""}`;
}

function columnFault(wanted: Column, found: Column, server: ServerInfo): string | undefined {
  const [should, is] = [typeText(heldAs(wanted, server)), typeText(heldAs(found, server))];
  // MariaDB shows its JSON as text.
  const isJsonAsText = wanted.type === "json" && found.type === "longtext";
  if (is !== should && !isJsonAsText) return `is ${is}, and should be ${should}`;
  if (wanted.nullable && !found.nullable) return "is NOT NULL, and should allow NULL";
  return found.generated && !wanted.generated ? "is generated, and should not be" : undefined;
}

/** How a target's table differs from the source's, as clauses. Row events go by place, so the order counts too. */
export function shapeFaults(source: Table, target: Table, server: ServerInfo): string[] {
  const namesOf = ({ columns }: Table): string[] => columns.map(({ name }) => quoteName(name.toLowerCase()));
  const [wanted, found] = [namesOf(source), namesOf(target)];
  const faults = [
    ...wanted.filter((name) => !found.includes(name)).map((name) => `it has no column ${name}`),
    ...found.filter((name) => !wanted.includes(name)).map((name) => `the source has no column ${name}`),
  ];
  if (faults.length > 0) return faults;
  if (String(wanted) !== String(found)) return [`its columns should be in the order ${wanted.join(", ")}`];
  for (const [place, column] of source.columns.entries()) {
    const fault = columnFault(column, target.columns[place] as Column, server);
    if (fault) faults.push(`its column ${quoteName(column.name)} ${fault}`);
  }
  const keyOf = ({ key }: Table): string => key.map((place) => wanted[place]).join(", ");
  if (keyOf(source) !== keyOf(target)) faults.push(`its key is (${keyOf(target)}), and should be (${keyOf(source)})`);
  return faults;
}
