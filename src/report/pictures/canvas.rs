//! A page with a heading and a credit, and the colours that all pictures share.

use crate::number::excerpt;
use crate::report::render::escape_xml;

pub(super) const WIDTH: f64 = 720.0;
/// Where the drawing may begin, below the heading.
pub(super) const TOP: f64 = 72.0;

pub(super) const INK: &str = "#1a1a1a";
pub(super) const GREY: &str = "#666666";
// From Okabe and Ito's palette for colour-blind readers.
pub(super) const BLUE: &str = "#0072b2";
pub(super) const VERMILION: &str = "#d55e00";
pub(super) const GREEN: &str = "#009e73";

pub(super) type Point = (f64, f64);

/// What lets a picture stand alone.
pub(super) struct Caption {
    pub subject: String,
    pub credit: &'static str,
    pub command: String,
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

pub(super) struct Canvas(Vec<String>);

impl Canvas {
    /// `basis` says how the figures were found.
    pub fn new(caption: &Caption, heading: &str, basis: &str, height: f64) -> Self {
        let mut canvas = Self(vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height:.0}" width="{WIDTH}" height="{height:.0}" role="img" font-family="Helvetica,Arial,sans-serif">"#
            ),
            format!(
                "<title>{}</title><desc>{}. {}</desc>",
                escape_xml(heading),
                escape_xml(&caption.subject),
                escape_xml(&caption.command)
            ),
        ]);
        canvas.rect((0.0, 0.0), (WIDTH, height.round()), "#ffffff");
        canvas.text((20.0, 30.0), 19.0, Anchor::Start, INK, heading);
        let fits = caption.subject.chars().count() <= 150;
        let subject = if fits {
            caption.subject.clone()
        } else {
            caption.subject.split("; ").map(excerpt).collect::<Vec<String>>().join("; ")
        };
        canvas.text(
            (20.0, 51.0),
            (1300.0 / subject.chars().count() as f64).min(13.0),
            Anchor::Start,
            GREY,
            &subject,
        );
        canvas.text(
            (WIDTH - 20.0, height - 12.0),
            11.0,
            Anchor::End,
            GREY,
            &format!("{basis}{}", caption.credit),
        );
        canvas
    }

    pub fn rect(&mut self, (x, y): Point, (width, height): Point, fill: &str) {
        self.0.push(format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"/>"#
        ));
    }

    pub fn dot(&mut self, (x, y): Point, radius: f64, fill: &str) {
        self.0.push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}"/>"#));
    }

    /// `style` is any further attributes.
    pub fn line(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        colour: &str,
        width: f64,
        style: &str,
    ) {
        let points: Vec<String> =
            points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        self.0.push(format!(r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="{width:.1}" stroke-linejoin="round" {style}/>"#, points.join(" ")));
    }

    pub fn text(&mut self, at: Point, size: f64, anchor: Anchor, fill: &str, text: &str) {
        self.styled_text(at, size, anchor, &format!(r#"fill="{fill}""#), text);
    }

    pub fn styled_text(
        &mut self,
        (x, y): Point,
        size: f64,
        anchor: Anchor,
        style: &str,
        text: &str,
    ) {
        let anchor = ["start", "middle", "end"][anchor as usize];
        self.0.push(format!(r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" text-anchor="{anchor}" {style}>{}</text>"#, escape_xml(text)));
    }

    /// A bar of `colours` from left to right, with `labels` spread evenly under it.
    pub fn scale(&mut self, (x, y): Point, width: f64, colours: &[String], labels: &[String]) {
        let step = width / colours.len() as f64;
        (0..).zip(colours).for_each(|(index, colour): (u32, &String)| {
            self.rect((x + step * f64::from(index), y), (step + 0.3, 12.0), colour)
        });
        for (index, label) in labels.iter().enumerate() {
            self.text(
                (x + width * index as f64 / (labels.len() - 1) as f64, y + 27.0),
                12.0,
                Anchor::Middle,
                INK,
                label,
            );
        }
    }

    pub fn finish(self) -> String {
        self.0.join("\n") + "\n</svg>\n"
    }
}

/// From pale yellow at 0 to navy at 1, darkening all the way, so that it reads in grey too.
/// The stops are from ColorBrewer's YlGnBu, by Cynthia Brewer.
pub(super) fn shade(level: f64) -> String {
    const STOPS: [[f64; 3]; 5] = [
        [255.0, 255.0, 204.0],
        [161.0, 218.0, 180.0],
        [65.0, 182.0, 196.0],
        [44.0, 127.0, 184.0],
        [37.0, 52.0, 148.0],
    ];
    let place = level.clamp(0.0, 1.0) * 4.0;
    let below = (place as usize).min(3);
    let [r, g, b] = [0, 1, 2].map(|c| {
        (STOPS[below][c] + (STOPS[below + 1][c] - STOPS[below][c]) * (place - below as f64)).round()
            as u8
    });
    format!("#{r:02x}{g:02x}{b:02x}")
}
