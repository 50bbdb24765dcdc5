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

export interface Position {
  squares: number[];
  seat: number;
  choices: string[];
  log: string[];
  /** The moves that the latest roll caused, each as a player's index and the square moved to. */
  stops: [number, number][];
  chances: { words: string; share: string }[] | null;
  verdict: string | null;
}

/** For each operation, its request and its answer. */
export interface Operations {
  presets: [object, { name: string; board: Omit<Game, "rules"> }[]];
  check: [{ file: string }, Checked];
  open: [{ name: string; present: Rules }, Checked];
  design: [
    { setting: Setting; brief: { mean: string; ladders: number; snakes: number; seed: number } },
    Checked,
  ];
  headline: [{ setting: Setting; before: Setting | null }, { sentences: string[]; change: string }];
  card: [{ setting: Setting; end: string }, { first: string; mean: string }];
  cite: [{ setting: Setting; figure: string }, string];
  report: [{ setting: Setting; extras: string[] }, string];
  play: [{ setting: Setting; seed: number; choices: (number | null)[] }, Position];
  chain: [{ settings: Record<string, string | boolean> }, string];
}

export type Reply<Value> = { value: Value; error?: undefined } | { error: string; value?: undefined };
export type ToWorker = { library: WebAssembly.Module; request: object; bytes: Uint8Array };
export type FromWorker = { done: number } | { reply: Reply<unknown>; isBroken: boolean };
