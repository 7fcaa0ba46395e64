import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";

const ROOT = new URL("../", import.meta.url);
const MANUAL = readdirSync(new URL("docs", ROOT)).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));

const proseOf = (url) => readFileSync(url, "utf8").replace(/^ *```.*?^ *```/gms, "");
const linksIn = (page) => proseOf(new URL(page, ROOT)).match(/(?<=\]\()(?!\w+:)[^)]+/g) ?? [];

function anchorsIn(url) {
  const headings = proseOf(url).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map(
    (heading) =>
      `#${heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-")}`,
  );
}

it("has no link to a file or a heading that is not there", () => {
  const broken = ["README.md", "CONTRIBUTING.md", ...MANUAL].flatMap((page) =>
    linksIn(page).flatMap((link) => {
      const url = new URL(link, new URL(page, ROOT));
      return existsSync(url) && (!url.hash || anchorsIn(url).includes(url.hash)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

it("leads from the README to every page", () => {
  const linked = linksIn("README.md").map((link) => link.split("#")[0]);
  expect(MANUAL.filter((page) => !linked.includes(page))).toEqual([]);
});
