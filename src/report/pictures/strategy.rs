//! The board, with the optimal choice on each square.

use std::collections::BTreeMap;

use super::board::Layout;
use super::canvas::cut_to;
use super::canvas::{Anchor, Canvas, Caption, point};
use super::colours::{WHITE, named};
use crate::game::{Die, Game};
use crate::questions::Choice;

const JUMP_OPACITY: f64 = 0.45;
/// The most dice that the legend has room for.
const MOST_LISTED: usize = 8;

pub fn draw(caption: &Caption, game: &Game, choices: &[(u32, Choice)]) -> String {
    let dice = game.rules().dice();
    let are_short = dice.iter().all(|die| die.notation().is_some());
    let label =
        |index: usize| if are_short { dice[index].to_string() } else { format!("#{}", index + 1) };
    let faces: Vec<_> = game.mechanics().faces().collect();
    let mut marks = BTreeMap::new();
    for (square, choice) in choices {
        let mark = match choice {
            Choice::Die(index) => (*index, label(*index)),
            Choice::Faces(ranked) => {
                (faces.partition_point(|&face| face < ranked[0]), ranked[0].to_string())
            }
        };
        marks.insert(*square, mark);
    }

    let layout = Layout::of(game.board());
    let heading = if dice.len() > 1 {
        "The best die on each square"
    } else {
        "The face to play on each square, if it is thrown"
    };
    let mut canvas = Canvas::new(caption, heading, &["proved to be fastest"], layout.page_height());
    layout.draw(&mut canvas, JUMP_OPACITY, &|square| {
        marks.get(&square).map_or(WHITE, |&(number, _)| named("", number))
    });
    for (&square, (_, text)) in &marks {
        layout.mark(&mut canvas, square, text);
    }
    for (index, die) in dice
        .iter()
        .map(Die::to_string)
        .enumerate()
        .take(if are_short || dice.len() == 1 { 0 } else { MOST_LISTED })
    {
        let at = point(
            370.0 + 170.0 * (index / 4) as f64,
            layout.legend_y() - 6.0 + 15.0 * (index % 4) as f64,
        );
        canvas.rect(at.moved(0.0, -10.0), 12.0, 12.0, named("", index));
        canvas.label(
            at.moved(18.0, 0.0),
            Anchor::Start,
            &format!("{}  {}", label(index), cut_to(&die, 20)),
        );
    }
    canvas.finish()
}
