//! The section `distribution`: the probability of finishing on each turn, with its quantiles and modes.

mod curves;

use crate::error::{Result, listed};
use crate::figure::Figure;
use crate::length::Length;
use crate::number::Fraction;
use crate::report::declaration::{Cost, Declaration, Declarations, Pictures};
use crate::report::pictures::Caption;
use crate::report::pictures::bars::{self, Share};
use crate::report::pictures::curves::pmf_and_cdf;
use crate::report::recorder::{ONE_SECOND, Recorder, all_finite};
use crate::report::request::Request;
use crate::report::setting::Setting;
use crate::report::study::{ChainStudy, Ending};
use crate::report::table::{Cell, Label, Table};
use crate::report::tree::Node;
use crate::report::value::{Basis, Field, Missing, Said, Value};
use crate::sorting::Arrange;

pub static SECTION: Declarations = Declarations {
    game: Some(Declaration {
        cost: Cost::Unbounded,
        pictures: &[Pictures {
            names: &["pmf", "cdf"],
            reads: &[Setting::Model, Setting::Rules, Setting::Start, Setting::Simulation],
            draw: |study, request, caption| {
                Ok(pmf_and_cdf(caption, &curves::of_game(study, request)?))
            },
        }],
        ..Declaration::new(
            &[Setting::Model, Setting::Rules, Setting::Start, Setting::Turns],
            |study, out| record(study.length()?, "One player alone finishes", out),
        )
    }),
    chain: Some(Declaration {
        cost: Cost::Unbounded,
        pictures: &[
            Pictures {
                names: &["pmf", "cdf"],
                reads: &[Setting::Model, Setting::Start],
                draw: draw_curves,
            },
            Pictures {
                names: &["long-run"],
                reads: &[Setting::Model, Setting::Start],
                draw: draw_long_run,
            },
        ],
        ..Declaration::new(&[Setting::Model, Setting::Start, Setting::Turns], of_chain)
    }),
    ..Declarations::NONE
};

const LEVELS: [&str; 6] = ["0.025", "0.25", "0.5", "0.75", "0.9", "0.975"];

fn of_chain(study: &ChainStudy, out: &mut Recorder) -> Result<()> {
    let event = match study.ending {
        // A chain that never ends has no length to show to people.
        Ending::Never if out.is_for_people() => return Ok(()),
        Ending::Absorption | Ending::Never => "The chain is absorbed".into(),
        Ending::Target => format!("The chain reaches {}", study.target),
        Ending::Return => format!("The chain next enters {}", study.target),
    };
    record(&study.chain.length(), &(event + &study.avoiding), out)
}

/// Records the distribution of a length. `event` is the subject and the verb of the sentence about the quantiles.
fn record(length: &Length, event: &str, out: &mut Recorder) -> Result<()> {
    let unit = out.request.subject.unit();
    let pmf = by_turn("distribution/pmf", out, |last| length.pmf_through(last))?;
    let cdf = by_turn("distribution/cdf", out, |last| length.cdf_through(last))?;
    let quantiles = Quantiles::of("distribution/quantiles", length, out)?;
    let modes = out.field("distribution/modes", length.modes())?;
    out.data("distribution/modes", &modes.as_ref().ok());

    let mut summary = Table::new("Modes and quantiles", "figure", [unit]);
    let modes = modes.map(|modes| if modes.is_empty() { "none".into() } else { listed(&modes) });
    summary.push(
        Label::with_key("mode", "likeliest"),
        [modes.map(|modes| Cell::Text(modes, Some(Basis::Exact)))],
    );
    quantiles.push_rows(&mut summary);
    out.table(summary);

    let title = Label::with_key(
        format!("Probability of finishing on each {unit}"),
        format!("Chance of finishing on each {unit}"),
    );
    let mut table =
        Table::new(title, unit, [Label::with_key("probability", "chance"), "by then".into()]);
    for (index, chance) in pmf.into_iter().flatten().enumerate() {
        let so_far = cdf.as_ref().map_or(Err(Missing::Refused), |cdf| cdf[index].clone());
        table.push(index + 1, [chance, so_far]);
    }
    out.table(table);
    out.say(|| quantiles.sentence(event, unit))
}

/// Records a probability for each turn from 1, if the report has room for them.
pub fn by_turn(
    path: &str,
    out: &mut Recorder,
    through: impl FnOnce(u64) -> Result<Vec<Figure>>,
) -> Result<Field<Vec<Value>>> {
    let Some(last) = out.last_turn() else { return Ok(Err(Missing::Undefined)) };
    out.list(path, ONE_SECOND, through(last).map(|chances| all_finite(chances.into_iter().skip(1))))
}

/// The quantiles of a length: for each of the [`LEVELS`], the first turn at which the cdf reaches it.
pub struct Quantiles(Field<Vec<Field<u64>>>);

impl Quantiles {
    pub fn of(path: &str, length: &Length, out: &mut Recorder) -> Result<Self> {
        let levels: [Fraction; 6] =
            LEVELS.map(|level| level.parse().expect("each level is a decimal"));
        let turns = out.field(path, length.quantiles(&levels))?;
        let turns: Field<Vec<Field<u64>>> = turns
            .map(|turns| turns.into_iter().map(|turn| turn.ok_or(Missing::Undefined)).collect());
        out.put(path, || {
            turns.clone().map_or(Node::NULL, |turns| Node::map(LEVELS.into_iter().zip(turns)))
        });
        Ok(Self(turns))
    }

    pub fn push_rows(&self, table: &mut Table) {
        for (level, &turn) in LEVELS.iter().zip(self.0.iter().flatten()) {
            table.push(format!("quantile {level}"), [turn]);
        }
    }

    pub fn sentence(&self, event: &str, unit: &str) -> Said {
        let turns = self.0.clone()?;
        let at = |level: &str| {
            turns[LEVELS.iter().position(|&known| known == level).expect("it is a level")]
        };
        let median = at("0.5")?;
        let half = format!("{event} by {unit} {median} at least half of the time");
        Ok(match at("0.9") {
            Ok(most) if most == median => {
                format!("{event} by {unit} {most} at least nine times in ten.")
            }
            Ok(most) => format!("{half}, and by {unit} {most} at least nine times in ten."),
            Err(_) => half + ".",
        })
    }
}

fn has_length(study: &ChainStudy) -> Result<bool> {
    Ok(study.chain.length().minimum()?.is_some_and(|steps| steps > 0))
}

fn draw_curves(study: &ChainStudy, _: &Request, caption: &Caption) -> Result<Vec<String>> {
    Ok(if has_length(study)? {
        pmf_and_cdf(caption, &curves::of_chain(&study.chain)?)
    } else {
        Vec::new()
    })
}

fn draw_long_run(study: &ChainStudy, _: &Request, caption: &Caption) -> Result<Vec<String>> {
    const MOST_BARS: usize = 20;
    if has_length(study)? {
        return Ok(Vec::new());
    }
    let meter = study.chain.meter("the long run");
    let mut all = Vec::new();
    for (state, figure) in study.chain.long_run()? {
        all.push((figure.approximation(&meter)?, state, figure));
    }
    all.arrange_by(|(a, ..), (b, ..)| b.total_cmp(a));
    let mut shares = Vec::new();
    for (share, state, figure) in all.into_iter().take(MOST_BARS) {
        shares.push(Share { state, share, percent: figure.percent_in_words(2)? });
    }
    let heading = match study.chain.outcomes()?.len() {
        1 => "The greatest shares of the time, in the long run",
        _ => "The greatest long-run shares, averaged over the closed classes",
    };
    Ok(vec![bars::draw(caption, heading, &shares)])
}
