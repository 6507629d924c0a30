//! Numbers too wide in range for any one fixed format: masses, inertias, gains and loads.

use super::processor::{leading_zeros, leading_zeros_wide, product, rarely};
use super::{Fx, Q, UNIT, WHOLE, Wide};
use bytemuck::{Pod, Zeroable};
use core::cmp::Ordering;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

/// An integer mantissa of 31 bits times a power of two. Write one as `Real::lit("1e-7")`.
///
/// It has no infinity and no NaN: dividing by zero gives a huge number. Products are good to 2^-30 of the result,
/// quotients to 2^-27, and sums to 2^-28 of the larger term. A rig or a state stores 23 bits of it.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Real {
    /// 0, or shifted until its two top bits differ.
    mantissa: i32,
    exponent: i32,
}

/// Below the exponent of any other number, so that zero needs no special case in a sum.
const EXPONENT_OF_ZERO: i32 = -(1 << 20);

impl Real {
    /// 0.
    pub const ZERO: Self = Self { mantissa: 0, exponent: EXPONENT_OF_ZERO };
    /// 1.
    pub const ONE: Self = Self::power_of_two(0);

    /// `mantissa`·2^`exponent`, rounded down to 31 bits. The exponent is clamped to ±4,000.
    pub const fn from_parts(mantissa: i64, exponent: i32) -> Self {
        let exponent = if exponent > 4000 { 4000 } else { exponent };
        Self::from_wide(mantissa, if exponent < -4000 { -4000 } else { exponent })
    }

    /// The mantissa and the exponent.
    #[inline]
    pub const fn parts(self) -> (i32, i32) {
        (self.mantissa, self.exponent)
    }

    /// Whether it is 0.
    #[inline]
    pub const fn is_zero(self) -> bool {
        self.mantissa == 0
    }

    /// The nearest [`Fx`], saturating at ±2^28.
    pub fn to_fx(self) -> Fx {
        self.to_wide().into()
    }

    /// The magnitude.
    #[inline]
    pub fn abs(self) -> Self {
        if self.is_negative() { -self } else { self }
    }

    /// The square root, or 0 for a negative number.
    pub fn sqrt(self) -> Self {
        if self.is_positive() { self * self.rsqrt() } else { Self::ZERO }
    }

    pub(crate) const fn power_of_two(exponent: i32) -> Self {
        Self { mantissa: 1 << 30, exponent: exponent.wrapping_sub(30) }
    }

