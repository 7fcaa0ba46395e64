// Finds real programs: in a folder that the environment names, on PATH, in the cache, or by installing them there.
import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const defaultMongoVersion = process.env.TAILRACE_TEST_MONGODB || "8.0";
export const defaultMysqlVersion = process.env.TAILRACE_TEST_MYSQL || "8.4";
export const MYSQL_VERSIONS = ["5.7", "8.0", "8.4", "9.6", "mariadb"];
export const serverCache = process.env.TAILRACE_SERVER_CACHE || "/var/tmp/tailrace-servers";

export class MissingProgram extends Error {}

/** The path of mongod. Any mongod on PATH will do unless a version is asked for, here or in TAILRACE_TEST_MONGODB. */
export function findMongod(version = process.env.TAILRACE_TEST_MONGODB || undefined) {
  const wanted = version ?? defaultMongoVersion;
  return find({
    program: "mongod",
    variable: `TAILRACE_MONGODB_${wanted.replaceAll(".", "_")}_BIN`,
    fits: (path) => version === undefined || `${versionOf(path)}.`.startsWith(`${version}.`),
    cacheName: `mongodb-${wanted}`,
    spec: `mongodb=${wanted}`,
  });
}

/** The path of mongodump, mongorestore, bsondump or another of the database tools. */
export function findMongoTool(program) {
  return find({
    program,
    variable: "TAILRACE_MONGO_TOOLS_BIN",
    fits: () => true,
    cacheName: "mongo-tools",
    spec: "mongo-tools",
  });
}

/** A program of MySQL (`8.4`, `5.7`…) or of `mariadb`, such as mysqld, mysql, mysqldump or mysqlbinlog. */
export function findMysqlProgram(program, version = defaultMysqlVersion) {
  if (version === "mariadb") return findMariadbProgram(program);
  const output = (path) => spawnSync(path, ["--version"], { encoding: "utf8" }).stdout ?? "";
  return find({
    program,
    variable: `TAILRACE_MYSQL_${version.replaceAll(".", "_")}_BIN`,
    fits: (path) => output(path).includes(` ${version}.`) && !output(path).includes("MariaDB"),
    cacheName: `mysql-${version}`,
    spec: version === "5.7" ? "mysql=5.7" : `mysql-server=${version} mysql-client=${version}`,
  });
}

/** conda-forge has no MariaDB server, so it comes from the system's own packages. */
function findMariadbProgram(program) {
  const name = program.replace(/^mysql(?=dump|binlog)/, "mariadb-").replace(/^mysql/, "mariadb");
  const folders = [process.env.TAILRACE_MARIADB_BIN, "/usr/sbin"].filter(Boolean);
  const [path] = [...folders.map((folder) => join(folder, name)).filter(isExecutable), ...allOnPath(name)];
  if (path) return path;
  throw new MissingProgram(
    `${name} was not found. Install mariadb-server, or name its folder in TAILRACE_MARIADB_BIN.`,
  );
}

export function findPostgresProgram(program) {
  const variable = "TAILRACE_POSTGRES_BIN";
  return find({ program, variable, fits: () => true, cacheName: "postgresql", spec: "postgresql" });
}

/** conda-forge has none, so it comes from the system's own packages. */
export function findPgBouncer() {
  const [path] = [...allOnPath("pgbouncer"), "/usr/sbin/pgbouncer"].filter(isExecutable);
  if (path) return path;
  throw new MissingProgram("PgBouncer was not found. Install it, so that pgbouncer is on PATH.");
}

/** The folder that `solr` or `opensearch` is unpacked in, and the Java to run it with if that came with it. */
export function findSearchEngine(program) {
  const spec = program === "solr" ? "apache-solr" : program;
  const variable = `TAILRACE_${program.toUpperCase()}_BIN`;
  const prefix = join(find({ program, variable, fits: () => true, cacheName: spec, spec }), "../..");
  const home = join(prefix, "libexec", spec);
  return existsSync(home) ? { home, java: join(prefix, "lib/jvm") } : { home: prefix, java: process.env.JAVA_HOME };
}

