// Headless Chromium, for the tests and the benchmark.
import { execFileSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";

/** It is the one on the PATH, unless CHROMIUM names another. */
export function launch(): Promise<Browser> {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
