import { TailraceError } from "../../change/errors.js";

/** One transaction's id. */
export interface Gtid {
  /** MySQL: `uuid` or `uuid:tag`. MariaDB: `domain-server`. */
  readonly source: string;
  readonly sequence: bigint;
}

const isMysql = (source: string) => source.length >= 36;
const domainOf = (source: string) => source.slice(0, source.indexOf("-"));

export function gtidText({ source, sequence }: Gtid): string {
  return `${source}${isMysql(source) ? ":" : "-"}${sequence}`;
}

/** Both ends belong to it. */
type Interval = [first: bigint, last: bigint];

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
export const GTID_TAG = /^[a-z_][a-z0-9_]{0,31}$/;
const MAX_SEQUENCE = 2n ** 63n - 2n;

/** The transactions that a log holds: intervals for MySQL, and the last of each domain for MariaDB. */
export class GtidSet {
  /** Sorted, and with gaps between them. */
  private readonly intervals = new Map<string, Interval[]>();
  private readonly domains = new Map<string, Gtid>();

  /** Reads `gtid_executed` or `gtid_binlog_pos`. */
  static parse(text: string): GtidSet {
    const set = new GtidSet();
    for (const part of text.split(",").map((each) => each.trim().toLowerCase())) {
      if (part && !set.addMariadbText(part) && !set.addMysqlText(part)) {
        throw new TailraceError(
          "usage",
          `${JSON.stringify(part.slice(0, 100))} is not a set of GTIDs.`,
          "Write it as the server does: UUID:1-5 for MySQL, or 0-1-5 for MariaDB.",
        );
      }
    }
    return set;
  }

  private addMariadbText(text: string): boolean {
    const [, domain, server, sequence] = /^(\d{1,10})-(\d{1,10})-(\d{1,20})$/.exec(text) ?? [];
    if (sequence) this.add({ source: `${Number(domain)}-${Number(server)}`, sequence: BigInt(sequence) });
    return sequence !== undefined;
  }

  private addMysqlText(text: string): boolean {
    const [uuid = "", ...parts] = text.split(":").map((part) => part.trim());
    if (!UUID.test(uuid)) return false;
    let source = uuid;
    for (const part of parts) {
      const [, first, last = first] = /^(\d{1,19})(?:-(\d{1,19}))?$/.exec(part) ?? [];
      if (first && last) {
        if (BigInt(first) < 1n || BigInt(first) > BigInt(last) || BigInt(last) > MAX_SEQUENCE) return false;
        this.addInterval(source, BigInt(first), BigInt(last));
      } else if (GTID_TAG.test(part)) source = `${uuid}:${part}`;
      else return false;
    }
    return true;
  }

  get isEmpty(): boolean {
    return this.intervals.size + this.domains.size === 0;
  }

  /** For MariaDB it becomes the last of its domain, as on a replica, even if its number is lower. */
  add(gtid: Gtid): void {
    const { source, sequence } = gtid;
    if (isMysql(source)) this.addInterval(source, sequence, sequence);
    else this.domains.set(domainOf(source), { source, sequence });
  }

  addInterval(source: string, first: bigint, last: bigint): void {
    const list = this.intervals.get(source) ?? [];
    this.intervals.set(source, list);
    const start = firstReaching(list, first - 1n);
    const merged: Interval = [first, last];
    let end = start;
    for (let each = list[end]; each && each[0] <= last + 1n; each = list[++end]) {
      if (each[0] < first) merged[0] = each[0];
      if (each[1] > last) merged[1] = each[1];
    }
    list.splice(start, end - start, merged);
  }

  addAll(other: GtidSet): this {
    for (const [source, list] of other.intervals) for (const each of list) this.addInterval(source, ...each);
    for (const gtid of other.domains.values()) if (!this.contains(gtid)) this.add(gtid);
    return this;
  }

  clone(): GtidSet {
    return new GtidSet().addAll(this);
  }

  contains({ source, sequence }: Gtid): boolean {
    if (isMysql(source)) return this.covers(source, [sequence, sequence]);
    return sequence <= (this.domains.get(domainOf(source))?.sequence ?? -1n);
  }

  containsAll(other: GtidSet): boolean {
    return (
      [...other.intervals].every(([source, list]) => list.every((each) => this.covers(source, each))) &&
      [...other.domains.values()].every((gtid) => this.contains(gtid))
    );
  }

  private covers(source: string, [first, last]: Interval): boolean {
    const list = this.intervals.get(source) ?? [];
    const found = list[firstReaching(list, last)];
    return found !== undefined && found[0] <= first;
  }

  private sorted(): { uuid: string; tag: string; list: Interval[] }[] {
    return [...this.intervals]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([source, list]) => ({ uuid: source.slice(0, 36), tag: source.slice(37), list }));
  }

  /** As the server prints it, without line breaks. MariaDB takes this as `@slave_connect_state`. */
  toString(): string {
    const servers = new Map<string, string>();
    for (const { uuid, tag, list } of this.sorted()) {
      const ranges = list.map(([first, last]) => (first === last ? `:${first}` : `:${first}-${last}`));
      servers.set(uuid, (servers.get(uuid) ?? uuid) + (tag && `:${tag}`) + ranges.join(""));
    }
    const domains = [...this.domains].sort(([a], [b]) => Number(a) - Number(b));
    return [...servers.values(), ...domains.map(([, gtid]) => gtidText(gtid))].join(",");
  }

  /** For MySQL's `COM_BINLOG_DUMP_GTID`. The form with tags is used only if there is one: 8.2 and older lack it. */
  encode(): Buffer {
    const sources = this.sorted();
    const hasTags = sources.some(({ tag }) => tag);
    const count = BigInt(sources.length);
    const parts = [uint64(hasTags ? (1n << 56n) | (count << 8n) | 1n : count)];
    for (const { uuid, tag, list } of sources) {
      parts.push(Buffer.from(uuid.replaceAll("-", ""), "hex"));
      if (hasTags) parts.push(Buffer.of(tag.length << 1), Buffer.from(tag));
      parts.push(uint64(BigInt(list.length)));
      for (const [first, last] of list) parts.push(uint64(first), uint64(last + 1n));
    }
    return Buffer.concat(parts);
  }
}

/** The place of the first interval that ends at `sequence` or later. */
function firstReaching(list: Interval[], sequence: bigint): number {
  let low = 0;
  for (let high = list.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((list[middle] as Interval)[1] < sequence) low = middle + 1;
    else high = middle;
  }
  return low;
}

function uint64(value: bigint): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(value);
  return bytes;
}