    /// For a mantissa that is already in 2^30..2^31.
    #[inline]
    pub(super) const fn from_normal(mantissa: i32, exponent: i32) -> Self {
        Self { mantissa, exponent }
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub(crate) const fn from_word(value: i32, exponent: i32) -> Self {
        if value == 0 {
            return Self::ZERO;
        }
        let spare = leading_zeros((value ^ (value << 1)) as u32);
        Self { mantissa: value << spare, exponent: exponent.wrapping_sub(spare as i32) }
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub(crate) const fn from_wide(value: i64, exponent: i32) -> Self {
        if value == 0 {
            return Self::ZERO;
        }
        let spare = leading_zeros_wide((value ^ (value << 1)) as u64);
        Self { mantissa: ((value << spare) >> 32) as i32, exponent: exponent.wrapping_add(32 - spare as i32) }
    }

    #[inline]
    pub(crate) const fn is_positive(self) -> bool {
        self.mantissa > 0
    }

    #[inline]
    pub(crate) const fn is_negative(self) -> bool {
        self.mantissa < 0
    }

    /// The least e with |self| ≤ 2^e, or one more at a power of two.
    #[inline]
    pub(crate) const fn magnitude(self) -> i32 {
        self.exponent.wrapping_add(31)
    }

    /// Multiplied by 2^`exponent`.
    #[inline]
    pub(crate) const fn shift(self, exponent: i32) -> Self {
        if self.is_zero() { self } else { Self { exponent: self.exponent.wrapping_add(exponent), ..self } }
    }

    #[inline(always)]
    pub(crate) const fn twice(self) -> Self {
        self.shift(1)
    }

    #[inline(always)]
    pub(crate) const fn half(self) -> Self {
        self.over::<2>()
    }

    /// Divided by a power of two.
    #[inline(always)]
    pub(crate) const fn over<const N: u32>(self) -> Self {
        const { assert!(N.is_power_of_two()) };
        self.shift(-(N.trailing_zeros() as i32))
    }

    /// The nearest, saturating.
    #[inline(always)]
    pub(crate) fn to_wide<const F: i32>(self) -> Wide<F> {
        self.to_wide_in(0)
    }

    /// The same, in units of 2^`unit`.
    #[inline]
    pub(crate) fn to_wide_in<const F: i32>(self, unit: i32) -> Wide<F> {
        Wide::<WHOLE>(self.mantissa.into()).shift_as(self.exponent.wrapping_sub(unit))
    }

    /// Rounded down, for a number whose [magnitude](Self::magnitude) is at most 61 − `F`.
    #[inline(always)]
    pub(crate) fn to_wide_within<const F: i32>(self) -> Wide<F> {
        Wide(i64::from(self.mantissa) << 30 >> (30 - F - self.exponent).min(63))
    }

    /// The nearest, saturating.
    #[inline(always)]
    pub(crate) fn to_word<const F: i32>(self) -> Q<F> {
        self.to_word_in(-F).reinterpret()
    }

    /// The nearest whole number of units of 2^`unit`, saturating.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub(crate) fn to_word_in(self, unit: i32) -> Q<WHOLE> {
        match self.exponent.wrapping_sub(unit) {
            0 => Q(self.mantissa),
            1.. => Q(self.mantissa.signum() * i32::MAX),
            exponent => {
                let halves = self.mantissa >> (!exponent).min(31);
                Q((halves >> 1) + (halves & 1))
            }
        }
    }

    /// In units of 2^`unit`, rounded down, for a number that is known to fit.
    #[inline]
    pub(crate) fn to_word_within<const F: i32>(self, unit: i32) -> Q<F> {
        Q(self.mantissa >> (unit.wrapping_sub(F).wrapping_sub(self.exponent) as u32).min(31))
    }

    #[inline]
    pub(crate) fn scale(self, factor: Q) -> Self {
        Self::from_wide(product(self.mantissa, factor.0), self.exponent.wrapping_sub(UNIT))
    }

    /// The larger of two numbers that are not negative.
    #[inline]
    pub(crate) fn larger(self, other: Self) -> Self {
        if self.exceeds(other) { self } else { other }
    }

    /// `self > other`, for numbers that are not negative.
    #[inline]
    pub(crate) fn exceeds(self, other: Self) -> bool {
        let key = |x: Self| i64::from(x.exponent) << 32 | i64::from(x.mantissa as u32);
        key(self) > key(other)
    }
}

impl Default for Real {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Mul for Real {
    type Output = Self;

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    fn mul(self, other: Self) -> Self {
        // The product of two mantissas is 0, or has at most two bits to spare.
        let (product, exponent) = (product(self.mantissa, other.mantissa), self.exponent.wrapping_add(other.exponent));
        let high = (product >> 32) as i32;
        if high == 0 {
            rarely();
            return Self::ZERO;
        }
        let spare = leading_zeros((high ^ (high << 1)) as u32) & 3;
        Self { mantissa: ((product << spare) >> 32) as i32, exponent: exponent.wrapping_add(32 - spare as i32) }
    }
}

impl Div for Real {
    type Output = Self;

