//! One forward sweep, which divides the mass of a stage among the rolls of the moving player without rounding.
//!
//! Each state keeps the remainder of its division. A move is first applied to a whole row of a tile as if it
//! met no other piece, and is then corrected for the few layouts in which it does meet one.

use multiversion::multiversion;

use super::tiles::{Occupants, Tile, WIDTH, WordTrack, add_multiple, map_each};
use crate::error::Result;
use crate::model::Next;

/// One of the `count` equal parts in which a stage is stored. Each part has all the rows and some of the layouts.
#[derive(Clone, Copy)]
pub(super) struct Slab {
    pub index: usize,
    pub count: usize,
}

impl Slab {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    fn of(self, masses: &mut [i64]) -> &mut [i64] {
        let size = masses.len() / self.count;
        &mut masses[self.index * size..][..size]
    }
}

/// The number of columns that are swept before their strays are added in, which keeps the strays in the cache.
const BATCH: usize = 32 * WIDTH;

/// Mass whose move has met a piece, and so belongs to another layout.
struct Stray {
    has_ended: bool,
    /// The index in the current stage or, if `has_ended` is true, in the stage that receives the turns that
    /// have ended.
    index: u32,
    amount: i64,
}

/// The dimensions of the arrays that a sweep works on.
#[derive(Clone, Copy)]
struct Shape {
    /// The number of columns in one slab.
    columns: usize,
    stage_slab: usize,
    ended_slab: usize,
    places: usize,
}

impl Shape {
    #[inline(always)]
    fn stray(self, next: Next, layout: usize, amount: i64) -> Stray {
        let slab = (layout as u32 / self.columns as u32) as usize;
        let column = layout - slab * self.columns;
        let index = match next {
            Next::Rolls(point) => slab * self.stage_slab + point * self.columns + column,
            Next::Rests(place) => slab * self.ended_slab + column * self.places + place,
            Next::Wins => unreachable!("nobody is met on the goal"),
        };
        Stray { has_ended: matches!(next, Next::Rests(_)), index: index as u32, amount }
    }
}

/// Sweeps one slab of `stage`, whose layouts have `others` pieces, and returns the mass that wins from each
/// column. The mass of a turn that ends goes to a slab of `ended`, at the index `column * places + place`.
pub(super) fn sweep(
    track: &WordTrack,
    others: u32,
    slab: Slab,
    stage: &mut [i64],
    ended: &mut [i64],
) -> Result<Vec<i64>> {
    let places = track.places();
    let stage_slab = stage.len() / slab.count;
    let columns = stage_slab / track.points();
    let shape = Shape { columns, stage_slab, ended_slab: ended.len() / slab.count, places };
    let mut won = vec![0; columns];
    for (first, won) in (0..).step_by(BATCH).zip(won.chunks_mut(BATCH)) {
        let tiles = Tile::all_of(slab.of(stage), track.points(), first..first + won.len());
        let ended_parts = slab.of(ended)[first * places..].chunks_mut(WIDTH * places);
        let parts = tiles.into_iter().zip(ended_parts).zip(won.chunks_mut(WIDTH));
        let strays = map_each(parts, |((tile, ended), won)| {
            tile.first_layout += slab.index * columns;
            let occupants = Occupants::of(track, tile.layouts(), others);
            push_tile(track, shape, tile, &occupants, ended, won)
        })?;
        for &Stray { has_ended, index, amount } in strays.iter().flatten() {
            let masses = if has_ended { &mut *ended } else { &mut *stage };
            masses[index as usize] += amount;
        }
    }
    Ok(won)
}

#[multiversion(targets("x86_64+avx2"))]
fn push_tile(
    track: &WordTrack,
    shape: Shape,
    tile: &mut Tile,
    occupants: &Occupants,
    ended: &mut [i64],
    won: &mut [i64],
) -> Vec<Stray> {
    const CACHE_LINE: usize = 8;
    let places = track.places();
    let width = tile.width();
    // Rows a power of two apart would compete for the same lines of the cache.
    let pitch = width.next_multiple_of(CACHE_LINE) | CACHE_LINE;
    let mut resting = vec![0; places * pitch];
    let mut strays = Vec::with_capacity(occupants.count() * track.moves[0].len());
    let shares = &mut [0; WIDTH][..width];
    let mut is_idle = true;
    for (point, moves) in track.moves.iter().enumerate() {
        track.divisor.take_shares(tile.rows[point], shares);
        if shares.iter().all(|&share| share == 0) {
            continue;
        }
        is_idle = false;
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
                strays.push(shape.stray(step.next, occupant.layout_after(meeting), amount));
            }
        }
    }
    if !is_idle {
        add_transposed(&mut ended[..width * places], &resting, pitch);
    }
    strays
}

/// Adds each of the `rows`, which are `pitch` apart, to a column of the `sums`.
#[inline(always)]
fn add_transposed(sums: &mut [i64], rows: &[i64], pitch: usize) {
    for (column, sums) in sums.chunks_mut(rows.len() / pitch).enumerate() {
        for (sum, row) in sums.iter_mut().zip(rows.chunks_exact(pitch)) {
            *sum += row[column];
        }
    }
}

/// Does the work of [`sweep`] for two players, and returns the mass that wins. The slab is then a single
/// column, in which the other piece is on the place `other`.
pub(super) fn sweep_column(
    track: &WordTrack,
    other: usize,
    stage: &mut [i64],
    ended: &mut [i64],
) -> i64 {
    let points = track.points();
    let places = track.places();
    let square = track.first_places[other];
    let mut won = 0;
    for (point, moves) in track.moves.iter().enumerate() {
        let share = track.divisor.take_share(&mut stage[other * points + point]);
        for step in moves {
            let amount = step.weight * share;
            let other = match step.meeting {
                Some(meeting) if meeting.place == square => meeting.sends_to,
                _ => other,
            };
            match step.next {
                Next::Rests(place) => ended[other * places + place] += amount,
                Next::Rolls(point) => stage[other * points + point] += amount,
                Next::Wins => won += amount,
            }
        }
    }
    won
}

/// Sweeps the row of one `point` in a whole `stage`. `occupants` must cover all layouts of the stage. The
/// mass of a turn that ends goes to the slab of `ended` for its final place, at the index of its layout.
/// Returns the total mass of the turns that end or win.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn sweep_row(
    track: &WordTrack,
    point: usize,
    occupants: &Occupants,
    stage: &mut [i64],
    ended: &mut [i64],
    won: &mut [i64],
) -> i64 {
    let layouts = won.len();
    let slab_size = ended.len() / track.places();
    let mut shares = vec![0; layouts];
    track.divisor.take_shares(&mut stage[point * layouts..][..layouts], &mut shares);
    let mut ending_weight = 0;
    for step in &track.moves[point] {
        let row = match step.next {
            Next::Rolls(point) => &mut stage[point * layouts..][..layouts],
            Next::Rests(place) => &mut ended[place * slab_size..][..layouts],
            Next::Wins => &mut *won,
        };
        add_multiple(row, step.weight, &shares);
        if !matches!(step.next, Next::Rolls(_)) {
            ending_weight += step.weight;
        }

        let Some(meeting) = step.meeting else { continue };
        for occupant in occupants.met_by(meeting) {
            let amount = step.weight * shares[occupant.column];
            row[occupant.column] -= amount;
            row[occupant.layout_after(meeting)] += amount;
        }
    }
    ending_weight * shares.iter().sum::<i64>()
}
