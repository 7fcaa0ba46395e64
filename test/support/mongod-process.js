import { randomInt } from "node:crypto";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { spawnOwned } from "./owned.js";
import { until } from "./wait.js";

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

/** One mongod, which keeps its port and its data over restarts. */
export class MongodProcess {
  #program;
  #args;
  #child;
  #exited;

  constructor({ program, port, folder, args }) {
    const data = join(folder, "data");
    mkdirSync(data, { recursive: true });
    this.port = port;
    this.host = `127.0.0.1:${port}`;
    this.logFile = join(folder, "mongod.log");
    this.#program = program;
    this.#args = ["--port", String(port), "--bind_ip", "127.0.0.1", "--nounixsocket", "--dbpath", data, ...args];
  }

  get pid() {
    return this.#child?.pid;
  }

  get running() {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  async start() {
    const log = openSync(this.logFile, "w");
    const { child, exited } = spawnOwned(this.#program, this.#args, { stdio: ["ignore", log, log] });
    closeSync(log);
    this.#child = child;
    this.#exited = exited;

    // Its own log, not an open port, shows that it is this process that listens.
    const logText = () => readFileSync(this.logFile, "utf8");
    await until(() => !this.running || /waiting for connections/i.test(logText()), `mongod on ${this.host}`, 120_000);
    if (!this.running) throw new Error(`mongod ended as it started:\n${logText().slice(-4000)}`);
  }

  /** Resolves when the process has ended; with SIGSTOP and SIGCONT, at once. */
  async kill(signal = "SIGKILL") {
    if (!this.running) return;
    this.#child.kill(signal);
    if (signal !== "SIGSTOP" && signal !== "SIGCONT") await this.#exited;
  }

  async restart(signal = "SIGKILL") {
    await this.kill(signal);
    await this.start();
  }
}
