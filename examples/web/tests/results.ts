// The results, the rules form, and taking a result away.
import assert from "node:assert/strict";
import {
  address,
  agrees,
  command,
  downloaded,
  has,
  isInView,
  job,
  jobOnBoth,
  lacks,
  linked,
  linkTo,
  PHONE,
  path,
  press,
  shows,
  square,
  verify,
} from "./support";

job("it opens with the answer, and its report is the command's", "", async (page) => {
  for (const end of ["overshoot", "bounce", "stay"]) {
    const { race, length } = JSON.parse(
      command(`report family --end ${end} --only race,length --digits 4 --format json`),
    );
    await shows(page, `.card:has([value=${end}])`, `${(100 * race.wins[0].decimal).toFixed(2)}%`);
    await shows(page, `.card:has([value=${end}])`, Number(length.mean.decimal).toFixed(2));
  }
  await press(page, "Cite the probability");
  await shows(page, "#citation", /4 to 16.*overshoot, d6.*0\.505224500866.*ladderchain \d.*@misc/s);
  const tables = (html: string) => html.match(/<td class="n">[^<]*/g);
  const report = await downloaded(page, "Download the report");
  assert.ok(report.includes("0.505224500866"));
  assert.deepEqual(tables(report), tables(command("report family --end overshoot --format html")));
  assert.match(await downloaded(page, "Download this picture"), /^<svg xmlns/);
});

job("a faulty rule keeps its text, and shows no old figure", "", async (page) => {
  await page.getByLabel("Die").fill("1:0.5,2:0.4");
  await shows(page, "#rules-error", "The die's chances sum to 9/10 (0.9), not 1.");
  assert.equal(await page.getByLabel("Die").inputValue(), "1:0.5,2:0.4");
  assert.doesNotMatch(await page.locator("main").innerText(), /%/);
  await page.getByLabel("Die").fill("d4 or d6");
  await page.locator("#rules [name=players]").fill("3");
  await page.waitForURL(/choose.*players=3/);
  await agrees(page, " --players 3");
  await page.getByLabel("Die").fill("1:p,2:1-p");
  await shows(page, "#sentences", "as p nears 0");
});

job("the next edit cancels long work", linkTo({ goal: 400, rules: { meet: "bump" } }), async (page) => {
  await page.locator("#rules [name=players]").fill("3");
  await page.getByLabel("Goal", { exact: true }).fill("120");
  await page.locator("#headline-progress").waitFor();
  await page.locator("#rules [name=players]").fill("1");
  await page.waitForURL(/players=1/);
  await agrees(page, " --players 1");
});

const markup = "<img src=x onerror=alert(1)></title></script><b>";

job(
  "text from a link stays text",
  linkTo({ name: markup, goal: 9 }, { "-steps": `from,to,p\n${markup},b,1` }),
  async (page) => {
    await shows(page, "#report", markup);
    await press(page, "Any chain");
    await shows(page, "#chain-answer", markup);
    assert.equal(await page.locator("main img, main b").count(), 0);
    await page.goto(`${address}#game=${encodeURIComponent(markup)}`);
    await shows(page, "#link-error", "cannot be opened");
  },
);

