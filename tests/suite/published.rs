//! Values found without this crate. `docs/results.md` credits the published ones.

use ladderchain::num_bigint::BigInt;
use ladderchain::{Board, EndRule, Fraction, Game, Rules};

use crate::exact::Exactly;
use crate::{family, fraction};

/// Whether a long fraction has this residue modulo 2^61 - 1.
fn has_residue(value: &Fraction, residue: u64) -> bool {
    (value.numer() - value.denom() * residue) % ((1_u64 << 61) - 1) == BigInt::ZERO
}

#[test]
fn the_mean_of_althoen_king_and_schilling() {
    let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay)).unwrap();
    assert_eq!(
        game.length().unwrap().mean().exactly().unwrap(),
        fraction(
            "225837582538403273407117496273279920181931269186581786048583/5757472998140039232950575874628786131130999406013041613400"
        )
    );
}

#[test]
fn the_first_player_fraction_of_robin_five_words() {
    let game = Game::new(Board::milton_bradley_48(), Rules::new(EndRule::Stay)).unwrap();
    assert_eq!(
        game.race(2).unwrap().wins()[0].exact().unwrap().to_string(),
        include_str!("../data/first-player-milton-bradley-48-stay.txt").trim()
    );
}

#[test]
fn the_family_board_under_both_end_rules() {
    for (end, mean, first) in [
        (EndRule::Overshoot, "58.631466768468", "0.505224500866"),
        (EndRule::Bounce, "128.375873214790", "0.502128633635"),
    ] {
        assert_eq!(
            format!("{:.12}", family(end).length().unwrap().mean().exactly().unwrap()),
            mean
        );
        assert_eq!(family(end).race(2).unwrap().wins()[0].decimal(12).unwrap(), first);
    }
}

#[test]
fn three_players_exactly() {
    let wins = family(EndRule::Overshoot).race(3).unwrap().wins();
    let known = [
        ("0.340023161537", 1_360_751_230_323_559_218),
        ("0.333286529533", 1_014_699_051_185_261_726),
        ("0.326690308929", 2_236_235_736_918_566_959),
    ];
    assert_eq!(
        wins.iter().map(|chance| chance.decimal(12).unwrap()).collect::<Vec<_>>(),
        known.map(|seat| seat.0)
    );
    assert!(
        wins.iter()
            .zip(known)
            .all(|(chance, (_, residue))| has_residue(&chance.exact().unwrap(), residue))
    );
}

#[cfg(feature = "files")]
#[test]
fn the_means_of_the_large_boards() {
    for (name, residue) in [
        ("short-1000", 1_658_997_786_102_308_457),
        ("far-1000", 230_245_668_461_833_004),
        ("short-10000", 1_608_976_049_745_113_933),
        ("far-10000", 2_017_108_786_143_493_209),
    ] {
        let file = ladderchain::GameFile::read(format!(
            "{}/benches/boards/{name}.json",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap();
        assert!(
            has_residue(&file.game().unwrap().length().unwrap().mean().exactly().unwrap(), residue),
            "{name}"
        );
    }
}
