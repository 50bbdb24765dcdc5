// The time from an edit on 100 squares to its headline. From the root of the project:
//     examples/web/tools/run tools/bench.ts "$PWD/target/web/index.html"
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launch } from "./browser";

const [path = ""] = process.argv.slice(2);
const browser = await launch();
const page = await browser.newPage();
await page.goto(pathToFileURL(path).href);
await page.locator("#report figure").first().waitFor();

const times: number[] = [];
for (const [from, to] of [
  [2, 19],
  [5, 27],
  [6, 40],
  [8, 31],
  [47, 10],
  [62, 13],
  [66, 14],
  [70, 17],
  [77, 20],
  [28, 57],
  [29, 81],
]) {
  await page.locator(`[data-square="${from}"]`).click();
  const timed = (square: number | undefined): Promise<number> =>
    new Promise((resolve) => {
      const began = performance.now();
      const change = document.querySelector("#change") as HTMLElement;
      new MutationObserver(() => change.textContent && resolve(performance.now() - began)).observe(change, {
        childList: true,
      });
      document.querySelector<HTMLElement>(`[data-square="${square}"]`)?.click();
    });
  times.push(await page.evaluate(timed, to));
  await page.waitForTimeout(600);
}
await browser.close();

times.sort((a, b) => a - b);
const shown = (index: number): string => `${times.at(index)?.toFixed(0)} ms`;
console.log(`edit to headline: median ${shown(times.length / 2)}, from ${shown(0)} to ${shown(-1)}`);
console.log(`the file: ${(statSync(path).size / 1e6).toFixed(2)} MB`);
