/** One thread of `log-threads.ts`. */
import { parentPort, workerData } from "node:worker_threads";
import type { Origin } from "../change/change.js";
import { TextBuffer } from "../formats/bson/text-buffer.js";
import { LogReader } from "../library/log.js";
import { Share } from "../sources/files/binlog/shares.js";
import { BYTES_PER_WRITE, lineWriter } from "./log-lines.js";
import type { Piece, Task } from "./log-threads.js";

/** Enough for a few blocks. */
const PIECES_AHEAD = 32;

const { options, isJson, deal, reader, taken } = workerData as Task;
const share = new Share(deal, reader);
const log = new LogReader({ ...options, onNotice: (notice) => parentPort?.postMessage(notice) }, share);
const write = lineWriter(isJson, log.reporter);
const out = new TextBuffer();
let sent = 0;

function send(block: number): void {
  const piece: Piece = { block, lines: new Uint8Array(out.takeBytes()) };
  parentPort?.postMessage(piece, [piece.lines.buffer as ArrayBuffer]);
  Atomics.wait(taken, 0, ++sent - PIECES_AHEAD);
}

let origin: Origin | undefined;
let block: number | undefined;
for await (const changes of log.changes()) {
  for (const change of changes) {
    const next = change.origin === origin ? block : share.blockAt(change.origin.position);
    if (out.size >= (next === block ? BYTES_PER_WRITE : 1)) send(block as number);
    [origin, block] = [change.origin, next];
    if (block === undefined) continue;
    write(out, change);
    out.ascii("\n");
  }
}
if (out.size > 0) send(block as number);
send(Infinity);
