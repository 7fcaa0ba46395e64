// Reads and syncs through the library, which spares each step the start of a process.
import { expect } from "vitest";
import { readChanges, sync } from "../../../dist/index.js";
import { sqliteCheckpoint } from "../../support/scenario.js";

/** MariaDB logs statements by default. */
export const ROWS = ["--binlog-format=ROW"];

/** What a log gives: `changes`, `warnings`, and the `error` that ended it, if any. */
export async function tryRead(source, options = {}) {
  const outcome = { changes: [], warnings: [] };
  const onNotice = ({ level, message }) => level === "warning" && outcome.warnings.push(message);
  try {
    for await (const change of readChanges({ source, retryFor: "1ms", onNotice, ...options }))
      outcome.changes.push(change);
  } catch (error) {
    outcome.error = error;
  }
  return outcome;
}

export async function read(source, options) {
  const { changes, error } = await tryRead(source, options);
  if (error) throw error;
  return changes;
}

export const idsOf = (changes) =>
  changes.filter(({ op }) => op === "insert").map(({ after }) => Object.values(after)[0]);

/** Syncs the test's database into its SQLite file. */
export function syncOnce(s, options = {}) {
  const places = { source: s.source.uri, targets: `sqlite:${s.sqlite}`, state: s.file("state") };
  return sync({ ...places, include: `${s.name}.*`, once: true, retryFor: "1ms", onNotice() {}, ...options });
}

export async function expectInSync(s, options) {
  await syncOnce(s, options);
  await s.expectEqual(["sqlite"]);
}

export const bookmarkOf = (s) => sqliteCheckpoint(s.sqlite).bookmark;

export function expectError(error, exitCode, pattern) {
  expect(`${error?.message} ${error?.remedy}`).toMatch(pattern);
  expect(error.exitCode, error.stack).toBe(exitCode);
  expect(error.remedy).toMatch(/\w/);
  return error;
}

export async function expectRefusal(promise, exitCode, pattern) {
  return expectError(
    await promise.then(
      () => undefined,
      (error) => error,
    ),
    exitCode,
    pattern,
  );
}

export const fileOf = (position) => position.split(":")[0];
export const offsetOf = (position) => Number(position.split(":")[1]);

/** Begins a new file, and gives the position at its head. */
export async function rotate(server) {
  await server.query("FLUSH BINARY LOGS");
  return server.position();
}

export const hasNewWords = ({ version }) => /^(8\.4|9)/.test(version);
export const resetLog = (server) => server.query(hasNewWords(server) ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER");
