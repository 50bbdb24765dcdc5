//! The section `trace`: the distribution of a chain after each step.

use crate::budget::size_of_count;
use crate::error::Result;
use crate::figure::Figure;
use crate::report::declaration::{Cost, Declaration, Declarations, Pictures, Shown};
use crate::report::pictures::Caption;
use crate::report::pictures::lines::{self, Labels, Line, MOST_LINES};
use crate::report::recorder::{ONE_SECOND, Recorder, all_finite};
use crate::report::request::Request;
use crate::report::setting::Setting;
use crate::report::study::{ChainStudy, Ending};
use crate::report::table::Label;
use crate::report::tree::{Listing, Node};
use crate::report::value::{Quote, Value, sole_greatest};
use crate::report::words::counted;
use crate::sorting::Arrange;

const READS: &[Setting] = &[Setting::Model, Setting::Start, Setting::Turns];
const TITLE: &str = "The distribution after each step";

pub static SECTION: Declarations = Declarations {
    chain: Some(Declaration {
        shown: Shown::IfNamed,
        cost: Cost::High,
        pictures: &[Pictures { names: &["trace"], reads: READS, draw }],
        ..Declaration::new(READS, record)
    }),
    ..Declarations::NONE
};

/// For each state, its probability after each step. A copy of the start is counted with its state.
fn positions(study: &ChainStudy, request: &Request) -> Result<Vec<Vec<Figure>>> {
    let mut trace = study.chain.trace(request.turns.unwrap_or(Request::DEFAULT_TURNS))?;
    if let Some(state) = study.copied_start {
        for chances in &mut trace {
            let copy = chances.pop().expect("the copy is the last state");
            chances[state] += copy;
        }
    }
    let of_state = |state: usize| trace.iter().map(|chances| chances[state].clone()).collect();
    Ok((0..study.state_count()).map(of_state).collect())
}

fn record(study: &ChainStudy, out: &mut Recorder) -> Result<()> {
    let steps = size_of_count(out.request.turns.unwrap_or(Request::DEFAULT_TURNS));
    out.expect_figures(steps.saturating_add(1).saturating_mul(study.state_count()))?;
    let positions = positions(study, out.request)?;
    let rows = positions[0].len();
    let values = out.column(
        "trace",
        ONE_SECOND,
        positions.len() * rows,
        Ok(all_finite(positions.concat())),
    )?;
    let mut listing = Listing::new(0..rows);
    for (name, chances) in study.states().iter().zip(values.chunks(rows)) {
        listing.push(&[name], name, chances);
    }
    out.put("trace", || Node::List((0..rows).map(|row| listing.row(row)).collect()));
    out.listing_table(&listing, Label::with_key(TITLE, "Where it is after each step"), "step");

    let after = match study.ending {
        _ if !study.avoiding.is_empty() => "If it stops at an end or an avoided state, then after",
        Ending::Return => "If it stops once it returns to a target, then after",
        Ending::Target => "If it stops at a target, then after",
        Ending::Absorption | Ending::Never => "After",
    };
    let last: Vec<Value> = values.chunks(rows).map(|chances| chances[rows - 1].clone()).collect();
    out.say(|| {
        let place = match sole_greatest(&last)? {
            Some(state) => format!(
                "the chain is most likely in {}, with probability {}",
                study.states()[state],
                last[state].percent()?
            ),
            None => "no one state is the likeliest".into(),
        };
        Ok(format!("{after} {} {place}.", counted(rows - 1, "step")))
    })
}

fn draw(study: &ChainStudy, request: &Request, caption: &Caption) -> Result<Vec<String>> {
    let meter = study.chain.meter("the trace");
    let mut all: Vec<Line> = Vec::new();
    for (name, chances) in study.states().iter().zip(positions(study, request)?) {
        let point =
            |(step, chance): (u32, &Figure)| Ok((f64::from(step), chance.approximation(&meter)?));
        all.push((name.clone(), (0..).zip(&chances).map(point).collect::<Result<_>>()?));
    }
    let mut remark = String::from("certified");
    if all.len() > MOST_LINES {
        let peak =
            |(_, points): &Line| points.iter().map(|&(_, chance)| chance).fold(0.0, f64::max);
        all.arrange_by(|a, b| peak(b).total_cmp(&peak(a)));
        remark = format!(
            "the states with the highest peaks, and not {} more; certified",
            all.len() - MOST_LINES
        );
        all.truncate(MOST_LINES);
    }
    let labels = Labels { heading: TITLE, remark: &remark, across: "step", upward: "probability" };
    Ok(vec![lines::by_step(caption, &labels, &all)])
}
