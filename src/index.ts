/// <reference types="node" preserve="true" />
export type { Ddl, DdlChange, RecordChange } from "./change/change.js";
export type { Notice, Reporter, TargetContext } from "./change/context.js";
export { type FailureKind, type FailureSite, TailraceError } from "./change/errors.js";
export type { Effect, RowChange, SchemaChange } from "./change/rows/change.js";
export type { Cell, Row } from "./change/rows/row.js";
export type { TableDefinition } from "./change/rows/source.js";
export type { Column, Table } from "./change/rows/table.js";
export { type Cascade, NeedsCopy, type RowMisfit, type RowWriteOptions, type RowWriter } from "./change/rows/target.js";
export type { Misfit, StateChanges, Target, WriteOptions } from "./change/target.js";
export { decodeDocument } from "./formats/bson/decode.js";
export { applyPatch } from "./formats/patch/apply.js";
export { type ArchiveOptions, type ArchiveStatus, archive } from "./library/archive.js";
export { type CheckOptions, type CheckResult, check, type Finding } from "./library/check/check.js";
export { type CutoverOptions, cutover } from "./library/monitor/cutover.js";
export { type StatusOptions, status } from "./library/monitor/status.js";
export type { Operation, ReadOptions, ShapeConfig, SyncConfig, SyncOptions, SyncResult } from "./library/options.js";
export { type Change, readChanges } from "./library/read-changes.js";
export { type SkipOptions, type SkipResult, skip } from "./library/skip.js";
export { type StatsOptions, type StatsResult, stats } from "./library/stats/stats.js";
export { sync } from "./library/sync.js";
export { type UndoConflict, type UndoOptions, type UndoResult, undo } from "./library/undo.js";
export type {
  Difference,
  NamespaceResult,
  VerifyOptions,
  VerifyProgress,
  VerifyResult,
} from "./library/verify/options.js";
export { verify } from "./library/verify/verify.js";
export { type WindowOptions, type WindowResult, window } from "./library/window/window.js";
export type { CutoverResult, Fault, Status, TargetStatus } from "./monitor/status.js";
export type { Progress } from "./pipeline/progress.js";
export type { Transform } from "./shaping/shape.js";
export type { Command, Removal, SimpleTarget, Upsert } from "./targets/module/simple.js";
