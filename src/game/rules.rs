//! The choices that a table of players makes. `docs/rules.md` gives each one's exact meaning.

use std::fmt;

use super::die::Die;
use super::face::{Face, joined, sorted};
use crate::error::{Error, Result, check_count, in_range};
use crate::named::named;

/// What a roll that would pass the goal does. `Bounce` and `Stay` both need an exact landing.
///
/// ```
/// # use ladderchain::*;
/// let from_five = |end| Game::new(Board::new(6, [])?, Rules::new(end))?.chain_from(5)?.length().mean();
/// assert_eq!(from_five(EndRule::Overshoot)?.to_string(), "1");
/// assert_eq!(from_five(EndRule::Stay)?.to_string(), "6");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EndRule {
    /// The piece wins.
    Overshoot,
    /// The piece walks back the excess, and takes any jump where it lands.
    Bounce,
    /// The piece does not move.
    Stay,
}

impl EndRule {
    /// Every end rule.
    pub const ALL: &[Self] = &[Self::Overshoot, Self::Bounce, Self::Stay];
}

/// What the last roll of a streak does. The turn ends in every case.
///
/// ```
/// # use ladderchain::*;
/// let rules = Rules::new(EndRule::Stay).with_again_on([6]).with_streak(2, Penalty::Skip);
/// let game = Game::new(Board::new(12, [])?, rules)?;
/// assert_eq!(game.shortest_game().map(|turns| turns.len()), Some(2));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Penalty {
    /// The move is made.
    Stop,
    /// The move is not made.
    Skip,
    /// The piece returns to where the turn began.
    Undo,
    /// The piece returns to the board's start.
    Restart,
}

/// What happens to each piece on the square where another lands. The start and the goal are safe.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Meet, Rules};
///
/// let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay).with_meet(Meet::Bump))?;
/// assert_eq!(game.race(2)?.turns().mean()?.decimal(6)?, "55.588860");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Meet {
    /// It stays.
    #[default]
    Share,
    /// It goes to the start.
    Bump,
    /// It goes to the square that the mover's roll began on.
    Swap,
}

named!(Meet, "way to meet", "share, bump or swap", Share "share", Bump "bump", Swap "swap");
named!(EndRule, "end rule", "overshoot, bounce or stay", Overshoot "overshoot", Bounce "bounce", Stay "stay");
named!(Penalty, "streak penalty", "stop, skip, undo or restart", Stop "stop", Skip "skip", Undo "undo", Restart "restart");

/// An end rule, a die and any house rules. [`Game::new`](crate::Game::new) checks that they fit.
///
/// ```
/// use ladderchain::{EndRule, Penalty, Rules};
///
/// let rules = Rules::new(EndRule::Bounce).with_again_on([6]).with_streak(3, Penalty::Undo);
/// assert_eq!(rules.to_string(), "bounce, d6, roll again on 6, streak of 3 then undo");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    // What writes rules out destructures them whole, so that it cannot forget a new one.
    pub(crate) end: EndRule,
    /// There is at least one.
    pub(crate) dice: Vec<Die>,
    pub(crate) pick: u32,
    pub(crate) chained: bool,
    pub(crate) enter_on: Vec<Face>,
    pub(crate) again_on: Vec<Face>,
    pub(crate) streak: Option<(u32, Penalty)>,
    pub(crate) meet: Meet,
}

impl Rules {
    const MAX_STREAK: u64 = 100;
    const MAX_CHOICES: u64 = 100;

    /// A `d6` and no house rules. The end rule has no default, since it changes every figure.
    pub fn new(end: EndRule) -> Self {
        Self {
            end,
            dice: vec![Die::default()],
            pick: 1,
            chained: false,
            enter_on: Vec::new(),
            again_on: Vec::new(),
            streak: None,
            meet: Meet::Share,
        }
    }

    /// Changes the end rule.
    #[must_use]
    pub fn with_end(self, end: EndRule) -> Self {
        Self { end, ..self }
    }

    /// Changes the die, and leaves no choice of dice.
    pub fn with_die(self, die: Die) -> Self {
        Self { dice: vec![die], ..self }
    }

    /// Lets a player pick one of these dice before each roll. Players follow the
    /// [fastest strategy](crate::Game::strategy). An empty list leaves only the first of the present dice.
    pub fn with_choose(mut self, dice: impl IntoIterator<Item = Die>) -> Self {
        let dice: Vec<Die> = dice.into_iter().take(Self::MAX_CHOICES as usize + 1).collect();
        self.dice.truncate(1);
        if dice.is_empty() { self } else { Self { dice, ..self } }
    }

    /// Throws the die so many times for each roll, and lets the player play one of the faces.
    pub fn with_pick(self, throws: u32) -> Self {
        Self { pick: throws, ..self }
    }

