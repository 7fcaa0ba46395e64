// Other projects' binlogs, of MySQL 5.1 to 9.6, where they are at hand.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, describe, expect, it } from "vitest";
import { run, tempFolder } from "../support/cli.js";
import { expectSuccess } from "../support/scenario.js";

const SAMPLES = fileURLToPath(new URL("../../../shared/samples", import.meta.url));
const FOLDER = join(SAMPLES, "binlogs");
/** As `mariadb-binlog -v` counts them. The samples' own list leaves this one open. */
const MARIADB_COUNT = 2;

describe.runIf(existsSync(FOLDER))("public binlogs", () => {
  const folder = tempFolder("samples");
  afterAll(() => folder.remove());

  it.concurrent.each(existsSync(FOLDER) ? readdirSync(FOLDER) : [])("%s has its count of row changes", async (name) => {
    const lines = readFileSync(join(SAMPLES, "README.md"), "utf8").split("\n");
    const listed = lines.find((line) => line.startsWith(`| ${name} |`)).split("|")[5];
    const count = listed.includes("mariadb-binlog") ? MARIADB_COUNT : Number(listed);
    const log = expectSuccess(await run(["log", join(FOLDER, name), "--include", "*.*", "--json"]));
    const changes = log.stdout.split("\n").filter(Boolean).map(JSON.parse);
    expect(changes.filter(({ op }) => op !== "ddl" && op !== "statement")).toHaveLength(count);
    const script = expectSuccess(await run(["binlog", "-v", `-l${folder.path}`, join(FOLDER, name)]));
    expect(script.stdout.match(/^### (INSERT|UPDATE|DELETE) /gm) ?? []).toHaveLength(count);
  });
});
