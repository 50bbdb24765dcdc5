// Headless browsers, for the tests and the benchmark.
import { execFileSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";

/** The path of a program: the value of the environment's `variable` if it is set, or else the one on the PATH. */
export function located(program: string, variable: string): string {
  return process.env[variable] ?? execFileSync("which", [program], { encoding: "utf8" }).trim();
}

export function launch(): Promise<Browser> {
  const executablePath = located("chromium", "CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
