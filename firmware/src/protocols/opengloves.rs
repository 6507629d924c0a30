//! OpenGloves' alpha encoding: lines of keys, each a letter or letters in brackets, and most with a number.

use core::fmt::{self, Write};

use heapless::String;
use sinew_core::Simulation;

use super::line::number;
use crate::inputs::{Desk, Inputs, STOP_MAX};
use crate::link::ports::Outbox;
use crate::program::{FULL_SCALE, Glove, Settings};

/// In the order of [`Glove::BUTTONS`].
const BUTTON_KEYS: [char; 6] = ['H', 'I', 'J', 'K', 'N', 'O'];
const TRIGGER_BUTTON: usize = 1;
const HALF: u16 = FULL_SCALE / 2;
/// Five fingers with a curl, a splay and four joints each, a stick, a trigger, and every button.
const REPORT_BYTES_MAX: usize = 5 * (5 + 8 + 4 * 9) + 3 * 5 + 9;

/// Takes the host's line, and says whether it was sound. An empty one is its heartbeat.
pub fn hear(line: &[u8], settings: &Settings, desk: &mut Desk, out: &mut Outbox<'_>) -> bool {
    let (mut stops, mut rest, mut wants_info) = (desk.stops, line, false);
    while let Some((&key, after)) = rest.split_first() {
        let key_length = match key {
            b'(' => after.iter().position(|&byte| byte == b')').map(|end| end + 1),
            _ => key.is_ascii_uppercase().then_some(0),
        };
        // There is no checksum, so a line with anything odd in it counts for nothing.
        let Some(after) = key_length.map(|length| &after[length..]) else { return false };
        let digits = after.iter().take_while(|byte| byte.is_ascii_digit() || b"-.".contains(byte)).count();
        match (key, number(&after[..digits])) {
            // A negative stop leaves the finger as it is.
            (b'A'..=b'E', Some(..0)) => {}
            (b'A'..=b'E', Some(stop)) => stops[usize::from(key - b'A')] = stop.min(STOP_MAX.into()) as u16,
            (b'A'..=b'E', None) => return false,
            (b'Z', _) => wants_info = true,
            _ => {}
        }
        rest = &after[digits..];
    }
    desk.stops = stops;
    if wants_info {
        let is_left = settings.glove.as_ref().is_some_and(|glove| glove.left);
        out.send(if is_left { b"Z(ZV)1(ZG)0(ZH)0\n" } else { b"Z(ZV)1(ZG)0(ZH)1\n" });
    }
    true
}

/// Sends the simulated hand.
pub fn report(glove: &Glove, inputs: &Inputs, simulation: &Simulation<'_>, out: &mut Outbox<'_>) {
    let mut line = String::<REPORT_BYTES_MAX>::new();
    if write_report(&mut line, glove, inputs, simulation).is_ok() {
        out.send(line.as_bytes());
    }
}

fn write_report(line: &mut impl Write, glove: &Glove, inputs: &Inputs, simulation: &Simulation<'_>) -> fmt::Result {
    let letter = |index: usize| char::from(b'A' + index as u8);
    let bends: [_; 5] = core::array::from_fn(|finger| inputs.hand.bends(finger, simulation));
    let curls = bends.each_ref().map(|bends| bends.iter().sum::<u16>() / bends.len().max(1) as u16);
    for (finger, curl) in curls.iter().enumerate() {
        write!(line, "{}{curl}", letter(finger))?;
    }
    let [x, y] = glove.stick.map_or([HALF; 2], |axes| axes.map(|axis| inputs.sensors.value(axis)));
    write!(line, "F{x}G{y}P{}", (curls[1].saturating_sub(HALF) * 2).min(FULL_SCALE))?;

    // Without a switch of its own, the trigger is the index finger.
    let mut pressed = glove.buttons.map(|pin| pin.is_some_and(|pin| inputs.is_closed(pin)));
    pressed[TRIGGER_BUTTON] |= glove.buttons[TRIGGER_BUTTON].is_none() && curls[1] > FULL_SCALE / 4 * 3;
    let is_curled = |fingers: &[u16]| fingers.iter().all(|&curl| curl > FULL_SCALE / 8 * 5);
    let gestures = [('L', is_curled(&curls[1..])), ('M', is_curled(&curls[..2]))];
    for (key, _) in BUTTON_KEYS.into_iter().zip(pressed).chain(gestures).filter(|key| key.1) {
        line.write_char(key)?;
    }

    for (index, finger) in glove.fingers() {
        if let Some(splay) = finger.splay {
            write!(line, "({}B){}", letter(index), inputs.sensors.value(splay))?;
        }
        // The host's joint 0 is in the palm, except on the thumb.
        let first = if index == 0 { 0 } else { usize::from(bends[index].len() < 4) };
        for (joint, bend) in bends[index].iter().enumerate() {
            write!(line, "({}A{}){bend}", letter(index), letter(first + joint))?;
        }
    }
    line.write_char('\n')
}
