import { Selection } from "./selection.js";

/** What a checkpoint keeps of one shape, to tell later whether records would still come out the same. */
export interface ShapeMark {
  /** Patterns over the source's names. */
  match: string[];
  /** A hash of what it does. Absent if it does nothing. */
  print?: string | undefined;
  /** A hash of its transform's file. */
  code?: string | undefined;
}

/** A shape of this run. */
export interface ActiveMark extends ShapeMark {
  /** Whether it may keep records or values from the target. */
  hides?: boolean | undefined;
}

/** The server fills these for `$out` and the like, and then gives them their real name. */
const STAGING = /^[^.]+\.tmp(\.agg_out\.[\da-f-]{36}$|\w{5}\.(renameCollection$|convertToCapped\.))/;
/** Its hashes are no shape's, so what is renamed from under it is copied again. */
const WITHHELD: ShapeMark = { match: [], print: "withheld", code: "withheld" };

/** Shapes in their order. The first that matches a namespace is its only one. */
export class ShapeList<Item extends ActiveMark = ActiveMark> {
  private readonly matchers: Selection[];

  constructor(readonly items: Item[] = []) {
    this.matchers = items.map(({ match }) => new Selection({ include: match, exclude: [], rename: [] }, true));
  }

  matching(ns: string): Item[] {
    return this.items.filter((_, index) => this.matchers[index]?.has(ns));
  }

  /** Whether a namespace's records stay out, since it is not known yet which shape they are to get. */
  withholds(ns: string): boolean {
    return STAGING.test(ns) && this.items.some(({ print }) => print);
  }

  of(ns: string): ActiveMark | undefined {
    return this.withholds(ns) ? WITHHELD : this.matching(ns)[0];
  }

  /** Whether records that were shaped under one name are right under the other. A transform is told the name. */
  treatsAlike(from: string, to: string): boolean {
    return this.of(from)?.print === this.of(to)?.print && !this.of(from)?.code;
  }

  unusedPatterns(): string[] {
    return this.matchers.flatMap((matcher) => matcher.unusedIncludes());
  }
}

/** The pipeline's view of a target that has shapes. */
export interface Shaping {
  readonly marks: ShapeList;
  /** Shapes go by the source's names, and a target hears only its own. So each pair is told before its first write. */
  name(source: string, target: string): void;
  /** How many records a shape kept out of the target, of the page that a `load` was given. */
  filteredOutOf(page: object): number;
}
