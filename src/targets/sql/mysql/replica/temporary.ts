import type { StatementChange } from "../../../../change/rows/change.js";
import { digest } from "../../names.js";
import type { Notes } from "../bookkeeping.js";

const PREFIX = "temporary:";

const idOf = ({ statement }: StatementChange, ns: string): string => `${statement.context.threadId} ${ns}`;

/**
 * The temporary tables of the source's sessions. They live in the target's one session and die with it, so their names
 * are stored with the checkpoint. One that is `lost` exists in the source, and has no true copy here.
 */
export class TemporaryTables {
  private readonly states = new Map<string, "live" | "lost">();

  constructor(private readonly notes: Notes) {}

  async recall(): Promise<void> {
    for (const id of await this.notes.all(PREFIX)) this.states.set(id, "lost");
  }

  /** Of a table of the statement's own session. Nothing, if that has none of this name. */
  stateOf(change: StatementChange, ns: string): "live" | "lost" | undefined {
    return this.states.get(idOf(change, ns));
  }

  async set(change: StatementChange, ns: string, state: "live" | "lost" | undefined): Promise<void> {
    const id = idOf(change, ns);
    const key = PREFIX + digest(id, 32);
    if (state && !this.states.has(id)) await this.notes.set(key, id);
    if (state) this.states.set(id, state);
    else if (this.states.delete(id)) await this.notes.remove(key);
  }
}
