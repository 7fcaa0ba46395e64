// One run of the campaign: a source, its targets, a seeded workload and a seeded plan of faults.
import { start, tempFolder } from "../../support/cli.js";
import { SEARCH_KINDS } from "../../support/tables/targets.js";
import { sleep, until } from "../../support/wait.js";
import { AccountReader } from "./account-reader.js";
import { ClusterSource } from "./cluster-source.js";
import { Disk } from "./disk.js";
import { MongodbSource } from "./mongodb-source.js";
import { MysqlSource } from "./mysql-source.js";
import { FAULT_KINDS, planRounds, STOPS } from "./plan.js";
import { TARGETS } from "./targets.js";
import { Writer } from "./writer.js";

const SOURCES = { mongodb: MongodbSource, cluster: ClusterSource, mysql: MysqlSource };
const PHASE = /copying|catching up|indexing|following/g;
const PATIENCE_MS = 90_000;
const NAG_MS = 30_000;
const FULL_DISK_MS = 3000;
/** With smaller batches, Solr on a busy machine takes changes more slowly than the workload makes them. */
const LEAST_SEARCH_OPS = 25;

const increment = (counts, key) => Object.assign(counts, { [key]: (counts[key] ?? 0) + 1 });
const tail = (text) => text.slice(-3000);

const isLate = async (work, ms) => (await Promise.race([work, sleep(ms, "late", { ref: false })])) === "late";

/**
 * `source` is "mongodb", "cluster" or "mysql", `targets` are kinds, and `faults` is how many to inject, of these `kinds`.
 * `read` is a way to read MongoDB, or "both" for one picked anew at each start. Other options go to the source.
 * The result has the `failures` that were found, the faults that were `injected`, and how much else happened.
 */
export async function runCampaign(given) {
  const hasSearch = given.targets.some((kind) => SEARCH_KINDS.includes(kind));
  const run = new Run({ kinds: FAULT_KINDS, flags: [], ...given, hasSearch });
  const failures = [];
  try {
    await run.setUp();
    await run.play();
  } catch (error) {
    failures.push(`${run.stage}: ${error.message}`, ...(run.source.crashes?.() ?? []));
  }
  if (await isLate(run.tearDown(), PATIENCE_MS)) failures.push("The servers did not stop.");
  return { failures: [...failures, ...(run.reader?.faults ?? [])], ...run.summary() };
}

class Run {
  injected = [];
  /** For each target at each fault, the last phase that it had shown. */
  struckWhile = {};
  /** How often each namespace was copied again after the first copy, in any target, apart from `--resync`. */
  recopied = {};
  recoveries = 0;
  #owned = [];
  #disks = {};
  #folder = tempFolder();
  #starts = 0;
  #marks = 0;
  #noted = 0;
  #isCopied = false;
  #wasResynced = false;

  constructor(options) {
    this.options = options;
    this.source = new SOURCES[options.source](options);
    this.writer = new Writer(this.source);
  }

