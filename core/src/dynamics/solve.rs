//! Solves one island for one kick.
//!
//! A solve is linear, so it must guess which limits are on and which drives are at their caps. The last solve supplies the
//! guess, and each solve checks its own.

use super::{Dynamics, Island, Phase};
use crate::geom::{Scaled, V6};
use crate::num::{Packed, Real};
use crate::rig::features::HAS_CONTACTS;
use crate::rig::records::NONE;
use crate::state::records::BodyState;
use crate::state::scratch::{Emitted, Link, Row};
use core::ops::{BitOr, BitOrAssign};

/// The most solves for the sake of limits, and for the sake of caps. Two more may follow, which leave no cap in doubt.
/// They bound the cost of a step, and are not derived. `.ci/passive` checks that no rig gains 5% energy with them, and
/// `tests/physics/gears.rs` that caps hold across gears.
pub const SOLVES_MAX: usize = 4;
const SOLVES_FOR_CAPS_MAX: usize = 8;

/// How a solve's guesses about limits, caps and geometric stiffness turned out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Verdict(u8);

impl Verdict {
    pub const RIGHT: Self = Self(0);
    pub const WRONG: Self = Self(1);
    /// Wrong by an amount that would show, such as a hard limit that is passed.
    pub const OVERRUN: Self = Self(3);
    /// A drive gave more than its cap, or a row let its joint pass the speed that it must hold.
    pub const OVER_CAP: Self = Self(4);
    /// Wrong by enough to add energy.
    pub const MISSED: Self = Self(8);
    /// A drive gave its cap, and should have given much less.
    pub const OVERSHOT: Self = Self(16);

    #[inline(always)]
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Verdict {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Verdict {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// What a solve makes of a row that is expected to reach its cap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caps {
    /// A constant impulse if it was at its cap before, and otherwise the softer spring that would give just that. The
    /// constant is exact while the cap holds, but would throw a light link if it did not.
    Pinned,
    /// Always the softer spring. It cannot add energy, but may pass the cap.
    Softened,
    /// Every row with a cap gives this share of what it gave in the last solve. The result lies between that solve and one
    /// with no such rows, so it can do neither.
    Scaled(Real),
}

/// What may load an island's joints that its trees do not know of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coupled {
    Not,
    ByContacts,
    ByGears,
    ByLoops,
}

/// How a solve makes its guesses.
#[derive(Clone, Copy)]
pub struct Guessing {
    pub caps: Caps,
    /// Each limit is on or off as the last solve showed that it must be, which is Howard's policy iteration. Predicting them
    /// afresh from one another's last impulses can go round in a circle. A rope's limit also spares its whirling.
    pub refines: bool,
    pub coupled: Coupled,
    /// It has ties, or contacts while it is held to the world. Either can load a light link without bound.
    pub is_machine: bool,
    /// It has both, and two solves have not settled its caps.
    pub is_rough: bool,
    pub has_meek_springs: bool,
    /// Drives with no cap report their impulses too.
    pub keeps_efforts: bool,
    /// y as the last solve left it, for a body and its link among all the links.
    pub parent_change: fn(&BodyState, &Link, &[Link]) -> V6,
}

impl Link {
    #[inline(always)]
    pub(super) fn judge(&mut self, verdict: Verdict) {
        if HAS_CONTACTS {
            self.standing = match verdict {
                Verdict::RIGHT => Self::RIGHT,
                _ if verdict.has(Verdict::OVER_CAP) => Self::OVER_CAP,
                _ => Self::WRONG,
            };
        }
    }
}

impl Dynamics<'_> {
    #[inline(always)]
    pub(super) fn is_kept_link(&self, body: usize) -> bool {
        HAS_CONTACTS && self.scratch.links[body].standing == Link::KEPT
    }

