//! Games and matches. The page keeps only the seed and the choices, and each request replays the game from them.

use ladderchain::{Board, Budget, Error, Event, Face, Game, Play, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::files::Setting;

const NAMES: [&str; 4] = ["Red", "Blue", "Green", "Purple"];
const MOST_GAMES: usize = 10_000;

#[derive(Deserialize)]
pub struct Match {
    setting: Setting,
    pieces: usize,
    seed: u64,
    games: usize,
    /// The winner of each earlier game, if it had one.
    winners: Vec<Option<usize>>,
    /// The choice at each roll of the current game. `None` follows the optimal policy.
    choices: Vec<Option<usize>>,
}

/// A game in progress, in which the first player to reach the goal wins.
#[derive(Clone)]
pub struct Table {
    pub play: Play,
    pub winner: Option<usize>,
}

impl Table {
    pub fn is_over(&self) -> bool {
        self.winner.is_some() || self.play.outcome().is_some()
    }

    pub fn names(&self) -> &'static [&'static str] {
        &NAMES[..self.play.squares().len()]
    }

    /// Makes the roll that `act` makes, and notes whether it wins.
    pub fn advance(
        &mut self,
        act: impl FnOnce(&mut Play) -> Result<Vec<Event>>,
    ) -> Result<Vec<Event>> {
        let seat = self.play.seat();
        let events = act(&mut self.play)?;
        self.winner = events.contains(&Event::Win { seat }).then_some(seat);
        Ok(events)
    }

    fn roll(&mut self, choice: Option<usize>) -> Result<Vec<Event>> {
        self.advance(|play| play.roll_with(choice.unwrap_or_else(|| play.best_choice())))
    }

    fn standing(&self) -> String {
        let next = NAMES[self.play.seat()];
        match self.winner {
            Some(winner) => format!("{} wins!", NAMES[winner]),
            None if self.is_over() => "Nobody reaches the goal.".into(),
            None if self.play.rolls_again() => format!("{next} rolls again."),
            None => format!("It is {next}’s turn."),
        }
    }
}

impl Match {
    pub fn game(&self, budget: &Budget) -> Result<Game> {
        self.setting.game(budget)
    }

    fn begin(&self, game: &Game, number: usize) -> Result<Table> {
        let simulation = game.simulation().players(self.pieces.min(NAMES.len())).seed(self.seed);
        Ok(Table { play: simulation.play(number as u64)?, winner: None })
    }

    /// The current game after its rolls, with the events of each roll.
    pub fn replay(&self, game: &Game) -> Result<(Table, Vec<Vec<Event>>)> {
        let mut table = self.begin(game, self.winners.len())?;
        let mut rolls = Vec::new();
        for &choice in &self.choices {
            if !table.is_over() {
                rolls.push(table.roll(choice)?);
            }
        }
        Ok((table, rolls))
    }

    pub fn position(&self, budget: &Budget) -> Result<Value> {
        let game = self.game(budget)?;
        let (table, rolls) = self.replay(&game)?;
        let last = rolls.last().map_or(&[][..], Vec::as_slice);
        let log: Vec<String> = rolls.iter().map(|events| in_words(&game, events)).collect();
        Ok(json!({
            "names": table.names(),
            "squares": table.play.squares(),
            "player": table.play.seat(),
            "choices": table.play.choices(),
            "log": log,
            "face": rolled(last).map(shown),
            "stops": stops(game.board(), last),
            "standing": table.standing(),
            "is_over": table.is_over(),
            "winner": table.winner,
            "result": self.result(&table),
            "score": self.score(&table),
        }))
    }

    /// Plays every remaining roll of the match, with the optimal policy wherever there is a choice.
    pub fn finish(mut self, budget: &Budget) -> Result<Value> {
        /// The most rolls that the page keeps for one game.
        const MOST_ROLLS: usize = 100_000;
        if self.games > MOST_GAMES {
            return Err(Error::Misuse("a match can have at most 10,000 games"));
        }
        let game = self.game(budget)?;
        let (mut table, _) = self.replay(&game)?;
        loop {
            while !table.is_over() {
                if self.choices.len() >= MOST_ROLLS {
                    return Err(Error::Misuse("a game was still not over after 100,000 rolls"));
                }
                table.roll(None)?;
                self.choices.push(None);
            }
            if self.winners.len() + 1 >= self.games {
                return Ok(json!({ "winners": self.winners, "choices": self.choices }));
            }
            self.winners.push(table.winner);
            self.choices.clear();
            table = self.begin(&game, self.winners.len())?;
        }
    }

