//! The two integer types of the kernels. Products of words are summed wide and rounded once.

use super::processor::{self, rarely};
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Long([u32; 2]);

macro_rules! wrapping_sums {
    ($name:ident) => {
        impl Add for $name {
            type Output = Self;
            #[inline]
            fn add(self, other: Self) -> Self {
                Self(self.0.wrapping_add(other.0))
            }
        }
        impl Sub for $name {
            type Output = Self;
            #[inline]
            fn sub(self, other: Self) -> Self {
                Self(self.0.wrapping_sub(other.0))
            }
        }
        impl Neg for $name {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                Self(self.0.wrapping_neg())
            }
        }
        impl AddAssign for $name {
            #[inline]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }
        impl SubAssign for $name {
            #[inline]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }
        impl $name {
            pub const ZERO: Self = Self(0);

            #[inline]
            pub fn abs(self) -> Self {
                Self(self.0.wrapping_abs())
            }

            /// Half, rounded down.
            #[inline]
            pub fn half(self) -> Self {
                Self(self.0 >> 1)
            }

            #[inline]
            pub fn twice(self) -> Self {
                self + self
            }

            /// Clamped to ±`bound`.
            #[inline]
            pub fn within(self, bound: Self) -> Self {
                if self.is_within(bound) {
                    return self;
                }
                rarely();
                self.max(-bound).min(bound)
            }

            /// Whether it is within ±`bound`, which is not negative.
            #[inline]
            pub fn is_within(self, bound: Self) -> bool {
                (self + bound).0.cast_unsigned() <= bound.twice().0.cast_unsigned()
            }
        }
    };
}
wrapping_sums!(Q);
wrapping_sums!(Wide);

impl Mul for Q {
    type Output = Wide;

    #[inline]
    fn mul(self, other: Self) -> Wide {
        Wide(processor::product(self.0, other.0))
    }
}

impl Q {
    /// 1 in Q30.
    pub const ONE: Self = Self(1 << 30);

    /// The product with a Q30 factor, in this word's format.
    #[inline]
    pub fn scale(self, factor: Self) -> Self {
        (self * factor).round(30)
    }

    /// The product with any number, saturating.
    #[inline]
    pub fn times(self, factor: Real) -> Self {
        let (mantissa, exponent) = factor.parts();
        (self * Self(mantissa)).shift(exponent).saturate()
    }

    /// The same value with `bits` more fraction bits, 0 to 32.
    #[inline]
    pub fn widen(self, bits: u32) -> Wide {
        Wide(i64::from(self.0) << bits)
    }

    /// Divided by 2^`bits`. Ties go to even: rounding them up would bias a short shift.
    #[inline]
    pub fn shrink(self, bits: u32) -> Self {
        let bits = bits.min(31);
        let below = (1 << bits) - 1_u32;
        let (kept, dropped) = (self.0 >> bits, self.0 as u32 & below);
        Self(kept + ((dropped + (below >> 1) + (kept as u32 & below & 1)) >> bits) as i32)
    }

    #[inline]
    pub fn saturating_add(self, other: Self) -> Self {
        self.0.checked_add(other.0).map_or_else(
            || {
                rarely();
                Self(self.0.saturating_add(other.0))
            },
            Self,
        )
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
    #[inline]
    pub fn to_real(self, bits: i32) -> Real {
        Real::from_word(self.0, -bits)
    }
}

impl Wide {
    /// The most that a saturating operation gives. Several such values can still be summed.
    pub const LIMIT: Self = Self(1 << 60);

    /// Divided by 2^`bits` (1 to 62) and rounded.
    #[inline]
    pub fn drop_bits(self, bits: u32) -> Self {
        Self(self.0.wrapping_add(1 << (bits - 1)) >> bits)
    }

    /// [`drop_bits`](Self::drop_bits), for a result that is known to fit a word.
    #[inline]
    pub fn round(self, bits: u32) -> Q {
        Q(self.drop_bits(bits).0 as i32)
    }

    /// [`drop_bits`](Self::drop_bits), saturating.
    #[inline]
    pub fn narrow(self, bits: u32) -> Q {
        self.drop_bits(bits).saturate()
    }

    #[inline]
    pub fn saturate(self) -> Q {
        let low = self.0 as i32;
        if i64::from(low) == self.0 {
            return Q(low);
        }
        rarely();
        Q(((self.0 >> 63) as i32 | 1) * i32::MAX)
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

    /// The product with a Q30 factor, rounded, for a value within ±2^61.
    #[inline]
    pub fn scale(self, factor: Q) -> Self {
        Self(processor::high_product(self.0 << 2, factor.0))
    }

    /// The product with any number, saturating.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn times(self, factor: Real) -> Self {
        let (mantissa, exponent) = factor.parts();
        Self(processor::high_product(self.0, mantissa)).shift(exponent.wrapping_add(32))
    }

    /// self/`whole` in Q15, to within 2^−13, for a part that is not negative.
    #[inline]
    pub fn rough_share(self, whole: Self) -> Q {
        let spare = whole.leading_zeros() & 63;
        let short = |x: Self| ((x.0 << spare) as u64 >> 48) as u32;
        Q(((short(self) << 15) / (short(whole) | 1 << 15)) as i32)
    }

    /// The leading zeros of its bits.
    #[inline]
    pub fn leading_zeros(self) -> u32 {
        processor::leading_zeros_wide(self.0 as u64)
    }

    /// The value of a sum with `bits` fraction bits.
    #[inline]
    pub fn to_real(self, bits: i32) -> Real {
        Real::from_wide(self.0, bits.wrapping_neg())
    }
}

impl Long {
    pub const ZERO: Self = Self([0; 2]);

    /// From Q32.
    #[inline]
    pub fn fx(self) -> Fx {
        self.get().into()
    }

    #[inline]
    pub const fn new(value: Wide) -> Self {
        Self([value.0 as u32, (value.0 >> 32) as u32])
    }

    #[inline]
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
    #[inline]
    fn from(value: Fx) -> Self {
        Self::new(value.into())
    }
}
