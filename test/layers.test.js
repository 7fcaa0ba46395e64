import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { startProgram } from "./support/cli.js";
import { useFolder } from "./support/scenario.js";

const root = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const file = useFolder();

it.each([
  ["change/rows/a.ts", "../../formats/b.js", 1],
  ["change/a.ts", "../formats/b.js", 1],
  ["change/rows/a.ts", "../errors.js", 0],
  ["formats/a.ts", "node:fs", 1],
  ["sources/a.ts", "../targets/b.js", 1],
  ["targets/a.ts", "../pipeline/b.js", 1],
  ["pipeline/tables/a.ts", "../../sources/b.js", 1],
  ["pipeline/tables/a.ts", "../../change/b.js", 0],
  ["library/a.ts", "../cli/b.js", 1],
])("Biome judges %s importing %s with exit code %i", async (path, imported, code) => {
  cpSync(root("biome.json"), file("biome.json"));
  symlinkSync(root("node_modules"), file("node_modules"));
  mkdirSync(dirname(file("src", path)), { recursive: true });
  writeFileSync(file("src", path), `export { b } from "${imported}";\n`);
  const args = ["lint", "--vcs-enabled=false", "src"];
  const result = await startProgram(root("node_modules/.bin/biome"), args, { cwd: file() }).exited;
  expect([result.code, /noRestrictedImports/.test(result.stderr)]).toEqual([code, code === 1]);
});
