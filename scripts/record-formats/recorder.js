// Runs one build over one history, and saves what it has stored.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { pack, save, writeJson } from "../../test/stored/shelves.js";
import { startProgram } from "../../test/support/cli.js";

const NEUTRAL_HOST = fileURLToPath(new URL("neutral-host.js", import.meta.url));
/** A checkpoint holds the state folder's whole path. This one says nothing of the machine. */
export const HERE = "/proc/self/cwd";
export const FILES = { sqlite: "sqlite:copy.db", jsonl: "jsonl:changes.jsonl", stdout: "-" };
export const SEARCH = ["opensearch", "solr"];
export const DATABASES = ["mongodb", "mysql", "postgres"];

export class Recorder {
  /** `main` is the build's command, `has(part)` says what it can do, and `work` is a scratch folder. */
  constructor({ main, has, servers, history, work, into }) {
    Object.assign(this, { main, has, servers, history, work, into });
    this.source = history.server.uri;
    this.about = { unsearchable: history.unsearchable };
    mkdirSync(into, { recursive: true });
  }

  /** Each sample is made in a folder of its own. */
  path(sample, ...names) {
    return join(this.work, sample, ...names);
  }

  write(sample, name, text) {
    mkdirSync(this.path(sample), { recursive: true });
    writeFileSync(this.path(sample, name), text);
  }

  start(sample, args, main = this.main) {
    const cwd = this.path(sample);
    mkdirSync(cwd, { recursive: true });
    return startProgram(process.execPath, ["--import", NEUTRAL_HOST, main, ...args], { cwd });
  }

  async run(sample, args, expected = 0, main = this.main) {
    const { code, stdout, stderr } = await this.start(sample, args, main).exited;
    if (code !== expected) throw new Error(`${args.join(" ")} exited with ${code}:\n${stderr}`);
    return stdout;
  }

  /** A sync of the history's source, which runs until it is killed. */
  follow(sample, target, ...flags) {
    return this.start(sample, ["sync", this.source, target, "--state", `${HERE}/state`, ...flags]);
  }

  once(sample, args, expected) {
    return this.run(sample, ["sync", ...args, "--state", `${HERE}/state`, "--once"], expected);
  }

  pack(sample) {
    pack(this.path(sample), join(this.into, `${sample}.tar.gz`));
  }

  /** A manifest names MySQL's host and data folder. The source is known by its id, so the name can go. */
  packRecording(sample, folder) {
    const path = this.path(sample, folder, "archive.json");
    writeFileSync(path, readFileSync(path, "utf8").replace(/("members": )".*"/, '$1"recorder"'));
    this.pack(sample);
  }

  /** What the target server of this kind holds. */
  save(kind, sample = kind) {
    return save(kind, this.servers[kind], join(this.into, sample));
  }

  /** With its log and its identity, so that a server can pass for it. */
  async saveSource(history = this.history, into = this.into, about = this.about) {
    mkdirSync(history.saveLog ? join(into, "log") : into, { recursive: true });
    const identity = await history.saveLog?.(join(into, "log"));
    await save(history.kind, history.server, join(into, "source"));
    writeJson(join(into, "about.json"), { ...about, identity });
  }
}
