//! The section `formula`: the mean and the absorption probabilities as rational functions of `p`.

use super::race::ALL_PLAYERS;
use crate::budget::{Meter, Work};
use crate::chain::{Family, Formula};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::game::{BiasedGame, check_players};
use crate::number::Fraction;
use crate::report::declaration::{Declaration, Declarations, Pictures};
use crate::report::pictures::Caption;
use crate::report::pictures::lines::{self, Labels, MOST_LINES};
use crate::report::recorder::{ONE_SECOND, Recorder, all_finite};
use crate::report::request::Request;
use crate::report::setting::Setting;
use crate::report::table::{Cell, Label, Table};
use crate::report::tree::{Node, Path};
use crate::report::value::{Quote, Value};

const ONE_PLAYER: &[Setting] = &[Setting::Model, Setting::Rules, Setting::Start];
const ONE_PATH: &[Setting] = &[Setting::Model, Setting::Start];

pub static SECTION: Declarations = Declarations {
    biased_game: Some(Declaration {
        refuses: &[(&[Setting::Match], needs_p), (&[Setting::Simulation], needs_p)],
        pictures: &[
            Pictures {
                names: &["formula"],
                reads: ONE_PLAYER,
                draw: |game, request, caption| draw_mean(mean_of_game(game, request), caption),
            },
            Pictures { names: &["first-seat"], reads: ALL_PLAYERS, draw: draw_first_player },
        ],
        ..Declaration::new(ONE_PLAYER, |game, out| {
            let ends = record_range([0, 1].map(Figure::from), out)?;
            record_mean(mean_of_game(game, out.request), "turns of one player alone", &ends, out)
        })
    }),
    family: Some(Declaration {
        refuses: &[
            (&[Setting::Players], needs_p),
            (&[Setting::Rewards], needs_p),
            (&[Setting::Simulation], needs_p),
        ],
        pictures: &[
            Pictures {
                names: &["formula"],
                reads: ONE_PATH,
                draw: |family, _, caption| draw_mean(family.mean(), caption),
            },
            Pictures { names: &["ends"], reads: ONE_PATH, draw: draw_ends },
        ],
        ..Declaration::new(ONE_PATH, of_family)
    }),
    ..Declarations::NONE
};

/// The error for a question that needs a value of `p`.
pub fn needs_p() -> Error {
    Error::Misuse("the probabilities depend on p, so there is only the formula")
        .settled_by("for anything else", "p")
}

fn mean_of_game(game: &BiasedGame, request: &Request) -> Result<Formula> {
    let square = request.squares.first().copied().unwrap_or(game.mechanics().board().start());
    game.mechanics().check_squares(&[square])?;
    game.mean_from(square)
}

fn of_family(family: &Family<String>, out: &mut Recorder) -> Result<()> {
    const MOST_ENDS_TOLD: usize = 3;
    let range = record_range(family.range(), out)?;
    record_mean(family.mean(), "steps", &range, out)?;
    let ends = family.absorption()?;
    out.put("formula/absorbed", || Node::Map(Vec::new()));
    for (end, chance) in &ends {
        let title = Label::with_key(
            format!("The probability of ending in {end}"),
            format!("The chance of ending in {end}"),
        );
        let _least = record_formula(&["formula", "absorbed", end], title, chance, &range, out)?;
        if ends.len() <= MOST_ENDS_TOLD
            && let Some(text) = short_text(chance)
        {
            out.say(|| Ok(format!("The probability of ending in {end} is {text}.")))?;
        }
    }
    Ok(())
}

/// An end of the range of `p`, and how a sentence writes it.
struct End {
    p: Figure,
    words: String,
}

/// Records the range of `p` on which the formulas hold.
fn record_range(range: [Figure; 2], out: &mut Recorder) -> Result<[End; 2]> {
    const PLACES: usize = 6;
    let _values = out.list("formula/range", ONE_SECOND / 10, Ok(all_finite(range.clone())))?;
    let end = |p: Figure| -> Result<End> {
        let words = match p.exact() {
            Err(Error::Irrational) => format!("{} (rounded)", p.decimal(PLACES)?),
            fraction => fraction?.to_string(),
        };
        Ok(End { p, words })
    };
    let [low, high] = range;
    Ok([end(low)?, end(high)?])
}

/// Records the formula for the mean. `things` names what the mean counts, such as `steps`.
fn record_mean(
    mean: Result<Formula>,
    things: &str,
    range: &[End; 2],
    out: &mut Recorder,
) -> Result<()> {
    let [from, to] = range.each_ref().map(|end| &end.words);
    /// A minimum is said to lie at an end of the range if the two agree to this many decimal places.
    const SAME_POINT_PLACES: usize = 60;
    let unit = out.request.subject.unit();
    let mean = match mean {
        Err(Error::MayNeverEnd { .. }) => {
            out.put("formula/mean", || Node::NULL);
            return out.say(|| Ok(format!("For {from} < p < {to}, the mean number of {things} is infinite, since finishing is not certain.")));
        }
        mean => mean?,
    };
    let [p, least] = record_formula(
        &["formula", "mean"],
        format!("The mean number of {unit}s").into(),
        &mean,
        range,
        out,
    )?;
    if let Some(text) = short_text(&mean) {
        out.say(|| Ok(format!("For {from} < p < {to}, the mean number of {things} is {text}.")))?;
    }
    out.say(|| {
        let tendency = |limit: Option<Figure>| -> Result<String> {
            limit.map_or(Ok("grows without bound".into()), |limit| {
                Ok(format!("tends to {}", limit.decimal(1)?))
            })
        };
        let [low, high] = mean.limit_figures()?.map(tendency);
        Ok(format!(
            "The mean number of {things} {} as p nears {from}, and {} as p nears {to}.",
            low?, high?
        ))
    })?;
    // At 0 or 1 the formula has only a limit, and the chain itself may have another mean.
    out.say(|| {
        let point = p.figure()?;
        let point = point.decimal(SAME_POINT_PLACES)?;
        Ok(
            match range
                .iter()
                .find(|end| end.p.decimal(SAME_POINT_PLACES).is_ok_and(|digits| digits == point))
            {
                Some(End { words, .. }) => {
                    format!("In between, it is never below its limit as p nears {words}.")
                }
                None => format!(
                    "In between, it is least, at {} {unit}s, for p = {}.",
                    least.rounded(1)?,
                    p.rounded(3)?
                ),
            },
        )
    })
}

