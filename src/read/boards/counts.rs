//! Numbers in a board's text that give the count of the pairs below them.

use super::listing::ListedJump;
use crate::error::Result;
use crate::read::text::unreadable;

/// A number on a line of its own, which must equal the number of pairs below it.
pub struct Count {
    pub pairs: u32,
    pub line: usize,
    pub jumps_before: usize,
}

impl Count {
    /// Checks that the count equals the number of jumps read since it. `jumps` holds all jumps up to the next count.
    pub fn check(&self, jumps: &[ListedJump]) -> Result<()> {
        let below = jumps.len() - self.jumps_before;
        if below == self.pairs as usize {
            return Ok(());
        }
        let fault = unreadable!(
            "{0} has no partner, and does not count the {below} pairs below it; write a jump like 21 -> 3, or the goal like `goal {0}`",
            self.pairs
        );
        Err(fault.on_line(self.line))
    }
}

/// Returns an error if the first pair could describe the jumps below it instead of being a jump. It could be the goal
/// and the number of jumps, or the numbers of snakes and of ladders.
pub fn refuse_two_counts(jumps: &[ListedJump], line: usize) -> Result<()> {
    let [first, below @ ..] = jumps else { return Ok(()) };
    let is_within = below.iter().all(|jump| jump.from.max(jump.to) <= first.from);
    if is_within && below.len() >= 2 && below.len() == first.to as usize {
        let fault = unreadable!(
            "`{0} {1}` could be a jump, or the goal and a count; write {0} -> {1} for a jump, or else `goal {0}`",
            first.from,
            first.to
        );
        return Err(fault.on_line(line));
    }

    let [upper_count, lower_count] = [first.from, first.to].map(|count| count as usize);
    if below.len() != upper_count + lower_count {
        return Ok(());
    }
    let (upper, lower) = below.split_at(upper_count);
    let all_go =
        |jumps: &[ListedJump], up: bool| jumps.iter().all(|jump| (jump.from < jump.to) == up);
    if [true, false].into_iter().any(|up| all_go(upper, up) && all_go(lower, !up)) {
        let fault = unreadable!(
            "`{upper_count} {lower_count}` could be a jump, or count the snakes and ladders below; write {upper_count} -> {lower_count} for a jump, or put each count on a line above its own pairs"
        );
        return Err(fault.on_line(line));
    }
    Ok(())
}
