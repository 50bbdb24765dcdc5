//! Runs a computation modulo many primes and joins the results by the Chinese remainder theorem.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use multiversion::multiversion;

use super::field::modular_inverse;
use super::lanes::{Lane, Lanes, WIDTH};
use super::primes::Primes;
use crate::error::Result;
use crate::work::{Meter, try_map};

/// Some numbers modulo eight primes.
pub(super) struct Image {
    pub values: Vec<Lane>,
    /// Zero for each prime that the computation had to divide by.
    pub usable: Lane,
}

/// A computation that all eight primes go through in step.
pub(super) trait Kernel: Sync {
    /// Implementations are `#[inline(always)]`, to be compiled once for each instruction set.
    fn image(&self, lanes: &Lanes) -> Image;
}

/// The residues of each value, and then those of `usable`.
type Plain = Vec<[u32; WIDTH]>;

#[multiversion(targets("x86_64+avx2"))]
fn run<K: Kernel>(kernel: &K, primes: &[u32; WIDTH]) -> Plain {
    run_portably(kernel, primes)
}

#[inline(always)]
fn run_portably<K: Kernel>(kernel: &K, primes: &[u32; WIDTH]) -> Plain {
    let lanes = Lanes::new(primes);
    let image = kernel.image(&lanes);
    let mut plain = Vec::with_capacity(image.values.len() + 1);
    for &value in image.values.iter().chain([&image.usable]) {
        plain.push(lanes.plain(value));
    }
    plain
}

/// The size of a job for [`Residues::of`].
#[derive(Clone, Copy)]
pub(super) struct Job {
    /// The modulus is to be at least 2 to this power.
    pub bits: f64,
    /// The work of one image.
    pub image_work: f64,
    /// The number of values in an image.
    pub values: f64,
}

impl Job {
    pub fn work(self) -> f64 {
        self.batches() * self.image_work + (self.values + 2.0) * self.join_work()
    }

    fn batches(self) -> f64 {
        (self.bits / Primes::BITS / WIDTH as f64).ceil()
    }

    fn join_work(self) -> f64 {
        25.0 * (self.bits / 64.0).powf(1.5)
    }
}

/// Numbers known modulo a product of primes.
pub(super) struct Residues {
    pub values: Vec<UBig>,
    pub modulus: UBig,
}

impl Residues {
    /// Runs `kernel` on enough of `primes`. If images differ in length, only the longest count.
    pub fn of(kernel: &impl Kernel, job: Job, primes: &mut Primes, meter: &Meter) -> Result<Self> {
        meter.plan(job.work())?;
        let (mut moduli, mut columns): (Vec<u32>, Vec<Vec<u32>>) = Default::default();
        loop {
            let tree = product_tree(&moduli);
            let held = tree[tree.len() - 1][0].bit_len() - 1;
            if held as f64 >= job.bits {
                let weights = weights(&moduli, &tree);
                let values = try_map(&columns, job.values * job.join_work(), |column| {
                    meter.spend(job.join_work())?;
                    Ok(join(column, &weights, &moduli, &tree))
                })?;
                return Ok(Self { values, modulus: tree[tree.len() - 1][0].clone() });
            }
            let count = Job { bits: job.bits - held as f64, ..job }.batches() as usize;
            let supply: Vec<u32> = primes.by_ref().take(count * WIDTH).collect();
            let (batches, _) = supply.as_chunks::<WIDTH>();
            if batches.len() < count {
                return Err(Primes::exhausted());
            }
            let images = try_map(batches, count as f64 * job.image_work, |batch| {
                meter.spend(job.image_work).map(|()| run(kernel, batch))
            })?;
            for (batch, mut image) in batches.iter().zip(images) {
                #[cfg(test)]
                assert_eq!(
                    image,
                    run_portably(kernel, batch),
                    "the vector path equals the portable one"
                );
                let usable = image.pop().unwrap_or_default();
                for lane in (0..WIDTH).filter(|&lane| usable[lane] != 0) {
                    if image.len() > columns.len() {
                        (moduli, columns) = (Vec::new(), vec![Vec::new(); image.len()]);
                    }
                    if image.len() == columns.len() {
                        moduli.push(batch[lane]);
                        columns
                            .iter_mut()
                            .zip(&image)
                            .for_each(|(column, value)| column.push(value[lane]));
                    }
                }
            }
        }
    }

    /// The values as the integers of least size.
    pub fn signed(&self) -> Vec<IBig> {
        let half = &self.modulus >> 1;
        let least = |value: &UBig| {
            if value > &half {
                value.as_ibig() - self.modulus.as_ibig()
            } else {
                value.clone().into()
            }
        };
        self.values.iter().map(least).collect()
    }
}

/// Primes in a leaf of the product tree: four fit two words, with room for a sum.
const LEAF: usize = 4;

fn leaf_product(primes: &[u32]) -> u128 {
    primes.iter().map(|&prime| u128::from(prime)).product()
}

/// Level by level, products of ever more primes; the last level holds the product of all.
fn product_tree(primes: &[u32]) -> Vec<Vec<UBig>> {
    let mut level: Vec<UBig> = primes.chunks(LEAF).map(|leaf| leaf_product(leaf).into()).collect();
    level.resize(level.len().max(1), UBig::ONE);
    let mut tree = Vec::new();
    while level.len() > 1 {
        let above = level.chunks(2).map(|pair| pair.iter().product()).collect();
        tree.push(std::mem::replace(&mut level, above));
    }
    tree.push(level);
    tree
}

/// The sum of `scale(i) M / primes[i]`, where `M` is the product of all.
fn weighted_sum(scale: impl Fn(usize) -> u64, primes: &[u32], tree: &[Vec<UBig>]) -> UBig {
    let leaf = |(index, leaf): (usize, &[u32])| {
        let terms = leaf
            .iter()
            .enumerate()
            .map(|(i, &prime)| (u128::from(scale(index * LEAF + i)), u128::from(prime)));
        UBig::from(
            terms
                .fold((0, 1), |(sum, product), (scale, prime)| {
                    (sum * prime + scale * product, product * prime)
                })
                .0,
        )
    };
    let mut sums: Vec<UBig> = primes.chunks(LEAF).enumerate().map(leaf).collect();
    for level in &tree[..tree.len() - 1] {
        let merge = |pair: (&[UBig], &[UBig])| match pair {
            ([a, b], [m, n]) => a * n + b * m,
            (lone, _) => lone[0].clone(),
        };
        sums = sums.chunks(2).zip(level.chunks(2)).map(merge).collect();
    }
    sums.pop().unwrap_or_default()
}

/// The inverse of `M / prime` modulo each prime.
fn weights(primes: &[u32], tree: &[Vec<UBig>]) -> Vec<u64> {
    // Modulo one prime, only its own term of the sum of all `M / prime` is left.
    let mut rests = vec![weighted_sum(|_| 1, primes, tree)];
    for level in tree.iter().rev().skip(1) {
        rests = level.iter().enumerate().map(|(i, product)| &rests[i / 2] % product).collect();
    }
    let weight = |(i, &prime): (usize, &u32)| {
        modular_inverse((&rests[i / LEAF] % prime).into(), prime.into()).unwrap_or_default()
    };
    primes.iter().enumerate().map(weight).collect()
}

fn join(residues: &[u32], weights: &[u64], primes: &[u32], tree: &[Vec<UBig>]) -> UBig {
    weighted_sum(|i| u64::from(residues[i]) * weights[i] % u64::from(primes[i]), primes, tree)
        % &tree[tree.len() - 1][0]
}
