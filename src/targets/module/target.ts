import { join, relative } from "node:path";
import type { Address, TargetContext } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import { intercepted } from "../../change/intercepted.js";
import { NeedsCopy } from "../../change/rows/target.js";
import type { Target } from "../../change/target.js";
import { Sqlite } from "../../drivers/sqlite/database.js";
import { importUserModule, userFailure } from "../../drivers/user-code.js";
import { pathOf } from "../path.js";
import { digest } from "../sql/names.js";
import { Calls } from "./calls.js";
import type { SimpleTarget } from "./simple.js";
import { SimpleAdapter } from "./simple-adapter.js";

const SIMPLE_METHODS = ["upsert", "remove", "command"];
const PORT_METHODS = "readState takeOver list holdsData clear load write alter settle commit close".split(" ");
const LOCK_WAIT_MS = 1000;

type Exports = Record<string, unknown>;

function requireMethods(given: Exports, names: string[], label: string): void {
  const missing = names.filter((name) => typeof given[name] !== "function");
  if (missing.length === 0) return;
  throw new TailraceError(
    "usage",
    `${label} has no function called ${missing.join(", ")}.`,
    "Export upsert, remove and command, or a connect() that returns those or a whole Target.",
  );
}

/** Puts the module's name on whatever it throws. */
function blamed<Port extends object>(port: Port, label: string): Port {
  const explained = async (method: string, call: () => Promise<unknown>): Promise<unknown> => {
    try {
      const result = await call();
      return method === "rows" ? blamed(result as object, label) : result;
    } catch (error) {
      throw error instanceof NeedsCopy ? error : userFailure(error, `${method}() of ${label}`);
    }
  };
  // That one answers at once, and a promise would count as yes.
  return intercepted(port, (method, call) => (method === "takesWhole" ? call() : explained(method, call)));
}

function openStateFile(path: string, label: string, { stateFolder }: TargetContext): Sqlite {
  // By the relative path, so that a project can move together with its state folder.
  const name = `module-${digest(relative(stateFolder, path), 16)}.state`;
  const file = Sqlite.exclusive(join(stateFolder, name), LOCK_WAIT_MS);
  if (file) return file;
  throw new TailraceError("stopped", `Another sync is writing to ${label}.`, "Stop that one first.");
}

export async function connect(address: Address, context: TargetContext): Promise<Target> {
  const { label } = address;
  const path = pathOf(address);
  const loaded = await importUserModule(path);
  // Node names only some of a CommonJS module's exports, and its default has them all.
  const byDefault: Exports = Object(loaded.default);
  const exported = ["connect", "upsert", "write"].some((name) => name in byDefault) ? byDefault : loaded;
  let given = exported;
  try {
    if (typeof exported.connect === "function") given = Object(await exported.connect(context));
  } catch (error) {
    throw userFailure(error, `connect() of ${label}`);
  }
  const isPort = "write" in given && !("upsert" in given);
  requireMethods(given, isPort ? PORT_METHODS : SIMPLE_METHODS, label);
  if (isPort) return blamed(given as unknown as Target, label);
  const calls = new Calls(given as unknown as SimpleTarget, label);
  return new SimpleAdapter(calls, openStateFile(path, label, context), context.name);
}
