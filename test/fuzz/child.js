// Runs cases until its share is done. It notes each case before it begins, so that its parent knows what killed it.
import { openSync, writeSync } from "node:fs";
import { TailraceError } from "../../dist/change/errors.js";
import { inputOf } from "./cases.js";

const { table, names, from, series, cases, seconds, caps, folder } = JSON.parse(process.argv[2]);
// Some parsers read files, and a mutant may name any.
process.chdir(folder);
const { PARSERS } = await import(table);
const note = openSync("case", "w");
const tell = (message) => writeSync(3, `${JSON.stringify(message)}\n`);

/** Time on the processor, since time on the clock says more of the machine's load than of the parser. */
function spent() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function attempt(parser, input) {
  const [start, buffers] = [spent(), process.memoryUsage().arrayBuffers];
  let outcome = "accepted";
  try {
    if ((await parser.run(input)) === false) outcome = "refused";
  } catch (error) {
    if (!(error instanceof TailraceError)) {
      const frame = error?.stack?.match(/dist\/\S+?:\d+/)?.[0];
      return { fault: `${error?.name ?? error?.constructor.name} at ${frame}`, detail: error?.stack?.slice(0, 900) };
    }
    if (!parser.kinds.includes(error.kind)) return { fault: `the kind ${error.kind}`, detail: error.message };
    outcome = "refused";
  }
  const grown = (process.memoryUsage().arrayBuffers - buffers) / 2 ** 20;
  if (grown > caps.bufferMiB) return { fault: "too much memory", detail: `${Math.round(grown)} MiB of buffers` };
  const took = Math.round(spent() - start);
  return took > caps.cpuMs ? { fault: "too slow", detail: `${took} ms` } : { outcome };
}

for (const name of names) {
  const parser = PARSERS.find((each) => each.name === name);
  const counts = { accepted: 0, refused: 0 };
  const end = Date.now() + seconds * 1000;
  const isOver = (index) => (seconds ? Date.now() > end : index >= parser.seeds.length + cases * (parser.share ?? 1));
  for (let index = name === names[0] ? from : 0; !isOver(index); index++) {
    const input = inputOf(parser, series, index);
    writeSync(note, JSON.stringify({ name, index, counts }).padEnd(200), 0);
    const { outcome, fault, detail } = await attempt(parser, input);
    if (fault) tell({ name, index, fault, detail });
    else counts[outcome]++;
  }
  tell({ name, counts });
}
