//! The communicating classes of a chain: the strongly connected components of its graph.

use crate::graph::{Components, Graph};

/// The members of each closed class, which no edge leaves. Each is in order.
pub(crate) fn closed_classes(graph: &Graph) -> Vec<Vec<usize>> {
    let components = Components::of(graph);
    let places = components.places();
    let mut classes = Vec::new();
    for range in components.ranges() {
        let members = components.nodes[range.clone()].iter().map(|&node| node as usize);
        let mut targets = members.clone().flat_map(|node| graph.targets(node));
        if targets.all(|next| range.contains(&(places[next] as usize))) {
            let mut class: Vec<usize> = members.collect();
            class.sort_unstable();
            classes.push(class);
        }
    }
    classes
}

/// Marks the recurrent states: those of the closed classes.
pub(super) fn recurrent(graph: &Graph) -> Vec<bool> {
    let mut is_recurrent = vec![false; graph.nodes()];
    for state in closed_classes(graph).into_iter().flatten() {
        is_recurrent[state] = true;
    }
    is_recurrent
}
