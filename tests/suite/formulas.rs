//! Formulas in p, against the twin at single values.

use ladderchain::{
    BiasedDie, BiasedGame, Board, Die, EndRule, Error, Family, Fraction, Polynomial, Rules,
};
use proptest::prelude::*;

use crate::fraction;
use crate::naive::{self, Spec};
use crate::random::{config, specs};

fn biased(board: &str, end: EndRule, die: &str) -> BiasedGame {
    BiasedGame::new(board.parse().unwrap(), Rules::new(end), die.parse().unwrap()).unwrap()
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn the_formula_is_the_mean_at_any_p(spec in specs(9), weight in 1..9_u32) {
        let game = spec.game()?;
        let face = *spec.die.keys().next_back().unwrap();
        let Ok(die) = BiasedDie::loading(game.rules().die(), face) else { return Ok(()) };
        let Ok(biased) = BiasedGame::new(game.board().clone(), game.rules().clone(), die) else { return Ok(()) };
        let mut loaded: Spec = spec.clone();
        loaded.die.insert(face, weight);
        let p = Fraction::new(weight, loaded.die.values().sum::<u32>())?;
        let turns = loaded.turns();
        let (start, goal) = (spec.start as usize, spec.goal as usize);
        let is_sure = naive::hitting(&turns, goal)[start] == naive::q(1, 1);
        prop_assert_eq!(biased.mean().is_ok(), is_sure);
        if let Ok(mean) = biased.mean() {
            prop_assert_eq!(mean.at(&p)?, Fraction::from(naive::moments(&turns, goal, 1)[1][start].clone()));
            let (_, least) = mean.least()?;
            for step in 1..20 {
                prop_assert!(least.compare(mean.at(&Fraction::new(step, 20)?)?)?.is_le());
            }
        }
    }

    #[test]
    fn a_polynomial_prints_as_it_parses_and_no_text_panics(text in "[-+*/^()p0-9. ]{0,14}") {
        if let Ok(polynomial) = text.parse::<Polynomial>() {
            prop_assert_eq!(polynomial.to_string().parse::<Polynomial>()?, polynomial);
        }
    }
}

#[test]
fn a_die_loaded_to_five_tends_to_93_turns() {
    let die = BiasedDie::loading(&Die::default(), 5).unwrap();
    let mean = BiasedGame::new(Board::milton_bradley_48(), Rules::new(EndRule::Stay), die)
        .unwrap()
        .mean()
        .unwrap();
    assert_eq!(mean.limits()[1], Some(93.into()));
    assert_eq!(
        mean.at(&fraction("1/6")).unwrap().to_string(),
        ladderchain::Game::new(Board::milton_bradley_48(), Rules::new(EndRule::Stay))
            .unwrap()
            .length()
            .unwrap()
            .mean()
            .unwrap()
            .to_string()
    );
}

#[test]
fn the_least_value_is_proved() {
    let mean =
        biased("goal 30, 3:22, 11:26, 19:7, 27:1", EndRule::Stay, "1:(1-p)^2,2:2*p*(1-p),3:p^2")
            .mean()
            .unwrap();
    let (p, value) = mean.least().unwrap();
    assert_eq!(format!("{p:.12} {value:.12}"), "0.555232761077 15.554184597471");
    assert_eq!((mean.limits(), p.exact()), ([None, None], Err(Error::Irrational)));

    let coin = biased("goal 3", EndRule::Overshoot, "1:p,2:1-p").mean().unwrap();
    assert_eq!(
        format!("{coin}, {}, {:?}", coin.latex(), coin.least().unwrap()),
        "2 + p^2, 2 + p^{2}, (0, 2)"
    );
}

/// A chain that ends on each step with a chance.
fn waiting(chance: &str) -> ladderchain::Result<Family<bool>> {
    let chance: Polynomial = chance.parse()?;
    Family::from_fn(false, |&is_over| {
        if is_over { vec![] } else { vec![(true, chance.clone()), (false, 1 - &chance)] }
    })
}

#[test]
fn of_equal_least_values_the_lowest_p_is_given() {
    let least =
        |chance: &str| format!("{:.6?}", waiting(chance).unwrap().mean().unwrap().least().unwrap());
    assert_eq!(least("1/2"), "(0.000000, 2.000000)");
    // The value 1 is reached at 1/3, and again at the irrational root of 1/2.
    assert_eq!(least("1-(p^2-1/2)^2*(p-1/3)^2"), "(0.333333, 1.000000)");
    assert_eq!(least("p(1-p)^2"), "(0.333333, 6.750000)");
    assert_eq!(least("1/2 - (1/8 - p(1-p))^2"), "(0.146447, 2.000000)");
    assert_eq!(waiting("p(1-p)^2").unwrap().mean().unwrap().least().unwrap().0.to_string(), "1/3");
}

