import type { Effect, SchemaChange } from "../../../../change/rows/change.js";
import type { Statement } from "../../../../change/rows/statement.js";
import { splitTableNamespace } from "../../../../change/rows/table.js";
import { type Naming, NeedsCopy } from "../../../../change/rows/target.js";
import { quoteName, quoteTable, quoteText } from "../../../../drivers/mysql/quote.js";
import { databaseOf } from "../../../../formats/ddl/catalog.js";
import type { Edit } from "../../../../formats/ddl/rewrite.js";
import { type Command, parseCommand } from "../../../../formats/ddl/syntax/command.js";
import { settingsOf } from "../../../../formats/ddl/syntax/settings.js";
import { digest } from "../../names.js";
import { OWN_DATABASE } from "../bookkeeping.js";
import type { Parts } from "../rows/parts.js";
import type { StoredTables } from "../rows/stored.js";
import { pipelineTag } from "../take-over.js";
import type { Definitions } from "./definitions.js";
import { impliedCollations, inheritedCollation } from "./implied.js";
import { type DdlStep, Journal } from "./journal.js";
import type { Programs } from "./programs.js";
import { editsOf, type Replayer } from "./replayer.js";

type EffectOf<Action> = Effect & { action: Action };

interface Logged {
  change: SchemaChange;
  command: Command;
  naming: Naming;
}

/** Whether it may leave the definitions as they were, and yet do harm if it is done twice. */
function movesValues(alters: EffectOf<"alter">[]): boolean {
  const permutes = ({ before, table, columns }: EffectOf<"alter">): boolean =>
    columns.some((origin, place) => "kept" in origin && origin.kept !== place) &&
    String(before?.columns.map(({ name }) => name)) === String(table?.columns.map(({ name }) => name));
  return alters.length > 1 || alters.some(permutes);
}

/** MySQL ends a `CREATE TABLE` so when its rows follow, and then allows nothing but them. */
function withoutTransaction(statement: Statement): Edit[] {
  return editsOf(statement, (reader) => {
    const { start } = reader.peek();
    return reader.accept("START", "TRANSACTION") ? { start, end: reader.end, text: "" } : undefined;
  });
}

/** Follows the log's DDL. A statement that may name unselected things too is made anew from its effects. */
export class Ddl {
  readonly journal: Journal;

  constructor(
    private readonly parts: Parts,
    private readonly stored: StoredTables,
    private readonly definitions: Definitions,
    private readonly programs: Programs,
    private readonly replayer: Replayer,
  ) {
    this.journal = new Journal(parts.session, parts.notes);
  }

  async follow(change: SchemaChange, effects: Effect[], naming: Naming): Promise<void> {
    const { bytes, context } = change.statement;
    const logged = { change, naming, command: parseCommand(bytes, settingsOf(context, {})).command };
    const id = digest(
      JSON.stringify([change.origin.position, digest(bytes, 32), effects.map(({ action, ns }) => [action, ns])]),
      32,
    );
    this.stored.forget();
    await this.journal.once(id, this.stepsOf(logged, effects));
    this.stored.forget();
    this.replayer.forget();
    await this.settle(effects);
    await this.journal.clear();
  }

  private stepsOf(logged: Logged, effects: Effect[]): DdlStep[] {
    if (effects.some(({ action }) => action === "alter")) return [this.alter(logged, effects)];
    if (logged.command.type === "defineProgram") return [this.program(logged, effects)];
    const steps: DdlStep[] = [];
    let renames: EffectOf<"rename">[] | undefined;
    for (const effect of effects) {
      if (effect.action !== "rename") {
        renames = undefined;
        steps.push(this.step(logged, effect));
      } else if (renames) renames.push(effect);
      else {
        renames = [effect];
        steps.push(this.rename(renames));
      }
    }
    return steps;
  }

