//! The two integer types of the kernels. Products of words are summed wide and rounded once.

use super::{Fx, Real};
use bytemuck::{Pod, Zeroable};
use core::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

/// A 32-bit word whose format the context gives. Sums wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Q(pub i32);

/// A 64-bit value whose format the context gives. Sums wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Wide(pub i64);

/// A stored [`Wide`]: two words, the low one first, whatever the machine's byte order.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Long([u32; 2]);

macro_rules! wrapping_sums {
    ($name:ident) => {
        impl Add for $name {
            type Output = Self;
            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self(self.0.wrapping_add(other.0))
            }
        }
        impl Sub for $name {
            type Output = Self;
            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self(self.0.wrapping_sub(other.0))
            }
        }
        impl Neg for $name {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self(self.0.wrapping_neg())
            }
        }
        impl AddAssign for $name {
            #[inline(always)]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }
        impl SubAssign for $name {
            #[inline(always)]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }
        impl $name {
            pub const ZERO: Self = Self(0);

            #[inline(always)]
            pub fn abs(self) -> Self {
                Self(self.0.wrapping_abs())
            }

            /// Half, rounded down.
            #[inline(always)]
            pub fn half(self) -> Self {
                Self(self.0 >> 1)
            }

            #[inline(always)]
            pub fn twice(self) -> Self {
                self + self
            }

            /// Clamped to ±`bound`.
            #[inline(always)]
            pub fn within(self, bound: Self) -> Self {
                self.max(-bound).min(bound)
            }
        }
    };
}
wrapping_sums!(Q);
wrapping_sums!(Wide);

impl Mul for Q {
    type Output = Wide;

    #[inline(always)]
    fn mul(self, other: Self) -> Wide {
        // Cortex-M0 is the Arm core without atomics, and has no long multiply either.
        if cfg!(all(target_arch = "arm", not(target_has_atomic = "32"))) {
            Wide(product_from_halves(self.0, other.0))
        } else {
            Wide(i64::from(self.0) * i64::from(other.0))
        }
    }
}

/// The exact product from four 16-bit ones. None of the partial sums can overflow.
#[inline(never)]
pub(super) fn product_from_halves(a: i32, b: i32) -> i64 {
    let (a_high, a_low, b_high, b_low) = (a >> 16, a & 0xffff, b >> 16, b & 0xffff);
    let low = a_low as u32 * b_low as u32;
    let first = a_high * b_low + (low >> 16) as i32;
    let second = a_low * b_high + (first & 0xffff);
    let high = a_high * b_high + (first >> 16) + (second >> 16);
    i64::from(high) << 32 | i64::from(a.wrapping_mul(b) as u32)
}

impl Q {
    /// 1 in Q30.
    pub const ONE: Self = Self(1 << 30);

    /// The product with a Q30 factor, in this word's format.
    #[inline(always)]
    pub fn scale(self, factor: Self) -> Self {
        (self * factor).round(30)
    }

    /// The product with any number, saturating.
    #[inline(always)]
    pub fn times(self, factor: Real) -> Self {
        let (mantissa, exponent) = factor.parts();
        (self * Self(mantissa)).shift(exponent).saturate()
    }

    /// The same value with `bits` more fraction bits, 0 to 32.
    #[inline(always)]
    pub fn widen(self, bits: u32) -> Wide {
        Wide(i64::from(self.0) << bits)
    }

    /// Divided by 2^`bits`. Ties go to even: rounding them up would bias a short shift.
    #[inline(always)]
    pub fn shrink(self, bits: u32) -> Self {
        if bits > 30 {
            return Self::ZERO;
        }
        let (kept, dropped) = (self.0 >> bits, self.0 & ((1 << bits) - 1));
        Self(kept + i32::from(dropped + (kept & 1) > (1 << bits) >> 1 && bits != 0))
    }

    #[inline(always)]
    pub fn saturating_add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    /// `value` in a format of `bits` fraction bits, 0 to 31, saturating.
    pub fn from_fx(value: Fx, bits: u32) -> Self {
        Wide(value.to_bits()).shift(bits as i32 - 32).saturate()
    }

