import { keyText } from "../../../formats/bson/key.js";
import { Field } from "../../../formats/bson/scan.js";
import type { Operation } from "../../../formats/oplog/entry.js";

/** One shard's writes in a transaction. It can be read again and again. */
export type Part = () => Iterator<Operation> & Iterable<Operation>;

function documentOf({ op, ns, bytes, o, o2 }: Operation): string | undefined {
  const at = op === "u" ? o2 : op === "i" || op === "d" ? o : 0;
  const id = at ? new Field(bytes, at).seek("_id") : undefined;
  return id && `${ns} ${keyText(id)}`;
}

/** For each document that some shard deletes: the kinds of write to it that each shard makes, in order. */
function writesToDeleted(parts: Part[]): Map<string | undefined, string[][]> {
  const writes = new Map<string | undefined, string[][]>();
  for (const part of parts) {
    for (const operation of part()) {
      if (operation.op === "d")
        writes.set(
          documentOf(operation),
          parts.map(() => []),
        );
    }
  }
  if (writes.size === 0) return writes;
  for (const [index, part] of parts.entries()) {
    for (const operation of part()) writes.get(documentOf(operation))?.[index]?.push(operation.op);
  }
  return writes;
}

/** An insert waits while another shard still has the document, and the last one waits for every other shard's delete. */
function mustWait(left: string[][], index: number): boolean {
  const own = left[index] as string[];
  if (own[0] !== "i") return false;
  return left.some((other) => other !== own && other.includes("d") && (other[0] !== "i" || !own.includes("d")));
}

/**
 * The writes of a transaction across shards, each shard's in its own order. A new shard key moves a document by a
 * delete on one shard and an insert on another, and nothing in the logs says which came first.
 */
export function* interleave(parts: Part[]): Generator<Operation> {
  const writes = writesToDeleted(parts.length > 1 ? parts : []);
  let cursors = parts.map((part, index) => {
    const rest = part();
    return { index, rest, next: rest.next() };
  });
  // Shards all wait for each other only if they have documents of one _id at once.
  for (let isStuck = false; cursors.length > 0; cursors = cursors.filter(({ next }) => !next.done)) {
    let hasMoved = false;
    for (const cursor of cursors) {
      for (; !cursor.next.done; cursor.next = cursor.rest.next()) {
        const left = writes.size > 0 ? writes.get(documentOf(cursor.next.value)) : undefined;
        if (left && !isStuck && mustWait(left, cursor.index)) break;
        left?.[cursor.index]?.shift();
        [hasMoved, isStuck] = [true, false];
        yield cursor.next.value;
      }
    }
    isStuck = !hasMoved;
  }
}
