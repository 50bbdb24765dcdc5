//! The Game of the Goose, which the crate has no built-in rules for, modelled as a Markov chain with a custom state
//! type.
//!
//! The rules are those of the mCRL2 model that goes with Groote, Wiedijk and Zantema, *A
//! probabilistic analysis of the Game of the Goose*, SIAM Review 58 (2016).

use ladderchain::{Budget, Chain, Fraction, Result};

const GOAL: i8 = 63;
const INN: i8 = 19;
/// The well and the prison hold a piece until another arrives.
const HOLDING: [i8; 2] = [31, 52];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Piece {
    square: i8,
    rests: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum State<const PLAYERS: usize> {
    Turn { seat: usize, pieces: [Piece; PLAYERS] },
    Won { seat: usize },
    Drawn,
}

/// The square on which a throw of two dice leaves a piece, ignoring the other pieces.
fn throw(mut square: i8, dice: [i8; 2]) -> i8 {
    let mut pips = dice[0] + dice[1];
    if square == 0 && pips == 9 {
        return if dice.contains(&4) { 53 } else { 26 };
    }
    loop {
        square += pips;
        if square > GOAL {
            square = GOAL - (square - GOAL);
            pips = -pips;
        }
        match square {
            6 => return 12,
            42 => return 30,
            58 => return 0,
            1..GOAL if matches!(square % 9, 0 | 5) => {} // A goose repeats the throw.
            _ => return square,
        }
    }
}

fn after<const PLAYERS: usize>(
    seat: usize,
    mut pieces: [Piece; PLAYERS],
    dice: [i8; 2],
) -> State<PLAYERS> {
    let Piece { square: from, rests } = pieces[seat];
    let is_taken =
        |square: i8| (0..PLAYERS).any(|other| other != seat && pieces[other].square == square);
    let to = throw(from, dice);
    let is_held = HOLDING.contains(&from) && !is_taken(from);
    let is_blocked = is_taken(to) && !HOLDING.contains(&to);
    pieces[seat] = if rests || is_held || is_blocked {
        Piece { square: from, rests: false }
    } else {
        Piece { square: to, rests: to == INN }
    };

    let holds_one = |square: &i8| pieces.iter().any(|piece| piece.square == *square);
    match pieces[seat].square {
        GOAL => State::Won { seat },
        _ if PLAYERS == HOLDING.len() && HOLDING.iter().all(holds_one) => State::Drawn,
        _ => State::Turn { seat: (seat + 1) % PLAYERS, pieces },
    }
}

fn solve<const PLAYERS: usize>() -> Result<()> {
    let chance = Fraction::new(1, 36)?;
    let step = |state: &State<PLAYERS>| match *state {
        State::Turn { seat, pieces } => {
            (0..36).map(|n| (after(seat, pieces, [n / 6 + 1, n % 6 + 1]), chance.clone())).collect()
        }
        State::Won { .. } | State::Drawn => Vec::new(),
    };
    let start = State::Turn { seat: 0, pieces: [Piece { square: 0, rests: false }; PLAYERS] };
    let budget = Budget::new()
        .with_limit(10 * Budget::DEFAULT_LIMIT)
        .with_memory_limit(4 * Budget::DEFAULT_MEMORY_LIMIT);
    let chain = Chain::within(&budget, || Chain::from_fn(start, step))?;

    println!("{PLAYERS} players, {} states", chain.states().len());
    let mut lines = Vec::new();
    for (end, chance) in chain.absorption()? {
        let outcome = match end {
            State::Won { seat } => format!("seat {} wins", seat + 1),
            _ => "the game is drawn".into(),
        };
        lines.push(format!("  {outcome:18} {}", chance.decimal(12)?));
    }
    lines.sort();
    println!("{}", lines.join("\n"));
    Ok(())
}

fn main() -> Result<()> {
    solve::<2>()?;
    solve::<3>()
}
