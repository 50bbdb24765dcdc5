//! The board, with each square shaded by a value.

use std::collections::BTreeMap;

use super::board::Layout;
use super::canvas::{Anchor, Canvas, Caption, LABEL_SIZE, point};
use super::colours::{GREY, WHITE, shade, shades};
use crate::game::Board;
use crate::report::findings::charts::Shading;

/// The darkest shade, which still shows what is drawn on it.
const DARKEST: f64 = 0.6;
const JUMP_OPACITY: f64 = 0.7;
const INFINITE: &str = "#9a9a9a";

pub(super) fn draw(caption: &Caption, heading: &str, board: &Board, shading: &Shading) -> String {
    let mut colours: BTreeMap<u32, String> = BTreeMap::new();
    for (square, level) in &shading.levels {
        let colour = level.map_or(INFINITE.into(), |level| shade(DARKEST * level));
        colours.insert(*square, colour);
    }

    let layout = Layout::of(board);
    let mut canvas = Canvas::new(caption, heading, &["certified"], layout.page_height());
    layout.draw(&mut canvas, JUMP_OPACITY, &|square| {
        colours.get(&square).map_or(WHITE, String::as_str)
    });
    if let Some(labels) = &shading.labels {
        canvas.colour_bar(
            point(410.0, layout.legend_y() - 10.0),
            250.0,
            &shades(25, DARKEST),
            labels,
        );
    }
    let mut key = String::from("white: no turn begins there");
    if shading.levels.iter().any(|(_, level)| level.is_none()) {
        key += "; grey: infinite";
    }
    canvas.text(point(535.0, layout.legend_y() + 36.0), LABEL_SIZE, Anchor::Middle, GREY, &key);
    canvas.finish()
}
