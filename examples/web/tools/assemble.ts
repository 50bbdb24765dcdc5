// Puts the page's scripts, its style and the library into one file.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

function bundled(entry: string, define: Record<string, string> = {}): string {
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    define,
  });
  return outputFiles.map((file) => file.text).join("");
}

const [wasm = "", output = ""] = process.argv.slice(2);
const script = bundled("page/main.ts", { WORKER_SOURCE: JSON.stringify(bundled("page/worker.ts")) });
const parts: Record<string, string> = {
  STYLE: bundled("page/style.css"),
  SCRIPT: script,
  HASH: createHash("sha256").update(script).digest("base64"),
  LIBRARY: gzipSync(readFileSync(wasm), { level: 9 }).toString("base64"),
};
const page = readFileSync("page/index.html", "utf8").replace(
  /\{\{(\w+)\}\}/g,
  (_, name: string) => parts[name] ?? "",
);
writeFileSync(output, page);
console.log(`${output}: ${(Buffer.byteLength(page) / 1e6).toFixed(2)} MB`);
