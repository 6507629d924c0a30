//! Where a simulation keeps its words.

use core::fmt;
use core::ops::{Deref, DerefMut};

pub enum Buffer<'a, T> {
    Borrowed(&'a mut [T]),
    #[cfg(feature = "alloc")]
    Owned(alloc::vec::Vec<T>),
}

impl<T> Deref for Buffer<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::Borrowed(words) => words,
            #[cfg(feature = "alloc")]
            Self::Owned(words) => words,
        }
    }
}

impl<T> DerefMut for Buffer<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Borrowed(words) => words,
            #[cfg(feature = "alloc")]
            Self::Owned(words) => words,
        }
    }
}

/// A buffer is too small for the rig.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct MemoryError {
    /// The 32-bit words of state that the rig needs.
    pub state_words: usize,
    /// The 64-bit words of scratch that it needs.
    pub scratch_words: usize,
}

impl fmt::Display for MemoryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { state_words, scratch_words } = self;
        write!(f, "a buffer is too small; give {state_words} words of state and {scratch_words} of scratch")
    }
}

impl core::error::Error for MemoryError {}

/// A state is not one of this rig.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct RestoreError {
    /// The words in a state of this rig.
    pub needed: usize,
    /// The words that were given.
    pub found: usize,
}

impl RestoreError {
    pub(crate) fn check(needed: usize, found: usize) -> Result<(), Self> {
        if needed == found { Ok(()) } else { Err(Self { needed, found }) }
    }
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { needed, found } = self;
        write!(f, "the state has {found} words, and this rig's has {needed}; restore it into the rig that it came from")
    }
}

impl core::error::Error for RestoreError {}
