// The form for the rules. What is typed goes into the game file unparsed, and the library parses it.
import { complain, element, type Fields, fieldsOf, fill } from "./dom";
import { checker } from "./edits";
import { clearHeadline, showHeadline } from "./headline";
import type { Die, Game } from "./protocol";
import { clearReport, showReport } from "./report";
import { gameOf, isSameGame, type State, type Store, settingOf } from "./state";

/** A typed rule is applied once typing has paused for this long. */
const PAUSE_MS = 350;

function typedDie(die: Die): string {
  return typeof die === "string"
    ? die
    : Object.entries(die)
        .map((entry) => entry.join(":"))
        .join(",");
}

function fieldsFor(state: State): Fields {
  const { goal, last, start, miss, again, rules } = gameOf(state);
  return {
    players: `${state.players}`,
    goal: `${goal}`,
    last: `${last ?? ""}`,
    start: `${start}`,
    die: (rules.choose ?? [rules.die ?? ""]).map(typedDie).join(" or "),
    pick: `${rules.pick ?? 1}`,
    meet: rules.meet ?? "share",
    again_on: rules.again_on?.join(", ") ?? "",
    enter_on: rules.enter_on?.join(", ") ?? "",
    rolls: `${rules.streak?.rolls ?? ""}`,
    penalty: rules.streak?.then ?? "stop",
    miss: Object.entries(miss ?? {})
      .map(([square, turns]) => (turns === 1 ? square : `${square}:${turns}`))
      .join(", "),
    again: again?.join(", ") ?? "",
    chained: rules.chained ? "on" : "",
  };
}

function changed(game: Game, fields: Fields): Game {
  const text = (name: string): string => fields[name]?.trim() ?? "";
  const list = (name: string): string[] =>
    text(name)
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean);
  const missed = (item: string): string[] => {
    const [square = "", ...turns] = item.split(":");
    return [square, turns.join(":") || "1"];
  };
  const dice = text("die").split(/\s+or\s+/i);
  const rules = {
    end: game.rules.end,
    ...(dice.length > 1 ? { choose: dice } : { die: text("die") }),
    pick: text("pick") || 1,
    meet: text("meet"),
    again_on: list("again_on"),
    enter_on: list("enter_on"),
    // biome-ignore lint/suspicious/noThenProperty: it is the key of a game file
    streak: text("rolls") ? { rolls: text("rolls"), then: text("penalty") } : undefined,
    chained: text("chained") !== "",
  };
  return {
    ...game,
    goal: text("goal"),
    last: text("last") || undefined,
    start: text("start"),
    miss: Object.fromEntries(list("miss").map(missed)),
    again: list("again"),
    rules,
  };
}

export function startRules(store: Store): void {
  const form = element<HTMLFormElement>("#rules");
  let timer: number | undefined;
  /** Whether something has been typed that the library has yet to check. */
  let isPending = false;
  let isOwnEdit = false;

  async function apply(): Promise<void> {
    const players = element<HTMLInputElement>("[name=players]", form);
    if (!players.validity.valid) {
      isPending = false;
      return complain("#rules-error", players.validationMessage.replace(/\.$/, ""));
    }
    const before = store.state;
    const file = JSON.stringify(changed(gameOf(before), fieldsOf(form)));
    const { value, error } = await checker.ask("check", { file });
    isPending = false;
    complain("#rules-error", error);
    if (!value) return;
    isOwnEdit = true;
    store.edit({ file: value.file, players: players.valueAsNumber });
    isOwnEdit = false;
    if (isSameGame(store.state, before)) {
      void showHeadline(settingOf(before), null);
      showReport(store.state);
    }
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", (event) => {
    checker.cancel();
    isPending = true;
    clearHeadline();
    clearReport();
    clearTimeout(timer);
    const isTyped = event instanceof InputEvent;
    timer = window.setTimeout(apply, isTyped ? PAUSE_MS : 0);
  });
  store.watch((state, before) => {
    if (isSameGame(state, before) || isOwnEdit) return;
    clearTimeout(timer);
    if (isPending) return void apply();
    complain("#rules-error");
    complain("#end-error");
    fill(form, fieldsFor(state));
  });
}
