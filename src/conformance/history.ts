import { deepStrictEqual } from "node:assert/strict";
import type { Document } from "bson";
import type { Source } from "../change/source.js";
import { MemorySource } from "./memory-source.js";

/** A source, and what happens to it. Its databases' names begin with the pipeline's. */
export interface History {
  connect(): Promise<Source>;
  /** Writes what the copy will find. */
  populate(): Promise<void>;
  /** Writes what the log will bring: every kind of change, with a drop and a rename. */
  change(): Promise<void>;
  /** Throws unless the target equals the source. */
  verify(): Promise<void>;
}

export type ReadBack = (ns: string) => Document[] | Promise<Document[]>;

const RECORDS = 30;
const fieldsFor = (n: number): Document => ({ n, text: `☃ "${n}" '\\`, nested: { list: [n, "x"] }, spare: true });

export function scriptedHistory(database: string, read: ReadBack): History {
  const source = new MemorySource();
  const names = ["kept", "dropped", "renamed", "replaced", "late"].map((name) => `${database}.${name}`);
  const [kept, dropped, renamed, replaced, late] = names as [string, string, string, string, string];
  const fill = (ns: string, first: number): void => {
    source.alter(ns, { action: "create" });
    for (let n = first; n < first + RECORDS; n++) source.set(ns, n, fieldsFor(n));
  };
  return {
    connect: async () => source,
    async populate() {
      for (const ns of [kept, dropped, renamed]) fill(ns, 0);
      fill(replaced, 100);
    },
    async change() {
      fill(late, 0);
      for (let n = 0; n < RECORDS; n++) {
        for (const ns of [kept, renamed, late]) {
          if (n % 2 === 0) source.update(ns, n, ["n", n + 1000], "spare");
          if (n % 3 === 0) source.set(ns, n);
          if (n % 4 === 0) source.set(ns, n, { n: -1 });
          if (n % 8 === 0) source.update(ns, n, ["n", -2], "spare");
        }
      }
      source.alter(dropped, { action: "drop" });
      source.alter(renamed, { action: "rename", to: replaced });
      fill(renamed, 200);
      source.update(replaced, 1, ["n", 7], "text");
    },
    async verify() {
      const inOrder = (documents: Iterable<Document>): Document[] => [...documents].sort((a, b) => a._id - b._id);
      for (const ns of names) {
        const expected = source.collections.get(ns)?.documents.values() ?? [];
        deepStrictEqual({ [ns]: inOrder(await read(ns)) }, { [ns]: inOrder(expected) });
      }
    },
  };
}