  private step(logged: Logged, effect: Effect): DdlStep {
    if (effect.action === "create") return this.create(logged, effect);
    const run = async (): Promise<void> => {
      const { ns } = effect;
      if (effect.action === "drop") await this.stored.drop(ns);
      else if (effect.action === "truncate") await this.truncate(ns);
      else if (effect.action === "dropDatabase") await this.dropDatabase(ns);
      else if (effect.action === "dropProgram") await this.programs.dropLogged(effect, logged.change.statement);
      else await this.defineDatabase(logged, effect as EffectOf<"alterDatabase">);
    };
    return { run };
  }

  /** Its parameters and variables keep the collation that its database has at this moment. */
  private program({ change, naming }: Logged, effects: Effect[]): DdlStep {
    const { action, ns, on = ns, program, databaseCollation } = effects.at(-1) as EffectOf<"defineProgram">;
    const prepare = async (): Promise<void> => {
      // A trigger whose table is renamed into another database must leave that one alone.
      if (action !== "defineProgram" || databaseOf(on) !== databaseOf(ns)) return;
      if (program === "view" || program === "sequence") await this.definitions.requireDatabase(ns, databaseCollation);
      else await this.definitions.setDatabase({ ns, collation: databaseCollation });
    };
    return { ...this.programs.logged(change.statement, effects, naming), prepare };
  }

  private async truncate(ns: string): Promise<void> {
    const { tables, session } = this.parts;
    if (await tables.expect(ns)) await session.query(`TRUNCATE TABLE ${quoteTable(ns)}`);
  }

  private async defineDatabase({ command }: Logged, effect: EffectOf<"alterDatabase">): Promise<void> {
    const { ns, databaseCollation: collation } = effect;
    const mayBeOld = command.type === "createDatabase" && command.ifTaken === "keep";
    await (mayBeOld
      ? this.definitions.requireDatabase(ns, collation)
      : this.definitions.setDatabase({ ns, collation }));
  }

  private async dropDatabase(ns: string): Promise<void> {
    const { session, reporter } = this.parts;
    const [database] = splitTableNamespace(ns);
    const other = await session.value(`SELECT TABLE_NAME FROM information_schema.TABLES
      WHERE TABLE_SCHEMA = ${quoteText(database)} AND TABLE_TYPE NOT IN ('VIEW', 'SEQUENCE') LIMIT 1`);
    if (other === undefined) await session.query(`DROP DATABASE IF EXISTS ${quoteName(database)}`);
    else {
      const kept = `${session.label} keeps it, with its views and routines, for a table that is not this pipeline's`;
      reporter.warn(`The source dropped the database ${database}. ${kept}: ${other}.`);
    }
  }

  private create({ change, command, naming }: Logged, { ns, table, databaseCollation }: EffectOf<"create">): DdlStep {
    const { stored, definitions } = this;
    const mayBeOld = command.type === "createTable" && command.ifTaken === "keep";
    const run = async (isRepeat: boolean): Promise<void> => {
      const isFilled = change.fillsFrom !== undefined;
      const old = await stored.current(ns);
      // A restored backup may have it already. What a broken-off attempt filled may be half full.
      if (old && (isFilled ? mayBeOld : mayBeOld || (await this.parts.tables.holdsData(ns))))
        return table && stored.requireShape(old, table);
      if (old && (isRepeat || !(await this.parts.tables.holdsData(ns)))) await stored.drop(ns);
      await stored.requireName(ns);
      await definitions.requireDatabase(ns, databaseCollation);
      const edits = [
        ...withoutTransaction(change.statement),
        ...impliedCollations(change.statement, command, databaseCollation, this.parts),
        ...(await inheritedCollation(ns, command, databaseCollation, definitions)),
      ];
      try {
        await this.replayer.runDdl(change.statement, naming, edits);
      } catch (error) {
        if (!definitions.isForeign(error, change.statement.context.serverVersion)) throw error;
        const why = `it refused the source's definition (${error.serverMessage})`;
        if (!table) throw new NeedsCopy(ns, why);
        await definitions.bareTable(ns, table, why, naming);
      }
    };
    return { run };
  }

