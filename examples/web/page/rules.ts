// The form for the rules. What is typed goes into the game file unparsed, and the library parses it.
import { changedFields, complain, element, type Fields, fieldsOf, fill, say, unfoldChanged } from "./dom";
import { adopt, checker, inTurn } from "./edits";
import type { Die, Game } from "./protocol";
import { gameOf, hasSameResults, isSameGame, type State, type Store } from "./state";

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

export class RulesForm {
  private readonly form = element<HTMLFormElement>("#rules");
  private readonly players = element<HTMLInputElement>("[name=players]", this.form);
  private readonly dropper = element("#drop");
  /** The timer that applies what has been typed, while it is running. */
  private timer: number | undefined;
  /** The number of changes to the form so far, by which a check can tell whether it is out of date. */
  private changes = 0;
  /** The game file that was made from the form's present text, which therefore need not be rewritten. */
  private typedFile: string | undefined;

  constructor(private readonly store: Store) {
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("input", () => {
      this.changes += 1;
      this.typedFile = undefined;
      store.hold(true);
      clearTimeout(this.timer);
      this.timer = window.setTimeout(() => this.flush(), PAUSE_MS);
    });
    this.form.addEventListener("change", () => this.flush());
    store.watch((state, before) => {
      if (!state.isHeld && !hasSameResults(state, before)) this.show(state);
    });
  }

  private show(state: State): void {
    const typed = { file: this.typedFile ?? "", players: this.players.valueAsNumber };
    clearTimeout(this.timer);
    this.timer = undefined;
    this.changes += 1;
    if (document.activeElement === this.dropper) element("[name=goal]", this.form).focus();
    this.dropper.hidden = true;
    this.complain();
    if (!isSameGame(state, typed)) {
      this.typedFile = undefined;
      fill(this.form, fieldsFor(state));
    }
    unfoldChanged(this.form);
    const count = Object.keys(changedFields(element("#house"))).length;
    say("#house-count", count > 0 ? ` (${count} set)` : "");
  }

  /** Shows an error under the form, and repeats it for the views in which the form is hidden. */
  private complain(error?: string): void {
    complain("#rules-error", error);
    say("#held", error && `What you typed under “Rules” is not valid: ${error}. Correct it, or press Undo.`);
  }

  /** Applies what has been typed, without waiting any longer. */
  private flush(): void {
    if (this.timer === undefined) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    void inTurn(() => this.apply());
  }

  private async apply(): Promise<void> {
    const { changes, store, players } = this;
    this.dropper.hidden = true;
    if (!players.validity.valid) {
      return this.complain("the number of players must be a whole number from 1 to 1000");
    }
    const file = JSON.stringify(changed(gameOf(store.state), fieldsOf(this.form)));
    const { value, error } = await checker.ask("check", { file, before: store.state.file });
    const fitted = value ? undefined : (await checker.ask("fit", { file })).value;
    if (changes !== this.changes) return;
    if (fitted) {
      this.dropper.hidden = false;
      this.dropper.textContent = fitted.offer;
      this.dropper.onclick = (): void => void inTurn(() => adopt(store, fitted.file, players.valueAsNumber));
    }
    this.complain(error);
    if (fitted) this.dropper.scrollIntoView({ block: "nearest" });
    this.typedFile = value?.file;
    if (value) await adopt(store, value.file, players.valueAsNumber);
  }
}
