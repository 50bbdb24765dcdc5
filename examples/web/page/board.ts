// Shows the board and the pieces on it. The library supplies the position of each square and the shape of each jump.
import { coloured, element, elements, made, renew, shape } from "./dom";
import { Engine } from "./engine";
import type { Drawing, Game, Point } from "./protocol";
import { gameOf, type Store } from "./state";

export type Jump = [from: number, to: number];

/** The offset of each player's piece from a square's anchor, which keeps pieces on one square apart. */
const PIECE_OFFSETS: Point[] = [
  [-12, -8],
  [12, 6],
  [12, -14],
  [-12, 12],
];
/** The difference in hue between snakes on neighbouring squares. It is the golden angle, so hues seldom repeat. */
const HUE_STEP = 137.5;

export function jumpsOf(game: Game): Jump[] {
  return Object.entries(game.jumps).map(([from, to]) => [Number(from), to]);
}

export function kindOf([from, to]: Jump): string {
  return from < to ? "ladder" : "snake";
}

export function named(jump: Jump): string {
  return `${kindOf(jump)} from ${jump[0]} to ${jump[1]}`;
}

/** The words for a square's role and effects. */
function marksOf(game: Game, square: number): string[] {
  const marks = {
    goal: square === game.goal,
    start: square === game.start,
    miss: game.miss?.[square],
    again: game.again?.includes(square),
    hold: game.hold?.[square],
  };
  return Object.entries(marks).flatMap(([word, applies]) => (applies ? [word] : []));
}

function squareNode(game: Game, drawing: Drawing, square: number, jumps: Jump[]): HTMLElement {
  const marks = marksOf(game, square);
  const colours = Object.keys(drawing.colours).filter((name) => game.colours?.[name]?.includes(square));
  const ends = jumps.filter((jump) => jump.includes(square)).map(named);
  const { column = 0, row = 0 } = drawing.squares[square] ?? {};
  const node = made("button", made("span", `${square}`), made("i", marks[0] ?? ""));
  node.type = "button";
  node.tabIndex = -1;
  node.ariaPressed = "false";
  node.dataset.square = `${square}`;
  node.ariaLabel = [`Square ${square}`, ...marks, ...colours, ...ends].join(", ");
  node.style.gridArea = `${row + 1} / ${column + 1}`;
  node.classList.toggle("even", square % 2 === 0);
  node.classList.toggle("goal", square === game.goal);
  if (colours[0]) {
    node.classList.add("coloured");
    node.style.setProperty("--colour", drawing.colours[colours[0]] ?? null);
  }
  return node;
}

function jumpNode({ from, to, svg }: Drawing["jumps"][number]): SVGElement {
  const node = shape("g", { class: kindOf([from, to]), "data-from": from });
  node.style.setProperty("--hue", `${from * HUE_STEP}`);
  // The library builds this markup from numbers alone.
  node.innerHTML = svg;
  return node;
}

export class BoardView {
  /** The geometry of the board that is shown. There is none if the board is too large to draw. */
  drawing: Drawing | undefined;
  /** Settles once the current board has been drawn, with the reason if it could not be. */
  drawn: Promise<string | undefined> = Promise.resolve(undefined);
  private readonly engine = new Engine();

  constructor(store: Store) {
    store.watch((state, before) => {
      if (state.file !== before?.file) this.drawn = this.draw(state.file, gameOf(state));
    });
  }

  private async draw(file: string, game: Game): Promise<string | undefined> {
    const { value: drawing, error } = await this.engine.ask("draw", { file });
    const { columns = 1, rows = 1, side = 1, squares = [], jumps = [] } = drawing ?? {};
    const all = jumpsOf(game);
    const focused = element("#squares").querySelector<HTMLElement>(":focus")?.dataset.square;
    this.drawing = drawing;
    element("#board").style.setProperty("--columns", `${columns}`);
    element("#board").style.setProperty("--rows", `${rows}`);
    element("#overlay").setAttribute("viewBox", `0 0 ${columns * side} ${rows * side}`);
    renew(
      element("#squares"),
      drawing ? squares.map((_, square) => squareNode(game, drawing, square, all)) : [],
    );
    renew(element("#jumps"), jumps.map(jumpNode));
    const tabStop = this.makeTabStop(Math.min(Number(focused ?? 1), squares.length - 1));
    if (focused !== undefined) tabStop?.focus({ preventScroll: true });
    return error;
  }

  /** Makes a square the one that the Tab key reaches, and returns it. */
  makeTabStop(square: number): HTMLElement | undefined {
    const nodes = elements("[data-square]");
    for (const [index, node] of nodes.entries()) node.tabIndex = index === square ? 0 : -1;
    return nodes[square];
  }

  anchor(square: number): Point {
    return this.drawing?.squares[square]?.anchor ?? [0, 0];
  }

  /** The square that lies this many columns to the right and rows below another, if there is one. */
  neighbour(square: number, [right, down]: Point): number | undefined {
    const squares = this.drawing?.squares ?? [];
    const { column = 0, row = 0 } = squares[square] ?? {};
    const found = squares.findIndex((other) => other.column === column + right && other.row === row + down);
    return found < 0 ? undefined : found;
  }

  /** Puts one piece on the board for each name, in place of any that are there. */
  setPieces(names: string[]): void {
    const piece = (name: string, player: number): SVGElement => {
      const letter = shape("text", { y: 6 }, name.charAt(0));
      return coloured(shape("g", { class: "piece" }, shape("circle", { r: 15 }), letter), player);
    };
    element("#pieces").replaceChildren(...(this.drawing ? names.map(piece) : []));
  }

  movePiece(player: number, square: number, milliseconds = 0): void {
    const piece = elements<SVGElement>(".piece")[player];
    const [x, y] = this.anchor(square);
    const [right, down] = PIECE_OFFSETS[player] ?? [0, 0];
    piece?.setAttribute("data-on", `${square}`);
    piece?.style.setProperty("--duration", `${milliseconds}ms`);
    piece?.style.setProperty("transform", `translate(${x + right}px, ${y + down}px)`);
  }
}
