// Edits to the game. They are applied in the order in which they were made, and the library checks each one first.
import { changedFields, complain, element, elements, fill, unfoldChanged } from "./dom";
import { Engine } from "./engine";
import type { Checked, Game, Reply } from "./protocol";
import { gameOf, hasRolls, isSameGame, type State, type Store, UNPLAYED } from "./state";

export const checker = new Engine();
let queue: Promise<unknown> = Promise.resolve();

/** Runs a job once every earlier edit is complete, so that the job sees their results. */
export function inTurn<Value>(job: () => Promise<Value>): Promise<Value> {
  const result = queue.then(job);
  queue = result;
  return result;
}

/** Whether the match in play may be ended. The user is asked if it has begun and is not over. */
export function mayEndMatch(store: Store): Promise<boolean> {
  if (!hasRolls(store.state) || store.isMatchOver) return Promise.resolve(true);
  const dialog = element<HTMLDialogElement>("#confirm");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "change"), { once: true });
  });
}

/** Switches to a game that the library has checked, unless the user keeps a match in play instead. */
export async function adopt(store: Store, file: string, players = store.state.players): Promise<boolean> {
  const isNew = !isSameGame({ file, players }, store.state);
  const isAllowed = !isNew || (await mayEndMatch(store));
  if (isNew && isAllowed) store.push({ file, players, ...UNPLAYED });
  else store.hold(false);
  return isAllowed;
}

/** Switches to the game that `make` gives, or shows its error in the element that `place` selects. */
export function edit(
  store: Store,
  place: string,
  make: (state: State) => Promise<Reply<Checked>>,
): Promise<Checked | undefined> {
  return inTurn(async () => {
    const { value, error } = await make(store.state);
    complain(place, error);
    return value && (await adopt(store, value.file)) ? value : undefined;
  });
}

/** Changes the keys of the game file. */
export function propose(
  store: Store,
  place: string,
  change: (game: Game) => object,
): Promise<Checked | undefined> {
  return edit(store, place, (state) =>
    checker.ask("check", { file: JSON.stringify(change(gameOf(state))), before: state.file }),
  );
}

/**
 * Saves what is typed into a form in the page's state, so that it survives a reload and can be part of the
 * link.
 */
export function keepTyped(store: Store, form: HTMLFormElement): void {
  const names = elements<HTMLInputElement>("[name]", form).map((field) => field.name);
  form.addEventListener("input", () => {
    const others = Object.entries(store.state.typed).filter(([name]) => !names.includes(name));
    store.note({ typed: { ...Object.fromEntries(others), ...changedFields(form) } });
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  store.watch((state, before) => {
    if (state.typed === before?.typed) return;
    fill(form, state.typed);
    unfoldChanged(form);
  });
}
