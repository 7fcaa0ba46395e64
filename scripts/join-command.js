// Joins the command's own modules, since loading hundreds of small files would be most of its start-up.
import { isAbsolute } from "node:path";
import { build } from "rolldown";

/** A user's module may throw these classes, which it imports from the library. */
const SHARED = /\/(change\/(?:errors|rows\/target)\.js)$/;

await build({
  input: { "cli/main": "src/cli/main.ts", "joined/log-worker": "src/cli/log-worker.ts" },
  platform: "node",
  plugins: [
    {
      name: "externals",
      resolveId(id, importer) {
        if (!importer || isAbsolute(id)) return null;
        if (!id.startsWith(".")) return { id, external: true };
        const shared = new URL(id, `file://${importer}`).pathname.match(SHARED);
        return shared && { id: `../${shared[1]}`, external: "absolute" };
      },
    },
  ],
  // As deep as the modules that find web/ and examples/ from their own place.
  output: { dir: "dist", chunkFileNames: "joined/[name].js" },
});
