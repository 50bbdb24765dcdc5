//! The communicating classes of a chain: the strongly connected components of its graph.

use crate::graph::{Components, Graph};
use crate::sorting::Arrange;

/// The members of each communicating class in increasing order, and whether the class is closed, which means
/// that no edge leaves it. Only the classes that are `wanted` are listed, in order of their first members.
pub(crate) fn communicating_classes(
    graph: &Graph,
    is_wanted: impl Fn(bool) -> bool,
) -> Vec<(Vec<usize>, bool)> {
    let components = Components::of(graph);
    let places = components.places();
    let mut classes = Vec::new();
    for range in components.ranges() {
        let members = components.nodes[range.clone()].iter().map(|&node| node as usize);
        let mut targets = members.clone().flat_map(|node| graph.targets(node));
        let is_closed = targets.all(|next| range.contains(&(places[next] as usize)));
        if is_wanted(is_closed) {
            let mut class: Vec<usize> = members.collect();
            class.sort_unstable();
            classes.push((class, is_closed));
        }
    }
    classes.arrange_by_key(|(class, _)| class[0]);
    classes
}

/// The members of each closed class, in increasing order. The classes are in order of their first members.
pub(crate) fn closed_classes(graph: &Graph) -> Vec<Vec<usize>> {
    communicating_classes(graph, |is_closed| is_closed)
        .into_iter()
        .map(|(class, _)| class)
        .collect()
}

/// Marks the recurrent states, which are the members of the closed classes.
pub(super) fn recurrent(graph: &Graph) -> Vec<bool> {
    let mut is_recurrent = vec![false; graph.nodes()];
    for state in closed_classes(graph).into_iter().flatten() {
        is_recurrent[state] = true;
    }
    is_recurrent
}

/// The period of each communicating class: the greatest common divisor of the lengths of its cycles,
/// or 0 if it has no cycle.
///
/// A search gives each member a depth. The period divides the amount by which any edge within the
/// class fails to lead one level deeper, and is the greatest number that does.
pub(crate) fn periods(graph: &Graph, classes: &[Vec<usize>]) -> Vec<u64> {
    const UNSEEN: u32 = u32::MAX;
    const OUTSIDE: u32 = u32::MAX - 1;
    let mut depths = vec![OUTSIDE; graph.nodes()];
    let mut pending = Vec::new();
    let period = |class: &Vec<usize>| {
        class.iter().for_each(|&state| depths[state] = UNSEEN);
        depths[class[0]] = 0;
        pending.push(class[0]);
        let mut period = 0;
        while let Some(state) = pending.pop() {
            let deeper = depths[state] + 1;
            for next in graph.targets(state) {
                match depths[next] {
                    OUTSIDE => {}
                    UNSEEN => {
                        depths[next] = deeper;
                        pending.push(next);
                    }
                    depth if period != 1 => period = gcd(period, deeper.abs_diff(depth)),
                    _ => {}
                }
            }
        }
        class.iter().for_each(|&state| depths[state] = OUTSIDE);
        u64::from(period)
    };
    classes.iter().map(period).collect()
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
