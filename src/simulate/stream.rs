//! The random stream, which maps a seed, a game's number and a player's index to that player's rolls.
//!
//! Every constant and step here is specified in `docs/simulation.md`, and must not change between releases.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::game::{Face, Throws};

const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
const SEAT: u64 = 0xd1b5_4a32_d192_ed03;
const DRAW: u64 = 0x8cb9_2ba7_2f3d_8dd7;

/// The output function of SplitMix64 (Steele, Lea and Flood, with Stafford's constants).
#[inline(always)]
fn mix(z: u64) -> u64 {
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

#[inline(always)]
pub(crate) fn game_key(seed: u64, game: u64) -> u64 {
    mix(mix(seed.wrapping_add(STEP)).wrapping_add(game.wrapping_mul(STEP)))
}

/// The random word with the number `draw`, for one block of one player's rolls.
#[inline(always)]
pub(super) fn word(key: u64, seat: usize, block: u64, draw: u64) -> u64 {
    let offset = block
        .wrapping_mul(STEP)
        .wrapping_add((seat as u64).wrapping_mul(SEAT))
        .wrapping_add(draw.wrapping_mul(DRAW));
    mix(key.wrapping_add(offset))
}

/// Advances a key by one block: block `b` of the result is block `b + 1` of `key`.
#[inline(always)]
pub(super) fn past_block(key: u64) -> u64 {
    key.wrapping_add(STEP)
}

/// Treats `word` as a fraction in `[0, 1)`, and removes and returns its leading digit in `base`.
#[inline(always)]
fn next_digit(word: &mut u64, base: u64) -> u64 {
    let wide = u128::from(*word) * u128::from(base);
    *word = wide as u64;
    (wide >> 64) as u64
}

/// How one random word is cut into a *block* of rolls. Each roll is a digit in `base`, the die's common denominator.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blocks {
    pub base: u64,
    /// The number of rolls in a block.
    pub rolls: u32,
    /// `base^rolls`.
    span: u64,
    /// A word is unbiased if what is left after its last digit is at least this (Lemire's test).
    least_rest: u64,
}

impl Blocks {
    const MOST_BITS: u32 = 55;

    /// The blocks for a die whose weights sum to `total`, or `None` if even one roll does not fit in a block.
    pub fn of(total: &UBig) -> Option<Self> {
        let base = u64::try_from(total).ok()?;
        let fits =
            |&rolls: &u32| base.checked_pow(rolls).is_some_and(|span| span <= 1 << Self::MOST_BITS);
        let rolls = (1..=Self::MOST_BITS).take_while(fits).last()?;
        let span = base.pow(rolls);
        Some(Self { base, rolls, span, least_rest: span.wrapping_neg() % span })
    }

    #[inline(always)]
    pub fn is_fair(self, word: u64) -> bool {
        word.wrapping_mul(self.span) >= self.least_rest
    }

    /// The next digit of a player's stream.
    #[inline(always)]
    pub fn digit(self, key: u64, seat: usize, cursor: &mut Cursor) -> u64 {
        if cursor.rolls_left == 0 {
            let block = cursor.next_block;
            *cursor = Cursor {
                next_block: block + 1,
                word: self.fair_word(key, seat, block),
                rolls_left: self.rolls,
            };
        }
        cursor.rolls_left -= 1;
        next_digit(&mut cursor.word, self.base)
    }

    /// The block's first unbiased word.
    pub fn fair_word(self, key: u64, seat: usize, block: u64) -> u64 {
        let mut draws = (0..).map(|draw| word(key, seat, block, draw));
        draws.find(|&word| self.is_fair(word)).expect("the draws never end")
    }
}

/// Samples a die by inverting its cumulative distribution at a uniform digit. The lowest face gets the lowest digits.
#[derive(Clone, Debug)]
pub(super) struct Sampler {
    /// The faces in order, each with its cumulative weight.
    faces: Vec<(UBig, Face)>,
    /// How words are cut into rolls, or `None` if the die's total weight is too large for a block.
    blocks: Option<Blocks>,
}

/// One player's position in the random stream.
#[derive(Clone, Debug, Default)]
pub(super) struct Cursor {
    next_block: u64,
    word: u64,
    rolls_left: u32,
}

impl Sampler {
    pub fn of(throws: &Throws) -> Self {
        let mut held = UBig::ZERO;
        let face = |(face, weight): &(Face, UBig)| {
            held += weight;
            (held.clone(), *face)
        };
        let faces = throws.iter().map(face).collect();
        Self { faces, blocks: Blocks::of(&held) }
    }

    pub fn face(&self, digit: &UBig) -> Face {
        let holder = self.faces.partition_point(|(held, _)| held <= digit);
        let (_, face) = self.faces[holder];
        face
    }

    pub fn roll(&self, key: u64, seat: usize, cursor: &mut Cursor) -> Face {
        if let Some(blocks) = self.blocks {
            return self.face(&blocks.digit(key, seat, cursor).into());
        }
        cursor.next_block += 1;
        self.face(&self.wide_digit(key, seat, cursor.next_block - 1))
    }

    fn wide_digit(&self, key: u64, seat: usize, block: u64) -> UBig {
        let (total, _) = &self.faces[self.faces.len() - 1];
        uniform_below(total, key, seat, block)
    }
}

/// Draws a uniform integer below `total` by rejection sampling. Each attempt concatenates random words, most
/// significant first, and keeps as many of the top bits as `total` has.
pub(crate) fn uniform_below(total: &UBig, key: u64, seat: usize, block: u64) -> UBig {
    let words = total.bit_len().div_ceil(64);
    let spare_bits = 64 * words - total.bit_len();
    let mut draws = (0..).map(|draw| word(key, seat, block, draw));
    loop {
        let mut digit = UBig::ZERO;
        for word in draws.by_ref().take(words) {
            digit = (digit << 64) + word;
        }
        digit >>= spare_bits;
        if &digit < total {
            return digit;
        }
    }
}
