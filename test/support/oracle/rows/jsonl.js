// Replays the lines as a consumer would, by upserts. Once a table's copy is over, a line that does not fit is a fault.
import { existsSync, readFileSync } from "node:fs";
import { readJson } from "../json.js";
import { cellText, jsonText, kindOf } from "./cells.js";

const cellOf = (value) => (value instanceof Map ? Buffer.from(value.get("$binary").get("base64"), "base64") : value);
const cellsOf = (object) => new Map([...object].map(([name, value]) => [name, cellOf(value)]));

function patched(json, steps) {
  let root = readJson(json);
  for (const step of steps) {
    const legs = [...step.get("path").matchAll(/\[(\d+)\]|\.("(?:[^"\\]|\\.)*")|\.([^.[]+)/g)].map(
      ([, index, quoted, name]) => (index ? Number(index) : (name ?? JSON.parse(quoted))),
    );
    const [op, last] = [step.get("op"), legs.pop()];
    const value = op === "remove" ? undefined : readJson(step.get("value"));
    const parent = legs.reduce((node, leg) => (node instanceof Map ? node.get(leg) : node[leg]), root);
    if (last === undefined) root = value;
    else if (Array.isArray(parent)) parent.splice(last, op === "insert" ? 0 : 1, ...(op === "remove" ? [] : [value]));
    else if (op === "remove") parent.delete(last);
    else parent.set(last, value);
  }
  return jsonText(root);
}

class ReplayedTable {
  faults = [];
  /** Only a table without a key has more than one row under an identity. */
  #rows = new Map();
  #isLogged = false;

  constructor(shape) {
    this.#reshape(shape);
  }

  get rows() {
    return [...this.#rows.values()].flat();
  }

  #reshape({ columns, key }) {
    this.columns = columns.map((column) => ({ ...column, kind: kindOf(column.type) }));
    this.key = key;
  }

  #identity(row) {
    const columns = this.columns.filter(({ name }) => this.key.length === 0 || this.key.includes(name));
    return JSON.stringify(columns.map(({ name, kind }) => cellText(kind, row.get(name))));
  }

  #add(row) {
    const identity = this.#identity(row);
    const twins = this.#rows.get(identity) ?? [];
    if (twins.length > 0 && this.key.length > 0) this.faults.push(`the key ${identity} is inserted twice`);
    this.#rows.set(identity, this.key.length > 0 ? [row] : [...twins, row]);
  }

  write(line) {
    const [before, after] = ["before", "after"].map((name) => line.has(name) && cellsOf(line.get(name)));
    const old = before ? this.#rows.get(this.#identity(before))?.pop() : new Map();
    if (!old) this.faults.push(`a line changes the missing row ${this.#identity(before)}`);
    if (!after || (!old && after.size < this.columns.length)) return;
    const row = new Map([...(old ?? []), ...after]);
    for (const [name, steps] of line.get("patch") ?? []) row.set(name, patched(old.get(name), steps));
    this.#add(row);
    // A copy that was resumed brings rows that the log has spoken of meanwhile.
    if (!line.has("transaction") && this.key.length > 0 && this.#isLogged) this.faults = [];
    this.#isLogged ||= line.has("transaction");
  }

  truncate() {
    this.#rows.clear();
  }

  alter(shape, origins) {
    const { rows } = this;
    this.#reshape(shape);
    this.truncate();
    const cell = (row, origin) => (origin.has("from") ? row.get(origin.get("from")) : cellOf(origin.get("value")));
    for (const row of rows) this.#add(new Map([...origins].map(([name, origin]) => [name, cell(row, origin)])));
  }
}

function replayDdl(tables, text, line) {
  const { ns, action, table: shape, to } = JSON.parse(text);
  const table = tables.get(ns);
  if (action === "create") {
    tables.set(ns, new ReplayedTable(shape));
    if (table) tables.get(ns).faults.push("it is created twice");
  }
  if (action === "alter") table.alter(shape, line.get("oldRows"));
  if (action === "truncate") table.truncate();
  if (action === "drop" || action === "rename") tables.delete(ns);
  if (action === "rename" && table) tables.set(to, table);
  if (action === "dropDatabase") for (const name of tables.keys()) if (name.startsWith(`${ns}.`)) tables.delete(name);
}

export function readJsonlTables(path, wanted, { mayRepeat }) {
  const tables = new Map();
  for (const text of existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : []) {
    const line = readJson(text);
    if (line.get("op") === "ddl") replayDdl(tables, text, line);
    else if (tables.has(line.get("ns"))) tables.get(line.get("ns")).write(line);
    else throw new Error(`A line is about a table that no line has created: ${text.slice(0, 300)}`);
  }
  if (mayRepeat) for (const table of tables.values()) table.faults = [];
  return new Map([...tables].filter(([ns]) => wanted(ns)));
}
