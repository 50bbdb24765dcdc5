// The answer: a card for each end rule, the library's opening sentences, and what the last edit changed.
import { complain, element, elements, say } from "./dom";
import { propose } from "./edits";
import { Engine } from "./engine";
import type { Setting } from "./protocol";
import { addressOf, gameOf, isSameGame, type Store, settingOf } from "./state";

const engine = new Engine(element<HTMLProgressElement>("#headline-progress"));
const citer = new Engine(element<HTMLProgressElement>("#headline-progress"));
const ends = elements<HTMLInputElement>("#cards input");

function fillCard(end: HTMLInputElement, first: string, rest: string): void {
  const card = end.closest(".card") as HTMLElement;
  element("strong", card).textContent = first;
  element("small", card).textContent = rest;
}

export function clearHeadline(): void {
  engine.cancel();
  citer.cancel();
  for (const end of ends) fillCard(end, "", "");
  for (const place of ["#sentences", "#change", "#citation"]) say(place);
}

export async function showHeadline(setting: Setting, before: Setting | null): Promise<void> {
  clearHeadline();
  const own = gameOf(setting).rules.end;
  for (const end of ends) end.checked = end.value === own;
  say(
    "#answer-title",
    `How often does ${setting.players > 1 ? `the first of ${setting.players} players win` : "one player finish"}?`,
  );

  const { value, error } = await engine.ask("headline", { setting, before });
  if (!value) complain("#sentences", error);
  else say("#sentences", value.sentences.join(" "));
  say("#change", value?.change);
  for (const end of ends.toSorted((a, b) => Number(b.checked) - Number(a.checked))) {
    const card = await engine.ask("card", { setting, end: end.value });
    fillCard(end, card.value?.first ?? "–", card.value ? card.value.mean : card.error);
  }
}

async function cite(setting: Setting, figure: string): Promise<void> {
  const { value, error } = await citer.ask("cite", { setting, figure });
  if (value === undefined) return complain("#citation", error);
  const [sentence, bibtex] = value.split("\n\n");
  const text = `${[sentence, addressOf(setting)].filter(Boolean).join(" ")}\n\n${bibtex}`;
  // A page that is embedded in another may have no clipboard.
  const isCopied = await navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );
  say("#citation", `${isCopied ? "Copied" : "To copy"}: ${text}`);
}

export function startHeadline(store: Store): void {
  store.watch((state, before) => {
    if (!isSameGame(state, before)) void showHeadline(settingOf(state), before ? settingOf(before) : null);
  });
  for (const end of ends) {
    end.addEventListener("change", async () => {
      const game = gameOf(store.state);
      clearHeadline();
      const isSound = await propose(
        store,
        { ...game, rules: { ...game.rules, end: end.value } },
        "#end-error",
      );
      if (!isSound) void showHeadline(settingOf(store.state), null);
    });
  }
  for (const node of elements("[data-cite]")) {
    node.addEventListener("click", () => cite(settingOf(store.state), node.dataset.cite ?? ""));
  }
}
