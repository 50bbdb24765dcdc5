//! The settings that a section can read, and how a caption names each.

use super::request::Request;
use super::words::{counted, named, percentage};
use crate::chain::Quantity;
use crate::error::alternatives;
use crate::game::Meet;
use crate::read::Stated;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// A game's squares and jumps, or a chain's transitions with its targets and the states to avoid.
    Model,
    /// The rules that move one piece.
    Rules,
    /// What happens when one piece lands on another.
    Meet,
    Players,
    /// The players' squares, or a chain's first state.
    Start,
    /// A choice of dice, or a table of actions.
    Choices,
    /// What the policy of a decision process optimizes, if the report finds that policy itself.
    Aim,
    Match,
    HeadStart,
    Simulation,
    Turns,
    Rewards,
    Horizon,
    Discount,
}

impl Setting {
    /// The flags that give the setting. Errors and notes name the first of them.
    pub fn flags(self, request: &Request) -> &'static [&'static str] {
        match self {
            Self::Model | Self::Rules => &[],
            Self::Meet => &["meet"],
            Self::Players => &["players"],
            Self::Start => &["from"],
            Self::Choices if request.subject.game().is_some() => &["choose"],
            Self::Choices | Self::Aim => &["aim"],
            Self::Match => &["best-of", "equal-turns", "alternate"],
            Self::HeadStart => &["head-start"],
            Self::Simulation => &["games", "seed"],
            Self::Turns => &["turns"],
            Self::Rewards => &["rewards"],
            Self::Horizon => &["horizon"],
            Self::Discount => &["discount"],
        }
    }

    /// The setting that a flag belongs to. Flags that every section reads, or that shape the output, have none.
    pub fn of_flag(name: &str, request: &Request) -> Option<Self> {
        const OPTIONAL: [Setting; 10] = [
            Setting::Meet,
            Setting::Players,
            Setting::Start,
            Setting::Match,
            Setting::HeadStart,
            Setting::Simulation,
            Setting::Turns,
            Setting::Rewards,
            Setting::Horizon,
            Setting::Discount,
        ];
        OPTIONAL.into_iter().find(|setting| setting.flags(request).contains(&name))
    }

    /// Whether the request has what a section would need of this setting.
    pub fn is_given(self, request: &Request) -> bool {
        match self {
            Self::Players => request.players.is_some(),
            Self::Choices => match request.subject.game() {
                Some(game) => game.rules.has_choices(),
                None => request.policy.is_some() || request.problem.is_some(),
            },
            Self::Aim => request.problem.is_some(),
            Self::Match => request.best_of.is_some(),
            Self::HeadStart => request.head_start.is_some(),
            Self::Simulation => request.games.is_some(),
            Self::Rewards => {
                !request.rewards.is_empty()
                    || request.problem.as_ref().is_some_and(|problem| !problem.rewards.is_empty())
            }
            Self::Horizon => request.horizon.is_some(),
            Self::Model | Self::Rules | Self::Meet | Self::Start | Self::Turns | Self::Discount => {
                true
            }
        }
    }

    /// The words for this setting in a caption, if it needs any. `reads` lists all the settings that the captioned
    /// result depends on.
    fn words(self, request: &Request, reads: &[Self]) -> Option<String> {
        let game = request.subject.game();
        match self {
            Self::Model => match game {
                Some(Stated { board, .. }) => {
                    let squares = format!("squares {} to {}", board.start(), board.last());
                    let goal = format!(" with the goal on {}", board.goal());
                    Some(if board.has_squares_beyond_goal() { squares + &goal } else { squares })
                }
                None => stops(request),
            },
            Self::Rules => game.map(|game| rules(game, Meet::Share)),
            Self::Meet => {
                let meet = game?.rules.meet();
                (meet != Meet::Share).then(|| format!("{meet} on meeting"))
            }
            Self::Players => Some(counted(request.player_count(), "player")),
            Self::Start => match (request.subject.start(), &request.squares[..]) {
                (Some(state), _) => Some(format!("from state {state}")),
                (None, []) => game.is_none().then(|| "from the start distribution".into()),
                (None, squares) if reads.contains(&Self::Players) => {
                    Some(format!("from {}", named("square", squares)))
                }
                (None, [first, ..]) => Some(format!("from square {first}")),
            },
            Self::Horizon => {
                request.horizon.map(|steps| format!("horizon of {}", counted(steps, "step")))
            }
            Self::Discount => request
                .discount
                .as_ref()
                .map(|rate| format!("discounted at {} a step", percentage(rate))),
            // These settings already appear in the titles and rows of their own sections.
            Self::Choices
            | Self::Aim
            | Self::Match
            | Self::HeadStart
            | Self::Simulation
            | Self::Turns
            | Self::Rewards => None,
        }
    }
}

/// The settings that a result depends on, if it `reads` these. A result about a decision process also depends on the
/// reward and the discount for which its policy is optimal.
pub fn implied(request: &Request, reads: &[Setting]) -> Vec<Setting> {
    let of_policy: &[Setting] = match request.quantity() {
        _ if !reads.contains(&Setting::Model) => &[],
        Some(Quantity::Reward(_)) => &[Setting::Rewards, Setting::Discount],
        Some(Quantity::Steps) => &[Setting::Discount],
        Some(Quantity::Probability) | None => &[],
    };
    reads
        .iter()
        .chain(of_policy.iter().filter(|setting| !reads.contains(setting)))
        .copied()
        .collect()
}

/// The parts of the caption for a result that depends on the settings `reads`. Settings that are `stated` elsewhere are
/// left out.
pub fn caption(request: &Request, reads: &[Setting], stated: &[Setting]) -> Vec<String> {
    let shown = reads.iter().filter(|setting| !stated.contains(setting));
    let mut parts: Vec<String> =
        shown.filter_map(|setting| setting.words(request, reads)).collect();
    let is_of_one_piece = reads.contains(&Setting::Rules) && !reads.contains(&Setting::Meet);
    if is_of_one_piece && request.player_count() > 1 {
        let place = parts.iter().position(|part| part.starts_with("from ")).unwrap_or(parts.len());
        parts.insert(place, "one player alone".into());
    }
    parts
}

/// The rules of a game in words, with this rule for meeting.
pub fn rules(game: Stated, meet: Meet) -> String {
    let rules = game.rules.clone().with_meet(meet);
    let Some(die) = game.bias else { return rules.to_string() };
    let mut words = String::new();
    rules.write_with(&die.to_string(), &mut words).expect("a string takes any text");
    words
}

fn stops(request: &Request) -> Option<String> {
    let lists = [("until", &request.reader.targets), ("avoiding", &request.reader.avoided)];
    let given = lists.into_iter().filter(|(_, states)| !states.is_empty());
    let parts: Vec<String> =
        given.map(|(word, states)| format!("{word} {}", alternatives(states))).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
