//! Builds the joint chain of all pieces, for games in which players can move each other's pieces.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::game::{Mechanics, Turn};
use crate::model::{JointChain, Meeting, Move, Next, Track};
use crate::sorting::Arrange;

/// The joint chain of `pieces`, which are listed in playing order.
pub(super) fn chain(game: &Mechanics, pieces: &[Turn], meter: &Meter) -> Result<JointChain> {
    let (track, places) = track(game, pieces, meter)?;
    JointChain::new(track.into(), places)
}

/// Builds the [`Track`] of every state that is reachable from `roots`. Also returns the index of each root in it.
pub(super) fn track(
    game: &Mechanics,
    roots: &[Turn],
    meter: &Meter,
) -> Result<(Track, Vec<usize>)> {
    let points = points(game, roots, meter)?;
    let numbers: HashMap<Turn, usize> = points.iter().copied().zip(0..).collect();

    let places = &points[..points.partition_point(|turn| turn.counted_rolls() == 0)];
    let first_place = |square: u32| {
        let first = places.partition_point(|place| place.square < square);
        places.get(first).filter(|place| place.square == square).map(|_| first)
    };

    let moves_from = |&turn: &Turn| {
        let mut weights: BTreeMap<(Next, Option<Meeting>), UBig> = BTreeMap::new();
        for (face, weight) in game.throws(turn) {
            let roll = game.roll(turn, *face);
            let next = match (roll.wins, roll.again) {
                (true, _) => Next::Wins,
                (_, true) => Next::Rolls(numbers[&roll.next]),
                _ => Next::Rests(numbers[&roll.next]),
            };
            let met = first_place(roll.next.square).zip(game.displaced(turn, &roll));
            let meeting = met.map(|(place, piece)| Meeting { place, sends_to: numbers[&piece] });
            *weights.entry((next, meeting)).or_default() += weight;
        }
        weights
            .into_iter()
            .map(|((next, meeting), weight)| Move { next, meeting, weight })
            .collect()
    };

    let mut order: Vec<usize> = (0..points.len()).collect();
    order.arrange_by_key(|&point| (points[point].square, Reverse(points[point].to_miss)));

    let track = Track {
        order,
        first_places: places.iter().filter_map(|place| first_place(place.square)).collect(),
        moves: points.iter().map(moves_from).collect(),
        total: game.total().clone(),
    };
    Ok((track, roots.iter().map(|root| numbers[root]).collect()))
}

/// Every turn state that a piece can reach from `roots`, by its own rolls or by being displaced.
///
/// The states in which a turn can begin come first, and most rolls that earn another lead to a later state.
pub(super) fn points(game: &Mechanics, roots: &[Turn], meter: &Meter) -> Result<Vec<Turn>> {
    let mut seen = HashSet::new();
    let mut unexplored = roots.to_vec();
    while let Some(turn) = unexplored.pop() {
        if !seen.insert(turn) {
            continue;
        }
        let throws = game.throws(turn);
        meter.spend(Work::CALL * 4 * throws.len())?;
        meter.reserve(integer_bytes(4 * throws.len(), game.total().bit_len()))?;
        for roll in throws.iter().map(|&(face, _)| game.roll(turn, face)).filter(|roll| !roll.wins)
        {
            unexplored.push(roll.next);
            unexplored.extend(game.displaced(turn, &roll));
        }
    }
    let mut points: Vec<Turn> = seen.into_iter().collect();
    points.arrange_by_key(|&turn| (turn.counted_rolls(), turn));
    Ok(points)
}
