//! Three words, three wide sums, and what is made of them.

use crate::num::{Long, Q, Real, Wide};
use bytemuck::{Pod, Zeroable};
use core::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg, Sub, SubAssign};

/// A vector of words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct V3(pub [Q; 3]);

/// A vector of wide sums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct W3(pub [Wide; 3]);

macro_rules! vector {
    ($name:ident of $element:ident) => {
        impl $name {
            pub const ZERO: Self = Self([$element::ZERO; 3]);

            #[inline]
            pub fn from_fn(mut element: impl FnMut(usize) -> $element) -> Self {
                Self([element(0), element(1), element(2)])
            }

            #[inline]
            pub fn map(self, element: impl Fn($element) -> $element) -> Self {
                Self([element(self[0]), element(self[1]), element(self[2])])
            }

            #[inline]
            pub fn is_zero(&self) -> bool {
                self[0].0 | self[1].0 | self[2].0 == 0
            }

            /// The largest magnitude of a component.
            #[inline]
            pub fn peak(self) -> $element {
                self[0].abs().max(self[1].abs()).max(self[2].abs())
            }

            /// Whether each component is within ±`bound`.
            #[inline]
            pub fn is_within(self, bound: $element) -> bool {
                self[0].is_within(bound) && self[1].is_within(bound) && self[2].is_within(bound)
            }

            /// Each component clamped to ±`bound`.
            #[inline]
            pub fn within(self, bound: $element) -> Self {
                self.map(|x| x.within(bound))
            }

            /// The product with a Q30 factor.
            #[inline]
            pub fn scale(self, factor: Q) -> Self {
                Self([self[0].scale(factor), self[1].scale(factor), self[2].scale(factor)])
            }
        }
        impl Index<usize> for $name {
            type Output = $element;
            #[inline]
            fn index(&self, k: usize) -> &$element {
                &self.0[k]
            }
        }
        impl IndexMut<usize> for $name {
            #[inline]
            fn index_mut(&mut self, k: usize) -> &mut $element {
                &mut self.0[k]
            }
        }
        impl Add for $name {
            type Output = Self;
            #[inline]
            fn add(self, other: Self) -> Self {
                Self([self[0] + other[0], self[1] + other[1], self[2] + other[2]])
            }
        }
        impl Sub for $name {
            type Output = Self;
            #[inline]
            fn sub(self, other: Self) -> Self {
                Self([self[0] - other[0], self[1] - other[1], self[2] - other[2]])
            }
        }
        impl Neg for $name {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                Self([-self[0], -self[1], -self[2]])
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
    };
}
vector!(V3 of Q);
vector!(W3 of Wide);

impl Mul<Q> for V3 {
    type Output = W3;

    #[inline]
    fn mul(self, factor: Q) -> W3 {
        W3([self[0] * factor, self[1] * factor, self[2] * factor])
    }
}

impl V3 {
    #[inline]
    pub fn dot(self, other: Self) -> Wide {
        self[0] * other[0] + self[1] * other[1] + self[2] * other[2]
    }

    #[inline]
    pub fn cross(self, other: Self) -> W3 {
        let (a, b) = (self, other);
        W3([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])
    }

    #[inline]
    pub fn widen(self, bits: u32) -> W3 {
        W3([self[0].widen(bits), self[1].widen(bits), self[2].widen(bits)])
    }

    #[inline]
    pub fn saturating_add(self, other: Self) -> Self {
        Self::from_fn(|k| self[k].saturating_add(other[k]))
    }

    /// The product with any number, saturating.
    #[inline]
    pub fn times(self, factor: Real) -> Self {
        let (mantissa, exponent) = factor.parts();
        (self * Q(mantissa)).shift(exponent).saturate()
    }

    /// [`times`](Self::times), for a product that is known to fit. Only words are shifted, which is far cheaper.
    #[inline]
    pub fn times_within(self, factor: Real) -> Self {
        let (mantissa, exponent) = factor.parts();
        let up = exponent.wrapping_add(30);
        let (mantissa, up) = if up < 0 { (mantissa >> up.unsigned_abs().min(31), 0) } else { (mantissa, up.min(31)) };
        (self.map(|x| Q(x.0 << up)) * Q(mantissa)).round(30)
    }

    /// The length of a vector with `bits` fraction bits.
    pub fn length(self, bits: i32) -> Real {
        self.dot(self).to_real(2 * bits).sqrt()
    }

    /// The direction in Q30. Zero gives zero.
    pub fn unit(self) -> Self {
        self.times(self.dot(self).to_real(60).rsqrt())
    }

    /// Two unit vectors that make a right-handed basis after this unit vector. Q30.
    pub fn tangents(self) -> [Self; 2] {
        let least = (0..3).fold(0, |least, k| if self[k].abs() < self[least].abs() { k } else { least });
        let first = self.cross(M3::IDENTITY.0[least]).round(30).unit();
        [first, self.cross(first).round(30)]
    }
}

impl W3 {
    #[inline]
    pub fn drop_bits(self, bits: u32) -> Self {
        self.map(|x| x.drop_bits(bits))
    }

    #[inline]
    pub fn round(self, bits: u32) -> V3 {
        V3([self[0].round(bits), self[1].round(bits), self[2].round(bits)])
    }

    #[inline]
    pub fn narrow(self, bits: u32) -> V3 {
        self.drop_bits(bits).saturate()
    }

    #[inline]
    pub fn saturate(self) -> V3 {
        V3([self[0].saturate(), self[1].saturate(), self[2].saturate()])
    }

    /// The low word of each component.
    #[inline]
    pub fn words(self) -> V3 {
        V3::from_fn(|k| Q(self[k].0 as i32))
    }

    /// Multiplied by 2^`exponent`, as [`Wide::shift`].
    #[inline]
    pub fn shift(self, exponent: i32) -> Self {
        if exponent == 0 {
            return self;
        }
        Self([self[0].shift(exponent), self[1].shift(exponent), self[2].shift(exponent)])
    }

    /// Divided by 2^`bits` and rounded down, for sums with so many fraction bits that the bias cannot be seen.
    #[inline]
    pub fn lower(self, bits: u32) -> Self {
        if bits == 0 { self } else { self.map(|x| Wide(x.0 >> bits.min(63))) }
    }

    /// The component along a Q30 vector, in this vector's format.
    #[inline]
    pub fn along(self, axis: V3) -> Wide {
        self[0].scale(axis[0]) + self[1].scale(axis[1]) + self[2].scale(axis[2])
    }

    /// `lever` × self, for a Q30 lever, in this vector's format.
    #[inline]
    pub fn moment(self, lever: V3) -> Self {
        let term = |i: usize, k: usize| self[k].scale(lever[i]) - self[i].scale(lever[k]);
        Self([term(1, 2), term(2, 0), term(0, 1)])
    }

    /// A Q30 vector times a wide value, in that value's format.
    #[inline]
    pub fn of(axis: V3, size: Wide) -> Self {
        Self([size.scale(axis[0]), size.scale(axis[1]), size.scale(axis[2])])
    }
}

/// A stored point of the world: m, Q32.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Position([Long; 3]);

impl Position {
    /// How far from the origin a body can be, on each axis: 2^20 m, a little over 1,000 km.
    pub const RANGE: Wide = Wide(1 << 52);

    #[inline]
    pub fn new(point: W3) -> Self {
        Self([Long::new(point[0]), Long::new(point[1]), Long::new(point[2])])
    }

    #[inline]
    pub fn get(&self) -> W3 {
        W3([self.0[0].get(), self.0[1].get(), self.0[2].get()])
    }
}

/// Three Q30 vectors: the axes of a frame, or the rows of a matrix.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct M3(pub [V3; 3]);

impl M3 {
    pub const IDENTITY: Self = {
        let (o, i) = (Q::ZERO, Q::ONE);
        Self([V3([i, o, o]), V3([o, i, o]), V3([o, o, i])])
    };

    #[inline]
    pub fn from_fn(vector: impl Fn(usize) -> V3) -> Self {
        Self([vector(0), vector(1), vector(2)])
    }

    /// The dot product of `v` with each vector. For a frame, this takes `v` into it.
    #[inline]
    pub fn project(&self, v: V3) -> W3 {
        W3([self.0[0].dot(v), self.0[1].dot(v), self.0[2].dot(v)])
    }

    /// The sum of the vectors, weighted by `v`. For a frame, this takes `v` out of it.
    #[inline]
    pub fn combine(&self, v: V3) -> W3 {
        self.0[0] * v[0] + self.0[1] * v[1] + self.0[2] * v[2]
    }

    #[inline]
    pub fn column(&self, k: usize) -> V3 {
        V3([self.0[0][k], self.0[1][k], self.0[2][k]])
    }
}

/// A symmetric 3×3 matrix: its lower triangle, row by row.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Symmetric(pub [Q; 6]);

impl Symmetric {
    #[inline]
    pub fn rows(&self) -> M3 {
        let [xx, yx, yy, zx, zy, zz] = self.0;
        M3([V3([xx, yx, zx]), V3([yx, yy, zy]), V3([zx, zy, zz])])
    }

    #[inline]
    pub fn trace(&self) -> Wide {
        self.0[0].widen(0) + self.0[2].widen(0) + self.0[5].widen(0)
    }
}

impl Index<(usize, usize)> for Symmetric {
    type Output = Q;
    #[inline]
    fn index(&self, (i, k): (usize, usize)) -> &Q {
        &self.0[i * (i + 1) / 2 + k]
    }
}

impl IndexMut<(usize, usize)> for Symmetric {
    #[inline]
    fn index_mut(&mut self, (i, k): (usize, usize)) -> &mut Q {
        &mut self.0[i * (i + 1) / 2 + k]
    }
}

macro_rules! six {
    ($(#[$doc:meta])* $name:ident of $vector:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name {
            pub angular: $vector,
            pub linear: $vector,
        }

        impl $name {
            pub const ZERO: Self = Self { angular: $vector::ZERO, linear: $vector::ZERO };

            /// The linear or the angular half.
            #[inline]
            pub fn part(&self, linear: bool) -> $vector {
                if linear { self.linear } else { self.angular }
            }

            #[inline]
            pub fn part_mut(&mut self, linear: bool) -> &mut $vector {
                if linear { &mut self.linear } else { &mut self.angular }
            }
        }
        impl Add for $name {
            type Output = Self;
            #[inline]
            fn add(self, other: Self) -> Self {
                Self { angular: self.angular + other.angular, linear: self.linear + other.linear }
            }
        }
        impl Sub for $name {
            type Output = Self;
            #[inline]
            fn sub(self, other: Self) -> Self {
                Self { angular: self.angular - other.angular, linear: self.linear - other.linear }
            }
        }
    };
}
six! {
    /// An angular and a linear vector of words. As a velocity it is in rad/s and m/s, Q22.
    V6 of V3
}
six! {
    /// An angular and a linear vector of wide sums, such as an impulse.
    W6 of W3
}

impl V6 {
    /// The velocity of the point at `lever` (Q25) on a body that moves at this velocity.
    #[inline]
    pub fn at(self, lever: V3) -> Self {
        Self { angular: self.angular, linear: (self.linear.widen(25) + self.angular.cross(lever)).narrow(25) }
    }
}

impl W6 {
    /// A Q30 vector times a wide value, in that value's format.
    #[inline]
    pub fn of(vector: &V6, size: Wide) -> Self {
        Self { angular: W3::of(vector.angular, size), linear: W3::of(vector.linear, size) }
    }
}
