import type { Ddl, Index } from "../../change/change.js";
import type { WaitingIndex } from "../state.js";

/** Indexes are built once the overlap is over: sooner, they would slow the copy and reject its passing states. */

export function waitingFor(indexes: Index[]): WaitingIndex[] | undefined {
  const waiting = indexes.map(({ name, definition }) => ({
    name,
    definition: definition.toString("base64"),
    modifications: [],
  }));
  return waiting.length > 0 ? waiting : undefined;
}

/** The list after an index DDL, or `undefined` if the DDL is not about a waiting index. */
export function afterIndexDdl(waiting: WaitingIndex[], ddl: Ddl): WaitingIndex[] | undefined {
  if (ddl.action === "createIndexes") {
    const kept = waiting.filter(({ name }) => !ddl.indexes.some((index) => index.name === name));
    return [...kept, ...(waitingFor(ddl.indexes) ?? [])];
  }
  if (!("index" in ddl) || !waiting.some(({ name }) => name === ddl.index)) return undefined;
  if (ddl.action === "dropIndex") return waiting.filter(({ name }) => name !== ddl.index);
  const modification = ddl.definition.toString("base64");
  return waiting.map((index) =>
    index.name === ddl.index ? { ...index, modifications: [...index.modifications, modification] } : index,
  );
}

/** The DDL that builds them all, in one pass over the collection. */
export function ddlToBuild(waiting: WaitingIndex[]): Ddl[] {
  if (waiting.length === 0) return [];
  const indexes = waiting.map(({ name, definition }) => ({ name, definition: Buffer.from(definition, "base64") }));
  const modifications = waiting.flatMap(({ name, modifications }) =>
    modifications.map((text): Ddl => ({ action: "modifyIndex", index: name, definition: Buffer.from(text, "base64") })),
  );
  return [{ action: "createIndexes", indexes }, ...modifications];
}
