//! The section `squares`: figures for each square of a game, or where a chain settles and what it visits.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::budget::Meter;
use crate::chain::ClosedClass;
use crate::error::{Result, listed};
use crate::figure::Figure;
use crate::report::declaration::{Cost, Declaration, Declarations, Pictures, Shown};
use crate::report::pictures::Caption;
use crate::report::pictures::board;
use crate::report::pictures::heat_map::{self, Shading};
use crate::report::recorder::{Audience, Figures, ONE_SECOND, Recorder, all_finite, figures_of};
use crate::report::request::Request;
use crate::report::setting::Setting;
use crate::report::study::BySquare;
use crate::report::study::{ChainStudy, Ending, GameStudy, when_ready};
use crate::report::table::{Label, Table};
use crate::report::tree::{Listing, Node};
use crate::report::value::{Missing, Quote, Said, Value, sole_greatest, sort_key};
use crate::report::words::all_of;
use crate::sorting::Arrange;

const ONE_PLAYER: &[Setting] = &[Setting::Model, Setting::Rules, Setting::Start];

pub static SECTION: Declarations = Declarations {
    game: Some(Declaration {
        shown: Shown::InFull,
        cost: Cost::High,
        pictures: &[
            Pictures {
                names: &["turns-needed"],
                reads: ONE_PLAYER,
                draw: |study, request, caption| {
                    shaded(
                        study,
                        GameStudy::means,
                        "Turns still needed from each square",
                        request,
                        caption,
                    )
                },
            },
            Pictures {
                names: &["visits"],
                reads: ONE_PLAYER,
                draw: |study, request, caption| {
                    shaded(
                        study,
                        GameStudy::visits,
                        "Expected turns begun on each square",
                        request,
                        caption,
                    )
                },
            },
        ],
        ..Declaration::new(ONE_PLAYER, of_game)
    }),
    chain: Some(Declaration::new(&[Setting::Model, Setting::Start], of_chain)),
    ..Declarations::NONE
};

fn of_game(study: &GameStudy, out: &mut Recorder) -> Result<()> {
    let means = study.means()?;
    let rows = means.len();
    let mut listing = Listing::new(means.iter().map(|(square, _)| square));
    let means = out.column("squares/mean", ONE_SECOND, rows, Ok(figures_of(means)))?;
    listing.push(&["mean"], "turns still needed", &means);
    let visits = out.column("squares/visits", ONE_SECOND, rows, study.visits().map(figures_of))?;
    listing.push(&["visits"], "turns begun there", &visits);
    let reached =
        study.chain()?.clone().with_budget(&out.budget_of_costly_column()).reach_chances();
    let reached = out.column(
        "squares/reached",
        ONE_SECOND,
        rows,
        reached.map(|chances| figures_of(&when_ready(chances))),
    )?;
    listing.push(
        &["reached"],
        Label::with_key("probability of a turn there", "chance of one"),
        &reached,
    );
    out.listing("squares", listing, "Squares", "square");
    Ok(())
}

fn shaded(
    study: &GameStudy,
    figures: fn(&GameStudy) -> Result<&BySquare>,
    heading: &str,
    request: &Request,
    caption: &Caption,
) -> Result<Vec<String>> {
    let board = study.game().board();
    board::check_size(board, &request.budget)?;
    let shading =
        Shading::of(figures(study)?, &Meter::new(&request.budget, "a picture of the board"))?;
    Ok(vec![heat_map::draw(caption, heading, board, &shading)])
}

/// Some states, and a value for each.
#[derive(Default)]
struct ByState {
    states: Vec<String>,
    values: Vec<Value>,
}

impl ByState {
    /// Records a map from states to figures. The result is empty if the figures could not be computed.
    fn of<F: Clone + Into<Option<Figure>>>(
        path: &str,
        list: Result<Vec<(String, F)>>,
        out: &mut Recorder,
    ) -> Result<Self> {
        let figures = list.as_deref().map(figures_of).map_err(Clone::clone);
        let Ok(values) = out.values(path, ONE_SECOND, figures)? else {
            out.put(path, || Node::NULL);
            return Ok(Self::default());
        };
        let states: Vec<String> = list?.into_iter().map(|(state, _)| state).collect();
        out.put(path, || Node::map(states.iter().zip(values.iter().cloned())));
        Ok(Self { states, values })
    }

