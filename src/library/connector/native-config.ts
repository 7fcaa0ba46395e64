import { stringify } from "yaml";
import { toPosition } from "../../formats/oplog/timestamp.js";
import { oldestOf, readTimestampFile } from "./timestamp-file.js";
import type { Translation } from "./translate.js";

const SECRET_OPTION = /([?&]([^=&]*(?:password|apiKey|authMechanismProperties))=)(?!\$\{)[^&]*/gi;

/** Each secret becomes a variable, whose name begins with `prefix`. */
function withVariables(address: string, prefix: string): string {
  return address
    .replace(/^([^/]*\/\/[^:/@]*:)(?!\$\{[^}]*\}@)[^@/]*@/, (_, start: string) => `${start}\${${prefix}_PASSWORD}@`)
    .replace(SECRET_OPTION, (_, start: string, name: string) => `${start}\${${prefix}_${name.toUpperCase()}}`);
}

async function startOf({ oplogFile, dump }: Translation): Promise<object> {
  if (dump === "only") return { once: true };
  const ts = oldestOf((await readTimestampFile(oplogFile))?.marks.values() ?? []);
  if (ts === undefined && dump === "first") return {};
  return { from: ts === undefined ? "earliest" : toPosition(ts + 1n), overlapUntil: "now" };
}

/** A config file for `tailrace sync`. It has the same name and state, so it goes on where the connector stopped. */
export async function nativeConfig(translation: Translation): Promise<string> {
  const { source, targets, ...rest } = translation.sync;
  return stringify(
    {
      source: withVariables(source, "SOURCE"),
      targets: targets.map((target, index) => withVariables(target, `TARGET${index + 1}`)),
      ...rest,
      ...(await startOf(translation)),
    },
    { lineWidth: 0 },
  );
}
