import { TailraceError } from "../change/errors.js";
import { warnOfUnusedIncludes } from "../change/selection.js";
import type { Source } from "../change/source.js";
import type { Target } from "../change/target.js";
import { Copy } from "./copy.js";
import { Follow, type Goal } from "./follow.js";
import { prepare } from "./prepare.js";
import { initialProgress, type Progress } from "./progress.js";
import { checkResumable, resume } from "./resume.js";
import { Retries } from "./retry.js";
import { Session, type Shared } from "./session.js";
import { Catalog, type Checkpoint, readCheckpoint, STATE_FORMAT } from "./state.js";

/** After a request to stop, a batch gets this long to land. Cutting it off is as safe as a crash. */
const STOP_GRACE_MS = 3000;

export interface Endpoints {
  /** The target's address, without a password. */
  label: string;
  connectSource(): Promise<Source>;
  connectTarget(): Promise<Target>;
}

/** Keeps one target equal to the source. It has a reader of its own, so no target waits for another. */
export class Lane {
  readonly progress: Progress;
  private readonly retries: Retries;
  private wantsResync: boolean;
  private goal: Goal | undefined;

  constructor(
    private readonly shared: Shared,
    private readonly endpoints: Endpoints,
  ) {
    this.progress = initialProgress(endpoints.label);
    this.retries = new Retries(shared.settings.retryFor, shared.reporter, shared.signal);
    this.wantsResync = shared.settings.resync;
  }

  /** Each attempt starts from what the target holds, exactly as a new process would. */
  async run(): Promise<void> {
    const { signal } = this.shared;
    try {
      while (!signal.aborted) {
        try {
          return await this.attempt();
        } catch (error) {
          if (signal.aborted && error instanceof TailraceError && error.kind === "transient") return;
          this.progress.phase = "retrying";
          await this.retries.after(error);
        }
      }
    } finally {
      this.progress.phase = "stopped";
    }
  }

  private async attempt(): Promise<void> {
    const { signal } = this.shared;
    const connecting = [this.endpoints.connectSource()] as [Promise<Source>, Promise<Target>?];
    let timer: NodeJS.Timeout | undefined;
    let onAbort = (): void => {};
    const graceOver = new Promise<void>((resolve) => {
      onAbort = () => {
        timer = setTimeout(resolve, STOP_GRACE_MS);
      };
      signal.addEventListener("abort", onAbort);
    });
    const work = async (): Promise<void> => {
      const source = await connecting[0];
      if (signal.aborted) return;
      connecting[1] = this.endpoints.connectTarget();
      const target = await connecting[1];
      this.retries.connected();
      await this.replicate(await this.begin(source, target));
    };
    try {
      await Promise.race([work(), graceOver]);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", onAbort);
      await Promise.allSettled(connecting.map(async (connection) => (await connection)?.close()));
    }
  }

  private async resolveGoal(source: Source): Promise<Goal> {
    const { once, until } = this.shared.settings;
    return {
      until: until && (await source.locate(until, "before")),
      end: once ? await source.data?.newest() : undefined,
    };
  }

  private startsOver(checkpoint: Checkpoint): boolean {
    const { resyncId } = this.shared.settings;
    return this.wantsResync && (resyncId === undefined || resyncId !== checkpoint.resyncId);
  }

  private async begin(source: Source, target: Target): Promise<Session> {
    const { shared, progress } = this;
    const { selection, resyncId } = shared.settings;
    this.goal ??= await this.resolveGoal(source);
    // A wrong command must not disturb a pipeline that is running, so this is checked before taking over.
    const seen = readCheckpoint(await target.readState(), progress.target);
    if (seen && !this.startsOver(seen)) await checkResumable(shared, source, seen, progress.target);
    await target.takeOver();

    const stored = await target.readState();
    const found = readCheckpoint(stored, progress.target);
    const isResync = found ? this.startsOver(found) : this.wantsResync;
    const isResumed = found !== undefined && !found.preparing && !isResync;
    const checkpoint: Checkpoint = isResumed
      ? found
      : {
          format: STATE_FORMAT,
          selection: selection.rules,
          resyncId: resyncId ?? found?.resyncId,
          adopts: false,
          preparing: { mayReplace: isResync || Boolean(found?.preparing?.mayReplace) },
        };
    checkpoint.source ??= source.deployment?.id;
    const session = new Session(shared, source, target, checkpoint, new Catalog(stored), progress);
    if (isResumed) await resume(session);
    else await prepare(session, this.goal.until);
    if (!isResumed) await this.saveStart(session);
    session.report();
    this.wantsResync = false;
    return session;
  }

  private async saveStart(session: Session): Promise<void> {
    const { source, checkpoint } = session;
    // A start that the source cannot serve is refused before it is stored, where it would beat a corrected --from.
    if (checkpoint.adopts) await checkResumable(this.shared, source, checkpoint, this.progress.target);
    if (source.data) await session.save();
  }

  private async replicate(session: Session): Promise<void> {
    const { settings, reporter, signal } = this.shared;
    const { data } = session.source;
    const onProgress = (): void => this.retries.succeeded();
    if (!session.checkpoint.adopts) warnOfUnusedIncludes(settings.selection, reporter);
    do {
      if (data && session.catalog.hasCopyWork) await new Copy(session, data, onProgress).run();
    } while (!signal.aborted && (await new Follow(session, this.goal as Goal, onProgress).run()) === "copy");
  }
}
