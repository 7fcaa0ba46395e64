// Finds real programs: in a folder that the environment names, on PATH, in the cache, or by installing them there.
import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";

export const defaultMongoVersion = process.env.TAILRACE_TEST_MONGODB || "8.0";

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

function find({ program, variable, fits, cacheName, spec }) {
  if (process.env[variable]) {
    const named = join(process.env[variable], program);
    if (!isExecutable(named)) throw new Error(`${variable} is set, but ${named} is not a program.`);
    return named;
  }
  const onPath = allOnPath(program).find(fits);
  if (onPath) return onPath;

  const cache = process.env.TAILRACE_SERVER_CACHE || "/var/tmp/tailrace-servers";
  const prefix = join(cache, cacheName);
  const cached = join(prefix, "bin", program);
  // A conda prefix cannot be moved into place when it is complete, so a marker beside it says that it is not.
  const unfinished = `${prefix}.unfinished`;
  if (isExecutable(cached) && !existsSync(unfinished)) return cached;

  const advice = `Put ${program} on PATH, or name its folder in ${variable}`;
  const [installer] = ["micromamba", "mamba", "conda"].flatMap(allOnPath);
  if (!installer) throw new MissingProgram(`${spec} was not found. ${advice}, or install micromamba.`);

  process.stderr.write(`Installing ${spec} from conda-forge into ${prefix}\n`);
  mkdirSync(cache, { recursive: true });
  writeFileSync(unfinished, "");
  rmSync(prefix, { recursive: true, force: true });
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge", spec];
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
