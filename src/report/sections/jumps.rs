//! The section `jumps`: how often each snake or ladder is taken, and the mean without it.

use crate::budget::Work;
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::report::declaration::{Cost, Declaration, Declarations, Shown};
use crate::report::recorder::{Figures, ONE_SECOND, Recorder, figures_of};
use crate::report::setting::Setting;
use crate::report::study::GameStudy;
use crate::report::table::Cell;
use crate::report::tree::{Listing, Node};
use crate::report::value::{Missing, sort_key};
use crate::sorting::Arrange;

pub static SECTION: Declarations = Declarations {
    game: Some(Declaration {
        shown: Shown::InFull,
        cost: Cost::High,
        ..Declaration::new(&[Setting::Model, Setting::Rules, Setting::Start], record)
    }),
    ..Declarations::NONE
};

fn record(study: &GameStudy, out: &mut Recorder) -> Result<()> {
    let what_if = study.what_if();
    let jumps = study.game().board().jumps();
    let rows = jumps.len();
    let taken = out.column(
        "jumps/taken",
        ONE_SECOND,
        rows,
        what_if.taken().map(|times| figures_of(&times)),
    )?;
    let changes = what_if.with_budget(&out.budget_of_costly_column()).without_each_jump();
    let means: Result<Figures> =
        changes.map(|changes| changes.into_iter().map(|change| change.mean).collect());
    let means_without = out.column("jumps/mean_without", ONE_SECOND, rows, means.clone())?;
    let changes = match (study.length()?.mean(), means) {
        (Err(Error::MayNeverEnd { .. }), _) => vec![Err(Missing::Undefined); rows],
        (_, Err(_)) => vec![Err(Missing::Refused); rows],
        (present, Ok(means)) => {
            let differences =
                |present: Figure| means.into_iter().map(|mean| Some(mean? - &present)).collect();
            // The exact changes would only repeat the fractions of the means at twice the length, so they get no work.
            out.column("jumps/change", Work::NONE, rows, present.map(differences))?
        }
    };

    let mut listing = Listing::new(jumps.clone().map(|(from, _)| from));
    listing.push_cells(&["to"], "to", jumps.map(|(_, to)| Cell::square(to)).collect());
    listing.push(&["taken"], "times taken", &taken);
    listing.push(&["mean_without"], "mean without it", &means_without);
    listing.push(&["change"], "change in the mean", &changes);
    let mut table = listing.table("Jumps", "from");
    out.put("jumps", || Node::Listing(listing.into()));

    // The jump whose removal shortens the game most comes first.
    let mut rows: Vec<_> = table.rows.into_iter().zip(&means_without).collect();
    rows.arrange_by_key(|(_, mean)| sort_key(mean));
    table.rows = rows.into_iter().map(|(row, _)| row).collect();
    out.table(table);
    Ok(())
}
