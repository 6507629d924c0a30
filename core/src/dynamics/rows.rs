//! Limits and capped drives within the direct solve.
//!
//! The solve is linear, so each row's gain must be chosen beforehand: a limit is on or off, and a drive at its cap is a
//! softer spring, the one that gives just the cap. The last solve predicts both. A row's impulse is π = gain·(k·x − b):
//!
//! ```text
//! a = L⁻¹·Sᵀ·j, scaled to unit length;   f = Rᵀ·a;   k = R·f;   m = f·f;   b = a·c + (speed − wanted speed)
//! R −= k·fᵀ·gain/(1 + √(1 − gain·m));   c −= gain·b·k
//! ```
//!
//! R·Rᵀ is the mobility that the rows leave. It is kept as its root, so it cannot go negative, and parallel rows, such
//! as a drive against a stop, need no special case.

use super::{Guess, spring};
use crate::geom::{V3, V6, W6};
use crate::num::{Packed, Q, Real, Wide};
use crate::state::records::CoupledState;
use crate::state::scratch::{Axis, Row, Units};

/// The least inverse mass that a row is taken to have once earlier rows have stiffened its direction.
const RESPONSE_MIN: Real = Real::power_of_two(-24);
/// Q60: a row with less than 1/1024 of its length along the free axes cannot act.
const FREEDOM_MIN: Wide = Wide(1 << 40);

#[inline(always)]
pub fn along(direction: &[Q], x: &[Wide]) -> Wide {
    x.iter().zip(direction).fold(Wide::ZERO, |sum, (x, &a)| sum + x.scale(a))
}

#[inline(always)]
fn add_along(x: &mut [Wide], direction: &[Q; 6], size: Wide) {
    x.iter_mut().zip(direction).for_each(|(x, &a)| *x += size.scale(a));
}

#[inline(always)]
fn dot(a: &[Q], b: &[Q]) -> Wide {
    a.iter().zip(b).fold(Wide::ZERO, |sum, (&a, &b)| sum + a * b)
}

/// x = V·y + γ, for y in link units: Q40.
#[inline(always)]
pub fn push_on_axes(axes: &[Axis], y: V6) -> [Wide; 6] {
    let mut x = [Wide::ZERO; 6];
    x.iter_mut().zip(axes).for_each(|(x, axis)| *x = axis.released.dot(y).drop_bits(12) + axis.gamma);
    x
}

/// L⁻¹·Sᵀ·v, in v's format.
#[inline(always)]
pub fn whiten_impulse(axes: &[Axis], linear_count: usize, impulse: &W6) -> [Wide; 6] {
    let mut x = [Wide::ZERO; 6];
    for (k, axis) in axes.iter().enumerate() {
        x[k] = (impulse.part(k < linear_count).along(axis.direction) - along(&axis.lower, &x[..k]))
            .times(axis.inverse_pivot);
    }
    x
}

/// What predicts a link's rows.
pub struct LastSolve<'a> {
    pub parent_change: &'a V6,
    /// In a rig with coupling rows: their last effect, and the inertia and mass that they may put behind a drive.
    pub coupled: Option<(&'a CoupledState, [Packed; 2])>,
}

/// L⁻¹·Sᵀ·j as a unit vector and the square of its length, unless the free axes are square to j.
#[inline(always)]
fn whiten(axes: &[Axis], linear_count: usize, direction: V3, linear: bool) -> Option<([Q; 6], Real, Real)> {
    let n = axes.len();
    let (mut wide, mut freedom, mut peak) = ([Wide::ZERO; 6], Wide::ZERO, 0);
    for (k, axis) in axes.iter().enumerate() {
        let part = if (k < linear_count) == linear { axis.direction.dot(direction).round(30) } else { Q::ZERO };
        wide[k] = (part.widen(14) - along(&axis.lower, &wide[..k])).times(axis.inverse_pivot);
        (freedom, peak) = (freedom + part * part, peak | wide[k].abs().0);
    }
    if freedom < FREEDOM_MIN || peak == 0 {
        return None;
    }
    let (spare, mut a) = (peak.leading_zeros().saturating_sub(3), [Q::ZERO; 6]);
    (0..n).for_each(|k| a[k] = Wide(wide[k].0 << spare).round(32));
    let square = dot(&a[..n], &a[..n]).to_real(0);
    let inverse = square.rsqrt();
    (0..n).for_each(|k| a[k] = a[k].times(inverse.shift(30)));
    let exponent = 32 - 44 - spare as i32;
    Some((a, (square * inverse).shift(exponent), inverse.shift(-exponent)))
}

