import { userInfo } from "node:os";
import { createInterface } from "node:readline";
import type { Address } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import { MysqlConnection } from "../../drivers/mysql/connection.js";
import { isHeartbeat } from "../../sources/binlog/kinds.js";
import { FIRST_OFFSET, toPosition } from "../../sources/binlog/position.js";
import { dumpEvents } from "../../sources/mysql/dump.js";
import { dumpToEnd } from "../../sources/mysql/dump-to-end.js";
import { ASK, type BinlogFlags, flagError } from "./flags.js";
import { type Batch, requireEventStart } from "./inputs.js";
import { offsetOf } from "./settings.js";

const TIMEOUT_MS = 30_000;

/** With no output to echo to, what is typed stays unseen. */
async function askPassword(): Promise<string> {
  const lines = createInterface({ input: process.stdin, terminal: process.stdin.isTTY });
  lines.on("SIGINT", () => lines.close());
  process.stderr.write("Enter password: ");
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  process.stderr.write("\n");
  if (value === undefined) throw flagError("No password was typed.", "Type it, or set MYSQL_PWD and leave -p out.");
  return value;
}

async function addressOf(flags: BinlogFlags): Promise<Address> {
  if (!/^tcp$/i.test(flags.text("protocol") ?? "tcp")) throw flagError("--protocol can only be tcp here.");
  const host = flags.text("host") ?? "localhost";
  if (!/^[\w.:-]+$/.test(host)) throw flagError("--host is not a host's name or address.");
  const place = `${host.includes(":") ? `[${host}]` : host}:${flags.number("port") ?? 3306}`;
  const user = encodeURIComponent(flags.text("user") ?? userInfo().username);
  const given = flags.text("password") ?? process.env.MYSQL_PWD ?? "";
  const password = encodeURIComponent(given === ASK ? await askPassword() : given);
  const tls = new URLSearchParams();
  for (const name of ["ssl-mode", "ssl-ca", "ssl-cert", "ssl-key"] as const)
    for (const value of flags.all(name)) tls.set(name, value);
  return { label: `mysql://${user}@${place}`, resolve: () => `mysql://${user}:${password}@${place}?${tls}` };
}

/** A server takes any offset for the start of an event, and then says that its file is damaged. */
async function explainStart(connection: MysqlConnection, file: string, offset: number, signal: AbortSignal) {
  for await (const all of dumpEvents(connection, { file, offset: FIRST_OFFSET }, { signal })) {
    const events = all.filter((placed) => placed.file === file);
    requireEventStart(offset, events);
    if (events.length < all.length || events.some(({ end }) => end >= offset)) return;
  }
}

export async function* remoteBatches(flags: BinlogFlags, signal: AbortSignal): AsyncGenerator<Batch> {
  const start = Math.max(FIRST_OFFSET, offsetOf(flags, "start-position") ?? 0);
  const serverId = flags.number("connection-server-id") ?? flags.number("stop-never-slave-server-id");
  if (serverId !== undefined && serverId >= 2 ** 32) throw flagError("A server id must be under 4294967296.");
  const verifiesChecksums = flags.isOn("verify-binlog-checksum", true);
  const address = await addressOf(flags);
  const peer = { title: `The server ${address.label}`, privileges: "REPLICATION SLAVE" };
  const connection = await MysqlConnection.open(address, peer, TIMEOUT_MS);
  try {
    for (const [index, file] of flags.files.entries()) {
      const isLastLog = index === flags.files.length - 1;
      const follow = isLastLog && flags.isOn("stop-never");
      const goesOn = follow || (isLastLog && flags.isOn("to-last-log"));
      const from = { file, offset: index === 0 ? start : FIRST_OFFSET };
      let name: string | undefined;
      const options = { follow, serverId, verifiesChecksums, signal };
      for await (const all of (follow ? dumpEvents : dumpToEnd)(connection, from, options)) {
        name ??= all[0]?.file;
        const events = all.filter((placed) => (goesOn || placed.file === name) && !isHeartbeat(placed.event));
        yield { events, isLastLog };
        if (!goesOn && all.at(-1)?.file !== name) break;
      }
    }
  } catch (error) {
    const file = flags.files[0] as string;
    const isAtStart = error instanceof TailraceError && error.site.position === toPosition(file, start);
    if (isAtStart && error.kind === "stopped") await explainStart(connection, file, start, signal);
    throw error;
  } finally {
    await connection.close();
  }
}
