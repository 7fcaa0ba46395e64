// Runs the built command as a user would.
import { fileURLToPath } from "node:url";
import { spawnOwned } from "./owned.js";
import { until } from "./wait.js";

export { tempFolder } from "./owned.js";

export const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

const running = new Set();

/** Starts `tailrace ...args`. `env` adds to this process's environment; `nodeArgs` go to Node itself. */
export function start(args, { nodeArgs = [], env, ...options } = {}) {
  // Node would parse the machine's extra certificates at every start, and no test server needs them.
  const lean = { NODE_EXTRA_CA_CERTS: undefined, ...env };
  return startProgram(process.execPath, [...nodeArgs, MAIN, ...args], { ...options, env: lean });
}

/** Runs `tailrace ...args` to its end: `{ code, signal, stdout, stderr }`. */
export function run(args, options) {
  return start(args, options).exited;
}

/** Kills whatever `start` has left running; for `afterEach`. */
export async function killAll() {
  await Promise.all([...running].map((handle) => handle.kill("SIGKILL")));
}

/** Like `start`, for any program. Its stdin gets `input` and is closed, unless `keepStdinOpen`. */
export function startProgram(program, args, { input, env, cwd, keepStdinOpen = false } = {}) {
  const { child, exited } = spawnOwned(program, args, { cwd, env: { ...process.env, ...env } });
  const handle = {
    child,
    pid: child.pid,
    stdout: "",
    stderr: "",
    running: true,

    exited: exited
      .then((end) => ({ ...end, stdout: handle.stdout, stderr: handle.stderr }))
      .finally(() => {
        handle.running = false;
        running.delete(handle);
      }),

    /** Returns `exited`. */
    kill(signal = "SIGTERM") {
      child.kill(signal);
      return handle.exited;
    },

    /** The first match in stdout or stderr. Fails as soon as the program has ended without one. */
    async waitFor(pattern, timeout = 30_000) {
      const match = () => handle.stdout.match(pattern) ?? handle.stderr.match(pattern);
      const outcome = await until(() => match() || !handle.running, String(pattern), timeout).then(
        () => "The program ended",
        () => `${timeout} ms passed`,
      );
      if (match()) return match();
      throw new Error(`${outcome} without ${pattern}.\nstdout: ${tail(handle.stdout)}\nstderr: ${tail(handle.stderr)}`);
    },
  };
  running.add(handle);

  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      handle[stream] += text;
    });
  }
  // A program may well end without reading its input.
  child.stdin.on("error", () => {});
  if (input !== undefined) child.stdin.write(input);
  if (!keepStdinOpen) child.stdin.end();
  return handle;
}

const tail = (text) => text.slice(-4000);
