import { existsSync } from "node:fs";
import type { Reporter } from "../../change/context.js";
import { isSameDeployment } from "../../change/deployment.js";
import { TailraceError } from "../../change/errors.js";
import type { TableSource } from "../../change/rows/source.js";
import type { Holding, SelectionRules } from "../../change/selection.js";
import type { Source } from "../../change/source.js";
import type { Target } from "../../change/target.js";
import { pipelineOf } from "../../pipeline/group/state.js";
import { checkShapes } from "../../pipeline/shapes.js";
import { Catalog, type Checkpoint, readCheckpoint } from "../../pipeline/state.js";
import { type TargetConnector, targetConnector } from "../adapters.js";
import { schemeOf } from "../address.js";
import { shaped } from "../sync.js";
import type { CheckedVerify } from "./options.js";

const READABLE = /^(mongodb|mysql|mariadb|postgres|sqlite|solr|opensearch|elasticsearch)/;

/** Judged by the address, since connecting to a file would make it. */
export function requireReadable(address: string): void {
  const { label, place } = targetConnector(address);
  const scheme = schemeOf(label) ?? "";
  if (!READABLE.test(scheme)) {
    const remedy = "It compares MongoDB, MySQL, PostgreSQL, SQLite, OpenSearch, Elasticsearch and Solr.";
    throw new TailraceError("usage", `verify cannot read the target ${label} back.`, remedy);
  }
  if (scheme === "sqlite" && !existsSync(place))
    throw new TailraceError("usage", `There is no file ${place}.`, "Check the target's path.");
}

/** The target behind its shapes, which may name the pipeline's other targets. */
export async function shapedTarget(
  { sync, target }: CheckedVerify,
  holds: Holding,
  reporter: Reporter,
): Promise<TargetConnector> {
  const chosen = targetConnector(target);
  const others = sync.shapes === undefined ? [] : sync.targets.map(targetConnector);
  const all = [chosen, ...others.filter(({ place }) => place !== chosen.place)];
  return (await shaped(all, sync, holds, reporter))[0] as TargetConnector;
}

/** What the user leaves unsaid is as the pipeline has it. */
export function rulesFor(given: SelectionRules, stored: SelectionRules | undefined): SelectionRules {
  const either = (name: keyof SelectionRules): string[] => (given[name].length > 0 ? given : (stored ?? given))[name];
  const exclude = [...new Set([...given.exclude, ...(stored?.exclude ?? [])])];
  return { include: either("include"), exclude, rename: either("rename") };
}

export function requireOwnCheckpoint(checkpoint: Checkpoint, source: Source | TableSource, label: string): void {
  const [id, holds] = [source.deployment?.id, source.holds ?? "documents"];
  // With GTIDs, another server can go on with the same history.
  const isOtherSet = holds === "documents" && id && checkpoint.source && id !== checkpoint.source;
  if (!isOtherSet && holds === (checkpoint.holds ?? "documents")) return;
  const remedy =
    "Check the source's address and --name. Under a --name that it lacks, the target is compared as it stands.";
  throw new TailraceError("usage", `The checkpoint in ${label} is from another source.`, remedy);
}

/** Under other shapes every record would differ, and a repair would write what they were meant to hide. */
export function requireSameShape(
  ns: string,
  checkpoint: Checkpoint,
  { shaping, label }: TargetConnector,
  reporter: Reporter,
): void {
  try {
    checkShapes(checkpoint.shapes, shaping, [ns], label, reporter);
  } catch (error) {
    if (!(error instanceof TailraceError)) throw error;
    throw new TailraceError("usage", error.message, "Give the --config that the pipeline runs with.", error.site);
  }
}

export function requireApart(ns: string, name: string, source: Source | TableSource, target: Target): void {
  if (ns !== name || !isSameDeployment(source.deployment, target.deployment)) return;
  const cause = "The source and the target are the same server, so this would be compared with itself.";
  throw new TailraceError("usage", cause, "Check both addresses, or give the pipeline's --rename.", { ns });
}

/** What each pipeline in a target writes, by its name. */
export async function catalogsIn(
  connect: (name?: string) => Promise<Target>,
  label: string,
): Promise<Map<string, Catalog>> {
  const using = async <Result>(name: string | undefined, read: (target: Target) => Promise<Result>) => {
    const target = await connect(name);
    return read(target).finally(() => target.close());
  };
  const catalogs = new Map<string, Catalog>();
  for (const name of (await using(undefined, async ({ reader }) => reader?.pipelines?.())) ?? []) {
    const stored = await using(name, (target) => target.readState());
    // It refuses a newer format, whose catalog might be misread.
    readCheckpoint(stored, `${label} under the name "${name}"`);
    catalogs.set(name, new Catalog(stored));
  }
  return catalogs;
}

/** A repair beside the pipeline that writes a namespace could overwrite its newer writes, and would ignore its shapes. */
export function heedOtherWriter(
  [ns, targetName]: [string, string],
  catalogs: Map<string, Catalog>,
  { sync, repair }: CheckedVerify,
  reporter: Reporter,
): void {
  const writes = (catalog: Catalog) => catalog.sourceOf(targetName) ?? (ns === targetName && catalog.get(ns));
  const [other] = [...catalogs].find(([, catalog]) => writes(catalog)) ?? [];
  if (other === undefined) return;
  const [, group] = /^(.*)\/\d+$/s.exec(other) ?? [];
  if (group !== undefined && catalogs.has(pipelineOf(group, "group"))) {
    const cause = "The target is written from Kafka by a group of workers";
    if (repair) throw new TailraceError("usage", `${cause}, which cannot mend it.`, "Leave out --repair.", { ns });
    reporter.warn(`${cause}. verify cannot wait for them, so records that are on their way may differ.`);
    return;
  }
  const cause = `The target is written by the pipeline "${other}", and has no checkpoint under the name "${sync.name}".`;
  if (repair)
    throw new TailraceError("usage", cause, `Give --name ${other}, so that it is that one which mends.`, { ns });
  reporter.warn(`${cause} With --name ${other}, verify follows its selection and waits for it.`);
}
