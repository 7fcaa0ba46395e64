import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { readChanges, sync, TailraceError } from "tailrace";
import { describe, expect, it } from "vitest";
import { startProgram } from "../support/cli.js";
import { expectSuccess, useFolder, useScenario } from "../support/scenario.js";
import { describeWithMongo } from "../support/suites.js";

const root = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const EXAMPLE = root("examples/shop-oplog.jsonl");

describe("the library", () => {
  const file = useFolder();

  it("reads changes as values, as JSON and as bytes", async () => {
    const changes = [];
    for await (const change of readChanges({ source: EXAMPLE, include: "shop.orders", op: "insert" }))
      changes.push(change);
    expect(changes).toMatchObject([{ op: "insert", ns: "shop.orders", time: expect.any(Date), key: { _id: 1001 } }]);
    expect(String(changes[0].after.parcel)).toBe("9007199254740993");
    expect(changes[0].json()).toContain('"parcel":9007199254740993');
    expect(Buffer.from(changes[0].bson().key).toString("hex")).toBe("0e000000105f696400e903000000");
  });

  it("throws an error with a cause, a remedy and an exit code", async () => {
    const error = await sync({ source: EXAMPLE, state: file("state"), onec: true }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TailraceError);
    expect(error).toMatchObject({ kind: "usage", exitCode: 2, remedy: 'Did you mean "once"?' });
  });

  it("has types that accept right options and refuse wrong ones", () => {
    mkdirSync(file("node_modules"));
    symlinkSync(root(""), file("node_modules", "tailrace"));
    const check = (options) => {
      writeFileSync(
        file("use.mts"),
        `import { sync } from "tailrace"; (await sync(${options})).targets[0]?.applied.toFixed();`,
      );
      const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2023", "--skipLibCheck"];
      return execFileSync(root("node_modules/.bin/tsc"), [...flags, "use.mts"], { cwd: file(), encoding: "utf8" });
    };
    expect(check('{ source: "a", once: true }')).toBe("");
    expect(() => check('{ source: "a", onDrift: "ignore" }')).toThrow();
  });

  it("runs the README's example", async () => {
    const { stdout } = expectSuccess(await startProgram(process.execPath, [root("examples/replay.js")]).exited);
    expect(stdout).toMatch(/sqlite> .*shop\.orders.*\n.*9007199254740993.*"shipped"/);
  });
});

describeWithMongo("the library on a live source", () => {
  const s = useScenario();

  it("reports progress, stops on its signal, and leaves nothing that keeps the process alive", async () => {
    await s.db.collection("a").insertOne({ _id: 1 });
    const options = { source: s.source.uri, targets: [s.target.uri, s.address("sqlite")], state: s.file("state") };
    const program = `
      import { readChanges, sync } from "tailrace";
      const stop = new AbortController();
      const onProgress = (targets) => targets.every(({ phase }) => phase === "following") && stop.abort();
      const { targets } = await sync({ ...${JSON.stringify(options)}, signal: stop.signal, onProgress });
      console.log(targets.map(({ copied }) => copied).join());
      for await (const { op } of readChanges({ source: ${JSON.stringify(s.source.uri)}, follow: true })) {
        console.log(op);
        break;
      }`;
    const { stdout } = expectSuccess(
      await startProgram(process.execPath, ["--input-type=module", "-e", program], { cwd: root("") }).exited,
    );
    expect(stdout).toBe("1,1\nddl\n");
    await s.expectEqual(["mongodb", "sqlite"]);
  });
});
