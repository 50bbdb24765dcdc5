// The page's state. It is stored in the browser's history and, as far as it fits, in the link. That history is the
// only one: Undo and Redo go back and forward in it.
import type { Fields } from "./dom";
import type { Game, Match, Setting } from "./protocol";

const VIEWS = ["rules", "boards", "design", "play", "chain"];

export interface State extends Setting, Pick<Match, "seed" | "games" | "winners" | "choices"> {
  view: string;
  /** The number of pieces that people play. The computer plays the others. */
  people: number;
  /** The number of pieces in play, if a link fixed it. Otherwise it follows the number of players. */
  pieces: number | null;
  /** What has been typed into forms that set no rule. */
  typed: Fields;
  /** The number of edits that can be undone. */
  depth: number;
  canRedo: boolean;
  /** Whether the rules form holds text that is unchecked or invalid, so that no result may be shown. */
  isHeld: boolean;
}

/** The longest link, since a browser may reject a longer one. The history still holds the whole state. */
const LONGEST_LINK = 500_000;
const LONGEST_TRAVEL_MS = 1500;
const NONE = "_";
const FEWEST_PIECES = 2;
const MOST_PIECES = 4;

/** The part of the state in which no roll has been made. */
export const UNPLAYED: Partial<State> = { choices: [], winners: [], pieces: null };

export function gameOf(setting: Setting): Game {
  return JSON.parse(setting.file);
}

export function newSeed(): number {
  return Math.floor(Math.random() * 1_000_000);
}

export function settingOf({ file, players }: Setting): Setting {
  return { file, players };
}

export function isSameGame(setting: Setting, other: Setting | undefined): boolean {
  return setting.file === other?.file && setting.players === other.players;
}

/** Whether the results that were shown for the state `before` still stand. */
export function hasSameResults(state: State, before: State | undefined): boolean {
  return isSameGame(state, before) && state.isHeld === before?.isHeld;
}

export function hasRolls(state: State): boolean {
  return state.choices.length > 0 || state.winners.length > 0;
}

export function matchOf(state: State): Match {
  const { seed, games, winners, choices } = state;
  const pieces = Math.min(Math.max(state.pieces ?? state.players, FEWEST_PIECES), MOST_PIECES);
  return { setting: settingOf(state), pieces, seed, games, winners, choices };
}

function gameFields(setting: Setting): Fields {
  return { game: JSON.stringify(gameOf(setting)), players: `${setting.players}` };
}

function playFields(state: State): Fields {
  const listed = (items: (number | null)[]): string => items.map((item) => item ?? NONE).join(".");
  const match: Fields = state.games > 1 ? { games: `${state.games}`, winners: listed(state.winners) } : {};
  const pieces: Fields = hasRolls(state) ? { pieces: `${matchOf(state).pieces}` } : {};
  return {
    seed: `${state.seed}`,
    people: `${state.people}`,
    rolls: listed(state.choices),
    ...pieces,
    ...match,
  };
}

/** Whether the field of this name is part of a view, and is not marked as a draft. */
function isShared(name: string, view: string): boolean {
  const field = `[data-views~="${view}"] [name="${CSS.escape(name)}"]:not([data-draft], #rules *)`;
  return document.querySelector(field) !== null;
}

function fragment(fields: Fields): string | undefined {
  const text = `#${new URLSearchParams(fields)}`;
  return text.length > LONGEST_LINK ? undefined : text;
}

/**
 * The link for a state, unless it would be too long. It holds the subject of the current view: the game or the
 * pasted chain, never both.
 */
export function linkTo(state: State): string | undefined {
  const isOfGame = state.view !== "chain";
  const isPlayed = state.view === "play" || (isOfGame && hasRolls(state));
  const fields: Fields = {
    ...(isOfGame ? gameFields(state) : {}),
    view: state.view,
    ...(isPlayed ? playFields(state) : {}),
  };
  for (const [name, value] of Object.entries(state.typed)) {
    if (isShared(name, state.view)) fields[`-${name}`] = value;
  }
  return fragment(fields);
}

