//! Reads a table with a row for each transition, under a header such as `from,to,probability`. The table is streamed.

use super::reward_columns::RewardColumn;
use super::settings::{Settings, Wanted};
use super::spellings::{States, canonical, refuse_error_value};
use super::steps::Steps;
use crate::error::{Error, Result};
use crate::number::excerpt;
use crate::read::numbers::{has_digit, integer, is_number};
use crate::read::prose::{is_among, words, years_of_title};
use crate::read::sheet::{Row, Rows, SEPARATORS_WITH_SPACE, Sheet, is_comment, may_cut};
use crate::read::source::Stream;
use crate::read::table::roles::{self, Columns, Role};
use crate::read::text::{OnLine, unreadable};

/// The number of rows at the top of a file that are searched for the header.
pub const MOST_TITLES: usize = 50;

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Heading {
    From,
    To,
    /// A column such as `state`, which is the source or the destination, whichever no other column holds.
    State,
    Chance,
    Count,
    Action,
    Rate,
}

/// Headers that may mean the source of a transition, but may also be the name of a state in a matrix.
const WEAK_FROM: &str = "current start i";
const WEAK_TO: &str = "end j";

/// The role of a column. It comes from the first word of the name that has a role, such as `from` in `from_page`.
fn heading(name: &str) -> Option<Heading> {
    const ROLES: [(&str, Heading); 8] = [
        ("from fromstate source src origin prev previous var1", Heading::From),
        (WEAK_FROM, Heading::From),
        ("to tostate target dest destination dst next nextstate successor var2", Heading::To),
        (WEAK_TO, Heading::To),
        ("probability probabilities prob p chance proportion percent percentage", Heading::Chance),
        ("count n weight freq frequency value transition", Heading::Count),
        ("action act choice decision move option strategy", Heading::Action),
        ("rate", Heading::Rate),
    ];
    /// Longer cells are ignored, because with the wrong separator a whole row of a matrix is one cell.
    const LONGEST: usize = 200;
    if name.len() > LONGEST {
        return None;
    }
    let words = words(name);
    let of_word =
        |word: &String| ROLES.iter().find(|(list, _)| is_among(word, list)).map(|&(_, role)| role);
    let roles: Vec<Heading> = words.iter().filter_map(of_word).collect();
    // A word for a probability or a rate takes precedence, as in `transition_probability` and `transition_rate`.
    let telling = roles.iter().find(|role| matches!(role, Heading::Chance | Heading::Rate));
    match telling.or(roles.first()) {
        // A column such as `decision_date` holds times, not actions.
        Some(Heading::Action)
            if words[1..].iter().any(|word| is_among(word, "date time timestamp")) =>
        {
            None
        }
        Some(&role) => Some(role),
        None if words == ["new", "state"] || name == "s'" => Some(Heading::To),
        None => (words == ["state"] || name == "s").then_some(Heading::State),
    }
}

/// The column of actions in a header, if it has one.
pub fn action_column(header: &Row, columns: &Columns) -> Option<usize> {
    columns_of(header, Heading::Action, columns).first().copied()
}

fn columns_of(row: &Row, wanted: Heading, columns: &Columns) -> Vec<usize> {
    let role = match wanted {
        Heading::From => Role::From,
        Heading::To => Role::To,
        Heading::State => Role::State,
        Heading::Action => Role::Action,
        Heading::Chance | Heading::Count | Heading::Rate => Role::Weight,
    };
    columns.find(row, role, |name| heading(name) == Some(wanted))
}

/// The columns of the source and the destination, if a row names exactly one of each.
pub fn ends(row: &Row, columns: &Columns) -> Option<[usize; 2]> {
    const MOST_COLUMNS: usize = 100;
    if !(2..=MOST_COLUMNS).contains(&row.filled().len()) || row.has_numbers() {
        return None;
    }
    let [from, to, state] =
        [Heading::From, Heading::To, Heading::State].map(|role| columns_of(row, role, columns));
    match (&from[..], &to[..], &state[..]) {
        (&[from], &[to], _) | (&[], &[to], &[from]) | (&[from], &[], &[to]) => Some([from, to]),
        _ => None,
    }
}

/// Whether a row is the header of a table of transitions. Names such as `start` and `end` could be states of a matrix,
/// so they count only beside a column of weights, or if there is no other column.
pub fn is_header(row: &Row, steps: &Steps) -> bool {
    let columns = &steps.settings.columns;
    let Some(ends) = ends(row, columns) else { return false };
    let is_weak = |column: usize| {
        let name = row.cell(column).to_lowercase();
        is_among(&name, WEAK_FROM)
            || is_among(&name, WEAK_TO)
            || ["state", "target", "source", "origin", "next"].contains(&&name[..])
    };
    let has_weights = row.filled().any(|(_, name)| {
        matches!(heading(name), Some(Heading::Chance | Heading::Count | Heading::Rate))
    });
    let is_all = row.filled().len() == 2 && !row.cell(0).is_empty();
    !ends.into_iter().all(is_weak)
        || has_weights
        || is_all
        || steps.settings.weight.is_some()
        || row.filled().any(|(_, name)| columns.role_of(name).is_some())
}

