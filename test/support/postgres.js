// A real PostgreSQL server on loopback.
import { execFileSync } from "node:child_process";
import { chownSync, writeFileSync } from "node:fs";
import pg from "pg";
import { freePort } from "./mongod-process.js";
import { tempFolder } from "./owned.js";
import { findPgBouncer, findPostgresProgram } from "./programs.js";
import { ServerProcess } from "./server-process.js";

/** It refuses to run as root. */
const NOBODY = 65534;

class PostgresServer {
  #client;

  constructor(port, folder, process) {
    Object.assign(this, { port, folder, process, host: `127.0.0.1:${port}` });
    this.uri = `postgres://postgres@${this.host}/postgres`;
  }

  /** A session of the caller's own. Every value comes as the server's text. */
  async connect() {
    const client = new pg.Client({ connectionString: this.uri, types: { getTypeParser: () => (text) => text } });
    // The server may be killed under it.
    client.on("error", () => {});
    await client.connect();
    return client;
  }

  /** The rows of a query, on one shared session. */
  async query(sql, values) {
    this.#client ??= this.connect();
    return (await (await this.#client).query(sql, values)).rows;
  }

  start() {
    return this.process.start();
  }

  /** SIGQUIT is a crash that takes the server's children with it. */
  async kill(signal = "SIGQUIT") {
    this.#client = undefined;
    await this.process.kill(signal);
  }

  async stop() {
    await this.kill();
    this.folder.remove();
  }
}

/** A folder, and the options of `spawn` for a program that works in it. */
function homeFor(name) {
  const folder = tempFolder(name);
  const options = { cwd: folder.path, ...(process.getuid() === 0 && { uid: NOBODY, gid: NOBODY }) };
  if (options.uid) chownSync(folder.path, NOBODY, NOBODY);
  return { folder, options };
}

/** PgBouncer in front of a server, with lines of its settings, and what it runs in each new session. */
export async function startPgBouncer(postgres, settings, firstQuery) {
  const { folder, options } = homeFor("pgbouncer");
  const port = await freePort();
  const own = [
    "listen_addr = 127.0.0.1",
    `listen_port = ${port}`,
    "unix_socket_dir =",
    "auth_type = trust",
    "auth_file = users",
  ];
  const database = `postgres = host=127.0.0.1 port=${postgres.port} connect_query='${firstQuery}'`;
  writeFileSync(folder.file("pgbouncer.ini"), ["[databases]", database, "[pgbouncer]", ...own, ...settings].join("\n"));
  writeFileSync(folder.file("users"), '"postgres" ""\n');
  const pooler = new ServerProcess({
    program: findPgBouncer(),
    args: [folder.file("pgbouncer.ini")],
    logFile: folder.file("pgbouncer.log"),
    ready: /process up/,
    options,
  });
  await pooler.start();
  return new PostgresServer(port, folder, pooler);
}

export async function startPostgres({ args = [], durable = false } = {}) {
  const { folder, options } = homeFor("postgres");
  const data = ["-D", folder.file("data")];
  const setUp = ["-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"];
  execFileSync(findPostgresProgram("initdb"), [...data, ...setUp], { ...options, stdio: "pipe" });
  const port = await freePort();
  const server = new ServerProcess({
    program: findPostgresProgram("postgres"),
    args: [...data, "-h", "127.0.0.1", "-p", String(port), "-k", "", ...(durable ? [] : ["-F"]), ...args],
    logFile: folder.file("postgres.log"),
    ready: /ready to accept connections/,
    options,
  });
  await server.start();
  return new PostgresServer(port, folder, server);
}
