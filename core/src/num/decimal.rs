//! [`Real`] to and from decimal text.

use super::Real;
use core::fmt;

/// A 60-bit mantissa and an exponent, so that many factors of ten can be applied before rounding.
#[derive(Clone, Copy)]
struct Precise(u64, i32);

impl Precise {
    const fn normal(self) -> Self {
        let spare = self.0.leading_zeros() as i32 - 4;
        Self(if spare >= 0 { self.0 << spare } else { self.0 >> -spare }, self.1 - spare)
    }

    const fn times_power_of_ten(self, mut power: i32) -> Self {
        let mut value = self.normal();
        while power != 0 {
            value = Self(if power > 0 { value.0 * 10 } else { value.0 / 10 }, value.1).normal();
            power -= power.signum();
        }
        value
    }
}

impl Real {
    /// The number that a literal such as `"2.5"` or `"-1e-7"` spells.
    ///
    /// # Panics
    /// If it is not a number. Use [`parse`](Self::parse) for text that comes from outside the program.
    pub const fn lit(text: &str) -> Self {
        Self::parse(text).expect("a decimal number, such as 2.5 or -1e-7")
    }

    /// The number that `text` spells, if it does spell one and its exponent is within ±999.
    pub const fn parse(text: &str) -> Option<Self> {
        let (negative, mut rest) = split_sign(text.as_bytes());
        let (mut digits, mut power, mut any_digit, mut after_point) = (0u64, 0i32, false, false);
        while let [byte, tail @ ..] = rest {
            match *byte {
                b'0'..=b'9' if digits < 1 << 56 => {
                    (digits, power) = (digits * 10 + (*byte - b'0') as u64, power.saturating_sub(after_point as i32));
                }
                b'0'..=b'9' => power = power.saturating_add(!after_point as i32),
                b'.' if !after_point => after_point = true,
                _ => break,
            }
            any_digit |= *byte != b'.';
            rest = tail;
        }
        let power = match rest {
            [] => power,
            [b'e' | b'E', tail @ ..] => match exponent(tail) {
                Some(exponent) => power.saturating_add(exponent),
                None => return None,
            },
            _ => return None,
        };
        if !any_digit || power.unsigned_abs() > 999 {
            return None;
        }
        let Precise(mantissa, exponent) = Precise(digits, 0).times_power_of_ten(power);
        let rounded = ((mantissa + (1 << 28)) >> 29) as i64;
        Some(Self::from_parts(if negative { -rounded } else { rounded }, exponent + 29))
    }
}

const fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

const fn exponent(text: &[u8]) -> Option<i32> {
    let (negative, mut rest) = split_sign(text);
    if rest.is_empty() || rest.len() > 3 {
        return None;
    }
    let mut value = 0;
    while let [byte @ b'0'..=b'9', tail @ ..] = rest {
        (value, rest) = (value * 10 + (*byte - b'0') as i32, tail);
    }
    if rest.is_empty() { Some(if negative { -value } else { value }) } else { None }
}

/// Seven significant digits, or fewer if the precision says so, with an exponent below 0.0001 and from 10,000,000 up.
impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mantissa, exponent) = self.parts();
        if mantissa == 0 {
            return f.write_str("0");
        }
        let size = Precise(u64::from(mantissa.unsigned_abs()), exponent.clamp(-5000, 5000)).normal();
        // log10(2) is about 1233/4096, so this starts at or below the power of the leading digit.
        let mut leading = (((size.1 + 59) * 1233) >> 12) - 1;
        let mut digits = u64::MAX;
        leading -= 1;
        let significant = f.precision().map_or(7, |precision| precision.clamp(1, 7)) as u32;
        while digits >= 10u64.pow(significant) {
            leading += 1;
            let Precise(scaled, exponent) = size.times_power_of_ten(significant as i32 - 1 - leading);
            digits = ((scaled >> (-exponent - 1).clamp(0, 63)) + 1) >> 1;
        }
        digits *= 10u64.pow(7 - significant);
        let plain = (-4..7).contains(&leading);
        let mut decimals = if plain { 6 - leading } else { 6 } as u32;
        while decimals > 0 && digits % 10 == 0 {
            (digits, decimals) = (digits / 10, decimals - 1);
        }
        let unit = 10u64.pow(decimals);
        write!(f, "{}{}", if mantissa < 0 { "-" } else { "" }, digits / unit)?;
        if decimals > 0 {
            write!(f, ".{:01$}", digits % unit, decimals as usize)?;
        }
        if plain { Ok(()) } else { write!(f, "e{leading}") }
    }
}

impl fmt::Debug for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
