//! Runs a computation modulo many primes and joins the results.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use multiversion::multiversion;

use super::basis::Basis;
use super::lanes::{Lane, Lanes, WIDTH};
use super::primes::Primes;
use crate::error::Result;
use crate::threads::{both, try_map};
use crate::work::Meter;

/// Some numbers modulo eight primes.
#[derive(Debug, PartialEq)]
pub(super) struct Image<L = Lane> {
    pub values: Vec<L>,
    /// Zero for each prime that the computation had to divide by.
    pub usable: L,
}

/// A computation that all eight primes go through in step.
pub(super) trait Kernel: Sync {
    /// Implementations are `#[inline(always)]`, to be compiled once for each instruction set.
    fn image(&self, lanes: &Lanes) -> Image;
}

type Plain = Image<[u32; WIDTH]>;

#[multiversion(targets("x86_64+avx2"))]
fn run<K: Kernel>(kernel: &K, primes: &[u32; WIDTH]) -> Plain {
    run_portably(kernel, primes)
}

#[inline(always)]
fn run_portably<K: Kernel>(kernel: &K, primes: &[u32; WIDTH]) -> Plain {
    let lanes = Lanes::new(primes);
    let image = kernel.image(&lanes);
    let mut values = Vec::with_capacity(image.values.len());
    for &value in &image.values {
        values.push(lanes.plain(value));
    }
    Image { values, usable: lanes.plain(image.usable) }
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
        500.0 + 25.0 * (self.bits / 64.0).powf(1.5)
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
        let (mut supply, mut images, mut held) = (Vec::new(), Vec::new(), 0);
        loop {
            let count = Job { bits: job.bits - held as f64, ..job }.batches() as usize;
            supply.extend(primes.by_ref().take(count * WIDTH));
            let batches = &supply.as_chunks::<WIDTH>().0[images.len()..];
            if batches.len() < count {
                return Err(Primes::exhausted());
            }
            let image = |batch: &[u32; WIDTH]| {
                meter.spend(job.image_work)?;
                let image = run(kernel, batch);
                #[cfg(test)]
                assert_eq!(image, run_portably(kernel, batch), "vectors give the portable result");
                Ok(image)
            };
            let work = count as f64 * job.image_work;
            let (more, basis) =
                both(work, || try_map(batches, work, image), || Basis::new(&supply));
            images.extend(more?);

            // Every prime is joined, and the unlucky ones are then divided out of the modulus.
            let lengths: Vec<Option<usize>> = images
                .iter()
                .flat_map(|image| {
                    image.usable.map(|pivots| (pivots != 0).then_some(image.values.len()))
                })
                .collect();
            let longest = lengths.iter().flatten().copied().max().unwrap_or(0);
            let unlucky =
                supply.iter().zip(&lengths).filter(|(_, length)| **length != Some(longest));
            let modulus =
                basis.product() / unlucky.map(|(&prime, _)| UBig::from(prime)).product::<UBig>();
            held = modulus.bit_len() - 1;
            if held as f64 >= job.bits {
                let value = |&place: &usize| {
                    meter.spend(job.join_work())?;
                    let residue = |i: usize| {
                        images[i / WIDTH].values.get(place).map_or(0, |value| value[i % WIDTH])
                    };
                    Ok(basis.join(residue) % &modulus)
                };
                let places: Vec<usize> = (0..longest).collect();
                let values = try_map(&places, job.values * job.join_work(), value)?;
                return Ok(Self { values, modulus });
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
