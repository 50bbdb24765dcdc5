//! The distribution of the face that is played, for each die of a game and under a policy.

use dashu_int::UBig;
use std::collections::BTreeMap;

use super::board::Board;
use super::die::Die;
use super::face::{Face, sorted};
use super::rules::{EndRule, Rules};
use crate::error::{Error, Result};
use crate::number::{best_of_draws, lcm};

/// Faces in order, with positive weights.
pub(crate) type Throws = [(Face, UBig)];

/// The dice of a game, and the policy's choice in each state of a turn. `Point` is the type of those states.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Thrower<Point> {
    /// The faces of each die, with weights over a denominator that is common to all the dice.
    pub dice: Vec<Vec<(Face, UBig)>>,
    /// The distinct faces of all the dice, in order.
    pub faces: Vec<Face>,
    pick: u32,
    /// The sum of the weights of any one plan.
    pub total: UBig,
    /// The distinct choices of the policy. The first is the default, for states that `plan_at` does not list.
    plans: Vec<Plan>,
    plan_at: BTreeMap<Point, usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Plan {
    /// The index of the chosen die or, under the `pick` rule, the indices of the die's faces from best to worst.
    pub ranks: Vec<usize>,
    pub throws: Vec<(Face, UBig)>,
}

impl<Point: Ord> Thrower<Point> {
    pub fn new(board: &Board, rules: &Rules) -> Result<Self> {
        let common = rules.dice().iter().fold(UBig::ONE, |common, die| lcm(&common, die.total()));
        let total = common.pow(rules.pick() as usize);
        Die::check_total(&total)?;
        let mut dice = Vec::new();
        for die in rules.dice() {
            let scale = &common / die.total();
            dice.push(
                of(die, board, rules)?
                    .into_iter()
                    .map(|(face, weight)| (face, weight * &scale))
                    .collect::<Vec<_>>(),
            );
        }
        let faces = sorted(dice.iter().flatten().map(|&(face, _)| face));
        let first_ranks = if rules.pick() > 1 { (0..faces.len()).collect() } else { vec![0] };
        let mut thrower = Self {
            dice,
            faces,
            pick: rules.pick(),
            total,
            plans: Vec::new(),
            plan_at: BTreeMap::new(),
        };
        thrower.plans.push(thrower.plan_for(first_ranks));
        Ok(thrower)
    }

    fn plan_for(&self, ranks: Vec<usize>) -> Plan {
        if self.pick == 1 {
            return Plan { throws: self.dice[ranks[0]].clone(), ranks };
        }
        let mut throws = self.dice[0].clone();
        let shares = best_of_draws(ranks.iter().map(|&face| &throws[face].1), self.pick);
        for (&face, share) in ranks.iter().zip(shares) {
            throws[face].1 = share;
        }
        Plan { ranks, throws }
    }

    /// Adopts a policy, which gives the ranks of a [`Plan`] for some of the states.
    pub fn follow(&mut self, strategy: Vec<(Point, Vec<usize>)>) {
        let mut numbers = BTreeMap::new();
        for (point, ranks) in strategy {
            let number = *numbers.entry(ranks).or_insert_with_key(|ranks: &Vec<usize>| {
                self.plans.push(self.plan_for(ranks.clone()));
                self.plans.len() - 1
            });
            self.plan_at.insert(point, number);
        }
    }

    /// Removes every choice, so that each roll is a single throw of the die with index `die`.
    pub fn keep_only(&mut self, die: usize) {
        self.dice = vec![self.dice.swap_remove(die)];
        self.pick = 1;
        self.total = self.dice[0].iter().map(|(_, weight)| weight).sum();
        self.plans = vec![self.plan_for(vec![0])];
        self.plan_at.clear();
    }

    #[inline]
    pub fn plan(&self, point: &Point) -> &Plan {
        &self.plans[self.plan_at.get(point).copied().unwrap_or(0)]
    }
}

/// Checks that `die` fits the board, and returns its weighted faces. Doubles are separate faces if a rule names them.
fn of(die: &Die, board: &Board, rules: &Rules) -> Result<Vec<(Face, UBig)>> {
    for (face, _) in die.chances() {
        let what = match face {
            Face::To(square) if square > board.last() => "square",
            Face::Next(_, colour) if !board.colours.contains_key(&colour) => "colour",
            _ => continue,
        };
        return Err(Error::NowhereToGo { face: face.to_string(), what, last: board.last() });
    }
    // The farthest bounce is the highest face, thrown from the highest square that is not the goal.
    let last = board.last();
    let highest = if board.has_squares_beyond_goal() { last } else { last - 1 };
    if rules.end() == EndRule::Bounce && die.highest_face() > 2 * last - highest {
        return Err(Error::BouncePastZero { face: die.highest_face(), goal: last });
    }
    let mut lists = [rules.enter_on(), rules.again_on()]
        .into_iter()
        .chain(board.holds().map(|(_, faces)| faces));
    let doubles = lists.any(|faces| faces.contains(&Face::Doubles)).then(|| die.with_doubles());
    Ok(doubles.flatten().unwrap_or_else(|| die.weights().to_vec()))
}

pub(super) fn check_holds(board: &Board, rules: &Rules) -> Result<()> {
    let has_doubles = board.holds().len() > 0 && rules.has_face(Face::Doubles);
    for (square, faces) in board.holds() {
        let is_lacking = |&&face: &&Face| {
            if face == Face::Doubles { !has_doubles } else { !rules.has_face(face) }
        };
        if let Some(face) = faces.iter().find(is_lacking) {
            return Err(Error::HeldForEver { square, face: face.to_string() });
        }
    }
    Ok(())
}
