// Text with an accent as a separate character looks like the data's, and does not match it.
import { writeFileSync } from "node:fs";
import { afterAll, expect, it } from "vitest";
import { readConfigFile } from "../../dist/library/config-file.js";
import { run, tempFolder } from "../support/cli.js";

const folder = tempFolder("accents");
afterAll(() => folder.remove());

function saved(name, text) {
  writeFileSync(folder.file(name), text);
  return folder.file(name);
}

it.each([
  ["a condition", "shapes:\n  - where: { city: Zu\u0308rich }", [2]],
  ["a path and a pattern", "include: shop.cafe\u0301*\nshapes:\n  - rename: { gro\u0308sse: size }", [1, 3]],
  ["an escape in JSON", '{\n"exclude": "shop.cafe\\u0301"\n}', [2]],
  ["a Hangul syllable in parts", `include: shop.${"한".normalize("NFD")}`, [1]],
  ["whole characters, or a comment", "# Zu\u0308rich\ninclude: [shop.café, shop.हिंदी]", []],
])("a config's warnings for %s", async (_, text, lines) => {
  const warnings = [];
  await readConfigFile(saved("config", text), { warn: (message) => warnings.push(message) });
  expect(warnings).toEqual(lines.map((line) => expect.stringContaining(`line ${line} has an accent as a separate`)));
});

it("sync prints that warning, in the log's format", async () => {
  const entry = { op: "i", ns: "a.b", o: { _id: 1, city: "Zürich" }, ts: { $timestamp: { t: 1, i: 1 } }, v: 2 };
  const source = saved("oplog.jsonl", JSON.stringify(entry));
  const sync = async (format) => {
    const config = saved("config", `logFormat: ${format}\nshapes: [{ match: a.b, where: { city: Zu\u0308rich } }]`);
    const { code, stderr } = await run(["sync", source, "-", "--config", config, "--state", folder.file(format)]);
    expect(code).toBe(0);
    return stderr.split("\n")[0];
  };
  expect(await sync("text")).toMatch(/^warning: .*config line 2 has an accent/);
  expect(JSON.parse(await sync("json"))).toMatchObject({ level: "warning", message: expect.stringMatching(/accent/) });
});
