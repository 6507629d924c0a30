//! The terms of the solver that revision 1 had of its own. Stored recordings replay through them, so no bit may change.

use super::cone::{SHARP, dot, from_middle, half_width};
use super::curving::{CURVING, tangent};
use super::emit::Emitter;
use super::locks::Slide;
use super::solve::{Caps, Coupled, Guessing, SOLVES_MAX, Verdict};
use super::walls::{SwingBounds, Wall};
use super::{Dynamics, Island};
use crate::geom::{V3, V6, W3};
use crate::num::{ANGLE, Packed, Q, Real, Wide, wrap_angle};
use crate::rig::def::SpringLaw;
use crate::rig::records::JointRecord;
use crate::state::records::Slot;

impl Dynamics<'_> {
    /// It is never split, and no cap is held against a wrong guess.
    #[inline(never)]
    pub(super) fn kick_island_of_revision_1(&mut self, island: Island) {
        self.emit_island(island);
        let guessing = Guessing {
            is_machine: false,
            is_rough: false,
            has_meek_springs: true,
            caps: Caps::Softened,
            refines: false,
            coupled: Coupled::Not,
            keeps_efforts: self.is_last_substep(),
            parent_change: |body, _, _| body.change,
        };
        for solve in 1..=SOLVES_MAX {
            let verdict = self.solve(island, &guessing);
            // A body's record of the last change holds that of its parent.
            for &body in &self.scratch.members[..island.members] {
                self.state.bodies[body as usize].change =
                    self.scratch.links[body as usize].parent_change(self.scratch.links);
            }
            if solve == SOLVES_MAX || !verdict.has(if solve == 1 { Verdict::WRONG } else { Verdict::OVERRUN }) {
                break;
            }
            self.revise_guesses(island, false, false);
        }
        self.apply_solution(island);
    }
}

impl Emitter<'_> {
    /// Only anchors that are pinned foresee curving, and nothing resists.
    #[inline(never)]
    pub(super) fn emit_as_revision_1(&mut self, velocities: [&V6; 2]) {
        self.spins_ahead = [V3::ZERO; 2];
        let slide = self.record.slides().then(|| self.slide(velocities));
        if slide.is_none() {
            self.pin(velocities, self.curving_of_revision_1(velocities));
        }
        self.turn(velocities[1].angular - velocities[0].angular);
        if self.record.is_hinge() {
            self.track_twist();
        }
        self.limits_of_revision_1(slide.as_ref());
        // A limited hinge takes a target rotation for the angle nearest to the middle of its range.
        self.drives(slide.as_ref(), |joint, record| {
            let middle = joint.twist_middle(record);
            middle + wrap_angle(joint.target_twist.get() - middle)
        });
    }

    /// Each has only its near side, is always measured ahead, and is as hard at half a turn of swing as anywhere.
    fn limits_of_revision_1(&mut self, slide: Option<&Slide>) {
        let (reach, limited) = (self.reach(), self.record.limited);
        for (slot, axes) in [
            (Slot::LINEAR_LIMIT, JointRecord::LINEAR),
            (Slot::SWING_LIMIT, JointRecord::SWINGS),
            (Slot::TWIST_LIMIT, JointRecord::TWIST),
        ] {
            let wall = match slot {
                _ if limited & axes == 0 => None,
                Slot::LINEAR_LIMIT => slide.and_then(|slide| self.linear_wall(slide)),
                Slot::SWING_LIMIT => {
                    self.near_swing_bounds(reach).and_then(|bounds| self.swing_wall_of_revision_1(bounds))
                }
                _ => self.twist_wall(reach),
            };
            if let Some(wall) = wall {
                self.push_limit(slot, &Wall { far_gap: None, ..wall }, Q::ZERO);
            }
        }
        self.sort_limits();
    }

    fn swing_wall_of_revision_1(&mut self, bounds: SwingBounds) -> Option<Wall> {
        let wall = match self.band(bounds) {
            Some(band) => self.between(band.axis, band.angle, band.bounds, false),
            None => self.cone_of_revision_1(bounds)?,
        };
        Some(self.traced_back(wall))
    }

    /// 3/4 of the curving of the anchors, or 15/16 if the joint has a damper: m/s.
    fn curving_of_revision_1(&self, velocities: [&V6; 2]) -> W3<CURVING> {
        let mut whole = W3::ZERO;
        for (spin, lever) in [(velocities[0].angular, self.levers[0]), (velocities[1].angular, self.levers[1])] {
            let turn = (spin * self.clock.step_word).floor::<ANGLE>().within(Wide::ratio(1, 2)).words();
            whole = turn.cross(tangent(spin, lever)) - whole;
        }
        let whole = whole.halved().floor::<CURVING>();
        whole - whole.lower(if self.parts.joint.drive.damper.is_zero() { 2 } else { 4 })
    }

    /// The cone, with its gap taken to first order from where the joint is.
    //   f = |((θ − c)_y/Y, (θ − c)_z/Z)|;   d = ((θ − c)_y/Y², (θ − c)_z/Z²);   gap = (1 − f)·f/|f·∇f|
    fn cone_of_revision_1(&mut self, bounds: SwingBounds) -> Option<Wall> {
        let swing = self.ahead.rotation.swing();
        let (mut d, mut f_squared, mut narrowest) = ([Real::ZERO; 2], Real::ZERO, Real::ONE);
        for (k, bounds) in bounds.into_iter().enumerate() {
            let half_width = half_width(bounds);
            let inverse = half_width.recip_positive();
            let share = from_middle(swing.swing_angle(k + 1), bounds) * inverse;
            (d[k], f_squared, narrowest) = (share * inverse, f_squared + share * share, narrowest.min(half_width));
        }
        if !f_squared.exceeds(Real::power_of_two(-40)) {
            return None;
        }
        let (s, w) = ([swing.v[1].to_real(), swing.v[2].to_real()], swing.w.to_real());
        let inverse = (Real::ONE + w).recip_positive();
        let sigma = s.map(|s| s * inverse);
        let (outward, inverse_slope) = if self.rig.spring_law() == SpringLaw::Physx {
            ([0, 1].map(|k| w * d[k] + sigma[k] * dot(s, d)), dot(d, d).rsqrt())
        } else {
            let d = [0, 1].map(|k| d[k] * (Real::ONE + sigma[k] * sigma[k]).recip_positive());
            let along = dot(s, d);
            let outward = [0, 1].map(|k| d[k] - sigma[k] * along);
            (outward, (w * (Real::ONE + w)).half() * dot(outward, outward).rsqrt())
        };
        let unit = dot(outward, outward).rsqrt();
        let outward = V3([Q::ZERO, (outward[0] * unit).to_word(), (outward[1] * unit).to_word()]);
        self.out.narrowness = Packed::new(narrowest.larger(SHARP).recip_positive());
        let gap = (f_squared.sqrt() - f_squared) * inverse_slope;
        Some(Wall::new((-(self.ahead.a.rotation * swing).rotate(outward), gap.to_wide()), None, false))
    }
}
