//! Reachability: graph searches over all sequences of rolls, which ignore the probabilities.
//!
//! A node of the graph is a [`Turn`], identified by its [`turn_number`](Mechanics::turn_number).

use std::collections::{BTreeMap, VecDeque};

use super::face::Face;
use super::roll::{Mechanics, Turn};
use crate::error::{Error, Result};
use crate::graph::{Graph, marked};

/// One roll, as an edge between two nodes.
#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
    face: Face,
    /// The number of turns that the roll uses up: 0 if the player rolls again, otherwise 1 plus any turns to miss.
    turns: u32,
}

impl Mechanics {
    /// The rolls of a game from `square` with the fewest turns, turn by turn.
    pub fn shortest_game(&self, square: u32) -> Option<Vec<Vec<Face>>> {
        let start = self.first_node(square);
        let arrivals = self.earliest_arrivals(start)?;

        let mut path = Vec::new();
        let mut node = self.goal_node();
        while node != start {
            let edge = arrivals[node].expect("the search came to this node by some edge");
            path.push(edge);
            node = edge.from as usize;
        }
        path.reverse();

        let mut turns = Vec::new();
        for rolls in path.split_inclusive(|edge| edge.turns > 0) {
            turns.push(rolls.iter().map(|edge| edge.face).collect());
            let missed = rolls[rolls.len() - 1].turns - 1;
            turns.extend((0..missed).map(|_| Vec::new()));
        }
        Some(turns)
    }

    /// Runs Dijkstra's algorithm from `start`, with the number of turns as the length of an edge. Returns the edge by
    /// which each node was first reached, or `None` if the goal is unreachable.
    fn earliest_arrivals(&self, start: usize) -> Option<Vec<Option<Edge>>> {
        let goal = self.goal_node();
        let mut arrivals: Vec<Option<Edge>> = vec![None; self.nodes()];
        let setting_out =
            Edge { from: start as u32, to: start as u32, face: Face::Forward(0), turns: 0 };
        let mut queues = BTreeMap::new();
        queues.insert(0, VecDeque::from([setting_out]));
        while arrivals[goal].is_none() {
            let mut earliest = queues.first_entry()?;
            let turn: u32 = *earliest.key();
            let Some(arrival) = earliest.get_mut().pop_front() else {
                earliest.remove();
                continue;
            };
            let node = arrival.to as usize;
            if arrivals[node].is_some() {
                continue;
            }
            arrivals[node] = Some(arrival);
            for edge in self.edges(node).filter(|edge| arrivals[edge.to as usize].is_none()) {
                queues.entry(turn + edge.turns).or_default().push_back(edge);
            }
        }
        Some(arrivals)
    }

    /// For each square, whether a turn that begins there can lead to the goal.
    fn can_finish(&self) -> Vec<bool> {
        let leads_to_goal = self.graph().leading_to([self.goal_node()]);
        let squares = 0..=self.board().last();
        squares.map(|square| leads_to_goal[self.first_node(square)]).collect()
    }

    /// For each square, whether a turn that begins there could come to roll again for ever.
    fn risks_endless_turn(&self) -> Vec<bool> {
        let squares = 0..=self.board().last();
        if !self.may_roll_for_ever() {
            return squares.map(|_| false).collect();
        }
        let graph = self.graph();
        let can_end = self.can_end_turn(&graph);
        let at_risk = graph.leading_to((0..graph.nodes()).filter(|&node| !can_end[node]));
        squares.map(|square| at_risk[self.first_node(square)]).collect()
    }

    /// The squares that [`check_squares`](Self::check_squares) accepts, in order.
    pub fn playable_squares(&self) -> Vec<u32> {
        let at_risk = self.risks_endless_turn();
        self.board()
            .squares_in_play()
            .filter(|&square| !at_risk[square as usize] && self.is_solved(square))
            .collect()
    }

    /// For each square, whether some sequence of rolls from the start lands on it or jumps to it.
    pub fn reachable_squares(&self) -> Vec<bool> {
        let mut is_reachable = vec![false; self.board().last() as usize + 1];
        let reached = self.graph().reachable_from([self.first_node(self.board().start())]);
        for node in marked(&reached).filter(|&node| !self.is_over(node)) {
            let turn = self.numbered_turn(node);
            is_reachable[turn.square as usize] = true;
            for face in self.faces() {
                if let Some(landing) = self.roll(turn, face).movement.landing() {
                    is_reachable[landing as usize] = true;
                }
            }
        }
        is_reachable
    }

