//! A stage cut into *tiles* of neighbouring columns, each small enough for a core's cache.

use std::ops::Range;
use std::sync::Mutex;

use crate::budget::Work;
use crate::error::Result;
use crate::model::{JointChain, Meeting, Move, Next, Track};
use crate::threads::{lock, try_map};

/// The number of columns in a tile.
pub(super) const WIDTH: usize = 256;
/// The number of states that a thread takes at a time in a simple loop over a stage.
pub(super) const RUN: usize = 1 << 16;
/// The precision of a divisor's reciprocal, in bits.
const RECIPROCAL_BITS: u32 = 30;

/// The work of one sweep over `states` states.
pub(super) fn sweep_work(chain: &JointChain, states: usize) -> Work {
    const SETUP: Work = Work(2_000);
    // Vector instructions process about three moves at a time.
    SETUP + Work::words(states) * (10 + chain.track.most_moves()) * 3 / 10
}

/// A track whose weights are machine words.
#[derive(Debug)]
pub struct WordTrack {
    pub(super) first_places: Vec<usize>,
    pub(super) moves: Vec<Vec<WordMove>>,
    pub(super) divisor: Divisor,
}

#[derive(Debug)]
pub(super) struct WordMove {
    pub next: Next,
    pub meeting: Option<Meeting>,
    pub weight: i64,
}

/// The total of the weights, prepared so that vector instructions can divide by it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Divisor {
    total: u32,
    /// `2^(RECIPROCAL_BITS + shift) / total`, rounded down.
    reciprocal: i32,
    shift: u32,
}

impl Divisor {
    fn new(total: u32) -> Self {
        let shift = total.ilog2();
        Self {
            total,
            reciprocal: ((1_u64 << (RECIPROCAL_BITS + shift)) / u64::from(total)) as i32,
            shift,
        }
    }

    /// Takes `total` equal shares out of `mass`, leaves the remainder in `mass`, and returns the size of one share.
    #[inline(always)]
    pub fn take_share(self, mass: &mut i64) -> i64 {
        let share = self.quotient(*mass);
        *mass -= share * self.total();
        share
    }

    #[inline(always)]
    pub fn take_shares(self, masses: &mut [i64], shares: &mut [i64]) {
        for (share, mass) in shares.iter_mut().zip(masses) {
            *share = self.take_share(mass);
        }
    }

    #[inline(always)]
    pub fn total(self) -> i64 {
        self.total.into()
    }

    /// An approximation to `value / total`. Its magnitude is first reduced by a relative error of at most
    /// `2^-29`, and it is then rounded down.
    #[inline(always)]
    pub fn quotient(self, value: i64) -> i64 {
        let high = i64::from((value >> u32::BITS) as i32) * i64::from(self.reciprocal);
        let low = u64::from(value as u32) * u64::from(self.reciprocal as u32);
        ((high << (u32::BITS - RECIPROCAL_BITS)) + (low >> RECIPROCAL_BITS) as i64) >> self.shift
    }
}

impl WordTrack {
    /// Converts the chain's track to machine words. Returns `None` if the total is too large, or if the
    /// remainders of all states, each as large as the total, would take up too much of a word.
    pub fn of(chain: &JointChain) -> Option<Self> {
        const MOST_TOTAL: i64 = 1 << 30;
        const MOST_IN_REMAINDERS: i64 = 1 << 46;
        let Track { first_places, moves, total, .. } = &*chain.track;
        let total = i64::try_from(total).ok().filter(|&total| total <= MOST_TOTAL)?;
        if total * chain.states() as i64 > MOST_IN_REMAINDERS {
            return None;
        }
        let in_words = |moves: &Vec<Move>| {
            let weight = |weight| i64::try_from(weight).expect("no weight exceeds the total");
            moves
                .iter()
                .map(|step| WordMove {
                    next: step.next,
                    meeting: step.meeting,
                    weight: weight(&step.weight),
                })
                .collect()
        };
        Some(Self {
            first_places: first_places.clone(),
            moves: moves.iter().map(in_words).collect(),
            divisor: Divisor::new(total as u32),
        })
    }

    pub(super) fn places(&self) -> usize {
        self.first_places.len()
    }

