// A game or a match of two to four pieces. The page keeps the seed and the choices, and the library replays them.
import type { BoardView } from "./board";
import { showFace } from "./die";
import { button, coloured, complain, element, made, say } from "./dom";
import { adopt, inTurn, mayEndMatch } from "./edits";
import { Engine } from "./engine";
import { OddsPanel } from "./odds";
import type { Match, Position } from "./protocol";
import { hasRolls, matchOf, newSeed, type State, type Store, UNPLAYED } from "./state";

const IS_STILL = matchMedia("(prefers-reduced-motion: reduce)").matches;
const STEP_MS = IS_STILL ? 0 : 130;
const SLIDE_MS = IS_STILL ? 0 : 650;
const COMPUTER_PAUSE_MS = 600;
const PAUSE_BETWEEN_GAMES_MS = 1800;

/** Whether `match` is the match `before` with exactly one more roll. */
function isOneRollOn(match: Match, before: Match | undefined): boolean {
  const earlier = { ...match, choices: match.choices.slice(0, -1) };
  return JSON.stringify(earlier) === JSON.stringify(before);
}

export class Table {
  private readonly engine = new Engine();
  private readonly finisher = new Engine();
  private readonly odds = new OddsPanel();
  /** The timers for the steps of the current animation, and for any computer roll after it. */
  private timers: number[] = [];
  /** The match that is being shown. */
  private match: Match | undefined;
  /** The position in that match, once the library has given it. */
  private position: Position | undefined;
  /** The number of rolls that were asked for while the position was unknown. */
  private waitingRolls = 0;
  /** The time at which the position became known. */
  private arrivedAt = 0;
  private isWatching = false;
  private isFinishing = false;

  constructor(
    private readonly store: Store,
    private readonly board: BoardView,
  ) {
    this.listen();
    store.watch((state, before) => {
      const match = state.view === "play" && !state.isHeld ? matchOf(state) : undefined;
      if (state.choices !== before?.choices) store.isMatchOver = false;
      this.showSettings(state);
      if (JSON.stringify(match) !== JSON.stringify(this.match)) void this.show(match);
      else if (state.people !== before?.people) this.settle();
    });
  }

  private listen(): void {
    const { store } = this;
    const people = element<HTMLSelectElement>("#people");
    const pieces = element<HTMLSelectElement>("#piece-count");
    const games = element<HTMLInputElement>("#games");
    people.addEventListener("change", () => store.note({ people: Number(people.value) }));
    pieces.addEventListener("change", () => inTurn(() => this.seat(Number(pieces.value))));
    games.addEventListener("change", () => {
      // A match that is under way can be made longer, but not shorter than it already is.
      games.min = `${store.isMatchOver ? 1 : store.state.winners.length + 1}`;
      if (!games.reportValidity()) return;
      if (store.isMatchOver) this.restart();
      store.note({ games: games.valueAsNumber });
    });
    element("#restart").addEventListener("click", async () => {
      if (await mayEndMatch(store)) this.restart();
    });
    element("#finish").addEventListener("click", () => this.finish());
    for (const type of ["keydown", "keyup"] as const) addEventListener(type, (event) => this.key(event));
  }

  /** The space bar rolls wherever the focus is, except in a dialog or the report. Enter still presses a button. */
  private key(event: KeyboardEvent): void {
    const isElsewhere = event.target instanceof Element && event.target.closest("dialog, #results");
    if (event.key !== " " || this.store.state.view !== "play" || isElsewhere) return;
    event.preventDefault();
    // Someone who is rolling quickly should still see who has won.
    const isTooSoon = this.position?.is_over && performance.now() - this.arrivedAt < PAUSE_BETWEEN_GAMES_MS;
    if (event.type === "keydown" && !event.repeat && !isTooSoon) this.advance(null);
  }

  private showSettings(state: State): void {
    const { pieces } = matchOf(state);
    const games = element<HTMLInputElement>("#games");
    element<HTMLSelectElement>("#people").value = `${state.people}`;
    element<HTMLSelectElement>("#piece-count").value = `${pieces}`;
    if (document.activeElement !== games) games.value = `${state.games}`;
    const difference = `This game has ${pieces} pieces, although the other results are for ${state.players}.`;
    say("#seating", pieces === state.players ? "" : difference);
  }

  private async seat(players: number): Promise<void> {
    const { store } = this;
    if (players !== store.state.players) await adopt(store, store.state.file, players);
    else if (await mayEndMatch(store)) this.restart();
    this.showSettings(store.state);
  }

  private restart(): void {
    const change = { ...UNPLAYED, seed: newSeed() };
    if (hasRolls(this.store.state)) this.store.push(change);
    else this.store.note(change);
  }

  /** Has the library play every remaining roll of the match. */
  private async finish(): Promise<void> {
    if (this.store.isMatchOver) return;
    this.isFinishing = true;
    this.stopTimers();
    this.isWatching = false;
    say("#score", "The rest is being played.");
    const { value, error } = await this.finisher.ask("finish", matchOf(this.store.state));
    this.isFinishing = false;
    complain("#play-error", error);
    this.settle();
    if (value) this.store.push(value);
  }

