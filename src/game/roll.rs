//! What one roll does: the only place where the rules are applied.

use super::{EndRule, Game, Penalty};

/// A turn in progress. It remembers only what the rules can still ask about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Turn {
    pub square: u32,
    /// Rolls made so far, if a streak counts them.
    pub rolls: u32,
    /// Where the turn began, if a streak can undo it; else `square`.
    pub origin: u32,
}

impl Turn {
    pub fn from(square: u32) -> Self {
        Self { square, rolls: 0, origin: square }
    }
}

/// The effect of one roll.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Roll {
    /// The square walked to, before any jump, unless the piece did not walk.
    pub landed: Option<u32>,
    /// The penalty, if this roll completed a streak.
    pub penalty: Option<Penalty>,
    /// The rest of this turn if the player rolls `again`; else the beginning of the next.
    pub next: Turn,
    pub again: bool,
}

impl Game {
    #[inline]
    pub(crate) fn roll(&self, turn: Turn, face: u32) -> Roll {
        let earns_another = self.rules.again_on().binary_search(&face).is_ok();
        let streak = self.rules.streak();
        let penalty = streak
            .filter(|&(rolls, _)| earns_another && turn.rolls + 1 == rolls)
            .map(|(_, then)| then);
        let (landed, otherwise) = match penalty {
            None | Some(Penalty::Stop) => (self.walk(turn.square, face), turn.square),
            Some(Penalty::Skip) => (None, turn.square),
            Some(Penalty::Undo) => (None, turn.origin),
            Some(Penalty::Restart) => (None, self.board.start),
        };
        let square = landed.map_or(otherwise, |landed| self.resting[landed as usize]);
        let again = earns_another && penalty.is_none() && square != self.board.goal;
        let next = match streak.filter(|_| again) {
            None => Turn::from(square),
            Some((_, then)) => Turn {
                square,
                rolls: turn.rolls + 1,
                origin: if then == Penalty::Undo { turn.origin } else { square },
            },
        };
        Roll { landed, penalty, next, again }
    }

    #[inline]
    fn walk(&self, square: u32, face: u32) -> Option<u32> {
        let (goal, enter_on) = (self.board.goal, self.rules.enter_on());
        if face == 0
            || (square == self.board.start
                && !enter_on.is_empty()
                && enter_on.binary_search(&face).is_err())
        {
            return None;
        }
        match (face.saturating_sub(goal - square), self.rules.end()) {
            (0, _) => Some(square + face),
            (_, EndRule::Overshoot) => Some(goal),
            (excess, EndRule::Bounce) => Some(goal - excess),
            (_, EndRule::Stay) => None,
        }
    }

    /// The jumps that a piece takes on landing, in order.
    pub(crate) fn hops(&self, landed: u32) -> impl Iterator<Item = (u32, u32)> {
        let hop = |from: u32| self.board.jump(from).map(|to| (from, to));
        std::iter::successors(hop(landed), move |&(_, to)| hop(to).filter(|_| self.rules.chained()))
    }
}
