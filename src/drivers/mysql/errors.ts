import { type FailureKind, messageOf, TailraceError } from "../../change/errors.js";
import { PacketCursor } from "./packets.js";

export const Errno = {
  diskFull: 1021,
  tooManyConnections: 1040,
  databaseDenied: 1044,
  accessDenied: 1045,
  unknownDatabase: 1049,
  tableExists: 1050,
  unknownColumn: 1054,
  duplicateKey: 1062,
  syntax: 1064,
  unknownThread: 1094,
  tableFull: 1114,
  hostDenied: 1130,
  tableDenied: 1142,
  columnDenied: 1143,
  unknownTable: 1146,
  packetTooLarge: 1153,
  unknownVariable: 1193,
  tooManyUserConnections: 1203,
  lockWaitTimeout: 1205,
  deadlock: 1213,
  commandFailed: 1220,
  userLimitReached: 1226,
  privilegeDenied: 1227,
  binlogUnreadable: 1236,
  optionPrevents: 1290,
  unknownRoutine: 1305,
  unknownTrigger: 1360,
  routineDenied: 1370,
  tableDefinitionChanged: 1412,
  unknownEvent: 1539,
  accessDeniedWithoutPassword: 1698,
  insecureTransport: 3159,
} as const;

/** The server is up, and takes no more connections. */
export const CROWDED: number[] = [Errno.tooManyConnections, Errno.tooManyUserConnections, Errno.userLimitReached];

/** A name in the statement no longer stands for anything. */
export const UNKNOWN_NAME: number[] = [Errno.unknownTable, Errno.unknownColumn, Errno.unknownDatabase];

const TRANSIENT = new Set<number>([
  ...CROWDED,
  ...[1043, 1152, 1154, 1156, 1158, 1159, 1160, 1161, 1184, 4031], // the network, or an idle connection closed
  ...[1053, 1317, 1927, 3169], // shutdown, or a killed session
  ...[2002, 2003, 2006, 2013, 9001], // a router or a proxy that has lost the server behind it
  ...[1020, 1135, Errno.lockWaitTimeout, Errno.deadlock, 1637, 1969, 3024], // locks, time limits and load
  ...[1047, 1836, 3032, 3100, 3101], // a member of a cluster that is not ready, or lost a conflict
]);

const DENIED = new Set<number>([
  Errno.databaseDenied,
  Errno.accessDenied,
  Errno.tableDenied,
  Errno.columnDenied,
  Errno.privilegeDenied,
  Errno.routineDenied,
]);

/** How to speak of one server in messages. */
export interface Peer {
  /** "The source mysql://…" */
  title: string;
  /** The privileges that its user needs. */
  privileges: string;
}

/** An error that the server sent. */
export class MysqlError extends TailraceError {
  constructor(
    readonly errno: number,
    /** In the server's own words. */
    readonly serverMessage: string,
    kind: FailureKind,
    message: string,
    remedy: string,
  ) {
    super(kind, message, remedy);
  }
}

export function hasErrno(error: unknown, ...errnos: number[]): error is MysqlError {
  return error instanceof MysqlError && errnos.includes(error.errno);
}

export function isDenied(error: unknown): error is MysqlError {
  return hasErrno(error, ...DENIED);
}

/** For `catch`: turns these server errors into `undefined`. */
export function ignoring(...errnos: number[]): (error: unknown) => undefined {
  return (error) => {
    if (hasErrno(error, ...errnos)) return undefined;
    throw error;
  };
}

/** For `catch`: turns the lack of a privilege into `undefined`. */
export const ignoringDenied: (error: unknown) => undefined = ignoring(...DENIED);

export function unavailable({ title }: Peer, cause: string): TailraceError {
  return new TailraceError("transient", `${title} is not available: ${cause}.`, "Check the server and the network.");
}

/** Sorts an error of the server into retry and stop. */
export function serverFailure(errno: number, text: string, { title, privileges }: Peer): MysqlError {
  const failure = (kind: FailureKind, what: string, remedy: string): MysqlError =>
    new MysqlError(errno, text, kind, `${title} ${what}: ${text.replace(/\.$/, "")} (error ${errno}).`, remedy);
  if (DENIED.has(errno)) return failure("usage", "refused for lack of a privilege", `Grant its user ${privileges}.`);
  if (TRANSIENT.has(errno)) return failure("transient", "is not available", "Check the server and the network.");
  // So a server is between the two halves of a failover. Other options share the number.
  if (errno === Errno.optionPrevents && /read[-_]only/.test(text))
    return failure("transient", "takes no writes", "Give the primary's address, or turn read_only off there.");
  if (errno === Errno.diskFull || errno === Errno.tableFull) {
    const remedy = "Free some space there, then run the same command again. Nothing is lost.";
    return failure("stopped", "is out of space", remedy);
  }
  if (errno === Errno.packetTooLarge)
    return failure("stopped", "refused", "Raise max_allowed_packet there, then run the same command again.");
  return failure("stopped", "answered", "Mend the cause, then run the same command again.");
}

/** The same, from an error packet. */
export function packetFailure(packet: Buffer, peer: Peer): MysqlError {
  const hasSqlState = packet[3] === 0x23;
  return serverFailure(new PacketCursor(packet, 1).uint(2), packet.toString("utf8", hasSqlState ? 9 : 3), peer);
}

/** The same, for an error that the driver met while connecting. */
export function connectionFailure(error: unknown, peer: Peer): TailraceError {
  const { errno = 0, code = "", syscall } = error as NodeJS.ErrnoException;
  const cause = (messageOf(error) || code).replace(/\.$/, "");
  const refusal = (what: string, remedy: string): TailraceError =>
    new TailraceError("usage", `${peer.title} ${what} (${cause}).`, remedy);
  if (errno === Errno.accessDenied || errno === Errno.accessDeniedWithoutPassword) {
    const remedy = "Check both, and that the account may connect from this host, with or without TLS.";
    return refusal("refused the user name or password", remedy);
  }
  if (errno === Errno.hostDenied) return refusal("refused this host", "Create an account that may connect from it.");
  if (errno === Errno.insecureTransport) return refusal("requires TLS", "Add ssl-mode=REQUIRED to the address.");
  if (errno > 0) return serverFailure(errno, cause, peer);
  if (code === "HANDSHAKE_NO_SSL_SUPPORT") return refusal("has no TLS", "Turn it on there, or leave out ssl-mode.");
  const isCutOff = syscall !== undefined || /socket disconnected/.test(cause);
  if (code === "HANDSHAKE_SSL_ERROR" && !isCutOff)
    return refusal("failed the TLS handshake", "Check ssl-mode and ssl-ca in the address, and the host's name.");
  if (code === "PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED") {
    const remedy =
      "Use TLS. Or add server-public-key-path=FILE to the address, or on a trusted network get-server-public-key=true.";
    return new TailraceError(
      "usage",
      `${peer.title} takes a password without TLS only if it is encrypted with its key.`,
      remedy,
    );
  }
  if (/AUTH|PASSWORD/.test(code))
    return refusal("asks for an unsupported way to sign in", "Use caching_sha2_password or mysql_native_password.");
  const remedy = "Check the host, the port, and that it is a MySQL or MariaDB server.";
  return new TailraceError("transient", `${peer.title} cannot be reached: ${cause}.`, remedy);
}
