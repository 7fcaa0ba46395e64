export type { Notice } from "./change/context.js";
export { type FailureKind, type FailureSite, TailraceError } from "./change/errors.js";
export type { Operation, ReadOptions, SyncConfig, SyncOptions, SyncResult } from "./library/options.js";
export { type Change, readChanges } from "./library/read-changes.js";
export { sync } from "./library/sync.js";
export type { Progress } from "./pipeline/progress.js";
