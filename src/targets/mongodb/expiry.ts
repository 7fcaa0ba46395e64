import { logicalNamespace, splitNamespace } from "../../change/change.js";
import type { Reporter } from "../../change/context.js";
import type { Handover } from "../../change/hand-over.js";
import { Wire } from "../../drivers/mongodb/connection.js";
import { withRawFields } from "../../drivers/mongodb/raw.js";
import { toJson } from "../../formats/bson/json.js";
import { find } from "../../formats/bson/scan.js";
import { amend, build } from "../../formats/bson/write.js";
import type { Collection } from "./collections.js";
import type { HeldBack } from "./held.js";
import type { TargetServer } from "./server.js";

export function withoutExpiry(definition: Buffer): Buffer {
  return amend(definition, { expireAfterSeconds: undefined });
}

/**
 * TTL stays off in the target. The source's own TTL deletes arrive in the log; a target that expired documents by its
 * own clock would lose those whose time the source extends while the pipeline is behind.
 */
export class Expiry {
  constructor(
    private readonly server: TargetServer,
    private readonly held: HeldBack,
    private readonly reporter: Reporter,
  ) {}

  /** Records the TTL in the definition of an index, or with `index` "", of the collection. */
  async holdBack(collection: Collection, index: string, definition: Buffer): Promise<void> {
    const expireAfterSeconds = find(definition, "expireAfterSeconds");
    if (!expireAfterSeconds) return;
    if (expireAfterSeconds.string() === "off") return this.forget(collection, index);
    const setting = build(index ? { index: build({ name: index, expireAfterSeconds }) } : { expireAfterSeconds });
    await this.held.put("expiry", collection, [[index, setting]]);
    this.announce(collection, setting);
  }

  forget(collection: Collection, index: string): Promise<void> {
    return this.held.release("expiry", collection, [index]);
  }

  async announceAll(): Promise<void> {
    for (const collection of await this.held.holders("expiry")) {
      for (const setting of this.held.of("expiry", collection).values()) this.announce(collection, setting);
    }
  }

  /** MongoDB 5.0 cannot add TTL to an index. To drop one that the application needs is left to the user. */
  private stepsByHand(ns: string, setting: Buffer): string | undefined {
    const name = find(setting, "index", "name")?.string();
    if (name === undefined || this.server.connection.hello.maxWireVersion >= Wire.v6) return undefined;
    const seconds = find(setting, "index", "expireAfterSeconds")?.number();
    return `drop the index ${name} of ${ns}, and create it again with expireAfterSeconds: ${seconds}`;
  }

  async turnOn(): Promise<Handover> {
    const [finished, notes]: [string[], string[]] = [[], []];
    for (const collection of await this.held.holders("expiry")) {
      const ns = logicalNamespace(collection.ns);
      for (const [index, setting] of [...this.held.of("expiry", collection)]) {
        const steps = this.stepsByHand(ns, setting);
        if (steps) {
          notes.push(`TTL is still off, since MongoDB 5.0 cannot add it to an index. To turn it on, ${steps}.`);
          continue;
        }
        await this.server.sendAndWait(collection.database, withRawFields({ collMod: splitNamespace(ns)[1] }, setting));
        await this.forget(collection, index);
        finished.push(`TTL is on for ${index ? `the index ${index} of ` : ""}${ns}.`);
      }
    }
    return { finished, notes };
  }

  private announce(collection: Collection, setting: Buffer): void {
    const ns = logicalNamespace(collection.ns);
    const [database, name] = splitNamespace(ns).map((part) => JSON.stringify(part));
    const steps =
      this.stepsByHand(ns, setting) ??
      `use \`tailrace cutover\`, or run: db.getSiblingDB(${database}).runCommand({"collMod":${name},${toJson(setting).slice(1)})`;
    this.reporter.warn(
      `TTL is held back on ${ns} in the target, since the source's deletes arrive in the log. When the target takes over, ${steps}`,
    );
  }
}
