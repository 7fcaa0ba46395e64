import type { Change, Ddl } from "../../change/change.js";
import { JsonWriter } from "../bson/json.js";
import { LineHeads } from "./origin.js";

/** Writes changes as the lines of `log --format json` and of a `jsonl:` target. */
export class JsonLines {
  private readonly json = new JsonWriter();
  private readonly heads = new LineHeads();

  constructor(private readonly onInvalidText: (ns: string) => void) {}

  line(change: Change): string {
    let line = `{"op":"${change.op}"${this.heads.members(change.ns, change.origin)}`;
    if (change.op === "ddl") line += this.ddl(change.ddl);
    else {
      const { key, after, patch } = change;
      line += `,"key":${this.json.document(key)}`;
      if (after) line += `,"after":${this.json.document(after)}`;
      if (patch) line += `,"patch":${this.json.document(patch)}`;
    }
    if (this.json.metInvalidText) this.onInvalidText(change.ns);
    this.json.metInvalidText = false;
    return `${line}}`;
  }

  private ddl(ddl: Ddl): string {
    let json = `,"action":"${ddl.action}"`;
    if ("to" in ddl) json += `,"to":${JSON.stringify(ddl.to)}`;
    if ("index" in ddl) json += `,"index":${JSON.stringify(ddl.index)}`;
    if ("definition" in ddl && ddl.definition) json += `,"definition":${this.json.document(ddl.definition)}`;
    if ("indexes" in ddl) json += `,"indexes":[${ddl.indexes.map((index) => this.json.document(index.definition))}]`;
    return json;
  }
}
