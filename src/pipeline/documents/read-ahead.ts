import type { RecordChange } from "../../change/change.js";
import type { Position } from "../../change/position.js";
import type { Session } from "./session.js";

/** Fewer documents than this are no sign of a backlog, and not worth asking where the log ends. */
const FEWEST_KEYS = 500;
const MOST_KEY_CHARACTERS = 5_000_000;

/**
 * In a backlog, a document that was read from the source already shows the updates that lie further on in the log.
 * Those need not read it again. Namespaces have the target's names.
 */
export class ReadAhead {
  private readonly keys = new Map<string, Set<string>>();
  private characters = 0;
  /** Each of the documents is at least as new as this. */
  private until: Position | undefined;

  constructor(private readonly session: Session) {}

  forget(): void {
    this.keys.clear();
    this.characters = 0;
    this.until = undefined;
  }

  /** Comes before a batch that goes as far as `reach`. */
  advance(reach: Position): void {
    if (!this.session.isWithin(reach, this.until)) this.forget();
  }

  /** Whether the target has this change already. Any but an update sets the document back, so it is forgotten. */
  covers({ op, ns, keyText }: RecordChange): boolean {
    const keys = this.keys.get(ns);
    if (op === "update") return keys?.has(keyText) ?? false;
    keys?.delete(keyText);
    return false;
  }

  /** Notes documents that are about to be read, and gives the position that the read must not be older than. */
  async note(updates: RecordChange[], reach: Position): Promise<Position> {
    if (updates.length >= FEWEST_KEYS) this.until ??= await this.session.source.data?.newest();
    if (!this.session.isWithin(reach, this.until)) return reach;
    for (const { ns, keyText } of updates) {
      this.characters += keyText.length + 16;
      if (this.characters > MOST_KEY_CHARACTERS) break;
      this.keys.set(ns, (this.keys.get(ns) ?? new Set<string>()).add(keyText));
    }
    return this.until as Position;
  }
}
