//! One player's game against roll-by-roll enumeration and rational elimination.

use approx::assert_relative_eq;
use ladderchain::nalgebra::{DMatrix, DVector};
use ladderchain::num_traits::{One, Zero};
use ladderchain::{EndRule, Error, Fraction};
use proptest::prelude::*;

use crate::exact::Exactly;
use crate::naive::{self, Q, q};
use crate::random::{config, specs};
use crate::{family, fraction, game, rules};

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn the_exact_turn_equals_an_enumeration_of_rolls(spec in specs(14)) {
        let (turns, chain) = (spec.turns(), spec.game()?.chain()?);
        let leads = naive::leads(&turns).swap_remove(spec.start as usize);
        let reachable: Vec<u32> = (0..=spec.goal).filter(|&square| leads[square as usize] || square == spec.goal).collect();
        let matrix = chain.matrix()?;
        prop_assert_eq!(matrix.rows(), &reachable[..]);
        prop_assert_eq!(matrix.columns(), &reachable[..]);
        for (i, &from) in reachable.iter().enumerate() {
            for (j, &to) in reachable.iter().enumerate() {
                prop_assert_eq!(matrix.exact()[(i, j)].as_ref(), &turns[from as usize][to as usize]);
            }
        }
    }

    #[test]
    fn moments_equal_rational_elimination(spec in specs(16)) {
        let (start, length) = (spec.start as usize, spec.game()?.length()?);
        let moments = naive::moments(&spec.turns(), spec.goal as usize, 3);
        let finish = &moments[0][start];
        prop_assert_eq!(&Q::from(length.finish_chance().exactly()?), finish);
        if finish.is_one() {
            prop_assert_eq!(&Q::from(length.mean().exactly()?), &moments[1][start]);
            prop_assert_eq!(Q::from(length.variance().exactly()?), &moments[2][start] - moments[1][start].pow(2));
        } else {
            prop_assert!(matches!(length.mean().exactly(), Err(Error::MayNeverEnd { .. })), "the mean is infinite");
        }
        prop_assert_eq!(length.given_finish().is_err(), finish.is_zero());
        for (order, moment) in moments.iter().enumerate().filter(|_| !finish.is_zero()) {
            prop_assert_eq!(Q::from(length.given_finish()?.moment(order).exactly()?), &moment[start] / finish);
        }
    }

    #[test]
    fn the_distribution_equals_repeated_steps(spec in specs(10), given: bool) {
        const LAST: usize = 40;
        let (game, turns) = (spec.game()?, spec.turns());
        let finish = naive::hitting(&turns, spec.goal as usize).swap_remove(spec.start as usize);
        let (length, scale) = if given && !finish.is_zero() { (game.length()?.given_finish()?, finish.recip()) } else { (game.length()?, Q::one()) };
        let cdf: Vec<Q> = naive::positions(&turns, spec.start as usize, LAST).iter().map(|at| &at[spec.goal as usize] * &scale).collect();
        let pmf: Vec<Q> = (0..=LAST).map(|t| if t == 0 { Q::zero() } else { &cdf[t] - &cdf[t - 1] }).collect();
        prop_assert_eq!(&length.pmf_through(LAST as u64).exactly()?.into_iter().map(Q::from).collect::<Vec<Q>>(), &pmf);
        prop_assert_eq!((&Q::from(length.pmf(7).exactly()?), &Q::from(length.cdf(9).exactly()?), Q::from(length.survival(3).exactly()?)), (&pmf[7], &cdf[9], Q::one() - &cdf[3]));
        prop_assert_eq!(length.minimum()?, pmf.iter().position(|p| !p.is_zero()).map(|t| t as u64));

        // A level that is a value of the cdf is a tie, which only exact comparison can decide.
        let nudge = q(1, 10).pow(80);
        for level in [cdf[5].clone(), cdf[LAST].clone(), &cdf[LAST - 1] * (Q::one() - &nudge), &cdf[4] + (&cdf[LAST] - &cdf[4]) * nudge] {
            prop_assert_eq!(length.quantile(&level.clone().into())?, cdf.iter().position(|c| *c >= level).map(|t| t as u64));
        }
        let (best, rest) = (pmf.iter().max().unwrap(), finish * scale - &cdf[LAST]);
        if rest < *best {
            prop_assert_eq!(length.modes()?, (0..=LAST as u64).filter(|&t| pmf[t as usize] == *best).collect::<Vec<u64>>());
        }
        let (numerator, denominator) = length.generating_function()?;
        for t in 0..=LAST {
            let product: Q = denominator.iter().zip(pmf[..=t].iter().rev()).map(|(d, p)| d.as_ref() * p).sum();
            prop_assert_eq!(Fraction::from(product), numerator.get(t).cloned().unwrap_or_default());
        }
    }

    #[test]
    fn the_shortest_game_wins_in_the_fewest_turns(spec in specs(16)) {
        let game = spec.game()?;
        let turns = game.shortest_game();
        prop_assert_eq!(turns.as_ref().map(|turns| turns.len() as u64), game.length()?.minimum()?);
        let mut square = spec.start;
        for turn in turns.iter().flatten() {
            let origin = square;
            for (count, face) in (1..).zip(turn) {
                let face = face.number().unwrap() as u32;
                let (next, again) = spec.roll(origin, square, count, face);
                prop_assert!(spec.die[&face] > 0 && again == (count < turn.len() as u32));
                square = next;
            }
        }
        prop_assert_eq!(square == spec.goal, turns.is_some());
    }
}

