/** What one of several readers of the same binlog files has to show. It may leave out any other transaction. */
export interface FileShare {
  /** How much of the file to read. */
  sizeOf(file: string): number;
  /** Whether it is longer than that by now. */
  hasGrown(file: string): Promise<boolean>;
  /** Whether a transaction that begins there is this reader's. */
  has(file: string, offset: number): boolean;
}
