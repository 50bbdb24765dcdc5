//! A roll in words.

use super::play::Event;

impl Event {
    /// The events of one roll, as the rest of a sentence that begins with the player, such as
    /// ` rolls 4: 0 to 4, ladder to 16`. The other seats are called by their `names`.
    pub fn in_words(events: &[Self], names: &[&str]) -> String {
        let name = |seat: usize| {
            names.get(seat).map_or_else(|| format!("seat {}", seat + 1), ToString::to_string)
        };
        let describe = |event: &Self| match *event {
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
