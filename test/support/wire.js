// As much of MongoDB's wire protocol as it takes to tell one request from another.
import { BSON } from "mongodb";

const OP_MSG = 2013;
const FIRST_SECTION = 20;
const BODY_SECTION = 0;

/** Returns a function that takes a socket's chunks, and calls `onMessage` with each whole message. */
export function messageSplitter(onMessage) {
  let chunks = [];
  let buffered = 0;
  let needed = 4;
  return (chunk) => {
    chunks.push(chunk);
    buffered += chunk.length;
    if (buffered < needed) return;
    let bytes = Buffer.concat(chunks);
    while (bytes.length >= 4 && bytes.length >= bytes.readInt32LE(0)) {
      const length = bytes.readInt32LE(0);
      if (length < 16) throw new Error("This is not MongoDB's wire protocol in the clear.");
      onMessage(bytes.subarray(0, length));
      bytes = bytes.subarray(length);
    }
    chunks = [bytes];
    buffered = bytes.length;
    needed = buffered >= 4 ? bytes.readInt32LE(0) : 4;
  };
}

export const requestId = (message) => message.readInt32LE(4);
export const responseTo = (message) => message.readInt32LE(8);

/** `{ name, database, collection, body }`, or undefined for the legacy handshake and for compressed messages. */
export function readCommand(message) {
  if (message.readInt32LE(12) !== OP_MSG) return undefined;
  let section = FIRST_SECTION;
  while (message[section] !== BODY_SECTION) section += 1 + message.readInt32LE(section + 1);
  const bytes = message.subarray(section + 1, section + 1 + message.readInt32LE(section + 1));
  const body = BSON.deserialize(bytes, { bsonRegExp: true, validation: { utf8: false } });
  const [name] = Object.keys(body);
  const subject = name === "getMore" ? body.collection : body[name];
  return { name, database: body.$db, collection: typeof subject === "string" ? subject : undefined, body };
}
