//! The section `formula`, and what its pictures show.

use std::cmp::Ordering;

use super::field::{Field, Number};
use super::recorder::{ONE_SECOND, Recorder};
use crate::budget::{Meter, Work};
use crate::chain::Formula;
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::game::BiasedGame;
use crate::number::Fraction;
use crate::report::request::{Biased, Request};

/// People see a formula of up to so many characters.
const MOST_SHOWN: usize = 120;

pub struct Formulas {
    pub mean: Field<Studied>,
    /// They are there only for a chain.
    pub ends: Option<Vec<(String, Studied)>>,
    /// For the headline.
    pub sentences: Vec<String>,
}

pub struct Studied {
    pub formula: Formula,
    pub limits: [Field<Number>; 2],
    pub least_p: Field<Number>,
    pub least_value: Field<Number>,
    /// Where it is least, for the headline.
    brief_least: Option<String>,
}

impl Studied {
    fn of(recorder: &mut Recorder, path: &str, formula: Formula) -> Result<Self> {
        let limits = formula.limits().map(|limit| limit.map(Figure::from)).to_vec();
        let limits = recorder.list(&format!("{path}/limits"), Work::ALL, Ok(limits))?.or_refused(2);
        let least = formula.least();
        let least_p = recorder.single(
            &format!("{path}/least/p"),
            ONE_SECOND / 10,
            least.clone().map(|(p, _)| p),
        )?;
        let least_value = recorder.single(
            &format!("{path}/least/value"),
            ONE_SECOND / 10,
            least.clone().map(|(_, value)| value),
        )?;
        let unit = recorder.request.subject.unit();
        let brief_least = recorder.brief(&least_value, || least_in_words(least?, unit))?;
        Ok(Self {
            formula,
            limits: [limits[0].clone(), limits[1].clone()],
            least_p,
            least_value,
            brief_least,
        })
    }

    /// Its text, if that is short.
    pub fn shown(&self) -> Option<String> {
        Some(self.formula.to_string()).filter(|text| text.len() <= MOST_SHOWN)
    }
}

/// At 0 or 1 the formula has only a limit, and the chain itself may have another figure.
fn least_in_words((p, value): (Figure, Figure), unit: &str) -> Result<String> {
    let is_at = |end: &i32| p.compare(*end).is_ok_and(Ordering::is_eq);
    Ok(match [0, 1].into_iter().find(is_at) {
        Some(end) => format!("In between, it is never below its limit as p nears {end}."),
        None => format!(
            "In between, it is least, at {} {unit}s, for p = {}.",
            value.decimal(1)?,
            p.decimal(3)?
        ),
    })
}

fn mean(request: &Request) -> Result<Formula> {
    match request.biased.as_ref().expect("only such a report has this section") {
        Biased::Game(game) => {
            game.clone().with_budget(&request.budget).mean_from(request.seats(&game.support)[0])
        }
        Biased::Chain(family) => family.clone().with_budget(&request.budget).mean(),
    }
}

fn ends(request: &Request) -> Result<Option<Vec<(String, Formula)>>> {
    let Some(Biased::Chain(family)) = &request.biased else { return Ok(None) };
    family.clone().with_budget(&request.budget).absorption().map(Some)
}

pub(super) fn formulas(recorder: &mut Recorder) -> Result<Formulas> {
    const MOST_ENDS_TOLD: usize = 3;
    let request = recorder.request;
    let unit = request.subject.unit();
    let mut sentences = Vec::new();
    let mean = match mean(request) {
        Err(Error::MayNeverEnd { .. }) => {
            sentences.push("For 0 < p < 1, play may never end.".into());
            Field::Infinite
        }
        formula => Field::Value(Studied::of(recorder, "formula/mean", formula?)?),
    };
    if let Some(mean) = mean.value() {
        sentences.extend(
            mean.shown()
                .map(|text| format!("For 0 < p < 1, the mean number of {unit}s is {text}.")),
        );
        let [low, high] = mean.formula.limits().map(|limit| {
            limit.map_or("grows without bound".into(), |limit| format!("tends to {limit:.1}"))
        });
        sentences.push(format!("The mean {low} as p nears 0, and {high} as p nears 1."));
        sentences.extend(mean.brief_least.clone());
    }
    let studied = |(end, formula): (String, Formula)| {
        Ok((end.clone(), Studied::of(recorder, &format!("formula/absorbed/{end}"), formula)?))
    };
    let ends = ends(request)?
        .map(|ends| ends.into_iter().map(studied).collect::<Result<Vec<_>>>())
        .transpose()?;
    for (end, chance) in ends.iter().filter(|ends| ends.len() <= MOST_ENDS_TOLD).flatten() {
        sentences
            .extend(chance.shown().map(|text| format!("The chance of ending in {end} is {text}.")));
    }
    Ok(Formulas { mean, ends, sentences })
}

/// Some figures at sampled values of `p`.
pub struct InP {
    pub heading: &'static str,
    pub remark: &'static str,
    pub measure: String,
    pub shows_zero: bool,
    pub lines: Vec<(String, Vec<(f64, f64)>)>,
}

/// Values strictly between 0 and 1, at so many even steps.
fn sampled(steps: u32, value: impl Fn(&Fraction) -> Result<f64>) -> Result<Vec<(f64, f64)>> {
    (1..steps)
        .map(|step| Fraction::reduced(step, steps.into()))
        .map(|p| Ok((p.to_f64(), value(&p)?)))
        .collect()
}

fn curve(formula: &Formula) -> Result<Vec<(f64, f64)>> {
    const STEPS: u32 = 200;
    const LARGEST: f64 = 1e300;
    sampled(STEPS, |p| Ok(formula.at(p)?.to_f64().min(LARGEST)))
}

impl InP {
    pub(super) fn of_mean(request: &Request) -> Result<Self> {
        let lines = vec![("mean".into(), curve(&mean(request)?)?)];
        Ok(Self {
            heading: "The mean for each p",
            remark: "exact",
            measure: format!("{}s", request.subject.unit()),
            shows_zero: true,
            lines,
        })
    }

    pub(super) fn of_ends(request: &Request) -> Result<Self> {
        const MOST_LINES: usize = 6;
        let ends = ends(request)?.unwrap_or_default();
        let remark = if ends.len() > MOST_LINES { "the first six ends; exact" } else { "exact" };
        let lines = ends
            .into_iter()
            .take(MOST_LINES)
            .map(|(end, chance)| Ok((end, curve(&chance)?)))
            .collect::<Result<_>>()?;
        Ok(Self {
            heading: "The chance of each end, for each p",
            remark,
            measure: "chance".into(),
            shows_zero: true,
            lines,
        })
    }

    pub(super) fn of_first_seat(game: &BiasedGame, request: &Request) -> Result<Self> {
        const STEPS: u32 = 20;
        const BITS: usize = 24;
        let game = game.clone().with_budget(&request.budget);
        let meter = Meter::new(&request.budget, "the first seat's chance");
        let seats = request.seats(&game.support);
        let chance = |p: &Fraction| {
            Ok(game.at(p)?.race_from(&seats)?.wins()[0].interval(BITS, &meter)?.lower().to_f64())
        };
        let lines = vec![(format!("seat 1 of {}", seats.len()), sampled(STEPS, chance)?)];
        Ok(Self {
            heading: "The first seat's chance for each p",
            remark: "certified at each twentieth",
            measure: "chance".into(),
            shows_zero: false,
            lines,
        })
    }
}