    /// Whether an optimal policy exists from `square`. This is always true if the rules leave no choice.
    pub fn is_solved(&self, square: u32) -> bool {
        self.unsolved.binary_search(&square).is_err()
    }

    /// Returns an error if play cannot begin on one of `squares`: it is the goal or off the board, no policy surely
    /// finishes from it, or it can lead to an endless turn.
    pub fn check_squares(&self, squares: &[u32]) -> Result<()> {
        let goal = self.board().goal();
        for &square in squares {
            self.board().check_in_play(square, Error::SquareNotBeforeGoal { square, goal })?;
        }
        if let Some(square) = squares.iter().find(|&&square| !self.is_solved(square)) {
            return Err(Error::NoStrategy { from: format!("square {square}"), surely: true });
        }
        if !self.may_roll_for_ever() {
            return Ok(());
        }
        let graph = self.graph();
        let reached = graph.reachable_from(squares.iter().map(|&square| self.first_node(square)));
        let can_end = self.can_end_turn(&graph);
        match (0..graph.nodes()).find(|&node| reached[node] && !can_end[node]) {
            Some(node) => Err(Error::EndlessTurn { square: self.numbered_turn(node).square }),
            None => Ok(()),
        }
    }

    /// For each node, whether some sequence of rolls from it ends the turn.
    fn can_end_turn(&self, graph: &Graph) -> Vec<bool> {
        let ends =
            |&node: &usize| self.is_over(node) || self.edges(node).any(|edge| edge.turns > 0);
        graph.leading_to((0..graph.nodes()).filter(ends))
    }

    /// Marks the *hopeless* squares: once every piece is on a marked square, no player can finish.
    ///
    /// When players interact, a piece that cannot finish by itself may still be freed by another that lands on it.
    pub fn hopeless_squares(&self, players: usize) -> Vec<bool> {
        let can_finish = self.can_finish();
        if !self.players_interact(players) {
            return can_finish.iter().map(|&can_finish| !can_finish).collect();
        }
        let graph = self.graph();
        let frees_another = |&node: &usize| {
            let turn = self.numbered_turn(node);
            let displaced = |&(face, _): &(Face, _)| self.displaced(turn, &self.roll(turn, face));
            // A piece that is displaced in the middle of another's turn is conservatively assumed to be free.
            let is_free =
                |piece: Turn| can_finish[piece.square as usize] || turn.counted_rolls() > 0;
            self.throws(turn).iter().filter_map(displaced).any(is_free)
        };
        let hopes = (0..self.nodes())
            .filter(|&node| !self.is_over(node))
            .filter(frees_another)
            .chain([self.goal_node()]);
        let has_hope = graph.leading_to(hopes);
        (0..=self.board().last()).map(|square| !has_hope[self.first_node(square)]).collect()
    }

    fn first_node(&self, square: u32) -> usize {
        self.turn_number(Turn::beginning_on(square))
    }

    fn nodes(&self) -> usize {
        self.first_node(self.board().last() + 1)
    }

    fn is_over(&self, node: usize) -> bool {
        self.numbered_turn(node).square == self.board().goal()
    }

    fn goal_node(&self) -> usize {
        self.first_node(self.board().goal())
    }

    /// The edges out of a node, highest face first. A roll that undoes the turn reaches no new node and is omitted, so
    /// a node need not record where its turn began.
    fn edges(&self, node: usize) -> impl Iterator<Item = Edge> {
        let turn = self.numbered_turn(node);
        let faces = if turn.square == self.board().goal() { &[] } else { self.throws(turn) };
        faces.iter().rev().filter_map(move |&(face, _)| {
            let roll = self.roll(turn, face);
            if roll.undoes_turn() {
                return None;
            }
            let to = self.turn_number(roll.next) as u32;
            let turns = if roll.again { 0 } else { 1 + roll.next.to_miss };
            Some(Edge { from: node as u32, to, face, turns })
        })
    }

    fn graph(&self) -> Graph {
        let nodes = self.nodes();
        let mut graph = Graph::with_capacity(nodes, nodes);
        for node in 0..nodes {
            for edge in self.edges(node) {
                graph.push_edge(edge.to as usize);
            }
            graph.end_node();
        }
        graph
    }
}
