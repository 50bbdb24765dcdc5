// What the browser tests share.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launch } from "../tools/browser";

export const [path = "", program = ""] = process.argv.slice(2);
export const address = pathToFileURL(path).href;
export const LAPTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 720 }, hasTouch: true, colorScheme: "dark" } as const;
const browser = await launch();
after(() => browser.close());

export function command(words: string, input = "") {
  return execFileSync(program, words.split(" "), { input, encoding: "utf8", stdio: "pipe" });
}

export function linkTo(game: object, more: Record<string, string> = {}) {
  return `#${new URLSearchParams({ game: JSON.stringify(game), ...more })}`;
}

/** Runs a job on a fresh page, which must raise no fault and ask for nothing but itself. */
export function job(
  name: string,
  link: string,
  run: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
) {
  test(name, async () => {
    const page = await browser.newPage({ offline: true, reducedMotion: "reduce", ...LAPTOP, ...options });
    const faults: string[] = [];
    page.on("pageerror", (fault) => faults.push(`${fault}`));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => /^(file|blob):/.test(request.url()) || faults.push(request.url()));
    page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 30_000));
    try {
      await page.goto(address + link);
      await page.locator("#sentences:not(:empty)").waitFor({ state: "attached" });
      await run(page);
    } finally {
      await page.close();
    }
    assert.deepEqual(faults, []);
  });
}

/** Runs a job on a laptop's screen and on a phone's. */
export function jobOnBoth(name: string, link: string, run: (page: Page) => Promise<void>) {
  job(`${name}, on a laptop`, link, run);
  job(`${name}, on a phone`, link, run, PHONE);
}

export const square = (page: Page, number: number) => page.locator(`[data-square="${number}"]`);
export const shows = (page: Page, place: string, text: string | RegExp) =>
  page.locator(place).filter({ hasText: text }).first().waitFor();
export const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
export const has = (page: Page, jump: string) => page.getByLabel(jump).first().waitFor();
export const lacks = (page: Page, jump: string) =>
  page.getByLabel(jump).first().waitFor({ state: "detached" });
export const linked = (page: Page, key = "game") =>
  new URLSearchParams(new URL(page.url()).hash.slice(1)).get(key) ?? "";

export async function join(page: Page, from: number, to: number) {
  await square(page, from).click();
  await square(page, to).click();
}

/** Asserts that each element lies inside the viewport, and that nothing covers its middle. */
export async function isInView(page: Page, ...places: string[]) {
  for (const place of places) {
    const isSeen = await page
      .locator(place)
      .first()
      .evaluate((node) => {
        const { top, bottom, left, right, height } = node.getBoundingClientRect();
        const isInside =
          height > 0 && top >= -1 && left >= -1 && bottom <= innerHeight + 1 && right <= innerWidth + 1;
        return isInside && node.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
      });
    assert.ok(isSeen, `${place} is out of view`);
  }
}

export async function downloaded(page: Page, name: string) {
  const waiting = page.waitForEvent("download");
  await page.getByRole("button", { name }).first().click();
  return readFileSync(await (await waiting).path(), "utf8");
}

/** Runs the independent checker, which fails unless it verifies every claim. */
export function verify(certificate: string) {
  const file = "node_modules/.cache/certificate.json";
  writeFileSync(file, certificate);
  execFileSync("python3", ["../check_certificate.py", file]);
}

/** Waits for the page to say what the command says of the game in its link. */
export async function agrees(page: Page, flags = "") {
  const said = command(`report - --only length,race${flags}`, linked(page)).split("\n\n")[1] ?? "";
  await shows(page, "#sentences", said.replaceAll("\n", " "));
}