/// Whether the row `below` shows that an apparent table header is really the header of a matrix, such as one with the
/// states `start`, `p` and `end`.
pub fn is_row_of_matrix(header: &Row, below: &Row, columns: &Columns) -> bool {
    let [from, to] = ends(header, columns).expect("it is a header");
    let is_named = from > 0 && to > 0 && header.filled().any(|(_, name)| name == below.cell(0));
    let is_chance =
        |column: usize| is_number(below.cell(column)) && integer(below.cell(column)).is_none();
    let is_weak = |column: usize| {
        is_among(&header.cell(column).to_lowercase(), &format!("{WEAK_FROM} {WEAK_TO}"))
    };
    is_named || ([from, to].into_iter().all(is_weak) && (is_chance(from) || is_chance(to)))
}

/// Finds a separator with which one of the first rows names a source column and a destination column.
pub fn separator(head: &str, columns: &Columns) -> Option<u8> {
    let names_ends = |&separator: &u8| {
        let mut rows = Rows::new(Stream::new(head.as_bytes()), separator)
            .take(MOST_TITLES)
            .flatten()
            .skip_while(|row| ends(row, columns).is_none());
        rows.next().is_some_and(|header| {
            rows.next().is_none_or(|below| below.width() + 1 >= header.width() && below.width() > 1)
        })
    };
    SEPARATORS_WITH_SPACE
        .into_iter()
        .rev()
        .filter(|&separator| may_cut(separator, head))
        .find(names_ends)
}

struct Header {
    from: usize,
    to: usize,
    /// The column of weights, or `None` if each row is one observed transition.
    weight: Option<usize>,
    action: Option<usize>,
    rewards: Vec<RewardColumn>,
    names: Row,
    /// The number of columns by which the rows are shifted right. It is 1 for R's output, whose row names have no
    /// header.
    shift: usize,
}

impl Header {
    fn new(names: Row, below: Option<&Row>, steps: &mut Steps) -> Result<Self> {
        let [from, to] = ends(&names, &steps.settings.columns).expect("it is a header");
        let action = action_column(&names, &steps.settings.columns);
        steps.headers.push(names.clone());
        if let Some(column) = action
            && !steps.settings.expects_actions()
        {
            let fault = unreadable!(
                "the column `{}` seems to hold actions, which a Markov chain does not have; if it holds something else, rename it or skip it",
                excerpt(names.cell(column))
            );
            return Err(fault.settled_by("to find an optimal policy", "aim"));
        }
        let mut named: Vec<usize> = [from, to].into_iter().chain(action).collect();
        let rewards =
            if action.is_some() { reward_columns(&names, &named, steps)? } else { Vec::new() };
        named.extend(rewards.iter().map(|reward| reward.column));
        let weight = weight_column(&names, &named, steps)?;
        for (_, name) in
            names.filled().filter(|&(column, _)| !named.contains(&column) && Some(column) != weight)
        {
            steps.remarks.skip_named(names.line, "column", name)?;
        }
        let width = names.filled().next_back().map_or(0, |(column, _)| column + 1);
        let is_numbered = |row: &Row| {
            row.cell(0) == "1" && row.filled().len() == width + 1 && !is_number(row.cell(1))
        };
        let shift = usize::from(below.is_some_and(is_numbered));
        let names = Row::new(names.line, (0..width).map(|column| names.cell(column)));
        Ok(Self { from, to, weight, action, rewards, names, shift })
    }

    fn read(&mut self, row: &Row, states: &mut States, steps: &mut Steps) -> Result<()> {
        let is_lone_note = || {
            row.filled().len() == 1
                && self.weight.is_some()
                && (!has_digit(&row.text()) || years_of_title(&row.text()).is_some())
        };
        let is_repeated_header = || row.has_cells_of(&self.names);
        if is_lone_note() || (is_comment(row.cell(0)) && !row.has_numbers()) || is_repeated_header()
        {
            return steps.remarks.skip(row.line, &row.text());
        }
        let cell = |column: usize| match row.cell(column + self.shift) {
            "" => Err(unreadable!(
                "this step has nothing under `{}`; fill it in, or remove the row",
                excerpt(self.names.cell(column))
            )),
            cell => Ok(cell),
        };
        let from = states.number(cell(self.from)?, row.line)?;
        let to = states.number(cell(self.to)?, row.line)?;
        if let Some((_, cell)) = row
            .filled()
            .next_back()
            .filter(|&(column, _)| column >= self.names.width() + self.shift)
        {
            return Err(unreadable!(
                "`{}` is under no column's name; name it, or put the cell before it in quotes",
                excerpt(cell)
            ));
        }
        steps.push_cell(from, to, self.weight.map_or(Ok("1"), cell)?, row.line)?;
        if let Some(column) = self.action {
            refuse_error_value(cell(column)?)?;
            let option = steps.options.find(from, &canonical(cell(column)?), row.line);
            steps.name_option(option);
        }
        for reward in &mut self.rewards {
            reward.record(row.cell(reward.column + self.shift), row.line, steps);
        }
        Ok(())
    }
}

