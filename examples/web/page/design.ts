// The form that searches for a board with a chosen length.
import { announce, complain, element, fieldsOf, say } from "./dom";
import { edit, keepTyped } from "./edits";
import { Engine } from "./engine";
import { gameOf, isSameGame, newSeed, type Store } from "./state";

export function startDesigner(store: Store): void {
  const form = element<HTMLFormElement>("#design");
  const engine = new Engine(element<HTMLProgressElement>("#design-progress"));
  const stopper = element("#design-stop");
  const stop = (): void => {
    engine.cancel();
    stopper.hidden = true;
    say("#design-notes");
    complain("#design-error");
  };
  keepTyped(store, form);

  form.addEventListener("submit", async () => {
    const { ladders, snakes, keep, ...length } = fieldsOf(form);
    const game = gameOf(store.state);
    const file = JSON.stringify({ ...game, name: undefined, jumps: keep ? game.jumps : {} });
    stop();
    stopper.hidden = false;
    const reply = await engine.ask("design", {
      setting: { file, players: store.state.players },
      brief: { ...length, ladders: Number(ladders), snakes: Number(snakes), seed: newSeed() },
    });
    stopper.hidden = true;
    const design = await edit(store, "#design-error", async () => reply);
    announce("#design-notes", design?.notes.join("\n"));
  });
  stopper.addEventListener("click", stop);
  store.watch((state, before) => {
    if (isSameGame(state, before)) return;
    const wasSearching = !stopper.hidden;
    stop();
    if (wasSearching) say("#design-notes", "The search was stopped, because the game changed.");
  });
}
