//! Every setting of a game, described once: its key in a file, its flag, how it is read and how it is saved.

use super::forms::{Typed, Written};
use super::game_file::GameFile;
use super::values::{biased_die, dice, die, faces, is_biased, streak, truth};
use crate::error::Result;
use crate::flag::{self, Flag, assign};
use crate::game::{BiasedDie, Board, Effect, EndRule, Meet, Rules};
use crate::read::boards::{Listing, Name, Order, add_effects, add_jumps};
use crate::read::numbers::whole_number;
use crate::read::text::OnLine;
use crate::read::tree::{Entry, Node, Value};

pub struct Setting {
    /// The spellings of the setting's key in a file. The first is used for saving. A setting with no key is only a
    /// flag.
    pub keys: &'static [&'static str],
    pub flag: Option<(Flag, Typed)>,
    /// Overrides the setting with the value that a file or a flag gives.
    pub read: fn(&mut GameFile, &Node) -> Result<()>,
    pub saved: Saved,
}

/// Where a setting is saved in a file, with a function that gives its value. The function returns `None` to omit it.
#[derive(Clone, Copy)]
pub enum Saved {
    Name,
    Board(fn(&Board) -> Option<Written>),
    /// The setting is saved under the key `rules`. A die that depends on `p`, if given, replaces the die of the rules.
    Rules(fn(&Rules, Option<&BiasedDie>) -> Option<Written>),
    Never,
}

const BOARD: &str = "The board";
const RULES: &str = "The rules";

