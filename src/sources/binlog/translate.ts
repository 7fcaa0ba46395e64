import { type Origin, splitNamespace } from "../../change/change.js";
import type { SourceContext } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { Effect, RowChange, TableChange } from "../../change/rows/change.js";
import type { TableLogRequest } from "../../change/rows/source.js";
import type { NameSpan, Statement } from "../../change/rows/statement.js";
import { type Table, tableNamespace } from "../../change/rows/table.js";
import { collationById, displayText } from "../../formats/binlog/charsets.js";
import { damaged } from "../../formats/binlog/cursor.js";
import { type Event, EventType } from "../../formats/binlog/event.js";
import { parseLoadBlock, parseQuery, type Query } from "../../formats/binlog/events/query.js";
import { addToContext, type EarlierContext } from "../../formats/binlog/events/variables.js";
import { gtidText } from "../../formats/binlog/gtid-set.js";
import { RowsEvent, RowsFlag } from "../../formats/binlog/rows/rows-event.js";
import { TableMaps } from "../../formats/binlog/rows/table-map.js";
import type { WriteAnalysis } from "../../formats/ddl/schema.js";
import { roleOf } from "./kinds.js";
import { LoadFile } from "./load-file.js";
import { RepeatedDeletes } from "./repeated-deletes.js";
import type { Mapped, Shapes } from "./shapes.js";
import type { Transaction } from "./transactions.js";

/** Reading stops for a moment: to hand on what is ready, or to wait for something. */
export type Pause = Promise<unknown> | undefined;

/** Where changes go. */
export interface Sink {
  readonly ready: readonly unknown[];
  /** It wants those of unselected tables too. */
  readonly takesAll?: boolean;
  add(change: TableChange, bytes: number): void;
  pass(bytes: number): void;
}

/** What the objects around a row's bytes take. */
const ROW_OVERHEAD = 200;
const NO_CASCADES = RowsFlag.noForeignKeyChecks | RowsFlag.cascadesLogged;
const KEEPS_WRITES = /^(myisam|mrg_myisam|merge|memory|heap|aria|csv|archive|federated)$/;

export function originOf({ position, time, gtid, micros, serverId, thread, isMariadb }: Transaction): Origin {
  return { position, time, transaction: gtid ? gtidText(gtid) : position, isMariadb, micros, serverId, thread };
}

/** Turns the events of transactions into changes. */
export class Translator {
  private readonly repeats = new RepeatedDeletes();
  private earlier: EarlierContext = {};
  private readonly files = new Map<number, LoadFile>();
  /** The tables in which this transaction has had a statement rolled back. */
  private readonly undoneTables = new Set<string>();
  /** Where the transaction begins, if that is in the file that its events speak of. */
  private start: number | undefined;

  constructor(
    private readonly shapes: Shapes,
    private readonly request: TableLogRequest,
    private readonly context: SourceContext,
    private readonly sink: Sink,
    private readonly maps = new TableMaps(),
  ) {}

  /** `commit` is the same as `work`, unless that was prepared. */
  *replay(work: Transaction, commit: Transaction): Generator<Pause> {
    const { sink } = this;
    const { held, undone } = work;
    this.start = work === commit ? work.start : undefined;
    let passed = held.bytes;
    const origin = held.count > 0 ? originOf(commit) : undefined;
    if (!origin) return sink.pass(passed);
    if (this.undoneTables.size > 0) this.undoneTables.clear();
    let [index, range] = [0, 0];
    for (const event of held.events()) {
      if (index === undone[range]?.[1]) range++;
      const isUndone = index++ >= (undone[range]?.[0] ?? Infinity);
      for (let wait = this.take(event, origin, isUndone); wait; wait = this.take(event, origin, isUndone)) yield wait;
      passed -= event.size;
      if (sink.ready.length > 0) yield;
    }
    if (passed > 0) sink.pass(passed);
  }

  /** If it gives a promise, it has done nothing yet, and wants the same event again after that. */
  take(event: Event, origin: Origin, isUndone = false): Pause {
    if (this.shapes.needsStart) return this.shapes.start(origin.position);
    const role = roleOf(event.type);
    if (role === "rows") return this.rows(event, origin, isUndone);
    // A statement begins with its table maps.
    this.repeats.forget();
    if (role === "query") this.query(event, origin, isUndone);
    else if (event.type === EventType.tableMap) this.maps.add(event);
    else if (role === "context") this.prepare(event);
    return undefined;
  }

  private rows(event: Event, origin: Origin, isUndone: boolean): Pause {
    const { shapes, sink } = this;
    const rows = new RowsEvent(event, origin.position);
    const map = this.maps.get(rows.tableId);
    if (!map) {
      if (rows.isEmpty) return undefined;
      throw damaged("a row event has no table map before it");
    }
    const mapped = shapes.of(map);
    const { op, flags } = rows;
    const found = op === "insert" || flags & NO_CASCADES ? undefined : shapes.dependentsOf(mapped);
    const dependents = found?.length ? found : undefined;
    if (!mapped.isSelected && !dependents && !sink.takesAll) return void sink.pass(event.size);
    if (mapped.isSequence && this.request.purpose === "apply") {
      this.context.reporter.warn(
        `The counter of the sequence ${mapped.ns} is not replicated. Set it with SETVAL before a target takes writes.`,
      );
      return void sink.pass(event.size);
    }
    const wait = mapped.table ? undefined : shapes.resolve(mapped, origin.position);
    if (wait) return wait;
    const { ns, table } = mapped as Mapped & { table: Table };
    if (isUndone && !KEEPS_WRITES.test(table.engine ?? "")) return undefined;
    const mayRepeat = op === "delete" && flags & RowsFlag.cascadesLogged && this.request.purpose === "apply";
    if (op === "insert") this.repeats.forget(ns);
    const eventOffset = this.offsetOf(event);
    let eventRow = -1;
    for (const { before, after } of rows.rows(map, table)) {
      eventRow++;
      if (before && after) this.repeats.noteUpdate(ns, table, before, after);
      if (mayRepeat && before && this.repeats.isRepeat(ns, table, before)) continue;
      const change: RowChange = {
        kind: "row",
        op,
        ns,
        origin,
        table,
        before,
        after,
        dependents,
        eventOffset,
        eventRow,
      };
      sink.add(change, ROW_OVERHEAD + (before ? before.end - before.start : 0) + (after ? after.end - after.start : 0));
    }
    return undefined;
  }

