//! Textbook versions of everything, on plain `BigRational`. They share no code with the crate.

use std::collections::BTreeMap;

use ladderchain::num_rational::BigRational;
use ladderchain::num_traits::{One, Zero};
use ladderchain::{EndRule, Penalty};

pub type Q = BigRational;
pub type Matrix = Vec<Vec<Q>>;

pub fn q(numer: i64, denom: i64) -> Q {
    Q::new(numer.into(), denom.into())
}

/// Solves `(I - steps) X = sides` by Gauss-Jordan elimination.
pub fn solve(steps: &Matrix, sides: &Matrix) -> Matrix {
    let n = steps.len();
    let identity = |i: usize, j: usize| q((i == j).into(), 1);
    let mut rows: Matrix = (0..n)
        .map(|i| (0..n).map(|j| identity(i, j) - &steps[i][j]).chain(sides[i].clone()).collect())
        .collect();
    for i in 0..n {
        let pivot: Vec<Q> = rows[i].iter().map(|entry| entry / &rows[i][i]).collect();
        for row in rows.iter_mut().filter(|row| !row[i].is_zero()) {
            let factor = row[i].clone();
            row.iter_mut()
                .zip(&pivot)
                .filter(|pair| !pair.1.is_zero())
                .for_each(|(entry, above)| *entry -= &factor * above);
        }
        rows[i] = pivot;
    }
    rows.into_iter().map(|row| row[n..].to_vec()).collect()
}

/// `leads[i][j]` if `j` can follow `i` after any number of steps, none included.
pub fn leads(steps: &Matrix) -> Vec<Vec<bool>> {
    let n = steps.len();
    let mut leads: Vec<Vec<bool>> =
        (0..n).map(|i| (0..n).map(|j| i == j || !steps[i][j].is_zero()).collect()).collect();
    for k in 0..n {
        for i in 0..n {
            for j in 0..n {
                leads[i][j] |= leads[i][k] && leads[k][j];
            }
        }
    }
    leads
}

/// The expected sums of `sides` over all steps begun in a state that is `open`.
pub fn totals(steps: &Matrix, open: &[bool], sides: &Matrix) -> Matrix {
    let masked = |matrix: &Matrix| {
        matrix
            .iter()
            .zip(open)
            .map(|(row, &open)| {
                row.iter().map(|entry| if open { entry.clone() } else { Q::zero() }).collect()
            })
            .collect()
    };
    solve(&masked(steps), &masked(sides))
}

/// The chance of ever being in `target`, from each state.
pub fn hitting(steps: &Matrix, target: usize) -> Vec<Q> {
    let open: Vec<bool> =
        leads(steps).iter().enumerate().map(|(i, leads)| i != target && leads[target]).collect();
    let chances =
        totals(steps, &open, &steps.iter().map(|row| vec![row[target].clone()]).collect());
    chances
        .into_iter()
        .enumerate()
        .map(|(i, row)| if i == target { Q::one() } else { row[0].clone() })
        .collect()
}

/// Where the piece is after each of 0 to `last` steps.
pub fn positions(steps: &Matrix, start: usize, last: usize) -> Matrix {
    let first = (0..steps.len()).map(|i| q((i == start).into(), 1)).collect();
    let next = |now: &Vec<Q>| {
        Some(
            (0..now.len())
                .map(|j| {
                    now.iter()
                        .zip(steps)
                        .filter(|(_, row)| !row[j].is_zero())
                        .map(|(mass, row)| mass * &row[j])
                        .sum()
                })
                .collect(),
        )
    };
    std::iter::successors(Some(first), next).take(last + 1).collect()
}

