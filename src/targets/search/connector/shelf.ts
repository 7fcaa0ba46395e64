import { createHash } from "node:crypto";
import { join } from "node:path";
import type { TargetContext } from "../../../change/context.js";
import { readIfThere, replaceFile } from "../../../drivers/small-file.js";
import type { Shelf } from "../engine.js";

/** A file for each text, in the state folder. The folder's lock is the guard. */
export class FolderShelf implements Shelf {
  private readonly prefix: string;

  constructor({ stateFolder, name }: TargetContext, target: string) {
    const hash = createHash("sha256").update(`${name}\n${target}`).digest("hex").slice(0, 16);
    this.prefix = join(stateFolder, `solr-${hash}.`);
  }

  async get(name: string): Promise<string | undefined> {
    return readIfThere(this.prefix + name);
  }

  async put(name: string, text: string): Promise<boolean> {
    replaceFile(this.prefix + name, text);
    return true;
  }
}
