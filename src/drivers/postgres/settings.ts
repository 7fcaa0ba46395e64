import pg from "pg";

/** So that text means the same whatever the server's or the user's defaults are, and long work is not cut short. */
const SETTINGS = {
  client_encoding: "UTF8",
  DateStyle: "ISO, YMD",
  TimeZone: "UTC",
  IntervalStyle: "postgres",
  extra_float_digits: "3",
  bytea_output: "hex",
  standard_conforming_strings: "on",
  quote_all_identifiers: "off",
  statement_timeout: "0",
  idle_in_transaction_session_timeout: "0",
  default_transaction_isolation: "read committed",
  jit: "off",
  // So that a batch's keys are looked up, not joined with the whole table.
  random_page_cost: "1.1",
};
/** Limits that only newer servers have. */
const NEWER_LIMITS = "'{idle_session_timeout, transaction_timeout}'::text[]";

/** The statements that make them, for a session or for the transaction that is open. */
export function settingsSql(scope: "SESSION" | "LOCAL", timeout: number, name?: string): string {
  const all = {
    ...SETTINGS,
    lock_timeout: String(Math.min(Math.ceil(timeout), 2 ** 31 - 1)),
    ...(name && { application_name: name }),
  };
  const statements = Object.entries(all).map(([key, value]) => `SET ${scope} ${key} = ${pg.escapeLiteral(value)}`);
  return `${statements.join("; ")}; SELECT set_config(name, '0', ${scope === "LOCAL"})
    FROM unnest(${NEWER_LIMITS}) name WHERE current_setting(name, true) IS NOT NULL`;
}