    pub(super) fn points(&self) -> usize {
        self.moves.len()
    }
}

pub(super) struct Tile<'a> {
    pub first_layout: usize,
    /// For each point, the part of its row that lies in the tile.
    pub rows: Vec<&'a mut [i64]>,
}

impl<'a> Tile<'a> {
    /// Cuts the given `columns` of a stage into tiles.
    pub fn all_of(stage: &'a mut [i64], points: usize, columns: Range<usize>) -> Vec<Self> {
        let layouts = stage.len() / points;
        let empty = |first_layout: usize| Self { first_layout, rows: Vec::with_capacity(points) };
        let mut tiles: Vec<Self> = columns.clone().step_by(WIDTH).map(empty).collect();
        for row in stage.chunks_mut(layouts) {
            for (tile, part) in tiles.iter_mut().zip(row[columns.clone()].chunks_mut(WIDTH)) {
                tile.rows.push(part);
            }
        }
        tiles
    }

    pub fn width(&self) -> usize {
        self.rows[0].len()
    }

    pub fn layouts(&self) -> Range<usize> {
        self.first_layout..self.first_layout + self.width()
    }
}

/// Applies `work` to each item and collects the results. All threads are used if there are many items.
pub(super) fn map_each<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(&mut T) -> U + Sync,
) -> Result<Vec<U>> {
    const WORTH_SHARING: usize = 8;
    let items: Vec<Mutex<T>> = items.into_iter().map(Mutex::new).collect();
    try_map(&items, items.len() >= WORTH_SHARING, |item| Ok(work(&mut lock(item))))
}

/// An index over a range of layouts: for each square, the layouts that have a piece on that square.
pub(super) struct Occupants {
    /// The occupants, grouped by square. Each group is filed under the first place on its square.
    list: Vec<Occupant>,
    /// For each place, the index in `list` at which its group begins.
    starts: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Occupant {
    pub column: usize,
    /// `rest` is the layout with the digit 0 for each piece on the square. `stride` is the sum of the place
    /// values of those digits.
    rest: usize,
    stride: usize,
}

impl Occupant {
    pub fn layout_after(&self, meeting: Meeting) -> usize {
        self.rest + meeting.sends_to * self.stride
    }
}

impl Occupants {
    /// Builds the index for the given `layouts`, each of which has `pieces` pieces.
    pub fn of(track: &WordTrack, layouts: Range<usize>, pieces: u32) -> Self {
        let places = track.places();
        let mut found: Vec<(usize, Occupant)> = Vec::with_capacity(layouts.len() * pieces as usize);
        for (column, layout) in layouts.enumerate() {
            let own = found.len();
            for stride in (0..pieces).map(|digit| places.pow(digit)) {
                let place = (layout as u32 / stride as u32 % places as u32) as usize;
                let key = track.first_places[place];
                let index =
                    (own..found.len()).find(|&index| found[index].0 == key).unwrap_or_else(|| {
                        found.push((key, Occupant { column, rest: layout, stride: 0 }));
                        found.len() - 1
                    });
                found[index].1.rest -= place * stride;
                found[index].1.stride += stride;
            }
        }

        // A counting sort. Each entry of `starts` first marks the end of its group, and is counted down to
        // its beginning.
        let mut starts = vec![0; places + 1];
        for &(key, _) in &found {
            starts[key] += 1;
        }
        for place in 0..places {
            starts[place + 1] += starts[place];
        }
        let mut list = vec![Occupant::default(); found.len()];
        for (key, occupant) in found {
            starts[key] -= 1;
            list[starts[key]] = occupant;
        }
        Self { list, starts }
    }

    pub fn count(&self) -> usize {
        self.list.len()
    }

    #[inline(always)]
    pub fn met_by(&self, meeting: Meeting) -> &[Occupant] {
        &self.list[self.starts[meeting.place]..self.starts[meeting.place + 1]]
    }
}

/// Adds `weight` times each of `values` to the corresponding entry of `sums`.
#[inline(always)]
pub(super) fn add_multiple(sums: &mut [i64], weight: i64, values: &[i64]) {
    if weight == 1 {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
    } else {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
    }
}
