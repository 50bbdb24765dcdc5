//! The contents of a game file, and the settings that override them.

use std::path::PathBuf;

use crate::budget::Budget;
use crate::error::{Error, NO_LINE, Result};
use crate::game::{BiasedDie, BiasedGame, Board, Colour, Die, Effect, EndRule, Face, Game, Rules};
use crate::number::Fraction;
use crate::read::boards::{ListedEffect, ListedJump, Listing};
use crate::read::remark::Remark;
use crate::read::text::unreadable;

/// The contents of a game file before they are validated, so that settings can still be overridden.
///
/// Unless the file says otherwise, the goal is 100, the start is 0, the end rule is `overshoot` and the die is a `d6`.
///
/// ```
/// use ladderchain::{EndRule, GameFile};
///
/// let file = GameFile::from_reader("board.csv", "to;from\n7;120\n".as_bytes())?;
/// let game = file.with_goal(144).with_end(EndRule::Stay).game()?;
/// assert_eq!(game.board().jump(120), Some(7));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GameFile {
    pub(super) path: Option<PathBuf>,
    pub(super) name: Option<String>,
    pub(super) listing: Listing,
    pub(super) rules: FileRules,
    pub(super) budget: Budget,
}

/// The rules as a file gives them. An error in the end rule or the die is stored, and is reported only if that setting
/// is not overridden.
#[derive(Clone, Debug)]
pub(super) struct FileRules {
    pub end: Option<Result<EndRule>>,
    pub dice: Result<Vec<Die>>,
    /// A die whose probabilities depend on `p`. If present, it replaces `dice`.
    pub bias: Option<Result<BiasedDie>>,
    pub load: Option<Face>,
    pub p: Option<Fraction>,
    /// The house rules. The end rule and the dice inside this value are ignored.
    pub house: Rules,
}

impl Default for FileRules {
    fn default() -> Self {
        Self {
            end: None,
            dice: Ok(vec![Die::default()]),
            bias: None,
            load: None,
            p: None,
            house: Rules::new(EndRule::Overshoot),
        }
    }
}

impl FileRules {
    pub fn rules(self) -> Result<Rules> {
        let dice = match (self.biased_die()?, &self.p) {
            (Some(die), Some(p)) => vec![die.at(p)?],
            (Some(_), None) => {
                return Err(
                    unreadable!("the die depends on p").settled_by("to give it a value", "p")
                );
            }
            (None, Some(_)) => {
                return Err(unreadable!(
                    "p has a value, but no probability of the die depends on it"
                ));
            }
            (None, None) => self.dice.clone()?,
        };
        Ok(self.house_rules()?.with_choose(dice))
    }

    /// Returns the stored error of the end rule or the die, if there is one.
    pub fn check_faults(&self) -> Result<()> {
        self.end.clone().transpose()?;
        self.bias.clone().transpose()?;
        self.dice.clone().map(drop)
    }

    fn house_rules(&self) -> Result<Rules> {
        Ok(self.house.clone().with_end(self.end.clone().unwrap_or(Ok(EndRule::Overshoot))?))
    }

    fn names_doubles(&self) -> bool {
        [self.house.enter_on(), self.house.again_on()].concat().contains(&Face::Doubles)
    }

    fn biased_die(&self) -> Result<Option<BiasedDie>> {
        let Some(face) = self.load else { return self.bias.clone().transpose() };
        match (&self.bias, &self.dice.clone()?[..]) {
            (None, [_]) if self.names_doubles() => Err(Error::Incompatible(
                "a rule for doubles",
                "a load, since a loaded die has only totals, and no pair of dice",
            )),
            (None, [die]) => BiasedDie::loading(die, face).map(Some),
            _ => Err(Error::Incompatible("a load", "a die in p, or a choice of dice")),
        }
    }
}

impl GameFile {
    pub(super) fn of(listing: Listing) -> Self {
        Self { path: None, name: None, listing, rules: FileRules::default(), budget: Budget::new() }
    }

    /// The remarks on what was skipped or assumed, in the order of the file. Show them to the file's author.
    pub fn remarks(&self) -> Vec<Remark> {
        self.listing.remarks.sorted()
    }

