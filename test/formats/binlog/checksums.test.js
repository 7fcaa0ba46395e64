import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { Random } from "../../support/workload/random.js";
import { eventsOf, SEED } from "./reading.js";

it.each(["5.7", "9.6", "mariadb"])(
  "a log of %s fails a checksum wherever a bit is flipped after its description",
  (version) => {
    const file = readFileSync(new URL(`recorded/${version}.binlog`, import.meta.url));
    const events = [...eventsOf(file)].filter(({ hasChecksum }) => hasChecksum).map(({ bytes }) => bytes);
    const random = new Random(SEED);
    for (let run = 0; run < 300; run++) {
      const copy = Buffer.from(file);
      const event = events[1 + random.below(events.length - 1)];
      // A longer size looks like a file that is still being written.
      const at = (13 + random.below(event.length - 4)) % event.length;
      copy[event.byteOffset - file.byteOffset + at] ^= 1 << random.below(8);
      expect(() => [...eventsOf(copy)]).toThrow(/fails its checksum|format description/);
    }
  },
);
