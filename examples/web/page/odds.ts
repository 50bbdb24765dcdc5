// Each player's probability of winning: now, as a bar and a sentence, and through the game, as a plot.
import { coloured, element, elements, made, say, sentence, shape } from "./dom";
import { Engine } from "./engine";
import type { Match, Odds, Reply } from "./protocol";

/** The plot has room for at least this many rolls, so that it does not stretch much at first. */
const FEWEST_ROLLS = 30;
/** The plot covers only this many of the latest rolls. */
const MOST_ROLLS = 500;
/** The width and the height of the plot, in its own units. */
const SIZE = 100;

export class OddsPanel {
  private readonly engine = new Engine();
  private match: Match | undefined;
  /** The odds after each number of rolls, where they have been computed. */
  private known: (Reply<Odds> | undefined)[] = [];
  private isWorking = false;

  clear(): void {
    this.engine.cancel();
    this.known = [];
    this.isWorking = false;
    for (const place of ["#odds", "#odds-words", "#odds-plot"]) say(place);
  }

  /** Shows the odds of a game, which must continue the game that was last shown unless the panel was cleared. */
  async show(match: Match): Promise<void> {
    this.match = match;
    say("#odds-words");
    if (this.isWorking) return;
    this.isWorking = true;
    for (let rolls = this.missing(); rolls !== undefined; rolls = this.missing()) {
      const choices = this.match.choices.slice(0, rolls);
      this.known[rolls] = await this.engine.ask("odds", { ...this.match, choices });
      this.draw(this.match);
    }
    this.draw(this.match);
    this.isWorking = false;
  }

  /** The numbers of rolls that the plot covers. */
  private span(): number[] {
    const last = this.match?.choices.length ?? 0;
    const first = Math.max(last - MOST_ROLLS, 0);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  }

  /** The latest number of rolls whose odds are still to be computed. Nothing before a refusal is tried. */
  private missing(): number | undefined {
    const rolls = this.span().findLast((rolls) => !this.known[rolls]?.value);
    return rolls !== undefined && this.known[rolls] === undefined ? rolls : undefined;
  }

  private draw({ choices, pieces }: Match): void {
    const now = this.known[choices.length];
    const players = Array.from({ length: pieces }, (_, player) => player);
    if (now) {
      const words = now.value ? now.value.words : sentence(now.error);
      if (element("#odds-words").textContent !== words) say("#odds-words", words);
      if (elements("#odds i").length === 0)
        element("#odds").append(...players.map((player) => coloured(made("i"), player)));
      for (const [player, bar] of elements("#odds i").entries())
        bar.style.width = `calc(100% * ${now.value?.shares[player] ?? 0})`;
    }

    const span = this.span();
    const step = SIZE / Math.max(span.length - 1, FEWEST_ROLLS);
    const points = span.flatMap((rolls, index) => {
      const odds = this.known[rolls]?.value;
      return odds ? [{ x: index * step, rolls, odds }] : [];
    });
    const line = (player: number): SVGElement => {
      const path = points.map(({ x, odds }) => `${x},${SIZE * (1 - Number(odds.shares[player]))}`);
      return coloured(shape("polyline", { points: path.join(" ") }), player);
    };
    const strips = points.map(({ x, rolls, odds }) => {
      const when = rolls === 0 ? "At the start" : `After roll ${rolls}`;
      return shape("rect", {
        x: x - step / 2,
        width: step,
        height: SIZE,
        "data-tip": `${when}: ${odds.words}`,
      });
    });
    element("#odds-plot").replaceChildren(...players.map(line), ...strips);
  }
}