    /// In a pile, some tree nearly always has a wrong guess. The others need no new factors.
    fn keep_right_trees(&mut self, members: usize) {
        let (rig, links) = (self.rig, &mut *self.scratch.links);
        for tree in self.scratch.members[..members].chunk_by(|_, &next| rig.bodies.at(next as usize).parent != NONE) {
            let is_right = |link: &Link| link.standing == Link::RIGHT && link.emitted.clearance != Emitted::STALE;
            if tree.iter().all(|&body| is_right(&links[body as usize])) {
                tree.iter().for_each(|&body| links[body as usize].standing = Link::KEPT);
            }
        }
    }

    /// Solves it, and once more if that shows a wrong guess. Only an overrun or a passed cap is worth further solves.
    pub(super) fn solve_island(&mut self, island: Island) {
        if island.foresees_spin {
            for member in 0..island.members {
                self.lead_spin(self.member(member), false);
            }
        }
        self.emit_island(island);
        let mut caps = Caps::Pinned;
        let parent_change = |_: &BodyState, link: &Link, links: &[Link]| link.parent_change(links);
        let coupled = island.coupled().map_or(Coupled::Not, |island| self.how_coupled(island));
        let is_tied = HAS_CONTACTS && matches!(coupled, Coupled::ByGears | Coupled::ByLoops);
        let is_machine =
            is_tied || coupled == Coupled::ByContacts && self.has_manifolds() && self.is_bound(self.member(0));
        let has_both = is_tied && island.coupled().is_some_and(|island| self.has_contacts(island));
        for solve in 1.. {
            let guessing = Guessing {
                caps,
                refines: true,
                coupled,
                is_machine,
                is_rough: has_both && solve > 2,
                has_meek_springs: false,
                keeps_efforts: true,
                parent_change,
            };
            let mut verdict = self.solve(island, &guessing);
            if solve == 1 && island.foresees_spin && self.correct_spins_ahead(island) {
                verdict |= Verdict::WRONG;
            }
            let is_in_doubt = verdict.has(Verdict::OVER_CAP) || verdict.has(Verdict::OVERSHOT);
            let is_gross = verdict.has(Verdict::OVERRUN) || verdict.has(Verdict::MISSED);
            let solves_max = if is_machine && is_gross { SOLVES_FOR_CAPS_MAX } else { SOLVES_MAX };
            let is_settled = verdict == Verdict::RIGHT || solve > 1 && verdict == Verdict::WRONG || solve >= solves_max;
            caps = match solve {
                _ if is_settled && !is_in_doubt || matches!(caps, Caps::Scaled(_)) => break,
                ..SOLVES_FOR_CAPS_MAX => Caps::Pinned,
                _ if verdict.has(Verdict::OVERSHOT) => Caps::Softened,
                _ => Caps::Scaled(self.share_within_caps(island)),
            };
            let is_hard = self.has_manifolds() && coupled != Coupled::Not && self.is_direct(self.member(0));
            if verdict.has(Verdict::OVER_CAP) && (is_hard || is_tied) {
                // Rigid rows may have fought through a tie or a contact, with loads that will never be.
                for &body in &self.scratch.members[..island.members] {
                    self.scratch.links[body as usize].stiffening_needed = Real::ZERO;
                }
            }
            if !is_hard && self.has_manifolds() && coupled == Coupled::ByContacts && caps == Caps::Pinned {
                self.keep_right_trees(island.members);
            }
            if is_machine && solve < SOLVES_FOR_CAPS_MAX - 2 && verdict.has(Verdict::OVER_CAP) {
                self.keep_limits_off(island);
            }
            self.revise_guesses(island, matches!(caps, Caps::Scaled(_)), is_machine);
        }
    }

    pub(super) fn emit_island(&mut self, island: Island) {
        self.begin(Phase::Joints);
        for member in 0..island.members {
            self.scratch.links[self.scratch.members[member] as usize].judge(Verdict::RIGHT);
            self.emit_link(self.member(member), None);
        }
        if let Some(island) = island.coupled() {
            self.emit_ties(island);
        }
    }

