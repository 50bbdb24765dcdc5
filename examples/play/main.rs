//! Red against Blue in the terminal, with each side's true chance of winning after every turn.

#[path = "../common/mod.rs"]
mod common;
mod keys;
mod odds;
mod screen;

use std::hash::BuildHasher;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use common::{GameFlags, Outcome};
use ladderchain::{EndRule, Event, MatchRules, Play};
use odds::Odds;
use screen::{NAMES, Screen};

/// Play or watch Snakes and Ladders. The end rule is bounce unless one is given.
#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    game: GameFlags,
    /// People playing: with 1 you are Red, and with 0 you watch
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(0..=2))]
    players: u8,
    /// The pause before each of the computer's rolls
    #[arg(long, value_name = "MS", default_value_t = 600)]
    delay: u32,
    /// Roll for both sides, and announce only the winner
    #[arg(long)]
    silent: bool,
    /// Play so many games, every one of them
    #[arg(long, value_name = "N", default_value_t = 1)]
    best_of: u32,
    /// Repeat the games of an earlier run [default: a new seed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The first home wins at once, so Blue gets no last turn and there is no draw
    #[arg(long)]
    no_equal_turns: bool,
}

#[derive(Clone, Copy)]
enum Ending {
    Won(usize),
    Drawn,
    CutOff,
    Quit,
}

/// One roll in words. The last square named is where the piece ends.
fn describe(event: &Event) -> String {
    match *event {
        Event::Roll { face, .. } => format!(" rolls {face}:"),
        Event::Move { from, to } => format!(" {from} to {to}"),
        Event::Bounce { to } => format!(", bounces to {to}"),
        Event::Jump { from, to } if from < to => format!(", ladder to {to}"),
        Event::Jump { to, .. } => format!(", snake to {to}"),
        Event::Stay { square } => format!(" stays on {square}"),
        Event::Streak { penalty, square } => format!(" (streak: {penalty}) ends on {square}"),
        Event::Win { .. } => ", home!".into(),
        _ => String::new(),
    }
}

fn play_game(
    flags: &Flags,
    mut play: Play,
    screen: &mut Screen,
    odds: &mut Odds,
) -> Outcome<Ending> {
    loop {
        let seat = play.seat();
        if !flags.silent {
            let human = seat < usize::from(flags.players);
            screen.draw(
                &play.squares(),
                &if human {
                    format!("{} to roll: space rolls, q quits.", NAMES[seat])
                } else {
                    String::new()
                },
            )?;
            if !if human {
                keys::wait_for_roll()
            } else {
                keys::pause(Duration::from_millis(flags.delay.into()))
            }? {
                return Ok(Ending::Quit);
            }
        }
        let events = play.roll();
        let ending = match play.outcome() {
            _ if flags.no_equal_turns && events.contains(&Event::Win { seat }) => {
                Some(Ending::Won(seat))
            }
            Some(ladderchain::Outcome::Won { tied: true, .. }) => Some(Ending::Drawn),
            Some(ladderchain::Outcome::Won { seat, .. }) => Some(Ending::Won(seat)),
            outcome => outcome.map(|_| Ending::CutOff),
        };
        if !flags.silent {
            let words = NAMES[seat].to_owned() + &events.iter().map(describe).collect::<String>();
            let chances = if play.rolls_again() {
                "rolls again".into()
            } else {
                odds.line(&play.squares(), play.seat())
            };
            screen.log(format!("{words:45} {chances}"))?;
        }
        if let Some(ending) = ending {
            if !flags.silent {
                screen.draw(&play.squares(), "")?;
            }
            return Ok(ending);
        }
    }
}

fn run(flags: &Flags) -> Outcome {
    let (game, games) =
        (flags.game.game(EndRule::Bounce)?, MatchRules::best_of(flags.best_of)?.games());
    let seed = flags.seed.unwrap_or_else(|| std::hash::RandomState::new().hash_one(()) % 1_000_000);
    let turns = if flags.no_equal_turns { "first home wins" } else { "equal turns" };
    let mut screen = Screen::new(game.board(), format!("{}, {turns}; seed {seed}", game.rules()));
    let (simulation, mut odds) =
        (game.simulation().players(2).seed(seed), Odds::new(&game, !flags.no_equal_turns));

    let (mut wins, mut drawn, mut cut_off) = ([0_u32; 2], 0, 0);
    for number in 0..games {
        let verdict =
            match play_game(flags, simulation.play(number.into())?, &mut screen, &mut odds)? {
                Ending::Quit => {
                    return common::print(&format!(
                        "Stopped. Repeat this game with --seed {seed}.\n"
                    ));
                }
                Ending::Won(seat) => {
                    wins[seat] += 1;
                    format!("{} wins", NAMES[seat])
                }
                Ending::Drawn => {
                    drawn += 1;
                    "A draw".into()
                }
                Ending::CutOff => {
                    cut_off += 1;
                    "Nobody finishes".into()
                }
            };
        if games == 1 {
            return common::print(&format!("{verdict} (seed {seed}).\n"));
        } else if !flags.silent {
            screen.log(format!(
                "Game {} of {games}: {verdict}. Red {}, Blue {}.",
                number + 1,
                wins[0],
                wins[1]
            ))?;
        }
    }
    let verdict = if wins[0] == wins[1] {
        "The match is drawn".into()
    } else {
        format!("{} wins the match", NAMES[usize::from(wins[1] > wins[0])])
    };
    let unfinished = if cut_off > 0 { format!(", unfinished {cut_off}") } else { String::new() };
    common::print(&format!(
        "{verdict}: Red {}, Blue {}, drawn {drawn}{unfinished} (seed {seed}).\n",
        wins[0], wins[1]
    ))
}

fn main() -> ExitCode {
    common::exit(run(&Flags::parse()))
}
