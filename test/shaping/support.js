import { createHmac } from "node:crypto";
import { writeFileSync } from "node:fs";

export const HASH_KEY = "sixteen or more letters";

export const hashOf = (text) => createHmac("sha256", HASH_KEY).update(text).digest("hex");

/** Writes a config, and gives the flags that name it. `match` is a name in the test's database. */
export function shaped(s, ...shapes) {
  const config = {
    hashKey: HASH_KEY,
    shapes: shapes.map((shape) => ({ ...shape, match: `${s.name}.${shape.match}` })),
  };
  writeFileSync(s.file("config.json"), JSON.stringify(config));
  return ["--config", s.file("config.json")];
}

export function transformFile(s, body) {
  writeFileSync(s.file("transform.mjs"), `export default ${body}`);
  return s.file("transform.mjs");
}

/** Options for the oracle: the source's own server has worked out the shaped data, in a database of this name. */
export function expectedIn(s) {
  const database = `${s.name}_expected`;
  return { database, scope: { databases: [database], rename: (ns) => ns.replace(database, s.name) } };
}