    #[inline]
    #[expect(clippy::suspicious_arithmetic_impl, reason = "a quotient is the product with a reciprocal")]
    fn div(self, other: Self) -> Self {
        self * other.recip()
    }
}

impl Add for Real {
    type Output = Self;

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    fn add(self, other: Self) -> Self {
        let (large, small) = if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        let gap = large.exponent.wrapping_sub(small.exponent) as u32;
        if gap > 30 {
            return large;
        }
        Self::from_word((large.mantissa >> 1) + (small.mantissa >> (gap + 1)), large.exponent.wrapping_add(1))
    }
}

impl Neg for Real {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        // Only a power of two changes its exponent: 2^30 and −2^31 are normal, and their negatives are not.
        match self.mantissa {
            i32::MIN => Self { mantissa: 1 << 30, exponent: self.exponent.wrapping_add(1) },
            0x4000_0000 => Self { mantissa: i32::MIN, exponent: self.exponent.wrapping_sub(1) },
            mantissa => Self { mantissa: -mantissa, ..self },
        }
    }
}

impl Sub for Real {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl AddAssign for Real {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Real {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Ord for Real {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |x: &Self| (x.mantissa.signum(), if x.is_negative() { !x.exponent } else { x.exponent }, x.mantissa);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Real {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<Fx> for Real {
    fn from(value: Fx) -> Self {
        Self::from_wide(value.to_bits(), -32)
    }
}

impl From<i32> for Real {
    fn from(value: i32) -> Self {
        Self::from_word(value, 0)
    }
}

/// A [`Real`] in one word: the top 24 bits of its mantissa, then its exponent plus 158. It spans 2^-128 to 2^128, and
/// the zero word is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Packed(i32);

impl Packed {
    pub const ZERO: Self = Self(0);
    /// The largest value. As a cap or a threshold it means that there is none.
    pub const NONE: Self = Self(i32::MAX);
    /// The least value above 0.
    pub const LEAST: Self = Self(1 << 30);
    /// Added to a [`size`](Self::size), it puts a number above all others of its exponent.
    pub const SIZE_MARGIN: u32 = 1 << 22;
    const BIAS: i32 = 158;

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn new(value: Real) -> Self {
        // Rounding can carry into the sign bit, so it is done at half scale.
        let rounded = Real::from_word(((value.mantissa >> 1) + 0x40) & !0x7f, value.exponent.wrapping_add(1));
        match rounded.exponent.wrapping_add(Self::BIAS) {
            ..0 => Self::ZERO,
            exponent @ 0..=255 => Self(rounded.mantissa | exponent),
            _ => Self(if value.is_negative() { i32::MIN | 0xff } else { i32::MAX }),
        }
    }

    /// Rounded down, which is cheaper.
    #[inline]
    pub fn floor(value: Real) -> Self {
        match value.exponent.wrapping_add(Self::BIAS) {
            exponent @ 0..=255 => Self(value.mantissa & !0xff | exponent),
            ..0 => Self::ZERO,
            _ => {
                rarely();
                Self::new(value)
            }
        }
    }

    /// `self > other`, for numbers that are not negative.
    #[inline]
    pub fn exceeds(self, other: Self) -> bool {
        (self.0 as u32).rotate_right(8) > (other.0 as u32).rotate_right(8)
    }

    /// The larger of two numbers that are not negative.
    #[inline]
    pub fn larger(self, other: Self) -> Self {
        if other.exceeds(self) { other } else { self }
    }

    /// [`get`](Self::get), for a number that is known not to be 0.
    #[inline]
    pub fn nonzero(self) -> Real {
        Real { mantissa: self.0 & !0xff, exponent: (self.0 & 0xff) - Self::BIAS }
    }

    /// A number that rises with the magnitude, to within the last bit.
    #[inline]
    pub fn size(self) -> u32 {
        ((self.0 ^ self.0 >> 31) as u32) >> 8 | (self.0 as u32) << 24
    }

    /// About log₂ of its magnitude over the other's, rounded down. It is negative just if that is the larger.
    #[inline]
    pub fn octaves_over(self, other: Self) -> i32 {
        ((self.size() >> 1) as i32 - (other.size() >> 1) as i32) >> 23
    }

    /// The exponent as it is stored.
    #[inline]
    pub fn stored_exponent(self) -> u32 {
        self.0 as u32 & 0xff
    }

    /// As a whole number of the last bits of a mantissa with this stored exponent, which is not below its own.
    #[inline]
    pub fn in_units(self, exponent: u32) -> Q<WHOLE> {
        Q((self.0 & !0xff) >> exponent.wrapping_sub(self.stored_exponent()).min(31))
    }

    /// The size of such a unit.
    pub fn unit(exponent: u32) -> Real {
        Real::power_of_two(exponent as i32 - Self::BIAS)
    }

    pub fn or_none(value: Option<Real>) -> Self {
        value.map_or(Self::NONE, Self::new)
    }

    #[inline]
    pub fn get(self) -> Real {
        if self.is_zero() { Real::ZERO } else { self.nonzero() }
    }

    #[inline]
    pub fn optional(self) -> Option<Real> {
        (self != Self::NONE).then(|| self.get())
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.0 == 0
    }
}
