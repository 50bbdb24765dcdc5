// The board and its editor. Two presses, or one drag, add a jump or move one of its ends.
import { complain, element, elements, made, say } from "./dom";
import { Grid, jumpShape } from "./drawing";
import { propose, withJumps } from "./edits";
import type { Game } from "./protocol";
import { gameOf, type Store } from "./state";

/** A board with more squares than this is not drawn, since they would be too small to press. */
const MOST_SQUARES = 900;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

type Jump = [from: number, to: number];

function jumpsOf(game: Game): Jump[] {
  return Object.entries(game.jumps).map(([from, to]) => [Number(from), to]);
}

function named([from, to]: Jump): string {
  return `${from < to ? "ladder" : "snake"} from ${from} to ${to}`;
}

function coloursOf(game: Game, square: number): string[] {
  const colours = Object.entries(game.colours ?? {}).filter(([, squares]) => squares.includes(square));
  return colours.map(([name]) => name);
}

/** The labels for a square's effects and colours. Jumps are not included. */
function marksOf(game: Game, square: number): string[] {
  const marks = [
    game.miss?.[square] && "miss",
    game.again?.includes(square) && "again",
    game.hold?.[square] && "hold",
  ];
  return [...marks.filter((mark) => typeof mark === "string"), ...coloursOf(game, square)] as string[];
}

export class BoardEditor {
  grid = new Grid(1);
  private game: Game;
  /** The selected square, which the next press joins to another. */
  private chosen: number | undefined;
  private focused = 1;
  private dragged: number | undefined;
  private readonly squares = element("#squares");

  constructor(private readonly store: Store) {
    this.game = gameOf(store.state);
    this.listen();
    store.watch((state, before) => {
      element<HTMLButtonElement>("#undo").disabled = store.done.length === 0;
      element<HTMLButtonElement>("#redo").disabled = store.undone.length === 0;
      if (state.file !== before?.file) this.draw(gameOf(state));
    });
  }

  private listen(): void {
    const squareOf = (event: Event): number | undefined => {
      const square = (event.target as Element).closest<HTMLElement>("[data-square]")?.dataset.square;
      return square === undefined ? undefined : Number(square);
    };
    this.squares.addEventListener("click", (event) => this.press(squareOf(event)));
    this.squares.addEventListener("mousedown", (event) => {
      this.dragged = squareOf(event);
    });
    this.squares.addEventListener("mouseup", (event) => {
      const [from, to] = [this.dragged, squareOf(event)];
      this.dragged = undefined;
      if (from !== undefined && to !== undefined && from !== to) this.join(from, to);
    });
    this.squares.addEventListener("keydown", (event) => this.key(event));
    element("#remove").addEventListener("click", () => this.remove(this.chosen));
    element("#undo").addEventListener("click", () => this.store.undo());
    element("#redo").addEventListener("click", () => this.store.redo());
  }

