// The page's state. It is stored in the browser's history and, as far as it fits, in the link.
import type { Fields } from "./dom";
import type { Game, Setting } from "./protocol";

export const VIEWS = ["rules", "boards", "design", "play", "chain"];

export interface State extends Setting {
  view: string;
  /** The game being played: its seed, the number of human players, and the choice made at each roll. */
  seed: number;
  people: number;
  choices: (number | null)[];
  /** What has been typed into forms that set no rule. */
  typed: Fields;
}

/** The longest link, since a browser may reject a longer one. The history still holds the whole state. */
const LONGEST_LINK = 500_000;
const BEST = "_";

export function gameOf(setting: Setting): Game {
  return JSON.parse(setting.file);
}

export function newSeed(): number {
  return Math.floor(Math.random() * 1_000_000);
}

function gameFields(setting: Setting): Fields {
  return { game: JSON.stringify(gameOf(setting)), players: `${setting.players}` };
}

/** Whether the field of this name is part of a view, and is not marked as a draft. */
function isShared(name: string, view: string): boolean {
  const field = document.querySelector(`[name="${CSS.escape(name)}"]:not([data-draft])`);
  return field?.closest(`[data-views~="${view}"]`) != null;
}

function fragment(fields: Fields): string | undefined {
  const text = `#${new URLSearchParams(fields)}`;
  return text.length > LONGEST_LINK ? undefined : text;
}

/**
 * The link for a state. It holds the subject of the current view: the game or the pasted chain, never both.
 */
function linkTo(state: State): string {
  const isOfGame = state.view !== "chain";
  const fields: Fields = { ...(isOfGame ? gameFields(state) : {}), view: state.view };
  if (state.view === "play" || (isOfGame && state.choices.length > 0)) {
    fields.seed = `${state.seed}`;
    fields.people = `${state.people}`;
    fields.rolls = state.choices.map((choice) => choice ?? BEST).join(".");
  }
  for (const [name, value] of Object.entries(state.typed)) {
    if (isShared(name, state.view)) fields[`-${name}`] = value;
  }
  return fragment(fields) ?? "#";
}

/** The address of a game and nothing else. There is none for a page on disk, or for a very large game. */
export function addressOf(setting: Setting): string | undefined {
  const game = fragment(gameFields(setting));
  if (game === undefined || !location.protocol.startsWith("http")) return undefined;
  return `${location.origin}${location.pathname}${game}`;
}

/** The state stored in the current address. Its game file is unchecked, and is empty if there is none. */
export function recalled(): State {
  if (history.state) return history.state;
  const link = new URLSearchParams(location.hash.slice(1));
  const whole = (text: string | null): number | null => (/^\d{1,15}$/.test(text ?? "") ? Number(text) : null);
  const typed = [...link]
    .filter(([name]) => name.startsWith("-"))
    .map(([name, value]) => [name.slice(1), value]);
  return {
    file: link.get("game") ?? "",
    players: whole(link.get("players")) ?? 2,
    view: VIEWS.find((view) => view === link.get("view")) ?? "rules",
    seed: whole(link.get("seed")) ?? newSeed(),
    people: Math.min(whole(link.get("people")) ?? 1, 2),
    choices: (link.get("rolls") ?? "").split(".").filter(Boolean).map(whole),
    typed: Object.fromEntries(typed),
  };
}

type Listener = (state: State, before: State | undefined) => void;

export class Store {
  private readonly listeners: Listener[] = [];
  readonly undone: Setting[] = [];
  readonly done: Setting[] = [];

  constructor(public state: State) {}

  /** Adds a listener for changes, and calls it at once with the current state. */
  watch(listener: Listener): void {
    this.listeners.push(listener);
    listener(this.state, undefined);
  }

  /** Switches to a state that the history already has, and tells the listeners. */
  restore(state: State): void {
    const before = this.state;
    this.state = state;
    for (const listener of this.listeners) listener(state, before);
  }

  /** Changes the state without adding an entry to the history. */
  note(change: Partial<State>): void {
    const state = { ...this.state, ...change };
    history.replaceState(state, "", linkTo(state));
    this.restore(state);
  }

  /**
   * Switches to another game, in a way that can be undone. Its file must have been written by the library.
   */
  edit(change: Partial<Setting>): void {
    const { file, players } = { ...this.state, ...change };
    if (isSameGame({ file, players }, this.state)) return;
    this.undone.length = 0;
    this.step({ file, players }, this.done);
  }

  undo(): void {
    this.step(this.done.pop(), this.undone);
  }

  redo(): void {
    this.step(this.undone.pop(), this.done);
  }

  private step(next: Setting | undefined, behind: Setting[]): void {
    if (!next) return;
    behind.push(settingOf(this.state));
    const state = { ...this.state, ...next, choices: [] };
    history.pushState(state, "", linkTo(state));
    this.restore(state);
  }
}

export function settingOf({ file, players }: Setting): Setting {
  return { file, players };
}

export function isSameGame(setting: Setting, other: Setting | undefined): boolean {
  return setting.file === other?.file && setting.players === other.players;
}
