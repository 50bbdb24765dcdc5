//! A frame with two labelled axes.

use std::ops::Range;

use super::canvas::{Anchor, Canvas, Pen, Point, WIDTH, point};
use super::colours::INK;

/// Where the horizontal axis of a plot as wide as the page lies.
pub(super) const FULL_WIDTH: Range<f64> = 84.0..WIDTH - 30.0;

pub(super) struct Axis<'a> {
    pub label: &'a str,
    pub values: Range<f64>,
    /// Where the two ends of `values` lie on the page.
    pub pixels: Range<f64>,
    pub ticks: Ticks,
}

/// The values that may get a tick.
#[derive(Clone, Copy)]
pub(super) enum Ticks {
    Whole,
    Any,
}

struct Tick {
    pixel: f64,
    label: String,
}

impl Axis<'_> {
    fn pixel(&self, value: f64) -> f64 {
        let share = (value - self.values.start) / (self.values.end - self.values.start);
        self.pixels.start + share * (self.pixels.end - self.pixels.start)
    }

    /// The distance between ticks. It is the least of 1, 2 or 5 times a power of ten that gives at most about ten
    /// ticks.
    fn step(&self) -> f64 {
        let finest = match self.ticks {
            Ticks::Whole => 1.0,
            Ticks::Any => 1e-30,
        };
        let least = ((self.values.end - self.values.start) / 10.0).max(finest);
        let decade = 10_f64.powf(least.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|multiple| multiple * decade);
        steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade)
    }

    fn ticks(&self) -> Vec<Tick> {
        /// Keeps a tick that lies on the end of the axis, however the division rounds.
        const SLACK: f64 = 1e-9;
        const LONGEST_LABEL: usize = 8;
        let step = self.step();
        let places = (-step.log10().floor()).max(0.0) as usize;
        let first = (self.values.start / step).ceil() as i64;
        let last = (self.values.end / step + SLACK).floor() as i64;
        let tick = |multiple: i64| {
            let value = multiple as f64 * step;
            let mut label = format!("{value:.places$}");
            if label.len() > LONGEST_LABEL && self.values.start == 0.0 {
                label = if multiple == 0 { "0".into() } else { format!("{value:.1e}") };
            }
            Tick { pixel: self.pixel(value), label }
        };
        (first..=last).map(tick).collect()
    }
}

pub(super) struct Plot<'a> {
    pub x: Axis<'a>,
    pub y: Axis<'a>,
}

impl Plot<'_> {
    /// Where these values lie on the page.
    pub fn at(&self, x: f64, y: f64) -> Point {
        point(self.x.pixel(x), self.y.pixel(y))
    }

    /// Adds a tip for the strip of the plot that is centred on `x` and is `width` wide, both in the axis's units.
    pub fn draw_tip(&self, canvas: &mut Canvas, x: f64, width: f64, text: &str) {
        let Range { start: bottom, end: top } = self.y.pixels;
        let left = self.x.pixel(x - width / 2.0);
        let right = self.x.pixel(x + width / 2.0);
        canvas.tip(point(left, top), right - left, bottom - top, text);
    }

    pub fn draw_axes(&self, canvas: &mut Canvas) {
        const TICK_LENGTH: f64 = 5.0;
        const TITLE_SIZE: f64 = 13.0;
        const AXIS: Pen = Pen::solid(INK, 1.0);
        const GRID_LINE: Pen = Pen::solid("#dddddd", 1.0);
        let Range { start: left, end: right } = self.x.pixels;
        let Range { start: bottom, end: top } = self.y.pixels;

        for Tick { pixel: y, label } in self.y.ticks() {
            canvas.line(&[point(left - TICK_LENGTH, y), point(right, y)], GRID_LINE);
            canvas.label(point(left - 8.0, y + 4.0), Anchor::End, &label);
        }
        for Tick { pixel: x, label } in self.x.ticks() {
            canvas.line(&[point(x, bottom), point(x, bottom + TICK_LENGTH)], AXIS);
            canvas.label(point(x, bottom + 19.0), Anchor::Middle, &label);
        }
        canvas.line(&[point(left, top), point(left, bottom), point(right, bottom)], AXIS);

        let below = point((left + right) / 2.0, bottom + 40.0);
        canvas.text(below, TITLE_SIZE, Anchor::Middle, INK, self.x.label);
        let beside = point(left - 58.0, (top + bottom) / 2.0);
        let upright =
            format!(r#"fill="{INK}" transform="rotate(-90 {:.1} {:.1})""#, beside.x, beside.y);
        canvas.styled_text(beside, TITLE_SIZE, Anchor::Middle, &upright, self.y.label);
    }
}
