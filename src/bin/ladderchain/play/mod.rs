//! The `play` subcommand: Red against Blue in the terminal, with each player's probability of winning after every turn.

mod keys;
mod odds;
mod screen;

use std::cmp::Ordering;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use crate::common::{GameFlags, Outcome, print, whole};
use clap::Parser;
use keys::Choice;
use ladderchain::{EndRule, Event, MatchRules, Play};
use odds::Odds;
use screen::{NAMES, Screen};

const EXAMPLES: &str = "\
Examples:
  ladderchain play
  ladderchain play milton-bradley --players 2 --meet bump
  ladderchain play --players 0 --silent --best-of 99";

/// Play or watch Snakes and Ladders. The end rule is bounce unless one is given.
#[derive(Parser)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    #[command(flatten)]
    game: GameFlags,
    /// The number of human players: with 1 you are Red, and with 0 you watch
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(0..=2), help_heading = "The table")]
    players: u8,
    /// The pause before each of the computer's rolls, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 600, help_heading = "The table", value_parser = whole::<u32>)]
    delay: u32,
    /// Roll for both sides, and announce only the winner
    #[arg(long, help_heading = "The table")]
    silent: bool,
    /// Play a match of N games, all of which are played
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "The table", value_parser = whole::<u32>)]
    best_of: u32,
    /// Repeat the games of an earlier run [default: a new seed]
    #[arg(long, value_name = "S", help_heading = "The table", value_parser = whole::<u64>)]
    seed: Option<u64>,
    /// The first player to reach the goal wins at once, so Blue gets no last turn and there is no draw
    #[arg(long, help_heading = "The table")]
    no_equal_turns: bool,
}

#[derive(Clone, Copy)]
enum Ending {
    Won(usize),
    Drawn,
    CutOff,
}

impl Ending {
    fn verdict(self) -> String {
        match self {
            Self::Won(seat) => format!("{} wins", NAMES[seat]),
            Self::Drawn => "A draw".into(),
            Self::CutOff => "Nobody finishes".into(),
        }
    }
}

#[derive(Default)]
struct Score {
    wins: [u32; 2],
    drawn: u32,
    cut_off: u32,
}

impl Score {
    fn add(&mut self, ending: Ending) {
        match ending {
            Ending::Won(seat) => self.wins[seat] += 1,
            Ending::Drawn => self.drawn += 1,
            Ending::CutOff => self.cut_off += 1,
        }
    }

    fn standing(&self) -> String {
        let [red, blue] = self.wins;
        format!("Red {red}, Blue {blue}")
    }

    fn verdict(&self) -> String {
        let [red, blue] = self.wins;
        let winner = match red.cmp(&blue) {
            Ordering::Greater => "Red wins the match",
            Ordering::Less => "Blue wins the match",
            Ordering::Equal => "The match is drawn",
        };
        let mut verdict = format!("{winner}: {}, drawn {}", self.standing(), self.drawn);
        if self.cut_off > 0 {
            verdict += &format!(", unfinished {}", self.cut_off);
        }
        verdict
    }
}

struct Table<'a> {
    flags: &'a Flags,
    screen: Screen,
    odds: Odds,
    /// Whether a player chooses among several thrown faces, rather than among dice.
    is_picked: bool,
}

