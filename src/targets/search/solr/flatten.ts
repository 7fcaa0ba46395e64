import { jsonTokens } from "../../../formats/json/text.js";

export interface Leaf {
  /** With dots between the names of objects, and nothing for arrays. */
  path: string;
  /** The same, with each place in an array too. */
  numberedPath: string;
  /** A string, a number or a boolean, as it was written. */
  json: string;
}

interface Level {
  path: string;
  numberedPath: string;
  /** The next place, in an array. */
  place: number | undefined;
  /** The name whose value comes next, in an object. */
  name: string | undefined;
}

/** The values of a well-formed JSON object, but for nulls. `JSON.parse` would round the numbers. */
export function* leavesOf(json: string): Generator<Leaf> {
  const levels: Level[] = [];
  for (const token of jsonTokens(json)) {
    const level = levels.at(-1);
    if (token === "}" || token === "]") levels.pop();
    else if (!level) levels.push({ path: "", numberedPath: "", place: undefined, name: undefined });
    else if (level.place === undefined && level.name === undefined) level.name = JSON.parse(token);
    else {
      const dot = levels.length > 1 ? "." : "";
      const path = level.name === undefined ? level.path : level.path + dot + level.name;
      const numberedPath = level.numberedPath + dot + (level.name ?? (level.place as number)++);
      level.name = undefined;
      if (token === "{" || token === "[") {
        levels.push({ path, numberedPath, place: token === "[" ? 0 : undefined, name: undefined });
      } else if (token !== "null") yield { path, numberedPath, json: token };
    }
  }
}
