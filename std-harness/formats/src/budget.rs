//! A cap on what an importer makes of a file, since a few bytes can claim a huge count or use one mesh without end.

use std::cell::Cell;

use sinew_model::limits::{NUMBERS_ALLOWED, NUMBERS_PER_BYTE};

pub(super) struct Budget(Cell<usize>);

impl Budget {
    /// What is wrong with a file that asks for more, and the fix.
    pub const SPENT: &str =
        "this expands to far more data than the file holds; check its counts, or export fewer copies of each mesh";

    pub fn for_bytes(bytes: usize) -> Self {
        Self(Cell::new(bytes.saturating_mul(NUMBERS_PER_BYTE).saturating_add(NUMBERS_ALLOWED)))
    }

    /// In numbers.
    pub fn left(&self) -> usize {
        self.0.get()
    }

    /// Call this before making room for `numbers`.
    pub fn spend(&self, numbers: usize) -> Result<(), String> {
        let left = self.0.get().checked_sub(numbers).ok_or(Self::SPENT)?;
        self.0.set(left);
        Ok(())
    }
}
