export interface FileEntry {
  bytes: Buffer;
  /** Such as "oplog.bson at byte 1234" or "paste.txt line 7". It is worked out when asked for. */
  readonly where: string;
}

export class PlacedEntry implements FileEntry {
  constructor(
    public bytes: Buffer,
    private readonly place: number,
    private readonly describe: (place: number) => string,
  ) {}

  get where(): string {
    return this.describe(this.place);
  }
}
