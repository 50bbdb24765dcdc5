//! A few named lines over one pair of axes.

use std::ops::Range;

use super::canvas::{Anchor, Canvas, Caption, Pen, Point, TOP, WIDTH, point};
use super::chain::cut_to;
use super::colours::{BLUE, GREEN, INK, ORANGE, PURPLE, VERMILION};
use super::plot::{Axis, FULL_WIDTH, Plot, Ticks};
use crate::report::findings::charts::{InP, Trace};

const HEIGHT: f64 = 470.0;
pub(super) const ACROSS: Range<f64> = FULL_WIDTH.start..WIDTH - 170.0;
pub(super) const UPWARD: Range<f64> = 395.0..TOP + 10.0;

/// Each differs in its dashes as well as its colour.
const STYLES: [(&str, &str); 6] = [
    (BLUE, "none"),
    (VERMILION, "8 4"),
    (GREEN, "2 3"),
    (ORANGE, "12 3 2 3"),
    (PURPLE, "4 4"),
    (INK, "14 6"),
];

/// A name, and points in the values of the axes.
pub(super) type Line<'a> = (&'a str, Vec<(f64, f64)>);

pub(super) fn draw(
    caption: &Caption,
    heading: &str,
    remark: &str,
    plot: &Plot,
    lines: &[Line],
) -> String {
    const MOST_POINTS: usize = 600;
    let mut canvas = Canvas::new(caption, heading, &[remark], HEIGHT);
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
    canvas.finish()
}

pub(super) fn trace(caption: &Caption, trace: &Trace) -> String {
    let by_step = |chances: &[f64]| (0..).map(f64::from).zip(chances.iter().copied()).collect();
    let lines: Vec<Line> =
        trace.lines.iter().map(|(state, chances)| (&state[..], by_step(chances))).collect();
    let last = (lines[0].1.len() - 1).max(1) as f64;
    let plot = Plot {
        x: Axis { label: caption.unit, values: 0.0..last, pixels: ACROSS, ticks: Ticks::Whole },
        y: Axis { label: "chance", values: 0.0..1.0, pixels: UPWARD, ticks: Ticks::Any },
    };
    let remark = match trace.states_left_out {
        0 => "certified".into(),
        count => format!("the states with the highest peaks, and not {count} more; certified"),
    };
    draw(caption, "Where it is after each step", &remark, &plot, &lines)
}

pub(super) fn rounds(caption: &Caption, survivals: &[f64]) -> String {
    const HEADROOM: f64 = 1.08;
    const LEAST_PEAK: f64 = 1e-24;
    let points: Vec<(f64, f64)> =
        (1..).map(f64::from).zip(survivals.windows(2).map(|pair| pair[0] - pair[1])).collect();
    let peak = points.iter().map(|&(_, chance)| chance).fold(LEAST_PEAK, f64::max);
    let plot = Plot {
        x: Axis {
            label: "round",
            values: 0.0..survivals.len() as f64,
            pixels: ACROSS,
            ticks: Ticks::Whole,
        },
        y: Axis {
            label: "chance",
            values: 0.0..HEADROOM * peak,
            pixels: UPWARD,
            ticks: Ticks::Any,
        },
    };
    draw(
        caption,
        "Chance that the game ends in each round",
        "certified",
        &plot,
        &[("all players", points)],
    )
}

pub(super) fn in_p(caption: &Caption, chart: &InP) -> String {
    const HEADROOM: f64 = 1.08;
    /// A figure may grow without bound near either end, so only these values of p set the scale.
    const MIDDLE: Range<f64> = 0.095..0.905;
    let values = || {
        chart
            .lines
            .iter()
            .flat_map(|(_, points)| points)
            .filter(|(p, _)| MIDDLE.contains(p))
            .map(|&(_, value)| value)
    };
    let all = || chart.lines.iter().flat_map(|(_, points)| points).map(|&(_, value)| value);
    let top = (2.0 * values().fold(0.0, f64::max)).min(all().fold(0.0, f64::max));
    let bottom = if chart.shows_zero { 0.0 } else { all().fold(top, f64::min) };
    let margin = ((top - bottom) * (HEADROOM - 1.0)).max(1e-6);
    let plot = Plot {
        x: Axis { label: "p", values: 0.0..1.0, pixels: ACROSS, ticks: Ticks::Any },
        y: Axis {
            label: &chart.measure,
            values: (bottom - margin).max(0.0)..top + margin,
            pixels: UPWARD,
            ticks: Ticks::Any,
        },
    };
    let shown = |points: &[(f64, f64)]| {
        points.iter().copied().filter(|&(_, value)| value <= top + margin).collect()
    };
    let lines: Vec<Line> =
        chart.lines.iter().map(|(name, points)| (&name[..], shown(points))).collect();
    draw(caption, chart.heading, chart.remark, &plot, &lines)
}
