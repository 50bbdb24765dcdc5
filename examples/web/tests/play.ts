// Games and matches.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { command, isInView, job, jobOnBoth, join, linked, linkTo, press, shows } from "./support";

const small = { goal: 20, jumps: { 3: 11, 17: 5 }, rules: { end: "bounce", meet: "bump", again_on: [6] } };
const friends = { view: "play", seed: "7", people: "2" };
const underWay = linkTo(small, { ...friends, rolls: "_._" });

const rolled = (page: Page, count: number) =>
  page
    .locator("#log li")
    .nth(count - 1)
    .waitFor();

/** The lines in which the command describes the rolls of the game that `small` gives with the seed 7. */
function commandRolls() {
  const flags = "--end bounce --meet bump --again-on 6 --players 0 --delay 0 --no-equal-turns --seed 7";
  const lines = command(`play --board goal=20,3:11,17:5 ${flags}`).split("\n");
  return lines.filter((line) => /^(Red|Blue) rolls/.test(line));
}

job("a seed gives the command's game and probabilities", linkTo(small, friends), async (page) => {
  const rolls = commandRolls();
  assert.ok(rolls.length > 4);
  for (const line of rolls) {
    const [, words = "", red, blue] =
      line.match(/^(.*?) +(?:Red +([\d.]+%) Blue +([\d.]+%)|rolls again)$/) ?? [];
    await page.getByRole("button", { name: "Roll for" }).click();
    await shows(page, "#standing", words);
    if (red && !words.includes("home")) await shows(page, "#odds-words", `Red ${red}, Blue ${blue}.`);
  }
  await page.reload();
  await shows(page, "#banner", "wins!");
  assert.equal(await page.locator("#log li").count(), rolls.length);
  await page.locator('#odds-plot [data-tip^="At the start"]').hover();
  await shows(page, "#tip", "At the start");
  assert.equal(await page.locator("#odds-plot rect").count(), rolls.length + 1);
});

job(
  "a link with rolls and no number of pieces continues its game of two",
  linkTo(small, { ...friends, players: "3", rolls: "_._._" }),
  async (page) => {
    await shows(page, "#standing", commandRolls()[2]?.split(/ {2,}/)[0] ?? "");
    await shows(page, "#seating", "This game has 2 pieces");
    await page.keyboard.press("Space");
    await rolled(page, 4);
    await page.reload();
    await rolled(page, 4);
    assert.equal(await page.locator(".piece").count(), 2);
  },
);

jobOnBoth(
  "three players get three pieces, and the table fits the screen",
  "#players=3&view=play",
  async (page) => {
    const { race } = JSON.parse(
      command("report family --end overshoot --players 3 --only race --format json"),
    );
    await shows(page, "#odds-words", `Green ${(100 * race.wins[2].decimal).toFixed(1)}%`);
    assert.equal(await page.locator(".piece").count(), 3);
    await isInView(page, "#board", "#die", "#moves", "#standing", "#odds-words");
  },
);

job("the page asks before it ends a game, and Undo restores the game", underWay, async (page) => {
  await rolled(page, 2);
  await page.locator(".card:has([value=stay])").click();
  await press(page, "Keep playing");
  await page.locator("[value=bounce]:checked").waitFor();
  await press(page, "Rules");
  await join(page, 2, 9);
  await press(page, "Make the change");
  await page.waitForURL((url) => !url.hash.includes("rolls"));
  await press(page, "Undo");
  await page.waitForURL(/rolls=_\._/);
  await press(page, "Play");
  await rolled(page, 2);
});

job("the space bar rolls wherever the focus is", linkTo({ goal: 100 }, friends), async (page) => {
  const places = ["#restart", "[data-view=rules]", "#people", "[value=stay]", "#finish"];
  for (const [index, place] of places.entries()) {
    await page.locator(place).focus();
    await page.keyboard.press("Space");
    await rolled(page, index + 1);
  }
  assert.deepEqual([linked(page, "seed"), linked(page, "rolls")], ["7", "_._._._._"]);
  assert.equal(await page.evaluate(() => scrollY), 0);
});

