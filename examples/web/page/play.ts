// Red against Blue, with moving pieces and each player's probability of winning.
import type { BoardEditor } from "./board";
import { button, complain, element, elements, made, say } from "./dom";
import { pieceShape } from "./drawing";
import { Engine } from "./engine";
import type { Position } from "./protocol";
import { isSameGame, newSeed, type State, type Store, settingOf } from "./state";

const NAMES = ["Red", "Blue"];
const STEP_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 340;
const COMPUTER_PAUSE_MS = 600;

export class Table {
  private readonly engine = new Engine();
  private readonly pieces = NAMES.map(pieceShape);
  /** The timers for the steps of the current animation, and for any computer roll after it. */
  private timers: number[] = [];
  private isWatching = false;
  private position: Position | undefined;
  /** Whether a roll is under way, so that no other may begin. */
  private isRolling = false;

  constructor(
    private readonly store: Store,
    private readonly board: BoardEditor,
  ) {
    const people = element<HTMLSelectElement>("#people");
    people.addEventListener("change", () => store.note({ people: Number(people.value) }));
    element("#restart").addEventListener("click", () => store.note({ seed: newSeed(), choices: [] }));
    store.watch((state, before) => {
      people.value = `${state.people}`;
      const isSame = isSameGame(state, before) && state.seed === before?.seed && state.view === before.view;
      if (isSame && state.choices === before.choices && state.people === before.people) return;
      void this.show(state, isSame && state.choices.length === before.choices.length + 1);
    });
  }

  private async show(state: State, isNewRoll: boolean): Promise<void> {
    this.timers.splice(0).forEach(clearTimeout);
    this.engine.cancel();
    this.isRolling = true;
    if (!isNewRoll) this.clear();
    if (state.view !== "play") return;
    const { value, error } = await this.engine.ask("play", {
      setting: settingOf(state),
      seed: state.seed,
      choices: state.choices,
    });
    complain("#play-error", error);
    if (!value) return;
    const stops = isNewRoll ? value.stops : [];
    stops.forEach(([seat, square], step) => {
      this.after(step * STEP_MS, () => this.place(seat, square));
    });
    this.after(stops.length * STEP_MS, () => this.settle(value));
  }

  private after(delay: number, act: () => void): void {
    this.timers.push(window.setTimeout(act, delay));
  }

  private clear(): void {
    this.isWatching = false;
    this.position = undefined;
    for (const piece of this.pieces) piece.remove();
    for (const bar of elements("#odds i")) bar.style.width = "0";
    for (const place of ["#standing", "#moves", "#log"]) say(place);
  }

  private place(seat: number, square: number): void {
    const piece = this.pieces[seat];
    if (!piece) return;
    const [x, y] = this.board.grid.anchor(square);
    piece.style.transform = `translate(${x + (seat === 0 ? -0.17 : 0.15)}px, ${y}px)`;
    if (!piece.isConnected) element("#jumps").append(piece);
  }

  private settle(position: Position): void {
    const { squares, chances, verdict, log, seat } = position;
    this.position = position;
    this.isRolling = false;
    squares.forEach((square, seat) => {
      this.place(seat, square);
    });
    elements("#odds i").forEach((bar, seat) => {
      bar.style.width = `calc(100% * ${chances?.[seat]?.share ?? 0})`;
    });
    const odds = chances?.map(({ words }, seat) => `${NAMES[seat]} wins ${words}`).join(", and ");
    const next = verdict ?? `${NAMES[seat]} is to roll.`;
    say(
      "#standing",
      [log.at(-1)?.replace(/(?<!!)$/, "."), odds && `From here ${odds}.`, next].filter(Boolean).join(" "),
    );
    element("#log").replaceChildren(...log.toReversed().map((line) => made("li", line)));
    this.offer(position);
  }

  private roll(choice: number | null): void {
    if (!this.isRolling) this.store.note({ choices: [...this.store.state.choices, choice] });
  }

  private offer({ seat, choices, verdict }: Position): void {
    const { people } = this.store.state;
    const moves = element("#moves");
    const hadFocus = moves.contains(document.activeElement);
    const isPerson = seat < people;
    let buttons: HTMLButtonElement[];
    if (verdict) {
      buttons = [button("Play again", () => element("#restart").click())];
    } else if (people === 0) {
      buttons = [button(this.isWatching ? "Pause" : "Start", () => this.toggleWatching())];
    } else if (isPerson && choices.length > 1) {
      buttons = choices.map((choice, index) => button(`Play ${choice}`, () => this.roll(index)));
    } else {
      buttons = [button(`Roll for ${NAMES[seat]}`, () => isPerson && this.roll(null))];
    }
    for (const node of buttons) {
      node.className = "main";
      node.ariaDisabled = `${!verdict && people > 0 && !isPerson}`;
    }
    moves.replaceChildren(...buttons);
    if (hadFocus) buttons[0]?.focus();
    if (!verdict && !isPerson && (people > 0 || this.isWatching))
      this.after(COMPUTER_PAUSE_MS, () => this.roll(null));
  }

  private toggleWatching(): void {
    this.isWatching = !this.isWatching;
    if (this.isRolling || !this.position) return;
    this.timers.splice(0).forEach(clearTimeout);
    this.offer(this.position);
  }
}
