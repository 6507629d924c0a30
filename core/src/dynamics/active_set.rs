//! Capped rows that move a gear, a loop or a contact, by an active-set method.
//!
//! The tree knows only the mass of its own links, which may be a motor's rotor where the reflected inertia is ten thousand
//! times that. So it can neither predict such a row's impulse nor tell a small error from a large one. Instead each solve
//! decides the next: a row that passed its cap is pinned there, and a pinned row is let go as soon as its joint outruns it.

use super::rows::{cap_rounding, sign_of, signed};
use super::solve::{Coupled, Verdict};
use crate::geom::V6;
use crate::num::{FINE, Long, Packed, Real, SPEED, Wide};
use crate::state::scratch::{Row, Spring};

/// A rigid row keeps this share of its inverse mass. Otherwise two that disagree, such as a speed limit and the friction on the
/// far side of a gear, would leave the gear nothing to move. It yields only to a change of its impulse, so it does not creep.
/// This is the least pivot that a linkage keeps. The geared motors of `tests/physics/gears.rs` check it.
const COMPLIANCE: Real = Real::power_of_two(-18);
/// The same in a loop, whose rows are sooner taken for redundant. It is not derived: the parallelograms there check it.
const COMPLIANCE_IN_A_LOOP: Real = Real::power_of_two(-11);
/// m/s or rad/s: a joint that outruns a pinned row by less than this keeps pace with it. It is 16 steps of a speed.
const PACE: Wide<FINE> = Wide::power_of_two(-18);
/// The same where the island has both ties and contacts, whose solve leaves errors of nearly this. With less, a friction that
/// shares a load with a contact is pinned and let go by turns, until the solves run out and the grip is lost.
const ROUGH_PACE: Wide<FINE> = Wide::power_of_two(-8);
/// m/s or rad/s: the most that a pinned row may throw its links by before their load is taken into account, which must fit a
/// word. A stronger one is a damper that gives just its cap at the last solve's speed, and nothing this much faster.
const THROW: Wide<FINE> = Wide::ratio(128, 1);
/// m/s or rad/s: a rigid row holds its speed to this, and to a thousandth of it.
const SLIP_MAX: Wide<SPEED> = Wide::power_of_two(-12);

fn pace(row: &Row) -> Wide<FINE> {
    if row.sign_needed == Row::IN_ROUGH_SET { ROUGH_PACE } else { PACE }
}

/// The error of a product with a packed number, with room to spare.
fn packing_error(value: Wide<FINE>) -> Wide<FINE> {
    value.over::<524_288>()
}

/// A row in its own scale, in which `scale` is a speed of 1.
pub struct Candidate {
    pub coupled: Coupled,
    pub is_rough: bool,
    pub scale: Real,
    /// Its inverse mass, and its spring's compliance.
    pub response: Real,
    pub softness: Real,
    /// Its last impulse, and by how much the last solve's change would leave the joint behind it.
    pub last: Wide<FINE>,
    pub lag: Wide<FINE>,
}

impl Candidate {
    /// Gives the row's gain, and pins it if need be.
    #[inline(never)]
    pub fn choose_gain(&self, row: &mut Row) -> Real {
        let (cap, sign) = (row.threshold.get(), sign_of(self.last));
        let compliance = match self.coupled {
            _ if !row.spring.is_rigid() => Real::ZERO,
            Coupled::ByLoops => COMPLIANCE_IN_A_LOOP,
            _ => COMPLIANCE,
        };
        row.sign_needed = if self.is_rough { Row::IN_ROUGH_SET } else { Row::IN_ACTIVE_SET };
        let (last, pace) = (self.last.abs(), pace(row).times(self.scale));
        let lag = signed(sign, self.lag) - cap.times(self.softness);
        let passed_cap = last > cap + cap_rounding(cap);
        let stays_at_cap = last >= cap - cap_rounding(cap) && lag >= -pace;
        let falls_behind = last > cap.half() && lag > pace + cap.times(compliance);
        let is_pinned = passed_cap || stays_at_cap || falls_behind;
        row.sign = if is_pinned { sign } else { 0 };
        let gain = (self.response + self.softness + compliance).larger(COMPLIANCE).recip_positive();
        let throw = THROW.times(self.scale);
        if is_pinned && cap.times(self.response) > throw {
            let least_share = Real::ONE - (lag + pace.twice() + packing_error(throw)).to_real() / throw.to_real();
            row.reference = Packed::floor(least_share.max(Real::ZERO));
            row.offset = Long::new(row.offset.get() + self.lag - signed(sign, throw));
            return (self.response + throw.to_real() / cap.to_real()).recip_positive();
        }
        row.reference = Packed::floor(gain);
        row.offset = Long::new(row.offset.get() - self.last.within(cap).times(compliance));
        if is_pinned { Real::ZERO } else { gain }
    }
}

/// Whether a row that was pinned gave its cap, and its joint did not outrun it, given k·x − b.
#[inline(never)]
pub fn judge(row: &Row, impulse: Wide<FINE>, shortfall: Wide<FINE>, scale: Real) -> Verdict {
    let (cap, impulse) = (row.threshold.get(), signed(row.sign, impulse));
    let is_outrun = if row.gain.is_zero() {
        let needed = cap.times(row.reference.get().recip_positive());
        needed - signed(row.sign, shortfall) > pace(row).twice().times(scale) + packing_error(needed)
    } else {
        impulse < cap.times(row.reference.get()).max(cap - cap.over::<128>())
    };
    match impulse - cap {
        _ if is_outrun => Verdict::OVERSHOT,
        excess if excess > cap_rounding(cap) => Verdict::OVER_CAP,
        _ => Verdict::RIGHT,
    }
}

/// Whether each rigid row that was left free has held its speed, given what the solve added.
#[inline(never)]
pub fn judge_slip(rows: &[Row], change: &V6) -> Verdict {
    let is_free = |row: &&Row| row.is_in_active_set() && row.sign == 0 && row.spring.is_rigid();
    let has_slipped = |row: &Row| {
        let Spring { speed, target, .. } = row.spring;
        let slip = row.direction.dot(change.part(row.slot.is_linear())).coarsen() + speed.wide() - target.wide();
        slip.abs() > SLIP_MAX + target.wide().abs().over::<1024>()
    };
    if rows.iter().filter(is_free).any(has_slipped) { Verdict::OVER_CAP } else { Verdict::RIGHT }
}
