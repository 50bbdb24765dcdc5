// The page's main jobs in Chromium, with its figures held against the command's.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launch } from "../tools/browser";

const [path = "", program = ""] = process.argv.slice(2);
const address = pathToFileURL(path).href;
const browser = await launch();
after(() => browser.close());

function command(words: string, input = "") {
  return execFileSync(program, words.split(" "), { input, encoding: "utf8", stdio: "pipe" });
}

function linkTo(game: object, more: Record<string, string> = {}) {
  return `#${new URLSearchParams({ game: JSON.stringify(game), ...more })}`;
}

/** Runs a job on a fresh page, which must raise no fault and ask for nothing but itself. */
function job(
  name: string,
  link: string,
  run: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
) {
  test(name, async () => {
    const page = await browser.newPage({ offline: true, reducedMotion: "reduce", ...options });
    const faults: string[] = [];
    page.on("pageerror", (fault) => faults.push(`${fault}`));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => /^(file|blob):/.test(request.url()) || faults.push(request.url()));
    await page.goto(address + link);
    await page.locator("#sentences:not(:empty)").waitFor({ state: "attached" });
    await run(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}

const square = (page: Page, number: number) => page.locator(`[data-square="${number}"]`);
const shows = (page: Page, place: string, text: string | RegExp) =>
  page.locator(place).filter({ hasText: text }).first().waitFor();
const view = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const has = (page: Page, jump: string) => page.getByLabel(jump).first().waitFor();
const lacks = (page: Page, jump: string) => page.getByLabel(jump).first().waitFor({ state: "detached" });
const linked = (page: Page) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get("game") ?? "";

async function downloaded(page: Page, name: string) {
  const waiting = page.waitForEvent("download");
  await page.getByRole("button", { name }).first().click();
  return readFileSync(await (await waiting).path(), "utf8");
}

/** Waits for the page to say what the command says of the game in its link. */
async function agrees(page: Page, flags = "") {
  const said = command(`report - --only length,race${flags}`, linked(page)).split("\n\n")[1] ?? "";
  await shows(page, "#sentences", said.replaceAll("\n", " "));
}

job("it opens with the answer, and its report is the command's", "", async (page) => {
  for (const end of ["overshoot", "bounce", "stay"]) {
    const { race, length } = JSON.parse(
      command(`report family --end ${end} --only race,length --digits 4 --format json`),
    );
    await shows(page, `.card:has([value=${end}])`, `${(100 * race.wins[0].decimal).toFixed(2)}%`);
    await shows(page, `.card:has([value=${end}])`, Number(length.mean.decimal).toFixed(2));
  }
  await view(page, "Cite the chance");
  await shows(page, "#citation", /4 to 16.*overshoot, d6.*0\.505224500866.*ladderchain \d.*@misc/s);
  const tables = (html: string) => html.match(/<td class="n">[^<]*/g);
  const report = await downloaded(page, "Download the report");
  assert.ok(report.includes("0.505224500866"));
  assert.deepEqual(tables(report), tables(command("report family --end overshoot --format html")));
  assert.match(await downloaded(page, "Download this picture"), /^<svg xmlns/);
});

job("the mouse adds, moves and removes jumps, and nothing is lost", "", async (page) => {
  await square(page, 2).dragTo(square(page, 39));
  await has(page, "ladder from 2 to 39");
  await agrees(page);
  await shows(page, "#change", /−\d+\.\d\d turns/);
  await square(page, 39).click();
  await square(page, 41).click();
  await has(page, "ladder from 2 to 41");
  await square(page, 99).click();
  await view(page, "Remove");
  await lacks(page, "snake from 99");
  await view(page, "Undo");
  await has(page, "snake from 99 to 58");
  await page.reload();
  await has(page, "ladder from 2 to 41");
  await page.goBack();
  await lacks(page, "snake from 99");
  await agrees(page);
  await square(page, 2).dragTo(square(page, 4));
  await shows(page, "#board-error", "Square 4 has two jumps");
});

job("the keyboard edits the board", linkTo({ goal: 16 }), async (page) => {
  await square(page, 1).focus();
  for (const key of ["ArrowRight", "Enter", "ArrowUp", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await has(page, "ladder from 2 to 10");
  await page.keyboard.press("Delete");
  await lacks(page, "ladder from 2 to 10");
  await page.keyboard.press("Control+z");
  await has(page, "ladder from 2 to 10");
});

job(
  "a phone edits by touch, and needs no scrolling across",
  "",
  async (page) => {
    await square(page, 90).tap();
    await square(page, 30).tap();
    await has(page, "snake from 90 to 30");
    await page.locator("#report figure").first().waitFor();
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360));
  },
  { viewport: { width: 360, height: 700 }, hasTouch: true, colorScheme: "dark" },
);

job("a faulty rule keeps its text, and shows no old figure", "", async (page) => {
  await page.getByLabel("Die").fill("1:0.5,2:0.4");
  await shows(page, "#rules-error", "The die's chances sum to 9/10 (0.9), not 1.");
  assert.equal(await page.getByLabel("Die").inputValue(), "1:0.5,2:0.4");
  assert.doesNotMatch(await page.locator("main").innerText(), /%/);
  await page.getByLabel("Die").fill("d4 or d6");
  await page.getByLabel("Players", { exact: true }).fill("3");
  await page.waitForURL(/choose.*players=3/);
  await agrees(page, " --players 3");
  await page.getByLabel("Die").fill("1:p,2:1-p");
  await shows(page, "#sentences", "as p nears 0");
});

job("the next edit cancels long work", linkTo({ goal: 400, rules: { meet: "bump" } }), async (page) => {
  await page.getByLabel("Players", { exact: true }).fill("3");
  await page.getByLabel("Goal", { exact: true }).fill("120");
  await page.locator("#headline-progress").waitFor();
  await page.getByLabel("Players", { exact: true }).fill("1");
  await page.waitForURL(/players=1/);
  await agrees(page, " --players 1");
});

job("boards are pasted, opened, designed and saved", "", async (page) => {
  await view(page, "Boards");
  await page.getByLabel("Type or paste a board").fill("goal 30\nladders: 3 to 22\nsnakes: 27 to 31");
  await view(page, "Use this board");
  await shows(page, "#boards-error", /line 3/);
  await page
    .locator("#upload")
    .setInputFiles({ name: "b.csv", mimeType: "text/csv", buffer: Buffer.from("from;to\n3;22\n97;1\n") });
  await has(page, "snake from 97 to 1");
  await view(page, "Design");
  await view(page, "Design a board");
  await shows(page, "#design-notes", /The proved mean is (34\.99|35\.0[01])/);
  await view(page, "Boards");
  const { game, length } = JSON.parse(
    command("report - --only length --format json", await downloaded(page, "Download the game file")),
  );
  assert.equal(Object.keys(game.jumps).length, 19);
  assert.ok(Math.abs(length.mean.decimal - 35) <= 0.01);
});

const small = { goal: 20, jumps: { 3: 11, 17: 5 }, rules: { end: "bounce", meet: "bump", again_on: [6] } };

job(
  "a seed gives the command's game and chances",
  linkTo(small, { view: "play", seed: "7", people: "2" }),
  async (page) => {
    const lines = command(
      "play --board goal=20,3:11,17:5 --end bounce --meet bump --again-on 6 --players 0 --delay 0 --no-equal-turns --seed 7",
    );
    const rolls = lines.split("\n").filter((line) => /^(Red|Blue) rolls/.test(line));
    assert.ok(rolls.length > 4);
    for (const line of rolls) {
      const [, words = "", red, blue] =
        line.match(/^(.*?) +(?:Red +([\d.]+%) Blue +([\d.]+%)|rolls again)$/) ?? [];
      await page.getByRole("button", { name: "Roll for" }).click();
      await shows(
        page,
        "#standing",
        red && !words.includes("home")
          ? `${words}. From here Red wins ${red}, and Blue wins ${blue}.`
          : words,
      );
    }
    await page.reload();
    await page.getByRole("button", { name: "Play again" }).waitFor();
    assert.equal(await page.locator("#log li").count(), rolls.length);
  },
);

job(
  "a person chooses, and the computer answers",
  linkTo({ ...small, rules: { choose: ["d4", "d6"] } }, { view: "play" }),
  async (page) => {
    await view(page, "Play d4");
    await shows(page, "#log", "Blue rolls");
  },
);

job("a pasted chain gets its report", "#view=chain", async (page) => {
  const counts = "\ttrial\tpaid\tleft\ntrial\t20\t50\t40\n";
  await page.getByLabel("Paste a matrix").fill(counts);
  await shows(page, "#report-error", "`normalize`");
  await page.getByLabel("These are counts").check();
  await page.reload();
  await shows(
    page,
    "#report",
    JSON.parse(command("chain - --normalize --format json", counts)).absorbed.paid.decimal,
  );
});

const markup = "<img src=x onerror=alert(1)></title></script><b>";

job(
  "text from a link stays text",
  linkTo({ name: markup, goal: 9 }, { "-steps": `from,to,p\n${markup},b,1` }),
  async (page) => {
    await shows(page, "#report", markup);
    await view(page, "Any chain");
    await shows(page, "#report .answer", markup);
    assert.equal(await page.locator("main img, main b").count(), 0);
    await page.goto(`${address}#game=${encodeURIComponent(markup)}`);
    await shows(page, "#link-error", "cannot be opened");
  },
);

job("a rule that was just typed outlasts a click, and a bare board", "", async (page) => {
  await page.locator("[name=die]").fill("d8");
  await page.locator(".card:has([value=bounce])").click();
  await page.waitForURL(/bounce.*d8/);
  await view(page, "Boards");
  await page.locator("[name=pasted]").fill("goal 30, 3:22, 27:1");
  await view(page, "Use this board");
  await lacks(page, "4 to 16");
  await agrees(page);
  assert.match(linked(page), /"goal":30.*"bounce".*"d8"/);
  await page.goBack();
  await has(page, "4 to 16");
  assert.equal(await page.locator("[name=pasted]").inputValue(), "goal 30, 3:22, 27:1");
});

job("a faulty link that is put in place of another stays in the address", "", async (page) => {
  await page.goto(address + linkTo({ goal: 30, jumps: { 3: 220 } }));
  await shows(page, "#link-error", "cannot be opened");
  assert.match(linked(page), /220/);
});

job(
  "a citation and a link hold only what they are about",
  "",
  async (page) => {
    // A citation has a link only if the page has a host. This request never leaves the browser.
    const hosted = "http://localhost/ladderchain/";
    await page.route(hosted, (route) => route.fulfill({ path }));
    page.removeAllListeners("request");
    await page.goto(hosted);
    await view(page, "Boards");
    await page.locator("[name=pasted]").fill("# a private draft");
    await view(page, "Any chain");
    await page.locator("[name=steps]").fill("from,to,p\nprivate,b,1");
    await page.waitForURL(/private%2Cb/);
    assert.doesNotMatch(page.url(), /game=|draft/);
    await view(page, "Boards");
    assert.doesNotMatch(page.url(), /private/);
    await view(page, "Cite the chance");
    await shows(page, "#citation", "Copied");
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(copied, /localhost\/ladderchain\/#game=[^&]*&players=2\n\n@misc/);
    assert.equal(await page.locator("#citation").textContent(), `Copied: ${copied}`);
    await page.reload();
    await view(page, "Any chain");
    assert.match(await page.locator("[name=steps]").inputValue(), /private/);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

job(
  "a board may run on beyond its goal",
  linkTo({ goal: 10, last: 13, jumps: { 12: 2 }, rules: { end: "bounce" } }),
  async (page) => {
    await shows(page, "#sentences", "53.33%");
    await has(page, "snake from 12 to 2");
    assert.match((await square(page, 10).getAttribute("aria-label")) ?? "", /goal/);
    assert.equal(await page.locator("[name=last]").inputValue(), "13");
  },
);
