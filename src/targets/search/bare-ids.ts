import { TailraceError } from "../../change/errors.js";
import { inRuns } from "../../change/runs.js";
import type { Operation, Register } from "./engine.js";

const IDS_PER_REQUEST = 500;

/** The operations that were left out, each with why. */
export type Collisions = Map<Operation, TailraceError>;

function collision(operation: Operation, holder: string, place: string): TailraceError {
  const { key, position } = operation.describe();
  return new TailraceError(
    "stopped",
    `Ids collide: a document of ${holder} has the same id in ${place}, and this one would overwrite it.`,
    "Leave one collection out with --exclude, or send it elsewhere. If the source no longer has the other document, " +
      `delete it from ${place}.`,
    { position, ns: operation.ns, key },
  );
}

const inRequests = (operations: Operation[]): Iterable<Operation[]> => inRuns(operations, () => 1, IDS_PER_REQUEST);

/** Sends operations so that none overwrites or removes a record of another namespace. */
export async function sendRegistered(
  register: Register,
  operations: Operation[],
  send: (operations: Operation[]) => Promise<void>,
): Promise<Collisions> {
  const slotOf = ({ ns, id }: Operation): string => `${register.placeOf(ns)}\0${id}`;
  const holders = new Map<string, string | undefined>();
  for (const run of inRequests(operations)) {
    const found = await register.holders(run);
    for (const [index, operation] of run.entries()) holders.set(slotOf(operation), found[index]);
  }
  const admitted = new Map<string, Operation>();
  const collisions: Collisions = new Map();
  const claims: Operation[] = [];
  // Removals come first, so that a document can move to another collection.
  for (const operation of [...operations.filter(({ json }) => !json), ...operations.filter(({ json }) => json)]) {
    const { ns, json } = operation;
    const slot = slotOf(operation);
    const holder = holders.get(slot);
    if (holder !== undefined && holder !== ns) {
      if (json) collisions.set(operation, collision(operation, holder, register.placeOf(ns)));
      continue;
    }
    if (json && holder === undefined) claims.push(operation);
    holders.set(slot, json ? ns : undefined);
    admitted.set(slot, operation);
  }
  for (const run of inRequests(claims)) await register.claim(run);
  await send([...admitted.values()]);
  for (const run of inRequests([...admitted.values()].filter(({ json }) => !json))) await register.release(run);
  return collisions;
}
