//! Sorting for lists whose speed does not matter.
//!
//! The standard library compiles a whole sorting algorithm for each type of item and each comparison, which slows the
//! crate's build. These methods all share one copy of it, at the price of an indirect call for each comparison.

use std::cmp::Ordering;

/// Stable sorts, which otherwise behave like `sort_by` and `sort_by_cached_key`.
pub(crate) trait Arrange<T> {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn arrange_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let order = sorted_indices(self.len(), &|a, b| compare(&self[a], &self[b]));
        permute(order, &mut |a, b| self.swap(a, b));
    }

    fn arrange_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let mut keys = Vec::with_capacity(self.len());
        for item in self.iter() {
            keys.push(key(item));
        }
        let order = sorted_indices(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
        permute(order, &mut |a, b| self.swap(a, b));
    }
}

fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..count).collect();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

/// Moves the item at `sources[place]` to each `place`, one cycle of the permutation at a time.
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for first in 0..sources.len() {
        let mut place = first;
        while sources[place] != first {
            let source = std::mem::replace(&mut sources[place], place);
            swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_list_is_arranged_as_a_stable_sort_arranges_it() {
        const KEYS: usize = 4;
        const LENGTH: u32 = 6;
        for code in 0..KEYS.pow(LENGTH) {
            let list: Vec<(usize, u32)> =
                (0..LENGTH).map(|place| (code / KEYS.pow(place) % KEYS, place)).collect();
            let mut expected = list.clone();
            expected.sort_by_key(|item| item.0);
            let mut by_key = list.clone();
            by_key.arrange_by_key(|item| item.0);
            assert_eq!(by_key, expected);
            let mut by_comparison = list;
            by_comparison.arrange_by(|a, b| a.0.cmp(&b.0));
            assert_eq!(by_comparison, expected);
        }
    }
}
