//! Geometric stiffness, as a diagonal that is added to the inertia (after Andrews, Teichmann and Kry, Geometric stiffness for
//! real-time constrained multibody dynamics, 2017).
//!
//! A force through a lever turns with the body, which makes it a stiff spring about the other axes. The solve is
//! explicit in that, so a light link under a heavy load would shake. It is given the inertia that keeps it stable:
//! h·(|f·lever| + |τ|₁) for an impulse (τ, f), as a floor under its principal moments.

use super::solve::Verdict;
use super::{Dynamics, Island};
use crate::num::{Packed, Q, Real, SPEED};
use crate::rig::records::NONE;
use crate::state::scratch::Link;

/// The share that outlives its cause by a substep: 7/8. That halves it in about five, to bridge the dips of a load that
/// shakes. It is not derived. `tests/physics/chains.rs` checks that loaded chains stay closed and gain no energy with it.
const DECAY: Real = Real::from_parts(7, -3);
/// rad/s: just inside the range of spins.
const WHIPPED: Q<SPEED> = Q::ratio(245, 1);

/// They take away a need of 64 times a link's own inertia. A larger one is that of a heavy chain, which would never do without.
const WHIP_HALVINGS_MAX: i32 = 3;
/// A trebuchet has an arm, a weight, a sling and a shot.
const WHIP_LINKS_MAX: usize = 4;
/// A link nears that need at a 32nd of it, since it may have been measured in a part of a substep.
const WHIP_OCTAVES_MIN: i32 = -5;

impl Dynamics<'_> {
    /// Takes what the loads call for to an inertia. The solve was wrong if that is over 5/4 of what a body had.
    /// In a model of this solver in floats, a threshold of 2 let 5 of 648 snapping chains gain energy.
    #[inline(always)]
    pub(super) fn weigh_stiffening(&mut self, island: Island) -> Verdict {
        let (mut verdict, step) = (Verdict::RIGHT, if self.needs_none(island) { Real::ZERO } else { self.clock.step });
        let is_split = !self.part.is_whole();
        for &body in &self.scratch.members[..island.members] {
            // In the parts of a substep, a light link can be whipped past the range of spins. It is then given what the whole
            // substep would have.
            let is_whipped = is_split && !self.spin(body as usize, true).is_within(WHIPPED);
            let needed = &mut self.scratch.links[body as usize].stiffening_needed;
            *needed = *needed * if is_whipped { step.shift(2 * self.part.halvings as i32) } else { step };
            let own = self.rig.bodies.at(body as usize).moments[1];
            let present = self.state.bodies[body as usize].stiffening.larger(own).nonzero();
            if needed.exceeds(present) && needed.exceeds(present.scale(Q::ratio(5, 4))) {
                let link = &mut self.scratch.links[body as usize];
                link.judge(if link.standing == Link::OVER_CAP { Verdict::OVER_CAP } else { Verdict::WRONG });
                verdict |= if is_whipped { Verdict::OVERRUN } else { Verdict::WRONG };
            }
        }
        if island.coupled().is_some() && self.rig.settings.counts.nets.count != 0 {
            self.stiffen_cloth(island.members);
        }
        verdict
    }

    /// A rotor is one rigid piece, so none of its bodies can shake on its own, and added inertia would only slow it. It
    /// needs none while its own inertia, which the pivots give, is twice what the loads call for.
    fn needs_none(&self, island: Island) -> bool {
        let mut links = self.scratch.members[..island.members].iter().map(|&body| &self.scratch.links[body as usize]);
        let Some(root) = links.next().filter(|_| island.foresees_spin && island.coupled.is_none()) else {
            return false;
        };
        let mut needed = root.stiffening_needed;
        for link in links {
            if link.emitted.axis_count != 0 {
                return false;
            }
            needed += link.stiffening_needed;
        }
        let axes = &root.emitted.axes(self.scratch.axes)[root.emitted.linear_count as usize..];
        // About the line of its load a body needs no inertia, so of three pivots the middle one counts.
        let inverse_root = match axes {
            _ if needed.is_zero() || root.joint == NONE => return true,
            [] => return true,
            [only] => only.inverse_pivot,
            [a, b, c] if root.emitted.restricted == 0 => {
                let [a, b, c] = [a, b, c].map(|axis| axis.inverse_pivot);
                a.min(b).max(a.max(b).min(c))
            }
            _ => return false,
        };
        let over_inertia = (needed * self.clock.step * inverse_root * inverse_root).shift(-root.units.inertia(false));
        Real::power_of_two(-1).exceeds(over_inertia)
    }

    /// Added inertia arrives at rest, so it would take much of the energy of a link that turns fast, such as a trebuchet's arm.
    /// This is how often to halve the substep so that such a link, which had none in the last kick, needs none. It is 0 if one
    /// nears that need, and `None` if none does.
    ///
    /// It is only for a short tree on a free hinge to the world, which touches nothing. In a longer chain, kicks of changing
    /// length would add energy.
    #[cfg_attr(not(built_for_size), inline(always))]
    pub(super) fn halvings_for_a_whip(&self, island: Island) -> Option<u32> {
        let members = &self.scratch.members[..island.members];
        if island.coupled.is_some() || !(2..=WHIP_LINKS_MAX).contains(&members.len()) {
            return None;
        }
        self.rig
            .joints
            .get(self.rig.bodies.at(members[0] as usize).joint)
            .filter(|joint| joint.is_hinge() && !joint.is_bounded())?;
        let mut most = i32::MIN;
        for body in members.iter().map(|&body| body as usize) {
            let (state, own) = (&self.state.bodies[body], self.rig.bodies.at(body).moments[1]);
            if !state.stiffening_before.exceeds(own)
                && !self.spin(body, false).is_within(self.clock.turn_rate_max.over::<4>())
            {
                most = most.max(state.stiffening.octaves_over(own));
            }
        }
        // A need goes as the square of the substep.
        (most >= WHIP_OCTAVES_MIN).then(|| (most.div_euclid(2) + 1).clamp(0, WHIP_HALVINGS_MAX) as u32)
    }

    pub(super) fn raise_stiffening(&mut self, body: usize) {
        let state = &mut self.state.bodies[body];
        state.stiffening = Packed::floor(self.scratch.links[body].stiffening_needed).larger(state.stiffening);
    }

    #[inline(always)]
    pub(super) fn relax_stiffening(&mut self, body: usize) {
        let (state, needed) = (&mut self.state.bodies[body], Packed::floor(self.scratch.links[body].stiffening_needed));
        state.stiffening_before = core::mem::replace(&mut state.stiffening, needed);
        if state.stiffening_before.exceeds(needed) {
            state.stiffening = Packed::floor(state.stiffening_before.nonzero() * DECAY).larger(needed);
        }
    }
}
