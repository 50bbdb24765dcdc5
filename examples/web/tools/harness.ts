// Runs a Rust test program that was built for WebAssembly. Such a program has nowhere to print, but
// a test that fails traps, with its name in the stack.
import { readFileSync } from "node:fs";
import { basename } from "node:path";

const [path = ""] = process.argv.slice(2);
Error.stackTraceLimit = 40;
const { instance } = await WebAssembly.instantiate(readFileSync(path));
const main = instance.exports.main as (count: number, words: number) => number;
process.exitCode = main(0, 0);
console.log(`${basename(path)}: ${process.exitCode === 0 ? "every test passed" : "failed"}`);
