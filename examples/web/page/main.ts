// Opens the page on the game of its link, or on the family board.
import { BoardView } from "./board";
import { startBoards } from "./boards";
import { startChain } from "./chain";
import { startDesigner } from "./design";
import { complain, element, elements } from "./dom";
import { Editor } from "./editor";
import { checker, inTurn } from "./edits";
import { startHeadline } from "./headline";
import { Table } from "./play";
import { startReport } from "./report";
import { RulesForm } from "./rules";
import { startSharing } from "./sharing";
import { recalled, type State, Store } from "./state";
import { startTips } from "./tips";

/** The state stored in the current address. If its game is missing or invalid, `fallback` is used. */
async function opened(fallback: string): Promise<State> {
  const state = recalled();
  const { value, error } = await checker.ask("check", { file: state.file || fallback });
  const file = value?.file ?? (await checker.ask("check", { file: fallback })).value?.file ?? fallback;
  complain("#link-error", error && `the link's game cannot be opened, so this is another: ${error}`);
  // A faulty link is not replaced in the history, so that a reload shows its error again.
  if (!error) history.replaceState({ ...state, file }, "");
  return { ...state, file };
}

function startViews(store: Store): void {
  // Until now nothing could respond to the user, so the controls were switched off.
  element("main").inert = false;
  for (const tab of elements<HTMLButtonElement>("[data-view]")) {
    tab.disabled = false;
    tab.addEventListener("click", () => store.note({ view: tab.dataset.view }));
  }
  store.watch(({ view }) => {
    document.body.dataset.showing = view;
    for (const tab of elements("[data-view]")) tab.ariaPressed = `${tab.dataset.view === view}`;
    for (const part of elements("[data-views]")) part.hidden = !part.dataset.views?.split(" ").includes(view);
  });
}

function startHistory(store: Store, fallback: string): void {
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => {
    element<HTMLDialogElement>("#confirm").close();
    if (history.state === null) return void inTurn(async () => store.arrive(await opened(fallback)));
    // Going back undoes an edit of the game and keeps what has been typed since, or else restores a chain.
    const state = recalled();
    complain("#link-error");
    store.arrive(state.view === "chain" ? state : { ...state, typed: store.state.typed });
    store.note({});
  });
  addEventListener("keydown", (event) => {
    const isTyping = (event.target as Element).matches("textarea, input:not([type=radio], [type=checkbox])");
    if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    if (event.shiftKey) store.redo();
    else store.undo();
  });
}

async function start(): Promise<void> {
  const { value: catalogue, error } = await checker.ask("catalogue", {});
  if (!catalogue) throw new Error(error);
  const [first] = catalogue.presets;
  const family = JSON.stringify({ name: first?.name, ...first?.board });
  const store = new Store(await opened(family));
  const board = new BoardView(store);
  startViews(store);
  new Editor(store, board);
  new Table(store, board);
  new RulesForm(store);
  startHeadline(store);
  startSharing(store);
  startBoards(store, catalogue.presets);
  startDesigner(store);
  startChain(store, catalogue.chain_controls);
  startReport(store, catalogue.game_controls);
  startHistory(store, family);
  startTips();
}

start().catch((fault: unknown) => complain("#link-error", `this browser cannot run the page (${fault})`));
