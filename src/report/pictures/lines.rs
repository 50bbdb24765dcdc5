//! A few named lines over one pair of axes.

use std::ops::Range;

use super::canvas::cut_to;
use super::canvas::{Anchor, Canvas, Caption, Pen, Point, TOP, WIDTH, point};
use super::colours::{BLUE, GREEN, INK, ORANGE, PURPLE, VERMILION};
use super::plot::{Axis, FULL_WIDTH, Plot, Ticks};

const HEIGHT: f64 = 470.0;
const ACROSS: Range<f64> = FULL_WIDTH.start..WIDTH - 170.0;
const UPWARD: Range<f64> = 395.0..TOP + 10.0;

/// The colour and the dash pattern of each line. Any two lines differ in both.
const STYLES: [(&str, &str); 6] = [
    (BLUE, "none"),
    (VERMILION, "8 4"),
    (GREEN, "2 3"),
    (ORANGE, "12 3 2 3"),
    (PURPLE, "4 4"),
    (INK, "14 6"),
];

/// The most lines that can be told apart.
pub const MOST_LINES: usize = STYLES.len();

/// A line's name, and its points in the coordinates of the axes.
pub type Line = (String, Vec<(f64, f64)>);

/// The texts of a line chart: its heading, a remark for its credit line, and the labels of its two axes.
pub struct Labels<'a> {
    pub heading: &'a str,
    pub remark: &'a str,
    pub across: &'a str,
    pub upward: &'a str,
}

fn draw(caption: &Caption, labels: &Labels, plot: &Plot, lines: &[Line]) -> String {
    const MOST_POINTS: usize = 600;
    let mut canvas = Canvas::new(caption, labels.heading, &[labels.remark], HEIGHT);
    plot.draw_axes(&mut canvas);
    for (index, ((name, points), (colour, dashes))) in lines.iter().zip(STYLES).enumerate() {
        let style = format!(r#"stroke-dasharray="{dashes}""#);
        let pen = Pen { colour, width: 2.2, style: &style };
        let sampled = points.iter().step_by(points.len().div_ceil(MOST_POINTS).max(1));
        canvas.line(&sampled.map(|&(x, y)| plot.at(x, y)).collect::<Vec<Point>>(), pen);
        let legend = point(ACROSS.end + 16.0, UPWARD.end + 10.0 + 22.0 * index as f64);
        canvas.line(&[legend, legend.moved(32.0, 0.0)], pen);
        canvas.label(legend.moved(40.0, 4.0), Anchor::Start, &cut_to(name, 16));
    }
    draw_tips(&mut canvas, plot, lines);
    canvas.finish()
}

/// Adds a tip with the lines' values at some evenly spaced points of the first line.
fn draw_tips(canvas: &mut Canvas, plot: &Plot, lines: &[Line]) {
    const MOST_TIPS: usize = 200;
    let Some((_, first)) = lines.first() else { return };
    let stride = first.len().div_ceil(MOST_TIPS).max(1);
    let places: Vec<f64> = first.iter().step_by(stride).map(|&(x, _)| x).collect();
    let width = places.windows(2).map(|pair| pair[1] - pair[0]).fold(plot.x.values.end, f64::min);
    for x in places {
        let value = |(name, points): &Line| {
            let index = points.binary_search_by(|(other, _)| other.total_cmp(&x)).ok()?;
            Some(format!("{:.4} ({name})", points[index].1))
        };
        let values: Vec<String> = lines.iter().filter_map(value).collect();
        let text = format!("At {} {}: about {}", plot.x.label, shortened(x), values.join(", "));
        plot.draw_tip(canvas, x, width, &text);
    }
}

/// A coordinate as a decimal with no trailing zeros.
fn shortened(x: f64) -> String {
    format!("{x:.6}").trim_end_matches('0').trim_end_matches('.').into()
}

const HEADROOM: f64 = 1.08;

fn heights(lines: &[Line]) -> impl Iterator<Item = f64> {
    lines.iter().flat_map(|(_, points)| points).map(|&(_, value)| value)
}

/// Draws probabilities against a whole number of steps or rounds.
pub fn by_step(caption: &Caption, labels: &Labels, lines: &[Line]) -> String {
    const LEAST_PEAK: f64 = 1e-24;
    let last = lines[0].1.last().map_or(1.0, |&(step, _)| step.max(1.0));
    let top = (HEADROOM * heights(lines).fold(LEAST_PEAK, f64::max)).min(1.0);
    let plot = Plot {
        x: Axis { label: labels.across, values: 0.0..last, pixels: ACROSS, ticks: Ticks::Whole },
        y: Axis { label: labels.upward, values: 0.0..top, pixels: UPWARD, ticks: Ticks::Any },
    };
    draw(caption, labels, &plot, lines)
}

/// Draws figures against `p`. The vertical axis begins at 0 if `shows_zero` is set, and otherwise just below the least
/// value.
pub fn by_p(caption: &Caption, labels: &Labels, mut lines: Vec<Line>, shows_zero: bool) -> String {
    /// A figure may grow without bound as p nears 0 or 1, so only these values of p set the scale.
    const MIDDLE: Range<f64> = 0.095..0.905;
    let in_middle = lines.iter().flat_map(|(_, points)| points).filter(|(p, _)| MIDDLE.contains(p));
    let middle_peak = in_middle.map(|&(_, value)| value).fold(0.0, f64::max);
    let top = (2.0 * middle_peak).min(heights(&lines).fold(0.0, f64::max));
    let bottom = if shows_zero { 0.0 } else { heights(&lines).fold(top, f64::min) };
    let margin = ((top - bottom) * (HEADROOM - 1.0)).max(1e-6);
    let values = (bottom - margin).max(0.0)..top + margin;
    for (_, points) in &mut lines {
        points.retain(|&(_, value)| value <= values.end);
    }
    let plot = Plot {
        x: Axis { label: labels.across, values: 0.0..1.0, pixels: ACROSS, ticks: Ticks::Any },
        y: Axis { label: labels.upward, values, pixels: UPWARD, ticks: Ticks::Any },
    };
    draw(caption, labels, &plot, &lines)
}
