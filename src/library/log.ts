import { tmpdir } from "node:os";
import { TailraceError } from "../change/errors.js";
import type { FileShare } from "../change/file-share.js";
import type { Bookmark, Position } from "../change/position.js";
import type { TableLogRequest } from "../change/rows/source.js";
import { Selection, warnOfUnusedIncludes } from "../change/selection.js";
import type { RawEntry } from "../change/source.js";
import { applyStateChanges } from "../change/target.js";
import { stepsOf } from "../formats/lines/table-json.js";
import { withoutFirst } from "../pipeline/queue.js";
import { Retries } from "../pipeline/retry.js";
import { type SourceConnector, sourceConnector } from "./adapters.js";
import type { AnyChange, AnyLog, Shown } from "./any-log.js";
import { changeFilter } from "./change-filter.js";
import { isEffectSelected, isSelected, requireSelected, selectsAnything } from "./nothing-selected.js";
import { NoticeReporter } from "./reporter.js";
import type { CheckedRead } from "./validate.js";

const LIMITS = { operations: 5000, bytes: 4 * 1024 * 1024 };

/** What is known once the kind of source is. */
interface View {
  connector: SourceConnector;
  selection: Selection;
  passes(change: AnyChange): boolean;
}

function shownOf(changes: AnyChange[], selection: Selection): Shown[] {
  // DDL has a chunk to itself.
  const [first] = changes;
  if (!first || !("effects" in first)) return changes as Shown[];
  return stepsOf(
    first,
    first.effects.filter((effect) => effect.action === "unknown" || isEffectSelected(effect, selection)),
  );
}

/** Reads a log for a person or a program, with no target. After a fault it goes on with nothing missed or repeated. */
export class LogReader {
  readonly reporter: NoticeReporter;
  /** How far reading has got: a point, the schema history there, and a number of changes after it. */
  private point: Bookmark | undefined;
  private readonly history = new Map<string, string>();
  private changesAfterPoint = 0;

  constructor(
    private readonly options: CheckedRead,
    private readonly share?: FileShare,
  ) {
    this.reporter = new NoticeReporter(options.onNotice);
  }

  /** The end of the last whole transaction that has been given. */
  get position(): Position | undefined {
    return this.point?.position;
  }

  async *changes(): AsyncGenerator<Shown[]> {
    const view = await this.open();
    const read = (source: AnyLog, request: TableLogRequest) =>
      withoutFirst(this.changesAfterPoint, source.read(request));
    for await (const { changes, bookmark, history } of this.retrying(view, read)) {
      if (!bookmark) this.changesAfterPoint += changes.length;
      else if (bookmark !== this.point) [this.point, this.changesAfterPoint] = [bookmark, 0];
      this.remember(history);
      yield shownOf(changes.filter(view.passes), view.selection);
    }
  }

  private remember(history: Map<string, string | null> | undefined): void {
    applyStateChanges(this.history, history);
  }

  /** Entries that hold a matching change. Those that hold none, such as no-ops, come unless a filter narrows the view. */
  async *entries(): AsyncGenerator<RawEntry<AnyChange>[]> {
    const { include, op, key } = this.options;
    const view = await this.open();
    const showsAll =
      op.length + key.length === 0 && (include.length === 0 || include.some((glob) => /^\*(\.\*)?$/.test(glob)));
    const matches = (entry: RawEntry<AnyChange>): boolean => {
      let isEmpty = true;
      for (const change of entry.changes()) {
        if (isSelected(change, view.selection) && view.passes(change)) return true;
        isEmpty = false;
      }
      return isEmpty && showsAll;
    };
    for await (const entries of this.retrying(view, (source, request) => source.readRaw(request))) {
      this.point = entries.at(-1)?.bookmark() ?? this.point;
      yield entries.filter(matches);
    }
  }

  private async open(): Promise<View> {
    const { options, reporter } = this;
    const { include, exclude, timeout, schema, serverId } = options;
    const context = {
      reporter,
      timeout,
      schema,
      serverId,
      read: options.read,
      follows: options.follow,
      scratchFolder: tmpdir(),
      share: this.share,
    };
    const connector = await sourceConnector(options.source, context);
    try {
      if (options.follow && !connector.isLive && !connector.grows) {
        const remedy = "Leave it out, or give an address or an archive.";
        throw new TailraceError("usage", "--follow needs a live source: files end.", remedy);
      }
      const selection = new Selection({ include, exclude, rename: [] }, true, connector.holds);
      return { connector, selection, passes: await changeFilter(options, connector.holds, reporter) };
    } catch (error) {
      connector.release();
      throw error;
    }
  }

  private async end(source: AnyLog): Promise<Bookmark | undefined> {
    const { until, follow } = this.options;
    const asked = until && (await source.locate(until, "before"));
    if (follow) return asked;
    const now = await source.locate({ kind: "now" }, "before");
    return asked && source.compare(asked.position, now.position) < 0 ? asked : now;
  }

  private async *retrying<Item>(
    { connector, selection }: View,
    read: (source: AnyLog, request: TableLogRequest) => AsyncIterable<Item>,
  ): AsyncGenerator<Item> {
    const { options, reporter } = this;
    const { from = { kind: "earliest" }, signal = new AbortController().signal } = options;
    const retries = new Retries(options.retryFor, reporter, signal);
    let range: { until: Bookmark | undefined } | undefined;
    try {
      while (!signal.aborted) {
        let source: AnyLog | undefined;
        try {
          source = await connector.connect();
          retries.connected();
          if (
            !connector.isLive &&
            !connector.grows &&
            options.include.length > 0 &&
            !(await selectsAnything(source, selection))
          )
            requireSelected(selection);
          this.point ??= await source.locate(from, "before", selection);
          range ??= { until: await this.end(source) };
          for await (const item of read(source, {
            after: this.point,
            ...range,
            history: new Map(this.history),
            selection,
            limits: LIMITS,
            purpose: "show",
            signal,
          })) {
            retries.succeeded();
            if (signal.aborted) return;
            yield item;
          }
          if (selection.sawAny && !signal.aborted) warnOfUnusedIncludes(selection, reporter);
          return;
        } catch (error) {
          await retries.after(error);
        } finally {
          await source?.close();
        }
      }
    } finally {
      connector.release();
    }
  }
}
