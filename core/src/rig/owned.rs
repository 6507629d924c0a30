//! A rig image on the heap.

use super::check::ImageError;
use super::image::Rig;
use super::records::Header;
use alloc::vec::Vec;
use core::fmt;
use core::mem::offset_of;
use xxhash_rust::xxh64::xxh64;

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

    /// The same rig without its [source](Rig::source), for a board's flash.
    pub fn without_source(&self) -> Self {
        let mut words = self.0[..self.0.len() - self.rig().source().len().div_ceil(4)].to_vec();
        words[offset_of!(Header, words) / 4] = (words.len() as u32).to_le();
        words[offset_of!(Header, source_bytes) / 4] = 0;
        let (unsummed, summed) = bytemuck::cast_slice_mut(&mut words).split_at_mut(Rig::UNSUMMED_BYTES);
        unsummed[offset_of!(Header, checksum)..].copy_from_slice(&xxh64(summed, 0).to_le_bytes());
        Self(words)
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
