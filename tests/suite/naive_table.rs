//! The twin of squares with effects and of players who meet: a whole table, played roll by roll.

use std::collections::BTreeMap;

use ladderchain::num_traits::{One, Zero};
use ladderchain::{EndRule, Meet, Penalty};

use crate::naive::{self, Matrix, Q, Race, Spec, q};

#[derive(Clone, Debug)]
pub struct Table {
    pub spec: Spec,
    /// The turns that each square with an effect costs; 0 is a roll again.
    pub effects: BTreeMap<u32, u32>,
    pub meet: Meet,
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub seat: usize,
    /// Each seat's square and turns to miss.
    pub pieces: Vec<(u32, u32)>,
    /// Under a streak, the rolls of this turn and the square that it began on.
    pub streak: Option<(u32, u32)>,
}

impl Table {
    pub fn home(&self, state: &State) -> Vec<usize> {
        (0..state.pieces.len()).filter(|&seat| state.pieces[seat].0 == self.spec.goal).collect()
    }

    /// The state after a face, and whether the turn has ended.
    pub fn roll(&self, state: &State, face: u32) -> (State, bool) {
        let (spec, seat) = (&self.spec, state.seat);
        let mut pieces = state.pieces.clone();
        let ended = |pieces: Vec<(u32, u32)>| {
            (State { seat: (seat + 1) % pieces.len(), pieces, streak: None }, true)
        };
        let (from, to_miss) = pieces[seat];
        if to_miss > 0 {
            pieces[seat].1 -= 1;
            return ended(pieces);
        }
        let (made, origin) = state.streak.unwrap_or((0, from));
        let is_last = spec.streak.is_some_and(|(rolls, _)| rolls == made + 1);
        let mut again = spec.again_on.contains(&face);
        if let Some((_, penalty)) =
            spec.streak.filter(|&(_, then)| is_last && again && then != Penalty::Stop)
        {
            pieces[seat].0 = match penalty {
                Penalty::Skip => from,
                Penalty::Undo => origin,
                _ => spec.start,
            };
            return ended(pieces);
        }

        let is_held =
            from == spec.start && !spec.enter_on.is_empty() && !spec.enter_on.contains(&face);
        if face > 0 && !is_held && (from + face <= spec.last || spec.end != EndRule::Stay) {
            let to = *spec.path(from, face).last().unwrap();
            for piece in pieces
                .iter_mut()
                .filter(|piece| piece.0 == to && to != spec.start && to != spec.goal)
            {
                match self.meet {
                    Meet::Bump => *piece = (spec.start, 0),
                    Meet::Swap => *piece = (from, 0),
                    _ => {}
                }
            }
            pieces[seat] = (to, self.effects.get(&to).copied().unwrap_or(0));
            again = self.effects.get(&to).map_or(again, |&turns| turns == 0) && to != spec.goal;
        }
        if !again || is_last {
            return ended(pieces);
        }
        (State { seat, pieces, streak: spec.streak.map(|_| (made + 1, origin)) }, false)
    }

    /// `None` if it has too many states to solve quickly.
    pub fn race(&self, pieces: &[(u32, u32)]) -> Option<Race> {
        let k = pieces.len();
        let mut states = vec![State { seat: 0, pieces: pieces.to_vec(), streak: None }];
        // For each state: where it leads, and the chances of each win, each outright win and a tie; the rounds; the turns.
        let (mut edges, mut sides): (Vec<(usize, usize, Q)>, Matrix) = (Vec::new(), Vec::new());
        while let Some(state) = states.get(sides.len()).cloned() {
            let mut side = vec![Q::zero(); 2 * k + 3];
            for (face, chance) in self.spec.faces() {
                let (next, has_ended) = self.roll(&state, face);
                if has_ended && self.home(&state).is_empty() {
                    side[2 * k + 1] += &chance * q((state.seat == 0).into(), 1);
                    side[2 * k + 2] += &chance;
                }
                let home = self.home(&next);
                if has_ended && next.seat == 0 && !home.is_empty() {
                    side[home[0]] += &chance;
                    side[if home.len() == 1 { k + home[0] } else { 2 * k }] += chance;
                    continue;
                }
                let index = states.iter().position(|known| *known == next).unwrap_or(states.len());
                states.extend((index == states.len()).then_some(next));
                edges.push((sides.len(), index, chance));
            }
            sides.push(side);
            if states.len() > 90 {
                return None;
            }
        }
        let mut steps = vec![vec![Q::zero(); states.len()]; states.len()];
        edges.into_iter().for_each(|(i, j, chance)| steps[i][j] += chance);
        let ends = |j: usize| sides[j][..k].iter().any(|p| !p.is_zero());
        let open: Vec<bool> = naive::leads(&steps)
            .iter()
            .map(|leads| (0..leads.len()).any(|j| leads[j] && ends(j)))
            .collect();
        let found = naive::totals(&steps, &open, &sides).swap_remove(0);
        let is_sure = found[..k].iter().sum::<Q>().is_one();
        Some(Race {
            wins: found[..k].to_vec(),
            outright: found[k..2 * k].to_vec(),
            tie: found[2 * k].clone(),
            length: is_sure.then(|| (found[2 * k + 1].clone(), found[2 * k + 2].clone())),
        })
    }
}
