//! A rig image on the heap.

use super::check::ImageError;
use super::image::Rig;
use alloc::vec::Vec;
use core::fmt;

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
