//! The problem that a certificate states, and its Markov chains with the names that the checker gives their states.

use std::collections::{BTreeMap, HashSet};

use crate::budget::Budget;
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::game::{Game, Mechanics, Penalty, Turn};
use crate::number::Fraction;
use crate::report::request::{Request, Subject};
use crate::report::sections::needs_p;
use crate::report::study::{ChainStudy, Coverage, GameStudy};
use crate::report::tree::{Map, Node};

pub struct Problem {
    /// The game and each player's square, unless the problem is a chain.
    pub game: Option<(Game, Vec<u32>)>,
    /// The chain itself, or that of the first player's turns.
    pub chain: Chain<String>,
    pub players: usize,
}

impl Problem {
    /// Returns `None` for a decision process or a game with choices, which is not one Markov chain.
    pub fn of(request: &Request) -> Result<Option<Self>> {
        match &request.subject {
            Subject::Decisions(_) => Ok(None),
            Subject::Game(game) if game.rules().has_choices() => Ok(None),
            Subject::Game(game) => {
                let study = GameStudy::new(game, request, Coverage::AllPlayers)?;
                Ok(Some(Self {
                    chain: study.named_chain()?,
                    players: study.seats.len(),
                    game: Some((game.clone(), study.seats)),
                }))
            }
            Subject::Chain(chain) => {
                if !request.rewards.iter().all(|(_, rewards)| rewards.belong_to(chain)) {
                    return Err(Error::Incompatible("a certificate", "rewards of another chain"));
                }
                let chain = with_distinct_names(ChainStudy::new(chain, request))?;
                Ok(Some(Self { game: None, chain, players: request.player_count() }))
            }
            Subject::BiasedGame(_) | Subject::Family(_) => Err(needs_p()),
        }
    }

    fn statement(&self, request: &Request, has_race: bool) -> Map {
        let mut entries = vec![("chain".into(), Node::compact(&self.chain))];
        entries.extend(has_race.then(|| ("players".into(), Node::data(&self.players))));
        entries.extend(request.horizon.map(|steps| ("horizon".into(), Node::data(&steps))));
        entries.extend(request.discount.as_ref().map(|rate| ("discount".into(), Node::data(rate))));
        let rewards = request.rewards.iter().map(|(name, rewards)| {
            let named = |(state, reward)| (&self.chain.states()[state], reward);
            let by_state: BTreeMap<&String, &Fraction> = rewards.by_state().map(named).collect();
            (name, Node::compact(&by_state))
        });
        if !request.rewards.is_empty() {
            entries.push(("rewards".into(), Node::map(rewards)));
        }
        entries
    }

    /// The game and the players' squares, if one player can move another's piece.
    pub fn meeting(&self) -> Option<&(Game, Vec<u32>)> {
        self.game.as_ref().filter(|(game, _)| game.mechanics().players_interact(self.players))
    }
}

/// The entries of the certificate that state the game, or the chain if there is one.
pub fn statement(problem: Option<&Problem>, request: &Request, has_race: bool) -> Map {
    match (&request.subject, problem) {
        (Subject::Game(game), _) => {
            let squares = request.seats(game.board().start());
            vec![("game".into(), Node::data(game)), ("squares".into(), Node::compact(&squares))]
        }
        (_, Some(problem)) => problem.statement(request, has_race),
        (_, None) => Map::new(),
    }
}

/// The study's chain, in which a copy of the start has a name of its own.
fn with_distinct_names(study: ChainStudy) -> Result<Chain<String>> {
    let mut names = study.chain.states().to_vec();
    if study.copied_start.is_some() {
        names.last_mut().expect("the copy is the last state").push_str(" (at the start)");
    }
    let mut seen = HashSet::new();
    if let Some(state) = names.iter().find(|&name| !seen.insert(name)) {
        return Err(Error::RepeatedState { state: state.clone() });
    }
    Ok(study.chain.with_states(names))
}

/// The pieces of all the players, and the player who rolls next. Once that player has won, there are no pieces.
type Seating = (Vec<Turn>, usize);

/// The chain of all the players' pieces, whose step is one roll.
pub fn table(game: &Mechanics, squares: &[u32], budget: &Budget) -> Result<Chain<String>> {
    let step = |(pieces, player): &Seating| {
        let throws = pieces.get(*player).map_or(&[][..], |&mover| game.throws(mover));
        let outcomes = throws.iter().map(|(face, weight)| {
            let mut pieces = pieces.clone();
            let (roll, next) = game.roll_at_table(&mut pieces, *player, *face);
            let seating = if roll.wins { (Vec::new(), *player) } else { (pieces, next) };
            (seating, Fraction::reduced(weight.clone(), game.total().clone()))
        });
        outcomes.collect::<Vec<(Seating, Fraction)>>()
    };
    let start = (squares.iter().copied().map(Turn::beginning_on).collect(), 0);
    let chain = Chain::within(budget, || Chain::from_fn(start, step))?;
    Ok(chain.renamed(|seating| seating_name(game, seating)))
}

fn seating_name(game: &Mechanics, (pieces, player): &Seating) -> String {
    if pieces.is_empty() {
        return format!("won by {player}");
    }
    let name = |piece: &Turn| piece_name(game, piece);
    format!("{}; {player}", pieces.iter().map(name).collect::<Vec<String>>().join(", "))
}

pub fn piece_name(game: &Mechanics, piece: &Turn) -> String {
    let can_undo = matches!(game.rules().streak(), Some((_, Penalty::Undo)));
    match piece.counted_rolls() {
        0 => piece.place().to_string(),
        rolls => {
            let origin = if can_undo { piece.origin() } else { 0 };
            format!("{} after {rolls} from {origin}", piece.place())
        }
    }
}
