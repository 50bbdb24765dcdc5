//! The states of a small chain, with an arrow for each transition.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::canvas::{Anchor, Canvas, Caption, Pen, Point, TOP, WIDTH, cut_to, point};
use super::colours::{GREY, INK, WHITE, named};
use crate::chain::Chain;
use crate::model::communicating_classes;
use crate::number::{Fraction, Significant};

const HEIGHT: f64 = 620.0;
const RADIUS: f64 = 34.0;
const ARROW: Pen = Pen::solid(GREY, 1.4);
const CURVE_POINTS: u32 = 40;

/// A state diagram. The states lie on an ellipse, clockwise from the left.
pub struct Diagram {
    pub names: Vec<String>,
    pub starts: Vec<usize>,
    /// The communicating classes that have several states, if the chain has several classes.
    classes: Vec<Vec<usize>>,
    pub is_absorbing: Vec<bool>,
    pub arrows: Vec<Arrow>,
}

pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub label: String,
    /// Where the label stands, from 0 at the arrow's tail to 1 at its head.
    pub along: f64,
}

impl Diagram {
    /// The diagram of a chain, or `None` if the chain is too large to draw.
    pub fn of(chain: &Chain<String>) -> Option<Self> {
        const MOST_STATES: usize = 12;
        const MOST_TRANSITIONS: usize = 60;
        let transitions = &chain.process().transitions;
        if transitions.states() > MOST_STATES || transitions.weights.entries() > MOST_TRANSITIONS {
            return None;
        }
        let open = (0..transitions.states()).filter(|&from| !transitions.absorbing[from]);
        let (ends, chances): (Vec<[usize; 2]>, Vec<Fraction>) = open
            .flat_map(|from| {
                transitions.chances(from).map(move |(to, chance)| ([from, to], chance))
            })
            .unzip();
        let arrow =
            |([from, to], label): ([usize; 2], String)| Arrow { from, to, label, along: 0.5 };
        let mut classes: Vec<Vec<usize>> = communicating_classes(transitions.graph(), |_| true)
            .into_iter()
            .map(|(class, _)| class)
            .collect();
        classes.retain(|class| (2..transitions.states()).contains(&class.len()));
        let mut diagram = Self {
            names: chain.states().to_vec(),
            starts: chain.process().start.states().collect(),
            classes,
            is_absorbing: transitions.absorbing.clone(),
            arrows: ends.into_iter().zip(labels(&chances)).map(arrow).collect(),
        };
        diagram.place_labels();
        Some(diagram)
    }

    fn angle(&self, state: usize) -> f64 {
        TAU * (0.5 + state as f64 / self.names.len() as f64)
    }

    fn centre(&self, state: usize) -> Point {
        const MIDDLE: Point = point(WIDTH / 2.0, (HEIGHT + TOP - 30.0) / 2.0);
        const HALF_AXES: Point = point(240.0, 165.0);
        MIDDLE.moved(HALF_AXES.x * self.angle(state).cos(), HALF_AXES.y * self.angle(state).sin())
    }

    fn path(&self, &Arrow { from, to, .. }: &Arrow) -> Vec<Point> {
        if to == from {
            self_loop(self.centre(from), self.angle(from))
        } else {
            arc(self.centre(from), self.centre(to))
        }
    }

    /// Moves each label to the point of its arrow that is farthest from the other arrows and labels.
    fn place_labels(&mut self) {
        /// A label that has this much room needs no more, and stays near its arrow's tail.
        const ENOUGH: f64 = 22.0;
        const SHARES: [f64; 11] = [0.3, 0.25, 0.35, 0.2, 0.4, 0.45, 0.15, 0.5, 0.55, 0.6, 0.7];
        let paths: Vec<Vec<Point>> = self.arrows.iter().map(|arrow| self.path(arrow)).collect();
        let mut placed: Vec<Point> = Vec::new();
        for (index, arrow) in
            self.arrows.iter_mut().enumerate().filter(|(_, arrow)| arrow.from != arrow.to)
        {
            let room = |along: f64| {
                let at = point_along(&paths[index], along);
                let others = paths[..index].iter().chain(&paths[index + 1..]).flatten();
                // A label is about three times as wide as it is high.
                let labels =
                    placed.iter().map(|label| ((label.x - at.x) / 3.0).hypot(label.y - at.y));
                others.map(|&other| distance(other, at)).chain(labels).fold(ENOUGH, f64::min)
            };
            let roomiest = SHARES.into_iter().rev().max_by(|&a, &b| room(a).total_cmp(&room(b)));
            arrow.along = roomiest.expect("there are shares");
            placed.push(point_along(&paths[index], arrow.along));
        }
    }

    pub fn draw(&self, caption: &Caption) -> String {
        let mut remarks = vec!["blue: the start", "double ring: absorbing"];
        if !self.classes.is_empty() {
            remarks.push("one letter and colour: one communicating class");
        }
        let mut canvas =
            Canvas::new(caption, "The states and their transition probabilities", &remarks, HEIGHT);
        let mut marks = Vec::new();
        for (letter, (number, class)) in ('A'..).zip(self.classes.iter().enumerate()) {
            for &state in class {
                canvas.dot(self.centre(state), RADIUS + 6.0, named("", number));
                marks.push((self.centre(state).moved(0.0, RADIUS - 10.0), letter));
            }
        }
        for arrow in &self.arrows {
            draw_arrow(&mut canvas, &self.path(arrow));
        }
        let halo =
            format!(r#"fill="{INK}" stroke="{WHITE}" stroke-width="5" paint-order="stroke""#);
        for arrow in &self.arrows {
            let at = point_along(&self.path(arrow), arrow.along).moved(0.0, 4.0);
            canvas.styled_text(at, 13.0, Anchor::Middle, &halo, &arrow.label);
        }
        for (state, name) in self.names.iter().enumerate() {
            draw_state(
                &mut canvas,
                self.centre(state),
                name,
                self.starts.contains(&state),
                self.is_absorbing[state],
            );
        }
        for (at, letter) in marks {
            canvas.text(at, 10.0, Anchor::Middle, GREY, &letter.to_string());
        }
        canvas.finish()
    }
}

/// The labels for these probabilities. All use the same form, which is the first of these that fits every probability:
/// a simple fraction, an exact decimal, any short fraction, or three significant digits.
fn labels(chances: &[Fraction]) -> Vec<String> {
    const SIMPLE: usize = "1/6".len();
    const LONGEST: usize = 11;
    const ROUNDED_DIGITS: usize = 3;
    let in_form = |form: fn(&Fraction) -> Option<String>, longest: usize| -> Option<Vec<String>> {
        chances.iter().map(|chance| form(chance).filter(|label| label.len() <= longest)).collect()
    };
    let fraction = |chance: &Fraction| Some(chance.to_string());
    let rounded = |chance: &Fraction| {
        let digits = Significant::of(chance, ROUNDED_DIGITS);
        format!("≈{}", std::cmp::min_by_key(digits.positional(), digits.scientific(), String::len))
    };
    in_form(fraction, SIMPLE)
        .or_else(|| in_form(Fraction::terminating_decimal, LONGEST))
        .or_else(|| in_form(fraction, LONGEST))
        .unwrap_or_else(|| chances.iter().map(rounded).collect())
}

fn point_along(path: &[Point], along: f64) -> Point {
    path[(along * (path.len() - 1) as f64).round() as usize]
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

/// The curve of an arrow between two states. It bows to its right, so that it does not overlap the reverse arrow.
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
