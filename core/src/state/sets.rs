//! Sets of bodies that can be joined.

/// Puts each node in a set of its own.
pub fn singletons(sets: &mut [u32]) -> &mut [u32] {
    (0..).zip(sets.iter_mut()).for_each(|(node, set)| *set = node);
    sets
}

/// Union-find, with path halving. `up` gives a node's way to the first of its set.
#[inline]
pub fn find_by<T>(nodes: &mut [T], mut node: usize, up: impl Fn(&mut T) -> &mut u32) -> usize {
    loop {
        let above = *up(&mut nodes[node]) as usize;
        if above == node {
            return node;
        }
        let next = *up(&mut nodes[above]);
        (*up(&mut nodes[node]), node) = (next, next as usize);
    }
}

/// The first of a node's set.
pub fn find(sets: &mut [u32], node: usize) -> usize {
    find_by(sets, node, |up| up)
}
