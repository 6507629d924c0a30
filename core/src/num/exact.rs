//! Products and quotients of [`Fx`] through 128 bits, for work that needs range more than speed.

use super::Fx;

fn saturate(value: i128) -> Fx {
    Fx::from_bits(value.clamp((-i64::MAX).into(), i64::MAX.into()) as i64)
}

/// Σ a·b, rounded once, saturating.
#[inline]
pub fn product_sum<const N: usize>(terms: [(Fx, Fx); N]) -> Fx {
    let product = |&(a, b): &(Fx, Fx)| i128::from(a.to_bits()) * i128::from(b.to_bits());
    saturate(terms.iter().map(product).fold(1 << 31, i128::saturating_add) >> 32)
}
