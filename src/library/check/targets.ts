import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { isSameDeployment } from "../../change/deployment.js";
import { type Findings, someOf } from "../../change/findings.js";
import type { Delivery, Surveyed } from "../../change/inspection.js";
import type { Holding, Selection } from "../../change/selection.js";
import type { Target } from "../../change/target.js";
import { fileFailure } from "../../drivers/disk.js";
import { holdsOtherData, merged, readAndWritten } from "../../pipeline/ledger.js";
import { matcher } from "../../pipeline/mending/wanted.js";
import { type Checkpoint, readCheckpoint } from "../../pipeline/state.js";
import { examineTypes } from "../../targets/inspect.js";
import { requireRegular, sidecarOf } from "../../targets/jsonl/file.js";
import type { TargetConnector } from "../adapters.js";
import { namesFile, schemeOf } from "../address.js";
import { targetContext } from "../target-context.js";
import type { CheckedSync } from "../validate.js";

export interface Stored {
  state: ReadonlyMap<string, string>;
  checkpoint: Checkpoint | undefined;
}

const CONNECTION = { check: "connection", needed: "a server or a file that lets this user in" };

function requireAccess(path: string, mode: number): void {
  try {
    accessSync(path, mode);
  } catch (error) {
    throw fileFailure(error, path);
  }
}

/** One target, looked at without a write. Connecting to a file would make it, and to a module would run it. */
export class TargetCheck {
  private target: Target | undefined;
  private isClosed = false;
  private readonly scheme: string | undefined;
  /** Nothing, if the target could not be read. */
  stored: Stored | undefined;

  constructor(
    readonly connector: TargetConnector,
    readonly findings: Findings,
    private readonly options: CheckedSync,
  ) {
    this.scheme = schemeOf(connector.label);
  }

  get isConnected(): boolean {
    return this.target !== undefined;
  }

  get runsStatements(): boolean {
    return this.scheme === "mysql" || this.scheme === "mariadb";
  }

  /** Whether a sync would begin by filling it. */
  get startsOver(): boolean {
    const { resync, resyncOnly, resyncId } = this.options;
    const checkpoint = this.stored?.checkpoint;
    if (!checkpoint || checkpoint.preparing) return this.stored !== undefined;
    return resync && !resyncOnly && (resyncId === undefined || resyncId !== checkpoint.resyncId);
  }

  async open(): Promise<void> {
    const { scheme, findings, options, connector } = this;
    const { place, label } = connector;
    const unopened = (found: string): void => findings.add("note", found, { check: "contents" });
    if (scheme === undefined) return unopened("standard output, whose checkpoint is in the state folder");
    await findings.meets(CONNECTION, async () => {
      if (scheme === "module") {
        requireAccess(place, constants.R_OK);
        return unopened("not looked at, since that would run the module");
      }
      if (namesFile(scheme)) {
        const isThere = existsSync(place);
        if (isThere && scheme === "jsonl") await requireRegular(place);
        for (const path of isThere ? [dirname(place), place] : [dirname(place)]) requireAccess(path, constants.W_OK);
        findings.ok("file", `${place} ${isThere ? "can be written" : "will be made"}`);
        if (scheme === "jsonl" && isThere && existsSync(sidecarOf(place)))
          return unopened("a pipeline's lines. Its checkpoint is not looked at, since that would lock the file.");
        if (scheme === "jsonl" || !isThere) {
          this.stored = { state: new Map(), checkpoint: undefined };
          return;
        }
      }
      this.target = await connector.connect(targetContext(label, options, findings));
    });
    const { target } = this;
    if (!target || this.isClosed) return target?.close();
    this.stored = await findings.attempt(
      { check: "checkpoint", needed: "state that this user and version can read" },
      async () => {
        const state = await target.readState();
        return { state, checkpoint: readCheckpoint(state, label) };
      },
    );
  }

  async examine(holds: Holding, namespaces: Surveyed[], selection: Selection): Promise<void> {
    const { findings, target } = this;
    const delivery = await findings.attempt(
      { check: "names", needed: "a name for users' data" },
      (): Delivery => ({
        holds,
        namespaces: namespaces.map((each) => ({ ...each, ns: selection.target(each.ns) })),
      }),
    );
    if (!delivery) return;
    if (target) await findings.ask("privileges", async () => target.examine?.(delivery, findings));
    else if (this.scheme === "sqlite" && this.stored)
      examineTypes(delivery, findings, (await import("../../targets/sql/sqlite/values.js")).caveatOf);
  }

  private async holdsData(ns: string): Promise<boolean> {
    if (this.target) return this.target.holdsData(ns);
    return this.scheme === "jsonl" && Boolean(statSync(this.connector.place, { throwIfNoEntry: false })?.size);
  }

  /** Refuses what a first copy would, before it wrote anything. */
  async examineRoom(namespaces: Surveyed[], selection: Selection, source: Target["deployment"]): Promise<void> {
    const { findings, options } = this;
    const { label } = this.connector;
    if (findings.refusal) return;
    const sources = new Map<string, string>();
    const isNamed = matcher(options.resyncOnly ?? []);
    const mayReplace = (options.resync && !options.resyncOnly) || this.stored?.checkpoint?.preparing;
    const taken: string[] = [];
    const isFree = await findings.meets(
      { check: "names", needed: "a place of its own for each namespace" },
      async () => {
        for (const { ns } of namespaces) {
          const name = selection.target(ns);
          if (isSameDeployment(source, this.target?.deployment) && selection.has(name))
            throw readAndWritten(label, name);
          if (sources.has(name)) throw merged(sources.get(name) as string, ns, name);
          sources.set(name, ns);
          if (!isNamed(ns) && (await this.holdsData(name))) taken.push(name);
        }
      },
    );
    if (!isFree) return;
    if (taken.length === 0) findings.ok("contents", "no data under the selected names");
    else if (mayReplace) findings.add("note", `the data of ${someOf(taken)} will be replaced`, { check: "contents" });
    else
      findings.refuse(holdsOtherData(label, someOf(taken)), {
        check: "contents",
        needed: "no data under the selected names, or a checkpoint",
      });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.target?.close();
  }
}
