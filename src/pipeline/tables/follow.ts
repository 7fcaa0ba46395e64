import type { Chunk } from "../../change/chunk.js";
import { TailraceError } from "../../change/errors.js";
import type { Bookmark } from "../../change/position.js";
import type { RowChange, SchemaChange, StatementChange, TableChange } from "../../change/rows/change.js";
import { NeedsCopy } from "../../change/rows/target.js";
import { Follower, type Goal, type Outcome } from "../follower.js";
import { mayCascadeWith } from "./cascade-steps.js";
import { SchemaStep } from "./ddl.js";
import { RowBatch } from "./rows.js";
import { StartAgain, type TableSession } from "./session.js";
import { applyStatement } from "./statements.js";

/** Applies the binlog. Without a goal it goes all the way to its end point, whatever has to be copied by then. */
export class TableFollow extends Follower<TableSession, TableChange> {
  constructor(
    session: TableSession,
    private readonly goal?: Goal,
  ) {
    super(session, session.writer.atomicity !== "transaction");
  }

  run(until: Bookmark | undefined): Promise<Outcome> {
    const { source, history } = this.session;
    return this.follow(until, (request, unsaved) => {
      const entries = [...new Map([...history.entries, ...unsaved])];
      return source.read({
        ...request,
        history: new Map(entries.filter((entry): entry is [string, string] => entry[1] !== null)),
      });
    });
  }

  protected get takesRequests(): boolean {
    return this.goal !== undefined;
  }

  /** The second reading begins with the same schema history, and knows each table's changes by its name alone. */
  protected mayPass({ changes, history }: Chunk<TableChange>, without: ReadonlySet<string>): boolean {
    const { entries } = this.session.history;
    for (const [key, value] of history ?? []) if ((entries.get(key) ?? null) !== value) return false;
    return changes.every((change) => change.kind === "row" && !mayCascadeWith(change, without));
  }

  protected async betweenTransactions(): Promise<Outcome | undefined> {
    const { session, goal } = this;
    if (goal && session.checkpoint.copying) return "copy";
    return goal?.end && !session.isBefore(goal.end) ? "finished" : undefined;
  }

  protected override beforeCheckpoint({ history, changes }: Chunk<TableChange>): void {
    const { checkpoint } = this.session;
    for (const [key, value] of history ?? []) this.session.history.set(key, value);
    checkpoint.inDoubt = Math.max(0, (checkpoint.inDoubt ?? 0) - changes.length) || undefined;
  }

  protected async applyChanges(first: TableChange, changes: TableChange[]): Promise<void> {
    try {
      if (first.kind === "schema") await this.alter(first);
      else await this.write(changes as (RowChange | StatementChange)[]);
    } catch (error) {
      if (error instanceof NeedsCopy) throw this.startAgain(error, first);
      throw error instanceof TailraceError && first.kind === "schema" ? error.at({ ns: first.ns }) : error;
    }
  }

  private startAgain({ ns, message }: NeedsCopy, first: TableChange): StartAgain {
    const { session } = this;
    // DDL may rename the table too, and the next attempt begins before that.
    const named = first.kind === "schema" ? first.effects.filter(({ action }) => action === "alter") : [];
    const namespaces = named.map((effect) => effect.ns).filter((each) => session.isSelected(each));
    if (namespaces.length === 0) namespaces.push(session.catalog.sourceOf(ns) ?? first.ns);
    try {
      session.requireSnapshot(namespaces[0] as string, message);
    } catch (error) {
      throw (error as TailraceError).at({ position: first.origin.position });
    }
    return new StartAgain(namespaces, message);
  }

  private async alter(change: SchemaChange): Promise<void> {
    const step = new SchemaStep(this.session, change);
    await step.claimNames();
    await this.save();
    await step.apply();
  }

  private async write(changes: (RowChange | StatementChange)[]): Promise<void> {
    const { session } = this;
    const { checkpoint } = session;
    const rows = new RowBatch(session, checkpoint.inDoubt !== undefined);
    if (session.writer.atomicity === "none") {
      checkpoint.inDoubt = Math.max(checkpoint.inDoubt ?? 0, changes.length);
      await session.save();
    }
    for (const change of changes) {
      if (change.kind === "statement") {
        await rows.flush();
        await applyStatement(session, change);
      } else if (!session.detour.leavesOut(change.ns) && !rows.addAtOnce(change)) await rows.add(change);
    }
    await rows.flush();
  }
}
