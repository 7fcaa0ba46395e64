import { describeWithMongo } from "../support/suites.js";
import { underWay } from "./samples.js";
import { underWayCases } from "./under-way.js";

describeWithMongo("frozen work that was under way", () => {
  underWayCases(underWay("documents").find(({ release }) => release === "85c6e1f"));
});