const tiny = { goal: 3, rules: { end: "overshoot", die: "1,2", again_on: [1, 2] } };

job(
  "the odds are shown in the middle of a turn",
  linkTo({ ...small, rules: { again_on: [1, 2, 3, 4, 5] } }, friends),
  async (page) => {
    await page.keyboard.press("Space");
    await shows(page, "#standing", "Red rolls again");
    await shows(page, "#odds-words", /Red [\d.]+%, Blue [\d.]+%/);
  },
);

job(
  "the odds in the middle of a turn count the rolls that remain",
  linkTo({ ...tiny, rules: { ...tiny.rules, streak: JSON.parse('{"rolls": 2, "then": "stop"}') } }, friends),
  async (page) => {
    await page.keyboard.press("Space");
    await shows(page, "#standing", "Red rolls again");
    // From square 2 Red wins with the last roll. From square 1 Red wins with a 2, or else if Blue rolls two 1s.
    const face = await page.locator("#die > div").getAttribute("data-face");
    await shows(page, "#odds-words", face === "1" ? "Red 62.5%" : "Red 100");
  },
);

job(
  "a person chooses, and the computer answers",
  linkTo({ ...small, rules: { choose: ["d4", "d6"] } }, { view: "play" }),
  async (page) => {
    await press(page, "Play d4");
    await shows(page, "#log", "Blue rolls");
  },
);

job("Candy Land has colours, cards, and a reason for a hold", "#view=boards", async (page) => {
  await page.locator("#upload").setInputFiles("../games/candy-land.toml");
  await page.locator('[data-square="3"].coloured').waitFor();
  const shade = await page
    .locator('[data-square="3"]')
    .evaluate((node) => getComputedStyle(node).backgroundColor);
  assert.equal(shade, "rgb(247, 228, 99)");
  const held = { ...JSON.parse(linked(page)), start: 48 };
  await page.goto(page.url().split("#")[0] + linkTo(held, { ...friends, rolls: "_._._._" }));
  await shows(page, "#log", /draws \w+: stays on 48\. A piece leaves square 48 only with “next yellow”/);
});

job(
  "a board that cannot be won says so",
  linkTo({ goal: 10, jumps: { 4: 1, 5: 1 }, rules: { die: "d2" } }, friends),
  async (page) => {
    await shows(page, "#odds-words", /no rolls lead to the goal.*nobody wins is 100/);
  },
);

job("a silent match plays the command's games", linkTo(small, friends), async (page) => {
  await page.getByLabel("Games in a match").fill("99");
  await press(page, "Finish silently");
  await shows(page, "#score", "wins the match");
  const flags =
    "--end bounce --meet bump --again-on 6 --players 0 --no-equal-turns --seed 7 --best-of 99 --silent";
  const expected = command(`play --board goal=20,3:11,17:5 ${flags}`).match(/\d+/g)?.slice(0, 2);
  const score = (await page.locator("#score").innerText()).match(/\d+/g);
  assert.deepEqual(score?.toSorted(), expected?.toSorted());
});

job(
  "a watched match goes on from game to game",
  linkTo({ goal: 2 }, { ...friends, people: "0", games: "2" }),
  async (page) => {
    await press(page, "Watch");
    await shows(page, "#score", "Game 2 of 2");
    await page.getByRole("button", { name: "Play again" }).waitFor();
  },
);

job("nothing is played while a typed rule is invalid", "", async (page) => {
  await page.getByLabel("Die").fill("zz");
  await press(page, "Play");
  await shows(page, "#held", "zz");
  assert.equal(await page.locator(".piece").count(), 0);
  await press(page, "Undo");
  await shows(page, "#standing", "Red’s turn");
});

job(
  "the banner names the winner of the match, not of its last game",
  linkTo({ goal: 1 }, { ...friends, games: "3", winners: "1.1", rolls: "_" }),
  async (page) => {
    await shows(page, "#banner", "Blue wins the match");
    await shows(page, "#score", "Red 1, Blue 2");
  },
);
