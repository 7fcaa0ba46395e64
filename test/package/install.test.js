// Installs the package outside the checkout, as its users do, and runs the main job with what was installed.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, it } from "vitest";
import { startProgram, tempFolder } from "../support/cli.js";
import { expectSuccess, range, useScenario } from "../support/scenario.js";
import { describeWithMongo } from "../support/suites.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const QUIET = ["--prefer-offline", "--no-audit", "--no-fund"];

describeWithMongo("the installed package", () => {
  const s = useScenario({ target: null });
  let folder;
  let env;
  let packed;

  const start = (program, args, cwd) => startProgram(program, args, { cwd, env });
  const succeed = async (...call) => expectSuccess(await start(...call).exited).stdout;

  /** A PATH with these programs alone, and so with no compiler, no make and no Python. */
  function pathOf(programs) {
    mkdirSync(folder.file("bin"));
    for (const name of programs) {
      const places = process.env.PATH.split(delimiter).map((place) => join(place, name));
      symlinkSync(places.find(existsSync), folder.file("bin", name));
    }
    return folder.file("bin");
  }

  /** The working tree as a repository of its own, since packing rebuilds the dist/ that other tests are running. */
  function copyCheckout(copy) {
    const git = (cwd, ...args) => execFileSync("git", args, { cwd, encoding: "utf8" });
    const names = git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
    for (const name of names.filter((name) => name && existsSync(join(ROOT, name))))
      cpSync(join(ROOT, name), join(copy, name));
    git(copy, "init", "--quiet");
    git(copy, "add", ".");
    git(copy, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "-m", "A copy");
  }

  beforeAll(async () => {
    folder = tempFolder("package");
    env = { PATH: pathOf(["node", "npm", "git", "sh", "sed", "basename", "uname"]) };
    const copy = folder.file("copy");
    copyCheckout(copy);
    symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
    mkdirSync(join(copy, "dist"));
    writeFileSync(join(copy, "dist", "stale.js"), "");
    [packed] = JSON.parse(await succeed("npm", ["pack", "--json", "--silent"], copy));
    rmSync(join(copy, "node_modules"));
  });
  afterAll(() => folder.remove());

  async function expectCommandWorks(command) {
    const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    expect(await succeed(command, ["--version"], s.file())).toBe(`${version}\n`);

    await s.db.collection("orders").insertMany(range(50, (_id) => ({ _id, state: "new" })));
    const running = start(command, s.args(["sqlite"]), s.file());
    await running.waitFor(/following/);
    await s.db.collection("orders").updateMany({ _id: { $lt: 10 } }, { $set: { state: "paid" } });
    await s.becomesEqual(["sqlite"]);
    expectSuccess(await running.kill());

    const demo = start(command, ["demo"], s.file());
    const [url] = await demo.waitFor(/http:\/\/127\.0\.0\.1:\d+\//);
    expect(await (await fetch(url)).text()).toContain("<title>");
  }

  /** A typed program beside `node_modules`, compiled with every check and with no types of its own, and then run. */
  async function expectLibraryWorks(project) {
    await s.db.collection("orders").deleteMany({ state: "paid" });
    const options = { source: s.source.uri, targets: s.address("sqlite"), include: s.name, name: s.name, once: true };
    writeFileSync(
      join(project, "job.mts"),
      `import { sync } from "tailrace";
      import "tailrace/conformance";
      const { targets } = await sync(${JSON.stringify({ ...options, state: s.file("state") })});
      const applied: number | undefined = targets[0]?.applied;
      process.stdout.write(String(applied));`,
    );
    const flags = ["--strict", "--module", "nodenext", "--target", "es2023"];
    await succeed(join(ROOT, "node_modules/.bin/tsc"), [...flags, "job.mts"], project);
    expect(await succeed("node", ["job.mjs"], project)).toBe("10");
    await s.expectEqual(["sqlite"]);
  }

  it("holds only what it needs", () => {
    const paths = packed.files.map(({ path }) => path);
    const tops = new Set(paths.map((path) => path.split("/")[0]));
    expect([...tops].sort()).toEqual(["LICENSE", "README.md", "dist", "docs", "examples", "package.json", "web"]);
    expect(paths.filter((path) => /^dist\/(cli|demo|stale)|\.map$/.test(path))).toEqual(["dist/cli/main.js"]);
    expect(paths.filter((path) => /^docs\/(?!.*\.md$)/.test(path))).toEqual([]);
  });

  it("holds every page that its README links to in docs/", () => {
    const paths = packed.files.map(({ path }) => path);
    const pages = readFileSync(join(ROOT, "README.md"), "utf8").match(/(?<=\]\()docs\/[^)#]+\.md/g);
    expect(pages.filter((page) => !paths.includes(page))).toEqual([]);
  });

  it("runs from the tarball, installed globally", async () => {
    const prefix = s.file("global");
    const tarball = folder.file("copy", packed.filename);
    await succeed("npm", ["install", "--global", "--prefix", prefix, ...QUIET, tarball], s.file());
    await expectCommandWorks(join(prefix, "bin/tailrace"));
    await expectLibraryWorks(join(prefix, "lib"));

    // Adapters load on demand, so one job does not show that each of them finds its dependencies.
    const dist = join(prefix, "lib/node_modules/tailrace/dist");
    // A worker's entry point runs only in its thread, and the command would go on without it.
    expect(existsSync(join(dist, "joined/log-worker.js"))).toBe(true);
    const isModule = /^(?!cli|joined\/log-worker).*\.js$/;
    const modules = readdirSync(dist, { recursive: true }).filter((name) => isModule.test(name));
    expect(modules.length).toBeGreaterThan(100);
    const imports = modules.map((name) => `import ${JSON.stringify(pathToFileURL(join(dist, name)))};`);
    writeFileSync(s.file("all.mjs"), imports.join("\n"));
    await succeed("node", ["all.mjs"], s.file());
  }, 300_000);

  it("runs from a git URL, installed in a project", async () => {
    const project = s.file("project");
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), "{}");
    await succeed("npm", ["install", ...QUIET, `git+${pathToFileURL(folder.file("copy"))}`], project);
    await expectCommandWorks(join(project, "node_modules/.bin/tailrace"));
    await expectLibraryWorks(project);
  }, 300_000);
});
