/** The stored state under one prefix, and what has changed in it since the last commit. */
export class Notes {
  readonly entries = new Map<string, string>();
  private readonly changed = new Set<string>();

  constructor(
    private readonly prefix: string,
    stored: ReadonlyMap<string, string>,
  ) {
    for (const [key, value] of stored) if (key.startsWith(prefix)) this.entries.set(key.slice(prefix.length), value);
  }

  /** `null` removes it. */
  set(key: string, value: string | null): void {
    if ((this.entries.get(key) ?? null) === value) return;
    if (value === null) this.entries.delete(key);
    else this.entries.set(key, value);
    this.changed.add(key);
  }

  get changeCount(): number {
    return this.changed.size;
  }

  takeChanges(): [key: string, value: string | null][] {
    const keys = [...this.changed];
    this.changed.clear();
    return keys.map((key) => [this.prefix + key, this.entries.get(key) ?? null]);
  }
}
