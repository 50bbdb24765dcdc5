//! Matches against a game-by-game count.

use ladderchain::num_traits::{One, Zero};
use ladderchain::{EndRule, MatchRules, Race};
use proptest::prelude::*;

use crate::naive::{self, Q};
use crate::races::check;
use crate::random::{config, specs};
use crate::{family, fraction, game, rules};

proptest! {
    #![proptest_config(config(80))]

    #[test]
    fn a_match_equals_a_count_of_leads(a in specs(4), b in specs(4), games in 1..9_usize, equal_turns: bool, alternate: bool) {
        let rules = MatchRules::best_of(games as u32)?.with_equal_turns(equal_turns).with_alternate(alternate);
        let contest = Race::new([a.game()?.length()?, b.game()?.length()?])?.match_of(rules);
        let [a, b] = [a, b].map(|spec| (spec.turns(), spec.start as usize));
        let (opening, swapped) = (naive::race(&[a.clone(), b.clone()]), naive::race(&[b, a]));
        prop_assert_eq!(contest.is_ok(), opening.length.is_some());
        let Ok(contest) = contest else { return Ok(()) };

        // The chance of each lead of the first player, from -games up.
        let mut leads = vec![Q::one()];
        for number in 0..games {
            let (race, seat) = if alternate && number % 2 == 1 { (&swapped, 1) } else { (&opening, 0) };
            let sides = if equal_turns { &race.outright } else { &race.wins };
            let step = [sides[1 - seat].clone(), if equal_turns { race.tie.clone() } else { Q::zero() }, sides[seat].clone()];
            leads = (0..leads.len() + 2).map(|to| (0..3).filter_map(|by| Some(leads.get(to.checked_sub(by)?)? * &step[by])).sum()).collect();
        }
        check(&contest.wins()[0], &leads[games + 1..].iter().sum())?;
        check(&contest.wins()[1], &leads[..games].iter().sum())?;
        check(&contest.drawn(), &leads[games])?;
    }
}

#[test]
fn a_long_match_is_enclosed_around_its_fraction() {
    let race = game("goal 1", rules(EndRule::Stay, "d60")).race(2).unwrap();
    for (games, equal_turns, alternate) in
        [(9_999, false, false), (2_000, true, false), (2_001, false, true)]
    {
        let contest = race
            .match_of(
                MatchRules::best_of(games)
                    .unwrap()
                    .with_equal_turns(equal_turns)
                    .with_alternate(alternate),
            )
            .unwrap();
        let (bounds, exact) =
            (contest.wins()[0].enclosure(40).unwrap(), contest.wins()[0].exact().unwrap());
        assert!(
            *bounds.lower() <= exact
                && exact <= *bounds.upper()
                && bounds.upper() - bounds.lower() < fraction("1e-40")
        );
    }
}

#[test]
fn matches_on_the_family_board_have_their_known_digits() {
    let race = family(EndRule::Bounce).race(2).unwrap();
    let first = |rules: MatchRules| race.match_of(rules).unwrap().wins()[0].decimal(20).unwrap();
    let best_of = |games| MatchRules::best_of(games).unwrap();
    assert_eq!(first(best_of(99)), "0.51693661883574751450");
    assert_eq!(first(best_of(5).with_alternate(true)), "0.50079824725843478150");
    assert_eq!(first(best_of(99).with_equal_turns(true)), "0.48851833611277379115");
}
