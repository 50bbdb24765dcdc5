// The board's editor. Two presses or one drag always draw a new jump. Moving or removing a jump has its own button.
import { type BoardView, type Jump, jumpsOf, kindOf, named } from "./board";
import { button, complain, element, elements, say, sentence } from "./dom";
import { propose } from "./edits";
import type { Point } from "./protocol";
import { gameOf, isSameGame, type Store } from "./state";

const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const INSTRUCTIONS = matchMedia("(pointer: coarse)").matches
  ? "Tap two squares to draw a snake or a ladder. Tap the end of one to move or remove it."
  : "Drag from one square to another, or press both, to draw a snake or a ladder. Press the end of one to move or remove it.";

function squareOf(event: Event): number | undefined {
  const node = event.target instanceof Element ? event.target.closest<HTMLElement>("[data-square]") : null;
  return node ? Number(node.dataset.square) : undefined;
}

export class Editor {
  /** The selected square, which the next press joins to another. */
  private chosen: number | undefined;
  /** The jump whose end on the selected square the next press moves. */
  private moving: Jump | undefined;
  /** The square on which the pointer went down, until it is released. */
  private dragged: number | undefined;

  constructor(
    private readonly store: Store,
    private readonly board: BoardView,
  ) {
    this.listen();
    store.watch(async (state, before) => {
      // A button that is really disabled would lose the keyboard's focus.
      element("#undo").ariaDisabled = `${state.depth === 0 && !state.isHeld}`;
      element("#redo").ariaDisabled = `${!state.canRedo}`;
      if (isSameGame(state, before) && state.view === before?.view) return;
      this.choose(undefined);
      const error = await board.drawn;
      if (error) say("#hint", sentence(error));
    });
  }

  private listen(): void {
    const squares = element("#squares");
    squares.addEventListener("click", (event) => this.press(squareOf(event)));
    squares.addEventListener("keydown", (event) => this.key(event));
    squares.addEventListener("focusin", (event) => this.preview(squareOf(event)));
    squares.addEventListener("pointerover", (event) => this.preview(squareOf(event)));
    squares.addEventListener("pointerleave", () => this.preview(undefined));
    squares.addEventListener("pointerdown", (event) => {
      // A finger scrolls the page, so it draws with two taps.
      if (event.button === 0 && event.pointerType !== "touch") this.dragged = squareOf(event);
    });
    addEventListener("pointerup", (event) => this.release(squareOf(event)));
    addEventListener("pointercancel", () => this.release(undefined));
    element("#undo").addEventListener("click", () => this.store.undo());
    element("#redo").addEventListener("click", () => this.store.redo());
  }

  private get isActive(): boolean {
    return this.store.state.view !== "play";
  }

  private key(event: KeyboardEvent): void {
    const square = squareOf(event) ?? 0;
    const step = ARROWS[event.key];
    const [jump] = this.jumpsAt(this.chosen ?? square);
    if (step) this.board.makeTabStop(this.board.neighbour(square, step) ?? square)?.focus();
    else if (event.key === "Escape") this.choose(undefined);
    else if (jump && this.isActive && ["Delete", "Backspace"].includes(event.key)) this.replace(jump);
    else return;
    event.preventDefault();
  }

  /** The jump that begins on a square, followed by those that end there. */
  private jumpsAt(square: number | undefined): Jump[] {
    const jumps = jumpsOf(gameOf(this.store.state));
    return [...jumps.filter(([from]) => from === square), ...jumps.filter(([, to]) => to === square)];
  }

  private press(square: number | undefined): void {
    if (square === undefined || !this.isActive) return;
    this.board.makeTabStop(square);
    if (this.chosen === undefined) this.choose(square);
    else if (this.chosen === square) this.choose(undefined);
    else this.replace(this.moving, this.planned(this.chosen, square));
  }

  private release(square: number | undefined): void {
    const first = this.dragged;
    this.dragged = undefined;
    if (first === undefined || first === square) return;
    if (square === undefined) this.preview(undefined);
    else this.replace(first === this.chosen ? this.moving : undefined, this.planned(first, square));
  }

  /** The jump that results from joining two squares. */
  private planned(first: number, second: number): Jump {
    if (!this.moving || first !== this.chosen) return [first, second];
    const [from, to] = this.moving;
    return from === first ? [second, to] : [from, second];
  }

  /** Removes the jump `old` and adds the jump `added`, where each is given. */
  private replace(old: Jump | undefined, added?: Jump): void {
    this.choose(undefined);
    // The jumps are sent as a list, not an object, so that the library can detect two jumps from one square.
    void propose(this.store, "#board-error", (game) => {
      const jumps = jumpsOf(game).filter(([from]) => from !== old?.[0]);
      if (added) jumps.push(added);
      return { ...game, jumps: jumps.length > 0 ? jumps : {} };
    });
  }

  /** Shows the jump that a press or a release on this square would make. */
  private preview(square: number | undefined): void {
    const first = this.dragged ?? this.chosen;
    const line = element("#preview");
    const isShown = first !== undefined && square !== undefined && first !== square;
    if (!isShown && !line.classList.contains("shown")) return;
    line.classList.toggle("shown", isShown);
    if (!isShown) {
      say("#hint", this.instructions());
      return;
    }
    const jump = this.planned(first, square);
    const [x1, y1] = this.board.anchor(jump[0]);
    const [x2, y2] = this.board.anchor(jump[1]);
    for (const [name, value] of Object.entries({ x1, y1, x2, y2 })) line.setAttribute(name, `${value}`);
    const isMoved = this.moving && first === this.chosen;
    complain("#board-error");
    say("#hint", `${isMoved ? "It will become a" : "This draws a new"} ${named(jump)}.`);
  }

  private instructions(): string {
    if (this.chosen === undefined) return INSTRUCTIONS;
    if (this.moving) return `Press the square to which this end of the ${named(this.moving)} should move.`;
    return `Square ${this.chosen} is selected. Press a higher square for a new ladder, or a lower one for a new snake.`;
  }

  private choose(square: number | undefined, moving?: Jump): void {
    this.chosen = square;
    this.moving = moving;
    const jumps = moving ? [moving] : this.jumpsAt(square);
    const starts = jumps.map(([from]) => `${from}`);
    const actions = element("#jump-actions");
    const hadFocus = actions.contains(document.activeElement);
    for (const node of elements("[data-square]")) node.ariaPressed = `${node.dataset.square === `${square}`}`;
    for (const node of elements("#jumps > g"))
      node.classList.toggle("chosen", starts.includes(node.dataset.from ?? ""));
    actions.replaceChildren(...jumps.flatMap((jump) => this.actionsFor(jump, jumps.length > 1)));
    if (hadFocus) element("[data-square][tabindex='0']").focus();
    element("#preview").classList.remove("shown");
    complain("#board-error");
    say("#hint", this.instructions());
  }

  private actionsFor(jump: Jump, isOneOfSeveral: boolean): HTMLElement[] {
    if (this.moving) return [button("Cancel", () => this.choose(undefined))];
    const name = isOneOfSeveral ? `${jump[0]} to ${jump[1]}` : kindOf(jump);
    return [
      button(isOneOfSeveral ? `Move ${name}` : "Move this end", () => this.choose(this.chosen, jump)),
      button(`Remove ${name}`, () => this.replace(jump)),
    ];
  }
}
