//! The states of a small chain, and the long run of one that never ends.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::canvas::{Anchor, Canvas, Caption, Pen, Point, TOP, WIDTH, point};
use super::colours::{BLUE, GREY, INK, WHITE};
use crate::chain::Chain;
use crate::number::{Fraction, Significant};
use crate::report::findings::charts::Share;

const RADIUS: f64 = 34.0;
const ARROW: Pen = Pen::solid(GREY, 1.4);
const CURVE_POINTS: u32 = 40;

/// The states stand on an ellipse, from the left and clockwise.
pub(super) fn states(caption: &Caption, chain: &Chain<String>) -> String {
    const HEIGHT: f64 = 620.0;
    const CENTRE: Point = point(WIDTH / 2.0, (HEIGHT + TOP - 30.0) / 2.0);
    const HALF_AXES: Point = point(240.0, 165.0);
    let names = chain.states();
    let angle = |state: usize| TAU * (0.5 + state as f64 / names.len() as f64);
    let place = |state: usize| {
        CENTRE.moved(HALF_AXES.x * angle(state).cos(), HALF_AXES.y * angle(state).sin())
    };

    let mut canvas = Canvas::new(
        caption,
        "The states and their chances",
        &["blue: the start", "double ring: an end"],
        HEIGHT,
    );
    let process = chain.process();
    let mut labels = Vec::new();
    for from in (0..names.len()).filter(|&from| !process.transitions.absorbing[from]) {
        for (to, chance) in process.transitions.chances(from) {
            let path = if to == from {
                self_loop(place(from), angle(from))
            } else {
                arc(place(from), place(to))
            };
            draw_arrow(&mut canvas, &path);
            // Near its tail, a label is clear of most crossings.
            let along = if to == from { path.len() / 2 } else { path.len() / 3 };
            labels.push((path[along], label(&chance)));
        }
    }
    let halo = format!(r#"fill="{INK}" stroke="{WHITE}" stroke-width="5" paint-order="stroke""#);
    for (at, text) in labels {
        canvas.styled_text(at.moved(0.0, 4.0), 13.0, Anchor::Middle, &halo, &text);
    }
    for (state, name) in names.iter().enumerate() {
        draw_state(
            &mut canvas,
            place(state),
            name,
            state == process.start,
            process.transitions.absorbing[state],
        );
    }
    canvas.finish()
}

fn draw_state(canvas: &mut Canvas, at: Point, name: &str, is_start: bool, is_end: bool) {
    const PALE_BLUE: &str = "#d3e8f5";
    const LETTERS_AT_SIZE_1: f64 = 105.0;
    let rings: &[f64] = if is_end { &[RADIUS, RADIUS - 4.0] } else { &[RADIUS] };
    for &radius in rings {
        canvas.dot(at, radius, INK);
        canvas.dot(at, radius - 1.3, if is_start { PALE_BLUE } else { WHITE });
    }
    let name = cut_to(name, 13);
    let size = (LETTERS_AT_SIZE_1 / name.chars().count() as f64).min(14.0);
    canvas.text(at.moved(0.0, size / 3.0), size, Anchor::Middle, INK, &name);
}

pub fn cut_to(name: &str, letters: usize) -> String {
    if name.chars().count() <= letters {
        name.into()
    } else {
        name.chars().take(letters - 1).chain(['…']).collect()
    }
}

/// A short fraction whole, and any other to three digits.
pub fn label(chance: &Fraction) -> String {
    const MOST_DIGITS: usize = 3;
    if chance.digits() <= MOST_DIGITS {
        return chance.to_string();
    }
    let rounded = Significant::of(chance, MOST_DIGITS);
    let forms = [rounded.positional(), rounded.scientific()];
    format!("≈{}", forms.into_iter().min_by_key(String::len).expect("there are two forms"))
}

fn toward(from: Point, angle: f64, distance: f64) -> Point {
    from.moved(distance * angle.cos(), distance * angle.sin())
}

fn distance(a: Point, b: Point) -> f64 {
    (b.x - a.x).hypot(b.y - a.y)
}

fn direction(from: Point, to: Point) -> f64 {
    (to.y - from.y).atan2(to.x - from.x)
}

/// The points of a curve that lie outside the states at its ends.
fn outside(ends: [Point; 2], curve: impl Fn(f64) -> Point) -> Vec<Point> {
    let points = (0..=CURVE_POINTS).map(|index| curve(f64::from(index) / f64::from(CURVE_POINTS)));
    points.filter(|&at| ends.iter().all(|&end| distance(at, end) >= RADIUS)).collect()
}

/// It bows to its right, so that the arrow back takes another way.
fn arc(from: Point, to: Point) -> Vec<Point> {
    const BOW: f64 = 70.0;
    let ahead = direction(from, to);
    let at = |share: f64| {
        toward(
            toward(from, ahead, share * distance(from, to)),
            ahead + FRAC_PI_2,
            BOW * share * (1.0 - share),
        )
    };
    outside([from, to], at)
}

fn self_loop(state: Point, outward: f64) -> Vec<Point> {
    const LOOP_RADIUS: f64 = 22.0;
    let centre = toward(state, outward, RADIUS + LOOP_RADIUS / 2.0);
    outside([state; 2], |share| toward(centre, outward + TAU * (0.5 + share), LOOP_RADIUS))
}

fn draw_arrow(canvas: &mut Canvas, path: &[Point]) {
    const BARB: f64 = 9.0;
    const SPREAD: f64 = 0.45;
    let &[.., before, tip] = path else { unreachable!("no two states touch") };
    let back = direction(tip, before);
    canvas.line(path, ARROW);
    canvas.line(&[toward(tip, back - SPREAD, BARB), tip, toward(tip, back + SPREAD, BARB)], ARROW);
}

/// A bar for each share, of which the first is the greatest.
pub(super) fn long_run(caption: &Caption, shares: &[Share]) -> String {
    const ROW: f64 = 26.0;
    const LEFT: f64 = 190.0;
    const LONGEST_BAR: f64 = 440.0;
    let height = TOP + ROW * shares.len() as f64 + 40.0;
    let mut canvas = Canvas::new(
        caption,
        "The greatest shares of the time, in the long run",
        &["certified"],
        height,
    );
    for (row, share) in shares.iter().enumerate() {
        let corner = point(LEFT, TOP + ROW * row as f64);
        let length = LONGEST_BAR * share.share / shares[0].share;
        canvas.label(corner.moved(-8.0, 14.0), Anchor::End, &cut_to(&share.state, 24));
        canvas.rect(corner, length, ROW - 6.0, BLUE);
        canvas.label(corner.moved(length + 6.0, 14.0), Anchor::Start, &share.percent);
    }
    canvas.finish()
}
