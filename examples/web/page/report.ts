// The library's own report, on the game or on a pasted chain, with its tables folded away.
import { button, complain, download, element, elements, fieldsOf, made } from "./dom";
import { keepTyped } from "./edits";
import { Engine } from "./engine";
import { gameOf, isSameGame, type State, type Store, settingOf } from "./state";

/** The delay before a report is started, which lets the headline be computed first. */
const PAUSE_MS = 250;

const engine = new Engine(element<HTMLProgressElement>("#report-progress"));
const extras = element<HTMLFormElement>("#extras");
const chain = element<HTMLFormElement>("#chain");
const saver = element("#save-report");
let timer: number | undefined;

export function clearReport(): void {
  clearTimeout(timer);
  engine.cancel();
  element("#report").replaceChildren();
  complain("#report-error");
  saver.hidden = true;
}

export function showReport(state: State): void {
  clearReport();
  timer = window.setTimeout(() => void write(state), PAUSE_MS);
}

async function write(state: State): Promise<void> {
  const {
    steps = "",
    start_state = "",
    normalize,
    by_columns,
    by_rows,
    sequences,
    ...texts
  } = fieldsOf(chain);
  if (state.view === "chain" && steps.trim() === "") return;
  const settings = {
    ...texts,
    start: start_state,
    normalize: !!normalize,
    by_columns: !!by_columns,
    by_rows: !!by_rows,
    sequences: !!sequences,
  };
  const ticked = elements<HTMLInputElement>(":checked:enabled", extras);
  const { value, error } = await (state.view === "chain"
    ? engine.ask("chain", { settings }, new TextEncoder().encode(steps))
    : engine.ask("report", { setting: settingOf(state), extras: ticked.map(({ name }) => name) }));
  complain("#report-error", error);
  if (value === undefined) return;
  element("#report").replaceChildren(...parts(value));
  saver.hidden = false;
  saver.onclick = (): void => download("report.html", "text/html", value);
}

/**
 * Splits a report's HTML into elements for the page. This is safe because the library escapes all text from a
 * user, and `DOMParser` runs no scripts.
 */
function parts(html: string): Element[] {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const figure of elements("figure", page)) {
    const picture = new XMLSerializer().serializeToString(element("svg", figure));
    const title = element("title", figure).textContent ?? "";
    const name = `${title.toLowerCase().replace(/\W+/g, "-")}.svg`;
    const saver = button("Download this picture", () => download(name, "image/svg+xml", picture));
    saver.ariaLabel = `Download this picture: ${title}`;
    figure.append(saver);
  }
  for (const heading of elements("h2", page)) {
    const table = heading.nextElementSibling?.querySelector("table");
    if (!table) continue;
    const scroller = made("div", table.cloneNode(true));
    scroller.tabIndex = 0;
    heading.nextElementSibling?.remove();
    heading.replaceWith(made("details", made("summary", heading.textContent ?? ""), scroller));
  }
  page.querySelector("h1")?.remove();
  const pictures = elements(".answer, .pictures", page);
  return [...pictures, ...[...page.body.children].filter((part) => !pictures.includes(part as HTMLElement))];
}

export function startReport(store: Store): void {
  keepTyped(store, extras);
  keepTyped(store, chain);
  let asked = "";
  store.watch((state, before) => {
    const { choose, pick } = gameOf(state).rules;
    element<HTMLInputElement>("[name=duel]", extras).disabled = !choose && !pick;
    const isChain = state.view === "chain";
    const question = JSON.stringify(fieldsOf(isChain ? chain : extras));
    if (question !== asked || (!isChain && !isSameGame(state, before))) showReport(state);
    asked = question;
  });
}
