//! The section `matrices`: the canonical form of an absorbing chain, worked as in a textbook.

use crate::chain::{Chain, Matrix, Worked};
use crate::error::{Result, in_range};
use crate::graph::marked;
use crate::number::Fraction;
use crate::report::declaration::{Cost, Declaration, Declarations, Pictures, Shown};
use crate::report::pictures::diagram::Diagram;
use crate::report::recorder::{Audience, Recorder};
use crate::report::setting::Setting;
use crate::report::study::Ending;
use crate::report::table::{Cell, Table};

const ONE_PLAYER: &[Setting] = &[Setting::Model, Setting::Rules, Setting::Start];

pub static SECTION: Declarations = Declarations {
    game: Some(Declaration {
        shown: Shown::IfNamed,
        cost: Cost::High,
        pictures: &[Pictures {
            names: &["states"],
            reads: ONE_PLAYER,
            draw: |study, _, caption| {
                Ok(Diagram::of(&study.named_chain()?)
                    .iter()
                    .map(|diagram| diagram.draw(caption))
                    .collect())
            },
        }],
        ..Declaration::new(ONE_PLAYER, |study, out| record(&study.named_chain()?, out))
    }),
    chain: Some(Declaration {
        shown: Shown::IfNamed,
        cost: Cost::High,
        ..Declaration::new(&[Setting::Model, Setting::Start], |study, out| {
            record(&study.chain, out)?;
            if study.ending == Ending::Return {
                out.say(|| Ok("The start appears twice: as the transient state that is left, and as the absorbing state that is returned to.".into()))?;
            }
            Ok(())
        })
    }),
    ..Declarations::NONE
};

fn record(chain: &Chain<String>, out: &mut Recorder) -> Result<()> {
    /// The most states whose matrices fit on a page.
    const MOST_FOR_PEOPLE: u64 = 36;
    let process = chain.process();
    let part = process.until_recurrent();
    let reached =
        marked(&process.transitions.graph().reachable_from(process.start.states())).count();
    if out.is_for_people() {
        in_range(
            "outside JSON and CSV, the number of states in the worked matrices",
            reached,
            1,
            MOST_FOR_PEOPLE,
        )?;
    }
    out.expect_figures(2 * part.rows().saturating_mul(reached))?;
    let Worked { q, r, n, t, b } = chain.worked()?;
    out.data("matrices/transient", q.rows());
    out.data("matrices/absorbing", r.columns());
    out.findings.diagram = Diagram::of(chain);

    let unit = out.request.subject.unit();
    let between = format!("the probability of one {unit} from a transient state to");
    add_matrix(&q, "Q", "Q", "Q", format!("{between} another"), out);
    add_matrix(&r, "R", "R", "R", format!("{between} an absorbing one"), out);
    let visits =
        "the expected visits to the column's state, starting from the row's state".to_owned();
    add_matrix(&n, "N", "N, the inverse of I - Q", "N = (I - Q)^{-1}", visits, out);
    out.data("matrices/t", &t);
    let sums = Table::new("t = N 1", "from", [format!("{unit}s")]).with_subtitle(format!(
        "the expected {unit}s among the transient states: the sums of the rows of N"
    ));
    add_table(
        sums,
        r"t = N\mathbf{1}",
        q.rows(),
        t.iter().map(|sum| vec![sum.clone()]).collect(),
        out,
    );
    add_matrix(
        &b,
        "B",
        "B = N R",
        "B = NR",
        "the probability of ending in the column's state, starting from the row's state".into(),
        out,
    );

    out.say(|| {
        let rows = part.start_rows();
        let mean = rows
            .average(rows.states().map(|row| t.get(row).cloned().unwrap_or_default()))
            .rounded(2);
        let meaning = format!("which is the mean number of {unit}s among the transient states");
        Ok(match process.start.state() {
            _ if part.starts_in_target() => {
                "The start is not a transient state, so the matrices are empty.".into()
            }
            Some(_) => format!("The start's row of N sums to {mean}, {meaning}."),
            None => format!(
                "Over the start distribution, the rows of N sum to {mean} on average, {meaning}."
            ),
        })
    })?;
    match reached - part.rows() - r.columns().len() {
        0 => Ok(()),
        count => out.say(|| {
            Ok(format!(
                "The matrices leave out {count} states, which are neither transient nor absorbing."
            ))
        }),
    }
}

fn add_matrix(
    matrix: &Matrix<String>,
    key: &str,
    title: &str,
    equation: &'static str,
    meaning: String,
    out: &mut Recorder,
) {
    let rows: Vec<Vec<Fraction>> =
        matrix.exact().row_iter().map(|row| row.iter().cloned().collect()).collect();
    out.data(&format!("matrices/{key}"), &rows);
    add_table(
        Table::new(title, "from", matrix.columns()).with_subtitle(meaning),
        equation,
        matrix.rows(),
        rows,
        out,
    );
}

fn add_table(
    mut table: Table,
    equation: &'static str,
    states: &[String],
    rows: Vec<Vec<Fraction>>,
    out: &mut Recorder,
) {
    /// The formats for people show a matrix in decimals if any of its fractions has more digits than this.
    const MOST_DIGITS: usize = 6;
    const PLACES_FOR_PEOPLE: usize = 4;
    let places = match out.audience {
        Audience::Programs => return,
        Audience::Spreadsheets => Some(out.request.places),
        Audience::People if rows.iter().flatten().all(|entry| entry.digits() <= MOST_DIGITS) => {
            None
        }
        Audience::People => Some(PLACES_FOR_PEOPLE.min(out.request.places)),
    };
    table.subtitle.extend(places.map(|places| format!("rounded to {places} places")));
    let cell = |entry: Fraction| {
        Cell::Entry(
            places.map_or_else(|| entry.to_string(), |places| entry.rounded(places)),
            entry.into(),
        )
    };
    for (state, entries) in states.iter().zip(rows) {
        table.push(state, entries.into_iter().map(cell));
    }
    out.table(Table { is_compact: true, equation: Some(equation), ..table });
}
