//! The rules that a game is played by. `docs/rules.md` gives the exact meaning of each.

use std::fmt;

use super::die::Die;
use super::face::{Face, joined, sorted};
use crate::error::{Error, Result, check_count, in_range};
use crate::named::named;

/// What happens when a roll would take a piece past the goal.
///
/// Under both `Bounce` and `Stay`, a piece must land exactly on the goal to win. On a board with
/// [squares beyond the goal](crate::Board::with_last), the rule applies at the last square instead.
///
/// ```
/// # use ladderchain::*;
/// let from_five = |end| Game::new(Board::new(6, [])?, Rules::new(end))?.chain_from(5)?.length().mean();
/// assert_eq!(from_five(EndRule::Overshoot)?.to_string(), "1");
/// assert_eq!(from_five(EndRule::Stay)?.to_string(), "6");
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "exact landing", alias = "exact finish")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EndRule {
    /// The piece wins: reaching or passing the goal is enough.
    Overshoot,
    /// The piece moves to the goal and then back by the excess, and takes any jump where it lands.
    #[doc(alias = "bounce back")]
    Bounce,
    /// The piece does not move.
    Stay,
}

impl EndRule {
    /// Every end rule.
    pub const ALL: &[Self] = &[Self::Overshoot, Self::Bounce, Self::Stay];
}

/// What happens on the roll that completes a [streak](Rules::with_streak), such as a third six in a row. The turn ends
/// in every case.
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
    /// The piece moves as usual.
    Stop,
    /// The piece does not move on this roll.
    Skip,
    /// The piece returns to where the turn began.
    Undo,
    /// The piece returns to the board's start.
    Restart,
}

/// What happens to a piece when another piece lands on its square. Pieces on the start or the goal are never moved.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Meet, Rules};
///
/// let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay).with_meet(Meet::Bump))?;
/// assert_eq!(game.race(2)?.turns().mean()?.decimal(6)?, "55.588860");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "collision")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Meet {
    /// The piece stays, and the two share the square. Players then do not affect each other.
    #[default]
    Share,
    /// The piece that is landed on goes back to the start.
    #[doc(alias = "capture")]
    Bump,
    /// The piece that is landed on goes to the square that the moving piece was on before its roll.
    Swap,
}

named!(Meet, "way to meet", "share, bump or swap", Share "share", Bump "bump", Swap "swap");
named!(EndRule, "end rule", "overshoot, bounce or stay", Overshoot "overshoot", Bounce "bounce", Stay "stay");
named!(Penalty, "streak penalty", "stop, skip, undo or restart", Stop "stop", Skip "skip", Undo "undo", Restart "restart");

