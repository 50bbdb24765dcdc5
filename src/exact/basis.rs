//! The Chinese remainder theorem, on a product tree.

use dashu_int::UBig;

use super::field::modular_inverse;

/// Primes in a leaf of the tree: four fit two words, with room for a sum.
const LEAF: usize = 4;

/// Some distinct primes, at least one, whose product is `M`.
pub(super) struct Basis<'a> {
    primes: &'a [u32],
    /// Level by level, products of ever more primes; the last level holds `M`.
    tree: Vec<Vec<UBig>>,
    /// The inverse of `M / prime` modulo each prime.
    weights: Vec<u64>,
}

impl<'a> Basis<'a> {
    pub fn new(primes: &'a [u32]) -> Self {
        let leaf = |leaf: &[u32]| leaf.iter().copied().map(u128::from).product::<u128>().into();
        let above = |level: &Vec<UBig>| {
            (level.len() > 1).then(|| level.chunks(2).map(|pair| pair.iter().product()).collect())
        };
        let tree = std::iter::successors(Some(primes.chunks(LEAF).map(leaf).collect()), above);
        let basis = Self { primes, tree: tree.collect(), weights: Vec::new() };

        // Modulo one prime, only its own term of the sum of all `M / prime` is left.
        let mut rests = vec![basis.weighted_sum(|_| 1)];
        for level in basis.tree.iter().rev().skip(1) {
            rests = level.iter().enumerate().map(|(i, product)| &rests[i / 2] % product).collect();
        }
        let weight = |(i, &prime): (usize, &u32)| {
            modular_inverse((&rests[i / LEAF] % prime).into(), prime.into()).unwrap_or_default()
        };
        Self { weights: primes.iter().enumerate().map(weight).collect(), ..basis }
    }

    pub fn product(&self) -> &UBig {
        &self.tree[self.tree.len() - 1][0]
    }

    /// A number that is congruent to `residue(i)` modulo the `i`-th prime. It may exceed `M`.
    pub fn join(&self, residue: impl Fn(usize) -> u32) -> UBig {
        self.weighted_sum(|i| u64::from(residue(i)) * self.weights[i] % u64::from(self.primes[i]))
    }

    /// The sum of `scale(i) M / primes[i]`.
    fn weighted_sum(&self, scale: impl Fn(usize) -> u64) -> UBig {
        let leaf = |(index, leaf): (usize, &[u32])| {
            let (mut sum, mut product) = (0_u128, 1);
            for (i, prime) in (index * LEAF..).zip(leaf.iter().copied().map(u128::from)) {
                (sum, product) = (sum * prime + u128::from(scale(i)) * product, product * prime);
            }
            UBig::from(sum)
        };
        let mut sums: Vec<UBig> = self.primes.chunks(LEAF).enumerate().map(leaf).collect();
        for level in &self.tree[..self.tree.len() - 1] {
            let merge = |pair: (&[UBig], &[UBig])| match pair {
                ([a, b], [m, n]) => a * n + b * m,
                (lone, _) => lone[0].clone(),
            };
            sums = sums.chunks(2).zip(level.chunks(2)).map(merge).collect();
        }
        sums.swap_remove(0)
    }
}
