// The forms that load another board: a preset, an empty board, pasted text or a file.
import { announce, button, complain, download, element, fieldsOf, say } from "./dom";
import { checker, edit, keepTyped, propose } from "./edits";
import type { Catalogue } from "./protocol";
import { gameOf, isSameGame, type Store } from "./state";

export function startBoards(store: Store, presets: Catalogue["presets"]): void {
  const form = element<HTMLFormElement>("#boards");
  const empty = element<HTMLFormElement>("#empty");
  const upload = element<HTMLInputElement>("#upload");
  const encoded = (text = ""): Uint8Array => new TextEncoder().encode(text);
  async function open(name: string, bytes: Uint8Array): Promise<void> {
    const opened = await edit(store, "#boards-error", (state) =>
      checker.ask("open", { name, present: gameOf(state) }, bytes),
    );
    announce("#boards-notes", opened?.notes.join("\n"));
  }
  keepTyped(store, form);
  keepTyped(store, empty);

  for (const { name, board } of presets) {
    element("#presets").append(button(name, () => open(name, encoded(JSON.stringify({ name, ...board })))));
  }
  element("#presets").append(
    button("Remove every jump", () => propose(store, "#boards-error", (game) => ({ ...game, jumps: {} }))),
  );
  empty.addEventListener("submit", () => open("", encoded(JSON.stringify({ goal: fieldsOf(empty).size }))));
  form.addEventListener("submit", () => open("", encoded(fieldsOf(form).pasted)));
  element("#choose-file").addEventListener("click", () => upload.click());
  upload.addEventListener("change", async () => {
    const file = upload.files?.[0];
    if (file) await open(file.name, new Uint8Array(await file.arrayBuffer()));
    upload.value = "";
  });
  element("#save").addEventListener("click", () =>
    download("game.json", "application/json", `${store.state.file}\n`),
  );
  store.watch((state, before) => {
    element<HTMLButtonElement>("#save").disabled = state.isHeld;
    if (isSameGame(state, before)) return;
    say("#boards-notes");
    complain("#boards-error");
  });
}