/// All settings of a game. Flags are applied, and keys are saved, in this order.
pub static SETTINGS: &[Setting] = &[
    Setting {
        keys: &["name"],
        flag: Some((Flag::single(BOARD, "name", "NAME", "The game's name"), Typed::Single)),
        read: |file, node| match node.value {
            Value::Null => Ok(()),
            _ => assign(&mut file.name, Some(node.scalar()?.into())),
        },
        saved: Saved::Name,
    },
    Setting {
        keys: &["goal"],
        flag: Some((
            Flag::single(BOARD, "goal", "N", "The square that wins [default: 100]"),
            Typed::Single,
        )),
        read: |file, node| assign(&mut file.listing.goal, Some(node.whole_number()?)),
        saved: Saved::Board(|board| Some(Written::Number(board.goal()))),
    },
    Setting {
        keys: &["last"],
        flag: Some((
            Flag::single(
                BOARD,
                "last",
                "N",
                "The last square, if the board runs on beyond the goal",
            ),
            Typed::Single,
        )),
        read: |file, node| assign(&mut file.listing.last, Some(node.whole_number()?)),
        saved: Saved::Board(|board| {
            board.has_squares_beyond_goal().then(|| Written::Number(board.last()))
        }),
    },
    Setting {
        keys: &["start"],
        flag: Some((
            Flag::single(BOARD, "start", "N", "The square that pieces start on [default: 0]"),
            Typed::Single,
        )),
        read: |file, node| assign(&mut file.listing.start, Some(node.whole_number()?)),
        saved: Saved::Board(|board| Some(Written::Number(board.start()))),
    },
    Setting {
        keys: &["jumps"],
        flag: None,
        read: |file, node| jumps(file, node, "jumps"),
        saved: Saved::Board(|board| Some(Written::Counts(board.jumps().collect()))),
    },
    Setting {
        keys: &["snakes"],
        flag: None,
        read: |file, node| jumps(file, node, "snakes"),
        saved: Saved::Board(|_| None),
    },
    Setting {
        keys: &["chutes"],
        flag: None,
        read: |file, node| jumps(file, node, "chutes"),
        saved: Saved::Board(|_| None),
    },
    Setting {
        keys: &["ladders"],
        flag: None,
        read: |file, node| jumps(file, node, "ladders"),
        saved: Saved::Board(|_| None),
    },
    Setting {
        keys: &[],
        flag: Some((
            Flag::switch(
                RULES,
                "no-house-rules",
                "Drop the file's house rules and its squares with effects, before other flags add any",
            ),
            Typed::Switch,
        )),
        read: |file, _| {
            file.listing.effects.clear();
            file.listing.holds.clear();
            assign(&mut file.rules.house, Rules::new(EndRule::Overshoot))
        },
        saved: Saved::Never,
    },
    Setting {
        keys: &["miss"],
        flag: Some((
            Flag::repeatable(
                BOARD,
                "miss",
                "SQUARE[:TURNS],...",
                "Squares that cost a turn, or the given number of turns",
            ),
            Typed::Counts,
        )),
        read: |file, node| {
            file.listing.effects.retain(|listed| listed.effect == Effect::Again);
            add_effects(&mut file.listing, node, Effect::Miss { turns: 1 })
        },
        saved: Saved::Board(|board| Written::Counts(board.miss_squares().collect()).unless_empty()),
    },
    Setting {
        keys: &["again"],
        flag: Some((
            Flag::repeatable(BOARD, "again", "SQUARE,...", "Squares that give another roll"),
            Typed::List,
        )),
        read: |file, node| {
            file.listing.effects.retain(|listed| listed.effect != Effect::Again);
            add_effects(&mut file.listing, node, Effect::Again)
        },
        saved: Saved::Board(|board| {
            Written::Squares(board.again_squares().collect()).unless_empty()
        }),
    },
    Setting {
        keys: &["colours", "colors"],
        flag: Some((
            Flag {
                alias: Some("color"),
                ..Flag::repeatable(
                    BOARD,
                    "colour",
                    "NAME:SQUARE,...",
                    "The squares of one colour, for faces such as 'next red'; repeat the flag for each colour",
                )
            },
            Typed::Groups,
        )),
        read: |file, node| {
            let mut given = Listing::default();
            for Entry { key, node } in node.entries()? {
                let squares = node.list()?.iter().map(Node::whole_number).collect::<Result<_>>()?;
                given.add_colour(key, squares, node.line).on_line(node.line)?;
            }
            file.listing.colours.extend(given.colours);
            Ok(())
        },
        saved: Saved::Board(|board| {
            let colours = board
                .colours()
                .map(|(colour, squares)| (colour.to_string(), Written::Squares(squares.into())));
            Written::Groups(colours.collect()).unless_empty()
        }),
    },
    Setting {
        keys: &["hold"],
        flag: Some((
            Flag::repeatable(
                BOARD,
                "hold",
                "SQUARE:FACE,...",
                "A square that a piece leaves only on these faces; repeat the flag for each square",
            ),
            Typed::Groups,
        )),
        read: |file, node| {
            file.listing.holds.clear();
            for Entry { key, node } in node.entries()? {
                file.listing
                    .add_hold(whole_number(key)?, faces(node)?, node.line)
                    .on_line(node.line)?;
            }
            Ok(())
        },
        saved: Saved::Board(|board| {
            let holds = board
                .holds()
                .map(|(square, faces)| (square.to_string(), Written::Faces(faces.into())));
            Written::Groups(holds.collect()).unless_empty()
        }),
    },
    Setting {
        keys: &["end"],
        flag: Some((
            Flag::single(
                RULES,
                "end",
                "overshoot|bounce|stay",
                "Whether a roll that goes too far wins, bounces back, or is not played",
            ),
            Typed::Single,
        )),
        read: |file, node| {
            assign(&mut file.rules.end, Some(node.scalar()?.parse().on_line(node.line)))
        },
        saved: Saved::Rules(|rules, _| Some(Written::Text(rules.end().to_string()))),
    },
    Setting {
        keys: &["die"],
        flag: Some((
            Flag::single(
                RULES,
                "die",
                "DIE",
                "A die such as d6 (the default), 2d6, d6+d4 or max(2d6); faces such as '1,1,-2,to 0,next red'; or probabilities or weights such as 1:0.4,2:3/5",
            ),
            Typed::Single,
        )),
        read: |file, node| {
            if is_biased(node) {
                return assign(&mut file.rules.bias, Some(biased_die(node).on_line(node.line)));
            }
            file.rules.bias = None;
            assign(&mut file.rules.dice, die(node)?.map(|die| vec![die]).on_line(node.line))
        },
        saved: Saved::Rules(|rules, bias| match (bias, rules.dice()) {
            (Some(die), _) => Some(Written::Text(die.to_string())),
            (None, [die]) => Some(Written::Die(die.clone())),
            (None, _) => None,
        }),
    },
    Setting {
        keys: &["choose"],
        flag: Some((
            Flag::repeatable(
                RULES,
                "choose",
                "DIE",
                "A die that a player may choose before each roll; repeat the flag for each die",
            )
            .conflicting(&["die"]),
            Typed::Dice,
        )),
        read: |file, node| {
            file.rules.bias = None;
            assign(&mut file.rules.dice, dice(node)?.on_line(node.line))
        },
        saved: Saved::Rules(|rules, _| {
            (rules.dice().len() > 1).then(|| Written::Dice(rules.dice().into()))
        }),
    },
    Setting {
        keys: &[],
        flag: Some((
            Flag::single(
                RULES,
                "load",
                "FACE",
                "Give this face the probability p, and let the other faces share the rest",
            ),
            Typed::Single,
        )),
        read: |file, node| assign(&mut file.rules.load, Some(node.scalar()?.parse()?)),
        saved: Saved::Never,
    },
    Setting {
        keys: &[],
        flag: Some((
            Flag::single(
                RULES,
                "p",
                "VALUE",
                "The value of p, for --load or a die such as 1:p,2:1-p; without it, a report gives a formula in p",
            ),
            Typed::Single,
        )),
        read: |file, node| assign(&mut file.rules.p, Some(node.scalar()?.parse()?)),
        saved: Saved::Never,
    },
    Setting {
        keys: &["pick"],
        flag: Some((
            Flag::single(
                RULES,
                "pick",
                "THROWS",
                "Throw the die this many times for each roll, and play the best face",
            ),
            Typed::Single,
        )),
        read: |file, node| file.change_rules(node.whole_number()?, Rules::with_pick),
        saved: Saved::Rules(|rules, _| (rules.pick() > 1).then(|| Written::Number(rules.pick()))),
    },
    Setting {
        keys: &["chained"],
        flag: Some((
            Flag::switch(
                RULES,
                "chained",
                "A piece whose jump ends where another begins takes that jump too",
            ),
            Typed::Switch,
        )),
        read: |file, node| file.change_rules(truth(node)?, Rules::with_chained),
        saved: Saved::Rules(|rules, _| Some(Written::Switch(rules.chained()))),
    },
    Setting {
        keys: &["enter_on"],
        flag: Some((
            Flag::repeatable(
                RULES,
                "enter-on",
                "FACE,...",
                "Only these faces move a piece off the start",
            ),
            Typed::List,
        )),
        read: |file, node| file.change_rules(faces(node)?, Rules::with_enter_on),
        saved: Saved::Rules(|rules, _| Some(Written::Faces(rules.enter_on().into()))),
    },
    Setting {
        keys: &["again_on"],
        flag: Some((
            Flag::repeatable(
                RULES,
                "again-on",
                "FACE,...",
                "These faces, or doubles, earn another roll",
            ),
            Typed::List,
        )),
        read: |file, node| file.change_rules(faces(node)?, Rules::with_again_on),
        saved: Saved::Rules(|rules, _| Some(Written::Faces(rules.again_on().into()))),
    },
    Setting {
        keys: &["streak"],
        flag: Some((
            Flag::single(
                RULES,
                "streak",
                "ROLLS:stop|skip|undo|restart",
                "The most rolls in a turn, and what the last roll does if it would earn another",
            ),
            Typed::Streak,
        )),
        read: |file, node| assign(&mut file.rules.house.streak, streak(node)?),
        saved: Saved::Rules(|rules, _| {
            rules.streak().map(|(rolls, then)| Written::Streak { rolls, then })
        }),
    },
    Setting {
        keys: &["meet"],
        flag: Some((
            Flag::single(
                RULES,
                "meet",
                "share|bump|swap",
                "Whether a piece that is landed on stays, goes back to the start, or swaps places with the mover",
            ),
            Typed::Single,
        )),
        read: |file, node| file.change_rules(node.scalar()?.parse()?, Rules::with_meet),
        saved: Saved::Rules(|rules, _| {
            (rules.meet() != Meet::Share).then(|| Written::Text(rules.meet().to_string()))
        }),
    },
];

