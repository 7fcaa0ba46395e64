/**
 * What a failure means for the run. Adapters choose the kind.
 * It gives the exit code, and `pipeline/retry.ts` acts on it.
 *
 * - `transient`: a network fault, an election or a restart. Trying again may work.
 * - `stopped`: something cannot be replicated until a person acts.
 * - `usage`: wrong usage, configuration or input file.
 * - `position-lost`: the source's log no longer reaches back to the checkpoint.
 */
export type FailureKind = "transient" | "stopped" | "usage" | "position-lost";

/** Where in the log a failure happened, as far as that is known. */
export interface FailureSite {
  position?: string | undefined;
  ns?: string | undefined;
  key?: string | undefined;
}

const EXIT_CODES: Record<FailureKind, number> = { transient: 1, stopped: 1, usage: 2, "position-lost": 3 };

function withoutPassword(word: string): string {
  const at = word.lastIndexOf("@");
  return at < 0 ? word : word.slice(0, at).replace(/(:\/\/[^:/]*:).*/, "$1***") + word.slice(at);
}

/** A failure with a cause (`message`) and a next step (`remedy`). Neither ever holds a password. */
export class TailraceError extends Error {
  override readonly name = "TailraceError";

  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly remedy: string,
    public site: FailureSite = {},
  ) {
    // An address can be typed where anything else belongs, and then be quoted back.
    super(message.replace(/\S+/g, withoutPassword));
  }

  get exitCode(): number {
    return EXIT_CODES[this.kind];
  }

  /** Fills in what the thrower could not know. What it did know is more precise, and stays. */
  at(site: FailureSite): this {
    this.site = {
      position: this.site.position ?? site.position,
      ns: this.site.ns ?? site.ns,
      key: this.site.key ?? site.key,
    };
    return this;
  }
}

/** Another process now runs the pipeline. Whatever this one wrote to the target next would take it back. */
export class TakenOver extends TailraceError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
