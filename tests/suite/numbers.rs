//! `Fraction` against `BigRational`, and its rounding against a search.

use std::collections::HashSet;

use ladderchain::num_bigint::BigInt;
use ladderchain::num_traits::Zero;
use ladderchain::{Fraction, NumberError};
use proptest::prelude::*;

use crate::fraction;
use crate::naive::{self, Q};
use crate::random::config;

fn ratios() -> impl Strategy<Value = Q> {
    let part = || {
        (-400..400_i64, 0..40_u32, prop::sample::select(vec![1, 2, 6, 10, 1009]))
            .prop_map(|(n, power, base)| n * BigInt::from(base).pow(power / 4 * (power % 4)))
    };
    (part(), part()).prop_filter_map("no denominator", |(numer, denom)| {
        (!denom.is_zero()).then(|| Q::new(numer, denom))
    })
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn arithmetic_equals_that_of_big_rational(a in ratios(), b in ratios()) {
        let (x, y) = (Fraction::from(a.clone()), Fraction::from(b.clone()));
        let pairs = [(&x + &y, &a + &b), (&x - &y, &a - &b), (&x * &y, &a * &b), (-&x, -&a), ([&x, &y, &x].into_iter().sum(), &a + &b + &a), ([&x, &y].into_iter().product(), &a * &b)];
        for (ours, theirs) in pairs.into_iter().chain(x.checked_div(&y).map(|quotient| (quotient, &a / &b))) {
            prop_assert_eq!((ours.numer(), ours.denom()), (theirs.numer(), theirs.denom()));
        }
        prop_assert_eq!((x.cmp(&y), x == y, x.checked_div(&y).is_none()), (a.cmp(&b), a == b, b.is_zero()));
        prop_assert_eq!(x.to_string(), a.to_string());
        prop_assert_eq!(x.digits(), a.numer().magnitude().to_string().len().max(a.denom().to_string().len()));
        prop_assert_eq!(a.to_string().parse(), Ok(x));
    }

    #[test]
    fn a_decimal_is_the_nearest_and_a_tie_goes_to_even(a in ratios(), places in 0..8_usize) {
        prop_assert_eq!(Fraction::from(a.clone()).decimal(places)?, naive::decimal(&a, places));
    }
}

#[test]
fn typed_numbers_are_read_exactly() {
    for (text, value) in [
        ("0.06", "3/50"),
        (" .5 ", "1/2"),
        ("-2.", "-2"),
        ("12.5 %", "1/8"),
        ("1E-3", "1/1000"),
        ("+2.5e2", "250"),
        ("1 / -6", "-1/6"),
        ("0.5/1.5", "1/3"),
    ] {
        assert_eq!(fraction(text).to_string(), value);
    }
    for text in ["", ".", "1/", "1e", "1_0", "0x10", "1,5", "--1", "1/2/3", "1.2.3", "nan", "1 1/2"]
    {
        assert_eq!(text.parse::<Fraction>(), Err(NumberError::Syntax(text.into())));
    }
    assert_eq!("1/0".parse::<Fraction>(), Err(NumberError::ZeroDenominator));
    assert_eq!(Fraction::new(1, 0), Err(NumberError::ZeroDenominator));
    assert_eq!(fraction("1e-1000").digits(), 1_001);
    assert!(matches!("1e-999999999".parse::<Fraction>(), Err(NumberError::TooLong(_))));
    assert!(matches!("1".repeat(500_001).parse::<Fraction>(), Err(NumberError::TooLong(_))));
}

#[test]
fn formatting_follows_the_flags() {
    assert_eq!(
        format!(
            "{:>8.2}|{:+.1}|{:07.2}|{:.2}|{:?}",
            fraction("5/8"),
            fraction("1/4"),
            fraction("-3/8"),
            fraction("-1/1000"),
            fraction("1/3")
        ),
        "    0.62|+0.2|-000.38|0.00|1/3"
    );
    assert_eq!(fraction("1/3").decimal(Fraction::MAX_PLACES).unwrap().len(), 1_000_002);
    assert_eq!(
        fraction("1/3").decimal(1_000_000_000),
        Err(NumberError::TooManyPlaces(1_000_000_000))
    );
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "there is no thread and no clock")]
fn a_fraction_of_200_000_digits_needs_no_more_than_a_small_stack() {
    let work = || {
        let (numer, denom) = (BigInt::from(7).pow(236_000), BigInt::from(3).pow(419_200));
        let (a, b) = (
            Fraction::new(numer.clone(), denom.clone()).unwrap(),
            Fraction::new(numer + 1, denom).unwrap(),
        );
        assert!(a.digits() > 200_000 && a < b && a.to_string().len() > 399_000);
        assert_eq!(HashSet::from([a.clone(), b, a]).len(), 2);
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn significant_digits_are_rounded_half_to_even() {
    for (value, digits, scientific, positional) in [
        ("4e-18", 3, "4.00e-18", "0.00000000000000000400"),
        ("-2/3", 1, "-7e-1", "-0.7"),
        ("125", 2, "1.2e2", "120"),
        ("135", 2, "1.4e2", "140"),
        ("9.995", 3, "1.00e1", "10.0"),
        ("0.09996", 3, "1.00e-1", "0.100"),
        ("1000", 5, "1.0000e3", "1000.0"),
        ("0", 2, "0.0e0", "0.0"),
    ] {
        let value = fraction(value);
        assert_eq!(
            [value.scientific(digits).unwrap(), value.significant(digits).unwrap()],
            [scientific, positional]
        );
        assert_eq!(format!("{value:.*e}", digits - 1), scientific);
        assert_eq!(ladderchain::Figure::from(value).significant(digits).unwrap(), positional);
    }
    assert!(fraction("1").scientific(0).is_err());
}
