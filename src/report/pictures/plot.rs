//! A frame with two labelled axes.

use std::ops::Range;

use super::canvas::{Anchor, Canvas, INK, Point};

pub(super) struct Axis<'a> {
    pub label: &'a str,
    pub values: Range<f64>,
    /// Where the two ends of `values` lie on the page.
    pub pixels: Range<f64>,
    /// Whether only whole numbers get a tick.
    pub whole: bool,
}

impl Axis<'_> {
    fn place(&self, value: f64) -> f64 {
        self.pixels.start
            + (value - self.values.start) / (self.values.end - self.values.start)
                * (self.pixels.end - self.pixels.start)
    }

    /// Four to ten multiples of 1, 2 or 5 times a power of ten, with their labels.
    fn ticks(&self) -> Vec<(f64, String)> {
        let least = ((self.values.end - self.values.start) / 10.0).max(if self.whole {
            1.0
        } else {
            1e-15
        });
        let decade = 10_f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|multiple| multiple * decade)
            .find(|&step| step >= least)
            .unwrap_or(10.0 * decade);
        let places = (-step.log10().floor()).max(0.0) as usize;
        let multiples = (self.values.start / step).ceil() as i64
            ..=(self.values.end / step + 1e-9).floor() as i64;
        multiples
            .map(|k| k as f64 * step)
            .map(|value| (value, format!("{value:.places$}")))
            .collect()
    }
}

pub(super) struct Plot<'a> {
    pub x: Axis<'a>,
    pub y: Axis<'a>,
}

impl Plot<'_> {
    pub fn at(&self, x: f64, y: f64) -> Point {
        (self.x.place(x), self.y.place(y))
    }

    pub fn draw_axes(&self, canvas: &mut Canvas) {
        let (Range { start: left, end: right }, Range { start: bottom, end: top }) =
            (self.x.pixels.clone(), self.y.pixels.clone());
        for (value, label) in self.y.ticks() {
            let y = self.y.place(value);
            canvas.line([(left - 5.0, y), (right, y)], "#dddddd", 1.0, "");
            canvas.text((left - 8.0, y + 4.0), 12.0, Anchor::End, INK, &label);
        }
        for (value, label) in self.x.ticks() {
            let x = self.x.place(value);
            canvas.line([(x, bottom), (x, bottom + 5.0)], INK, 1.0, "");
            canvas.text((x, bottom + 19.0), 12.0, Anchor::Middle, INK, &label);
        }
        canvas.line([(left, top), (left, bottom), (right, bottom)], INK, 1.0, "");
        canvas.text(((left + right) / 2.0, bottom + 40.0), 13.0, Anchor::Middle, INK, self.x.label);
        let (x, y) = (left - 58.0, (top + bottom) / 2.0);
        canvas.styled_text(
            (x, y),
            13.0,
            Anchor::Middle,
            &format!(r#"fill="{INK}" transform="rotate(-90 {x:.1} {y:.1})""#),
            self.y.label,
        );
    }
}
