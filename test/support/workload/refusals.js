import { MongoServerError } from "mongodb";

const WRITE_REFUSALS = new Map([
  [2, "BadValue: the field is not of the operator's type"],
  [14, "TypeMismatch"],
  [28, "PathNotViable"],
  [40, "ConflictingUpdateOperators: two random paths overlap"],
  [52, "DollarPrefixedFieldName"],
  [121, "DocumentValidationFailure"],
  [11_000, "DuplicateKey"],
]);

const DDL_REFUSALS = new Map([
  [26, "NamespaceNotFound"],
  [27, "IndexNotFound"],
  [48, "NamespaceExists"],
  [85, "IndexOptionsConflict"],
  [86, "IndexKeySpecsConflict"],
  [11_000, "DuplicateKey"],
]);

/** Whether the server turned a random write down because it does not fit the data. */
export const isExpectedRefusal = (error) => isAmong(WRITE_REFUSALS, error);

export const isExpectedDdlRefusal = (error) => isAmong(DDL_REFUSALS, error);

function isAmong(refusals, error) {
  if (!(error instanceof MongoServerError)) return false;
  const errors = error.writeErrors?.length > 0 ? error.writeErrors : [error];
  return errors.every(({ code }) => refusals.has(code));
}
