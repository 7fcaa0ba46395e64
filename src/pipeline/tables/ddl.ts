import { splitNamespace } from "../../change/change.js";
import { TailraceError } from "../../change/errors.js";
import type { Effect, SchemaChange } from "../../change/rows/change.js";
import type { Tracked } from "../state.js";
import { warnIfCascadedTo } from "./cascade-warnings.js";
import type { TableSession } from "./session.js";
import { requireRunnable } from "./statements.js";

type EffectOf<Action> = Effect & { action: Action };

/** Whether a read of the old columns, by name, gives the same rows before and after it. */
function keepsOldColumns({ before, table, columns, movesRows }: EffectOf<"alter">): boolean {
  if (!before || !table || movesRows) return false;
  const isUnmoved = (origin: (typeof columns)[number], place: number): boolean =>
    "kept" in origin && before.columns[origin.kept]?.name === table.columns[place]?.name;
  return columns.filter(isUnmoved).length === before.columns.length;
}

const BY_CHANCE = /\b(UUID\w*|SYS_GUID|RAND|RANDOM_BYTES|SYSDATE)\s*\(/i;

/** Whether a replica that runs it may get other rows: by chance, or because it stores them in another order. */
export function isUnrepeatable(
  { before, columns, movesRows }: EffectOf<"alter">,
  { statement }: SchemaChange,
): boolean {
  if (!before) return false;
  const computes = columns.some((origin) => "computed" in origin);
  if (computes && BY_CHANCE.test(statement.text)) return true;
  if (before.key.length > 0 && (before.engine ?? "innodb") === "innodb") return false;
  const numbersRows = computes && /\b(AUTO_INCREMENT|SERIAL)\b/i.test(statement.text);
  return numbersRows || (movesRows && /\bIGNORE\b/i.test(statement.text));
}

/** By each renamed table's last name, its first. One statement may swap two tables through a third name. */
function firstNames(effects: readonly Effect[]): Map<string, string> {
  const names = new Map<string, string>();
  for (const effect of effects) {
    if (effect.action !== "rename" || effect.isView) continue;
    const first = names.get(effect.ns) ?? effect.ns;
    names.delete(effect.ns);
    names.set(effect.to, first);
  }
  return names;
}

/** Follows one statement of DDL, in the catalog and in the target. The caller commits before `apply` and after it. */
export class SchemaStep {
  /** For the target, with its names. */
  private effects: Effect[] = [];

  constructor(
    private readonly session: TableSession,
    private readonly change: SchemaChange,
  ) {}

  /** Enters the names that will be written. Once that is committed, what a crash leaves under them is known as ours. */
  async claimNames(): Promise<void> {
    const { session, change } = this;
    for (const [to, from] of firstNames(change.effects)) if (session.isSelected(to)) session.checkRename(from, to);
    for (const effect of change.effects) {
      if (effect.action === "unknown" && session.isSelected(effect.ns)) throw notUnderstood(effect);
      const isNew = effect.action === "create" || (effect.action === "rename" && !effect.isView);
      const ns = "to" in effect ? effect.to : effect.ns;
      if (!isNew || !session.isSelected(ns)) continue;
      if (change.fillsFrom) requireRunnable(session, change.statement, ns, [...change.fillsFrom]);
      await session.track(ns);
    }
  }

  async apply(): Promise<void> {
    const { session, change } = this;
    for (const effect of change.effects) await this.plan(effect);
    if (this.effects.length > 0) await session.writer.alter(change, this.effects, session.naming);
  }

  private async plan(effect: Effect): Promise<void> {
    const { session } = this;
    if (effect.action === "rename") return effect.isView ? this.renameView(effect) : this.rename(effect);
    if ("program" in effect) return this.program(effect);
    if (!session.isSelected(effect.ns)) return;
    if ("table" in effect) warnIfCascadedTo(session, effect.ns, effect.table);
    if (effect.action === "create") return this.create(effect);
    if (effect.action === "alter") return this.alter(effect);
    if (effect.action === "drop") return this.drop(effect.ns);
    if (effect.action === "truncate" && (await session.trackExisting(effect.ns)).isLost) return;
    if (effect.action === "dropDatabase") await this.dropTablesIn(effect.ns);
    this.pass(effect);
  }

  private pass(effect: Effect): void {
    this.effects.push({ ...effect, ns: this.session.naming(effect.ns) });
  }

  /** Whether the target has this table, in its present shape. */
  private has(ns: string): boolean {
    return this.session.isSelected(ns) && !this.session.catalog.get(ns)?.isLost;
  }

  private create(effect: EffectOf<"create">): void {
    const { session, change } = this;
    const { ns, like, table } = effect;
    const { target, isLost } = session.catalog.get(ns) as Tracked;
    if (isLost) return;
    session.catalog.set(ns, { target });
    const { replica } = session.writer;
    if (change.fillsFrom && session.inOverlap) session.lose(ns, "it was filled from tables that were being copied");
    else if (replica && like && !this.has(like) && session.source.data) session.lose(ns, `it was made like ${like}`);
    else if (!table && (!replica || (session.source.data && !change.fillsFrom)))
      session.lose(ns, "the log does not show its shape");
    else this.pass(effect);
  }

  private async alter(effect: EffectOf<"alter">): Promise<void> {
    const tracked = await this.session.trackExisting(effect.ns);
    if (tracked.isLost) return;
    const obstacle = this.obstacle(effect, tracked);
    if (obstacle) this.session.lose(effect.ns, obstacle);
    else this.pass(effect);
  }

  private obstacle(effect: EffectOf<"alter">, tracked: Tracked): string | undefined {
    const { session } = this;
    const isUnsettled = tracked.copy || session.isAhead(tracked);
    if (isUnsettled || (session.isBefore(tracked.readUntil) && !keepsOldColumns(effect)))
      return "it was altered while it was being copied";
    if (tracked.stale) return "it was altered before its misfit rows were read again";
    if (session.writer.sendsEveryChange && effect.table && effect.before) return undefined;
    const lacksPartner = session.inOverlap || !this.change.effects.every(({ ns }) => this.has(ns));
    if (effect.movesRows && (!session.writer.replica || lacksPartner))
      return "an ALTER moved rows without logging them";
    if (session.writer.replica)
      return isUnrepeatable(effect, this.change) ? "an ALTER may give other rows when it is run again" : undefined;
    if (!effect.table || !effect.before) return "it was altered, and the log does not show its shape";
    return effect.columns.some((origin) => "computed" in origin)
      ? "an ALTER changed its values without logging them"
      : undefined;
  }

  private drop(ns: string): void {
    const { catalog, checkpoint } = this.session;
    // After a copy, what the catalog lacks is not ours to drop.
    const tracked = catalog.get(ns);
    if (tracked || checkpoint.adopts) this.pass({ action: "drop", ns });
    // MariaDB's CREATE OR REPLACE makes the table again at once.
    const isReplaced = this.change.effects.some((effect) => effect.action === "create" && effect.ns === ns);
    if (tracked && isReplaced) catalog.set(ns, { target: tracked.target });
    else catalog.delete(ns);
  }

  private async dropTablesIn(database: string): Promise<void> {
    const { session } = this;
    const members = new Set(session.catalog.all().map(([ns]) => ns));
    for (const { ns: target, isView } of session.checkpoint.adopts
      ? await session.target.list(session.naming(database))
      : []) {
      const ns = `${database}.${splitNamespace(target)[1]}`;
      const isDropped = this.effects.some((effect) => effect.ns === target);
      if (!isView && !isDropped && session.isSelected(ns) && session.naming(ns) === target) members.add(ns);
    }
    for (const ns of members) if (splitNamespace(ns)[0] === database) this.drop(ns);
  }

  private async rename(effect: EffectOf<"rename">): Promise<void> {
    const { session } = this;
    const { catalog } = session;
    const { ns: from, to } = effect;
    const tracked = session.isSelected(from) ? await session.trackExisting(from) : undefined;
    if (tracked && !tracked.isLost && session.isSelected(to) && session.canRename(from, to)) {
      const target = session.targetName(to);
      this.pass({ ...effect, to: target });
      catalog.delete(from);
      session.enter(to, { ...tracked, target });
      // A copy reads by name, and may have read whichever table had that name by then.
      if (tracked.copy || session.isBefore(tracked.readUntil))
        session.lose(to, "it was renamed while it was being copied");
      return;
    }
    if (tracked) {
      this.effects = this.effects.filter(({ action, ns }) => action !== "alter" || ns !== tracked.target);
      this.drop(from);
    }
    if (!session.isSelected(to)) return;
    session.enter(to, { target: session.targetName(to), isLost: tracked?.isLost });
    session.lose(to, `it was renamed from ${from}${tracked ? "" : ", which is not selected"}`);
  }

  private renameView(effect: EffectOf<"rename">): void {
    const { session } = this;
    const names = [effect.ns, effect.to].filter((ns) => session.isSelected(ns));
    for (const ns of session.writer.replica ? names : []) session.ownProgram({ ns, kind: "view" });
    if (names.length === 2 && !session.checkpoint.copying) this.pass({ ...effect, to: session.naming(effect.to) });
    else if (names[0] && session.writer.replica) session.requireSnapshot(names[0], "the view was renamed");
  }

  private program(effect: EffectOf<"defineProgram" | "dropProgram">): void {
    const { session } = this;
    const { ns, program, on } = effect;
    if (!session.isSelected(on ?? (program === "view" ? ns : splitNamespace(ns)[0]))) return;
    if (session.writer.replica) session.ownProgram({ ns, kind: program, on });
    // The end of the copy installs them as they are by then.
    if (session.checkpoint.copying && session.writer.replica) return;
    this.pass({ ...effect, ...(on !== undefined && { on: session.naming(on) }) });
  }
}

function notUnderstood({ ns, reason }: EffectOf<"unknown">): TailraceError {
  return new TailraceError(
    "stopped",
    `The log holds DDL that this version of Tailrace cannot parse: ${reason}.`,
    "Look at it with `tailrace log`. Upgrade Tailrace, leave the table out with --exclude, or copy again with --resync.",
    { ns },
  );
}