/// `E[T^k; it ends in target]` from each state, for `k` from 0 to `order`, by first-step analysis.
pub fn moments(steps: &Matrix, target: usize, order: usize) -> Matrix {
    let open: Vec<bool> =
        leads(steps).iter().enumerate().map(|(i, leads)| i != target && leads[target]).collect();
    let mut moments = vec![hitting(steps, target)];
    for k in 1..=order {
        let choose = |m: usize| (0..m).fold(Q::one(), |c, i| c * q((k - i) as i64, i as i64 + 1));
        let side = |row: &Vec<Q>| {
            vec![
                (0..k)
                    .map(|m| choose(m) * row.iter().zip(&moments[m]).map(|(p, x)| p * x).sum::<Q>())
                    .sum(),
            ]
        };
        moments.push(totals(steps, &open, &steps.iter().map(side).collect()).concat());
    }
    moments
}

#[derive(Clone, Debug)]
pub struct Spec {
    pub goal: u32,
    /// Only `path`, `roll` and the twin of a table allow it to differ from the goal.
    pub last: u32,
    pub start: u32,
    pub jumps: BTreeMap<u32, u32>,
    pub end: EndRule,
    /// Each face with its weight.
    pub die: BTreeMap<u32, u32>,
    pub chained: bool,
    pub enter_on: Vec<u32>,
    pub again_on: Vec<u32>,
    pub streak: Option<(u32, Penalty)>,
}

impl Spec {
    pub fn faces(&self) -> Vec<(u32, Q)> {
        let total: u32 = self.die.values().sum();
        self.die
            .iter()
            .filter(|entry| *entry.1 > 0)
            .map(|(&face, &weight)| (face, q(weight.into(), total.into())))
            .collect()
    }

    /// Every square that the piece touches after its walk, the one it rests on last.
    pub fn path(&self, square: u32, face: u32) -> Vec<u32> {
        let blocked =
            square == self.start && !self.enter_on.is_empty() && !self.enter_on.contains(&face);
        if face == 0 || blocked || (square + face > self.last && self.end == EndRule::Stay) {
            return vec![square];
        }
        let (mut at, mut forward) = (square, true);
        for _ in 0..face {
            forward &= at < self.last;
            if forward {
                at += 1;
            } else if self.end == EndRule::Bounce {
                at -= 1;
            }
        }
        let mut path = vec![at];
        while let Some(&to) =
            self.jumps.get(&path[path.len() - 1]).filter(|_| self.chained || path.len() == 1)
        {
            path.push(to);
        }
        path
    }

    /// The square after roll number `count` of a turn begun on `origin`, and whether another follows.
    pub fn roll(&self, origin: u32, square: u32, count: u32, face: u32) -> (u32, bool) {
        let moved = *self.path(square, face).last().unwrap();
        match self.streak {
            _ if !self.again_on.contains(&face) => (moved, false),
            Some((rolls, Penalty::Stop)) if rolls == count => (moved, false),
            Some((rolls, Penalty::Skip)) if rolls == count => (square, false),
            Some((rolls, Penalty::Undo)) if rolls == count => (origin, false),
            Some((rolls, _)) if rolls == count => (self.start, false),
            _ => (moved, moved != self.goal),
        }
    }

    fn enumerate(
        &self,
        origin: u32,
        square: u32,
        count: u32,
        chance: Q,
        ends: &mut [Q],
        goes_on: &mut [Q],
    ) {
        for (face, p) in self.faces() {
            match self.roll(origin, square, count, face) {
                (to, false) => ends[to as usize] += &chance * p,
                (to, true) if self.streak.is_none() => goes_on[to as usize] += p,
                (to, true) => self.enumerate(origin, to, count + 1, &chance * p, ends, goes_on),
            }
        }
    }

    /// The matrix of one turn over all squares. The row of a square where a turn never ends is empty.
    pub fn turns(&self) -> Matrix {
        let n = self.goal as usize + 1;
        let (mut ends, mut goes_on) = (vec![vec![Q::zero(); n]; n], vec![vec![Q::zero(); n]; n]);
        ends[n - 1][n - 1] = Q::one();
        for square in 0..self.goal {
            self.enumerate(
                square,
                square,
                1,
                Q::one(),
                &mut ends[square as usize],
                &mut goes_on[square as usize],
            );
        }
        let can_end: Vec<bool> = leads(&goes_on)
            .iter()
            .map(|leads| (0..n).any(|j| leads[j] && ends[j].iter().any(|p| !p.is_zero())))
            .collect();
        totals(&goes_on, &can_end, &ends)
    }
}

