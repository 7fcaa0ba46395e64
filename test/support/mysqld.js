// Real MySQL and MariaDB servers on loopback, on their default settings but for memory and the binary log.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import mysql from "mysql2/promise";
import { freePort } from "./mongod-process.js";
import { tempFolder } from "./owned.js";
import { defaultMysqlVersion, findMysqlProgram, serverCache } from "./programs.js";
import { ServerProcess } from "./server-process.js";
import { until } from "./wait.js";

const USER = `--user=${userInfo().username}`;
const SMALL = ["--loose-innodb-redo-log-capacity=32M", "--loose-innodb-log-file-size=16M"];
/** Only a server that is killed with its machine needs these, and the benchmark. */
const UNSYNCED = ["--sync-binlog=0", "--innodb-flush-log-at-trx-commit=2", "--innodb-flush-method=nosync"];

/** Making a data folder takes seconds, so it is made once for each version and copied. */
function pristineData(version, serverArgs) {
  // A folder keeps this setting for good.
  const casing = serverArgs.filter((arg) => arg.startsWith("--lower-case-table-names"));
  const path = join(serverCache, `mysql-${version}-data${casing.join("")}`);
  if (existsSync(path)) return path;
  mkdirSync(serverCache, { recursive: true });
  const draft = mkdtempSync(`${path}-`);
  const args = ["--no-defaults", USER, `--datadir=${draft}`, ...SMALL, ...casing];
  const [program, ...more] =
    version === "mariadb"
      ? ["mysql-install-db", "--auth-root-authentication-method=normal", "--skip-test-db"]
      : ["mysqld", "--initialize-insecure"];
  execFileSync(findMysqlProgram(program, version), [...args, ...more], { stdio: "pipe" });
  // Each copy then gives itself an identity.
  rmSync(join(draft, "auto.cnf"), { force: true });
  try {
    renameSync(draft, path);
  } catch {
    // Another process was first.
    rmSync(draft, { recursive: true });
  }
  return path;
}

class MysqlServer {
  #connection;

  constructor({ version, port, folder, args, env }) {
    Object.assign(this, { version, port, folder, isMariadb: version === "mariadb", data: folder.file("data") });
    this.host = `127.0.0.1:${port}`;
    this.uri = `${this.isMariadb ? "mariadb" : "mysql"}://root@${this.host}`;
    const program = this.program("mysqld");
    this.process = new ServerProcess({
      program,
      args: [
        ...["--no-defaults", USER, `--basedir=${dirname(dirname(program))}`, `--datadir=${this.data}`],
        ...["--bind-address=127.0.0.1", `--port=${port}`, `--socket=${folder.file("socket")}`, "--loose-mysqlx=off"],
        ...[`--tmpdir=${folder.path}`, "--log-bin=binlog", `--server-id=${port}`, ...args],
      ],
      logFile: folder.file("mysqld.log"),
      options: { env: { ...process.env, ...env } },
      // conda-forge's 5.7 prints an empty line where it would say that it is ready.
      ready: /ready for connections|End of list of non-natively/,
    });
  }

  /** The path of this version's mysql, mysqldump or mysqlbinlog. */
  program(name) {
    return findMysqlProgram(name, this.version);
  }

  get clientArgs() {
    return ["--no-defaults", "-h127.0.0.1", `-P${this.port}`, "-uroot"];
  }

  /** A session of the caller's own. Big numbers, times and JSON come as text. */
  async connect(options = {}) {
    const connection = await mysql.createConnection({
      ...{ host: "127.0.0.1", port: this.port, user: "root", charset: "utf8mb4", multipleStatements: true },
      ...{ supportBigNumbers: true, bigNumberStrings: true, dateStrings: true, jsonStrings: true, ...options },
    });
    // The server may be killed under it.
    connection.on("error", () => {});
    return connection;
  }

  /** The rows of a query, on one shared session. */
  async query(sql, values) {
    this.#connection ??= this.connect();
    return (await (await this.#connection).query(sql, values))[0];
  }

  /** The end of the log, as `FILE:OFFSET`. */
  async position() {
    const [row] = await this.query(/^(8\.4|9)/.test(this.version) ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS");
    return `${row.File}:${row.Position}`;
  }

  /** The paths of its binlog files, oldest first. */
  binlogs() {
    const names = readFileSync(join(this.data, "binlog.index"), "utf8").split("\n").filter(Boolean);
    return names.map((name) => join(this.data, name));
  }

  /**
   * Removes every binlog before the one with `position`, or else before a new one. A server keeps a file for as long
   * as a reader that has hung up, or its own recovery, may need it.
   */
  async purgeOld(position) {
    if (!position) await this.query("FLUSH BINARY LOGS");
    const [file] = (position ?? (await this.position())).split(":");
    const isPurged = async () => {
      await this.query("PURGE BINARY LOGS TO ?", [file]);
      return this.binlogs()[0].endsWith(file);
    };
    await until(isPurged, "the old binlogs to be purged", 60_000);
  }

  start() {
    return this.process.start();
  }

  async kill(signal = "SIGKILL") {
    (await this.#connection?.catch(() => undefined))?.destroy();
    this.#connection = undefined;
    await this.process.kill(signal);
  }

  async stop() {
    await this.kill();
    this.folder.remove();
  }
}

/** `version` is one of `MYSQL_VERSIONS`. `args` are further options of the server. */
export async function startMysql({
  version = defaultMysqlVersion,
  args = [],
  gtids = false,
  durable = false,
  env,
} = {}) {
  const folder = tempFolder("mysql");
  cpSync(pristineData(version, args), folder.file("data"), { recursive: true });
  const gtidArgs = gtids && version !== "mariadb" ? ["--gtid-mode=ON", "--enforce-gtid-consistency=ON"] : [];
  const lean = durable ? [] : [...SMALL, ...UNSYNCED];
  const server = new MysqlServer({
    version,
    port: await freePort(),
    folder,
    args: [...lean, ...gtidArgs, ...args],
    env,
  });
  await server.start();
  return server;
}
