import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Reporter } from "../../change/context.js";
import { parseAddress } from "../address.js";
import type { SyncConfig } from "../options.js";
import { type ConnectorConfig, misconfigured } from "./config.js";
import { engineOf, targetAddress } from "./doc-managers.js";
import { readNamespaces } from "./namespaces.js";
import { BEING_CAPPED, selectionOf } from "./selection.js";
import { sourceAddress } from "./source.js";

const MOST_BATCH_OPS = 20_000;
const USUAL_TIMEOUT_SECONDS = 30;

export interface Translation {
  sync: SyncConfig & { source: string; targets: string[]; name: string };
  oplogFile: string;
  /** Beside that file: what the pipeline needs besides a position. */
  folder: string;
  dump: "never" | "only" | "first";
  hasBuckets: boolean;
}

/** mongo-connector's options as those of `sync`, but for where to begin. */
export function translate(config: ConnectorConfig, reporter: Reporter): Translation {
  const { docManagers = [], batchSize = 0 } = config;
  const managers = docManagers.length > 0 ? docManagers : [{}];
  const namespaces = readNamespaces(config.namespaces ?? {}, reporter);
  const bucket = namespaces.included.find(({ gridfs }) => gridfs);
  const search = managers.map(engineOf).find((engine) => engine !== "mongodb");
  if (bucket && search) {
    throw misconfigured(
      `gridfs (--gridfs-set) for ${bucket.name} cannot be honoured with ${search}: no text is extracted from files.`,
      "Remove it. Buckets can go to a MongoDB target, from a connector of their own.",
    );
  }
  const source = sourceAddress(config, reporter);
  const targets = managers.map((manager) => targetAddress(manager, config, reporter));
  const timeout = Math.max(...targets.map((target) => target.timeout));
  const selection = selectionOf(config, namespaces, reporter);
  const given = resolve(config.oplogFile ?? "oplog.timestamp");
  const oplogFile = existsSync(given) ? realpathSync(given) : given;
  const folder = `${oplogFile}.tailrace`;
  // Connectors may share a target, and in containers the path of their files too.
  const identity = JSON.stringify([oplogFile, parseAddress(source).label, selection]);
  return {
    sync: {
      source,
      targets: targets.map(({ address }) => address),
      ...selection,
      exclude: [...(selection.exclude ?? []), BEING_CAPPED],
      name: `mongo-connector-${createHash("sha256").update(identity).digest("hex").slice(0, 12)}`,
      state: resolve(folder, "state"),
      // What mongo-connector left behind may lack documents.
      onDrift: "repair",
      ...(config.continueOnError && { onReject: "record" }),
      ...(batchSize > 0 && { batchOps: Math.min(batchSize, MOST_BATCH_OPS) }),
      ...(timeout > USUAL_TIMEOUT_SECONDS && { timeout: `${timeout}s` }),
    },
    oplogFile,
    folder,
    dump: config.onlyDump ? "only" : config.noDump ? "never" : "first",
    hasBuckets: bucket !== undefined,
  };
}