#[test]
fn a_far_turn_by_squaring_equals_stepping() {
    for game in [
        game("goal 12\n9 2\n3 7", rules(EndRule::Bounce, "d6")),
        game("goal 9", rules(EndRule::Stay, "2d3")),
    ] {
        let length = game.length().unwrap();
        assert_eq!(
            length.pmf(9_001).exactly().unwrap(),
            length.pmf_through(9_001).exactly().unwrap()[9_001]
        );
        let goal = game.chain().unwrap().after(9_000).exactly().unwrap().pop().unwrap();
        assert_eq!(length.cdf(9_000).exactly().unwrap(), goal.1);
    }
    let geometric = game("goal 1", rules(EndRule::Stay, "d6")).length().unwrap();
    assert_eq!(geometric.survival(100_000).exactly().unwrap().as_ref(), &q(5, 6).pow(100_000));
}

#[test]
fn a_float_solve_of_the_canonical_form_agrees() {
    for end in [EndRule::Overshoot, EndRule::Bounce, EndRule::Stay] {
        let chain = family(end).chain().unwrap();
        let (q, r) = (chain.q().unwrap(), chain.r().unwrap());
        let n = q.rows().len();
        let lu = (DMatrix::identity(n, n) - q.to_f64()).lu();
        let means = lu.solve(&DVector::repeat(n, 1.0)).unwrap();
        let exact = chain.means_from_each().exactly().unwrap();
        assert_eq!(exact.len(), n);
        for ((square, mean), (row, float)) in exact.into_iter().zip(q.rows().iter().zip(&means)) {
            assert_eq!(square, *row);
            assert_relative_eq!(mean.unwrap().to_f64(), *float, max_relative = 1e-11);
        }
        assert_eq!(r.columns(), [100]);
        assert_relative_eq!(lu.solve(&r.to_f64()).unwrap()[0], 1.0, max_relative = 1e-11);
    }
}

#[test]
fn spread_and_skewness_are_rounded_from_their_true_values() {
    // A geometric length with p = 1/6 has the deviation sqrt(30) and the skewness 11 / sqrt(30).
    let length = game("goal 1", rules(EndRule::Stay, "d6")).length().unwrap();
    assert_eq!(
        length.standard_deviation().and_then(|figure| figure.decimal(20)).unwrap(),
        "5.47722557505166113457"
    );
    assert_eq!(length.skewness().and_then(|figure| figure.decimal(12)).unwrap(), "2.008316044186");
    // One turn or two: the deviation is sqrt(pq), and the skewness (q - p) / sqrt(pq).
    let coin = |die: &str| game("goal 2", rules(EndRule::Overshoot, die)).length().unwrap();
    assert_eq!(
        (
            coin("1:0.9,2:0.1").standard_deviation().and_then(|figure| figure.decimal(1)).unwrap(),
            coin("1:0.9,2:0.1").skewness().and_then(|figure| figure.decimal(3)).unwrap()
        ),
        ("0.3".into(), "-2.667".into())
    );
    assert_eq!(
        (
            coin("d2").standard_deviation().and_then(|figure| figure.decimal(0)).unwrap(),
            coin("1:0.2,2:0.8").skewness().and_then(|figure| figure.decimal(0)).unwrap()
        ),
        ("0".into(), "2".into())
    );
    assert!(matches!(
        coin("d1").skewness().and_then(|figure| figure.decimal(3)),
        Err(Error::Undefined(_))
    ));
}

#[test]
fn two_dice_that_must_land_exactly_can_be_trapped() {
    let game = game("goal 100", rules(EndRule::Stay, "2d6"));
    let length = game.length().unwrap();
    assert_eq!(format!("{:.5}", length.finish_chance().exactly().unwrap()), "0.66431");
    assert_eq!(game.chain().unwrap().traps(), [99]);
    assert_eq!(length.variance().exactly(), Err(Error::MayNeverEnd { traps: vec!["99".into()] }));
    assert_eq!(length.quantile(&length.finish_chance().exactly().unwrap()), Ok(None));
}

#[test]
fn the_last_possible_turn_is_the_quantile_at_one() {
    let length = game("goal 300", rules(EndRule::Overshoot, "d6")).length().unwrap();
    assert_eq!(
        length.quantiles(&[fraction("1"), fraction("0"), fraction("1e-200")]),
        Ok(vec![Some(300), Some(0), Some(50)])
    );
    assert_eq!(family(EndRule::Stay).length().unwrap().quantile(&fraction("1")), Ok(None));
    assert!(matches!(length.quantile(&fraction("1.5")), Err(Error::Level { .. })));
    assert!(matches!(length.quantile(&fraction("-0.5")), Err(Error::Level { .. })));
    assert_eq!(
        length.delayed(3).unwrap().mean().exactly().unwrap(),
        length.mean().exactly().unwrap() + fraction("3")
    );
}

#[test]
fn the_states_of_a_game_with_missed_turns_are_distinct() {
    let game =
        crate::game("goal 4\nmiss 2 turns: 2", crate::rules(ladderchain::EndRule::Stay, "d2"));
    let places = game.chain().unwrap().states().to_vec();
    let places: Vec<(u32, u32)> =
        places.iter().map(|place| (place.square, place.to_miss)).collect();
    assert_eq!(places, [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (3, 0), (4, 0)]);
}
