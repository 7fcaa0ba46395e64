import type { Position } from "../../../change/position.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { endOfLog } from "../bookmark.js";
import { LogWatch, type SeenDdl } from "./log-watch.js";
import { type Described, describeObjects, idOf, type Listed, listObjects } from "./objects.js";

const NAME = "`((?:[^`]|``)+)`";
const PARENTS = new RegExp(`REFERENCES (?:${NAME}\\.)?${NAME}`, "g");

/** A trigger follows its table's new name, and a foreign key its parent's. */
function isTouched(object: Listed & { sql?: string | undefined }, statements: SeenDdl[]): boolean {
  if (statements.length === 0) return false;
  const { database, name, on, kind, sql = "" } = object;
  const parents = kind === "table" ? [...sql.matchAll(PARENTS)] : [];
  return statements.some(
    (ddl) =>
      ddl.mayTouch(database, name) ||
      (on !== undefined && ddl.mayTouch(database, on)) ||
      parents.some(([, parentDatabase = database, parent]) => ddl.mayTouch(parentDatabase, parent)),
  );
}

/**
 * Every definition as of one point of the log, with no lock. They are read ahead of the point. Afterwards only those
 * that DDL has touched meanwhile are read again, and the log tells whether that came too late.
 */
export class Definitions {
  private known = new Map<string, Described>();
  private readAfter: Position | undefined;

  constructor(private readonly connection: MysqlConnection) {}

  get all(): Described[] {
    return [...this.known.values()];
  }

  /** Catches up with the server. */
  async readAhead(): Promise<void> {
    await this.update(await endOfLog(this.connection));
  }

  /** Whether `all` is now as of `point`, which is later than the last `readAhead`. Gives what it had to read again. */
  async settleAt(point: Position): Promise<{ isExact: boolean; changed: Listed[] }> {
    const changed = await this.update(point);
    if (changed.length === 0) return { isExact: true, changed };
    const { ddl } = await new LogWatch(this.connection, point).advance();
    return { isExact: !changed.some((object) => isTouched(object, ddl)), changed };
  }

  /** Gives what it read, and what is gone. */
  private async update(point: Position): Promise<Listed[]> {
    const { ddl } = await new LogWatch(this.connection, this.readAfter ?? point).advance(point);
    this.readAfter = point;
    const listed = new Map((await listObjects(this.connection)).map((object) => [idOf(object), object]));
    const unlisted = this.all.filter((object) => !listed.has(idOf(object)));
    const doubtful = [...listed.values()].filter((object) => {
      const known = this.known.get(idOf(object));
      return !known || isTouched(known, ddl);
    });
    // A listing takes no locks, and can miss a table in the middle of a rename.
    const wanted = [...doubtful, ...unlisted];
    const fresh = await describeObjects(this.connection, wanted);
    for (const object of wanted) this.known.delete(idOf(object));
    for (const object of fresh) this.known.set(idOf(object), object);
    const inOrder = [...listed.keys(), ...unlisted.map(idOf)].filter((id) => this.known.has(id));
    this.known = new Map(inOrder.map((id) => [id, this.known.get(id) as Described]));
    return [...wanted, ...fresh];
  }
}
