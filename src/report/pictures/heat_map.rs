//! The board, with each square shaded by a value.

use std::collections::BTreeMap;

use super::board::Layout;
use super::canvas::{Anchor, Canvas, Caption, LABEL_SIZE, point};
use super::colours::{GREY, WHITE, shade, shades};
use crate::budget::Meter;
use crate::error::Result;
use crate::figure::Figure;
use crate::game::Board;
use crate::sorting::Arrange;

/// The darkest shade that is used. Anything drawn on it is still legible.
const DARKEST: f64 = 0.6;
const JUMP_OPACITY: f64 = 0.7;
const INFINITE: &str = "#9a9a9a";

pub fn draw(caption: &Caption, heading: &str, board: &Board, shading: &Shading) -> String {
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
    for &(square, value) in &shading.values {
        let value = value.map_or("infinite".into(), |value| format!("about {}", rounded(value)));
        layout.draw_tip(&mut canvas, square, &format!("Square {square}: {value}"));
    }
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

/// A value to two decimal places, or to three digits if it is so large that a float has no such places.
fn rounded(value: f64) -> String {
    const LARGE: f64 = 1e7;
    if value < LARGE { format!("{value:.2}") } else { format!("{value:.2e}") }
}

pub struct Shading {
    /// Each square's figure as a float; `None` if it is infinite.
    values: Vec<(u32, Option<f64>)>,
    /// Each square's place on the scale, from 0 to 1; `None` if its figure is infinite.
    levels: Vec<(u32, Option<f64>)>,
    /// The bottom, the middle and the top of the scale, if any figure is finite.
    labels: Option<[String; 3]>,
}

impl Shading {
    pub fn of(figures: &[(u32, Option<Figure>)], meter: &Meter) -> Result<Self> {
        // Floating-point precision is enough to choose a shade.
        let mut floats: Vec<(u32, Option<f64>)> = Vec::new();
        let mut finite: Vec<(f64, &Figure)> = Vec::new();
        for (square, figure) in figures {
            let float = figure.as_ref().map(|figure| figure.approximation(meter)).transpose()?;
            let float = float.map(|float| float.min(f64::MAX));
            floats.push((*square, float));
            finite.extend(float.zip(figure.as_ref()));
        }
        finite.arrange_by(|(a, _), (b, _)| a.total_cmp(b));
        let (Some(&(bottom, least)), Some(&(top, greatest))) = (finite.first(), finite.last())
        else {
            return Ok(Self { levels: floats.clone(), values: floats, labels: None });
        };

        let width = (top - bottom).max(f64::MIN_POSITIVE);
        let level = |(square, float): (u32, Option<f64>)| {
            (square, float.map(|float| (float - bottom) / width))
        };
        let middle = (least + greatest) / 2;
        let labels = [label(least, meter)?, label(&middle, meter)?, label(greatest, meter)?];
        let levels = floats.iter().copied().map(level).collect();
        Ok(Self { values: floats, levels, labels: Some(labels) })
    }
}

fn label(figure: &Figure, meter: &Meter) -> Result<String> {
    const PLACES: usize = 2;
    const MOST_WHOLE_DIGITS: usize = 11;
    let decimal = figure.decimal_within(PLACES, meter)?;
    let whole_digits = decimal.len() - ".".len() - PLACES;
    Ok(if whole_digits > MOST_WHOLE_DIGITS { format!("{whole_digits} digits") } else { decimal })
}
