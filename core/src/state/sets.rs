//! Sets of bodies that can be joined.

/// Puts each node in a set of its own.
pub fn singletons(sets: &mut [u32]) -> &mut [u32] {
    (0..).zip(sets.iter_mut()).for_each(|(node, set)| *set = node);
    sets
}

/// Union-find, with path halving.
pub fn find(sets: &mut [u32], mut node: usize) -> usize {
    while sets[node] as usize != node {
        sets[node] = sets[sets[node] as usize];
        node = sets[node] as usize;
    }
    node
}
