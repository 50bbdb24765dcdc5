//! One sweep forward: the mass of a stage is shared among the mover's rolls, with nothing rounded.
//!
//! Each state keeps the remainder of its division. A move is first made for a whole row of a tile
//! as if it met nobody, and is then put right for the few layouts in which it does.

use multiversion::multiversion;

use super::tiles::{Occupants, Tile, WIDTH, WordTrack, add_multiple, map_each};
use crate::error::Result;
use crate::model::Next;

/// Mass for other tiles, each amount with its index.
struct Strays {
    rolling: Vec<(usize, i64)>,
    ended: Vec<(usize, i64)>,
}

/// Adds the mass of turns that end to `ended`, at `layout * places + place`, and returns the mass
/// that wins from each layout. A layout has so many `others`.
pub(super) fn sweep(
    track: &WordTrack,
    others: u32,
    stage: &mut [i64],
    ended: &mut [i64],
) -> Result<Vec<i64>> {
    let layouts = stage.len() / track.points();
    let mut won = vec![0; layouts];
    let tiles = Tile::all_of(stage, track.points());
    let parts =
        tiles.into_iter().zip(ended.chunks_mut(WIDTH * track.places())).zip(won.chunks_mut(WIDTH));
    let strays = map_each(parts, |((tile, ended), won)| {
        let occupants = Occupants::of(track, tile, others);
        push_tile(track, tile, &occupants, layouts, ended, won)
    })?;
    for strays in strays {
        for (index, amount) in strays.rolling {
            stage[index] += amount;
        }
        for (index, amount) in strays.ended {
            ended[index] += amount;
        }
    }
    Ok(won)
}

#[multiversion(targets("x86_64+avx2"))]
fn push_tile(
    track: &WordTrack,
    tile: &mut Tile,
    occupants: &Occupants,
    layouts: usize,
    ended: &mut [i64],
    won: &mut [i64],
) -> Strays {
    const CACHE_LINE: usize = 8;
    let places = track.places();
    let width = tile.width();
    // Rows a power of two apart would compete for the same lines of the cache.
    let pitch = width.next_multiple_of(CACHE_LINE) | CACHE_LINE;
    let mut resting = vec![0; places * pitch];
    let mut strays = Strays {
        rolling: Vec::new(),
        ended: Vec::with_capacity(occupants.count() * track.moves[0].len()),
    };
    let divisor = track.divisor;
    let shares = &mut [0; WIDTH][..width];
    for (point, moves) in track.moves.iter().enumerate() {
        for (share, mass) in shares.iter_mut().zip(tile.rows[point].iter_mut()) {
            *share = divisor.quotient(*mass);
            *mass -= *share * divisor.total();
        }
        for step in moves {
            let row = match step.next {
                Next::Rolls(point) => &mut *tile.rows[point],
                Next::Rests(place) => &mut resting[place * pitch..][..width],
                Next::Wins => &mut *won,
            };
            add_multiple(row, step.weight, shares);

            let Some(meeting) = step.meeting else { continue };
            for occupant in occupants.met_by(meeting) {
                let amount = step.weight * shares[occupant.column];
                row[occupant.column] -= amount;
                let layout = occupant.layout_after(meeting);
                match step.next {
                    Next::Rolls(point) => strays.rolling.push((point * layouts + layout, amount)),
                    Next::Rests(place) => strays.ended.push((layout * places + place, amount)),
                    Next::Wins => unreachable!("nobody is met on the goal"),
                }
            }
        }
    }
    for (column, ended) in ended.chunks_mut(places).take(width).enumerate() {
        for (sum, row) in ended.iter_mut().zip(resting.chunks_exact(pitch)) {
            *sum += row[column];
        }
    }
    strays
}