  private async show(match: Match | undefined): Promise<void> {
    const isNewRoll = match !== undefined && isOneRollOn(match, this.match);
    this.stopTimers();
    this.engine.cancel();
    this.finisher.cancel();
    this.isFinishing = false;
    this.match = match;
    this.position = undefined;
    if (!isNewRoll) this.clear();
    if (!match) return say("#moves");
    const { value, error } = await this.engine.ask("play", match);
    await this.board.drawn;
    if (match !== this.match) return;
    complain("#play-error", error);
    if (!value) return;
    this.position = value;
    this.arrivedAt = performance.now();
    this.store.isMatchOver = this.isMatchOver(value);
    if (!isNewRoll || !element("#pieces").hasChildNodes()) this.board.setPieces(value.names);
    showFace(value.face, this.board.drawing?.colours);
    if (this.waitingRolls > 0 && !value.is_over) {
      this.waitingRolls -= 1;
      return this.advance(null);
    }
    this.waitingRolls = 0;
    this.animate(isNewRoll ? value.stops : []);
  }

  private animate(stops: Position["stops"]): void {
    let delay = 0;
    for (const { player, square, is_slide } of stops) {
      const duration = is_slide ? SLIDE_MS : STEP_MS;
      this.after(delay, () => this.board.movePiece(player, square, duration));
      delay += duration;
    }
    this.after(delay, () => this.settle());
  }

  private after(delay: number, act: () => void): void {
    this.timers.push(window.setTimeout(act, delay));
  }

  private stopTimers(): void {
    for (const timer of this.timers.splice(0)) clearTimeout(timer);
  }

  private clear(): void {
    this.waitingRolls = 0;
    this.odds.clear();
    this.board.setPieces([]);
    element("#banner").hidden = true;
    for (const place of ["#standing", "#log", "#score"]) say(place);
  }

  private isMatchOver({ is_over }: Position): boolean {
    return is_over && this.store.state.winners.length + 1 >= this.store.state.games;
  }

  /** Ends any animation, and shows the position at rest. */
  private settle(): void {
    const { position, match } = this;
    if (!position || !match) return;
    const { squares, standing, log, result } = position;
    const banner = coloured(element("#banner"), result?.player ?? null);
    this.stopTimers();
    for (const [player, square] of squares.entries()) this.board.movePiece(player, square);
    banner.hidden = !result;
    banner.textContent = result?.text ?? "";
    say("#standing", [...log.slice(-1), standing].join(" "));
    say("#score", position.score);
    element("#log").replaceChildren(...log.toReversed().map((line) => made("li", line)));
    element("#finish").ariaDisabled = `${this.isMatchOver(position)}`;
    void this.odds.show({ ...match, choices: match.choices.slice(0, log.length) });
    this.offer(position);
  }

  /** Makes the next roll with this choice, or begins the next game if this one is over. */
  private advance(choice: number | null): void {
    const { position, store } = this;
    this.settle();
    if (!position) this.waitingRolls += 1;
    else if (this.isMatchOver(position)) this.restart();
    else if (position.is_over)
      store.note({ winners: [...store.state.winners, position.winner], choices: [] });
    else store.note({ choices: [...store.state.choices, choice] });
  }

  private buttonsFor(position: Position): HTMLButtonElement[] {
    const { names, player, choices, is_over } = position;
    const { people } = this.store.state;
    const choose = (text: string, choice: number | null): HTMLButtonElement =>
      button(text, () => this.position === position && this.advance(choice));
    if (this.isMatchOver(position)) return [choose("Play again", null)];
    if (people === 0) return [button(this.isWatching ? "Pause" : "Watch", () => this.toggleWatching())];
    if (is_over) return [choose("Next game", null)];
    if (player < people && choices.length > 1) {
      return [...new Set(choices)].map((choice) => choose(`Play ${choice}`, choices.indexOf(choice)));
    }
    return [button(`Roll for ${names[player]} (space)`, () => this.advance(null))];
  }

  private offer(position: Position): void {
    const { people } = this.store.state;
    const moves = element("#moves");
    const hadFocus = moves.contains(document.activeElement);
    if (this.isMatchOver(position)) this.isWatching = false;
    const buttons = this.buttonsFor(position);
    for (const node of buttons) node.className = "main";
    moves.replaceChildren(...buttons);
    if (hadFocus) buttons[0]?.focus();

    const isComputerNext = people === 0 ? this.isWatching : position.player >= people && !position.is_over;
    const pause = position.is_over ? PAUSE_BETWEEN_GAMES_MS : COMPUTER_PAUSE_MS;
    if (isComputerNext && !this.isFinishing) this.after(pause, () => this.advance(null));
  }

  private toggleWatching(): void {
    this.isWatching = !this.isWatching;
    this.settle();
  }
}
