// Editing, loading and designing boards.
import assert from "node:assert/strict";
import {
  agrees,
  command,
  downloaded,
  has,
  isInView,
  job,
  jobOnBoth,
  join,
  lacks,
  linked,
  linkTo,
  PHONE,
  press,
  shows,
  square,
} from "./support";

const bare = linkTo({ goal: 36 });

job("the mouse adds, moves and removes jumps, and nothing is lost", "", async (page) => {
  await square(page, 2).dragTo(square(page, 39));
  await has(page, "ladder from 2 to 39");
  await agrees(page);
  await shows(page, "#change", /−\d+\.\d\d turns/);
  await square(page, 39).click();
  await press(page, "Move this end");
  await square(page, 41).click();
  await has(page, "ladder from 2 to 41");
  await square(page, 99).click();
  await press(page, "Remove snake");
  await lacks(page, "snake from 99");
  await press(page, "Undo");
  await has(page, "snake from 99 to 58");
  await page.reload();
  await has(page, "ladder from 2 to 41");
  await press(page, "Redo");
  await lacks(page, "snake from 99");
  await agrees(page);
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
  PHONE,
);

job("boards are pasted, opened, designed and saved", "", async (page) => {
  await press(page, "Boards");
  await page.getByLabel("Type or paste a board").fill("goal 30\nladders: 3 to 22\nsnakes: 27 to 31");
  await press(page, "Use this board");
  await shows(page, "#boards-error", /Line 3/);
  await page
    .locator("#upload")
    .setInputFiles({ name: "b.csv", mimeType: "text/csv", buffer: Buffer.from("from;to\n3;22\n97;1\n") });
  await has(page, "snake from 97 to 1");
  await press(page, "Design");
  await press(page, "Design a board");
  await shows(
    page,
    "#design-notes",
    /2 players lasts (59\.99|60\.0[01]) turns in all, which is 10\.0 minutes/,
  );
  await press(page, "Boards");
  const { game, race } = JSON.parse(
    command("report - --only race --format json", await downloaded(page, "Download the game file")),
  );
  assert.equal(Object.keys(game.jumps).length, 19);
  assert.ok(Math.abs(race.turns.decimal - 60) <= 0.01);
});

job("drawing never rewrites a jump", bare, async (page) => {
  await join(page, 9, 21);
  await has(page, "ladder from 9 to 21");
  await join(page, 9, 27);
  await shows(page, "#board-error", "Square 9 cannot have two jumps");
  await square(page, 21).dragTo(square(page, 5));
  await has(page, "snake from 21 to 5");
  assert.deepEqual(JSON.parse(linked(page)).jumps, { 9: 21, 21: 5 });
});

job("Undo and Back share one history", bare, async (page) => {
  for (const from of [1, 2, 3, 4, 5]) {
    await join(page, from, from + 20);
    await has(page, `ladder from ${from} to`);
  }
  await page.goBack();
  await page.goBack();
  await lacks(page, "ladder from 4 to");
  await press(page, "Undo");
  await lacks(page, "ladder from 3 to");
  assert.deepEqual(JSON.parse(linked(page)).jumps, { 1: 21, 2: 22 });
  for (const from of [3, 4, 5]) {
    await press(page, "Redo");
    await has(page, `ladder from ${from} to`);
  }
  assert.ok(await page.locator("#redo").isDisabled());
});

job("a drag is previewed, and one that ends off the board does nothing", bare, async (page) => {
  await square(page, 3).hover();
  await page.mouse.down();
  await square(page, 20).hover();
  await shows(page, "#hint", "new ladder from 3 to 20");
  await page.locator("#preview.shown").waitFor();
  await page.locator("h1").hover();
  await page.mouse.up();
  await page.mouse.down();
  await square(page, 22).hover();
  await page.mouse.up();
  await join(page, 30, 8);
  await has(page, "snake from 30 to 8");
  assert.deepEqual(JSON.parse(linked(page)).jumps, { 30: 8 });
});

jobOnBoth("an error of the editor is beside the board", "", async (page) => {
  await join(page, 100, 80);
  await shows(page, "#board-error", "begins on the goal");
  await isInView(page, "#board-error", "#undo", "#board");
  await square(page, 99).click();
  await isInView(page, "#hint", "#jump-actions button:last-child", "#undo");
});

job(
  "the focused square stays in view",
  "",
  async (page) => {
    await square(page, 1).focus();
    for (const key of [...Array(9).fill("ArrowUp"), ...Array(10).fill("ArrowDown")]) {
      await page.keyboard.press(key);
      await isInView(page, "[data-square]:focus");
    }
  },
  { viewport: { width: 700, height: 330 } },
);

job(
  "pasted jumps keep the board's size and its other settings",
  linkTo({ goal: 36, miss: { 7: 1 }, rules: { die: "d4" } }, { view: "boards" }),
  async (page) => {
    await page.getByLabel("Type or paste a board").fill("3 to 22\n27 to 1");
    await press(page, "Use this board");
    await has(page, "snake from 27 to 1");
    const { goal, miss, rules } = JSON.parse(linked(page));
    assert.deepEqual([goal, miss, rules.die], [36, { 7: 1 }, "d4"]);
    await page.getByLabel("Type or paste a board").fill("3 to 92");
    await press(page, "Use this board");
    await shows(page, "#boards-notes", "size and squares were not kept");
  },
);

job("an empty board of any size takes one step", "#view=boards", async (page) => {
  await page.getByLabel("Squares", { exact: true }).fill("49");
  await page.keyboard.press("Enter");
  await lacks(page, "Square 50");
  const { goal, jumps } = JSON.parse(linked(page));
  assert.deepEqual([goal, jumps], [49, {}]);
});

job("a link that gives a length in turns designs for it", "#view=design&-mean=30", async (page) => {
  await isInView(page, "[name=mean]");
  await press(page, "Design a board");
  await shows(page, "#design-notes", /one player lasts (29\.99|30\.0[01]) turns/);
});

job(
  "Undo stops where the browser's history does, and the page goes on working",
  "#view=boards",
  async (page) => {
    for (let goal = 10; goal < 65; goal += 1) {
      await page.getByLabel("Squares", { exact: true }).fill(`${goal}`);
      await page.keyboard.press("Enter");
      await page.waitForURL(new RegExp(`goal%22%3A${goal}%2C`));
    }
    while (await page.locator("#undo").isEnabled()) await page.locator("#undo").dispatchEvent("click");
    await press(page, "Rules");
    await page.waitForURL(/view=rules/);
    assert.ok(JSON.parse(linked(page)).goal < 20);
  },
);