job("a rule that was just typed outlasts a click, and a bare board", "", async (page) => {
  await page.locator("[name=die]").fill("d8");
  await page.locator(".card:has([value=bounce])").click();
  await page.waitForURL(/bounce.*d8/);
  await press(page, "Boards");
  await page.locator("[name=pasted]").fill("goal 30, 3:22, 27:1");
  await press(page, "Use this board");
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
    await shows(page, "#sentences", "%");
    await press(page, "Boards");
    await page.locator("[name=pasted]").fill("# a private draft");
    await press(page, "Any chain");
    await page.locator("[name=steps]").fill("from,to,p\nprivate,b,1");
    await page.waitForURL(/private%2Cb/);
    assert.doesNotMatch(page.url(), /game=|draft/);
    await press(page, "Boards");
    assert.doesNotMatch(page.url(), /private/);
    await press(page, "Cite the probability");
    await shows(page, "#citation", "Copied");
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(copied, /localhost\/ladderchain\/#game=[^&]*&players=2\n\n@misc/);
    assert.equal(await page.locator("#citation").textContent(), `Copied: ${copied}`);
    await page.reload();
    await press(page, "Any chain");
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

job("a laptop shows the board, its instructions, the controls and the result together", "", async (page) => {
  await isInView(page, "#board", "#hint", "#undo", "#cards", "#sentences", "#certify-game", "[name=die]");
});

job(
  "a phone shows a change and its effect together",
  "",
  async (page) => {
    await isInView(page, "#cards", "#board", "#hint", "#undo");
    await page.getByText("House rules").click();
    await page.getByLabel("Extra roll on squares").fill("5");
    await page.waitForURL(/again/);
    await shows(page, "#cards", "%");
    await isInView(page, "#cards", "#rules [name=again]");
  },
  PHONE,
);

jobOnBoth("a goal that the jumps do not fit has no result, until they are dropped", "", async (page) => {
  await page.getByLabel("Goal", { exact: true }).fill("36");
  await shows(page, "#rules-error", "leaves the board");
  await isInView(page, "#rules-error", "#drop");
  for (const node of await page.locator("#headline button").all()) assert.ok(await node.isDisabled());
  await press(page, "Boards");
  await page.waitForTimeout(500);
  assert.doesNotMatch(await page.locator("main").innerText(), /%/);
  await press(page, "Rules");
  await page.getByRole("button", { name: /Drop the \d+ jumps that do not fit/ }).click();
  await page.waitForURL(/goal%22%3A36/);
  await agrees(page);
  const { name, jumps } = JSON.parse(linked(page));
  const family = JSON.parse(command("report family --end stay --only game --format json")).game.jumps;
  const fitting = Object.entries<number>(family).filter(([from, to]) => Number(from) < 36 && to <= 36);
  assert.deepEqual([name, jumps], [undefined, Object.fromEntries(fitting)]);
});

job("a preset brings the results back after an invalid rule", "", async (page) => {
  await page.getByLabel("Goal", { exact: true }).fill("36");
  await shows(page, "#rules-error", "leaves the board");
  await press(page, "Boards");
  await press(page, "family");
  await shows(page, "#sentences", "50.52%");
  await page.locator("#report figure").first().waitFor();
  assert.equal(await page.locator("[name=goal]").inputValue(), "100");
});

job("a preset keeps its name under other rules, and loses it with another board", "", async (page) => {
  await page.getByLabel("Die").fill("d8");
  await page.waitForURL(/d8/);
  assert.equal(JSON.parse(linked(page)).name, "family");
  await page.getByLabel("Goal", { exact: true }).fill("120");
  await page.waitForURL(/120/);
  assert.equal(JSON.parse(linked(page)).name, undefined);
});

for (const players of ["4", "6"]) {
  job(
    `a race of ${players} with the bump rule is too large, and the advice names only what the page has`,
    linkTo({ goal: 100, rules: { meet: "bump" } }, { players }),
    async (page) => {
      await shows(page, "#change", /fewer players/);
      await page.locator("#report > *, #report-error:not(:empty)").first().waitFor();
      assert.doesNotMatch(await page.locator("main").innerText(), /add --|limit of|simulate the game/);
    },
  );
}

job("the house rules of a link are shown", linkTo({ goal: 30, rules: { again_on: [6] } }), async (page) => {
  await shows(page, "#house summary", "(1 set)");
  await isInView(page, "[name=again_on]");
});

job("the result has a link, and a certificate that the checker accepts", "", async (page) => {
  await press(page, "Copy the link");
  await shows(page, "#citation", "#game=");
  assert.doesNotMatch(await page.locator("#citation").innerText(), /file:/);
  const certificate = await downloaded(page, "Download a certificate");
  assert.ok("race/wins/0" in JSON.parse(certificate).claims);
  verify(certificate);
});

job("a chart shows the value under the pointer", "", async (page) => {
  const { distribution } = JSON.parse(
    command("report family --end overshoot --only distribution --format json"),
  );
  const strip = page.locator('[data-tip^="By turn 30:"]');
  await strip.scrollIntoViewIfNeeded();
  await page.waitForTimeout(200);
  await strip.hover({ force: true });
  // A strip is narrower than two pixels, so the pointer may rest on its neighbour.
  const [, turn, percent] =
    (await page.locator("#tip").innerText()).match(/By turn (\d+): about ([\d.]+)%/) ?? [];
  assert.equal(percent, (100 * distribution.cdf[Number(turn) - 1].decimal).toFixed(3));
});
