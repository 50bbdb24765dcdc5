//! Races against the product chain.

use approx::relative_eq;
use ladderchain::num_traits::{One, ToPrimitive, Zero};
use ladderchain::{Budget, Chain, EndRule, Error, Figure, Fraction, Length, Race};
use proptest::prelude::*;

use crate::exact::Exactly;
use crate::naive::{self, Q, Spec, q};
use crate::random::{config, specs};
use crate::{family, fraction, game, rules};

/// The fraction is right, the enclosure holds it and is narrow, and the decimal is its rounding.
pub fn check(figure: &Figure, truth: &Q) -> Result<(), TestCaseError> {
    for places in [2, 25] {
        let bounds = figure.enclosure(places)?;
        let (lower, upper) = (bounds.lower().as_ref(), bounds.upper().as_ref());
        prop_assert!(lower <= truth && truth <= upper, "{truth} is outside {bounds:?}");
        prop_assert!(upper - lower < q(1, 10).pow(places as i32), "{bounds:?} is too wide");
    }
    prop_assert_eq!(figure.decimal(3)?, naive::decimal(truth, 3));
    prop_assert!(relative_eq!(
        figure.float()?,
        truth.to_f64().unwrap(),
        epsilon = 1e-18,
        max_relative = 1e-15
    ));
    prop_assert_eq!(&Q::from(figure.exact()?), truth);
    Ok(())
}

