// What the page asks of the library, and what comes back. `src/request.rs` has the same requests.

/** A game file, as the library writes it. The page changes its keys, and the library checks them. */
export interface Game {
  name?: string;
  goal: number | string;
  last?: number | string | undefined;
  start: number | string;
  jumps: Record<string, number>;
  miss?: Record<string, number | string>;
  again?: (number | string)[];
  colours?: Record<string, number[]>;
  hold?: Record<string, Face[]>;
  rules: Rules;
}

export type Face = number | string;
export type Die = string | Record<string, string>;

export interface Rules {
  end: string;
  die?: Die;
  choose?: Die[];
  pick?: number | string;
  chained?: boolean;
  enter_on?: Face[];
  again_on?: Face[];
  streak?: { rolls: number | string; then: string };
  meet?: string;
}

export interface Setting {
  file: string;
  players: number;
}

export interface Checked {
  file: string;
  notes: string[];
}

export type Point = [x: number, y: number];

/** The geometry of a board, from the code that draws the board in a report. */
export interface Drawing {
  columns: number;
  rows: number;
  side: number;
  squares: { column: number; row: number; anchor: Point }[];
  jumps: { from: number; to: number; svg: string }[];
  colours: Record<string, string>;
}

/** A match in play, from which the library replays its current game. */
export interface Match {
  setting: Setting;
  pieces: number;
  seed: number;
  games: number;
  /** The winner of each earlier game, or `null` if nobody won it. */
  winners: (number | null)[];
  /** The choice made at each roll of the current game, or `null` for the best one. */
  choices: (number | null)[];
}

/** One stage in the movement of a piece. */
export interface Stop {
  player: number;
  square: number;
  is_slide: boolean;
}

/** A face of a die, or a card. */
export interface Shown {
  player: number;
  text: string;
  colour: string | null;
}

export interface Position {
  names: string[];
  squares: number[];
  player: number;
  choices: string[];
  log: string[];
  face: Shown | null;
  /** The movements that the latest roll caused. */
  stops: Stop[];
  /** A sentence that says who is to roll, or how the game ended. */
  standing: string;
  is_over: boolean;
  winner: number | null;
  /** Once the game is over, the result to announce and its winner. After the last game, it is that of the match. */
  result: { text: string; player: number | null } | null;
  /** The score of the match as a sentence, which is empty for a single game. */
  score: string;
}

export interface Odds {
  /** Each player's probability of winning, as a decimal. */
  shares: string[];
  words: string;
}

/** A setting or an optional section of a report, as the library declares it. */
export interface Control {
  name: string;
  label: string;
  help: string;
  group: string;
  kind: "switch" | "text" | "table";
  example: string;
}

export interface Catalogue {
  presets: { name: string; board: Omit<Game, "rules"> }[];
  game_controls: Control[];
  chain_controls: Control[];
}

/** A report or a certificate, with notes on any settings that had no effect. */
export interface Written {
  text: string;
  notes: string[];
}

export type Format = "html" | "certificate";

/** For each operation, its request and its answer. */
export interface Operations {
  catalogue: [object, Catalogue];
  check: [{ file: string; before?: string }, Checked];
  fit: [{ file: string }, { file: string; offer: string }];
  open: [{ name: string; present: Game }, Checked];
  draw: [{ file: string }, Drawing];
  design: [{ setting: Setting; brief: Record<string, string | number> }, Checked];
  headline: [{ setting: Setting; before: Setting | null }, { sentences: string[]; change: string }];
  card: [{ setting: Setting; end: string }, { first: string; mean: string; advice: string | null }];
  cite: [{ setting: Setting; figure: string }, string];
  certify: [{ setting: Setting }, Written];
  report: [{ setting: Setting; fields: Record<string, string> }, Written];
  chain: [{ fields: Record<string, string>; format: Format }, Written];
  play: [Match, Position];
  odds: [Match, Odds];
  finish: [Match, Pick<Match, "winners" | "choices">];
}

export type Reply<Value> = { value: Value; error?: undefined } | { error: string; value?: undefined };
export type ToWorker = { library: WebAssembly.Module; request: object; bytes: Uint8Array };
export type FromWorker = { done: number } | { reply: Reply<unknown>; isBroken: boolean };