    /// The names of the flags that neither the file nor the caller set, and whose defaults a report lists as assumed.
    #[cfg(feature = "report")]
    pub(crate) fn assumed(&self) -> Vec<&'static str> {
        let defaults = [("goal", self.listing.goal.is_none()), ("end", self.rules.end.is_none())];
        defaults.into_iter().filter(|&(_, is_assumed)| is_assumed).map(|(name, _)| name).collect()
    }

    /// Whether the file or an override gives the goal. If not, the goal is assumed.
    pub fn has_goal(&self) -> bool {
        self.listing.goal.is_some()
    }

    /// Overrides the game's name.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Overrides the goal.
    #[must_use]
    pub fn with_goal(mut self, goal: u32) -> Self {
        self.listing.goal = Some(goal);
        self
    }

    /// Overrides the last square, as [`Board::with_last`] describes.
    #[must_use]
    pub fn with_last(mut self, last: u32) -> Self {
        self.listing.last = Some(last);
        self
    }

    /// Overrides the start.
    #[must_use]
    pub fn with_start(mut self, start: u32) -> Self {
        self.listing.start = Some(start);
        self
    }

    /// Overrides the end rule.
    #[must_use]
    pub fn with_end(mut self, end: EndRule) -> Self {
        self.rules.end = Some(Ok(end));
        self
    }

    /// Sets the end rule only if none is given yet.
    #[must_use]
    pub fn with_default_end(mut self, end: EndRule) -> Self {
        self.rules.end.get_or_insert(Ok(end));
        self
    }

    /// Overrides the die.
    #[must_use]
    pub fn with_die(self, die: Die) -> Self {
        self.with_choose([die])
    }

    /// Overrides the die with several dice, from which a player chooses before each roll.
    pub fn with_choose(mut self, dice: impl IntoIterator<Item = Die>) -> Self {
        self.rules.dice = Ok(self.rules.house.clone().with_choose(dice).dice);
        self.rules.bias = None;
        self
    }

    /// Overrides the die with one that depends on `p`.
    pub fn with_biased_die(mut self, die: BiasedDie) -> Self {
        self.rules.bias = Some(Ok(die));
        self
    }

    /// Gives one face of the die the probability `p`, as [`BiasedDie::loading`] does.
    pub fn with_load(mut self, face: impl Into<Face>) -> Self {
        self.rules.load = Some(face.into());
        self
    }

    /// Sets the value of `p`. If the die depends on `p`, [`game`](Self::game) needs this value.
    pub fn with_p(mut self, p: Fraction) -> Self {
        self.rules.p = Some(p);
        self
    }

    /// Sets the budget for building the game. The game keeps it for later computations.
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// Overrides the squares that cost turns. Each item is a square and the number of turns to miss there.
    #[must_use]
    pub fn with_miss_squares(mut self, squares: impl IntoIterator<Item = (u32, u32)>) -> Self {
        self.listing.effects.retain(|listed| listed.effect == Effect::Again);
        let effects = squares.into_iter().map(|(square, turns)| (square, Effect::Miss { turns }));
        self.listing.effects.extend(effects.map(on_no_line));
        self
    }

    /// Overrides the squares that give another roll.
    #[must_use]
    pub fn with_again_squares(mut self, squares: impl IntoIterator<Item = u32>) -> Self {
        self.listing.effects.retain(|listed| listed.effect != Effect::Again);
        self.listing
            .effects
            .extend(squares.into_iter().map(|square| on_no_line((square, Effect::Again))));
        self
    }

    /// Overrides the squares of one colour.
    pub fn with_colour(mut self, colour: Colour, squares: impl IntoIterator<Item = u32>) -> Self {
        self.listing.colours.insert(colour, (squares.into_iter().collect(), NO_LINE));
        self
    }

    /// Overrides the squares that hold a piece. Each item is a square and the faces that let a piece leave it.
    pub fn with_holds(mut self, holds: impl IntoIterator<Item = (u32, Vec<Face>)>) -> Self {
        self.listing.holds =
            holds.into_iter().map(|(square, faces)| (square, (faces, NO_LINE))).collect();
        self
    }

    /// Changes the file's house rules. The end rule and the die are set separately, so they are ignored in the `Rules`
    /// that `change` receives and returns.
    #[must_use]
    pub fn with_house_rules(mut self, change: impl FnOnce(Rules) -> Rules) -> Self {
        self.rules.house = change(self.rules.house);
        self
    }

    /// Validates the board and the rules, and builds the game.
    ///
    /// # Errors
    /// Returns an error if [`Board::new`] or [`Game::new`] rejects the board or the rules, if the file's end rule or
    /// die is invalid and was not overridden, or if a size such as `BOARD_SIZE = 64` differs from the last square. If
    /// the game came from a file, the error is wrapped in [`Error::InFile`](crate::Error::InFile).
    pub fn game(self) -> Result<Game> {
        let game =
            self.checked(|board| Game::within(&self.budget, board, self.rules.clone().rules()?))?;
        Ok(self.name.into_iter().fold(game, Game::with_name))
    }

    /// Builds the game with `p` as a parameter. Returns `None` if the die does not depend on `p`, or if `p` has a
    /// value.
    ///
    /// # Errors
    /// Returns an error if the board, the end rule or the die is invalid, as [`game`](Self::game) does, or if
    /// [`BiasedGame::new`] rejects them.
    pub fn biased_game(&self) -> Result<Option<BiasedGame>> {
        let die = self.checked(|_| self.rules.biased_die())?.filter(|_| self.rules.p.is_none());
        let game = die
            .map(|die| self.checked(|board| BiasedGame::new(board, self.rules.house_rules()?, die)))
            .transpose()?;
        Ok(game.map(|game| {
            self.name.iter().fold(game.with_budget(&self.budget), BiasedGame::with_name)
        }))
    }

    /// Returns the file's board, with any overrides.
    ///
    /// # Errors
    /// Returns an error that names the line if a jump or an effect does not fit the board.
    pub fn board(&self) -> Result<Board> {
        self.checked(Ok)
    }

    /// Builds the board and passes it to `make`. Adds the file's path to an error from either step.
    fn checked<T>(&self, make: impl FnOnce(Board) -> Result<T>) -> Result<T> {
        self.listing.board().and_then(make).map_err(|error| match &self.path {
            Some(path) => error.in_file(path),
            None => error,
        })
    }
}

impl From<&Board> for GameFile {
    fn from(board: &Board) -> Self {
        Self::of(Listing {
            goal: Some(board.goal()),
            last: board.has_squares_beyond_goal().then(|| board.last()),
            start: Some(board.start()),
            jumps: board.jumps().map(|(from, to)| ListedJump { from, to, line: NO_LINE }).collect(),
            effects: board.effects().map(on_no_line).collect(),
            colours: board
                .colours()
                .map(|(colour, squares)| (colour, (squares.to_vec(), NO_LINE)))
                .collect(),
            holds: board
                .holds()
                .map(|(square, faces)| (square, (faces.to_vec(), NO_LINE)))
                .collect(),
            ..Listing::default()
        })
    }
}

fn on_no_line((square, effect): (u32, Effect)) -> ListedEffect {
    ListedEffect { square, effect, line: NO_LINE }
}
