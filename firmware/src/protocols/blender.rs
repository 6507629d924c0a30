//! Blender Servo Animation's live mode: `3C id high low 3E`.
//!
//! Nothing is escaped, and a position may hold either marker. So a command is any five bytes with both in place.

use heapless::Vec;

use crate::Position;
use crate::inputs::Desk;

pub struct Blender {
    unit_nanos: u32,
    window: Vec<u8, 5>,
}

impl Blender {
    pub fn new(unit_nanos: u32) -> Self {
        Self { unit_nanos, window: Vec::new() }
    }

    pub fn drop_command(&mut self) {
        self.window.clear();
    }

    /// Whether `byte` ends a command.
    pub fn hear(&mut self, byte: u8, desk: &mut Desk) -> bool {
        if self.window.is_full() {
            self.window.remove(0);
        }
        self.window.extend([byte]);
        let [0x3C, id, high, low, 0x3E] = self.window[..] else { return false };
        let Some(aim) = desk.aims.get_mut(usize::from(id)) else { return false };
        let nanos = u64::from(u16::from_be_bytes([high, low])) * u64::from(self.unit_nanos);
        aim.go(Position::from_bits(((nanos << Position::FRAC_NBITS) / 1000).min(i32::MAX as u64) as i32));
        self.window.clear();
        true
    }
}
