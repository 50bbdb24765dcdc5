//! The multi-modular method: run a computation modulo many primes, and combine the results by the Chinese remainder
//! theorem. One prime, the *witness*, is kept out of the combination and is used to check it.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use multiversion::multiversion;

use super::crt::ProductTree;
use super::lanes::{BATCH, Batch, Lanes};

use super::primes::Primes;
use super::reconstruction::reconstruct_fractions;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::number::Fraction;
use crate::proof::Witness;
use crate::proof::size_bounds::FractionBounds;
use crate::threads::{join, try_map};

/// A batch of large primes adds at least this many bits to a modulus.
const BATCH_BITS: usize = 230;

/// Setting the witness prime aside takes at most this many bits from the modulus.
const WITNESS_BITS: usize = 29;

/// The results of a computation modulo each prime of a batch.
#[derive(Debug, PartialEq)]
pub struct Image<L = Lanes> {
    pub values: Vec<L>,
    /// The product of every number that the computation divided by. A prime that divides it is *unlucky*.
    pub divisors: L,
}

/// A computation that runs in lockstep for all primes of a batch.
pub trait Kernel: Sync {
    /// Runs the computation modulo one batch. Implementations are `#[inline(always)]`, so that they are
    /// compiled once for each instruction set.
    fn image(&self, batch: &Batch) -> Image;
}

/// An image as ordinary residues, not in Montgomery form.
type PlainImage = Image<[u32; BATCH]>;

#[multiversion(targets("x86_64+avx2"))]
fn run<K: Kernel>(kernel: &K, primes: &[u32; BATCH]) -> PlainImage {
    run_portably(kernel, primes)
}

#[inline(always)]
fn run_portably<K: Kernel>(kernel: &K, primes: &[u32; BATCH]) -> PlainImage {
    let batch = Batch::new(primes);
    let image = kernel.image(&batch);
    let mut values = Vec::with_capacity(image.values.len());
    for &value in &image.values {
        values.push(batch.plain(value));
    }
    Image { values, divisors: batch.plain(image.divisors) }
}

/// The size of a multi-modular computation.
#[derive(Clone, Copy)]
pub struct Job {
    /// The modulus must be at least `2^bits`.
    pub bits: usize,
    /// The work of computing one image.
    pub image: Work,
    /// The number of values in an image.
    pub values: usize,
}

impl Job {
    pub fn work(self) -> Work {
        // Building the product tree takes as long as reconstructing two values.
        self.image * batches_for(self.bits) + self.crt() * (self.values + 2)
    }

    /// The memory for the images, the values, and a product tree of up to twenty levels.
    pub fn bytes(self) -> u64 {
        integer_bytes(self.values.saturating_mul(4).saturating_add(32), self.bits)
    }

    /// Returns an error if the product of all available primes would be too small a modulus.
    pub fn check_supply(self) -> Result<()> {
        if self.bits > Primes::MAX_MODULUS_BITS { Err(Primes::exhausted()) } else { Ok(()) }
    }

    fn crt(self) -> Work {
        Work::product(self.bits, self.bits) * 4
    }
}

/// The work of reducing `count` integers of `bits` bits modulo a batch of primes.
pub fn residues_work(count: usize, bits: usize) -> Work {
    Work::words(8 + bits / 48) * count
}

/// The number of batches that add `bits` bits to a modulus and also supply a witness prime.
fn batches_for(bits: usize) -> usize {
    bits.saturating_add(WITNESS_BITS).div_ceil(BATCH_BITS)
}

/// Numbers that are known modulo a product of primes. The methods that read them check them against the
/// witness prime, except for `symmetric_residues`, whose caller has its own proof.
pub struct Residues {
    values: Vec<UBig>,
    pub modulus: UBig,
    witness: Witness,
}

impl Residues {
    /// Runs `kernel` modulo enough primes from `supply`. If the images differ in length, only the longest are used.
    pub fn of(kernel: &impl Kernel, job: Job, supply: &mut Primes, meter: &Meter) -> Result<Self> {
        let image = |primes: &[u32; BATCH]| {
            meter.spend(job.image)?;
            let image = run(kernel, primes);
            #[cfg(test)]
            assert_eq!(image, run_portably(kernel, primes), "vectors give the portable result");
            Ok(image)
        };
        Self::from_images(&image, job, supply, meter)
    }