  /** An event inside a compressed transaction has no offset, and any other's is modulo 2³². */
  private offsetOf({ nextOffset, size }: Event): number {
    return this.start === undefined || nextOffset === 0 ? 0 : (nextOffset - size - this.start) >>> 0;
  }

  /** Takes what a later statement needs. */
  private prepare(event: Event): void {
    const { type } = event;
    if (type === EventType.intvar || type === EventType.rand || type === EventType.userVar) {
      addToContext(this.earlier, event);
      return;
    }
    const { fileId, block } = parseLoadBlock(event);
    if (type === EventType.beginLoadQuery) this.files.set(fileId, new LoadFile(this.context.scratchFolder));
    if (type === EventType.deleteFile) this.files.delete(fileId);
    else this.files.get(fileId)?.append(block);
  }

  private query(event: Event, origin: Origin, isUndone: boolean): void {
    const query = parseQuery(event);
    Object.assign(query.context, this.earlier);
    this.earlier = {};
    const file = query.load && this.files.get(query.load.fileId);
    if (query.load && !this.files.delete(query.load.fileId)) throw damaged("LOAD DATA has no file before it");
    const bytes = event.size + ROW_OVERHEAD + (file?.bytes ?? 0);
    const analysis = this.shapes.apply(query, origin.position);
    if (analysis.kind === "ddl") {
      const { effects, names, fillsFrom } = analysis;
      if (!effects.some((effect) => this.concerns(effect))) return;
      const { ns } = effects[0] as Effect;
      const statement = Object.assign(statementOf(query, names), { eventOffset: this.offsetOf(event) });
      this.sink.add({ kind: "schema", op: "ddl", ns, origin, statement, effects, fillsFrom }, bytes);
    } else if (analysis.kind === "write") {
      const { writes, reads, functions, triggers, temporary, unknownFunctions, names } = analysis;
      const ns = writes[0] ?? tableNamespace(query.context.database ?? "");
      const unseen = [...unknownFunctions, ...(writes.length > 0 ? [] : [ns, ...functions])];
      const isWanted = writes.some(this.wants) || unseen.some((name) => this.wants(splitNamespace(name)[0]));
      const statement = statementOf(query, names, file);
      if ((isUndone && !this.survives(analysis, statement, isWanted)) || !isWanted) return;
      const isTemporary = writes.length > 0 && temporary.length === writes.length && unknownFunctions.length === 0;
      const reach = { writes, reads, functions, triggers, isTemporary };
      this.sink.add({ kind: "statement", op: "statement", ns, origin, statement, ...reach }, bytes);
    }
  }

  private readonly wants = (ns: string): boolean => this.sink.takesAll || this.request.selection.has(ns);

  private concerns(effect: Effect): boolean {
    if ("program" in effect && effect.program !== "view") return this.wants(effect.on ?? splitNamespace(effect.ns)[0]);
    return this.wants(effect.ns) || (effect.action === "rename" && this.wants(effect.to));
  }

  /** Whether a statement's writes outlast its rollback. A server logs those of a transaction in which any do. */
  private survives({ writes, reads, temporary }: WriteAnalysis, { text }: Statement, isWanted: boolean): boolean {
    if (temporary.length > 0 && /^\s*(CREATE|DROP)\b/i.test(text)) return true;
    const engines = writes.map((ns) => (temporary.includes(ns) ? undefined : this.shapes.engineOf(ns)));
    const isLasting = (engine: string | undefined): boolean => KEEPS_WRITES.test(engine ?? "");
    const isKnown = engines.length > 0 && !engines.includes(undefined);
    if (isKnown && engines.every(isLasting) && !reads.some((ns) => this.undoneTables.has(ns))) return true;
    for (const ns of writes) this.undoneTables.add(ns);
    if (!isWanted || (isKnown && !engines.some(isLasting))) return false;
    const cause = `A statement that writes ${writes.join(", ")} was rolled back, and some of its writes may have stayed.`;
    if (this.request.purpose === "show") this.context.reporter.warn(`${cause} It is shown.`);
    else {
      const remedy = "Set binlog_format=ROW on the source, or make its tables InnoDB. Then copy again with --resync.";
      throw new TailraceError("stopped", cause, remedy, { ns: writes[0] });
    }
    return true;
  }
}

function statementOf({ sql, context, load }: Query, names: NameSpan[], file?: LoadFile): Statement {
  return {
    bytes: sql,
    get text() {
      return displayText(sql, collationById(context.collations?.client ?? 0)?.charset);
    },
    context,
    names,
    ...(load && file && { load: { ...load, blocks: () => file.blocks() } }),
  };
}
