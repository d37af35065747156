//! Groups of numbered things that grow by joining.

/// A union-find forest.
pub(crate) struct Sets(Vec<usize>);

impl Sets {
    /// `count` things, each alone.
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// The member that stands for `thing`'s group.
    pub fn find(&mut self, mut thing: usize) -> usize {
        while self.0[thing] != thing {
            self.0[thing] = self.0[self.0[thing]];
            thing = self.0[thing];
        }
        thing
    }

    /// Makes two groups one.
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }
}
