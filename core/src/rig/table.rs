//! Records read in place. An image is little-endian, and every field of a record is a 32-bit word.

use bytemuck::Pod;

/// A record in the machine's byte order: the stored one itself where that is little-endian.
#[cfg(target_endian = "little")]
pub type Record<'a, T> = &'a T;

/// A record in the machine's byte order: a swapped copy where that is big-endian.
#[cfg(target_endian = "big")]
#[derive(Clone, Copy)]
pub struct Record<'a, T>(T, core::marker::PhantomData<&'a T>);

#[cfg(target_endian = "big")]
impl<T> core::ops::Deref for Record<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[inline(always)]
pub fn read<T: Pod>(stored: &T) -> Record<'_, T> {
    #[cfg(target_endian = "little")]
    return stored;
    #[cfg(target_endian = "big")]
    {
        let mut copy = [*stored];
        swap_to_stored(bytemuck::cast_slice_mut(&mut copy));
        Record(copy[0], core::marker::PhantomData)
    }
}

/// Between the machine's byte order and the stored one, either way.
pub fn swap_to_stored(words: &mut [u32]) {
    words.iter_mut().for_each(|word| *word = word.to_le());
}

/// A section of an image.
#[derive(Clone, Copy)]
pub struct Table<'a, T>(&'a [T]);

impl<'a, T: Pod> Table<'a, T> {
    /// Cuts `count` records off the front of `words`.
    pub fn take(words: &mut &'a [u32], count: u32) -> Option<Self> {
        let (section, rest) = words.split_at_checked((count as usize).checked_mul(size_of::<T>() / 4)?)?;
        *words = rest;
        bytemuck::try_cast_slice(section).ok().map(Self)
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// For an index that was checked when the image was loaded.
    #[inline(always)]
    pub fn at(self, index: usize) -> Record<'a, T> {
        read(&self.0[index])
    }

    #[inline(always)]
    pub fn get(self, index: u32) -> Option<Record<'a, T>> {
        self.0.get(index as usize).map(read)
    }

    #[inline(always)]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Record<'a, T>> + ExactSizeIterator {
        self.0.iter().map(read)
    }

    /// The index of the first record that `is_before` refuses, in a sorted table.
    pub fn partition_point(self, is_before: impl Fn(&T) -> bool) -> usize {
        self.0.partition_point(|stored| is_before(&read(stored)))
    }

    pub fn bytes(self) -> &'a [u8] {
        bytemuck::cast_slice(self.0)
    }
}
