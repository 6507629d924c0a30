//! Disjoint sets, by union and find.

/// For each member, another of its set, which leads in the end to that set's leader.
pub(crate) struct Partition(Vec<usize>);

impl Partition {
    /// Each of `count` members is alone.
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.leader(one), self.leader(other));
        self.0[one] = other;
    }

    /// For each member, the one that stands for its whole set.
    pub fn into_leaders(mut self) -> Vec<usize> {
        (0..self.0.len()).map(|member| self.leader(member)).collect()
    }

    fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }
}
