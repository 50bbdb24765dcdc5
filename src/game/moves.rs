//! What can happen, leaving aside how likely it is: searches over all sequences of rolls.

use std::collections::VecDeque;

use super::{Game, Penalty, Turn};
use crate::error::{Error, Result};
use crate::graph::{Graph, marked};

impl Game {
    /// The rolls of a game with the fewest turns, turn by turn, or `None` if the goal cannot be
    /// reached. Takes time in proportion to squares times faces.
    ///
    /// ```
    /// use ladderchain::{EndRule, Game, Rules};
    ///
    /// let game = Game::new("goal 20\n3 -> 15".parse()?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.shortest_game(), Some(vec![vec![3], vec![5]]));
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn shortest_game(&self) -> Option<Vec<Vec<u32>>> {
        self.shortest_game_from(self.board.start)
    }

    pub(crate) fn shortest_game_from(&self, square: u32) -> Option<Vec<Vec<u32>>> {
        let (first, last) = (self.node(square), self.node(self.board.goal));
        // For each node, the node and the roll that first led to it.
        let mut came_by: Vec<Option<(u32, u32, bool)>> = vec![None; last + 1];
        let (mut this_turn, mut next_turn) =
            (VecDeque::from([(first, (0, 0, false))]), VecDeque::new());
        while came_by[last].is_none() {
            if this_turn.is_empty() {
                std::mem::swap(&mut this_turn, &mut next_turn);
            }
            let (node, step) = this_turn.pop_front()?;
            if came_by[node].is_none() {
                came_by[node] = Some(step);
                for (face, next, again) in self.moves(node).filter(|step| came_by[step.1].is_none())
                {
                    if again { &mut this_turn } else { &mut next_turn }
                        .push_back((next, (node as u32, face, again)));
                }
            }
        }
        let (mut turns, mut node): (VecDeque<VecDeque<u32>>, usize) = (VecDeque::new(), last);
        while node != first {
            let (before, face, again) = came_by[node]?;
            if !again {
                turns.push_front(VecDeque::new());
            }
            turns.front_mut()?.push_front(face);
            node = before as usize;
        }
        Some(turns.into_iter().map(Vec::from).collect())
    }

    /// For each square, whether a turn that begins there can lead to the goal.
    pub(crate) fn hopeful(&self) -> Vec<bool> {
        let nodes = self.graph().leading_to([self.node(self.board.goal)]);
        nodes.into_iter().step_by(self.rules.rolls_counted() as usize).collect()
    }

    /// Refuses squares that players cannot take their turns from.
    pub(crate) fn check_squares(&self, squares: &[u32]) -> Result<()> {
        if let Some(&square) = squares.iter().find(|&&square| square >= self.board.goal) {
            return Err(Error::SquareNotBeforeGoal { square, goal: self.board.goal });
        }
        let again_on = self.rules.again_on();
        if self.rules.streak().is_some()
            || self.rules.die().faces().any(|face| again_on.binary_search(&face).is_err())
        {
            return Ok(());
        }
        // Only a win ends a turn.
        let (reached, hopeful) = (
            self.graph().reach(squares.iter().map(|&square| square as usize), |_| false),
            self.hopeful(),
        );
        marked(&reached)
            .find(|&square| !hopeful[square])
            .map_or(Ok(()), |square| Err(Error::EndlessTurn { square: square as u32 }))
    }

    /// The node of a turn's beginning. The nodes of its later rolls follow it.
    fn node(&self, square: u32) -> usize {
        square as usize * self.rules.rolls_counted() as usize
    }

    /// Each face, the node that it leads to, and whether the turn goes on. An undone turn leads
    /// nowhere new, so it is left out, and a node need not know where its turn began.
    fn moves(&self, node: usize) -> impl Iterator<Item = (u32, usize, bool)> {
        let counted = self.rules.rolls_counted();
        let turn = Turn { rolls: node as u32 % counted, ..Turn::from(node as u32 / counted) };
        let faces =
            self.rules.die().faces().rev().take_while(move |_| turn.square != self.board.goal);
        let rolls = faces
            .map(move |face| (face, self.roll(turn, face)))
            .filter(|(_, roll)| roll.penalty != Some(Penalty::Undo));
        rolls.map(|(face, roll)| {
            (face, self.node(roll.next.square) + roll.next.rolls as usize, roll.again)
        })
    }

    fn graph(&self) -> Graph {
        let nodes = self.node(self.board.goal) + 1;
        let mut graph = Graph::with_capacity(nodes, nodes);
        for node in 0..nodes {
            self.moves(node).for_each(|(_, next, _)| graph.push(next));
            graph.end_node();
        }
        graph
    }
}
