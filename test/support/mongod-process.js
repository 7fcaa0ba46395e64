import { randomInt } from "node:crypto";
import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { ServerProcess } from "./server-process.js";

const handedOut = new Set();

/** A free loopback port below the ephemeral range, so that no outgoing connection takes it while its server is down. */
export async function freePort() {
  for (;;) {
    const port = randomInt(20_000, 27_000);
    if (handedOut.has(port)) continue;
    handedOut.add(port);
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
