//! A directed graph and its strongly connected components.

use alloc::vec;
use alloc::vec::Vec;

const UNSET: usize = usize::MAX;

/// Nodes are numbered in the order in which they are added.
#[derive(Debug, Default)]
pub(super) struct Graph {
    /// Where each node's share of `targets` ends.
    ends: Vec<usize>,
    targets: Vec<usize>,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Adds a node with edges to these nodes, which may be added later.
    pub fn push(&mut self, targets: impl IntoIterator<Item = usize>) {
        self.targets.extend(targets);
        self.ends.push(self.targets.len());
    }

    pub fn targets(&self, node: usize) -> &[usize] {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.targets[start..self.ends[node]]
    }

    /// Each node's component, and how many there are. This is Tarjan's algorithm with a stack of
    /// its own, since a path can be as long as a map has cells.
    pub fn components(&self) -> (Vec<usize>, usize) {
        let mut component = vec![UNSET; self.len()];
        let (mut order, mut lowest) = (component.clone(), component.clone());
        let (mut visited, mut count) = (0, 0);
        let (mut open, mut path) = (Vec::new(), Vec::new());
        for root in 0..self.len() {
            path.extend((order[root] == UNSET).then_some((root, 0)));
            while let Some((node, edge)) = path.pop() {
                if edge == 0 {
                    (order[node], lowest[node]) = (visited, visited);
                    visited += 1;
                    open.push(node);
                }
                if let Some(&target) = self.targets(node).get(edge) {
                    path.push((node, edge + 1));
                    if order[target] == UNSET {
                        path.push((target, 0));
                    } else if component[target] == UNSET {
                        lowest[node] = lowest[node].min(order[target]);
                    }
                    continue;
                }
                if let Some(&(parent, _)) = path.last() {
                    lowest[parent] = lowest[parent].min(lowest[node]);
                }
                if lowest[node] == order[node] {
                    while let Some(member) = open.pop_if(|it| order[*it] >= order[node]) {
                        component[member] = count;
                    }
                    count += 1;
                }
            }
        }
        (component, count)
    }
}