    /// Prepares for another solve. With `caps_are_rows`, no drive that has a cap goes into a pivot.
    pub(super) fn revise_guesses(&mut self, island: Island, caps_are_rows: bool, is_machine: bool) {
        for member in 0..island.members {
            let body = self.member(member);
            if self.is_kept_link(body) {
                continue;
            }
            self.raise_stiffening(body);
            if caps_are_rows || self.scratch.links[body].emitted.clearance == Emitted::STALE {
                let lets_go = is_machine && self.limit_of_one_axis(body).is_some_and(|row| row.sign_needed == 0);
                self.emit_link(body, Some(caps_are_rows));
                // Predicted afresh from the loads of a wrong solve, it would go from one of its sides to the other and back.
                if lets_go && let Some(row) = self.limit_of_one_axis(body) {
                    row.sign_needed = 0;
                }
            }
        }
    }

    /// A solve that passed a cap or a top speed shows limits to be reached that will not be.
    #[inline(never)]
    fn keep_limits_off(&mut self, island: Island) {
        for member in 0..island.members {
            if let Some(row) = self.limit_of_one_axis(self.member(member)).filter(|row| row.sign == 0) {
                row.sign_needed = 0;
            }
        }
    }

    /// The row of a hinge's or a slider's limit.
    fn limit_of_one_axis(&mut self, body: usize) -> Option<&mut Row> {
        let emitted = &self.scratch.links[body].emitted;
        let rows = self.scratch.rows.get_mut(emitted.first_row as usize..)?.get_mut(..emitted.row_count as usize)?;
        rows.iter_mut().find(|row| emitted.axis_count == 1 && row.slot.is_limit())
    }

    /// Finds each link's change of velocity and its load.
    pub(super) fn solve(&mut self, island: Island, guessing: &Guessing) -> Verdict {
        let (members, coupled) = (island.members, island.coupled());
        self.begin(Phase::Trees);
        for &body in &self.scratch.members[..members] {
            let link = &mut self.scratch.links[body as usize];
            if !(HAS_CONTACTS && link.standing == Link::KEPT) {
                link.first_child = NONE;
            }
            link.stiffening_needed = Real::ZERO;
            if let Some(memory) = self.state.coupled.get_mut(body as usize).filter(|_| coupled.is_none()) {
                memory.impulse = [Scaled::ZERO; 2];
            }
        }
        for member in (0..members).rev() {
            if !self.is_kept_link(self.member(member)) {
                self.factor(self.member(member), guessing);
            }
        }
        if let Some(island) = coupled {
            self.begin(Phase::Coupling);
            if self.has_manifolds() && self.has_contacts(island) {
                self.couple_with_contacts(island, members);
            } else {
                self.couple(island, members);
            }
            self.begin(Phase::Trees);
        }
        let mut verdict = Verdict::RIGHT;
        for member in 0..members {
            let body = self.member(member);
            let (held, parent_change) = self.substitute(body, true);
            let own = held | self.find_load(body, &parent_change, guessing.keeps_efforts);
            self.scratch.links[body].judge(own);
            verdict |= own;
        }
        verdict | self.weigh_stiffening(island)
    }

    /// The largest share of the last solve's impulses that passes no cap.
    #[inline(never)]
    fn share_within_caps(&mut self, island: Island) -> Real {
        let mut share = Real::ONE;
        for member in 0..island.members {
            let link = &self.scratch.links[self.member(member)];
            let Some(record) = self.rig.joints.get(link.joint) else { continue };
            let mut parts = self.state.joints.parts(link.joint as usize, &record);
            let mut allow = |impulse: Packed, cap: Packed| share = share.min(cap.get() / impulse.get().abs());
            for row in link.emitted.rows(self.scratch.rows) {
                allow(row.impulse, row.cap());
            }
            for axis in link.emitted.axes(self.scratch.axes) {
                let Some(drive) = self.scratch.rows.get(axis.drive as usize) else { continue };
                allow(parts.impulse(drive.slot).map_or(Packed::ZERO, |impulse| *impulse), drive.bound);
            }
        }
        share
    }
}
