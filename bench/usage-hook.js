// Loaded into the measured process with --import: writes what it used to a file as it exits.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

// On Linux, maxRSS starts from the size of the parent that forked this process, and VmHWM does not.
function peakKB() {
  if (!existsSync("/proc/self/status")) return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]);
}

if (isMainThread) {
  process.on("exit", () => {
    const { user, system } = process.cpuUsage();
    const usage = { peakMB: (peakKB() * 1024) / 1e6, cpuSeconds: (user + system) / 1e6 };
    writeFileSync(process.env.BENCH_USAGE_FILE, JSON.stringify(usage));
  });
}
