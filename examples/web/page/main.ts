// Opens the page on the game of its link, or on the family board.
import { BoardEditor } from "./board";
import { startBoards, startDesigner } from "./boards";
import { complain, element, elements } from "./dom";
import { checker } from "./edits";
import { startHeadline } from "./headline";
import { Table } from "./play";
import { startReport } from "./report";
import { startRules } from "./rules";
import { recalled, type State, Store } from "./state";

/** The state stored in the current address. If its game is missing or invalid, `fallback` is used. */
async function opened(fallback: string): Promise<State> {
  const state = recalled();
  const { value, error } = await checker.ask("check", { file: state.file || fallback });
  const file = value?.file ?? (await checker.ask("check", { file: fallback })).value?.file ?? fallback;
  complain("#link-error", error && `the link's game cannot be opened, so this is another: ${error}`);
  return { ...state, file };
}

function startViews(store: Store): void {
  for (const tab of elements("[data-view]")) {
    tab.addEventListener("click", () => store.note({ view: tab.dataset.view }));
  }
  store.watch(({ view }) => {
    for (const tab of elements("[data-view]")) tab.ariaPressed = `${tab.dataset.view === view}`;
    for (const part of elements("[data-views]")) part.hidden = !part.dataset.views?.split(" ").includes(view);
  });
}

function startUndoKeys(store: Store): void {
  addEventListener("keydown", (event) => {
    const isTyping = (event.target as Element).matches("textarea, input:not([type=radio], [type=checkbox])");
    if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    if (event.shiftKey) store.redo();
    else store.undo();
  });
}

async function start(): Promise<void> {
  const { value: presets, error } = await checker.ask("presets", {});
  if (!presets) throw new Error(error);
  const family = JSON.stringify({ name: presets[0]?.name, ...presets[0]?.board });
  const store = new Store(await opened(family));
  history.replaceState(element("#link-error").textContent ? null : store.state, "");
  startViews(store);
  new Table(store, new BoardEditor(store));
  startHeadline(store);
  startRules(store);
  startBoards(store, presets);
  startDesigner(store);
  startReport(store);
  startUndoKeys(store);
  addEventListener("popstate", async () => {
    // Going back undoes an edit of the game, and keeps what has been typed since.
    const isRevisit = history.state !== null;
    const state = await opened(family);
    if (isRevisit) store.note({ ...state, typed: store.state.typed });
    else store.restore(state);
  });
}

start().catch((fault: unknown) => complain("#link-error", `this browser cannot run the page (${fault})`));