    /// The value of a word with `bits` fraction bits.
    pub fn to_fx(self, bits: u32) -> Fx {
        Fx::from_bits(self.widen(32 - bits).0)
    }

    /// The value of a word with `bits` fraction bits.
    #[inline(always)]
    pub fn to_real(self, bits: i32) -> Real {
        Real::from_word(self.0, -bits)
    }
}

impl Wide {
    /// The most that a saturating operation gives. Several such values can still be summed.
    pub const LIMIT: Self = Self(1 << 60);

    /// Divided by 2^`bits` (1 to 62) and rounded.
    #[inline(always)]
    pub fn drop_bits(self, bits: u32) -> Self {
        Self(self.0.wrapping_add(1 << (bits - 1)) >> bits)
    }

    /// [`drop_bits`](Self::drop_bits), for a result that is known to fit a word.
    #[inline(always)]
    pub fn round(self, bits: u32) -> Q {
        Q(self.drop_bits(bits).0 as i32)
    }

    /// [`drop_bits`](Self::drop_bits), saturating.
    #[inline(always)]
    pub fn narrow(self, bits: u32) -> Q {
        self.drop_bits(bits).saturate()
    }

    #[inline(always)]
    pub fn saturate(self) -> Q {
        let low = self.0 as i32;
        if i64::from(low) == self.0 { Q(low) } else { Q(if self.0 < 0 { -i32::MAX } else { i32::MAX }) }
    }

    /// Multiplied by 2^`exponent`: rounded, or saturated at ±[`LIMIT`](Self::LIMIT).
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn shift(self, exponent: i32) -> Self {
        if exponent < 0 {
            let bits = (!exponent).min(63);
            return Self((self.0 >> bits).wrapping_add(1) >> 1);
        }
        let bits = exponent.min(60);
        Self(self.within(Self(Self::LIMIT.0 >> bits)).0 << bits)
    }

    /// The product with a Q31 factor, rounded.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn scale31(self, factor: Q) -> Self {
        if cfg!(target_pointer_width = "64") {
            Self(((i128::from(self.0) * i128::from(factor.0) + (1 << 30)) >> 31) as i64)
        } else {
            self.scale31_from_words(factor)
        }
    }

    /// The same bits from two word products. The low word is taken as signed, and the high word makes up for it.
    #[inline(always)]
    pub(super) fn scale31_from_words(self, factor: Q) -> Self {
        let (high, low) = (Q((self.0 >> 32) as i32), Q(self.0 as i32));
        let carry = if low.0 < 0 { factor.widen(0) } else { Self::ZERO };
        (high * factor + carry).twice() + (low * factor).drop_bits(31)
    }

    /// The product with a Q30 factor, rounded.
    #[inline(always)]
    pub fn scale(self, factor: Q) -> Self {
        self.twice().scale31(factor)
    }

    /// The product with any number, saturating.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn times(self, factor: Real) -> Self {
        let (mantissa, exponent) = factor.parts();
        self.scale31(Q(mantissa)).shift(exponent.wrapping_add(31))
    }

    /// The value of a sum with `bits` fraction bits.
    #[inline(always)]
    pub fn to_real(self, bits: i32) -> Real {
        Real::from_wide(self.0, bits.wrapping_neg())
    }
}

impl Long {
    pub const ZERO: Self = Self([0; 2]);

    /// From Q32.
    #[inline(always)]
    pub fn fx(self) -> Fx {
        self.get().into()
    }

    #[inline(always)]
    pub fn new(value: Wide) -> Self {
        Self([value.0 as u32, (value.0 >> 32) as u32])
    }

    #[inline(always)]
    pub fn get(self) -> Wide {
        Wide((u64::from(self.0[1]) << 32 | u64::from(self.0[0])) as i64)
    }
}

impl From<Fx> for Wide {
    /// Q32.
    fn from(value: Fx) -> Self {
        Self(value.to_bits())
    }
}

impl From<Wide> for Fx {
    /// From Q32.
    fn from(value: Wide) -> Self {
        Self::from_bits(value.0)
    }
}

impl From<Fx> for Long {
    /// Q32.
    #[inline(always)]
    fn from(value: Fx) -> Self {
        Self::new(value.into())
    }
}
