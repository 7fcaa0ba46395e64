import type { RecordChange } from "../../change/change.js";
import type { Layout, Operation } from "./engine.js";

/** Its JSON is made when it is asked for and not kept, so a batch never holds more than a few requests' worth. */
export class DocumentOperation implements Operation {
  readonly ns: string;

  constructor(
    readonly change: RecordChange,
    readonly id: string,
    private readonly document: Buffer | undefined,
    private readonly layout: Layout,
  ) {
    this.ns = change.ns;
  }

  get json(): string | undefined {
    return this.document && this.layout.json(this.ns, this.document);
  }

  describe(): ReturnType<Operation["describe"]> {
    const { keyText, key, origin } = this.change;
    return { key: keyText, lookup: key.toString("base64"), position: origin.position };
  }

  /** For one that is looked at more than once. */
  spelledOut(): Operation {
    return { ns: this.ns, id: this.id, json: this.json, describe: () => this.describe() };
  }
}
