//! The distributions that the pictures of the pmf and the cdf show.

use crate::budget::Meter;
use crate::chain::Chain;
use crate::engine::certified::far::{self, Squares};
use crate::engine::certified::length::survival_curve;
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::game::{EndRule, Game};
use crate::length::Length;
use crate::model::Lineup;
use crate::number::Fraction;
use crate::report::pictures::curves::{Curve, Curves, Mark, SimulatedCurve};
use crate::report::request::Request;
use crate::report::study::GameStudy;
use crate::simulate::Tally;

/// A named length, and the turn by which 98% of the games that finish have finished.
struct Span {
    name: String,
    length: Length,
    nearly_all: u64,
}

impl Span {
    fn of(name: String, length: Length) -> Result<Self> {
        let mut nearly_all = 0;
        if length.minimum()?.is_some() {
            let quantile = length.given_finish()?.quantile(&Fraction::new(98, 100)?)?;
            nearly_all = quantile.expect("a game that surely ends reaches every level below 1");
        }
        Ok(Self { name, length, nearly_all })
    }

    fn curve(&self, last: u64, stride: u64) -> Result<Curve> {
        let meter = Meter::new(&self.length.budget, "the distribution's curve");
        let time = self.length.stepwise(&meter)?;
        if stride > 1 {
            return Ok(Curve {
                name: self.name.clone(),
                cdf: Squares::of(&time.part, &meter).strided_cdf(stride, last / stride)?,
            });
        }
        let survivals = survival_curve(&Lineup::new([time]), last, 0.0, &meter)?;
        let mut cdf: Vec<f64> = survivals.iter().map(|survival| 1.0 - survival).collect();
        cdf.resize(last as usize + 1, cdf[cdf.len() - 1]);
        Ok(Curve { name: self.name.clone(), cdf })
    }
}

pub fn of_chain(chain: &Chain<String>) -> Result<Curves> {
    Curves::of(&[Span::of("exact".into(), chain.length())?], Vec::new(), None)
}

impl Curves {
    fn of(spans: &[Span], mut left_out: Vec<String>, tally: Option<Tally>) -> Result<Self> {
        const FEWEST_TURNS: u64 = 4;
        /// If a small chain's curve is longer than this many steps, it is computed only at evenly spaced samples.
        const MOST_STEPS: u64 = 100_000;
        const SAMPLES: u64 = 500;

        let own = &spans[0];
        let longest = spans.iter().map(|span| span.nearly_all).fold(0, u64::max);
        // The axis is capped, so that a far slower end rule does not squeeze the subject's curve into a corner.
        let last =
            longest.min(own.nearly_all.saturating_mul(2)).max(FEWEST_TURNS).saturating_add(1);
        let meter = Meter::new(&own.length.budget, "the distribution's curve");
        let mut is_small = true;
        for span in spans {
            is_small &= span.length.stepwise(&meter)?.part.rows() <= far::MOST_ROWS;
        }
        let stride =
            if is_small && last > MOST_STEPS { (last / SAMPLES).next_power_of_two() } else { 1 };
        let curves = spans.iter().map(|span| span.curve(last, stride)).collect::<Result<_>>()?;

        let mut marks = Vec::new();
        let mark = |mean: Figure| {
            Ok(Mark {
                turn: mean.approximation(&meter)?,
                label: format!("mean {}", mean.decimal(2)?),
            })
        };
        match own.length.mean().and_then(mark) {
            Ok(mark) => marks.push(mark),
            Err(Error::MayNeverEnd { .. }) => {}
            Err(refusal) if refusal.is_refusal() => left_out.push("mean".into()),
            Err(error) => return Err(error),
        }
        if let Some(median) = own.length.median()? {
            marks.push(Mark { turn: median as f64, label: format!("median {median}") });
        }
        let simulated = tally.map(|tally| SimulatedCurve::of(&tally, last, stride));
        Ok(Self { curves, stride, marks, simulated, left_out })
    }
}

impl SimulatedCurve {
    fn of(tally: &Tally, last: u64, stride: u64) -> Self {
        let mut histogram = tally.histogram().into_iter().peekable();
        let mut ended = 0;
        let mut cdf = Vec::new();
        for sample in 0..=last / stride {
            while let Some((_, count)) = histogram.next_if(|&(turn, _)| turn <= sample * stride) {
                ended += count;
            }
            cdf.push(ended as f64 / tally.games() as f64);
        }
        Self { games: tally.games(), cdf }
    }
}

/// The curves for the game's own end rule and for the others that its board allows. If the request has a simulation, a
/// simulated curve for one player is added.
pub fn of_game(study: &GameStudy, request: &Request) -> Result<Curves> {
    let game = study.game();
    let own_end = game.rules().end();
    let mut spans = vec![Span::of(own_end.to_string(), study.length()?.clone())?];
    let mut left_out = Vec::new();
    for &end in EndRule::ALL.iter().filter(|&&end| end != own_end) {
        let other =
            Game::within(game.budget(), game.board().clone(), game.rules().clone().with_end(end));
        let length = other.and_then(|other| study.length_in(other));
        match length.and_then(|length| Span::of(end.to_string(), length)) {
            Ok(span) => spans.push(span),
            Err(
                Error::BouncePastZero { .. }
                | Error::OvershootBeyondGoal { .. }
                | Error::EndlessTurn { .. }
                | Error::NoStrategy { .. },
            ) => {}
            Err(refusal) if refusal.is_refusal() => left_out.push(end.to_string()),
            Err(error) => return Err(error),
        }
    }
    let mut tally = None;
    if let Some(games) = request.games {
        tally = Some(study.simulate(1, games, request.seed)?);
    }
    Curves::of(&spans, left_out, tally)
}
