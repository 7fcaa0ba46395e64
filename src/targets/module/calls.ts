import type { FailureSite } from "../../change/errors.js";
import { Limiter } from "../../change/limiter.js";
import { userFailure } from "../../drivers/user-code.js";
import type { Command, Removal, SimpleTarget, Upsert } from "./simple.js";

/** Calls a user's functions one at a time, and says which of them failed, and for what. */
export class Calls {
  private readonly turns = new Limiter(1);

  constructor(
    private readonly user: SimpleTarget,
    private readonly label: string,
  ) {}

  private make<T>(name: string, site: FailureSite, call: () => T): Promise<Awaited<T>> {
    return this.turns.run(async (): Promise<Awaited<T>> => {
      try {
        return await call();
      } catch (error) {
        throw userFailure(error, `${name}() of ${this.label}`, site);
      }
    });
  }

  /** Without a document, the record is removed. */
  async set(record: Removal, document: Upsert["document"] | undefined, position: string): Promise<void> {
    const site = { position, ns: record.ns, key: record.id };
    if (document) await this.make("upsert", site, () => this.user.upsert({ ...record, document }));
    else await this.make("remove", site, () => this.user.remove(record));
  }

  async command(ns: string, action: Command["action"]): Promise<void> {
    await this.make("command", { ns }, () => this.user.command({ ns, action }));
  }

  async flush(): Promise<void> {
    await this.make("flush", {}, () => this.user.flush?.());
  }

  async holdsData(ns: string): Promise<boolean> {
    return Boolean(await this.make("holdsData", { ns }, () => this.user.holdsData?.(ns)));
  }

  async close(): Promise<void> {
    await this.user.close?.();
  }
}