    /// Sets whether a jump that ends where another begins takes that one too.
    #[must_use]
    pub fn with_chained(self, chained: bool) -> Self {
        Self { chained, ..self }
    }

    /// Lets only these faces move a piece that is on the start. An empty list lifts the rule.
    #[must_use]
    pub fn with_enter_on(self, faces: impl IntoIterator<Item = impl Into<Face>>) -> Self {
        Self { enter_on: sorted(faces), ..self }
    }

    /// Gives another roll after each of these faces. [`Face::Doubles`] needs the sum of two dice.
    #[must_use]
    pub fn with_again_on(self, faces: impl IntoIterator<Item = impl Into<Face>>) -> Self {
        Self { again_on: sorted(faces), ..self }
    }

    /// Ends a turn with the penalty `then` when its roll number `rolls` would earn another.
    #[must_use]
    pub fn with_streak(self, rolls: u32, then: Penalty) -> Self {
        Self { streak: Some((rolls, then)), ..self }
    }

    /// Sets what happens to a piece that is landed on.
    #[must_use]
    pub fn with_meet(self, meet: Meet) -> Self {
        Self { meet, ..self }
    }

    /// The end rule.
    pub fn end(&self) -> EndRule {
        self.end
    }

    /// The die, or the first of those to choose from.
    pub fn die(&self) -> &Die {
        &self.dice[0]
    }

    /// The dice to choose from. With no such rule there is just one.
    pub fn dice(&self) -> &[Die] {
        &self.dice
    }

    /// The throws for each roll, of which one is played.
    pub fn pick(&self) -> u32 {
        self.pick
    }

    /// Whether a player ever chooses.
    pub fn has_choices(&self) -> bool {
        self.dice.len() > 1 || self.pick > 1
    }

    /// Whether jumps are chained.
    pub fn chained(&self) -> bool {
        self.chained
    }

    /// The faces that leave the start, in order; empty if all do.
    pub fn enter_on(&self) -> &[Face] {
        &self.enter_on
    }

    /// The faces that earn another roll, in order.
    pub fn again_on(&self) -> &[Face] {
        &self.again_on
    }

    /// The most rolls in a turn and the penalty, if there is such a cap.
    pub fn streak(&self) -> Option<(u32, Penalty)> {
        self.streak
    }

    /// What happens to a piece that is landed on.
    pub fn meet(&self) -> Meet {
        self.meet
    }

    pub(super) fn has_face(&self, face: Face) -> bool {
        self.dice.iter().any(|die| die.has(face))
    }

    /// The checks that need no board.
    pub(crate) fn check_alone(&self) -> Result<()> {
        check_count("the number of dice to choose from", self.dice.len(), 1, Self::MAX_CHOICES)?;
        in_range("the number of throws to pick from", self.pick, 1, Self::MAX_CHOICES)?;
        if self.dice.len() > 1 && self.pick > 1 {
            return Err(Error::Incompatible("a choice of dice", "a pick among throws"));
        }
        if self.dice.len() > 1 && matches!(self.streak, Some((_, Penalty::Undo))) {
            return Err(Error::Incompatible("a choice of dice", "the streak penalty `undo`"));
        }
        for (named_by, faces) in [("enter_on", &self.enter_on), ("again_on", &self.again_on)] {
            if let Some(&face) = faces.iter().find(|&&face| !self.has_face(face)) {
                return Err(if face == Face::Doubles {
                    Error::NoDoubles
                } else {
                    Error::MissingFace { named_by, face: face.to_string() }
                });
            }
        }
        if let Some((rolls, _)) = self.streak {
            in_range("the number of rolls in a streak", rolls, 1, Self::MAX_STREAK)?;
            if self.again_on.is_empty() {
                return Err(Error::StreakWithoutAgain);
            }
        }
        Ok(())
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dice: Vec<String> = self.dice.iter().map(Die::to_string).collect();
        self.write_with(&dice.join(" or "), f)
    }
}

impl Rules {
    /// The rules in words, with these for the dice.
    pub(crate) fn write_with(&self, dice: &str, f: &mut impl fmt::Write) -> fmt::Result {
        write!(f, "{}, {dice}", self.end)?;
        if self.pick > 1 {
            write!(f, ", pick one of {} throws", self.pick)?;
        }
        if self.chained {
            write!(f, ", chained jumps")?;
        }
        for (rule, faces) in [("enter on", &self.enter_on), ("roll again on", &self.again_on)] {
            if !faces.is_empty() {
                write!(f, ", {rule} {}", joined(faces, " or "))?;
            }
        }
        if let Some((rolls, then)) = self.streak {
            write!(f, ", streak of {rolls} then {then}")?;
        }
        if self.meet != Meet::Share {
            write!(f, ", {} on meeting", self.meet)?;
        }
        Ok(())
    }
}
