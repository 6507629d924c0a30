//! A rig image on the heap.

use super::check::ImageError;
use super::image::Rig;
use super::records::Header;
use alloc::vec::Vec;
use core::fmt;
use core::mem::offset_of;

/// Owns the bytes of a compiled rig.
#[derive(Clone, PartialEq, Eq)]
pub struct RigImage(Vec<u32>);

impl RigImage {
    /// Copies and checks an image. `bytes` need no alignment.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ImageError> {
        let mut words = alloc::vec![0; bytes.len().div_ceil(4)];
        let copy = &mut bytemuck::cast_slice_mut(&mut words)[..bytes.len()];
        copy.copy_from_slice(bytes);
        Rig::from_bytes(copy)?;
        Ok(Self(words))
    }

    /// For words that the compiler has just written and checked.
    pub(crate) fn from_checked(words: Vec<u32>) -> Self {
        Self(words)
    }

    /// The image, to store or send.
    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }

    /// For sound words whose length and checksum are still to be written.
    pub(super) fn sealed(mut words: Vec<u32>) -> Self {
        words[offset_of!(Header, words) / 4] = (words.len() as u32).to_le();
        Rig::seal(&mut words);
        Self(words)
    }

    /// The same rig without its [source](Rig::source), for a board's flash.
    pub fn without_source(&self) -> Self {
        self.with_source(&[])
    }

    /// The same rig with another [source](Rig::source).
    #[doc(hidden)]
    pub fn with_source(&self, source: &[u8]) -> Self {
        let start = self.0.len() - self.rig().source().len().div_ceil(4);
        let mut words = self.0[..start].to_vec();
        words.resize(start + source.len().div_ceil(4), 0);
        bytemuck::cast_slice_mut(&mut words[start..])[..source.len()].copy_from_slice(source);
        words[offset_of!(Header, source_bytes) / 4] = (source.len() as u32).to_le();
        Self::sealed(words)
    }

    /// The same rig at the present [revision](Rig::revision), with every number as it was compiled. If that changes its
    /// hash, snapshots of the one do not load into the other.
    #[doc(hidden)]
    pub fn upgraded(&self) -> Self {
        self.upgraded_with(|_| None)
    }

    /// The same, where `source` may give a new [source](Rig::source) for an old rig, and for each of its kinds.
    #[doc(hidden)]
    pub fn upgraded_with(&self, source: impl Fn(Rig) -> Option<Vec<u8>>) -> Self {
        let rig = self.rig();
        if rig.is_revision_1() { super::revision_1::upgraded(&rig, &source) } else { self.clone() }
    }

    /// The rig in it.
    pub fn rig(&self) -> Rig<'_> {
        Rig::view(&self.0).expect("the image was checked when it was made")
    }
}

impl fmt::Debug for RigImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rig().fmt(f)
    }
}
