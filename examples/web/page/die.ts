// Shows the face of the die, or the card, that came up last.
import { coloured, element, made } from "./dom";
import type { Shown } from "./protocol";

/** For each face of an ordinary die, the cells of a 3 by 3 grid that have a pip. */
const PIPS: Record<string, number[]> = {
  1: [4],
  2: [2, 6],
  3: [2, 4, 6],
  4: [0, 2, 6, 8],
  5: [0, 2, 4, 6, 8],
  6: [0, 2, 3, 5, 6, 8],
};

function pip(cell: number): HTMLElement {
  const node = made("i");
  node.style.gridArea = `${Math.floor(cell / 3) + 1} / ${(cell % 3) + 1}`;
  return node;
}

/** `colours` gives the shade for each colour of the board. */
export function showFace(face: Shown | null, colours: Record<string, string> = {}): void {
  const text = face?.text ?? "?";
  const pips = PIPS[text]?.map(pip);
  const node = coloured(made("div", ...(pips ?? [text])), face?.player ?? null);
  node.dataset.face = text;
  node.classList.toggle("pips", pips !== undefined);
  node.classList.toggle("number", text.length <= 3);
  node.style.setProperty("--face", colours[face?.colour ?? ""] ?? null);
  element("#die").replaceChildren(node);
}
