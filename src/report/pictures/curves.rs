//! The pmf and cdf of a length.

use super::Picture;
use super::canvas::{Anchor, BLUE, Canvas, Caption, GREEN, GREY, INK, TOP, VERMILION, WIDTH};
use super::plot::{Axis, Plot};
use crate::chain::Length;
use crate::error::Result;
use crate::race::Race;
use crate::simulate::Tally;

/// Each curve differs in its dashes as well as its colour.
const STYLES: [(&str, &str); 3] =
    [(BLUE, ""), (VERMILION, r#"stroke-dasharray="8 4""#), (GREEN, r#"stroke-dasharray="2 3""#)];
const HEIGHT: f64 = 470.0;
const BOTTOM: f64 = 395.0;

pub(super) struct Curve {
    name: String,
    length: Length,
    /// The turn by which nearly all games that end have ended.
    reach: u64,
}

impl Curve {
    pub fn of(name: String, length: &Length) -> Result<Self> {
        let reach = match length.given_finish() {
            Ok(ending) => ending.quantile(&"0.98".parse()?)?,
            Err(_) => None,
        };
        Ok(Self { name, length: length.clone(), reach: reach.unwrap_or(0) })
    }

    /// The cdf from turn 0 to `last`.
    fn cdf(&self, last: u64) -> Result<Vec<f64>> {
        let mut cdf: Vec<f64> = Race::new([self.length.clone()])?
            .open_after(last, 0.0)?
            .into_iter()
            .map(|open| 1.0 - open)
            .collect();
        cdf.resize(last as usize + 1, cdf[cdf.len() - 1]);
        Ok(cdf)
    }
}

/// The first curve is the subject's own; its mean and median are marked, and `tally` is of its games.
pub(super) fn draw(
    caption: &Caption,
    unit: &str,
    curves: &[Curve],
    tally: Option<&Tally>,
) -> Result<Vec<Picture>> {
    let own = &curves[0];
    // A far slower end rule must not squeeze the subject into a corner.
    let last =
        curves.iter().map(|curve| curve.reach).max().unwrap_or(0).min(2 * own.reach).max(4) + 1;
    let cdfs = curves.iter().map(|curve| curve.cdf(last)).collect::<Result<Vec<Vec<f64>>>>()?;
    let simulated = tally.map(|tally| {
        let (histogram, mut so_far) = (tally.histogram(), 0);
        let share = |turn: u64| {
            so_far += histogram.get(&turn).unwrap_or(&0);
            so_far as f64 / tally.games() as f64
        };
        (0..=last).map(share).collect::<Vec<f64>>()
    });
    let mean = own.length.mean().ok().map(|mean| (mean.to_f64(), format!("mean {mean:.2}")));
    let marks: Vec<(f64, String)> = mean
        .into_iter()
        .chain(own.length.median()?.map(|median| (median as f64, format!("median {median}"))))
        .collect();

    let picture = |cumulative: bool| {
        // At most `count` points; one that stands for several turns is their average.
        let points = |cdf: &[f64], count: usize| {
            let stride = (cdf.len() - 1).div_ceil(count);
            let point = |turn: usize| match cumulative {
                true => (turn as f64, cdf[turn]),
                false => (
                    turn as f64 - (stride - 1) as f64 / 2.0,
                    (cdf[turn] - cdf[turn - stride]) / stride as f64,
                ),
            };
            (stride..cdf.len()).step_by(stride).map(point).collect::<Vec<(f64, f64)>>()
        };
        let (lines, dots) = (
            cdfs.iter().map(|cdf| points(cdf, 600)).collect::<Vec<Vec<(f64, f64)>>>(),
            simulated.as_ref().map(|cdf| points(cdf, 150)),
        );
        let peak = if cumulative {
            1.0
        } else {
            1.08 * lines.iter().chain(&dots).flatten().map(|point| point.1).fold(1e-12, f64::max)
        };
        let heading = format!(
            "Chance of {} each {unit}",
            if cumulative { "having finished by" } else { "finishing on" }
        );
        let mut canvas = Canvas::new(
            caption,
            &heading,
            if tally.is_some() { "lines certified, dots simulated; " } else { "certified; " },
            HEIGHT,
        );
        let x =
            Axis { label: unit, values: 0.0..last as f64, pixels: 84.0..WIDTH - 30.0, whole: true };
        let plot = Plot {
            x,
            y: Axis {
                label: "chance",
                values: 0.0..peak,
                pixels: BOTTOM..TOP + 22.0,
                whole: false,
            },
        };
        plot.draw_axes(&mut canvas);

        for (at, text) in marks.iter().filter(|mark| mark.0 <= last as f64) {
            let x = plot.at(*at, 0.0).0;
            let on_left =
                marks.iter().any(|other| other.0 > *at || (other.0 == *at && other.1 < *text));
            canvas.line([(x, BOTTOM), (x, TOP + 4.0)], GREY, 1.0, "");
            canvas.text(
                (if on_left { x - 4.0 } else { x + 4.0 }, TOP + 14.0),
                12.0,
                if on_left { Anchor::End } else { Anchor::Start },
                INK,
                text,
            );
        }
        let key = |line: usize| {
            (
                WIDTH - 215.0,
                if cumulative { BOTTOM - 90.0 } else { TOP + 48.0 } + 20.0 * line as f64,
            )
        };
        for (index, ((curve, line), (colour, dashes))) in
            curves.iter().zip(&lines).zip(STYLES).enumerate()
        {
            let (x, y) = key(index);
            canvas.line(
                line.iter().map(|&(turn, chance)| plot.at(turn, chance)),
                colour,
                2.2,
                dashes,
            );
            canvas.line([(x, y), (x + 32.0, y)], colour, 2.2, dashes);
            canvas.text((x + 40.0, y + 4.0), 12.0, Anchor::Start, INK, &curve.name);
        }
        if let Some((dots, tally)) = dots.zip(tally) {
            let (x, y) = key(curves.len());
            dots.into_iter()
                .map(|(turn, share)| plot.at(turn, share))
                .chain([(x + 16.0, y)])
                .for_each(|at| canvas.dot(at, 1.7, INK));
            canvas.text(
                (x + 40.0, y + 4.0),
                12.0,
                Anchor::Start,
                INK,
                &format!("{} games", tally.games()),
            );
        }
        canvas.finish()
    };
    Ok(vec![("pmf", picture(false)), ("cdf", picture(true))])
}