impl Table<'_> {
    /// Plays one game to its end. Returns `None` if a player quits.
    fn play_game(&mut self, mut play: Play) -> Outcome<Option<Ending>> {
        let is_shown = !self.flags.silent;
        loop {
            let seat = play.seat();
            let choice = match if is_shown { self.await_roll(&play)? } else { Choice::Roll } {
                Choice::Quit => return Ok(None),
                Choice::Take(choice) => choice,
                Choice::Roll => play.best_choice(),
            };
            let chooser = self.chooser(&play, choice);
            let events = play.roll_with(choice)?;
            if is_shown {
                self.log_roll(chooser, &events, &play)?;
            }
            if let Some(ending) = self.ending(seat, &events, &play) {
                if is_shown {
                    self.screen.draw(&play.squares(), "")?;
                }
                return Ok(Some(ending));
            }
        }
    }

    fn await_roll(&mut self, play: &Play) -> Outcome<Choice> {
        let is_person = play.seat() < usize::from(self.flags.players);
        if is_person {
            let choices = play.choices();
            let name = NAMES[play.seat()];
            let prompt = if choices.len() > 1 {
                let keys: Vec<String> = (1..=9)
                    .zip(&choices)
                    .map(|(key, choice)| format!("[{key}] {choice}"))
                    .collect();
                format!(
                    "{name} to choose: {}; space takes the fastest, q quits.\n",
                    keys.join("  ")
                )
            } else {
                format!("{name} to roll: space rolls, q quits.\n")
            };
            self.screen.draw(&play.squares(), &prompt)?;
            loop {
                match keys::ask()? {
                    Choice::Take(choice) if choices.len() == 1 || choice >= choices.len() => {}
                    choice => return Ok(choice),
                }
            }
        } else {
            self.screen.draw(&play.squares(), "")?;
            Ok(keys::pause(Duration::from_millis(self.flags.delay.into()))?)
        }
    }

    /// The start of a log line: the name of the player who rolls, with the faces on offer or the chosen die.
    fn chooser(&self, play: &Play, choice: usize) -> String {
        let name = NAMES[play.seat()];
        match &play.choices()[..] {
            [_] => name.into(),
            faces if self.is_picked => format!("{name}, of {},", faces.join(" and ")),
            dice => format!("{name}, with {},", dice[choice]),
        }
    }

    fn log_roll(&mut self, mut words: String, events: &[Event], play: &Play) -> Outcome {
        words += &Event::in_words(events, &NAMES);
        let chances =
            if play.rolls_again() { "rolls again".into() } else { self.odds.line(play)? };
        self.screen.log(format!("{words:45} {chances}"))
    }

    /// How the game ended, if the latest roll ended it. `seat` is the index of the player who rolled.
    fn ending(&self, seat: usize, events: &[Event], play: &Play) -> Option<Ending> {
        if self.flags.no_equal_turns && events.contains(&Event::Win { seat }) {
            return Some(Ending::Won(seat));
        }
        Some(match play.outcome()? {
            ladderchain::Outcome::Won { tied: true, .. } => Ending::Drawn,
            ladderchain::Outcome::Won { seat, .. } => Ending::Won(seat),
            _ => Ending::CutOff,
        })
    }
}

/// A random seed that is short enough to type again.
fn new_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

pub fn run(flags: &Flags) -> Outcome {
    let game = flags.game.read()?.with_default_end(EndRule::Bounce).game()?;
    let games = MatchRules::best_of(flags.best_of)?.games();
    let seed = flags.seed.unwrap_or_else(new_seed);
    let simulation = game.simulation().players(2).seed(seed);
    let turns = if flags.no_equal_turns { "first home wins" } else { "equal turns" };
    let screen = Screen::new(game.board(), format!("{}, {turns}; seed {seed}", game.rules()));
    let mut table = Table {
        flags,
        screen,
        odds: Odds::new(&game, !flags.no_equal_turns),
        is_picked: game.rules().pick() > 1,
    };

    #[cfg(unix)]
    keys::restore_on_signal()?;
    let mut score = Score::default();
    for index in 0..games {
        let Some(ending) = table.play_game(simulation.play(index.into())?)? else {
            return print(&format!("Stopped. Repeat this game with --seed {seed}.\n"));
        };
        let verdict = ending.verdict();
        if games == 1 {
            return print(&format!("{verdict} (seed {seed}).\n"));
        }
        score.add(ending);
        if !flags.silent {
            table.screen.log(format!(
                "Game {} of {games}: {verdict}. {}.",
                index + 1,
                score.standing()
            ))?;
        }
    }
    print(&format!("{} (seed {seed}).\n", score.verdict()))
}
