import { parseLiteral } from "./column-type.js";
import type { Reader } from "./reader.js";

export type Control =
  | { kind: "begin" | "commit" | "rollback" }
  /** The name is in lower case, as case does not count in it. */
  | { kind: "savepoint" | "rollbackTo"; name: string }
  /** The `xid` is spelled as servers log it: `X'6b',X'',1`. */
  | { kind: "xa"; verb: "start" | "end" | "prepare" | "commit" | "rollback"; xid: string; isOnePhase: boolean };

const XA_VERBS = {
  START: "start",
  BEGIN: "start",
  END: "end",
  PREPARE: "prepare",
  COMMIT: "commit",
  ROLLBACK: "rollback",
} as const;

/** Takes a statement that controls a transaction, if this is one. */
export function parseControl(reader: Reader): Control | undefined {
  if (reader.sees("BEGIN", "NOT")) return undefined;
  if (reader.accept("BEGIN") || reader.accept("START", "TRANSACTION")) return { kind: "begin" };
  if (reader.accept("COMMIT")) return { kind: "commit" };
  if (reader.accept("SAVEPOINT")) return { kind: "savepoint", name: reader.label() };
  if (reader.accept("XA")) return parseXa(reader);
  if (!reader.accept("ROLLBACK")) return undefined;
  reader.accept("WORK");
  if (!reader.accept("TO")) return { kind: "rollback" };
  if (reader.seesName(1)) reader.accept("SAVEPOINT");
  return { kind: "rollbackTo", name: reader.label() };
}

function parseXa(reader: Reader): Control {
  const word = reader.acceptAny(...(Object.keys(XA_VERBS) as (keyof typeof XA_VERBS)[])) ?? reader.fail("a verb of XA");
  const [global, branch = "", format = "1"] = reader.list(() => {
    const literal = parseLiteral(reader);
    if (literal?.kind === "number") return literal.text;
    return literal && "bytes" in literal ? literal.bytes.toString("hex") : reader.fail("an xid");
  });
  const xid = `X'${global}',X'${branch}',${format}`;
  return { kind: "xa", verb: XA_VERBS[word], xid, isOnePhase: reader.accept("ONE", "PHASE") };
}
