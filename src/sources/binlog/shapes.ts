import type { SourceContext } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { Position } from "../../change/position.js";
import type { Dependent } from "../../change/rows/change.js";
import type { TableLogRequest } from "../../change/rows/source.js";
import { type Table, tableNamespace } from "../../change/rows/table.js";
import { type Event, EventType } from "../../formats/binlog/event.js";
import { parseQuery, type Query } from "../../formats/binlog/events/query.js";
import { guessTable, misfit } from "../../formats/binlog/rows/shape.js";
import { type TableMap, TableMaps, tableIdOf } from "../../formats/binlog/rows/table-map.js";
import { type Analysis, Schema } from "../../formats/ddl/schema.js";
import { engineWarning } from "./engines.js";
import { roleOf } from "./kinds.js";
import type { Log } from "./log.js";
import { type Definitions, givenDefinitions, LaterDdl } from "./outside.js";
import { toPlace } from "./position.js";
import type { Transaction } from "./transactions.js";

/** What is known of a table map, until the schema next changes. */
export interface Mapped {
  readonly map: TableMap;
  readonly ns: string;
  readonly isSelected: boolean;
  /** MariaDB logs a sequence's counter as an insert. */
  readonly isSequence: boolean;
  /** Once it is known to fit. */
  table?: Table;
  dependents?: readonly Dependent[];
}

const NO_CHANGES: ReadonlyMap<string, string | undefined> = new Map();

/** Each table's shape as of where reading is: from the history, the log's DDL, and failing those from outside. */
export class Shapes {
  /** With no history, outside definitions are wanted before the first change. */
  needsStart: boolean;
  private schema: Schema;
  private given: Definitions | undefined;
  private outside: { schema: Schema; later: LaterDdl } | undefined;
  private mapped = new WeakMap<TableMap, Mapped>();
  private started = NO_CHANGES;
  private hasChanges = false;
  private readonly isSelected = (ns: string): boolean => this.request.selection.has(ns);

  constructor(
    private readonly log: Log,
    private readonly request: TableLogRequest,
    private readonly context: SourceContext,
  ) {
    this.schema = new Schema(request.history, log.schemaOptions);
    this.needsStart = request.history.size === 0 && Boolean(context.schema ?? log.today);
  }

  async open(): Promise<void> {
    const { schema, timeout } = this.context;
    this.given = schema && (await givenDefinitions(schema, timeout));
  }

  /** Takes in every outside definition that holds at `position`, and that the log has not given. */
  async start(position: Position): Promise<void> {
    this.needsStart = false;
    const dump = this.given?.areTodays === false ? this.given.schema : undefined;
    const outside = dump ? undefined : await this.consult(position);
    const schema = (dump ?? outside?.schema) as Schema;
    const holds = (ns: string, kind?: string): boolean => !outside?.later.doubt(ns, position, kind);
    const entries = [...schema.entries()].filter(([key]) =>
      holds(key.slice(key.indexOf(":") + 1), key.split(":", 1)[0]),
    );
    const known = new Map([...entries, ...this.schema.entries()]);
    this.started = new Map([...this.takeChanges(), ...known]);
    this.schema = new Schema(known, this.schema.options);
    for (const ns of schema.tables()) if (!this.schema.table(ns) && holds(ns)) this.schema.adopt(ns, schema);
    this.changed();
  }

  private async consult(position: Position): Promise<typeof this.outside> {
    if (this.outside) return this.outside;
    // The definitions come first, so that DDL which ran while they were read is found.
    const schema = this.given?.schema ?? (await this.log.today?.());
    const later = schema && (await LaterDdl.find(this.log, toPlace(position), this.schema, this.request.signal));
    this.outside = schema && later && { schema, later };
    return this.outside;
  }

  private changed(): void {
    this.mapped = new WeakMap();
    this.hasChanges = true;
  }

  /** What has changed in the history since the last call. `undefined` is an entry that is gone. */
  takeChanges(): ReadonlyMap<string, string | undefined> {
    if (!this.hasChanges) return NO_CHANGES;
    const changes = new Map([...this.started, ...this.schema.takeChanges()]);
    [this.started, this.hasChanges] = [NO_CHANGES, false];
    return changes;
  }

  /** Says what a query does, and brings the history past it. */
  apply({ sql, context, alterPhase = "commit" }: Query, position?: Position): Analysis {
    if (alterPhase !== "commit") return { kind: "other" };
    const analysis = this.schema.apply(sql, context);
    this.hasChanges = true;
    if (analysis.kind !== "ddl") return analysis;
    this.changed();
    if (position && this.outside?.later.isBefore(position)) this.outside = undefined;
    return analysis;
  }

