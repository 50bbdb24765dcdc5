//! Strongly connected components, in one pass, by Pearce's form of Tarjan's algorithm.

use std::ops::Range;

use super::Graph;

/// The strongly connected components of a graph, ordered so that each comes after all the components that it leads to.
///
/// A node's *place* is its index in that order. Within a component the places are assigned in
/// depth-first postorder, so an edge leads to a later place only if it closes a cycle.
#[derive(Debug, Default)]
pub(crate) struct Components {
    /// The node in each place.
    pub nodes: Vec<u32>,
    /// For each component, the place just after its last node.
    ends: Vec<u32>,
}

impl Components {
    pub fn of(graph: &Graph) -> Self {
        Self::reached(graph, 0..graph.nodes(), &vec![false; graph.nodes()])
    }

    /// Finds the components of the nodes that are reachable from `roots`, in the graph without the
    /// nodes marked `left_out`.
    pub fn reached(graph: &Graph, roots: impl Iterator<Item = usize>, left_out: &[bool]) -> Self {
        if Self::leads_only_forward(graph, left_out) {
            return Self::of_forward(graph, roots, left_out);
        }
        let mut search = Search {
            graph,
            lowlinks: left_out
                .iter()
                .map(|&is_left_out| if is_left_out { DONE } else { UNSEEN })
                .collect(),
            entered: 0,
            path: Vec::new(),
            waiting: Vec::new(),
            found: Self::default(),
        };
        for root in roots {
            search.explore(root);
        }
        search.found
    }

    /// Whether no edge leads to a lower-numbered node, as in many models that are built layer by layer.
    fn leads_only_forward(graph: &Graph, left_out: &[bool]) -> bool {
        (0..graph.nodes())
            .all(|node| graph.targets(node).all(|to| to >= node || left_out[to]) || left_out[node])
    }

    /// Finds the components of a graph whose edges lead only forward. No search is needed, because each
    /// node is its own component and the nodes are already in topological order.
    fn of_forward(graph: &Graph, roots: impl Iterator<Item = usize>, left_out: &[bool]) -> Self {
        let mut is_reached = vec![false; graph.nodes()];
        roots.for_each(|root| is_reached[root] = true);
        let mut nodes = Vec::with_capacity(graph.nodes());
        for node in 0..graph.nodes() {
            if is_reached[node] && !left_out[node] {
                nodes.push(node as u32);
                graph.targets(node).for_each(|to| is_reached[to] = true);
            }
        }
        nodes.reverse();
        Self { ends: (1..=nodes.len() as u32).collect(), nodes }
    }

    /// Keeps only the components whose nodes satisfy `is_kept`, which is called on each component in order.
    pub fn retain(&mut self, mut is_kept: impl FnMut(&[u32]) -> bool) {
        let mut first = 0;
        let mut kept_nodes = 0;
        let mut kept = 0;
        for index in 0..self.ends.len() {
            let end = self.ends[index] as usize;
            if is_kept(&self.nodes[first..end]) {
                for place in first..end {
                    self.nodes[kept_nodes] = self.nodes[place];
                    kept_nodes += 1;
                }
                self.ends[kept] = kept_nodes as u32;
                kept += 1;
            }
            first = end;
        }
        self.nodes.truncate(kept_nodes);
        self.ends.truncate(kept);
    }

    /// Sorts the nodes of each large component in decreasing order. There, sweeps converge just as fast in storage order,
    /// and cause far fewer cache misses.
    pub fn sort_large(&mut self) {
        const FITS_THE_CACHE: usize = 2_000;
        let large: Vec<Range<usize>> =
            self.ranges().filter(|places| places.len() > FITS_THE_CACHE).collect();
        for places in large {
            self.nodes[places].sort_unstable_by_key(|&node| std::cmp::Reverse(node));
        }
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// Returns a copy in which each node is replaced by its entry in `numbers`.
    pub fn renumbered(&self, numbers: &[Option<u32>]) -> Self {
        let number = |&node: &u32| numbers[node as usize].expect("each node has a number");
        Self { nodes: self.nodes.iter().map(number).collect(), ends: self.ends.clone() }
    }

    /// Whether each node is a component by itself.
    pub fn are_single(&self) -> bool {
        self.ends.len() == self.nodes.len()
    }

    /// The places of each component.
    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        let mut first = 0;
        self.ends.iter().map(move |&end| std::mem::replace(&mut first, end as usize)..end as usize)
    }

    /// The nodes of each component.
    pub fn members(&self) -> impl Iterator<Item = &[u32]> {
        self.ranges().map(|places| &self.nodes[places])
    }

    /// The place of each node. Every node of the graph must be in some component.
    pub fn places(&self) -> Vec<u32> {
        let mut places = vec![0; self.nodes.len()];
        for (place, &node) in (0..).zip(&self.nodes) {
            places[node as usize] = place;
        }
        places
    }
}

const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

struct Search<'a> {
    graph: &'a Graph,
    /// For each node, the lowest number of an unfinished node that it is known to lead to.
    lowlinks: Vec<u32>,
    /// Nodes are numbered from 1 as they are entered.
    entered: u32,
    path: Vec<Visit>,
    /// The nodes whose visits have finished, but whose components are not yet complete.
    waiting: Vec<u32>,
    found: Components,
}

struct Visit {
    node: u32,
    number: u32,
    lowlink: u32,
    /// The edges that are still to be followed.
    edges: Range<u32>,
}

impl Search<'_> {
    fn explore(&mut self, root: usize) {
        if self.lowlinks[root] != UNSEEN {
            return;
        }
        let mut visit = self.enter(root);
        loop {
            if let Some(next) = self.next_unseen(&mut visit) {
                self.path.push(visit);
                visit = self.enter(next);
                continue;
            }
            self.leave(&visit);
            let Some(parent) = self.path.pop() else { return };
            visit =
                Visit { lowlink: parent.lowlink.min(self.lowlinks[visit.node as usize]), ..parent };
        }
    }

    #[inline]
    fn enter(&mut self, node: usize) -> Visit {
        self.entered += 1;
        self.lowlinks[node] = self.entered;
        Visit {
            node: node as u32,
            number: self.entered,
            lowlink: self.entered,
            edges: self.graph.starts[node]..self.graph.starts[node + 1],
        }
    }

    /// Returns the next unvisited successor of the visited node.
    #[inline]
    fn next_unseen(&self, visit: &mut Visit) -> Option<usize> {
        for edge in &mut visit.edges {
            let next = self.graph.targets[edge as usize] as usize;
            match self.lowlinks[next] {
                UNSEEN => return Some(next),
                lowlink => visit.lowlink = visit.lowlink.min(lowlink),
            }
        }
        None
    }

    #[inline]
    fn leave(&mut self, visit: &Visit) {
        if visit.lowlink < visit.number {
            self.lowlinks[visit.node as usize] = visit.lowlink;
            self.waiting.push(visit.node);
            return;
        }
        let is_older = |&node: &u32| self.lowlinks[node as usize] < visit.number;
        let first = self.waiting.iter().rposition(is_older).map_or(0, |older| older + 1);
        for &node in &self.waiting[first..] {
            self.lowlinks[node as usize] = DONE;
            self.found.nodes.push(node);
        }
        self.waiting.truncate(first);
        self.lowlinks[visit.node as usize] = DONE;
        self.found.nodes.push(visit.node);
        self.found.ends.push(self.found.nodes.len() as u32);
    }
}
