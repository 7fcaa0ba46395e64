import type { SourceContext } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import type { Bookmark } from "../../../change/position.js";
import type { TableSource } from "../../../change/rows/source.js";
import type { GtidSet } from "../../../formats/binlog/gtid-set.js";
import { locate } from "../../binlog/locate.js";
import { AFTER_ALL } from "../../binlog/position.js";
import { readerOf } from "../../binlog/source.js";
import type { NamedFile } from "./find.js";
import { FileLog } from "./log.js";

/** Binlog or relay-log files as a source. */
export function binlogFiles(inputs: NamedFile[], context: SourceContext): TableSource {
  const log = new FileLog(inputs, context.reporter, context.share);
  const atGtids = async (gtids: GtidSet): Promise<Bookmark> => {
    const point = await log.atGtids(gtids);
    if (point) return point;
    throw new TailraceError(
      "usage",
      `There is no point in these files at which their server had executed just ${gtids}.`,
      "Give the whole set, as gtid_executed showed it, or FILE:OFFSET.",
    );
  };
  return {
    ...readerOf(log, context),
    locate: async (spec, side) => (spec.kind === "now" ? { position: AFTER_ALL } : locate(log, spec, side, atGtids)),
    close: async () => {},
  };
}
