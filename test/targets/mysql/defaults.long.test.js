import { defaultsSuite } from "./defaults.js";
import { describePair } from "./pair.js";

for (const [from, to] of [
  ["5.7", "8.4"],
  ["mariadb", "mariadb"],
  ["mariadb", "8.4"],
  ["8.4", "mariadb"],
]) {
  describePair("The target's defaults", (s) => defaultsSuite(s, from, to), { from, to });
}
