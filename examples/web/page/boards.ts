// The forms that load another board: from a preset, from a file, or from the designer.
import { button, complain, download, element, fieldsOf, say } from "./dom";
import { checker, keepTyped, propose, withJumps } from "./edits";
import { Engine } from "./engine";
import type { Checked, Operations, Reply } from "./protocol";
import { gameOf, isSameGame, newSeed, type Store } from "./state";

/**
 * Loads the game from a reply, if it has one, and shows the reply's notes or error in the form with this id.
 */
function take(store: Store, { value, error }: Reply<Checked>, form: string): void {
  if (value) store.edit({ file: value.file });
  complain(`#${form}-error`, error);
  say(`#${form}-notes`, value?.notes.join("\n"));
}

export function startBoards(store: Store, presets: Operations["presets"][1]): void {
  const form = element<HTMLFormElement>("#boards");
  const upload = element<HTMLInputElement>("#upload");
  const open = async (name: string, bytes: Uint8Array): Promise<void> =>
    take(store, await checker.ask("open", { name, present: gameOf(store.state).rules }, bytes), "boards");
  keepTyped(store, form);

  for (const { name, board } of presets) {
    const use = (): void => void open(name, new TextEncoder().encode(JSON.stringify({ name, ...board })));
    element("#presets").append(button(name, use));
  }
  element("#presets").append(
    button("no jumps", () => void propose(store, withJumps(gameOf(store.state), {}), "#boards-error")),
  );
  form.addEventListener("submit", () =>
    open("what was pasted", new TextEncoder().encode(fieldsOf(form).pasted)),
  );
  upload.addEventListener("change", async () => {
    const file = upload.files?.[0];
    if (file) await open(file.name, new Uint8Array(await file.arrayBuffer()));
    upload.value = "";
  });
  element("#save").addEventListener("click", () =>
    download("game.json", "application/json", `${store.state.file}\n`),
  );
  store.watch((state, before) => isSameGame(state, before) || say("#boards-notes"));
}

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
    const { mean = "", ladders, snakes, whose, keep } = fieldsOf(form);
    const game = gameOf(store.state);
    const file = JSON.stringify(withJumps(game, keep ? game.jumps : {}));
    const setting = { file, players: whose === "all" ? store.state.players : 1 };
    stop();
    stopper.hidden = false;
    const reply = await engine.ask("design", {
      setting,
      brief: { mean, ladders: Number(ladders), snakes: Number(snakes), seed: newSeed() },
    });
    stopper.hidden = true;
    take(store, reply, "design");
  });
  stopper.addEventListener("click", stop);
  store.watch((state, before) => isSameGame(state, before) || stop());
}
