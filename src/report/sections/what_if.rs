//! The section `what_if`: the changes to a game that matter most.

use crate::budget::Work;
use crate::error::Result;
use crate::figure::Figure;
use crate::questions::Change;
use crate::report::declaration::{Cost, Declaration, Declarations, Shown};
use crate::report::recorder::{ONE_SECOND, Recorder, all_finite};
use crate::report::setting::Setting;
use crate::report::study::GameStudy;
use crate::report::table::{Cell, Label, Table};
use crate::report::tree::Node;
use crate::report::value::Missing;
use crate::report::words::percentage;

pub static SECTION: Declarations = Declarations {
    game: Some(Declaration {
        shown: Shown::IfGiven(Setting::HeadStart),
        cost: Cost::High,
        ..Declaration::new(
            &[
                Setting::Model,
                Setting::Rules,
                Setting::Players,
                Setting::Meet,
                Setting::Start,
                Setting::HeadStart,
            ],
            record,
        )
    }),
    ..Declarations::NONE
};

/// The best change of one kind.
struct Best {
    /// The numbers that describe the change, such as a jump's two squares, each with its JSON key.
    numbers: Vec<(&'static str, u32)>,
    words: String,
    /// The JSON key of `figure`, which is the result after the change.
    key: &'static str,
    figure: Figure,
}

impl Best {
    fn die((sides, figure): (u32, Figure)) -> Self {
        Self { numbers: vec![("sides", sides)], words: format!("d{sides}"), key: "mean", figure }
    }

    fn jump(change: Option<Change>) -> Option<Self> {
        let Change { from, to, mean } = change?;
        Some(Self {
            numbers: vec![("from", from), ("to", to)],
            words: format!("{from} to {to}"),
            key: "mean",
            figure: mean?,
        })
    }

    fn head_start((square, figure): (u32, Figure)) -> Self {
        Self {
            numbers: vec![("square", square)],
            words: format!("square {square}"),
            key: "first_wins",
            figure,
        }
    }
}

fn record(study: &GameStudy, out: &mut Recorder) -> Result<()> {
    let what_if = study.what_if();
    let mut table = Table::new("What if", "change", ["which", "value"])
        .with_subtitle("each mean is of one player alone, and the head start is for two players");
    let mean = out.figure("what_if/mean", Work::ALL, study.length()?.mean())?;
    table.push("none: the mean as it stands", [Cell::BLANK, mean.into()]);
    let request = out.request;
    let mut add = |key: &str, label: Label, best: Result<Option<Best>>| {
        best_cells(&format!("what_if/{key}"), best, out).map(|cells| table.push(label, cells))
    };
    add(
        "best_die",
        "fair die with the least mean".into(),
        what_if.best_die().map(|best| best.map(Best::die)),
    )?;
    add(
        "worst_ladder",
        "new ladder with the greatest mean".into(),
        what_if.worst_ladder().map(Best::jump),
    )?;
    add(
        "best_snake",
        "new snake with the least mean".into(),
        what_if.best_snake().map(Best::jump),
    )?;
    let label = Label::with_key(
        "head start that brings player 1's probability nearest to 1/2",
        "fairest head start, and seat 1's chance",
    );
    add("head_start", label, what_if.head_start().map(|best| best.map(Best::head_start)))?;
    if let Some(target) = &request.head_start {
        let label = format!(
            "head start that brings player 2's probability nearest to {}",
            percentage(target)
        );
        let of_second = |found| Best { key: "second_wins", ..Best::head_start(found) };
        add(
            "aimed_head_start",
            label.into(),
            what_if.head_start_for(target.clone()).map(|best| best.map(of_second)),
        )?;
    }
    if study.seats.len() > 2 {
        return fair_start(study, table, out);
    }
    out.table(table);
    Ok(())
}

/// Records one change, and returns the cells of its row.
fn best_cells(path: &str, best: Result<Option<Best>>, out: &mut Recorder) -> Result<Vec<Cell>> {
    out.begin_group(ONE_SECOND);
    let found =
        best.and_then(|best| best.map(|best| Ok((out.number(&best.figure)?, best))).transpose());
    match out.field(path, found)?.and_then(|found| found.ok_or(Missing::Undefined)) {
        Ok((number, best)) => {
            let numbers = best.numbers.into_iter().map(|(key, number)| (key, Cell::square(number)));
            out.put(path, || Node::map(numbers.chain([(best.key, Cell::Number(number.clone()))])));
            Ok(vec![Cell::words(best.words), number.into()])
        }
        Err(missing) => {
            out.put(path, || Node::NULL);
            Ok(vec![Cell::Missing(missing)])
        }
    }
}

/// Records the fairest starting squares for more than two players. Their table follows the table of `changes`.
fn fair_start(study: &GameStudy, mut changes: Table, out: &mut Recorder) -> Result<()> {
    const PATH: &str = "what_if/fair_start";
    let found = out.field(PATH, study.what_if().fair_start(study.seats.len()))?;
    let start = match found.and_then(|start| start.ok_or(Missing::Undefined)) {
        Ok(start) => start,
        Err(missing) => {
            if missing == Missing::Undefined {
                changes.push(
                    "a fair start",
                    [Cell::words("needs shared squares and a game that surely ends")],
                );
            }
            out.put(PATH, || Node::NULL);
            out.table(changes);
            return Ok(());
        }
    };
    let wins = out.column(PATH, Work::NONE, start.squares.len(), Ok(all_finite(start.wins)))?;
    out.data("what_if/fair_start/squares", &start.squares);
    out.put("what_if/fair_start/wins", || Node::list(wins.clone()));
    out.data("what_if/fair_start/exhaustive", &start.is_exhaustive);
    let subtitle = if start.is_exhaustive {
        "the most even of all placements"
    } else {
        "the most even that a search found"
    };
    let headings = ["square".into(), Label::with_key("probability of winning", "chance")];
    let mut table = Table::new("A fair start", "player", headings).with_subtitle(subtitle);
    for (player, (square, chance)) in (1..).zip(start.squares.into_iter().zip(wins)) {
        table.push(player, [Cell::square(square), chance.into()]);
    }
    out.table(changes);
    out.table(table);
    Ok(())
}
