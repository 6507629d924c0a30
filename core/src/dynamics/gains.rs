//! Chooses each row's gain before a solve, and judges that choice after it. The symbols are those of `rows.rs`.

use super::active_set::{self, Candidate};
use super::limits::PULL_SPEED_MAX;
use super::rows::{LastSolve, cap_rounding, sign_of};
use super::solve::{Caps, Verdict};
use super::spring;
use crate::num::{FINE, Long, Packed, Q, Real, Wide};
use crate::rig::features::HAS_CONTACTS;
use crate::state::records::CoupledState;
use crate::state::scratch::{Row, Spring, Units};

/// The least inverse mass that a row is taken to have once earlier rows have stiffened its direction. Below it, m is mostly
/// the rounding of R.
const RESPONSE_MIN: Real = Real::power_of_two(-24);
/// m/s or rad/s: a wrong guess about a limit that changes its speed by less than this is let pass. It is not derived.
/// `.ci/passive` checks that no rig gains 5% energy with it.
const SPEED_MISSED: Wide<FINE> = Wide::ratio(1, 8);

/// What the earlier rows and the last solve say of a row.
pub struct Forecast {
    /// m, a·c, and the predicted k·x.
    pub response: Real,
    pub moved: Wide<FINE>,
    pub pushed: Wide<FINE>,
}

/// What takes a speed along j into the row's own scale.
#[inline(always)]
fn scale_of(row: &Row, units: Units) -> Real {
    row.inverse_length.shift(units.arm(row.slot.is_linear()))
}

/// Fills the row's b and gains. `loaded` is given if coupling rows acted on its subtree in the last solve.
pub fn choose(
    units: Units,
    row: &mut Row,
    Forecast { response, moved, pushed }: Forecast,
    loaded: Option<(&CoupledState, [Packed; 2])>,
    &LastSolve { coupled, uses_active_set, guessing, .. }: &LastSolve,
) {
    let (last, scale) = (row.offset.get(), scale_of(row, units));
    row.sign = 0;
    if scale.is_zero() {
        row.offset = Long::ZERO;
        row.threshold = Long::new(Wide::LIMIT);
        row.gain = Real::ZERO;
        row.reference = Packed::ZERO;
        return;
    }
    let (spring, mass) = (&row.spring, || (scale * scale).shift(units.inertia(true)));
    let (excess, softness) = if spring.is_rigid() {
        let yielding = spring.yielding();
        let softness = if yielding == Q::ZERO { Real::ZERO } else { (yielding.to_real() - response).max(Real::ZERO) };
        ((spring.speed.widen::<FINE>() - spring.target.widen()).times(scale), softness)
    } else {
        let (rho, tau) = spring::resolve(spring, mass(), guessing.has_meek_springs);
        let compliance = spring.gain.get().scale(rho).recip_positive();
        (tau.times(spring.gain.get() * compliance * scale), mass() * compliance)
    };
    let gain_with = |softness: Real| (response + softness).larger(RESPONSE_MIN).recip_positive();
    let (gain_full, cap, shortfall) = (gain_with(softness), row.threshold.get(), pushed - (moved + excess));
    row.offset = Long::new(moved + excess);
    row.reference = Packed::floor(gain_full);

    if row.slot.is_limit() {
        row.threshold = Long::new(if spring.is_rigid() { spring.slack().times(scale) } else { Wide::ZERO });
        let is_known = guessing.refines && row.sign_needed != Row::UNSOLVED;
        row.sign = if is_known { row.sign_needed } else { sign_needed(row, shortfall, scale) };
        if row.sign < 0 {
            row.offset = Long::new(moved + excess - far_step(row, scale));
        }
        row.gain = if row.sign != 0 { gain_full } else { Real::ZERO };
        return;
    }

    let (has_cap, linear) = (row.bound != Packed::NONE, row.slot.is_linear());
    let saturates = shortfall.abs().times(gain_full) > cap;
    let was_at_cap = last.abs() >= cap - cap.over::<8>() && last.is_negative() == shortfall.is_negative();
    // How far the last solve's change would leave the joint behind the row.
    let lag = |row: &Row, memory: &CoupledState| {
        -excess - row.direction.dot(memory.free_change.part(linear)).coarsen::<FINE>().times(scale)
    };
    row.gain = if let (Caps::Scaled(share), true) = (guessing.caps, has_cap) {
        row.threshold = Long::new(last.abs().times(share).min(cap));
        row.sign = sign_of(last);
        Real::ZERO
    } else if let Some((memory, _)) = coupled.filter(|_| HAS_CONTACTS && uses_active_set && has_cap) {
        Candidate {
            coupled: guessing.coupled,
            is_rough: guessing.is_rough,
            scale,
            response,
            softness,
            last,
            lag: lag(row, memory),
        }
        .choose_gain(row)
    } else if guessing.caps == Caps::Pinned && saturates && was_at_cap {
        row.sign = sign_of(last);
        Real::ZERO
    } else if let Some((memory, reflected)) = loaded.filter(|_| HAS_CONTACTS && has_cap) {
        // With its reflected inertia, the joint moves only a share φ as readily as its subtree alone would:
        //   slip = |s₀ + φ·(s − s₀)| − φ·m·cap, where s is the shortfall and s₀ the lag.
        let share = mass() * (mass() + reflected[usize::from(linear)].get()).recip_positive();
        let lag = lag(row, memory);
        let slip = (lag + (shortfall - lag).times(share)).abs() - cap.times(share * response);
        gain_full.min(gain_with(slip.max(Wide::ZERO).to_real() * cap.to_real().recip_positive()))
    } else if saturates {
        cap.to_real() * shortfall.abs().to_real().recip_positive()
    } else {
        gain_full
    };
}

