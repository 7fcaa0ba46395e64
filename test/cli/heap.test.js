import { expect, it } from "vitest";
import { startProgram } from "../support/cli.js";

const HEAP = JSON.stringify(new URL("../../dist/cli/heap.js", import.meta.url).href);

it("outlives a collection at a moment when no file can be opened", async () => {
  const script = `import { openSync } from "node:fs";
    import { limitGarbage } from ${HEAP};
    const { stdout } = process;
    limitGarbage();
    try { for (;;) openSync("/dev/null"); } catch ({ code }) { stdout.write(code); }
    gc();
    setTimeout(() => stdout.write(" passed"), 100);`;
  const node = [process.execPath, "--expose-gc", "--input-type=module", "--eval", script];
  const { exited } = startProgram("sh", ["-c", 'ulimit -n 64 && exec "$@"', "sh", ...node]);
  expect(await exited).toMatchObject({ code: 0, stdout: "EMFILE passed", stderr: "" });
});
