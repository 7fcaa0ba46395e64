import type { Address } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import { damagedState, isNumber, readStored, requireKnownFormat, withFields } from "../../change/stored-format.js";
import { KafkaAddress } from "../../drivers/kafka/address.js";
import { COMPRESSIONS, type Compression } from "../../drivers/kafka/compression.js";

const LAYOUT_VERSION = 1;
const OF_DEBEZIUM = ["schemas", "decimals", "unsigned-bigints", "tombstones", "truncates", "lookup"];
const OPTIONS = ["format", "partitions", "replicas", "compression", ...OF_DEBEZIUM];

/** The options that decide a key's bytes, and so its partition. A pipeline keeps those of its first record. */
export interface Layout {
  format: "debezium" | "tailrace";
  schemas: boolean;
  decimals: "precise" | "string" | "double";
  "unsigned-bigints": "long" | "precise";
}

const DEFAULT_LAYOUT: Layout = { format: "debezium", schemas: true, decimals: "precise", "unsigned-bigints": "long" };

const CHOICES = {
  format: ["debezium", "tailrace"],
  schemas: [true, false],
  decimals: ["precise", "string", "double"],
  "unsigned-bigints": ["long", "precise"],
} as const;

function isLayout(layout: Record<string, unknown>): boolean {
  return Object.entries(CHOICES).every(([name, choices]) => choices.some((choice) => choice === layout[name]));
}

export class KafkaOptions {
  readonly address: KafkaAddress;
  readonly partitions: number | undefined;
  readonly replicas: number | undefined;
  readonly compression: Compression;
  readonly tombstones: boolean;
  readonly truncates: boolean;
  readonly lookup: boolean;
  private readonly label: string;
  private readonly given: Partial<Layout>;

  constructor(given: Address) {
    const address = new KafkaAddress(given, `The target ${given.label}`, OPTIONS);
    this.address = address;
    this.label = given.label;
    this.partitions = address.count("partitions", 10_000);
    this.replicas = address.count("replicas", 100);
    this.compression = address.choice("compression", COMPRESSIONS) ?? "lz4";
    this.tombstones = address.flag("tombstones") ?? true;
    this.truncates = address.flag("truncates") ?? false;
    this.lookup = address.flag("lookup") ?? true;
    const layout = {
      format: address.choice("format", CHOICES.format),
      schemas: address.flag("schemas"),
      decimals: address.choice("decimals", CHOICES.decimals),
      "unsigned-bigints": address.choice("unsigned-bigints", CHOICES["unsigned-bigints"]),
    };
    this.given = Object.fromEntries(Object.entries(layout).filter(([, value]) => value !== undefined));
    const idle = layout.format === "tailrace" && OF_DEBEZIUM.find((name) => address.options.has(name));
    if (idle) throw address.refusal(`has ${idle}, which is only for Debezium's format`, "Leave it out.");
  }

  /** `stored` is what `layoutText` gave. An option that is left out has its stored value. */
  layout(stored: string | undefined): Layout {
    if (stored === undefined) return { ...DEFAULT_LAYOUT, ...this.given };
    const { title } = this.address;
    const what = `The layout of the topics in ${this.label}`;
    const { version, ...layout } = readStored<Layout & { version: number }>(
      stored,
      what,
      withFields({ version: isNumber }),
    );
    requireKnownFormat(what, version, LAYOUT_VERSION);
    if (!isLayout(layout)) throw damagedState(what);
    const changed = (Object.keys(this.given) as (keyof Layout)[]).find((name) => this.given[name] !== layout[name]);
    if (!changed) return layout;
    throw new TailraceError(
      "usage",
      `${title} was written with ${changed}=${layout[changed]}. Another value could move keys to other partitions.`,
      "Go back to that value, or write to a new prefix.",
    );
  }
}

export function layoutText(layout: Layout): string {
  return JSON.stringify({ version: LAYOUT_VERSION, ...layout });
}
