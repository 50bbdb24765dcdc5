//! An SVG page with a heading and a credit. Lengths are in pixels, and `y` grows downward.

use super::colours::{GREY, INK, WHITE};
use crate::number::excerpt;
use crate::report::GENERATOR;
use crate::report::escape::xml;

pub(super) const WIDTH: f64 = 720.0;
pub(super) const MARGIN: f64 = 20.0;
/// Where the drawing may begin, below the heading.
pub(super) const TOP: f64 = 72.0;
pub(super) const LABEL_SIZE: f64 = 12.0;

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

pub(super) const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub fn moved(self, right: f64, down: f64) -> Self {
        point(self.x + right, self.y + down)
    }
}

/// The context that lets a picture be understood without its report.
pub struct Caption {
    pub subject: String,
    /// The unit of a length: `turn` or `step`.
    pub unit: &'static str,
    pub command: Option<String>,
}

/// Which part of a text lies at its point.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Pen<'a> {
    pub colour: &'a str,
    pub width: f64,
    /// Any further SVG attributes.
    pub style: &'a str,
}

impl<'a> Pen<'a> {
    pub const fn solid(colour: &'a str, width: f64) -> Self {
        Self { colour, width, style: "" }
    }
}

#[derive(Default)]
pub(super) struct Canvas {
    elements: Vec<String>,
}

impl Canvas {
    /// Starts a picture with its heading and credit. The `remarks`, such as how the figures were computed, are printed
    /// before the credit.
    pub fn new(caption: &Caption, heading: &str, remarks: &[&str], height: f64) -> Self {
        let root = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height:.0}" width="{WIDTH}" height="{height:.0}" role="img" font-family="Helvetica,Arial,sans-serif">"#
        );
        let description =
            format!("{}. {}", xml(&caption.subject), xml(caption.command.as_deref().unwrap_or("")));
        let about = format!("<title>{}</title><desc>{description}</desc>", xml(heading));
        let mut canvas = Self { elements: vec![root, about] };

        canvas.rect(point(0.0, 0.0), WIDTH, height.round(), WHITE);
        canvas.text(point(MARGIN, 30.0), 19.0, Anchor::Start, INK, heading);
        canvas.subheading(&caption.subject);
        let credit = [remarks, &[GENERATOR]].concat().join("; ");
        canvas.text(point(WIDTH - MARGIN, height - 12.0), 11.0, Anchor::End, GREY, &credit);
        canvas
    }

    /// Writes one line under the heading. A long text gets smaller type, and a very long one is also cut short.
    fn subheading(&mut self, text: &str) {
        const MOST_LETTERS: usize = 150;
        const LETTERS_AT_SIZE_1: f64 = 1300.0;
        const LARGEST_SIZE: f64 = 13.0;
        let mut text = text.to_owned();
        if text.chars().count() > MOST_LETTERS {
            let parts: Vec<String> = text.split("; ").map(excerpt).collect();
            text = parts.join("; ");
        }
        let size = (LETTERS_AT_SIZE_1 / text.chars().count() as f64).min(LARGEST_SIZE);
        self.text(point(MARGIN, 51.0), size, Anchor::Start, GREY, &text);
    }

    pub fn rect(&mut self, top_left: Point, width: f64, height: f64, fill: &str) {
        let Point { x, y } = top_left;
        self.elements.push(format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"/>"#
        ));
    }

    pub fn dot(&mut self, centre: Point, radius: f64, fill: &str) {
        let Point { x, y } = centre;
        self.elements
            .push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}"/>"#));
    }

    pub fn line(&mut self, points: &[Point], pen: Pen) {
        let points = listed(points);
        let Pen { colour, width, style } = pen;
        self.elements.push(format!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width:.1}" stroke-linejoin="round" {style}/>"#
        ));
    }

    /// A filled shape, with any further SVG attributes in `style`.
    pub fn polygon(&mut self, corners: &[Point], fill: &str, style: &str) {
        let points = listed(corners);
        self.elements.push(format!(r#"<polygon points="{points}" fill="{fill}" {style}/>"#));
    }

    /// An invisible rectangle, whose `text` appears when the pointer rests on it.
    pub fn tip(&mut self, top_left: Point, width: f64, height: f64, text: &str) {
        let Point { x, y } = top_left;
        let text = xml(text);
        self.elements.push(format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="none" pointer-events="all"><title>{text}</title></rect>"#
        ));
    }

    /// Text in the usual size and colour.
    pub fn label(&mut self, at: Point, anchor: Anchor, text: &str) {
        self.text(at, LABEL_SIZE, anchor, INK, text);
    }

    pub fn text(&mut self, at: Point, size: f64, anchor: Anchor, fill: &str, text: &str) {
        self.styled_text(at, size, anchor, &format!(r#"fill="{fill}""#), text);
    }

    pub fn styled_text(&mut self, at: Point, size: f64, anchor: Anchor, style: &str, text: &str) {
        let Point { x, y } = at;
        let anchor = match anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        let text = xml(text);
        self.elements.push(format!(
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" text-anchor="{anchor}" {style}>{text}</text>"#
        ));
    }

    /// A bar of `colours` from left to right, with `labels` spread evenly under it.
    pub fn colour_bar(
        &mut self,
        top_left: Point,
        width: f64,
        colours: &[String],
        labels: &[String],
    ) {
        const HEIGHT: f64 = 12.0;
        const OVERLAP: f64 = 0.3;
        const LABEL_DROP: f64 = 27.0;
        let step = width / colours.len() as f64;
        for (index, colour) in colours.iter().enumerate() {
            self.rect(top_left.moved(step * index as f64, 0.0), step + OVERLAP, HEIGHT, colour);
        }
        for (index, label) in labels.iter().enumerate() {
            let along = width * index as f64 / (labels.len() - 1) as f64;
            self.label(top_left.moved(along, LABEL_DROP), Anchor::Middle, label);
        }
    }

    /// The elements that have been drawn, with nothing added.
    pub fn markup(self) -> String {
        self.elements.join("\n")
    }

    pub fn finish(self) -> String {
        self.markup() + "\n</svg>\n"
    }
}

fn listed(points: &[Point]) -> String {
    let pairs: Vec<String> = points.iter().map(|Point { x, y }| format!("{x:.1},{y:.1}")).collect();
    pairs.join(" ")
}

pub fn cut_to(name: &str, letters: usize) -> String {
    if name.chars().count() <= letters {
        name.into()
    } else {
        name.chars().take(letters - 1).chain(['…']).collect()
    }
}