    fn rows(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.states.iter().zip(&self.values)
    }

    /// The state whose value is above all the others, and that value as a percentage.
    fn greatest(&self) -> Said<(&String, String)> {
        let index = sole_greatest(&self.values)?.ok_or(Missing::Undefined)?;
        Ok((&self.states[index], self.values[index].percent()?))
    }
}

fn table_of<'a>(
    title: impl Into<Label>,
    heading: impl Into<Label>,
    rows: impl IntoIterator<Item = (&'a String, &'a Value)>,
) -> Table {
    let mut table = Table::new(title, "state", [heading]);
    rows.into_iter().for_each(|(state, value)| table.push(state, [value.clone()]));
    table
}

/// The table of a long-run distribution, with the greatest share first.
fn shares_table(title: impl Into<Label>, shares: &ByState) -> Table {
    const BRIEF_ROWS: usize = 50;
    let mut rows: Vec<(&String, &Value)> = shares.rows().collect();
    rows.arrange_by_key(|(_, share)| Reverse(sort_key(share).1));
    Table { brief_rows: Some(BRIEF_ROWS), ..table_of(title, "share of the time", rows) }
}

fn of_chain(study: &ChainStudy, out: &mut Recorder) -> Result<()> {
    let chain = &study.chain;
    let has_tables = out.audience != Audience::Programs;
    let absorbed = ByState::of("absorbed", chain.absorption(), out)?;
    // For people, the table of outcomes covers the absorbing states as well.
    if has_tables && (study.surely_ends() || !out.is_for_people()) {
        out.table(table_of(
            "Where it ends",
            Label::with_key("probability", "chance"),
            absorbed.rows(),
        ));
    }
    if !study.surely_ends() {
        outcomes(study, out)?;
    } else if absorbed.states.len() > 1 {
        out.say(|| {
            let (state, percent) = absorbed.greatest()?;
            Ok(format!("The chain is most likely to end in {state}, with probability {percent}."))
        })?;
    }

    if out.has_room_for(chain.names().len()) {
        let visits = ByState::of("visits", chain.visits(), out)?;
        let is_shown = |(_, visits): &(&String, &Value)| {
            !matches!(visits, Err(Missing::Infinite)) || !out.is_for_people()
        };
        let title = Label::with_key("Expected visits to the transient states", "Expected visits");
        if has_tables {
            let table = table_of(title, "visits", visits.rows().filter(is_shown));
            out.table(table);
        }
    }
    Ok(())
}

/// Records the closed classes of a chain that may settle outside its absorbing states or its targets.
fn outcomes(study: &ChainStudy, out: &mut Recorder) -> Result<()> {
    let Ok(classes) = out.field("outcomes", study.chain.outcomes())? else {
        out.put("outcomes", || Node::NULL);
        return Ok(());
    };
    let figures = all_finite(classes.iter().map(|class| class.probability.clone()));
    let chances = out.column("outcomes", ONE_SECOND, classes.len(), Ok(figures))?;
    let node = |(class, chance): (&ClosedClass<String>, &Value)| {
        Node::map([
            ("states", Node::data(&class.states)),
            ("period", class.period.into()),
            ("probability", chance.clone().into()),
        ])
    };
    out.put("outcomes", || Node::List(classes.iter().zip(&chances).map(node).collect()));
    let request = out.request;
    let reader = &request.reader;
    if out.is_for_people() && classes.len() > 1 {
        let mut table = Table::new("Where the chain stops or settles", "outcome", ["probability"]);
        classes
            .iter()
            .zip(&chances)
            .for_each(|(class, chance)| table.push(listed(&class.states), [chance.clone()]));
        out.table(table);
        out.say(|| settling(study, &request.avoided, &classes, &chances))?;
    }

    if !(reader.targets.is_empty() && reader.avoided.is_empty()) {
        return Ok(());
    }
    let shares = ByState::of("long_run", study.chain.long_run(), out)?;
    match out.audience {
        Audience::Programs => Ok(()),
        Audience::People if classes.len() > 1 => shares_within(&classes, &shares, out),
        Audience::People => {
            long_run(&classes[0], &shares, "In the long run the chain", "The long run".into(), out)
        }
        Audience::Spreadsheets => {
            out.table(shares_table("The long run", &shares));
            Ok(())
        }
    }
}