#[test]
fn chances_must_be_chances_for_every_p() {
    assert!(matches!("1:p,2:1-p,3:p".parse::<BiasedDie>(), Err(Error::FormulaSum { .. })));
    assert!(matches!(waiting("2+p"), Err(Error::NoValidRange { intervals: 0 })));
    assert!(matches!(waiting("(3p-1)^2/9 - 1/10^30"), Err(Error::NoValidRange { intervals: 2 })));
    // A chance may touch 0, unless that leaves no way out.
    assert_eq!(waiting("1-(2p-1)^2").unwrap().mean().unwrap().to_string(), "1/(4p - 4p^2)");
    assert!(matches!(waiting("(2p-1)^2").unwrap().mean(), Err(Error::Undefined(_))));
    assert!(matches!(waiting("p^101"), Err(Error::OutOfRange { .. })));
    assert!(matches!(waiting("p").unwrap().at(&2.into()), Err(Error::Parameter { .. })));
}

#[cfg(feature = "files")]
#[test]
fn a_file_in_p_reads_in_every_form() {
    use ladderchain::{ChainReader, GameFile};
    let files = [
        ("m.csv", "Tennis\n;deuce;in;out;won;lost\ndeuce;;P;1 - p;;\nin;1-p;;;p;\nout;p;;;;1-p\n"),
        (
            "m.csv",
            "from,to,p\ndeuce,in,p\ndeuce,out,1-p\nin,won,p\nin,deuce,1-p\nout,deuce,p\nout,lost,1-p\n",
        ),
        (
            "m.json",
            r#"{"deuce": {"in": "p", "out": "1-p"}, "in": {"won": "p", "deuce": "1-p"}, "out": {"deuce": "p", "lost": "1-p"}}"#,
        ),
    ];
    for (name, text) in files {
        let read = |reader: ChainReader| reader.read_from(name, text.as_bytes());
        assert!(read(ChainReader::new()).unwrap_err().to_string().contains("depend on p"));
        let file = read(ChainReader::new().formulas(true).to(["won"])).unwrap();
        assert_eq!(
            format!("{:?}", file.family().unwrap().absorption().unwrap()),
            r#"[("won", p^2/(1 - 2p + 2p^2))]"#
        );
        assert_eq!(
            read(ChainReader::new().p(fraction("0.6")))
                .unwrap()
                .chain()
                .reach_chance("won")
                .unwrap()
                .to_string(),
            "9/13"
        );
    }
    assert_eq!(crate::read_chain(",p,q\np,0.5,0.5\nq,0,1\n").unwrap().states(), ["p", "q"]);

    let game = biased("goal 9, 7:2", EndRule::Bounce, "1:p,2:1-p");
    let file =
        GameFile::from_reader("g.json", serde_json::to_string(&game).unwrap().as_bytes()).unwrap();
    assert_eq!(file.biased_game().unwrap(), Some(game.clone()));
    assert_eq!(file.with_p(fraction("0.3")).game(), game.at(&fraction("0.3")));
}

#[test]
fn a_family_is_built_within_its_budget() {
    let line = |last: u32| {
        let budget = ladderchain::Budget::new().with_memory_limit(100_000);
        let step = move |&n: &u32| (n < last).then_some((n + 1, 1));
        Family::within(&budget, || Family::from_fn(0, step))
    };
    assert!(line(3).is_ok());
    assert!(matches!(line(10_000), Err(Error::TooCostly { memory_limit: 100_000, .. })));
}

#[test]
#[cfg(feature = "files")]
fn formulas_events_and_kinds_of_error_are_written_by_serde() {
    let p = Polynomial::p();
    let wait = Family::from_fn(
        0,
        |&n: &u8| if n == 0 { vec![(1, p.clone()), (0, 1 - &p)] } else { vec![] },
    );
    let event = ladderchain::Event::Jump { from: 3, to: 9 };
    let misuse = BiasedDie::loading(&ladderchain::Die::fair(1).unwrap(), 1).unwrap_err();
    assert_eq!(
        serde_json::to_string(&(wait.unwrap().mean().unwrap(), event, misuse.kind())).unwrap(),
        r#"[{"numerator":["1"],"denominator":["0","1"]},{"jump":{"from":3,"to":9}},"bad_input"]"#
    );
}

#[test]
fn a_long_chain_with_short_cycles_has_a_formula() {
    // The first to win five games of tennis takes the match.
    let p = ladderchain::Polynomial::p();
    let point = |[games, points]: [[u8; 2]; 2], winner: usize| {
        let (mut games, mut points) = (games, points);
        points[winner] += 1;
        if points[winner] >= 4 && points[winner] >= points[1 - winner] + 2 {
            games[winner] += 1;
            points = [0, 0];
        }
        [games, if points == [4, 4] { [3, 3] } else { points }]
    };
    let step = |&score: &[[u8; 2]; 2]| match score[0].contains(&5) {
        true => vec![],
        false => vec![(point(score, 0), p.clone()), (point(score, 1), 1 - &p)],
    };
    let tennis = ladderchain::Family::from_fn([[0; 2]; 2], step).unwrap();
    let tennis = tennis.with_budget(&ladderchain::Budget::new().with_limit(1_000_000_000));
    let value = crate::fraction("3/5");
    let mean = tennis.at(&value).unwrap().length().mean().unwrap().exact().unwrap();
    assert_eq!(tennis.mean().unwrap().at(&value).unwrap(), mean);
}