  private alter({ change, command, naming }: Logged, effects: Effect[]): DdlStep {
    const { session, tables } = this.parts;
    const alters = effects.filter((effect) => effect.action === "alter");
    const { ns, databaseCollation } = alters[0] as EffectOf<"alter">;
    const prepare = async (): Promise<void> => {
      const { before } = alters[0] as EffectOf<"alter">;
      const old = await this.stored.current(ns);
      if (!old) await tables.expect(ns);
      if (!old || old.isBare) throw new NeedsCopy(ns, "it was altered, and the target lacks its definition");
      if (before) this.stored.requireShape(old, before);
      for (const effect of effects) if (effect.action === "rename") await this.makeWay(effect.to);
    };
    const witness = async (): Promise<string> => {
      const seen: unknown[] = [];
      for (const { ns } of alters) seen.push(await this.stored.definition(ns));
      const last = quoteTable((alters.at(-1) as Effect).ns);
      if (movesValues(alters)) seen.push(await session.rows(`CHECKSUM TABLE ${last}`));
      return digest(JSON.stringify(seen), 32);
    };
    const run = async (): Promise<void> => {
      const edits = impliedCollations(change.statement, command, databaseCollation, this.parts);
      await session
        .withAutocommit(() => this.replayer.runDdl(change.statement, naming, edits))
        .catch((error) => {
          if (!this.definitions.isForeign(error, change.statement.context.serverVersion)) throw error;
          throw new NeedsCopy(ns, `the target refused the source's ALTER (${error.serverMessage})`);
        });
    };
    return { prepare, witness, run };
  }

  /** The pipeline takes over a name under which the target has an empty table. */
  private async makeWay(ns: string): Promise<void> {
    await this.definitions.requireDatabase(ns);
    if (!(await this.parts.tables.holdsData(ns))) await this.stored.drop(ns);
  }

  /** Tables that trade names may look the same afterwards. So a table of Tailrace's own is renamed along with them. */
  private rename(renames: EffectOf<"rename">[]): DdlStep {
    const { session, notes } = this.parts;
    const [pending, done] = ["pending", "done"].map(
      (state) => `${OWN_DATABASE}.${pipelineTag(notes.pipeline)}_${state}`,
    );
    const prepare = async (): Promise<void> => {
      const seen = new Set<string>();
      for (const { ns, to, isView } of renames) {
        if (!isView && !seen.has(ns)) await this.parts.tables.expect(ns);
        seen.add(ns);
        if (!seen.has(to)) await this.makeWay(to);
        seen.add(to);
      }
      await session.query(`DROP TABLE IF EXISTS ${done}; CREATE TABLE IF NOT EXISTS ${pending} (id INT PRIMARY KEY)`);
    };
    const run = async (): Promise<void> => {
      const pairs = renames.map(({ ns, to }) => `${quoteTable(ns)} TO ${quoteTable(to)}`);
      await session.query(`RENAME TABLE ${pairs}, ${pending} TO ${done}; DROP TABLE ${done}`);
    };
    return {
      prepare,
      run,
      witness: async () => String((await this.stored.definition(pending as string)) !== undefined),
    };
  }

  /** Records which names are the pipeline's now, and checks that the target made of the DDL what the source did. */
  private async settle(effects: Effect[]): Promise<void> {
    const shapes = new Map<string, EffectOf<"create" | "alter">["table"]>();
    for (const effect of effects) {
      const { ns } = effect;
      if (effect.action === "create" || effect.action === "alter") shapes.set(ns, effect.table);
      else if (effect.action === "rename" && !effect.isView) shapes.set(effect.to, shapes.get(ns));
      if (effect.action !== "rename" && effect.action !== "drop") continue;
      shapes.delete(ns);
      await this.parts.tables.forget(ns);
    }
    for (const [ns, shape] of shapes) {
      await this.stored.claim(ns);
      const found = shape && (await this.stored.current(ns));
      const refusal = (faults: string[]): Error =>
        new NeedsCopy(ns, `DDL left it otherwise in the target: ${faults.join("; ")}`);
      if (found) this.stored.requireShape(found, shape, refusal);
    }
  }
}