/// The text of a formula, if it is short enough for a sentence.
fn short_text(formula: &Formula) -> Option<String> {
    const LONGEST: usize = 120;
    Some(formula.to_string()).filter(|text| text.len() <= LONGEST)
}

/// Records a formula under these `keys`. Returns the `p` at which it is least, and its value there.
fn record_formula(
    keys: &[&str],
    title: Label,
    formula: &Formula,
    range: &[End; 2],
    out: &mut Recorder,
) -> Result<[Value; 2]> {
    let path = |more: &[&'static str]| Path([keys, more].concat());
    for (key, polynomial) in
        [("numerator", formula.numerator()), ("denominator", formula.denominator())]
    {
        out.put(path(&[key]), || Node::list(polynomial.iter().map(Cell::words)));
    }
    let limits = formula.limit_figures().map(Vec::from);
    let limits = out.column(&path(&["limits"]).0.join("/"), Work::ALL, 2, limits)?;
    out.put(path(&["limits"]), || Node::list(limits.clone()));
    let least = formula.least();
    let p = out.figure(path(&["least", "p"]), ONE_SECOND / 10, least.clone().map(|(p, _)| p))?;
    let value =
        out.figure(path(&["least", "value"]), ONE_SECOND / 10, least.map(|(_, value)| value))?;

    let text = match short_text(formula) {
        None if out.is_for_people() && !out.request.exact => {
            let [above, below] =
                [formula.numerator(), formula.denominator()].map(|part| part.len() - 1);
            format!("of degree {above} over degree {below}; --exact prints it")
        }
        _ => formula.to_string(),
    };
    let mut table = Table {
        latex: short_text(formula).map(|_| formula.latex()),
        ..Table::new(title, "figure", ["value"])
    };
    table.push("formula", [Cell::words(text)]);
    for (end, limit) in range.iter().zip(limits) {
        table.push(format!("limit as p nears {}", end.words), [limit]);
    }
    table.push("least value or limit", [value.clone()]);
    table.push("lowest p that gives it", [p.clone()]);
    out.table(table);
    Ok([p, value])
}

/// Samples a function at the multiples of `1 / steps` that lie strictly between 0 and 1.
fn sampled(steps: u32, value: impl Fn(&Fraction) -> Result<f64>) -> Result<Vec<(f64, f64)>> {
    let points = (1..steps).map(|step| Fraction::reduced(step, steps.into()));
    points.map(|p| Ok((p.to_f64(), value(&p)?))).collect()
}

fn curve(formula: &Formula) -> Result<Vec<(f64, f64)>> {
    const STEPS: u32 = 200;
    const LARGEST: f64 = 1e300;
    let points =
        sampled(STEPS, |share| Ok(formula.at(&formula.sample(share))?.to_f64().min(LARGEST)))?;
    let [low, high] = [0, 1].map(|share| formula.sample(&share.into()).to_f64());
    Ok(points.into_iter().map(|(share, value)| (low + (high - low) * share, value)).collect())
}

fn draw_mean(mean: Result<Formula>, caption: &Caption) -> Result<Vec<String>> {
    if let Err(Error::MayNeverEnd { .. }) = mean {
        return Ok(Vec::new());
    }
    let labels = Labels {
        heading: "The mean for each p",
        remark: "exact",
        across: "p",
        upward: &format!("{}s", caption.unit),
    };
    Ok(vec![lines::by_p(caption, &labels, vec![("mean".into(), curve(&mean?)?)], true)])
}

fn draw_ends(family: &Family<String>, _: &Request, caption: &Caption) -> Result<Vec<String>> {
    let ends = family.absorption()?;
    let remark =
        if ends.len() > MOST_LINES { "the first six absorbing states; exact" } else { "exact" };
    let curves = ends.into_iter().take(MOST_LINES).map(|(end, chance)| Ok((end, curve(&chance)?)));
    let labels = Labels {
        heading: "The probability of each absorbing state, for each p",
        remark,
        across: "p",
        upward: "probability",
    };
    Ok(vec![lines::by_p(caption, &labels, curves.collect::<Result<_>>()?, true)])
}

fn draw_first_player(
    game: &BiasedGame,
    request: &Request,
    caption: &Caption,
) -> Result<Vec<String>> {
    const STEPS: u32 = 20;
    const BITS: usize = 24;
    check_players(request.player_count())?;
    let seats = request.seats(game.mechanics().board().start());
    if seats.len() == 1 {
        return Ok(Vec::new());
    }
    let meter = Meter::new(&request.budget, "the first player's probability");
    let chance = |p: &Fraction| {
        Ok(game.at(p)?.race_from(&seats)?.wins()[0].interval(BITS, &meter)?.lower().to_f64())
    };
    let heading = "The probability that the first player wins, for each p";
    let labels = Labels {
        heading,
        remark: "certified at each twentieth",
        across: "p",
        upward: "probability",
    };
    Ok(vec![lines::by_p(
        caption,
        &labels,
        vec![("player 1".into(), sampled(STEPS, chance)?)],
        false,
    )])
}