    /// The number of games that each player has won.
    fn wins(&self, table: &Table) -> Vec<usize> {
        let winners = self.winners.iter().chain([&table.winner]);
        let wins_of = |player| winners.clone().filter(|&&winner| winner == Some(player)).count();
        (0..table.names().len()).map(wins_of).collect()
    }

    /// The result of a match of several games in words, and its winner. It is `None` until the match is over.
    fn verdict(&self, table: &Table) -> Option<(String, Option<usize>)> {
        if self.games <= 1 || self.winners.len() + 1 < self.games || !table.is_over() {
            return None;
        }
        let wins = self.wins(table);
        let most = wins.iter().max();
        let leaders: Vec<usize> =
            (0..wins.len()).filter(|&player| Some(&wins[player]) == most).collect();
        Some(match leaders[..] {
            [leader] => (format!("{} wins the match", NAMES[leader]), Some(leader)),
            _ => ("The match is drawn".into(), None),
        })
    }

    fn result(&self, table: &Table) -> Option<Value> {
        let (text, player) = self.verdict(table).unwrap_or((table.standing(), table.winner));
        table.is_over().then(|| json!({ "text": text, "player": player }))
    }

    fn score(&self, table: &Table) -> String {
        if self.games <= 1 {
            return String::new();
        }
        let stage = match self.verdict(table) {
            Some((verdict, _)) => verdict,
            None => format!("Game {} of {}", self.winners.len() + 1, self.games),
        };
        let score = |(name, wins)| format!("{name} {wins}");
        let scores: Vec<String> = NAMES.iter().zip(self.wins(table)).map(score).collect();
        format!("{stage}: {}.", scores.join(", "))
    }
}

/// The player who made a roll, and the face that came up.
fn rolled(events: &[Event]) -> Option<(usize, Face)> {
    match *events.first()? {
        Event::Roll { seat, face } => Some((seat, face)),
        _ => None,
    }
}

fn shown((player, face): (usize, Face)) -> Value {
    let (text, colour) = match face {
        Face::Next(1, colour) => (colour.to_string(), Some(colour.to_string())),
        Face::Next(count, colour) => (format!("{count} × {colour}"), Some(colour.to_string())),
        _ => (face.number().map_or(face.to_string(), |number| number.to_string()), None),
    };
    json!({ "player": player, "text": text, "colour": colour })
}

/// A roll as a sentence, with the reason if a square held the piece.
fn in_words(game: &Game, events: &[Event]) -> String {
    let Some((player, face)) = rolled(events) else { return String::new() };
    let mut line = NAMES[player].to_owned() + &Event::in_words(events, &NAMES);
    if !line.ends_with('!') {
        line.push('.');
    }
    if let Some(&Event::Stay { square }) = events.get(1) {
        let entry = (game.board().start(), game.rules().enter_on());
        let is_holding = |&(held, faces): &(u32, &[Face])| {
            held == square && !faces.is_empty() && !faces.contains(&face)
        };
        if let Some((_, faces)) = game.board().holds().chain([entry]).find(is_holding) {
            let faces: Vec<String> = faces.iter().map(|face| format!("“{face}”")).collect();
            line += &format!(" A piece leaves square {square} only with {}.", faces.join(" or "));
        }
    }
    line
}

/// One stage in the movement of a piece. A piece walks square by square, and slides along a jump.
#[derive(Serialize)]
struct Stop {
    player: usize,
    square: u32,
    is_slide: bool,
}

fn stops(board: &Board, events: &[Event]) -> Vec<Stop> {
    /// A longer move is shown as a slide.
    const LONGEST_WALK: u32 = 14;
    let Some((player, _)) = rolled(events) else { return Vec::new() };
    let slide = |player, square| vec![Stop { player, square, is_slide: true }];
    let walk = |from: u32, to: u32| {
        let distance = from.abs_diff(to);
        if distance > LONGEST_WALK {
            return slide(player, to);
        }
        let squares = (1..=distance).map(|step| if from < to { from + step } else { from - step });
        squares.map(|square| Stop { player, square, is_slide: false }).collect()
    };
    let stops_of = |event: &Event| match *event {
        Event::Move { from, to } => walk(from, to),
        Event::Bounce { to } => walk(board.last(), to),
        Event::Jump { to, .. } | Event::Streak { square: to, .. } => slide(player, to),
        Event::Meet { seat, to, .. } => slide(seat, to),
        _ => Vec::new(),
    };
    events.iter().flat_map(stops_of).collect()
}
