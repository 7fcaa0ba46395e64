import { stat } from "node:fs/promises";
import type { Reporter } from "../../../change/context.js";
import type { FileShare } from "../../../change/file-share.js";
import { toPlace } from "../../binlog/position.js";
import { openInputs } from "../inputs.js";
import { nameOf } from "./events.js";
import { areBinlogs } from "./find.js";
import { FileLog } from "./log.js";

const LARGEST_BLOCK = 1024 * 1024;
const FEWEST_BLOCKS_EACH = 16;
const BLOCKS_PER_FILE = 2 ** 32;
const UNHEARD: Reporter = { info() {}, warn() {}, altered() {} };

/** Binlog files in their order, cut into blocks that are dealt out to readers in turn. */
export interface Deal {
  /** A file may still grow, and all readers must see the same end. */
  files: { path: string; name: string; size: number }[];
  readers: number;
  blockBytes: number;
}

/** Nothing for fewer bytes than `leastBytes`, or for anything but binlog files that each have a name of their own. */
export async function dealOut(sources: string[], readers: number, leastBytes: number): Promise<Deal | undefined> {
  // A pipe can be read only once.
  for (const found of await Promise.all(sources.map((source) => stat(source))))
    if (!found.isFile() && !found.isDirectory()) return undefined;
  const inputs = await openInputs(sources, "");
  const files = new Map<string, Deal["files"][number]>();
  let bytes = 0;
  for (const input of inputs) {
    const { size } = await stat(input.path);
    files.set(nameOf(input), { path: input.path, name: nameOf(input), size });
    bytes += size;
  }
  if (bytes < leastBytes || files.size < inputs.length || !(await areBinlogs(inputs))) return undefined;
  const inOrder = (await new FileLog(inputs, UNHEARD).files()).map((name) => files.get(name) as Deal["files"][number]);
  const blockBytes = Math.min(LARGEST_BLOCK, Math.ceil(bytes / readers / FEWEST_BLOCKS_EACH));
  return { files: inOrder, readers, blockBytes };
}

/** One reader's blocks. A transaction belongs to the block in which its position lies. */
export class Share implements FileShare {
  private readonly places: Map<string, number>;

  constructor(
    private readonly deal: Deal,
    private readonly reader: number,
  ) {
    this.places = new Map(deal.files.map(({ name }, place) => [name, place]));
  }

  sizeOf(file: string): number {
    return this.deal.files[this.places.get(file) as number]?.size as number;
  }

  async hasGrown(file: string): Promise<boolean> {
    const { path, size } = this.deal.files[this.places.get(file) as number] as Deal["files"][number];
    return (await stat(path)).size > size;
  }

  has(file: string, offset: number): boolean {
    const { blockBytes, readers } = this.deal;
    return ((this.places.get(file) as number) + Math.floor(offset / blockBytes)) % readers === this.reader;
  }

  /** A number that orders all readers' blocks. Another's has a half added, so that its owner's word comes first. */
  blockAt(position: string): number {
    const { file, offset } = toPlace(position);
    const place = this.places.get(file);
    // A closed file names the next, which need not be among them.
    if (place === undefined) return 0;
    return place * BLOCKS_PER_FILE + Math.floor(offset / this.deal.blockBytes) + (this.has(file, offset) ? 0 : 0.5);
  }
}