  private key(event: KeyboardEvent): void {
    const square = Number((event.target as HTMLElement).dataset.square);
    const step = ARROWS[event.key];
    if (step) {
      const [column, row] = this.grid.cell(square);
      this.focus(this.grid.squareAt([column + step[0], row + step[1]]) ?? square);
    } else if (event.key === "Delete" || event.key === "Backspace") {
      this.remove(this.chosen ?? square);
    } else if (event.key === "Escape") {
      this.choose(undefined);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** The jump that begins on a square, or else one that ends there. */
  private jumpAt(square: number | undefined): Jump | undefined {
    const jumps = jumpsOf(this.game);
    return jumps.find(([from]) => from === square) ?? jumps.find(([, to]) => to === square);
  }

  private press(square: number | undefined): void {
    if (square === undefined) return;
    this.focus(square);
    if (this.chosen === undefined) this.choose(square);
    else if (this.chosen === square) this.choose(undefined);
    else this.join(this.chosen, square);
  }

  /**
   * If a jump begins or ends on `first`, moves that end to `second`. Otherwise adds a jump between the two.
   */
  private join(first: number, second: number): void {
    const old = this.jumpAt(first);
    const [from, to]: Jump = old ? (old[0] === first ? [second, old[1]] : [old[0], second]) : [first, second];
    const kept = jumpsOf(this.game).filter(([start]) => start !== old?.[0]);
    this.choose(undefined);
    // The jumps are sent as a list, not an object, so that the library can detect two jumps from one square.
    void propose(this.store, withJumps(this.game, [...kept, [from, to]]), "#board-error");
  }

  private remove(square: number | undefined): void {
    const jump = this.jumpAt(square);
    if (!jump) return;
    const kept = jumpsOf(this.game).filter(([from]) => from !== jump[0]);
    this.focus(square ?? this.focused);
    void propose(this.store, withJumps(this.game, Object.fromEntries(kept)), "#board-error");
  }

  private focus(square: number): void {
    this.focused = square;
    for (const node of elements("[data-square]")) {
      node.tabIndex = node.dataset.square === `${square}` ? 0 : -1;
      if (node.tabIndex === 0) node.focus({ preventScroll: true });
    }
  }

  private choose(square: number | undefined): void {
    this.chosen = square;
    const jump = this.jumpAt(square);
    for (const node of elements("[data-square]")) node.ariaPressed = `${node.dataset.square === `${square}`}`;
    for (const node of elements<SVGElement>("#jumps [data-from]"))
      node.classList.toggle("chosen", node.dataset.from === `${jump?.[0]}`);
    element("#remove").hidden = !jump;
    if (jump) say("#hint", `The ${named(jump)}. Press a square to move this end there.`);
    else if (square !== undefined)
      say("#hint", `From ${square}: press a higher square for a ladder, or a lower one for a snake.`);
    else
      say("#hint", "Press two squares to join them, or the end of a snake or ladder to move or remove it.");
  }

  private draw(game: Game): void {
    const hadFocus = this.squares.contains(document.activeElement);
    this.game = game;
    this.grid = new Grid(Number(game.last ?? game.goal));
    const isDrawn = this.grid.last <= MOST_SQUARES;
    const jumps = isDrawn ? jumpsOf(game) : [];
    this.focused = Math.min(this.focused, this.grid.last);
    this.squares.style.setProperty("--columns", `${this.grid.columns}`);
    this.squares.replaceChildren(
      ...Array.from({ length: isDrawn ? this.grid.last + 1 : 0 }, (_, square) => this.square(square, jumps)),
    );

    const picture = element<SVGElement>("#jumps");
    picture.setAttribute("viewBox", `0 0 ${this.grid.columns} ${this.grid.rows}`);
    picture.replaceChildren();
    for (const [from, to] of jumps) {
      picture.appendChild(jumpShape(this.grid, from, to)).dataset.from = `${from}`;
    }
    complain("#board-error");
    this.choose(undefined);
    if (!isDrawn)
      say(
        "#hint",
        `A board of over ${MOST_SQUARES} squares is not drawn here. It can be typed or opened under Boards.`,
      );
    if (hadFocus) this.focus(this.focused);
  }

  private square(square: number, jumps: Jump[]): HTMLElement {
    const marks = marksOf(this.game, square);
    const role = square === this.game.goal ? ["goal"] : square === this.game.start ? ["start"] : [];
    const node = made("button", made("span", `${square}`), made("i", [...role, ...marks][0] ?? ""));
    const [column, row] = this.grid.cell(square);
    node.type = "button";
    node.className = square % 2 === 0 ? "even" : "";
    const colour = coloursOf(this.game, square).find((name) => CSS.supports("color", name));
    if (colour) node.style.background = `color-mix(in srgb, ${colour} 25%, var(--ground))`;
    node.dataset.square = `${square}`;
    node.tabIndex = square === this.focused ? 0 : -1;
    node.style.gridArea = `${row + 1} / ${column + 1}`;
    node.ariaLabel = [
      `Square ${square}`,
      ...role,
      ...marks,
      ...jumps.filter((jump) => jump.includes(square)).map(named),
    ].join(", ");
    return node;
  }
}
