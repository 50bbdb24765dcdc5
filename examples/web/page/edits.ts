// Edits to the game. The library checks each one before it is applied.
import { complain, elements, fieldsOf, fill } from "./dom";
import { Engine } from "./engine";
import type { Game } from "./protocol";
import type { Store } from "./state";

export const checker = new Engine();

/** Switches to `game` if it is valid, and otherwise shows the error in the element that `place` selects. */
export async function propose(store: Store, game: object, place: string): Promise<boolean> {
  const { value, error } = await checker.ask("check", { file: JSON.stringify(game) });
  complain(place, error);
  if (value) store.edit({ file: value.file });
  return value !== undefined;
}

/** The same game with other jumps. Its name is dropped, since that named the old board. */
export function withJumps(game: Game, jumps: Game["jumps"] | number[][]): object {
  return { ...game, name: undefined, jumps };
}

/**
 * Saves what is typed into a form in the page's state, so that it survives a reload and can be part of the
 * link.
 */
export function keepTyped(store: Store, form: HTMLFormElement): void {
  const defaults = fieldsOf(form);
  const names = elements<HTMLInputElement>("[name]", form).map((field) => field.name);
  form.addEventListener("input", () => {
    const others = Object.entries(store.state.typed).filter(([name]) => !names.includes(name));
    const own = Object.entries(fieldsOf(form)).filter(([name, value]) => value !== defaults[name]);
    store.note({ typed: Object.fromEntries([...others, ...own]) });
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  store.watch((state) => fill(form, state.typed));
}
