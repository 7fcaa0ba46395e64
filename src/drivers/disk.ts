import { messageOf, TailraceError } from "../change/errors.js";

export function diskFull(path: string): TailraceError {
  return new TailraceError(
    "stopped",
    `There is no room to write ${path}: the disk is full, or a size limit is reached.`,
    "Free some space, then run the same command again. Nothing is lost.",
  );
}

/** Explains an error of the file system. */
export function fileFailure(error: unknown, path: string): TailraceError {
  if (error instanceof TailraceError) return error;
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ENOSPC" || code === "EDQUOT" || code === "EFBIG") return diskFull(path);
  return new TailraceError(
    code === "EIO" ? "stopped" : "usage",
    `Cannot use ${path}: ${messageOf(error)}.`,
    "Check the path, and that its folder exists and allows this user in.",
  );
}
