/** One thread of `log-threads.ts`. */
import { parentPort, workerData } from "node:worker_threads";
import type { Origin } from "../change/change.js";
import type { Notice } from "../change/context.js";
import { TextBuffer } from "../formats/bson/text-buffer.js";
import { LogReader } from "../library/log.js";
import { Share } from "../sources/files/binlog/shares.js";
import { BYTES_PER_WRITE, lineWriter } from "./log-lines.js";
import type { Piece, Task } from "./log-threads.js";

/** Enough for a few blocks. */
const BYTES_AHEAD = 8 * 1024 * 1024;
const EMPTY_PIECE_BYTES = 1024;
const AFTER_EVERY_BLOCK = Number.MAX_VALUE;

const { options, isJson, deal, reader, backlog } = workerData as Task;
const share = new Share(deal, reader);
const notices: Notice[] = [];
const log = new LogReader({ ...options, onNotice: (notice) => notices.push(notice as Notice) }, share);
const write = lineWriter(isJson, log.reporter);
const out = new TextBuffer();
/** The block of the lines in `out`. */
let block = 0;
/** The block up to which the log has been read. The notices may be about any part of it up to there. */
let reached = 0;

function send(): void {
  const lines = new Uint8Array(out.takeBytes());
  const weight = Math.min(EMPTY_PIECE_BYTES + lines.length, BYTES_AHEAD);
  const piece: Piece = { block, lines, notices: block >= reached ? notices.splice(0) : [], weight };
  let waiting = Atomics.add(backlog, 0, weight) + weight;
  parentPort?.postMessage(piece, [lines.buffer]);
  for (; waiting >= BYTES_AHEAD; waiting = Atomics.load(backlog, 0)) Atomics.wait(backlog, 0, waiting);
}

/** Says so at once, since the others' lines wait until this thread is known to have none before them. */
function moveTo(next: number): void {
  if (next <= block) return;
  if (out.size > 0 || (notices.length > 0 && block >= reached)) send();
  block = next;
  send();
}

async function printShare(): Promise<void> {
  let origin: Origin | undefined;
  let isOwn = false;
  for await (const changes of log.changes()) {
    for (const position of [log.position, changes.at(-1)?.origin.position])
      if (position) reached = Math.max(reached, share.blockAt(position));
    for (const change of changes) {
      if (change.origin !== origin) {
        origin = change.origin;
        const next = share.blockAt(origin.position);
        isOwn = Number.isInteger(next);
        moveTo(next);
      }
      if (!isOwn) continue;
      write(out, change);
      out.ascii("\n");
      if (out.size >= BYTES_PER_WRITE) send();
    }
    moveTo(reached);
  }
  moveTo(AFTER_EVERY_BLOCK);
  moveTo(Infinity);
}

// To end without a last piece tells of the failure. Node aborts the process if a thread is ended just as it throws.
printShare().catch(() => {});
