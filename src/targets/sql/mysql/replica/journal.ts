import { isText, optional, readStored, withFields } from "../../../../change/stored-format.js";
import { MysqlError } from "../../../../drivers/mysql/errors.js";
import type { Notes } from "../bookkeeping.js";
import type { Session } from "../session.js";

const NOTE = "ddl";

/** One piece of DDL. */
export interface DdlStep {
  /** Comes before the witness is taken. Doing it twice does no harm. */
  prepare?(): Promise<void>;
  /** Text that `run` changes, unless running it twice does no harm. */
  witness?(): Promise<string>;
  /** `isRepeat`: an earlier attempt was broken off. */
  run(isRepeat: boolean): Promise<void>;
}

interface Intent {
  id: string;
  step: number;
  /** The witness before the step. Absent if the step surely has not been taken. */
  before?: string;
}

const isIntent = withFields({ id: isText, step: Number.isInteger, before: optional(isText) });

/** DDL commits by itself. So what is about to be done is committed first, with a way to tell whether it was. */
export class Journal {
  constructor(
    private readonly session: Session,
    private readonly notes: Notes,
  ) {}

  /** Takes each step once, however often it is called with the same `id` before `clear` is committed. */
  async once(id: string, steps: DdlStep[]): Promise<void> {
    const note = await this.notes.get(NOTE);
    const stored = note ? readStored<Intent>(note, "The target's note of unfinished DDL", isIntent) : undefined;
    const earlier = stored?.id === id ? stored : { step: 0, before: undefined };
    for (const [step, { prepare, witness, run }] of steps.entries()) {
      if (step < earlier.step) continue;
      const isRepeat = step === earlier.step && earlier.before !== undefined;
      if (isRepeat && witness && (await witness()) !== earlier.before) continue;
      // The step before is done, and what `prepare` does must not be taken for a sign of either.
      if (prepare && step > earlier.step) await this.record({ id, step });
      if (!isRepeat) await prepare?.();
      await this.record({ id, step, before: (await witness?.()) ?? "" });
      try {
        await run(isRepeat);
      } catch (error) {
        // Whoever mends the cause may change the witness.
        if (error instanceof MysqlError && error.kind !== "transient") await this.record({ id, step });
        throw error;
      }
    }
  }

  /** In the open transaction, so that it goes with the checkpoint. */
  clear(): Promise<void> {
    return this.notes.remove(NOTE);
  }

  private async record(intent: Intent): Promise<void> {
    await this.notes.set(NOTE, JSON.stringify(intent));
    await this.session.end("COMMIT");
  }
}
