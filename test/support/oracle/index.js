// Comparisons of a source with a target that share no code with the product. Each gives a list of differences.
export { compareJsonl, repeatedLines } from "./jsonl.js";
export { compareMongo } from "./mongo.js";
export { comparePostgres } from "./postgres.js";
export { compareOpenSearch, compareSolr } from "./search.js";
export { compareSqlite } from "./sqlite.js";