    fn from_images(
        image: &(dyn Fn(&[u32; BATCH]) -> Result<PlainImage> + Sync),
        job: Job,
        supply: &mut Primes,
        meter: &Meter,
    ) -> Result<Self> {
        meter.expect(job.work(), job.bytes())?;
        job.check_supply()?;
        let mut primes = Vec::new();
        let mut images = Images(Vec::new());
        let mut missing_bits = job.bits;
        // A second pass is needed only if many primes were unlucky.
        loop {
            let count = batches_for(missing_bits);
            primes.extend(supply.by_ref().take(count * BATCH));
            let (batches, _) = primes.as_chunks::<BATCH>();
            let new_batches = &batches[images.0.len()..];
            if new_batches.len() < count {
                return Err(Primes::exhausted());
            }

            let in_parallel = (job.image * count).is_worth_sharing();
            let (new_images, tree) = join(
                in_parallel,
                || try_map(new_batches, in_parallel, image),
                || ProductTree::new(&primes),
            );
            images.0.extend(new_images?);

            let Some(choice) = images.choose_primes(&primes, &tree) else { continue };
            missing_bits = job.bits.saturating_sub(choice.modulus.bit_len() - 1);
            if missing_bits == 0 {
                return images.join(&primes, &tree, choice, job, meter);
            }
        }
    }

    /// Returns the integers of least absolute value that have these residues, checked against the witness.
    pub fn signed_integers(&self) -> Result<Vec<IBig>> {
        let integers = self.symmetric_residues();
        self.witness.check_integers(&integers)?;
        Ok(integers)
    }

    /// Returns the integers of least absolute value that have these residues. They are not checked
    /// against the witness, so the caller must prove that they are correct.
    pub fn symmetric_residues(&self) -> Vec<IBig> {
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

    /// The integers from 0 to below the modulus that have these residues.
    pub fn natural_numbers(self) -> Result<Vec<UBig>> {
        let integers: Vec<IBig> = self.values.iter().cloned().map(IBig::from).collect();
        self.witness.check_integers(&integers)?;
        Ok(self.values)
    }

    /// The fractions within `bounds` that have these residues.
    pub fn fractions(&self, bounds: FractionBounds, meter: &Meter) -> Result<Vec<Fraction>> {
        let residue = |index: usize| self.values[index].clone();
        reconstruct_fractions(&residue, &self.modulus, bounds, &self.witness, meter)
    }
}

/// The image of each batch so far. A prime is identified by its index among the primes of all batches.
struct Images(Vec<PlainImage>);

/// The choice of primes for the reconstruction and for its check.
struct Choice {
    /// The number of values in a lucky prime's image.
    length: usize,
    /// The index of the last lucky prime, which is kept for the check.
    witness: usize,
    /// The product of the other lucky primes.
    modulus: UBig,
}

impl Images {
    /// Chooses the lucky primes whose images are longest. Returns `None` if every prime is unlucky.
    fn choose_primes(&self, primes: &[u32], tree: &ProductTree) -> Option<Choice> {
        let lengths: Vec<Option<usize>> = (0..primes.len()).map(|i| self.length(i)).collect();
        let length = lengths.iter().flatten().copied().max()?;
        let witness = lengths.iter().rposition(|&other| other == Some(length))?;
        let left_out = (0..primes.len()).filter(|&i| lengths[i] != Some(length) || i == witness);
        let excess: UBig = left_out.map(|i| UBig::from(primes[i])).product();
        Some(Choice { length, witness, modulus: tree.product() / excess })
    }

    fn length(&self, prime: usize) -> Option<usize> {
        let image = &self.0[prime / BATCH];
        (image.divisors[prime % BATCH] != 0).then_some(image.values.len())
    }

    /// The value at index `place` modulo one prime. It is zero past the end of an unlucky prime's shorter image.
    fn residue(&self, prime: usize, place: usize) -> u32 {
        self.0[prime / BATCH].values.get(place).map_or(0, |value| value[prime % BATCH])
    }

    /// Combines the images by the Chinese remainder theorem. The tree combines all primes, and reducing
    /// by the chosen modulus then discards the primes that were left out.
    fn join(
        &self,
        primes: &[u32],
        tree: &ProductTree,
        choice: Choice,
        job: Job,
        meter: &Meter,
    ) -> Result<Residues> {
        let value = |&place: &usize| {
            meter.spend(job.crt())?;
            Ok(tree.crt(&|prime| self.residue(prime, place)) % &choice.modulus)
        };
        let places: Vec<usize> = (0..choice.length).collect();
        let in_parallel = (job.crt() * choice.length).is_worth_sharing();
        let values = try_map(&places, in_parallel, value)?;

        let residues = places.iter().map(|&place| self.residue(choice.witness, place).into());

        let witness =
            Witness { prime: primes[choice.witness].into(), residues: residues.collect() };
        Ok(Residues { values, modulus: choice.modulus, witness })
    }
}
