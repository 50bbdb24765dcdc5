//! A figure for each square, as a heat map needs it.

use super::study::BySquare;
use crate::budget::Meter;
use crate::error::Result;
use crate::figure::Figure;

pub struct Shading {
    /// Each square's place on the scale, from 0 to 1; `None` if its figure is infinite.
    pub levels: Vec<(u32, Option<f64>)>,
    /// The bottom, the middle and the top of the scale, if any figure is finite.
    pub labels: Option<[String; 3]>,
}

impl Shading {
    pub(super) fn of(figures: &BySquare, meter: &Meter) -> Result<Self> {
        // A picture needs no more than floats can tell.
        let mut floats: Vec<(u32, Option<f64>)> = Vec::new();
        let mut finite: Vec<(f64, &Figure)> = Vec::new();
        for (square, figure) in figures {
            let float = figure.as_ref().map(|figure| figure.approximation(meter)).transpose()?;
            let float = float.map(|float| float.min(f64::MAX));
            floats.push((*square, float));
            finite.extend(float.zip(figure.as_ref()));
        }
        finite.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let (Some(&(bottom, least)), Some(&(top, greatest))) = (finite.first(), finite.last())
        else {
            return Ok(Self { levels: floats, labels: None });
        };

        let width = (top - bottom).max(f64::MIN_POSITIVE);
        let level = |(square, float): (u32, Option<f64>)| {
            (square, float.map(|float| (float - bottom) / width))
        };
        let middle = (least + greatest) / 2;
        let labels = [label(least, meter)?, label(&middle, meter)?, label(greatest, meter)?];
        Ok(Self { levels: floats.into_iter().map(level).collect(), labels: Some(labels) })
    }
}

fn label(figure: &Figure, meter: &Meter) -> Result<String> {
    const PLACES: usize = 2;
    const MOST_WHOLE_DIGITS: usize = 11;
    let decimal = figure.decimal_within(PLACES, meter)?;
    let whole_digits = decimal.len() - ".".len() - PLACES;
    Ok(if whole_digits > MOST_WHOLE_DIGITS { format!("{whole_digits} digits") } else { decimal })
}
