// The positions of the squares, and the SVG shapes drawn on them. The unit of length is the side of a square.
type Point = [x: number, y: number];

/** Squares run back and forth from the bottom left, and square 0 lies under square 1. */
export class Grid {
  readonly columns: number;
  readonly rows: number;

  constructor(readonly last: number) {
    this.columns = Math.max(3, Math.ceil(Math.sqrt(last)));
    this.rows = Math.ceil(last / this.columns) + 1;
  }

  /** The column and the row of a square, counted from the top left. */
  cell(square: number): Point {
    if (square === 0) return [0, this.rows - 1];
    const row = Math.floor((square - 1) / this.columns);
    const along = (square - 1) % this.columns;
    return [row % 2 === 0 ? along : this.columns - 1 - along, this.rows - 2 - row];
  }

  squareAt([column, row]: Point): number | undefined {
    const squares = Array.from({ length: this.last + 1 }, (_, square) => square);
    return squares.find((square) => `${this.cell(square)}` === `${[column, row]}`);
  }

  /**
   * The point where jumps and pieces are drawn on a square: a little below the middle, clear of the number.
   */
  anchor(square: number): Point {
    const [x, y] = this.cell(square);
    return [x + 0.52, y + 0.6];
  }
}

function shape(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElement {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, `${value}`);
  node.append(...children);
  return node;
}

/** The shape of a snake or a ladder. It is drawn along the x axis, and then rotated into place. */
export function jumpShape(grid: Grid, from: number, to: number): SVGElement {
  const [x, y] = grid.anchor(from);
  const [farX, farY] = grid.anchor(to);
  const length = Math.hypot(farX - x, farY - y);
  const transform = `translate(${x} ${y}) rotate(${(Math.atan2(farY - y, farX - x) * 180) / Math.PI})`;
  if (from < to) {
    const spaces = Math.max(3, Math.round(length / 0.28));
    const rungs = Array.from(
      { length: spaces - 1 },
      (_, rung) => `M${((rung + 1) * length) / spaces} -.11v.22`,
    );
    return shape(
      "g",
      { class: "ladder", transform },
      shape("path", { d: `M0 -.11H${length}M0 .11H${length}${rungs.join("")}` }),
    );
  }
  const bends = Math.max(2, Math.round(length / 0.8));
  const bend = length / bends;
  const body = shape("path", { d: `M0 0q${bend / 2} .3 ${bend} 0${`t${bend} 0`.repeat(bends - 1)}` });
  return shape("g", { class: "snake", transform }, body, shape("circle", { r: 0.09 }));
}

export function pieceShape(name: string): SVGElement {
  return shape(
    "g",
    { class: `piece ${name.toLowerCase()}` },
    shape("circle", { r: 0.27 }),
    shape("text", { y: 0.11 }, name.charAt(0)),
  );
}