fn class_name(class: &ClosedClass<String>) -> String {
    const MOST_NAMED: usize = 4;
    match &class.states[..] {
        [state] => state.clone(),
        states if states.len() <= MOST_NAMED => format!("the class of {}", all_of(states)),
        states => format!("the class of {} and {} other states", states[0], states.len() - 1),
    }
}

/// A sentence that gives the probability of each closed class. If the chain has targets, it covers only the other
/// classes.
fn settling(
    study: &ChainStudy,
    avoided: &HashSet<String>,
    classes: &[ClosedClass<String>],
    chances: &[Value],
) -> Said {
    const MOST_TOLD: usize = 4;
    const STAYS: &str = "stays for good ";
    let has_targets = matches!(study.ending, Ending::Target | Ending::Return);
    let targets: HashSet<String> =
        if has_targets { study.chain.absorbing().into_iter().collect() } else { HashSet::new() };
    let told: Vec<_> = classes
        .iter()
        .zip(chances)
        .filter(|(class, _)| !targets.contains(&class.states[0]))
        .collect();
    if told.len() > MOST_TOLD {
        let subject = if has_targets { "A path that misses the target" } else { "The chain" };
        return Ok(format!("{subject} has {} possible outcomes.", told.len()));
    }
    let outcome = |(class, chance): (&ClosedClass<String>, &Value)| {
        let name = class_name(class);
        let percent = chance.percent()?;
        Ok(if avoided.contains(&name) {
            format!("first enters the avoided state {name} with probability {percent}")
        } else {
            format!("{STAYS}in {name} with probability {percent}")
        })
    };
    let mut outcomes = told.into_iter().map(outcome).collect::<Said<Vec<String>>>()?;
    // The verb is not repeated.
    outcomes.arrange_by_key(|outcome| outcome.starts_with(STAYS));
    for outcome in outcomes.iter_mut().filter(|outcome| outcome.starts_with(STAYS)).skip(1) {
        outcome.replace_range(..STAYS.len(), "");
    }
    let subject = if has_targets { "The chain misses the target and" } else { "The chain" };
    Ok(format!("{subject} {}.", outcomes.join(", and ")))
}

/// Shows the stationary distribution within each of the first closed classes that have several states.
fn shares_within(
    classes: &[ClosedClass<String>],
    shares: &ByState,
    out: &mut Recorder,
) -> Result<()> {
    const MOST_SHOWN: usize = 8;
    let share_of: HashMap<&String, &Value> = shares.rows().collect();
    for class in classes.iter().filter(|class| class.states.len() > 1).take(MOST_SHOWN) {
        let within = |state: &String| {
            Some(Some(&share_of.get(state)?.as_ref().ok()?.figure / &class.probability))
        };
        let Some(figures) = class.states.iter().map(within).collect::<Option<Figures>>() else {
            continue;
        };
        let values = out.column("long_run", ONE_SECOND, class.states.len(), Ok(figures))?;
        let name = class_name(class);
        let stationary = ByState { states: class.states.clone(), values };
        long_run(
            class,
            &stationary,
            &format!("Within {name}, the chain"),
            format!("The long run within {name}"),
            out,
        )?;
    }
    Ok(())
}

/// Shows the stationary distribution of one closed class. The sentences begin with this `subject`.
fn long_run(
    class: &ClosedClass<String>,
    shares: &ByState,
    subject: &str,
    title: String,
    out: &mut Recorder,
) -> Result<()> {
    out.table(shares_table(title, shares).with_subtitle("the stationary distribution"));
    out.say(|| {
        let (state, percent) = shares.greatest()?;
        Ok(format!("{subject} is most often in {state}, for {percent} of the time."))
    })?;
    if class.period > 1 {
        out.say(|| {
            Ok(format!(
                "{subject} is periodic, with period {}, so its shares are averages over time.",
                class.period
            ))
        })?;
    }
    Ok(())
}
