//! An order of elimination by nested dissection, after George. Each separator is a level of a
//! breadth-first search from a far node.

use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::graph::Graph;

/// A set with at most this many nodes is not split further.
const LEAF: usize = 24;

/// Partitions the nodes into sets in elimination order, so that each separator comes after the sets
/// that it separates. The graph must contain the reverse of every edge. Returns `None` as soon as a separator has more
/// than `most_nodes` nodes.
pub fn dissect(graph: &Graph, most_nodes: usize, meter: &Meter) -> Result<Option<Vec<Vec<u32>>>> {
    let mut search = Search { graph, is_open: vec![false; graph.nodes()] };
    let mut sets = Vec::new();
    let mut pending = vec![(0..graph.nodes() as u32).collect::<Vec<u32>>()];
    while let Some(nodes) = pending.pop() {
        let edges: usize = nodes.iter().map(|&node| graph.edges(node as usize).len()).sum();
        meter.spend(Work::words(edges + nodes.len()) * 6)?;
        for piece in search.connected_pieces(&nodes) {
            let levels = search.levels_from_afar(&piece);
            let Some(cut) = narrowest(&levels, piece.len()) else {
                sets.push(piece);
                continue;
            };
            search.open(&levels[cut + 1]);
            let touches_next =
                |&&node: &&u32| graph.targets(node as usize).any(|to| search.is_open[to]);
            let (separator, mut others): (Vec<u32>, Vec<u32>) =
                levels[cut].iter().partition(touches_next);
            if separator.len() > most_nodes {
                return Ok(None);
            }
            levels[cut + 1].iter().for_each(|&node| search.is_open[node as usize] = false);
            others.extend(levels[..cut].iter().chain(&levels[cut + 1..]).flatten());
            sets.push(separator);
            pending.push(others);
        }
    }
    sets.reverse();
    Ok(Some(sets))
}

/// Chooses the level to cut at: the one whose size is least relative to the smaller of the two parts
/// that it separates. Returns `None` if no level is worth cutting at.
fn narrowest(levels: &[Vec<u32>], nodes: usize) -> Option<usize> {
    let mut best = None;
    let mut least_ratio = f64::INFINITY;
    let mut before = 0;
    for (index, level) in levels.iter().enumerate() {
        let lesser_side = before.min(nodes - before - level.len());
        let ratio = level.len() as f64 / lesser_side as f64;
        if ratio < least_ratio && nodes > LEAF && 2 * level.len() < nodes {
            least_ratio = ratio;
            best = Some(index);
        }
        before += level.len();
    }
    best
}

struct Search<'a> {
    graph: &'a Graph,
    /// Marks the nodes that a search may still visit.
    is_open: Vec<bool>,
}

impl Search<'_> {
    fn open(&mut self, nodes: &[u32]) {
        nodes.iter().for_each(|&node| self.is_open[node as usize] = true);
    }

    /// Splits `nodes` into connected pieces. Each piece is in breadth-first order, so its last node is
    /// far from its first.
    fn connected_pieces(&mut self, nodes: &[u32]) -> Vec<Vec<u32>> {
        self.open(nodes);
        let mut pieces = Vec::new();
        for &node in nodes {
            if self.is_open[node as usize] {
                pieces.push(self.levels(node).concat());
            }
        }
        pieces
    }

    fn levels_from_afar(&mut self, piece: &[u32]) -> Vec<Vec<u32>> {
        self.open(piece);
        self.levels(piece[piece.len() - 1])
    }

    /// Groups the open nodes by their distance from `root`, and closes every node that it visits.
    fn levels(&mut self, root: u32) -> Vec<Vec<u32>> {
        self.is_open[root as usize] = false;
        let mut levels = vec![vec![root]];
        loop {
            let neighbours =
                levels[levels.len() - 1].iter().flat_map(|&node| self.graph.targets(node as usize));
            let new = neighbours.filter(|&node| std::mem::take(&mut self.is_open[node]));
            let next: Vec<u32> = new.map(|node| node as u32).collect();
            if next.is_empty() {
                return levels;
            }
            levels.push(next);
        }
    }
}
