// Reports on a pasted chain.
import assert from "node:assert/strict";
import { EXAMPLES } from "../page/examples";
import { command, downloaded, isInView, job, jobOnBoth, press, shows, verify } from "./support";

jobOnBoth("an error names the control that settles it", "#view=chain", async (page) => {
  const counts = "\ttrial\tpaid\tleft\ntrial\t20\t50\t40\n";
  await page.getByLabel("Paste a matrix").fill(counts);
  await shows(page, "#chain-error", "use “Normalize”");
  await isInView(page, "#chain-error", "[name=steps]");
  assert.doesNotMatch(await page.locator("#chain-error").innerText(), /csv|setting/i);
  await page.getByText("How to read the file").click();
  await page.getByLabel("Normalize").check();
  await page.reload();
  await shows(
    page,
    "#report",
    JSON.parse(command("chain - --normalize --format json", counts)).absorbed.paid.decimal,
  );
  await isInView(page, page.viewportSize()?.width === 360 ? "#chain-answer" : "#report .answer");
});

job("it reads a matrix as numpy, JSON or YAML", "#view=chain", async (page) => {
  const texts = [
    ["P = np.array([[0.5, 0.5], [0, 1]])", "2.0"],
    ['{"a": {"a": 0.75, "b": 0.25}, "b": {"b": 1}}', "4.0"],
    ["a:\n  a: 0.8\n  b: 0.2\nb:\n  b: 1", "5.0"],
    ["- [0.9, 0.1]\n- [0, 1]", "10.0"],
  ];
  for (const [text = "", mean] of texts) {
    await page.getByLabel("Paste a matrix").fill(text);
    await shows(page, "#chain-answer", `after ${mean} steps`);
  }
});

job("it opens with a result, and every example has one", "#view=chain", async (page) => {
  await shows(page, "#chain-answer", "absorbed");
  verify(await downloaded(page, "Download a certificate"));
  const expected = ["paid", "the inverse of I - Q", "passage", "cost", "33.33"];
  for (const [index, name] of Object.keys(EXAMPLES).entries()) {
    await press(page, name);
    await shows(page, "#report", new RegExp(expected[index] ?? "", "i"));
  }
});

job("Back returns from an example to what was pasted", "#view=chain", async (page) => {
  await page.getByLabel("Paste a matrix").fill("from,to,p\nmine,b,1");
  await press(page, "The weather");
  await page.goBack();
  await shows(page, "#report", "mine");
});

job(
  "a link of the first format keeps its settings",
  `#${new URLSearchParams({ view: "chain", "-steps": ",a,b,c\na,0,0,0\nb,3,1,0\nc,0,3,0", "-by_columns": "on", "-normalize": "on", "-start_state": "b", "-to": "c" })}`,
  async (page) => {
    await shows(page, "#chain-answer", "1.3 steps");
  },
);

job("a setting that has no effect gets a note", "#view=chain&-discount=3%25", async (page) => {
  await shows(page, "#report-note", "“Discount” has no effect");
});

job("an example's settings do not stay on a chain that replaces it", "#view=chain", async (page) => {
  await press(page, "Costs of care");
  await shows(page, "#in-use", "Rewards, Horizon, Discount");
  await page.getByLabel("Paste a matrix").fill("from,to,p\nwell,well,0.75\nwell,ill,0.25");
  await shows(page, "#report", "after 4.0 steps");
  assert.doesNotMatch(await page.locator("#report").innerText(), /cost/);
});
