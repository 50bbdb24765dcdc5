//! Directed graphs and the searches on them. No search recurses.

use std::ops::Range;

/// Edges between nodes numbered from 0, stored node by node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Graph {
    starts: Vec<usize>,
    targets: Vec<u32>,
}

impl Graph {
    pub fn with_capacity(nodes: usize, edges: usize) -> Self {
        let mut starts = Vec::with_capacity(nodes + 1);
        starts.push(0);
        Self { starts, targets: Vec::with_capacity(edges) }
    }

    /// Adds an edge from the node being built.
    pub fn push(&mut self, target: usize) {
        self.targets.push(target as u32);
    }

    /// Completes the node being built.
    pub fn end_node(&mut self) {
        self.starts.push(self.targets.len());
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    /// The numbers of the edges out of `node`.
    pub fn span(&self, node: usize) -> Range<usize> {
        self.starts[node]..self.starts[node + 1]
    }

    pub fn targets(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        self.targets[self.span(node)].iter().map(|&target| target as usize)
    }

    pub fn reversed(&self) -> Self {
        let mut starts = vec![0; self.starts.len() + 1];
        for &target in &self.targets {
            starts[target as usize + 2] += 1;
        }
        for node in 2..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut targets = vec![0; self.targets.len()];
        for node in 0..self.nodes() {
            for target in self.targets(node) {
                targets[starts[target + 1]] = node as u32;
                starts[target + 1] += 1;
            }
        }
        starts.pop();
        Self { starts, targets }
    }

    /// Marks the nodes that `roots` lead to, without going on from those that `stop`.
    pub fn reach(
        &self,
        roots: impl IntoIterator<Item = usize>,
        stop: impl Fn(usize) -> bool,
    ) -> Vec<bool> {
        let mut seen = vec![false; self.nodes()];
        let mut pending: Vec<usize> = Vec::with_capacity(self.nodes());
        pending.extend(roots.into_iter().filter(|&root| !std::mem::replace(&mut seen[root], true)));
        while let Some(node) = pending.pop() {
            if !stop(node) {
                pending.extend(
                    self.targets(node).filter(|&next| !std::mem::replace(&mut seen[next], true)),
                );
            }
        }
        seen
    }

    /// Marks the nodes that lead to any of `goals`.
    pub fn leading_to(&self, goals: impl IntoIterator<Item = usize>) -> Vec<bool> {
        self.reversed().reach(goals, |_| false)
    }

    /// All nodes, ordered so that an edge points backward only if it closes a cycle.
    pub fn forward_order(&self) -> Vec<usize> {
        let mut seen = vec![false; self.nodes()];
        let mut order = Vec::with_capacity(self.nodes());
        for root in 0..self.nodes() {
            if std::mem::replace(&mut seen[root], true) {
                continue;
            }
            let mut path = vec![(root, self.targets(root))];
            while let Some((node, edges)) = path.last_mut() {
                if let Some(next) = edges.find(|&next| !std::mem::replace(&mut seen[next], true)) {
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

    /// Marks the nodes in closed loops: those that every path out of them can lead back to.
    pub fn recurrent(&self) -> Vec<bool> {
        // In the reversed graph's forward order, a node that no closed loop found so far
        // can be reached from lies in a new one.
        let reversed = self.reversed();
        let (mut recurrent, mut drains) = (vec![false; self.nodes()], vec![false; self.nodes()]);
        for root in reversed.forward_order() {
            if !drains[root] {
                self.flood(root, &mut recurrent);
                reversed.flood(root, &mut drains);
            }
        }
        recurrent
    }

    fn flood(&self, root: usize, marks: &mut [bool]) {
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut marks[node], true) {
                pending.extend(self.targets(node));
            }
        }
    }
}

/// The numbers of the marked nodes.
pub(crate) fn marked(marks: &[bool]) -> impl Iterator<Item = usize> {
    (0..marks.len()).filter(|&node| marks[node])
}
