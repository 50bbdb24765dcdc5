//! A bar chart of a chain's long-run distribution.

use super::canvas::{Anchor, Canvas, Caption, TOP, cut_to, point};
use super::colours::BLUE;

/// The share of the time that a chain spends in one state, in the long run.
pub struct Share {
    pub state: String,
    pub share: f64,
    pub percent: String,
}

/// Draws a bar for each share. The first share must be the greatest.
pub fn draw(caption: &Caption, heading: &str, shares: &[Share]) -> String {
    const ROW: f64 = 26.0;
    const LEFT: f64 = 190.0;
    const LONGEST_BAR: f64 = 440.0;
    let height = TOP + ROW * shares.len() as f64 + 40.0;
    let mut canvas = Canvas::new(caption, heading, &["certified"], height);
    for (row, share) in shares.iter().enumerate() {
        let corner = point(LEFT, TOP + ROW * row as f64);
        let length = LONGEST_BAR * share.share / shares[0].share;
        canvas.label(corner.moved(-8.0, 14.0), Anchor::End, &cut_to(&share.state, 24));
        canvas.rect(corner, length, ROW - 6.0, BLUE);
        canvas.label(corner.moved(length + 6.0, 14.0), Anchor::Start, &share.percent);
    }
    canvas.finish()
}
