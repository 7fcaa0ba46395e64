import pg from "pg";
import { messageOf, TailraceError } from "../../change/errors.js";

export const Code = { protocolViolation: "08P01", uniqueViolation: "23505", tooManyConnections: "53300" } as const;

/** The connection, a conflict or a lock, a shutdown, a limit of time, and a standby that is not promoted yet. */
const TRANSIENT = /^(08(?!P01)|40|57|55P03|55006|25006|25P0[34])/;
/** No such table or column, another type, and no unique index for `ON CONFLICT`. */
const WRONG_SHAPE = /^(42P01|3F000|42703|42804|42883|42P10)/;
/** PgBouncer has one code for all that it says, so its words tell what no retry can mend. */
const POOLER_REFUSALS =
  /authentication failed|no such (user|database)|does not exist|login rejected|password type|SSL required|unsupported|not allowed|config error/;
const MEND = "Mend the cause, then run the same command again.";

/** The server is up, and takes no more connections. */
export class Crowded extends TailraceError {}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof pg.DatabaseError && error.code === code;
}

function causeOf(error: unknown): string {
  return (messageOf(error) || String((error as NodeJS.ErrnoException).code)).replace(/\.$/, "");
}

function poolerFailure(cause: string, title: string): TailraceError {
  const message = `${title} is behind a pooler, which answered: ${cause}.`;
  if (cause.includes("statement pooling"))
    return new TailraceError("usage", message, "Use session or transaction pooling, or the server's own address.");
  if (POOLER_REFUSALS.test(cause))
    return new TailraceError("usage", message, "Check the address against the pooler's databases, users and TLS.");
  const Failure = cause.startsWith("no more connections") ? Crowded : TailraceError;
  return new Failure("transient", message, "Check the pooler, the size of its pool, and the server behind it.");
}

/** Sorts an error of the driver into retry and stop. `title` is "The target postgres://…". */
export function postgresFailure(error: unknown, title: string): TailraceError {
  if (error instanceof TailraceError) return error;
  const cause = causeOf(error);
  const answer = error instanceof pg.DatabaseError ? error : ({} as pg.DatabaseError);
  const { code = "08", schema, table, detail, hint } = answer;
  // The server itself names the routine that failed.
  if (code === Code.protocolViolation && !answer.routine) return poolerFailure(cause, title);
  if (code === Code.tooManyConnections)
    return new Crowded("transient", `${title} is not available: ${cause}.`, "End some sessions, or allow more.");
  // Two pipelines can make the same schema at once.
  if (TRANSIENT.test(code) || (code === Code.uniqueViolation && schema === "pg_catalog"))
    return new TailraceError("transient", `${title} is not available: ${cause}.`, "Check the server and the network.");
  if (code === "42501") {
    const remedy = "Sign in as a user that has CREATE on the database, and owns the tables that Tailrace writes.";
    return new TailraceError("usage", `${title} refused for lack of a privilege: ${cause}.`, remedy);
  }
  if (code === "53100") {
    const remedy = "Free some space there, then run the same command again. Nothing is lost.";
    return new TailraceError("stopped", `${title} is out of disk space: ${cause}.`, remedy);
  }
  if (code === "2BP01" || (code === "0A000" && detail?.includes("depends on"))) {
    const remedy = "Drop what depends on it, run the same command again, and then make that anew.";
    return new TailraceError("stopped", `${title} answered: ${cause} (${detail?.replaceAll("\n", "; ")}).`, remedy);
  }
  if (WRONG_SHAPE.test(code)) {
    const remedy = "Put the table back as it was, or replace it with --resync.";
    return new TailraceError("stopped", `${title} has a table that is gone or has the wrong shape: ${cause}.`, remedy);
  }
  const message = `${title} answered: ${cause}${table ? `, in ${schema}.${table}` : ""}.`;
  return new TailraceError("stopped", message, hint ? `${MEND} The server's hint: ${hint}` : MEND);
}

/** The same, for an error met while connecting. */
export function connectionFailure(error: unknown, title: string): TailraceError {
  const cause = causeOf(error);
  const { code = "", syscall } = error as NodeJS.ErrnoException;
  if (code.startsWith("28") || cause.startsWith("SASL")) {
    const remedy = "Check the user name and the password, and that pg_hba.conf lets this user in, with or without TLS.";
    return new TailraceError("usage", `${title} refused to sign the user in: ${cause}.`, remedy);
  }
  if (code === "3D000")
    return new TailraceError("usage", `${title} answered: ${cause}.`, "Create it, or correct the end of the address.");
  if (error instanceof pg.DatabaseError) return postgresFailure(error, title);
  if (
    (syscall && syscall !== "open") ||
    code === "ECONNRESET" ||
    /^E[A-Z]+$/.test(cause) ||
    /timeout|terminated/.test(cause)
  )
    return new TailraceError("transient", `${title} cannot be reached: ${cause}.`, "Check the host and the port.");
  const remedy = "Correct the address. For TLS, see sslmode and sslrootcert.";
  return new TailraceError("usage", `${title} cannot be used with this address: ${cause}.`, remedy);
}
