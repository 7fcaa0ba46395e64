// What an exhaust cursor would gain: the oplog read and thrown away, with a request for each page and with none.
import { once } from "node:events";
import { connect } from "node:net";
import { deserialize, serialize } from "bson";
import { inTurn, startMeter } from "../measure.js";
import { MONGODB } from "../sources.js";
import { onStage } from "../stage.js";
import { DATABASE } from "./orders.js";

const OP_MSG = 2013;
const MORE_TO_COME = 1 << 1;
const EXHAUST_ALLOWED = 1 << 16;
/** The header, the flags and the kind of the one section. */
const HEAD_BYTES = 21;
/** About the 2 MB that Tailrace asks for. */
const PAGE_ENTRIES = 8000;

export function exhaustCursor(size, runNumber) {
  return onStage(async (stage) => {
    const source = await MONGODB.start(stage);
    await MONGODB.preload(source, size.documents);
    const { operationTime } = await source.client.db("admin").command({ ping: 1 });
    await MONGODB.writeBacklog(source, size);
    await MONGODB.settle(source);
    const filter = { ts: { $gt: operationTime }, ns: `${DATABASE}.orders` };
    const read = (name, flags) => async () => {
      const stop = await startMeter({ source });
      const count = await countEntries(source.members[0].port, filter, flags);
      if (count !== size.operations) throw new Error(`${name} read ${count} of ${size.operations} entries.`);
      return { name, ...(await stop()) };
    };
    const contenders = await inTurn(runNumber, {
      rival: read("An exhaust cursor", EXHAUST_ALLOWED),
      tailrace: read("A request for each page", 0),
    });
    return {
      title: `Reading ${size.operations} oplog entries`,
      count: size.operations,
      unit: "entries",
      ...contenders,
    };
  });
}

/** The driver has no exhaust cursors, so both ways speak the wire protocol. */
async function countEntries(port, filter, flags) {
  const socket = connect(port, "127.0.0.1");
  await once(socket, "connect");
  const send = (command, withFlags) => socket.write(message({ ...command, batchSize: PAGE_ENTRIES }, withFlags));
  send({ find: "oplog.rs", filter, readConcern: { level: "majority" } }, 0);
  let count = 0;
  for await (const reply of replies(socket)) {
    const options = { promoteLongs: false, fieldsAsRaw: { firstBatch: true, nextBatch: true } };
    const { id, firstBatch, nextBatch = firstBatch } = deserialize(reply.subarray(HEAD_BYTES), options).cursor;
    count += nextBatch.length;
    if (id.isZero()) break;
    if (!(reply.readInt32LE(16) & MORE_TO_COME)) send({ getMore: id, collection: "oplog.rs" }, flags);
  }
  return count;
}

function message(command, flags) {
  const bytes = Buffer.concat([Buffer.alloc(HEAD_BYTES), serialize({ ...command, $db: "local" })]);
  for (const [at, word] of [bytes.length, 1, 0, OP_MSG, flags].entries()) bytes.writeInt32LE(word, 4 * at);
  return bytes;
}

async function* replies(socket) {
  let [pieces, size] = [[], 0];
  for await (const piece of socket) {
    pieces.push(piece);
    size += piece.length;
    while (size >= 4 && size >= Buffer.concat(pieces, 4).readInt32LE()) {
      const bytes = Buffer.concat(pieces);
      const length = bytes.readInt32LE();
      [pieces, size] = [[bytes.subarray(length)], size - length];
      yield bytes.subarray(0, length);
    }
  }
}