/// Adds jumps, whose direction is checked if the `key` names their kind.
fn jumps(file: &mut GameFile, node: &Node, key: &str) -> Result<()> {
    add_jumps(&mut file.listing, node, Order::default().named(&Name::of(key))?)
}

/// # Settings by name
impl GameFile {
    /// The settings that [`with_flag`](Self::with_flag) takes, in the order in which to apply them.
    /// They are the flags of the `ladderchain` command for a board and its rules.
    pub fn flags() -> Vec<Flag> {
        SETTINGS.iter().filter_map(|setting| Some(setting.flag?.0)).collect()
    }

    /// Overrides the file with one of the [`flags`](Self::flags). The `values` are the flag's arguments as they were
    /// typed. A switch has no value.
    ///
    /// # Errors
    /// Returns an error if there is no such flag, or if a value cannot be read.
    pub fn with_flag(mut self, name: &str, values: &[&str]) -> Result<Self> {
        for setting in SETTINGS {
            if let Some((flag, typed)) = setting.flag.filter(|(flag, _)| flag.name == name) {
                let node = typed.tree(flag.checked(values)?)?;
                // An error in the end rule or the die is normally stored, since a flag may override the file. An error
                // in a flag must be reported at once, so the flag is first tried on an empty file.
                let mut alone = Self::of(Listing::default());
                (setting.read)(&mut alone, &node)?;
                alone.rules.check_faults()?;
                (setting.read)(&mut self, &node)?;
                return Ok(self);
            }
        }
        Err(flag::unknown(name))
    }

    fn change_rules<T>(&mut self, value: T, with: fn(Rules, T) -> Rules) -> Result<()> {
        self.rules.house = with(self.rules.house.clone(), value);
        Ok(())
    }
}