fn check_race(specs: &[&Spec]) -> Result<(), TestCaseError> {
    let race = Race::new(specs.iter().map(|spec| spec.game().unwrap().length().unwrap()))?;
    let players: Vec<_> = specs.iter().map(|spec| (spec.turns(), spec.start as usize)).collect();
    let truth = naive::race(&players);
    prop_assert_eq!([race.wins().len(), race.outright().len()], [specs.len(); 2]);
    for (figure, truth) in
        race.wins().iter().zip(&truth.wins).chain(race.outright().iter().zip(&truth.outright))
    {
        check(figure, truth)?;
    }
    check(&race.tie(), &truth.tie)?;
    check(&race.nobody(), &(Q::one() - truth.wins.iter().sum::<Q>()))?;
    check(
        &race.first_mover_advantage(),
        &(&truth.wins[0] - truth.wins.get(1).cloned().unwrap_or_default()),
    )?;
    prop_assert!(
        race.wins()
            .iter()
            .chain([&race.nobody()])
            .map(|chance| chance.exact().unwrap())
            .sum::<Fraction>()
            .is_one()
    );
    prop_assert_eq!(race.turns().mean().is_ok(), truth.length.is_some());
    if let Some((rounds, turns)) = &truth.length {
        check(&race.rounds().mean()?, rounds)?;
        check(&race.turns().mean()?, turns)?;
    }

    let k = specs.len();
    let playing: Vec<Vec<Q>> = players
        .iter()
        .map(|(steps, start)| {
            naive::positions(steps, *start, 6)
                .iter()
                .map(|at| Q::one() - &at[at.len() - 1])
                .collect()
        })
        .collect();
    let decided: Vec<Q> = (0..=5 * k)
        .map(|turns| {
            Q::one() - (0..k).map(|seat| &playing[seat][(turns + k - 1 - seat) / k]).product::<Q>()
        })
        .collect();
    prop_assert_eq!(Q::from(race.turns().pmf(4).exactly()?), &decided[4] - &decided[3]);
    prop_assert_eq!(Q::from(race.rounds().pmf(3).exactly()?), &decided[3 * k] - &decided[2 * k]);
    prop_assert!(race.rounds().pmf(0).exactly()?.is_zero());
    let pmf: Vec<Q> =
        (0..=5 * k).map(|turns| &decided[turns] - &decided[turns.saturating_sub(1)]).collect();
    prop_assert_eq!(
        &race
            .turns()
            .pmf_through(5 * k as u64)
            .exactly()?
            .into_iter()
            .map(Q::from)
            .collect::<Vec<Q>>(),
        &pmf
    );
    prop_assert_eq!(
        race.turns().minimum()?.filter(|&turns| turns <= 5 * k as u64),
        pmf.iter().position(|p| !p.is_zero()).map(|turns| turns as u64)
    );
    // The race as one chain is a second way to each figure, and the twin's mean vouches for it.
    for (length, mean) in [
        (race.rounds(), truth.length.as_ref().map(|means| &means.0)),
        (race.turns(), truth.length.as_ref().map(|means| &means.1)),
    ] {
        let whole = length.delayed(0)?;
        prop_assert_eq!(&whole.mean().exactly().ok().map(Q::from), &mean.cloned());
        prop_assert_eq!((length.modes()?, length.minimum()?), (whole.modes()?, whole.minimum()?));
        if mean.is_some() {
            check(&length.variance()?, whole.variance().exactly()?.as_ref())?;
        }
    }
    for level in [decided[4].clone(), (&decided[5 * k] + &decided[2]) / q(2, 1)] {
        let turns = decided.iter().position(|chance| *chance >= level).unwrap();
        prop_assert_eq!(race.turns().quantile(&level.clone().into())?, Some(turns as u64));
        prop_assert_eq!(race.rounds().quantile(&level.into())?, Some(turns.div_ceil(k) as u64));
    }
    Ok(())
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn one_or_two_like_players_equal_the_product_chain(a in specs(7)) {
        check_race(&[&a])?;
        check_race(&[&a, &a])?;
    }

    #[test]
    fn two_unlike_players_equal_the_product_chain(a in specs(6), b in specs(6)) {
        check_race(&[&a, &b])?;
    }

    #[test]
    fn three_players_equal_the_product_chain(a in specs(4), b in specs(3), c in specs(3)) {
        check_race(&[&a, &b, &c])?;
        check_race(&[&b, &a, &b])?;
        check_race(&[&a, &a, &a])?;
    }

    #[test]
    fn five_players_equal_the_product_chain(a in specs(2), b in specs(2)) {
        check_race(&[&a, &b, &b, &a, &b])?;
    }

    #[test]
    fn the_table_of_pairs_equals_the_product_chain(spec in specs(5)) {
        let (game, turns) = (spec.game()?, spec.turns());
        let squares: Vec<u32> = (0..spec.goal).rev().filter(|&square| game.chain_from(square).is_ok()).collect();
        let table = game.pair_table(&squares, 2, &Budget::new())?;
        prop_assert_eq!(table.iter().map(Vec::len).collect::<Vec<_>>(), vec![squares.len(); squares.len()]);
        for (row, &first) in table.iter().zip(&squares) {
            for (cell, &second) in row.iter().zip(&squares) {
                let truth = naive::race(&[(turns.clone(), first as usize), (turns.clone(), second as usize)]);
                prop_assert_eq!(cell, &naive::decimal(&truth.wins[0], 2));
                prop_assert_eq!(&Q::from(game.race_from(&[first, second])?.wins()[0].exact()?), &truth.wins[0]);
            }
        }
    }
}

#[test]
fn the_two_routes_agree_to_a_thousand_places() {
    let race = family(EndRule::Overshoot).race(2).unwrap();
    for figure in [race.wins().remove(0), race.turns().mean().unwrap()].iter().rev() {
        let (bounds, exact) = (figure.enclosure(1_000).unwrap(), figure.exact().unwrap());
        assert!(*bounds.lower() <= exact && exact <= *bounds.upper());
        assert_eq!(bounds.lower().decimal(1_000), bounds.upper().decimal(1_000));
    }
}

/// A player who at each turn finishes with one chance, and is trapped with another.
fn risky(finish: &str, trap: &str) -> Length {
    let (finish, trap) = (fraction(finish), fraction(trap));
    let stay = fraction("1") - &finish - &trap;
    let edges = [
        (0, 0, stay),
        (0, 1, finish),
        (0, 2, trap),
        (2, 3, Fraction::one()),
        (3, 2, Fraction::one()),
    ];
    Chain::from_edges(0, edges).unwrap().length()
}