/** The class path of Apache Kafka's broker and tools. */
export function findKafka() {
  return findJars("Kafka", "4.1");
}

/** The class path of Debezium's engine and connectors. */
export function findDebezium() {
  if (allOnPath("javac").length === 0) throw new MissingProgram("Debezium's runner needs javac on PATH.");
  return findJars("Debezium", "3.6");
}

/** conda-forge has none of these, so Maven collects the jars that a pom beside this file names. */
function findJars(title, version) {
  const [name, variable] = [title.toLowerCase(), `TAILRACE_${title.toUpperCase()}_LIBS`];
  const folder = process.env[variable] || join(serverCache, `${name}-${version}`);
  if (allOnPath("java").length === 0) throw new MissingProgram(`${title} needs Java 17 or later on PATH.`);
  if (existsSync(folder)) return join(folder, "*");

  const advice = `Name the folder with its jars in ${variable}`;
  const [maven] = allOnPath("mvn");
  if (!maven) throw new MissingProgram(`${title} was not found. ${advice}, or install Maven.`);
  process.stderr.write(`Installing ${title} from Maven Central into ${folder}\n`);
  const unfinished = `${folder}.${process.pid}`;
  const pom = fileURLToPath(new URL(`${name}/pom.xml`, import.meta.url));
  const args = ["-B", "-q", "-f", pom, "dependency:copy-dependencies", `-DoutputDirectory=${unfinished}`];
  const { status, stdout } = spawnSync(maven, args, { encoding: "utf8" });
  if (status !== 0) throw new MissingProgram(`Maven could not install ${title}. ${advice}.\n${stdout}`);
  renameSync(unfinished, folder);
  return join(folder, "*");
}

export function findChromium() {
  const [path] = ["chromium", "chromium-browser", "google-chrome"].flatMap(allOnPath);
  if (path) return path;
  throw new MissingProgram("Chromium was not found. Install it, so that chromium is on PATH.");
}

function find({ program, variable, fits, cacheName, spec }) {
  if (process.env[variable]) {
    const named = join(process.env[variable], program);
    if (!isExecutable(named)) throw new Error(`${variable} is set, but ${named} is not a program.`);
    return named;
  }
  const onPath = allOnPath(program).find(fits);
  if (onPath) return onPath;

  const prefix = join(serverCache, cacheName);
  const cached = join(prefix, "bin", program);
  // A conda prefix cannot be moved into place when it is complete, so a marker beside it says that it is not.
  const unfinished = `${prefix}.unfinished`;
  if (isExecutable(cached) && !existsSync(unfinished)) return cached;

  const advice = `Put ${program} on PATH, or name its folder in ${variable}`;
  const [installer] = ["micromamba", "mamba", "conda"].flatMap(allOnPath);
  if (!installer) throw new MissingProgram(`${spec} was not found. ${advice}, or install micromamba.`);

  process.stderr.write(`Installing ${spec} from conda-forge into ${prefix}\n`);
  mkdirSync(serverCache, { recursive: true });
  writeFileSync(unfinished, "");
  rmSync(prefix, { recursive: true, force: true });
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge"];
  args.push(...spec.split(" "));
  const { status, stderr } = spawnSync(installer, args, { encoding: "utf8", maxBuffer: 2 ** 26 });
  if (status !== 0 || !isExecutable(cached)) {
    throw new MissingProgram(`${installer} could not install ${spec}. ${advice}.\n${stderr ?? ""}`);
  }
  rmSync(unfinished);
  return cached;
}

function versionOf(mongod) {
  return /db version v([\d.]+)/.exec(spawnSync(mongod, ["--version"], { encoding: "utf8" }).stdout)?.[1];
}

function allOnPath(program) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, program)).filter(isExecutable);
}

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