  /** Every part of a run has a time limit, and says what it is waiting for while it lasts. */
  async #inTime(stage, work) {
    this.stage = stage;
    this.#say(stage);
    for (let waited = NAG_MS; await isLate(work, NAG_MS); waited += NAG_MS) {
      const text = `Still waiting after ${waited / 1000} s. ${await this.#activity()}`;
      if (waited >= 2 * PATIENCE_MS) throw new Error(text);
      this.#say(text);
    }
  }

  #say(text) {
    this.options.onOutput?.(`${new Date().toISOString()} ${text}\n`);
  }

  async #activity() {
    const asking = this.source.longOperations().catch(({ message }) => [message]);
    const operations = await Promise.race([asking, sleep(5000, ["It does not answer."])]);
    const writer = this.writer.isInStep ? "in a step" : "between steps";
    return [`The workload is ${writer}. Long operations on the source: ${operations.length}`, ...operations].join("\n");
  }

  setUp() {
    return this.#inTime("setting up", this.#startServers());
  }

  async #startServers() {
    const { source, version, targets, kinds } = this.options;
    const own = (thing) => this.#owned.unshift(thing) && thing;
    const newDisk = (name) => {
      this.#disks[name] = own(new Disk(this.#folder.file(name), kinds.includes("full-disk")));
      return this.#disks[name];
    };
    newDisk("state");
    const context = {
      own,
      newDisk,
      folder: this.#folder,
      [source === "mysql" ? "mysqlVersion" : "mongodbVersion"]: version,
    };
    const starting = [
      this.source.start(own),
      ...targets.map(async (kind) => ({ kind, ...(await TARGETS[kind](context)) })),
    ];
    await Promise.allSettled(starting);
    [, ...this.targets] = await Promise.all(starting);
    if (source === "mysql") this.reader = new AccountReader(this.targets);
  }

  async tearDown() {
    await this.running?.kill("SIGKILL");
    this.writer.stopChores().catch(() => {});
    for (const thing of this.#owned) await thing.stop();
    this.#folder.remove();
  }

  summary() {
    const { injected, struckWhile, recopied, recoveries, source, reader } = this;
    const lasting = (this.targets && source.lasting()) ?? [];
    const counts = { lasting: lasting.length, neverRecopied: lasting.filter((ns) => !recopied[ns]).length };
    const steps = this.targets && source.steps;
    return { injected, struckWhile, recoveries, recopied, ...counts, steps, reads: reader?.reads, ...source.counts };
  }

  #offers() {
    const fills = Object.entries(this.#disks).map(([on, disk]) => {
      return { kind: "full-disk", on, weight: 0.7, inject: (_, round) => this.#fillDisk(on, disk, round) };
    });
    return [
      { kind: "kill", on: "tailrace", weight: 10, inject: (_, round) => this.#kill(round) },
      { kind: "freeze", on: "tailrace", group: "tailrace", weight: 2.5, inject: ({ ms }) => this.#freeze(ms) },
      { kind: "lost-log", on: "source", inject: (_, round) => this.#loseLog(round) },
      ...fills,
      ...this.source.offers(),
      ...this.targets.flatMap(({ offers }) => offers),
    ].filter(({ kind }) => this.options.kinds.includes(kind));
  }

  async play() {
    const offers = this.#offers();
    const rounds = planRounds({ ...this.options, offers });
    this.writer.startChores();
    this.#start(rounds[0]);
    for (const [index, round] of rounds.entries()) {
      const stage = `round ${index} (${round.faults.map(({ kind, on }) => `${kind} of ${on}`).join(", ")})`;
      await this.#inTime(stage, this.#round({ ...round, next: rounds[index + 1] ?? round }, offers));
    }
    await this.#inTime("the workload's last steps", this.source.finish());
    await this.#inTime("the comparison", this.#compare());
  }

  async #round(round, offers) {
    const { faults, paced, steps } = round;
    const stop = STOPS.find((kind) => kind === faults[0].kind);
    const isEarlyKill = stop && paced;
    // A first connection is not retried, so a server's faults wait for it.
    await this.#until("every target to be opened", () => {
      const waiting = this.#phases().filter((phase) => phase === "starting").length;
      const hasBegun = waiting < this.targets.length || /Z shadow .*(copying|following)/.test(this.running.stderr);
      return isEarlyKill ? hasBegun : waiting === 0;
    });
    if (stop && !paced && !this.#isCopied) await this.#awaitRecovery();
    const stepping = this.writer.run(steps);
    const strike = async (fault) => {
      const { inject, group } = offers.find(({ kind, on }) => kind === fault.kind && on === fault.on);
      await sleep(fault.at);
      const phases = this.#phases();
      const act = () => inject(fault, { ...round, stepping });
      const holdsWorkload = group === "source" || stop === "lost-log";
      if ((await (holdsWorkload ? this.writer.holding(act) : act())) === false) return;
      this.injected.push({ kind: fault.kind, on: fault.on });
      for (const phase of phases) increment(this.struckWhile, phase);
    };
    const work = Promise.allSettled([stepping, ...faults.map(strike)]);
    const failure = (await this.#watching(work, stop === "kill")).find(({ status }) => status === "rejected");
    if (failure) throw failure.reason;
    await this.source.endRound?.();
    if (!stop) await this.#watching(this.#awaitRecovery(), true);
  }

  /** A copy without a lock, and a resync, are of no one moment. */
  #watching(work, isWanted) {
    const isWhole = this.#isCopied || !(this.options.lock === "none" || this.#wasResynced);
    return this.reader && isWanted && isWhole ? this.reader.during(work) : work;
  }

  /** A new state folder each time: all that a restart needs is in the targets. */
  #start({ batchOps, paced, read }, more = []) {
    const { source, targets, options } = this;
    const way = options.read === "both" ? read : options.read;
    const ops = options.hasSearch ? Math.max(batchOps, LEAST_SEARCH_OPS) : batchOps;
    this.#say(`starting Tailrace, with batches of ${ops}`);
    this.running = start([
      ...["sync", source.address, ...targets.map(({ address }) => address), ...source.flags, ...options.flags],
      ...["--state", this.#disks.state.file(`${this.#starts++}`), "--timeout", "4s", "--batch-ops", String(ops)],
      ...(way ? ["--read", way] : []),
      ...(paced ? ["--max-rate", `${200 * targets.length}KB/s`] : []),
      // It is kept from then on, as a supervisor would keep it.
      ...(this.#wasResynced ? ["--resync", "--resync-id", "once"] : []),
      ...more,
    ]);
    this.#noted = 0;
    if (options.onOutput) this.running.child.stderr.on("data", options.onOutput);
    return this.running;
  }

  #phases() {
    const lines = this.running.stderr.split("\n");
    return this.targets.map(({ address }) => {
      const own = lines.filter((line) => line.includes(`Z ${address.split(":")[0]}:`));
      return own.join().match(PHASE)?.at(-1) ?? "starting";
    });
  }

  #requireRunning() {
    const { running, stderr, child } = this.running;
    if (!running) throw new Error(`Tailrace ended by itself, with ${child.exitCode}: ${tail(stderr)}`);
  }

  async #until(what, probe) {
    const outcome = until(() => !this.running.running || probe(), what, PATIENCE_MS);
    await outcome.catch((error) => {
      throw new Error(`${error.message}: ${tail(this.running.stderr)}`);
    });
    this.#requireRunning();
  }

  /** The same process must bring a new write to every target. */
  async #awaitRecovery() {
    const id = `mark-${++this.#marks}-`;
    await until(() => this.source.mark(id), "the source to take a write", PATIENCE_MS);
    for (const target of this.targets) {
      target.watch?.();
      await this.#until(`${id} in ${target.kind}`, () => target.has(id)).finally(() => target.watch?.());
    }
    await this.#until("the copy to end", () => this.#isCopied || this.#phases().every((each) => each === "following"));
    this.#note();
    this.#isCopied = true;
  }

  /** Reads what is new in the log. A new copy would hide a change that was lost or repeated. */
  #note() {
    const { stderr } = this.running;
    const end = stderr.lastIndexOf("\n") + 1;
    const text = stderr.slice(this.#noted, end);
    this.#noted = end;
    this.recoveries += text.match(/Going on after/g)?.length ?? 0;
    for (const [line, ns, why] of text.matchAll(/^.* (\S+) will be copied again, because (.*)$/gm)) {
      if (this.#isCopied) increment(this.recopied, ns);
      const isMisfit = why.startsWith("a row ") && this.source.lasting().includes(ns);
      if (isMisfit && this.options.lock !== "none") throw new Error(line);
    }
  }

  async #end() {
    this.#requireRunning();
    await this.running.kill("SIGKILL");
    this.#note();
  }

  async #kill({ next }) {
    await this.#end();
    this.#start(next);
  }

  async #freeze(ms) {
    this.running.child.kill("SIGSTOP");
    await sleep(ms);
    this.running.child.kill("SIGCONT");
  }

  async #expectExit(wanted, pattern) {
    const { running } = this;
    await until(() => !running.running, `the exit ${wanted}`, PATIENCE_MS).catch(() => running.kill("SIGKILL"));
    const { code, stderr } = await running.exited;
    this.#note();
    if (code !== wanted || !pattern.test(stderr))
      throw new Error(`Tailrace exited ${code}, not ${wanted} with ${pattern}: ${tail(stderr)}`);
  }

  /** It may go on where it needs no more room. That counts only for the state folder, which is always being written. */
  async #fillDisk(name, disk, { next, stepping }) {
    this.#requireRunning();
    const makeRoom = disk.fill(this.running);
    await Promise.race([this.running.exited, sleep(FULL_DISK_MS)]);
    makeRoom();
    await stepping;
    await this.source.endRound?.();
    const wentOn =
      this.running.running &&
      (await this.#awaitRecovery().then(
        () => true,
        (error) => {
          if (this.running.running) throw error;
        },
      ));
    if (wentOn) return name === "state";
    await this.#expectExit(1, /^error: .*(no room to write|\n.*disk has room)/m);
    this.#start(next);
  }

  /** A resync mends everything, so the targets are compared first. */
  async #loseLog({ next }) {
    await this.source.endRound?.();
    await this.#compare();
    await this.source.mark(`mark-${++this.#marks}-`);
    await this.source.loseLog();
    this.writer.startChores();
    this.#start(next);
    await this.#expectExit(3, /--resync/);
    [this.#wasResynced, this.#isCopied] = [true, false];
    this.#start(next);
  }

  async #compare() {
    await this.writer.stopChores();
    await this.#end();
    this.#start({ batchOps: 50, read: "oplog" }, ["--once"]);
    await this.#watching(this.#expectExit(0, /^/), true);
    const differences = [];
    for (const { kind, comparedAs = kind, place, drain } of this.targets) {
      await drain?.();
      const found = await this.source.differences(comparedAs, place, { wasResynced: this.#wasResynced });
      differences.push(...found.slice(0, 10).map((text) => `${kind}: ${text}`));
    }
    if (differences.length > 0) throw new Error(`The targets differ from the source:\n${differences.join("\n")}`);
  }
}