#[test]
fn players_who_are_known_to_finish_race_by_their_conditional_lengths() {
    // Given that they finish, they do so at each turn with the chances 1/2 and 1/3.
    let players = [risky("1/5", "3/10"), risky("2/15", "1/5")];
    let race = Race::new(players.map(|player| player.given_finish().unwrap())).unwrap();
    check(&race.wins()[0], &q(3, 4)).unwrap();
    check(&race.rounds().mean().unwrap(), &q(3, 2)).unwrap();
}

#[test]
fn a_quick_player_who_may_be_trapped_does_not_bound_the_rounds() {
    // Half of the races end at once, and the rest wait 10 rounds on average for the second player.
    let race = Race::new([risky("1/2", "1/2"), risky("1/10", "0")]).unwrap();
    check(&race.rounds().mean().unwrap(), &q(11, 2)).unwrap();
}

#[test]
fn a_hundred_players_each_beat_the_next_and_share_the_whole() {
    let wins = family(EndRule::Bounce).race(100).unwrap().wins();
    let bounds: Vec<_> = wins.iter().map(|chance| chance.enclosure(30).unwrap()).collect();
    assert!(bounds.windows(2).all(|pair| pair[0].lower() > pair[1].upper()));
    let (lower, upper): (Fraction, Fraction) =
        (bounds.iter().map(|b| b.lower()).sum(), bounds.iter().map(|b| b.upper()).sum());
    assert!(lower <= fraction("1") && fraction("1") <= upper && upper - lower < fraction("1e-28"));
}

#[test]
fn a_rounding_tie_goes_to_the_even_digit() {
    let wins = game("goal 1", rules(EndRule::Overshoot, "0:0.6,1:0.4")).race(2).unwrap().wins();
    assert_eq!(
        (wins[0].decimal(2).unwrap(), wins[1].decimal(2).unwrap()),
        ("0.62".into(), "0.38".into())
    );
    assert_eq!(
        (wins[0].percent(0).unwrap(), wins[1].one_in(3).unwrap()),
        ("62".into(), "2.667".into())
    );
}

#[test]
fn a_fraction_is_a_figure() {
    check(&fraction("-22/7").into(), &q(-22, 7)).unwrap();
    for value in ["0", "-1/2"] {
        assert!(matches!(Figure::from(fraction(value)).one_in(2), Err(Error::Undefined(_))));
    }
}

#[test]
fn a_tie_whose_fraction_is_past_the_limit_gives_its_interval() {
    // The first player wins at once with the chance 1/8, and otherwise never.
    let stuck = game("goal 3\n1 2", rules(EndRule::Stay, "3:1/8,2:7/8")).length().unwrap();
    let race = Race::new([stuck, game("goal 1000", rules(EndRule::Stay, "d6")).length().unwrap()])
        .unwrap()
        .with_budget(&Budget::new().with_limit(300_000_000));
    let Err(Error::Undecided { lower, upper, places: 2 }) = race.wins()[0].decimal(2) else {
        panic!("the tie was decided")
    };
    assert_eq!([lower, upper], ["0.1249999999999999999999", "0.1250000000000000000001"]);
    assert_eq!(race.wins()[0].decimal(3).unwrap(), "0.125");
}

#[test]
fn unlike_players_on_full_boards_have_fractions_within_a_thousand_places_of_their_bounds() {
    use ladderchain::{Board, Game};
    let length = |board: Board, end: EndRule, die: &str, square: u32| {
        Game::new(board, crate::rules(end, die)).unwrap().chain_from(square).unwrap().length()
    };
    let first = length(Board::family(), EndRule::Overshoot, "d6", 0);
    let second = length(Board::milton_bradley(), EndRule::Stay, "d4", 7);
    let race = Race::new([first.delayed(2).unwrap(), second]).unwrap();
    for figure in [&race.turns().mean().unwrap(), &race.wins()[0], &race.tie()] {
        let bounds = figure.enclosure(1_000).unwrap();
        let exact = figure.exact().unwrap();
        assert!(bounds.lower() <= &exact && &exact <= bounds.upper());
        assert!(bounds.upper() - bounds.lower() < crate::fraction("1e-1000"));
    }
}
