import { tmpdir } from "node:os";
import type { Change } from "../change/change.js";
import { TailraceError } from "../change/errors.js";
import type { Bookmark } from "../change/position.js";
import { Selection, warnOfUnusedIncludes } from "../change/selection.js";
import type { LogRequest, RawEntry, Source } from "../change/source.js";
import { withoutFirst } from "../pipeline/queue.js";
import { Retries } from "../pipeline/retry.js";
import { sourceConnector } from "./adapters.js";
import { changeFilter } from "./change-filter.js";
import { isSelected, requireSelected, selectsAnything } from "./nothing-selected.js";
import { NoticeReporter } from "./reporter.js";
import type { CheckedRead } from "./validate.js";

const LIMITS = { operations: 5000, bytes: 4 * 1024 * 1024 };

/** Reads a log for a person or a program, with no target. After a fault it goes on with nothing missed or repeated. */
export class LogReader {
  readonly reporter: NoticeReporter;
  private readonly selection: Selection;
  /** How far reading has got: a point, and a number of changes after it. */
  private point: Bookmark | undefined;
  private changesAfterPoint = 0;

  constructor(private readonly options: CheckedRead) {
    this.reporter = new NoticeReporter(options.onNotice);
    this.selection = new Selection({ include: options.include, exclude: options.exclude, rename: [] }, true);
  }

  async *changes(): AsyncGenerator<Change[]> {
    const passes = await changeFilter(this.options);
    const read = (source: Source, request: LogRequest) => withoutFirst(this.changesAfterPoint, source.read(request));
    for await (const { changes, bookmark } of this.retrying(read)) {
      if (!bookmark) this.changesAfterPoint += changes.length;
      else if (bookmark !== this.point) [this.point, this.changesAfterPoint] = [bookmark, 0];
      yield changes.filter(passes);
    }
  }

  /** Entries that hold a matching change. Those that hold none, such as no-ops, come unless a filter narrows the view. */
  async *entries(): AsyncGenerator<RawEntry[]> {
    const { include, op, key } = this.options;
    const passes = await changeFilter(this.options);
    const showsAll =
      op.length + key.length === 0 && (include.length === 0 || include.some((glob) => /^\*(\.\*)?$/.test(glob)));
    const matches = (entry: RawEntry): boolean => {
      let isEmpty = true;
      for (const change of entry.changes()) {
        if (isSelected(change, this.selection) && passes(change)) return true;
        isEmpty = false;
      }
      return isEmpty && showsAll;
    };
    for await (const entries of this.retrying((source, request) => source.readRaw(request))) {
      this.point = entries.at(-1)?.bookmark() ?? this.point;
      yield entries.filter(matches);
    }
  }

  private async end(source: Source): Promise<Bookmark | undefined> {
    const { until, follow } = this.options;
    const asked = until && (await source.locate(until, "before"));
    if (follow) return asked;
    const now = await source.locate({ kind: "now" }, "before");
    return asked && source.compare(asked.position, now.position) < 0 ? asked : now;
  }

  private async *retrying<Item>(
    read: (source: Source, request: LogRequest) => AsyncIterable<Item>,
  ): AsyncGenerator<Item> {
    const { options, reporter, selection } = this;
    const { timeout, from = { kind: "earliest" }, signal = new AbortController().signal } = options;
    const connector = await sourceConnector(options.source, { reporter, timeout, scratchFolder: tmpdir() });
    const retries = new Retries(options.retryFor, reporter, signal);
    let range: { until: Bookmark | undefined } | undefined;
    try {
      if (options.follow && !connector.isLive) {
        throw new TailraceError(
          "usage",
          "--follow needs a live source: files end.",
          "Leave it out, or give an address.",
        );
      }
      while (!signal.aborted) {
        let source: Source | undefined;
        try {
          source = (await connector.connect()) as Source;
          retries.connected();
          if (!connector.isLive && options.include.length > 0 && !(await selectsAnything(source, selection)))
            requireSelected(selection);
          this.point ??= await source.locate(from, "before");
          range ??= { until: await this.end(source) };
          for await (const item of read(source, {
            after: this.point,
            ...range,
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
