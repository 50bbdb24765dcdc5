//! Directed graphs, weighted or unweighted, and searches on them. No search uses recursion.

mod components;
mod sparse;

pub(crate) use components::Components;
pub(crate) use sparse::{RowSource, Sparse, SparseBuilder, merge_columns};

use std::ops::Range;

/// Edges between nodes numbered from 0, in compressed sparse rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Graph {
    /// The index in `targets` at which each node's edges begin, followed by the total number of edges.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph {
    pub fn with_capacity(nodes: usize, edges: usize) -> Self {
        let mut starts = Vec::with_capacity(nodes + 1);
        starts.push(0);
        Self { starts, targets: Vec::with_capacity(edges) }
    }

    /// Adds an edge from the node being built.
    #[inline]
    pub fn push_edge(&mut self, target: usize) {
        self.targets.push(target as u32);
    }

    /// Completes the node being built.
    #[inline]
    pub fn end_node(&mut self) {
        let edges = u32::try_from(self.targets.len()).expect("the size limits allow fewer edges");
        self.starts.push(edges);
    }

    #[inline]
    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    /// The node that an edge leads to.
    #[inline]
    pub fn target(&self, edge: usize) -> usize {
        self.targets[edge] as usize
    }

    /// The numbers of the edges out of `node`.
    #[inline]
    pub fn edges(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    #[inline]
    pub fn targets(&self, node: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.targets[self.edges(node)].iter().map(|&target| target as usize)
    }

    /// Whether no edge leads from `node` to another node.
    #[inline]
    pub fn is_sink(&self, node: usize) -> bool {
        self.targets(node).all(|to| to == node)
    }

    /// The number of the edge from `node` to `target`, if there is one. The node's targets must be in increasing order.
    #[inline]
    pub fn edge_between(&self, node: usize, target: usize) -> Option<usize> {
        let edges = self.edges(node);
        let offset = self.targets[edges.clone()].binary_search(&(target as u32)).ok()?;
        Some(edges.start + offset)
    }

    /// The graph with every edge reversed. In the result, each node's targets are in increasing order.
    pub fn reversed(&self) -> Self {
        // A counting sort of the edges by their targets.
        let mut starts = vec![0; self.starts.len()];
        for &target in &self.targets {
            starts[target as usize + 1] += 1;
        }
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut next_free = starts.clone();
        let mut targets = vec![0; self.targets.len()];
        for node in 0..self.nodes() {
            for target in self.targets(node) {
                targets[next_free[target] as usize] = node as u32;
                next_free[target] += 1;
            }
        }
        Self { starts, targets }
    }

    /// The [`reversed`](Self::reversed) graph, together with the `labels` of the edges in their new order.
    pub fn reversed_with<T: Copy + Default>(&self, labels: &[T]) -> (Self, Vec<T>) {
        let reversed = self.reversed();
        let mut next_free = reversed.starts.clone();
        let mut moved = vec![T::default(); labels.len()];
        for (&target, &label) in self.targets.iter().zip(labels) {
            let edge = &mut next_free[target as usize];
            moved[*edge as usize] = label;
            *edge += 1;
        }
        (reversed, moved)
    }

    /// The graph with the reverse of every edge added.
    pub fn symmetric(&self) -> Self {
        let reversed = self.reversed();
        let mut both = Self::with_capacity(self.nodes(), self.targets.len());
        let mut neighbours = Vec::new();
        for node in 0..self.nodes() {
            neighbours.extend(self.targets(node).chain(reversed.targets(node)));
            neighbours.sort();
            neighbours.dedup();
            neighbours.drain(..).for_each(|neighbour| both.push_edge(neighbour));
            both.end_node();
        }
        both
    }

    /// Marks the roots and the nodes that they lead to.
    pub fn reachable_from(&self, roots: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut seen = vec![false; self.nodes()];
        let mut pending: Vec<usize> = roots.into_iter().collect();
        for &root in &pending {
            seen[root] = true;
        }
        while let Some(node) = pending.pop() {
            for next in self.targets(node) {
                if !seen[next] {
                    seen[next] = true;
                    pending.push(next);
                }
            }
        }
        seen
    }

    /// Marks the goals and the nodes that lead to any of them.
    pub fn leading_to(&self, goals: impl IntoIterator<Item = usize>) -> Vec<bool> {
        self.reversed().reachable_from(goals)
    }

    /// All nodes in the reverse postorder of a depth-first search: an edge points backward only
    /// if it closes a cycle.
    pub fn reverse_postorder(&self) -> Vec<usize> {
        let mut seen = vec![false; self.nodes()];
        let mut order = Vec::with_capacity(self.nodes());
        let mut path = Vec::new();
        for root in 0..self.nodes() {
            if seen[root] {
                continue;
            }
            seen[root] = true;
            path.push((root, self.targets(root)));
            while let Some((node, targets)) = path.last_mut() {
                if let Some(next) = targets.find(|&next| !seen[next]) {
                    seen[next] = true;
                    path.push((next, self.targets(next)));
                } else {
                    order.push(*node);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }
}

/// The numbers of the marked nodes.
pub(crate) fn marked(marks: &[bool]) -> impl Iterator<Item = usize> {
    (0..marks.len()).filter(|&node| marks[node])
}
