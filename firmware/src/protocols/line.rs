//! Lines of text, and the numbers in them.

use heapless::Vec;

/// Bottango's limit. OpenGloves' lines are far shorter.
pub const LINE_BYTES_MAX: usize = 248;

#[derive(Default)]
pub struct Line {
    bytes: Vec<u8, LINE_BYTES_MAX>,
    is_too_long: bool,
    has_ended: bool,
}

impl Line {
    /// Gives the line that `byte` ends. One that was too long comes as a byte that no protocol takes.
    pub fn push(&mut self, byte: u8) -> Option<&[u8]> {
        if self.has_ended {
            self.clear();
        }
        match byte {
            b'\n' => self.has_ended = true,
            b'\r' => {}
            _ => self.is_too_long |= self.bytes.push(byte).is_err(),
        }
        self.has_ended.then_some(if self.is_too_long { b"\xFF" } else { &self.bytes })
    }

    /// Whether no line has been begun.
    pub fn is_empty(&self) -> bool {
        self.has_ended || self.bytes.is_empty()
    }

    /// Whether the line so far ends so.
    pub fn ends_with(&self, end: &[u8]) -> bool {
        !self.has_ended && self.bytes.ends_with(end)
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        (self.is_too_long, self.has_ended) = (false, false);
    }
}

pub fn number(text: &[u8]) -> Option<i32> {
    core::str::from_utf8(text).ok()?.parse().ok()
}