/// Finds the columns of rewards in a table of actions: any whose name has the word `reward` or `cost`, and the one that
/// the aim names.
fn reward_columns(names: &Row, named: &[usize], steps: &Steps) -> Result<Vec<RewardColumn>> {
    let Settings { aim, columns, weight, .. } = &steps.settings;
    let is_same = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
    let is_reward = |&(column, name): &(usize, &str)| {
        let is_taken = named.contains(&column)
            || columns.role_of(name).is_some()
            || heading(name) == Some(Heading::Chance)
            || weight.as_ref().is_some_and(|weight| is_same(weight, name));
        let is_aim = aim.as_ref().and_then(Wanted::reward).is_some_and(|aim| is_same(aim, name));
        !is_taken
            && (is_aim
                || words(name).iter().any(|word| is_among(word, "reward rewards cost costs")))
    };
    let rewards: Vec<(usize, &str)> = names.filled().filter(is_reward).collect();
    for (index, (_, name)) in rewards.iter().enumerate() {
        if rewards[..index].iter().any(|(_, earlier)| earlier == name) {
            return Err(unreadable!("the reward `{}` is given twice; rename one", excerpt(name)));
        }
    }
    Ok(rewards.into_iter().map(|(column, name)| RewardColumn::new(column, name)).collect())
}

/// Finds the column of weights. A column qualifies only if it has a known name, or if the caller names it.
fn weight_column(names: &Row, named: &[usize], steps: &Steps) -> Result<Option<usize>> {
    let columns = &steps.settings.columns;
    let others = || {
        names.filled().filter(|&(column, name)| {
            !named.contains(&column) && columns.role_of(name) != Some(Role::Skip)
        })
    };
    if let Some(wanted) = &steps.settings.weight {
        let column =
            others().find(|(_, name)| name.eq_ignore_ascii_case(wanted)).map(|(column, _)| column);
        return column.map(Some).ok_or_else(|| {
            unreadable!("there is no column `{}` in `{}`", excerpt(wanted), excerpt(&names.text()))
        });
    }
    let unsettled = |fault: Error| Err(fault.settled_by("to name the column of weights", "weight"));
    let [chances, counts, rates] = [Heading::Chance, Heading::Count, Heading::Rate].map(|role| {
        let mut found = columns_of(names, role, columns);
        found.retain(|column| !named.contains(column));
        found
    });
    let name = |column: usize| excerpt(names.cell(column));
    match (&chances[..], &counts[..], &rates[..]) {
        (&[column], ..) | (&[], &[column], _) => Ok(Some(column)),
        (&[first, second, ..], ..) | (_, &[first, second, ..], _) => unsettled(unreadable!(
            "both `{}` and `{}` could hold the weights",
            name(first),
            name(second)
        )),
        (.., &[rate, ..]) => unsettled(unreadable!(
            "`{}` may hold the rates of a continuous-time chain, which cannot be read",
            name(rate)
        )),
        _ => match others()
            .find(|(_, name)| !words(name).iter().any(|word| is_among(word, "id index unnamed")))
        {
            Some((_, other)) => unsettled(unreadable!(
                "cannot tell whether `{}` holds weights; if it does not, and each row is one observed transition, assign it the role `skip` or remove it",
                excerpt(other)
            )),
            None if steps.settings.normalize => Ok(None),
            None => Err(unreadable!("the table has no column of probabilities")
                .settled_by("to count each row as one transition", "normalize")),
        },
    }
}

/// Fills in the `steps`, and returns the states' names. The first of the `rows` is the header.
pub fn read(mut rows: Sheet, mut states: States, steps: &mut Steps) -> Result<Vec<String>> {
    let Some(names) = rows.next().transpose()? else { return states.finish(steps) };
    let line = names.line;
    if ends(&names, &steps.settings.columns).is_none() {
        return Err(roles::missing(&[Role::From, Role::To], &names));
    }
    let below = rows.first_rows(1)?;
    let mut header = Header::new(names, below.first(), steps).on_line(line)?;
    steps.has_named_ends = true;
    rows.after(below).for_each_row(|row| header.read(row, &mut states, steps).on_line(row.line))?;
    if states.len() == 0 {
        return Err(unreadable!("found no step under the header").on_line(line));
    }
    // Probabilities that depend on p are refused later, if there are actions.
    if steps.polynomials.is_empty() {
        header.rewards.into_iter().try_for_each(|reward| reward.finish(steps))?;
    }
    states.finish(steps)
}
