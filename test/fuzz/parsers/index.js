// A parser has a `name`, `seeds` that it accepts, the `form` that mutates them, and the `kinds` of error that it may
// throw. `run` does all that the product does with an input. It gives `false` where the parser refuses without an error.
// One with a `share` gets so many times the `cases` of the others.
import { BINLOG } from "./binlog.js";
import { KAFKA } from "./kafka.js";
import { MONGODB } from "./mongodb.js";
import { MYSQL } from "./mysql.js";
import { NOTES } from "./notes.js";
import { STORED } from "./stored.js";
import { TYPED } from "./typed.js";

export const PARSERS = [...MONGODB, ...BINLOG, ...MYSQL, ...KAFKA, ...STORED, ...NOTES, ...TYPED];
