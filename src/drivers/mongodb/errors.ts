import {
  MongoAPIError,
  MongoClientClosedError,
  MongoError,
  MongoNetworkError,
  MongoServerError,
  MongoServerSelectionError,
} from "mongodb";
import { BUCKETS_PREFIX } from "../../change/change.js";
import { messageOf, TailraceError } from "../../change/errors.js";

export const Code = {
  unauthorized: 13,
  authenticationFailed: 18,
  illegalOperation: 20,
  namespaceNotFound: 26,
  indexNotFound: 27,
  cursorNotFound: 43,
  maxTimeExpired: 50,
  cappedPositionLost: 136,
  queryPlanKilled: 175,
  cursorKilled: 237,
  changeStreamHistoryLost: 286,
  collectionUuidMismatch: 361,
  notOfferedByHost: 8000,
  duplicateKey: 11000,
  outOfDiskSpace: 14031,
} as const;

/** A cursor ended early, and a new one can go on from where it was. */
export const CURSOR_ENDED: number[] = [
  Code.cursorNotFound,
  Code.cappedPositionLost,
  Code.queryPlanKilled,
  Code.cursorKilled,
];

const TRANSIENT = new Set<number>([
  ...CURSOR_ENDED,
  ...[6, 7, 89, 384, 9001], // the network between servers
  ...[91, 11600, 11601], // shutdown, or a killed operation
  ...[94, 133, 134, 189, 10107, 11602, 13435, 13436], // elections and recovery
  ...[24, 46, Code.maxTimeExpired, 64, 112, 262, 365, 462], // locks, time limits and load
  ...[63, 150, 249, 319, 13388], // data that is moving between shards
  ...[225, 251, 290], // a transaction that the server has given up
  ...[211, 215, 239, 246, 276, 12586, 12587], // a key, a drop, a snapshot or an index build under way
]);

/** The server's own word that another try may succeed. It knows codes that are newer than the list above. */
const TRANSIENT_LABELS = [
  "TransientTransactionError",
  "UnknownTransactionCommitResult",
  "RetryableWriteError",
  "ResumableChangeStreamError",
  "RetryableError",
];

/** A member has left the set, or a wait for a connection was too long. The driver does not export each class. */
const POOL_FAULTS = ["MongoPoolClosedError", "MongoServerClosedError", "MongoWaitQueueTimeoutError"];

export function isTransientCode(code: unknown): boolean {
  return TRANSIENT.has(code as number);
}

export function hasCode(error: unknown, ...codes: number[]): boolean {
  return error instanceof MongoServerError && codes.includes(error.code as number);
}

/** For `catch`: turns these server errors into `undefined`. */
export function ignoring(...codes: number[]): (error: unknown) => undefined {
  return (error) => {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  };
}

/** For `catch`: what the user may not do, or a hosted service does not offer, gives `undefined`. */
export const ifRefused: (error: unknown) => undefined = ignoring(Code.unauthorized, Code.notOfferedByHost);

/** How to speak of one server in messages. */
export interface Peer {
  /** "The source mongodb://…" */
  title: string;
  /** The roles that its user needs. */
  roles: string;
}

/** The server quotes the whole command, which may hold users' data. */
function withoutCommand(message: string): string {
  return message.replace(/( to execute command \{ \w+: [^,]{0,200}),.*$/s, "$1, … }");
}

/** Sorts an error of the driver into retry and stop. Any other error is returned as it is. */
export function mongoFailure(error: unknown, { title, roles }: Peer): unknown {
  if (!(error instanceof MongoError)) return error;
  const cause = messageOf(error).replace(/\.$/, "");
  if (hasCode(error, Code.unauthorized)) {
    const remedy = cause.includes(`"${BUCKETS_PREFIX}`)
      ? "A database's own roles do not cover a time series. Grant that action on the resource { db, system_buckets: '' }."
      : `Sign in as a user that has ${roles}.`;
    return new TailraceError("usage", `${title} refused for lack of a privilege: ${withoutCommand(cause)}.`, remedy);
  }
  if (hasCode(error, Code.outOfDiskSpace)) {
    const remedy = "Free some space there, then run the same command again. Nothing is lost.";
    return new TailraceError("stopped", `${title} is out of disk space: ${cause}.`, remedy);
  }
  if (
    error instanceof MongoNetworkError ||
    error instanceof MongoServerSelectionError ||
    error instanceof MongoClientClosedError ||
    POOL_FAULTS.includes(error.name) ||
    isTransientCode(error.code) ||
    TRANSIENT_LABELS.some((label) => error.hasErrorLabel(label)) ||
    // On a connection that once worked, the password has changed. A new connection reads it again.
    hasCode(error, Code.authenticationFailed)
  ) {
    return new TailraceError("transient", `${title} is not available: ${cause}.`, "Check the server and the network.");
  }
  return new TailraceError(
    "stopped",
    `${title} answered: ${cause}.`,
    "Mend the cause, then run the same command again.",
  );
}

/** The same, for an error met while connecting. */
export function connectionFailure(error: unknown, peer: Peer): unknown {
  const cause = messageOf(error).replace(/\.$/, "");
  if (hasCode(error, Code.authenticationFailed)) {
    return new TailraceError(
      "usage",
      `${peer.title} refused the user name or password (${cause}).`,
      "Check both, and authSource: it must name the database in which the user was created.",
    );
  }
  if (error instanceof MongoServerError) return mongoFailure(error, peer);
  const { syscall } = error as NodeJS.ErrnoException;
  const isUnreachable = error instanceof MongoServerSelectionError || error instanceof MongoNetworkError;
  if (isUnreachable || (syscall?.startsWith("query") && !(error instanceof MongoAPIError))) {
    return new TailraceError(
      "transient",
      `${peer.title} cannot be reached: ${cause}.`,
      "Check the host, the port and TLS. If the set's members go by names unknown here, add directConnection=true.",
    );
  }
  return new TailraceError(
    "usage",
    `${peer.title} has an address that cannot be used: ${cause}.`,
    "Correct the address.",
  );
}
