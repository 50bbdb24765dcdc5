//! The Chinese remainder theorem, on a product tree.

use dashu_int::UBig;

use super::montgomery::modular_inverse;

/// The number of primes in a leaf of the tree. A product of four fits in two words, with room for a sum.
const LEAF: usize = 4;

/// The product tree of one or more distinct primes. `M` denotes the product of all of them.
pub struct ProductTree<'a> {
    primes: &'a [u32],
    /// The levels of the tree, from the leaves up. Each holds products of more primes, and the last holds only `M`.
    levels: Vec<Vec<UBig>>,
    /// The inverse of `M / prime` modulo each prime.
    inverses: Vec<u64>,
}

impl<'a> ProductTree<'a> {
    pub fn new(primes: &'a [u32]) -> Self {
        let leaf = |leaf: &[u32]| leaf.iter().copied().map(u128::from).product::<u128>().into();
        let mut levels: Vec<Vec<UBig>> = vec![primes.chunks(LEAF).map(leaf).collect()];
        while let Some(level) = levels.last()
            && level.len() > 1
        {
            levels.push(level.chunks(2).map(|pair| pair.iter().product()).collect());
        }
        let mut tree = Self { primes, levels, inverses: Vec::new() };
        tree.inverses = tree.cofactor_inverses();
        tree
    }

    pub fn product(&self) -> &UBig {
        &self.levels[self.levels.len() - 1][0]
    }

    /// A number that is congruent to `residue(i)` modulo the `i`-th prime. It may exceed `M`.
    pub fn crt(&self, residue: &dyn Fn(usize) -> u32) -> UBig {
        self.sum_of_cofactors(&|i| {
            u64::from(residue(i)) * self.inverses[i] % u64::from(self.primes[i])
        })
    }

    /// Returns the inverse of `M / prime` modulo each prime. In the sum of all the cofactors `M / prime`, every term
    /// but a prime's own is 0 modulo that prime. One remainder tree on that sum therefore reduces all the cofactors.
    fn cofactor_inverses(&self) -> Vec<u64> {
        let mut remainders = vec![self.sum_of_cofactors(&|_| 1)];
        for level in self.levels.iter().rev().skip(1) {
            let below = level.iter().enumerate().map(|(i, product)| &remainders[i / 2] % product);
            remainders = below.collect();
        }
        let inverse = |(i, &prime): (usize, &u32)| {
            let cofactor = &remainders[i / LEAF] % prime;
            modular_inverse(cofactor.into(), prime.into()).expect("distinct primes are coprime")
        };
        self.primes.iter().enumerate().map(inverse).collect()
    }

    /// The sum of `weight(i) M / primes[i]`.
    fn sum_of_cofactors(&self, weight: &dyn Fn(usize) -> u64) -> UBig {
        let mut sums = Vec::with_capacity(self.levels[0].len());
        for (index, leaf) in self.primes.chunks(LEAF).enumerate() {
            let mut sum = 0_u128;
            let mut product = 1_u128;
            for (i, &prime) in (index * LEAF..).zip(leaf) {
                sum = sum * u128::from(prime) + u128::from(weight(i)) * product;
                product *= u128::from(prime);
            }
            sums.push(UBig::from(sum));
        }
        for level in &self.levels[..self.levels.len() - 1] {
            let merge = |pair: (&[UBig], &[UBig])| match pair {
                ([left, right], [left_product, right_product]) => {
                    left * right_product + right * left_product
                }
                (lone, _) => lone[0].clone(),
            };
            sums = sums.chunks(2).zip(level.chunks(2)).map(merge).collect();
        }
        sums.swap_remove(0)
    }
}