/// Chooses each row's gain and folds the row into R and c. Returns whether any is on.
#[inline(always)]
pub fn attach(
    units: Units,
    axes: &mut [Axis],
    linear_count: usize,
    rows: &mut [Row],
    last: &LastSolve,
    c: &mut [Wide],
) -> bool {
    let n = axes.len();
    let mut x = push_on_axes(axes, units.velocity(*last.parent_change));
    let x = &mut x[..n];
    let pressed = last.coupled.filter(|(memory, _)| !(memory.pressure[0].is_zero() && memory.pressure[1].is_zero()));
    if let Some((memory, _)) = pressed {
        let [angular, linear] =
            [false, true].map(|linear| memory.pressure[usize::from(linear)].to_wide(40 - units.impulse(linear)));
        x.iter_mut()
            .zip(whiten_impulse(axes, linear_count, &W6 { angular, linear }))
            .for_each(|(x, pressure)| *x -= pressure);
    }
    for row in rows.iter_mut() {
        let linear = row.slot.is_linear();
        let whitened = whiten(axes, linear_count, row.direction, linear);
        let (a, length, inverse_length) = whitened.unwrap_or(([Q::ZERO; 6], Real::ZERO, Real::ZERO));
        let scaled = |impulse: Packed| (impulse.get() * length).to_wide(40 - units.impulse(linear));
        (row.a, row.inverse_length, row.offset) = (a, inverse_length, scaled(row.impulse));
        row.threshold = if row.bound == Packed::NONE { Wide::LIMIT } else { scaled(row.bound) };
        add_along(x, &a, -row.offset);
    }
    for (k, axis) in axes.iter_mut().enumerate() {
        (0..n).for_each(|m| axis.mobility[m] = if m == k { Q::ONE } else { Q::ZERO });
    }
    let mut restricted = false;
    for row in rows {
        // From here x holds the last impulses of the later rows only. R and c stand for the earlier ones.
        add_along(x, &row.a, row.offset);
        let (mut f, mut response) = (row.a, Real::ONE);
        row.k = row.a;
        if restricted {
            (0..n).for_each(|m| f[m] = dot(&axes[m].mobility[..n], &row.a[..n]).round(30));
            (0..n)
                .for_each(|i| row.k[i] = (0..n).fold(Wide::ZERO, |sum, m| sum + axes[m].mobility[i] * f[m]).round(30));
            response = dot(&f[..n], &f[..n]).to_real(60);
        }
        choose_gain(units, row, response, along(&row.a, c), along(&row.k, x), pressed);
        if row.gain.is_zero() {
            continue;
        }
        restricted = true;
        let step = row.gain * (Real::ONE + (Real::ONE - row.gain * response).sqrt()).recip_positive();
        for (axis, f) in axes.iter_mut().zip(f) {
            let share = f.to_real(30) * step;
            (0..n).for_each(|i| axis.mobility[i] -= row.k[i].times(share));
        }
        add_along(c, &row.k, -row.offset.times(row.gain));
    }
    restricted
}

/// Fills the row's b and gains, given m, a·c and the predicted k·x.
fn choose_gain(
    units: Units,
    row: &mut Row,
    response: Real,
    moved: Wide,
    pushed: Wide,
    pressed: Option<(&CoupledState, [Packed; 2])>,
) {
    // Takes a speed along j into the row's own scale.
    let scale = row.inverse_length.shift(units.arm(row.slot.is_linear()));
    if scale.is_zero() {
        (row.offset, row.threshold, row.gain, row.gain_full) = (Wide::ZERO, Wide::LIMIT, Real::ZERO, Real::ZERO);
        return;
    }
    let (spring, hard) = (&row.spring, row.spring.gain.is_zero());
    let (excess, softness) = if hard {
        ((spring.speed.widen(18) - spring.target.widen(18)).times(scale), Real::ZERO)
    } else {
        let mass = (scale * scale).shift(units.inertia(true));
        let (rho, tau) = spring::resolve(spring, mass);
        let compliance = spring.gain.scale(rho).recip_positive();
        (tau.times(spring.gain * compliance * scale), mass * compliance)
    };
    row.offset = moved + excess;
    row.gain_full = (response + softness).larger(RESPONSE_MIN).recip_positive();
    let shortfall = pushed - row.offset;
    row.gain = if !row.slot.is_drive() {
        row.threshold = if hard { spring.chase.times(scale) } else { Wide::ZERO };
        if shortfall > row.threshold { row.gain_full } else { Real::ZERO }
    } else if let Some((memory, backing)) = pressed.filter(|_| row.bound != Packed::NONE) {
        // Contacts or loops stand behind the joint, so it moves only a share φ as readily as its subtree alone would:
        //   slip = |s₀ + φ·(s − s₀)| − φ·m·cap, where s₀ is the slip that the last solve's change would leave.
        let linear = row.slot.is_linear();
        let mass = (scale * scale).shift(units.inertia(true));
        let share = mass * (mass + backing[usize::from(linear)].get()).recip_positive();
        let last = -excess - row.direction.dot(memory.free_change.part(linear)).drop_bits(12).times(scale);
        let slip = (last + (shortfall - last).times(share)).abs() - row.threshold.times(share * response);
        let softness = slip.max(Wide::ZERO).to_real(0) * row.threshold.to_real(0).recip_positive();
        row.gain_full.min((response + softness).larger(RESPONSE_MIN).recip_positive())
    } else if shortfall.abs().times(row.gain_full) > row.threshold {
        row.threshold.to_real(0) * shortfall.abs().to_real(0).recip_positive()
    } else {
        row.gain_full
    };
}

/// Finds each row's impulse, last row first, and takes it off x. `rush` is a speed in Q40.
#[inline(always)]
pub(super) fn settle(units: Units, rows: &mut [Row], x: &mut [Wide], rush: Wide) -> Guess {
    let mut guess = Guess::Right;
    for row in rows.iter_mut().rev() {
        let shortfall = along(&row.k, x) - row.offset;
        let impulse = shortfall.times(row.gain);
        let held = if row.slot.is_drive() {
            (impulse - shortfall.times(row.gain_full).within(row.threshold)).abs().0 <= row.threshold.0 >> 3
        } else {
            (shortfall > row.threshold) != row.gain.is_zero()
        };
        if !held {
            let rush = rush.times(row.inverse_length.shift(units.arm(row.slot.is_linear())));
            let overrun = row.spring.gain.is_zero() && shortfall - row.threshold > rush;
            guess = guess.max(if overrun { Guess::Overrun } else { Guess::Wrong });
        }
        row.link_impulse = impulse.times(row.inverse_length);
        row.impulse = Packed::new(row.link_impulse.to_real(40 - units.impulse(row.slot.is_linear())));
        add_along(x, &row.a, -impulse);
    }
    guess
}
