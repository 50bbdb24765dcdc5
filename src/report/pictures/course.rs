//! The shapes of a snake and a ladder.

use std::f64::consts::TAU;

use super::canvas::{Canvas, Pen, Point};
use super::colours::{INK, VERMILION, WHITE};

/// The straight line between the two ends of a jump. Its snake or ladder is scaled to a square of side `size`.
pub(super) struct Course {
    pub from: Point,
    pub to: Point,
}

impl Course {
    fn length(&self) -> f64 {
        (self.to.x - self.from.x).hypot(self.to.y - self.from.y)
    }

    /// The point at the fraction `share` of the line's length, offset sideways by the distance `aside`.
    fn at(&self, share: f64, aside: f64) -> Point {
        let dx = self.to.x - self.from.x;
        let dy = self.to.y - self.from.y;
        let length = self.length();
        self.from.moved(dx * share, dy * share).moved(-dy / length * aside, dx / length * aside)
    }

    pub fn draw_ladder(&self, canvas: &mut Canvas, size: f64, style: &str) {
        let pen = Pen { colour: INK, width: size * 0.03, style };
        let right = size * 0.09;
        let left = -right;
        let spaces = (self.length() / (size * 0.22)).ceil().clamp(2.0, 60.0);

        // One line goes up the left rail, out and back along each rung.
        let mut points = vec![self.at(0.0, left)];
        for rung in 1..spaces as u32 {
            let share = f64::from(rung) / spaces;
            points.extend([self.at(share, left), self.at(share, right), self.at(share, left)]);
        }
        points.push(self.at(1.0, left));
        canvas.line(&points, pen);
        canvas.line(&[self.at(0.0, right), self.at(1.0, right)], pen);
    }

    /// Draws a winding body that narrows to its tail, and a head with two eyes.
    pub fn draw_snake(&self, canvas: &mut Canvas, size: f64, style: &str) {
        const SEGMENTS_PER_WAVE: u32 = 14;
        const MOST_WAVES: f64 = 8.0;
        let length = self.length();
        let waves = (length / (size * 2.0)).ceil().min(MOST_WAVES);
        let segments = SEGMENTS_PER_WAVE * waves as u32;
        let sway = (0.08 * length / waves).min(size * 0.2);
        let edge = |index: u32, side: f64| {
            let share = f64::from(index) / f64::from(segments);
            let half_width = size * (0.075 - 0.065 * share.powi(3));
            self.at(share, sway * (share * waves * TAU).sin() + side * half_width)
        };
        let left = (0..=segments).map(|index| edge(index, -1.0));
        let right = (0..=segments).rev().map(|index| edge(index, 1.0));
        let head = (0..SEGMENTS_PER_WAVE).map(|corner| {
            let angle = TAU * f64::from(corner) / f64::from(SEGMENTS_PER_WAVE);
            self.at(size * 0.18 * angle.cos() / length, size * 0.13 * angle.sin())
        });
        let style = format!(r#"class="body" {style}"#);
        canvas.polygon(&left.chain(right).collect::<Vec<Point>>(), VERMILION, &style);
        canvas.polygon(&head.collect::<Vec<Point>>(), VERMILION, &style);
        for side in [-1.0, 1.0] {
            let eye = self.at(-size * 0.05 / length, side * size * 0.06);
            canvas.dot(eye, size * 0.04, WHITE);
            canvas.dot(eye, size * 0.02, INK);
        }
    }
}
