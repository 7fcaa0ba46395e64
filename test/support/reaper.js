// Runs as a process of its own. Its stdin closes when the test process ends, however it ends, SIGKILL included.
import { rmSync } from "node:fs";
import { createInterface } from "node:readline";

const pids = new Set();
const folders = new Set();

for await (const line of createInterface({ input: process.stdin })) {
  const { action, pid, folder } = JSON.parse(line);
  if (pid) pids[action](pid);
  else folders[action](folder);
}

for (const pid of pids) {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}
for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
