import type { Dependent, RowChange, TableChange } from "../change/rows/change.js";
import { identityOf, rowAfter } from "../change/rows/fold.js";
import { cellsOf, type Row } from "../change/rows/row.js";
import type { TableData, TableSource } from "../change/rows/source.js";
import { applyStateChanges } from "../change/target.js";
import { LOG_LIMITS, type Logged, type Origin } from "./origin.js";
import { originalTable } from "./pair.js";

/** The tables to which a foreign key may have taken this change, unlogged. */
function cascadedTo(change: RowChange): string[] {
  const { table, before, after, dependents = [] } = change;
  const isReached = ({ parentColumns, onDelete, onUpdate }: Dependent): boolean => {
    if (!before || !after) return onDelete !== "restrict";
    const isSame = identityOf(table, before, parentColumns) === identityOf(table, rowAfter(change), parentColumns);
    return onUpdate !== "restrict" && !isSame;
  };
  const reached = new Set(dependents.filter(isReached));
  for (const dependent of reached) for (const next of dependent.dependents) reached.add(next);
  return Array.from(reached, ({ ns }) => ns);
}

function writtenBy(change: RowChange): Logged<Row>[] {
  const { ns, table, before, after } = change;
  const { key } = table;
  const now = before && after ? rowAfter(change) : after;
  const isIdentified = (row: Row | undefined): boolean =>
    !row || (key.length > 0 ? !cellsOf(row, key).includes(undefined) : row.isWhole);
  if (!isIdentified(before) || !isIdentified(now)) return [{ kind: "unlogged", ns }];
  const stays = before && now && key.length > 0 && identityOf(table, before, key) === identityOf(table, now, key);
  const next = (old: Row | null | undefined): Row | undefined => {
    const row = stays && old ? rowAfter(change, old) : now;
    return row?.isWhole ? row : undefined;
  };
  const writes: Logged<Row>[] = before && !stays ? [{ kind: "write", ns, key: before, next: () => null }] : [];
  return now ? [...writes, { kind: "write", ns, key: now, next }] : writes;
}

function loggedBy(change: TableChange): Logged<Row>[] {
  const unlogged = (names: readonly string[]): Logged<Row>[] => names.map((ns) => ({ kind: "unlogged", ns }));
  if (change.kind === "row") return [...writtenBy(change), ...unlogged(cascadedTo(change))];
  if (change.kind === "statement") return unlogged(change.writes);
  return change.effects
    .filter((effect) => !("program" in effect))
    .flatMap((effect) => (effect.action === "rename" ? [effect.ns, effect.to] : effect.ns))
    .map((ns) => ({ kind: "ddl", ns }));
}

export function tableOrigin(source: TableSource, data: TableData): Origin<Row> {
  return {
    async survey(selection, readers) {
      const snapshot = await data.snapshot({ selection, readers, lock: "none", isForComparing: true });
      return {
        start: { bookmark: snapshot.start, history: new Map(snapshot.history) },
        namespaces: snapshot.tables.map((definition) => ({
          original: {
            ...originalTable(snapshot, definition),
            fetch: (keys) => data.fetch(definition.ns, definition.table, keys),
          },
          needsOrder: false,
          open: (reader, naming) => reader.table(naming(definition.ns), definition),
        })),
        close: () => snapshot.close(),
      };
    },
    newest: () => data.newest(),
    covers: (reach, point) => source.covers(reach, point),
    async *follow(cursor, until, selection, signal) {
      if (source.covers(cursor.bookmark, until)) return;
      const request = { after: cursor.bookmark, history: new Map(cursor.history), until, selection, signal };
      for await (const chunk of source.read({ ...request, limits: LOG_LIMITS, purpose: "apply" })) {
        yield chunk.changes.flatMap(loggedBy);
        cursor.bookmark = chunk.bookmark ?? cursor.bookmark;
        applyStateChanges(cursor.history, chunk.history);
      }
    },
  };
}
