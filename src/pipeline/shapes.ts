import type { Reporter } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import { ShapeList, type ShapeMark, type Shaping } from "../change/shaping.js";

/** Refuses to mix records of two shapes in one namespace. Those that a target does not hold yet may get any. */
export function checkShapes(
  stored: ShapeMark[] | undefined,
  shaping: Shaping | undefined,
  namespaces: string[],
  target: string,
  reporter: Reporter,
): void {
  if (!stored && !shaping) return;
  const earlier = new ShapeList(stored);
  for (const ns of namespaces) {
    const [old, now] = [earlier.of(ns), shaping?.marks.of(ns)];
    if (old?.print !== now?.print) {
      throw new TailraceError(
        "usage",
        `${target} holds ${ns} ${old?.print ? "in another shape, or under another hashKey" : "with no shape"}.`,
        "Go back to the shapes that it ran with, or copy again with --resync.",
        { ns },
      );
    }
    if (old?.code !== now?.code)
      reporter.warn(
        `The transform of ${ns} has been edited. Records in ${target} stay as they are; --resync redoes them.`,
      );
  }
}

/** Shapes go by name, so a rename may end one. What it has kept from the target could not be called back. */
export function checkRenamedShape(
  { marks }: Shaping,
  from: string,
  to: string,
  target: string,
  reporter: Reporter,
): void {
  const shape = marks.of(from);
  if (!shape?.print || marks.withholds(from) || marks.of(to)) return;
  const cause = `${from} is renamed to ${to}, which no shape matches.`;
  if (shape.hides) {
    throw new TailraceError(
      "stopped",
      `${cause} ${target} would get what the old name's shape hides.`,
      `Add ${to} to that shape's match, or leave it out with --exclude. A shape with only a match copies every field.`,
      { ns: from },
    );
  }
  reporter.warn(`${cause} It is copied with every field.`);
}

/** A misspelled pattern would let a namespace through unshaped. */
export function warnOfUnusedShapes(shaping: Shaping | undefined, namespaces: string[], reporter: Reporter): void {
  if (!shaping || namespaces.length === 0) return;
  for (const ns of namespaces) shaping.marks.matching(ns);
  for (const pattern of shaping.marks.unusedPatterns())
    reporter.warn(`The shape for '${pattern}' matches nothing so far. It takes the source's DATABASE.NAME.`);
}
