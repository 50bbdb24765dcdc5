// The answer: a card for each end rule, the library's opening sentences, and what the last edit changed.
import { complain, element, elements, say, sentence } from "./dom";
import { propose } from "./edits";
import { Engine } from "./engine";
import type { Setting } from "./protocol";
import { gameOf, hasSameResults, isSameGame, type Store, settingOf } from "./state";

const engine = new Engine(element<HTMLProgressElement>("#headline-progress"));
const ends = elements<HTMLInputElement>("#cards input");

function fillCard(end: HTMLInputElement, first: string, rest: string): void {
  const card = end.closest(".card") as HTMLElement;
  element("strong", card).textContent = first;
  element("small", card).textContent = rest;
  card.title = rest;
}

function clear(): void {
  engine.cancel();
  for (const end of ends) fillCard(end, "", "");
  for (const place of ["#sentences", "#change", "#end-error"]) say(place);
}

function markEndRule(setting: Setting): void {
  const own = gameOf(setting).rules.end;
  for (const end of ends) end.checked = end.value === own;
}

async function show(setting: Setting, before: Setting | null): Promise<void> {
  const event = setting.players > 1 ? `the first of ${setting.players} players win` : "one player finish";
  markEndRule(setting);
  say("#answer-title", `How often does ${event}?`);

  const { value, error } = await engine.ask("headline", { setting, before });
  say("#sentences", value ? value.sentences.join(" ") : sentence(error));
  say("#change", value?.change);
  for (const end of ends.toSorted((a, b) => Number(b.checked) - Number(a.checked))) {
    const card = await engine.ask("card", { setting, end: end.value });
    fillCard(end, card.value?.first ?? "–", card.value ? card.value.mean : card.error);
    if (end.checked && card.value?.advice) say("#change", sentence(card.value.advice));
  }
}

export function startHeadline(store: Store): void {
  store.watch((state, before) => {
    if (hasSameResults(state, before)) return;
    clear();
    if (state.isHeld) say("#sentences", "There is no result until the rules that you typed are valid.");
    else void show(settingOf(state), before && !isSameGame(state, before) ? settingOf(before) : null);
  });
  for (const end of ends) {
    end.addEventListener("change", async () => {
      complain("#end-error");
      await propose(store, "#end-error", (game) => ({ ...game, rules: { ...game.rules, end: end.value } }));
      markEndRule(store.state);
    });
  }
}