/// Which side of a limit acts, given how far the joint would fall short of the speed that the near side holds.
#[cfg_attr(not(built_for_size), inline(always))]
fn sign_needed(row: &Row, shortfall: Wide<FINE>, scale: Real) -> i8 {
    if shortfall > row.threshold.get() {
        return 1;
    }
    let may_reach_far_side = shortfall.is_negative() && row.bound != Packed::NONE;
    -i8::from(may_reach_far_side && -shortfall > (row.bound.get() * scale).to_wide())
}

/// From the speed that a limit holds on its near side to the one that it holds on its far side.
#[inline(never)]
fn far_step(row: &Row, scale: Real) -> Wide<FINE> {
    let Spring { target, before, .. } = row.spring;
    let most = (before.max(Q::ZERO).wide() + PULL_SPEED_MAX.wide() - target.wide()).to_real();
    (if row.spring.is_rigid() { row.bound.get().min(most) } else { row.bound.get() } * scale).to_wide()
}

/// How the row's gain held, given its π and its k·x − b.
#[inline(always)]
pub fn judge(
    units: Units,
    row: &mut Row,
    impulse: Wide<FINE>,
    shortfall: Wide<FINE>,
    overrun_speed: Wide<FINE>,
) -> Verdict {
    let (threshold, scale) = (row.threshold.get(), scale_of(row, units));
    if HAS_CONTACTS && row.is_in_active_set() && row.sign != 0 {
        return active_set::judge(row, impulse, shortfall, scale);
    } else if !row.slot.is_limit() {
        return judge_cap(row, impulse, shortfall);
    }
    let shortfall = if row.sign < 0 { shortfall - far_step(row, scale) } else { shortfall };
    let needed = sign_needed(row, shortfall, scale);
    // A limit that was wrongly on lets go before it tries its other side.
    row.sign_needed = if needed == -row.sign { 0 } else { needed };
    if needed == row.sign {
        return Verdict::RIGHT;
    }
    let is_overrun = row.spring.is_rigid() && shortfall - threshold > overrun_speed.times(scale);
    let missed = if row.sign == 0 { (shortfall - threshold).times(row.reference.get()) } else { impulse };
    let verdict = if is_overrun { Verdict::OVERRUN } else { Verdict::WRONG };
    if missed.abs() > SPEED_MISSED.times(scale) { verdict | Verdict::MISSED } else { verdict }
}

/// An impulse may be an eighth of the cap from the right one, but pass the cap only by its rounding.
#[inline(always)]
fn judge_cap(row: &Row, impulse: Wide<FINE>, shortfall: Wide<FINE>) -> Verdict {
    let cap = row.threshold.get();
    let verdict = match (impulse - shortfall.times(row.reference.get()).within(cap)).abs() {
        error if error <= cap.over::<8>() => Verdict::RIGHT,
        error if error > cap.half() && row.sign != 0 => Verdict::OVERSHOT,
        _ => Verdict::WRONG,
    };
    if impulse.abs() - cap > cap_rounding(cap) { verdict | Verdict::OVER_CAP } else { verdict }
}
