//! A vector with an exponent, for impulses and loads of any size.

use super::vector::{V3, W3};
use crate::num::{Q, Real, Wide};
use bytemuck::{Pod, Zeroable};
use core::ops::{Add, AddAssign};

/// `v`·2^`exponent`, with every component of `v` within ±2^29. All-zero words are the zero vector.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Scaled {
    pub v: V3,
    pub exponent: i32,
}

impl Scaled {
    pub const ZERO: Self = Self { v: V3::ZERO, exponent: 0 };

    /// `v`·2^`exponent`.
    #[inline]
    pub fn new(v: W3, exponent: i32) -> Self {
        let peak = v[0].abs().0 | v[1].abs().0 | v[2].abs().0;
        if peak == 0 {
            return Self::ZERO;
        }
        let spare = Wide(peak).leading_zeros().saturating_sub(3);
        Self { v: v.map(|x| Wide(x.0 << spare)).round(32), exponent: exponent.wrapping_add(32 - spare as i32) }
    }

    /// A Q30 vector times a number.
    #[inline]
    pub fn of(axis: V3, size: Real) -> Self {
        let (mantissa, exponent) = size.parts();
        Self::new((axis * Q(mantissa)).drop_bits(2), exponent.wrapping_sub(28))
    }

    pub fn from_reals(components: [Real; 3]) -> Self {
        let exponent = components.iter().map(|x| x.magnitude()).max().unwrap_or(0).wrapping_sub(40);
        Self::new(W3(components.map(|x| x.to_wide(exponent.wrapping_neg()))), exponent)
    }

    pub fn to_reals(self) -> [Real; 3] {
        self.v.0.map(|x| Real::from_parts(x.0.into(), self.exponent))
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.v.is_zero()
    }

    /// With `bits` fraction bits, saturating.
    #[inline]
    pub fn to_wide(self, bits: i32) -> W3 {
        self.v.widen(0).shift(self.exponent.wrapping_add(bits))
    }

    pub fn times(self, factor: Real) -> Self {
        let (mantissa, exponent) = factor.parts();
        Self::new(self.v * Q(mantissa), self.exponent.wrapping_add(exponent))
    }

    /// The dot product with a vector of `bits` fraction bits.
    #[inline]
    pub fn dot(self, other: V3, bits: i32) -> Real {
        self.v.dot(other).to_real(bits.wrapping_sub(self.exponent))
    }

    /// `lever` × self, for a Q25 lever.
    pub fn moment(self, lever: V3) -> Self {
        Self::new(lever.cross(self.v), self.exponent.wrapping_sub(25))
    }

    pub fn length_squared(self) -> Real {
        self.v.dot(self.v).to_real(self.exponent.wrapping_mul(-2))
    }

    /// The sum of the components' magnitudes.
    #[inline]
    pub fn norm_1(self) -> Real {
        Real::from_word((self.v[0].abs() + self.v[1].abs() + self.v[2].abs()).0, self.exponent)
    }
}

impl Add for Scaled {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        if self.is_zero() {
            return other;
        }
        if other.is_zero() {
            return self;
        }
        let (large, small) = if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        let gap = large.exponent.wrapping_sub(small.exponent) as u32;
        let sum = large.v + small.v.map(|x| Q(x.0 >> gap.min(31)));
        if sum.peak().0 > 1 << 29 {
            Self { v: sum.map(Q::half), exponent: large.exponent.wrapping_add(1) }
        } else {
            Self { v: sum, exponent: large.exponent }
        }
    }
}

impl AddAssign for Scaled {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
