// Makes sure that every program the tests need is there, so that no test spends its time limit on an install.
import { findMongod, findMongoTool } from "./programs.js";

for (const version of ["8.0", "5.0", "8.3"]) console.log(findMongod(version));
console.log(findMongoTool("mongodump"));