/** The link for a game and nothing else, unless it would be too long. */
export function linkToGame(setting: Setting): string | undefined {
  return fragment(gameFields(setting));
}

/** The state stored in the current address. Its game file is unchecked, and is empty if there is none. */
export function recalled(): State {
  const link = new URLSearchParams(location.hash.slice(1));
  const whole = (text: string | null): number | null => (/^\d{1,15}$/.test(text ?? "") ? Number(text) : null);
  const list = (key: string): (number | null)[] =>
    (link.get(key) ?? "").split(".").filter(Boolean).map(whole);
  const typed = [...link]
    .filter(([name]) => name.startsWith("-"))
    .map(([name, value]) => [name.slice(1), value]);
  const choices = list("rolls");
  return {
    file: link.get("game") ?? "",
    players: whole(link.get("players")) ?? 2,
    view: VIEWS.find((view) => view === link.get("view")) ?? "rules",
    seed: whole(link.get("seed")) ?? newSeed(),
    people: Math.min(whole(link.get("people")) ?? 1, MOST_PIECES),
    // In the link format, rolls belong to two pieces unless the link gives another number.
    pieces: whole(link.get("pieces")) ?? (choices.length > 0 ? FEWEST_PIECES : null),
    games: whole(link.get("games")) || 1,
    winners: list("winners"),
    choices,
    typed: Object.fromEntries(typed),
    depth: 0,
    canRedo: false,
    ...history.state,
    isHeld: false,
  };
}

type Listener = (state: State, before: State | undefined) => void;

export class Store {
  private readonly listeners: Listener[] = [];
  /** Whether the browser has yet to complete an Undo or a Redo. */
  private isTravelling = false;
  private timer: number | undefined;
  /** Whether the match in the state has been played to its end. */
  isMatchOver = false;

  constructor(public state: State) {}

  /** Adds a listener for changes, and calls it at once with the current state. */
  watch(listener: Listener): void {
    this.listeners.push(listener);
    listener(this.state, undefined);
  }

  /** Switches to a state and tells the listeners. The history is not changed. */
  restore(state: State): void {
    const before = this.state;
    this.state = state;
    for (const listener of this.listeners) listener(state, before);
  }

  /** Switches to the state at which the browser's history has arrived. */
  arrive(state: State): void {
    clearTimeout(this.timer);
    this.isTravelling = false;
    this.restore(state);
  }

  /** Changes the state without adding an entry to the history. */
  note(change: Partial<State>): void {
    if (this.isTravelling) return;
    const state = { ...this.state, ...change };
    history.replaceState(state, "", linkTo(state) ?? "#");
    this.restore(state);
  }

  /** Changes the state in a way that can be undone. */
  push(change: Partial<State>): void {
    const state = { ...this.state, ...change, depth: this.state.depth + 1, canRedo: false, isHeld: false };
    history.replaceState({ ...this.state, canRedo: true }, "");
    history.pushState(state, "", linkTo(state) ?? "#");
    this.restore(state);
  }

  hold(isHeld: boolean): void {
    if (isHeld !== this.state.isHeld) this.restore({ ...this.state, isHeld });
  }

  /** Discards an invalid rule if one has been typed, and otherwise undoes the last edit. */
  undo(): void {
    if (this.state.isHeld) this.hold(false);
    else if (this.state.depth > 0) this.travel(-1);
  }

  redo(): void {
    if (this.state.canRedo) this.travel(1);
  }

  private travel(entries: number): void {
    if (this.isTravelling) return;
    this.isTravelling = true;
    history.go(entries);
    // Browsers limit the length of the history. If the wanted entry was dropped, no `popstate` event comes.
    this.timer = window.setTimeout(() => {
      this.isTravelling = false;
      this.note(entries < 0 ? { depth: 0 } : { canRedo: false });
    }, LONGEST_TRAVEL_MS);
  }
}