  /** Follows the DDL of a transaction that lies before where reading begins. */
  learn({ held }: Transaction): void {
    for (const event of held.events()) if (roleOf(event.type) === "query") this.apply(parseQuery(event));
  }

  forgetSessions(): void {
    this.schema.forgetTemporaryTables();
    this.hasChanges = true;
  }

  of(map: TableMap): Mapped {
    let mapped = this.mapped.get(map);
    if (!mapped) {
      const ns = tableNamespace(map.database, map.name);
      mapped = { map, ns, isSelected: this.isSelected(ns), isSequence: this.schema.hasProgram("sequence", ns) };
      this.mapped.set(map, mapped);
    }
    return mapped;
  }

  engineOf(ns: string): string | undefined {
    return this.schema.table(ns)?.engine;
  }

  dependentsOf(mapped: Mapped): readonly Dependent[] {
    mapped.dependents ??= this.request.purpose === "apply" ? this.schema.dependents(mapped.ns, this.isSelected) : [];
    return mapped.dependents;
  }

  /** Tells the events that may matter. It must see a log's events in order. */
  newFilter(maps = new TableMaps()): (event: Event) => boolean {
    return (event) => {
      const isMap = event.type === EventType.tableMap;
      if (!isMap && roleOf(event.type) !== "rows") return true;
      const map = isMap ? maps.add(event) : maps.get(tableIdOf(event));
      return !map || this.mayMatter(this.of(map));
    };
  }

  private mayMatter(mapped: Mapped): boolean {
    if (mapped.isSelected || (this.needsStart && this.request.purpose === "apply")) return true;
    try {
      return this.dependentsOf(mapped).length > 0;
    } catch {
      // It is a fault only if one of its rows is changed, and is then thrown again.
      return true;
    }
  }

  /** Gives the map its `table`. Only a shape that the history lacks has to be waited for. */
  resolve(mapped: Mapped, position: Position): Promise<void> | undefined {
    const table = this.schema.table(mapped.ns);
    if (!table) return this.lookUp(mapped, position);
    const warning = this.request.purpose === "apply" && engineWarning(mapped.ns, table);
    if (warning) this.context.reporter.warn(warning);
    const difference = misfit(mapped.map, table);
    mapped.table = difference ? this.despite(mapped, difference) : table;
    return undefined;
  }

  private async lookUp(mapped: Mapped, position: Position): Promise<void> {
    const { ns, map } = mapped;
    const outside = await this.consult(position);
    // A dump stands for the time before any DDL that has been read.
    const isFromDump = this.given?.areTodays === false && !this.schema.whyUnknown(ns);
    const doubt = isFromDump ? undefined : outside?.later.doubt(ns, position);
    const table = doubt ? undefined : outside?.schema.table(ns);
    const difference = table && misfit(map, table);
    if (!outside || !table || difference) {
      const unlisted = this.given ? "--schema does not define it" : "the source does not show it to this user";
      const why = this.schema.whyUnknown(ns) ?? doubt ?? outside?.schema.whyUnknown(ns) ?? (outside && unlisted);
      mapped.table = difference ? this.despite(mapped, difference) : this.guess(mapped, why);
      return;
    }
    this.schema.adopt(ns, outside.schema);
    this.hasChanges = true;
    mapped.table = this.schema.table(ns) as Table;
  }

  private despite({ map, ns, isSelected }: Mapped, difference: string): Table {
    const cause = `The rows of ${ns} do not fit its known definition: ${difference}.`;
    if (this.request.purpose === "apply") {
      const remedy = this.given
        ? "Give --schema the definitions as they were where reading begins."
        : "It was altered with sql_log_bin=0, or in a way that Tailrace misread. Copy again with --resync.";
      throw new TailraceError("stopped", cause, remedy, { ns });
    }
    if (isSelected) this.context.reporter.warn(`${cause} They are shown as the log has them.`);
    return guessTable(map);
  }

  private guess({ map, ns, isSelected }: Mapped, why = "the files do not hold its CREATE TABLE"): Table {
    const table = guessTable(map);
    if (!table.isGuessed) return table;
    const cause = `The columns of ${ns} are not known at this point of the log: ${why}.`;
    const remedy = "Give --schema a dump of the definitions as they were where reading begins.";
    if (this.request.purpose === "apply" && this.log.today)
      throw new TailraceError("stopped", cause, `${remedy} Or copy again with --resync.`, { ns });
    if (isSelected) this.context.reporter.warn(`${cause} They are called @1, @2…, and signs may be wrong. ${remedy}`);
    return table;
  }
}
