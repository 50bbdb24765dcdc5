//! Each player's probability of winning from a position in a game.

use ladderchain::{Budget, Error, ErrorKind, Figure, Game, Result};
use serde_json::{Value, json};

use crate::play::{Match, Table};

/// The most rolls to try in working through the rest of a turn.
const MOST_THROWS: usize = 400;
const TOO_COSTLY: Error =
    Error::Misuse("the probabilities of this game would take too long to compute here");

pub fn odds(current: &Match, budget: &Budget) -> Result<Value> {
    let game = current.game(budget)?;
    let (table, _) = current.replay(&game)?;
    match described(&game, &table) {
        Err(error) if error.kind() == ErrorKind::TooCostly => Err(TOO_COSTLY),
        Err(Error::NoStrategy { .. }) => {
            Err(Error::Misuse("whatever the players choose, a piece may never reach the goal"))
        }
        odds => odds,
    }
}

fn described(game: &Game, table: &Table) -> Result<Value> {
    let wins = wins(game, table, &mut 0)?;
    let mut shares = Vec::new();
    let mut percents = Vec::new();
    for (name, win) in table.names().iter().zip(&wins) {
        shares.push(win.decimal(3)?);
        percents.push(format!("{name} {}", win.percent_in_words(1)?));
    }
    let mut words = format!("The probability of winning is {}.", percents.join(", "));
    if let Err(Error::MayNeverEnd { .. }) = game.length().and_then(|length| length.mean()) {
        let nobody = (1 - wins.into_iter().sum::<Figure>()).percent_in_words(1)?;
        words += &format!(
            " This board has squares from which no rolls lead to the goal, and the probability that nobody wins is {nobody}."
        );
    }
    Ok(json!({ "shares": shares, "words": words }))
}

/// The probability that each player wins. `throws` counts the rolls that have been tried.
fn wins(game: &Game, table: &Table, throws: &mut usize) -> Result<Vec<Figure>> {
    let Table { play, winner } = table;
    let players = 0..table.names().len();
    if winner.is_some() {
        return Ok(players.map(|player| u32::from(*winner == Some(player)).into()).collect());
    }
    // Without a limit on the rolls in a turn, the middle of a turn is the same position as its beginning.
    if !play.rolls_again() || game.rules().streak().is_none() {
        // A player who has already moved in this round is modelled as having one more turn to miss.
        let mut pieces: Vec<(u32, u32)> =
            play.squares().into_iter().zip(play.turns_to_miss()).collect();
        for (_, to_miss) in &mut pieces[..play.seat()] {
            *to_miss += 1;
        }
        return Ok(game.race_from(&pieces)?.wins());
    }
    let mut total: Vec<Figure> = players.map(|_| 0.into()).collect();
    for (face, probability) in game.rules().die().chances() {
        *throws += 1;
        if *throws > MOST_THROWS || game.rules().has_choices() {
            return Err(TOO_COSTLY);
        }
        if probability == 0.into() {
            continue;
        }
        let mut next = table.clone();
        next.advance(|play| play.throw(face))?;
        for (sum, win) in total.iter_mut().zip(wins(game, &next, throws)?) {
            *sum = &*sum + win * probability.clone();
        }
    }
    Ok(total)
}
