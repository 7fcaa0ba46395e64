import { TailraceError } from "../../../change/errors.js";
import type { Result } from "../../../drivers/mysql/result.js";
import type { Session } from "./session.js";

const TRUNCATED = "1265";
/** A column left to its default, deprecations, what is unsafe to log as a statement, and division by zero. */
const HARMLESS = new Set(["1364", "1287", "1681", "1592", "1365"]);
/** Of an expression, as in a generated column. The source worked it out in the same way. */
const OF_EXPRESSION = /^Truncated incorrect/;

/** A reply counts no further. */
export const MOST_WARNINGS = 65_535;

/** Stops if the last statement changed a value to make it fit. Each of the `emptyEnums` that it wrote warns once. */
export async function checkWarnings(session: Session, table: string, result: Result, emptyEnums = 0): Promise<void> {
  if (result.warnings === emptyEnums) return;
  const shown = await session.rows<{ Code: string; Message: string }>("SHOW WARNINGS");
  const serious = shown.filter(({ Code, Message }) => !HARMLESS.has(Code) && !OF_EXPRESSION.test(Message));
  const other = serious.find(({ Code }) => Code !== TRUNCATED);
  if (!other && serious.length <= emptyEnums && shown.length >= result.warnings) return;
  const { Code, Message } = other ?? serious[0] ?? shown[0] ?? {};
  throw new TailraceError(
    "stopped",
    `The table ${table} in ${session.label} cannot hold a value as it is: ${Message} (warning ${Code}).`,
    "Give the table the definition that it has in the source, or leave it out with --exclude.",
  );
}
