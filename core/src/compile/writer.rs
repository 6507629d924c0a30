//! Writes a heap. With no buffer it only counts, which is how a definition's size is found.

use crate::rig::heap::Span;
use bytemuck::Pod;

pub struct Writer<'a> {
    /// All zeros past `len`.
    words: &'a mut [u32],
    len: usize,
}

impl<'a> Writer<'a> {
    pub fn new(words: &'a mut [u32]) -> Self {
        Self { words, len: 0 }
    }

    /// Whether it keeps nothing. Work that can only make the heap smaller may then be left out.
    pub fn is_counting(&self) -> bool {
        self.words.is_empty()
    }

    /// The words so far, whether or not they fitted.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Room for `count` records of zeros.
    pub fn reserve<T: Pod>(&mut self, count: usize) -> Span {
        let span = Span { start: self.len as u32, count: count as u32 };
        self.len = self.len.saturating_add(count.saturating_mul(size_of::<T>() / 4));
        span
    }

    /// Record `index` of a span, if it is kept.
    pub fn item<T: Pod>(&mut self, span: Span, index: usize) -> Option<&mut T> {
        let size = size_of::<T>() / 4;
        let words = self.words.get_mut(span.start as usize..)?.get_mut(index.checked_mul(size)?..)?.get_mut(..size)?;
        bytemuck::cast_slice_mut(words).first_mut().filter(|_| index < span.count as usize)
    }

    /// Empty unless all are kept.
    pub fn items<T: Pod>(&mut self, span: Span) -> &mut [T] {
        let words = (span.count as usize).saturating_mul(size_of::<T>() / 4);
        let words = self.words.get_mut(span.start as usize..).and_then(|rest| rest.get_mut(..words));
        bytemuck::cast_slice_mut(words.unwrap_or(&mut []))
    }

    pub fn set<T: Pod>(&mut self, span: Span, index: usize, record: T) {
        if let Some(item) = self.item(span, index) {
            *item = record;
        }
    }

    /// Gives the record's offset.
    pub fn push<T: Pod>(&mut self, record: T) -> u32 {
        self.list([record]).start
    }

    pub fn list<T: Pod>(&mut self, records: impl IntoIterator<Item = T>) -> Span {
        let mut list = self.reserve::<T>(0);
        for record in records {
            let span = self.reserve::<T>(1);
            self.set(span, 0, record);
            list.count = list.count.wrapping_add(1);
        }
        list
    }

    /// A record for each definition. `compile` is given its index, and may write whatever the record refers to.
    pub fn table<D, T: Pod, E>(
        &mut self,
        definitions: &[D],
        mut compile: impl FnMut(&mut Self, u32, &D) -> Result<T, E>,
    ) -> Result<Span, E> {
        let span = self.reserve::<T>(definitions.len());
        for (index, definition) in definitions.iter().enumerate() {
            let record = compile(self, index as u32, definition)?;
            self.set(span, index, record);
        }
        Ok(span)
    }

    /// Adds `bits` bits to a stream that is the last thing written and has `used` bits so far.
    pub fn push_bits(&mut self, used: &mut u64, code: u64, bits: u32) {
        let skip = *used as u32 & 31;
        let first = self.len.wrapping_sub(usize::from(skip != 0));
        self.reserve::<u32>(((skip + bits).div_ceil(32) - u32::from(skip != 0)) as usize);
        for (k, word) in self.words.iter_mut().skip(first).take(3).enumerate() {
            *word |= (u128::from(code) << skip >> (32 * k)) as u32;
        }
        *used += u64::from(bits);
    }
}
