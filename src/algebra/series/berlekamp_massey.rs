//! The shortest linear recurrence of an integer sequence, by Berlekamp–Massey modulo primes.

use dashu_int::{IBig, UBig};

use crate::algebra::modular::lanes::{Batch, Limbs, ZERO};
use crate::algebra::modular::multimodular::{Image, Job, Kernel, Residues, residues_work};
use crate::algebra::modular::primes::Primes;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::number::power_bits;
use crate::proof::size_bounds::{recurrence_bits, residual_bound};

pub fn job(order: usize, base: &UBig) -> Job {
    let image = Work::words(order) * order * 5 + residues_work(2 * order, power_bits(base, order));
    Job { bits: recurrence_bits(order, base), image, values: order }
}

/// Returns the monic minimal polynomial of a sequence, lowest coefficient first. The result is checked exactly.
///
/// The sequence must satisfy `|terms[t]| <= scale * base^t`. It must obey a monic integer recurrence whose order is at most
/// half the number of terms given, and whose roots are at most `base` in absolute value.
pub fn minimal_polynomial(
    terms: &[IBig],
    base: &UBig,
    scale: &UBig,
    mut job: Job,
    primes: &mut Primes,
    meter: &Meter,
) -> Result<Vec<IBig>> {
    let kernel = BerlekampMassey { terms_last_first: Limbs::of(terms.iter().rev()) };
    loop {
        let residues = Residues::of(&kernel, job, primes, meter)?;
        let candidate = residues.symmetric_residues();
        if residual_bound(&candidate, base, terms.len() / 2) * scale < residues.modulus {
            return Ok(candidate);
        }
        // Every prime was unlucky and gave too low a degree. That is less likely with more primes.
        job.bits = job.bits.saturating_mul(2);
    }
}

struct BerlekampMassey {
    terms_last_first: Limbs,
}

impl Kernel for BerlekampMassey {
    /// Runs the form of Berlekamp–Massey that needs no division until the end.
    #[inline(always)]
    fn image(&self, batch: &Batch) -> Image {
        let terms = batch.residues(&self.terms_last_first);
        let mut connection = vec![batch.one];
        // The connection polynomial before its length last grew, its discrepancy, and the steps since.
        let mut previous = vec![batch.one];
        let mut previous_discrepancy = batch.one;
        let mut shift = 1;
        let mut divisors = batch.one;

        for t in 0..terms.len() {
            let discrepancy = batch.dot(&connection, &terms[terms.len() - 1 - t..]);
            if !batch.is_zero(discrepancy) {
                let must_grow = 2 * (connection.len() - 1) <= t;
                let before_growth = must_grow.then(|| connection.clone());
                connection.resize(connection.len().max(shift + previous.len()), ZERO);
                let minus = batch.neg(discrepancy);
                batch.combine_shifted(
                    previous_discrepancy,
                    &mut connection,
                    minus,
                    &previous,
                    shift,
                );
                if let Some(before_growth) = before_growth {
                    previous = before_growth;
                    previous_discrepancy = discrepancy;
                    shift = 0;
                    divisors = batch.mul(divisors, discrepancy);
                }
            }
            shift += 1;
        }

        let normaliser = batch.invert(connection[0]);
        for coefficient in &mut connection {
            *coefficient = batch.mul(*coefficient, normaliser);
        }
        connection.reverse();
        Image { values: connection, divisors }
    }
}
