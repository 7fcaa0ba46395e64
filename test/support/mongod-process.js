import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { ServerProcess } from "./server-process.js";

/** Holds the UDP port of the same number until this process ends, so no other test gets it while its server is not listening. */
async function claim(port) {
  const socket = createSocket("udp4").unref();
  try {
    await once(socket.bind(port, "127.0.0.1"), "listening");
    return true;
  } catch (error) {
    socket.close();
    if (error.code !== "EADDRINUSE") throw error;
    return false;
  }
}

/** A free loopback port below the ephemeral range, so that no outgoing connection takes it while its server is down. */
export async function freePort() {
  for (;;) {
    const port = randomInt(20_000, 27_000);
    if (!(await claim(port))) continue;
    const free = await new Promise((resolve) => {
      const server = createServer().once("error", () => resolve(false));
      server.listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
    });
    if (free) return port;
  }
}

export class MongodProcess extends ServerProcess {
  constructor({ program, port, folder, args }) {
    const data = join(folder, "data");
    mkdirSync(data, { recursive: true });
    super({
      program,
      args: ["--port", String(port), "--bind_ip", "127.0.0.1", "--nounixsocket", "--dbpath", data, ...args],
      logFile: join(folder, "mongod.log"),
      ready: /waiting for connections/i,
    });
    this.port = port;
    this.host = `127.0.0.1:${port}`;
  }
}
