// The library's own report, on the game or on a pasted chain.
import { controlNode } from "./controls";
import { button, complain, download, element, elements, fieldsOf, made, say, sentence } from "./dom";
import { keepTyped } from "./edits";
import { Engine } from "./engine";
import type { Control, Format, Reply, Written } from "./protocol";
import { saveCertificate } from "./sharing";
import { hasSameResults, type State, type Store, settingOf } from "./state";

/** The delay before a report is started, which lets the headline be computed first. */
const PAUSE_MS = 250;

const engine = new Engine(element<HTMLProgressElement>("#report-progress"));
const certifier = new Engine(element<HTMLProgressElement>("#report-progress"));
const extras = element<HTMLFormElement>("#extras");
const chain = element<HTMLFormElement>("#chain");
const saver = element("#save-report");
let timer: number | undefined;

function clear(): void {
  clearTimeout(timer);
  engine.cancel();
  certifier.cancel();
  for (const place of ["#report", "#report-error", "#report-note", "#chain-error", "#chain-answer"])
    say(place);
  saver.hidden = true;
}

function askOfChain(asked: Engine, format: Format): Promise<Reply<Written>> {
  const { steps = "", ...fields } = fieldsOf(chain);
  return asked.ask("chain", { fields, format }, new TextEncoder().encode(steps));
}

async function write(state: State): Promise<void> {
  const isChain = state.view === "chain";
  if (isChain ? !fieldsOf(chain).steps?.trim() : state.isHeld) return;
  const { value, error } = await (isChain
    ? askOfChain(engine, "html")
    : engine.ask("report", { setting: settingOf(state), fields: fieldsOf(extras) }));
  if (value === undefined) {
    // A game's report is written unasked, so its error must not scroll the page.
    return isChain ? complain("#chain-error", error) : say("#report-error", sentence(error));
  }
  // This is safe because the library escapes all text from a user, and `DOMParser` runs no scripts.
  const page = new DOMParser().parseFromString(value.text, "text/html");
  const answer = page.querySelector(".answer");
  page.querySelector("h1")?.remove();
  for (const figure of elements("figure", page)) preparePicture(figure);
  for (const heading of elements("h2", page)) foldTable(heading, isChain);
  if (isChain) say("#chain-answer", answer?.textContent ?? "");
  // A game's pictures come before its tables, and a chain's come after them.
  const pictures = page.querySelector(".pictures");
  if (pictures) (isChain ? elements("details", page).at(-1) : answer)?.after(pictures);
  element("#report").replaceChildren(...page.body.children);
  say("#report-note", value.notes.map(sentence).join("\n"));
  saver.hidden = false;
  saver.onclick = (): void => download("report.html", "text/html", value.text);
}

/** Adds a button to download a picture, and hands the values in the picture to the page's own tip. */
function preparePicture(figure: HTMLElement): void {
  const picture = new XMLSerializer().serializeToString(element("svg", figure));
  const title = element("title", figure).textContent ?? "";
  const name = `${title.toLowerCase().replace(/\W+/g, "-")}.svg`;
  const saver = button("Download this picture", () => download(name, "image/svg+xml", picture));
  saver.ariaLabel = `Download this picture: ${title}`;
  figure.append(saver);
  for (const value of elements("rect > title", figure)) {
    value.parentElement?.setAttribute("data-tip", value.textContent ?? "");
    value.remove();
  }
}

/** Makes the table under a heading foldable. A short table starts open if `isWanted` is set. */
function foldTable(heading: HTMLElement, isWanted: boolean): void {
  const holder = heading.nextElementSibling;
  const table = holder?.querySelector("table");
  if (!holder || !table) return;
  const scroller = made("div", table);
  const folder = made("details", made("summary", heading.textContent ?? ""), scroller);
  scroller.tabIndex = 0;
  folder.open = isWanted && !holder.matches("details");
  holder.remove();
  heading.replaceWith(folder);
}

export function startReport(store: Store, controls: Control[]): void {
  extras.append(...controls.map(controlNode));
  keepTyped(store, extras);
  element("#certify-chain").addEventListener("click", async () =>
    saveCertificate(await askOfChain(certifier, "certificate"), "#report-note"),
  );

  let asked = "";
  store.watch((state, before) => {
    const isChain = state.view === "chain";
    const question = JSON.stringify(fieldsOf(isChain ? chain : extras));
    if (question === asked && (isChain || hasSameResults(state, before))) return;
    asked = question;
    clear();
    timer = window.setTimeout(() => void write(state), PAUSE_MS);
  });
}