/// The rules of a game: an [`EndRule`], a [`Die`] and any house rules.
///
/// Start from [`new`](Self::new), and add house rules with the `with_` methods. These methods never fail:
/// [`Game::new`](crate::Game::new) checks that the rules fit each other and the board. See
/// [the rules](crate::manual::rules) for the exact meaning of each.
///
/// ```
/// use ladderchain::{EndRule, Penalty, Rules};
///
/// let rules = Rules::new(EndRule::Bounce).with_again_on([6]).with_streak(3, Penalty::Undo);
/// assert_eq!(rules.to_string(), "bounce, d6, roll again on 6, streak of 3 then undo");
/// ```
#[doc(alias = "house rules", alias = "variant")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    // Code that serializes the rules destructures this struct in full, so that a new field cannot be forgotten.
    pub(crate) end: EndRule,
    /// The dice to choose from. There is always at least one.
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

    /// Creates rules with the given end rule, a fair six-sided die and no house rules.
    ///
    /// The end rule has no default, because it affects every result.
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

    /// Sets the end rule.
    #[must_use]
    pub fn with_end(self, end: EndRule) -> Self {
        Self { end, ..self }
    }

    /// Sets the die. This replaces any dice given to [`with_choose`](Self::with_choose).
    #[must_use]
    pub fn with_die(self, die: Die) -> Self {
        Self { dice: vec![die], ..self }
    }

    /// Lets a player choose one of `dice` before each roll.
    ///
    /// Players follow the [optimal policy](crate::Game::strategy), which minimizes their expected number of turns.
    /// There may be up to 100 dice. An empty list removes the choice, and keeps only the first of the current dice.
    #[must_use]
    pub fn with_choose(mut self, dice: impl IntoIterator<Item = Die>) -> Self {
        let dice: Vec<Die> = dice.into_iter().take(Self::MAX_CHOICES as usize + 1).collect();
        self.dice.truncate(1);
        if dice.is_empty() { self } else { Self { dice, ..self } }
    }

    /// Lets a player throw the die `throws` times for each roll, and pick which one of the results to play.
    ///
    /// Players follow the [optimal policy](crate::Game::strategy). `throws` must be from 1 to 100, and 1 removes the
    /// rule. This rule cannot be combined with [`with_choose`](Self::with_choose).
    #[must_use]
    pub fn with_pick(self, throws: u32) -> Self {
        Self { pick: throws, ..self }
    }

    /// Sets whether jumps are chained: whether a piece that a jump leaves at the beginning of another jump takes that
    /// one too. By default it does not.
    #[must_use]
    pub fn with_chained(self, chained: bool) -> Self {
        Self { chained, ..self }
    }

    /// Requires one of `faces` to move a piece off the start square, as in "throw a six to begin". An empty list
    /// removes the rule.
    #[must_use]
    pub fn with_enter_on(self, faces: impl IntoIterator<Item = impl Into<Face>>) -> Self {
        Self { enter_on: sorted(faces), ..self }
    }

    /// Gives the player another roll after any of `faces`, as in "roll again on a six". An empty list removes the rule.
    ///
    /// [`Face::Doubles`] requires a die that is the sum of two dice.
    #[doc(alias = "extra roll", alias = "extra turn")]
    #[must_use]
    pub fn with_again_on(self, faces: impl IntoIterator<Item = impl Into<Face>>) -> Self {
        Self { again_on: sorted(faces), ..self }
    }

    /// Limits a turn to `rolls` rolls. If the last of them shows a face that would earn another roll, the turn ends
    /// with the penalty `then`.
    ///
    /// For example, `with_again_on([6]).with_streak(3, Penalty::Restart)` sends a piece back to the start on the third
    /// six in a row. `rolls` must be from 1 to 100, and the rule requires [`with_again_on`](Self::with_again_on).
    #[doc(alias = "three sixes")]
    #[must_use]
    pub fn with_streak(self, rolls: u32, then: Penalty) -> Self {
        Self { streak: Some((rolls, then)), ..self }
    }

    /// Sets what happens to a piece when another lands on its square. The default is [`Meet::Share`].
    #[must_use]
    pub fn with_meet(self, meet: Meet) -> Self {
        Self { meet, ..self }
    }

    /// The end rule.
    pub fn end(&self) -> EndRule {
        self.end
    }

    /// The die. If players choose among several dice, this is the first of them.
    pub fn die(&self) -> &Die {
        &self.dice[0]
    }

    /// The dice that players [choose](Self::with_choose) among. If there is no such choice, this is just the one die.
    pub fn dice(&self) -> &[Die] {
        &self.dice
    }

    /// The number of throws that a player [picks](Self::with_pick) from for each roll; 1 if there is no such rule.
    pub fn pick(&self) -> u32 {
        self.pick
    }

    /// Whether players make decisions, by choosing a die or by picking among throws.
    pub fn has_choices(&self) -> bool {
        self.dice.len() > 1 || self.pick > 1
    }

    /// Whether jumps are [chained](Self::with_chained).
    pub fn chained(&self) -> bool {
        self.chained
    }

    /// The faces that move a piece off the start square, in order. Empty if every face does.
    pub fn enter_on(&self) -> &[Face] {
        &self.enter_on
    }

    /// The faces that earn another roll, in order.
    pub fn again_on(&self) -> &[Face] {
        &self.again_on
    }

    /// The maximum number of rolls in a turn and the penalty, or `None` if there is no [streak](Self::with_streak)
    /// rule.
    pub fn streak(&self) -> Option<(u32, Penalty)> {
        self.streak
    }

    /// What happens to a piece when another lands on its square.
    pub fn meet(&self) -> Meet {
        self.meet
    }

    pub(super) fn has_face(&self, face: Face) -> bool {
        self.dice.iter().any(|die| die.has(face))
    }

    /// Checks that the rules are consistent with each other. Checks that need the board are made elsewhere.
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
    /// Writes the rules in words, using the text `dice` to describe the dice.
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