pub struct Race {
    pub wins: Vec<Q>,
    pub outright: Vec<Q>,
    pub tie: Q,
    /// The mean rounds and turns, if the race surely ends.
    pub length: Option<(Q, Q)>,
}

/// A race as one chain over every seat's position. Each player's last state is the goal.
pub fn race(players: &[(Matrix, usize)]) -> Race {
    let k = players.len();
    let mut states = vec![players.iter().map(|player| player.1).collect::<Vec<usize>>()];
    // For each state: where it leads, and the chances of each win, each outright win and a tie; the rounds; the turns.
    let (mut edges, mut sides): (Vec<Vec<(usize, Q)>>, Matrix) = (Vec::new(), Vec::new());
    while let Some(state) = states.get(edges.len()).cloned() {
        let mut outcomes = vec![(Vec::new(), Q::one())];
        for ((steps, _), &at) in players.iter().zip(&state) {
            let moves = || steps[at].iter().enumerate().filter(|(_, p)| !p.is_zero());
            outcomes = outcomes
                .iter()
                .flat_map(|(so_far, chance)| {
                    moves().map(move |(to, p)| ([&so_far[..], &[to]].concat(), chance * p))
                })
                .collect();
        }
        let (mut row, mut side) = (Vec::new(), vec![Q::zero(); 2 * k + 3]);
        side[2 * k + 1] = Q::one();
        for (next, chance) in outcomes {
            let home: Vec<usize> =
                (0..k).filter(|&seat| next[seat] + 1 == players[seat].0.len()).collect();
            side[2 * k + 2] += &chance * q(home.first().map_or(k, |seat| seat + 1) as i64, 1);
            if let Some(&first) = home.first() {
                side[first] += &chance;
                side[if home.len() == 1 { k + first } else { 2 * k }] += chance;
            } else {
                let index = states.iter().position(|known| *known == next).unwrap_or(states.len());
                states.extend((index == states.len()).then_some(next));
                row.push((index, chance));
            }
        }
        edges.push(row);
        sides.push(side);
    }
    let mut steps = vec![vec![Q::zero(); states.len()]; states.len()];
    edges
        .into_iter()
        .enumerate()
        .for_each(|(i, row)| row.into_iter().for_each(|(j, chance)| steps[i][j] += chance));
    let open: Vec<bool> = leads(&steps)
        .iter()
        .map(|leads| {
            (0..leads.len()).any(|j| leads[j] && sides[j][..k].iter().any(|p| !p.is_zero()))
        })
        .collect();
    let found = totals(&steps, &open, &sides).swap_remove(0);
    let length =
        open.iter().all(|&open| open).then(|| (found[2 * k + 1].clone(), found[2 * k + 2].clone()));
    Race {
        wins: found[..k].to_vec(),
        outright: found[k..2 * k].to_vec(),
        tie: found[2 * k].clone(),
        length,
    }
}

/// The decimal nearest to `value`, the even one of two, found by trying the neighbours.
pub fn decimal(value: &Q, places: usize) -> String {
    use ladderchain::num_traits::Signed;
    let scaled = value.abs() * q(10, 1).pow(places as i32);
    let units = [scaled.floor(), scaled.ceil()]
        .into_iter()
        .min_by_key(|units| ((units - &scaled).abs(), units.to_integer().bit(0)))
        .unwrap()
        .to_integer();
    let digits = format!("{units:0>width$}", width = places + 1);
    let (whole, part) = digits.split_at(digits.len() - places);
    format!(
        "{}{whole}{}{part}",
        if value.is_negative() && !units.is_zero() { "-" } else { "" },
        if places > 0 { "." } else { "" }
    )
}
