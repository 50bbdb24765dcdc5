// The page's main flows in Firefox. Puppeteer drives it, because Playwright cannot drive a stock Firefox ESR.
import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { located } from "../tools/browser";
import { address, LAPTOP } from "./support";

test("Firefox edits, undoes, designs, plays and reports on a chain", async (context) => {
  const executablePath = located("firefox-esr", "FIREFOX");
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    defaultViewport: LAPTOP.viewport,
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  const faults: string[] = [];
  page.on("pageerror", (fault) => faults.push(`${fault}`));
  const shows = (place: string, text: string) =>
    page.waitForFunction(
      (place, text) => document.querySelector(place)?.textContent?.includes(text),
      {},
      place,
      text,
    );
  await page.goto(address);
  await shows("#sentences", "50.52%");
  for (const place of ["#board", "#undo", "#sentences", "[name=die]"]) {
    assert.ok(await page.$eval(place, (node) => node.getBoundingClientRect().bottom <= innerHeight), place);
  }

  await page.click('[data-square="2"]');
  await page.click('[data-square="39"]');
  await page.waitForSelector('[aria-label*="ladder from 2 to 39"]');
  await shows("#change", "Your last change");
  await page.click("#undo");
  await shows("#sentences", "50.52%");

  await page.click("[data-view=design]");
  await page.click("#design .main");
  await shows("#design-notes", "10.0 minutes");

  await page.click("[data-view=play]");
  await shows("#standing", "Red’s turn");
  await page.keyboard.press(" ");
  await shows("#log", "Blue rolls");
  await page.click("#finish");
  await shows("#banner", "wins!");

  await page.click("[data-view=chain]");
  await shows("#report", "17/32");
  assert.deepEqual(faults, []);
});
