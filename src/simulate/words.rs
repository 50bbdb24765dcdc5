//! Describes the events of a roll in English.

use super::play::Event;
use crate::game::Face;

impl Event {
    /// Describes the events of one roll in English, as the rest of a sentence that begins with the player's name. An
    /// example is ` rolls 4: 0 to 4, ladder to 16`.
    ///
    /// `names` has the players' names in playing order, for events that mention a player. A player who has no name is
    /// called `seat 1`, `seat 2` and so on.
    pub fn in_words(events: &[Self], names: &[&str]) -> String {
        let name = |seat: usize| {
            names.get(seat).map_or_else(|| format!("seat {}", seat + 1), ToString::to_string)
        };
        let describe = |event: &Self| match *event {
            Self::Roll { face: Face::Next(1, colour), .. } => format!(" draws {colour}:"),
            Self::Roll { face: Face::Next(2, colour), .. } => format!(" draws double {colour}:"),
            Self::Roll { face: face @ (Face::Next(..) | Face::To(_)), .. } => {
                format!(" draws “{face}”:")
            }
            Self::Roll { face, .. } => format!(" rolls {face}:"),
            Self::Move { from, to } => format!(" {from} to {to}"),
            Self::Bounce { to } => format!(", bounces to {to}"),
            Self::Jump { from, to } if from < to => format!(", ladder to {to}"),
            Self::Jump { to, .. } => format!(", snake to {to}"),
            Self::Stay { square } => format!(" stays on {square}"),
            Self::Streak { penalty, square } => format!(" (streak: {penalty}) ends on {square}"),
            Self::Win { .. } => ", home!".into(),
            Self::Meet { seat, to, .. } => format!(", sends {} to {to}", name(seat)),
            Self::Miss { turns } => format!(", must miss {turns}"),
            Self::Pass { seat } => format!("; {} misses a turn", name(seat)),
        };
        events.iter().map(describe).collect()
    }
}
