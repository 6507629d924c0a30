//! Loop joints and rods as coupling rows. With gears, these are a rig's ties.

use super::Dynamics;
use super::locks::locks;
use super::net::{JOINT_SOFTNESS, ROD_SOFTNESS};
use super::row::pair;
use crate::dynamics::emit::Holder;
use crate::dynamics::frames::relative;
use crate::dynamics::solve::Coupled;
use crate::dynamics::{curving, held_joint, spring};
use crate::geom::{M3, Scaled, V3, V6};
use crate::num::{FINE, LEVER, Packed, Real, SPEED, Wide};
use crate::rig::records::{NONE, TieKind, TieRecord};
use crate::state::coupling::Linkage;
use crate::state::nets::Hold;
use crate::state::records::Slot;
use crate::state::scratch::{Row, Spring};

const BIAS_MAX: Wide<FINE> = Wide::ratio(spring::BIAS_MAX as i64, 1);

impl Dynamics<'_> {
    /// The tie after `tie` in its island, or the island's first.
    fn next_tie(&self, island: usize, tie: Option<usize>) -> Option<usize> {
        let coupling = &self.scratch.coupling;
        let next = tie.map_or(coupling.bodies[island].first_tie, |tie| coupling.ties[tie].next);
        (next != NONE).then_some(next as usize)
    }

    fn ties_of(&self, island: usize) -> impl Iterator<Item = TieRecord> {
        let next = move |&tie: &usize| self.next_tie(island, Some(tie));
        core::iter::successors(self.next_tie(island, None), next).map(|tie| self.tie(tie))
    }

    pub(in crate::dynamics) fn how_coupled(&self, island: usize) -> Coupled {
        self.ties_of(island).fold(Coupled::ByContacts, |coupled, tie| {
            if tie.kind == TieKind::GEAR && coupled != Coupled::ByLoops { Coupled::ByGears } else { Coupled::ByLoops }
        })
    }

    /// Those are the first of the rows that have been built.
    pub(in crate::dynamics) fn count_equalities(&self, island: usize) -> usize {
        self.next_tie(island, None).map_or(0, |tie| self.scratch.coupling.ties[tie].swept[0] as usize)
    }

    pub(in crate::dynamics) fn has_net(&self, island: usize) -> bool {
        let mut ties = core::iter::successors(self.next_tie(island, None), |&tie| self.next_tie(island, Some(tie)));
        ties.any(|tie| self.scratch.coupling.ties[tie].net != NONE)
    }

    fn for_each_tie(&mut self, island: usize, mut visit: impl FnMut(&mut Self, usize, &TieRecord)) {
        let mut next = self.next_tie(island, None);
        while let Some(tie) = next {
            visit(self, tie, &self.tie(tie));
            next = self.next_tie(island, Some(tie));
        }
    }

    /// The speed that closes half of `error` in a substep.
    pub(super) fn bias(&self, error: Wide) -> Wide<FINE> {
        error.times_as(self.clock.frequency.half()).within(BIAS_MAX)
    }

    /// Once in each kick.
    pub(in crate::dynamics) fn emit_ties(&mut self, island: usize) {
        self.for_each_tie(island, |this, tie, record| {
            let acts = record.joints.iter().all(|&joint| joint == NONE || this.joint_acts(joint as usize));
            this.scratch.coupling.ties[tie].acts = acts.into();
            let is_in_net = this.find_net(tie, record.linkage);
            let closing = held_joint(this.rig, this.state.grabs, record.joints[0]);
            if let Some(joint) = closing.filter(|_| acts && record.kind == TieKind::LOOP) {
                let velocity = this.emit_joint(record.joints[0] as usize, &joint, record.first_axis, Holder::Loop(tie));
                let frame = joint.frames[0];
                let frame = this.body_now(record.bodies[0]).map_or(frame, |body| body.rotation * frame);
                let plane = if is_in_net { None } else { this.plane_between(record.bodies) };
                let plane = plane.map(|normal| (normal, normal.tangents()));
                let tie = &mut this.scratch.coupling.ties[tie];
                tie.velocity = velocity;
                tie.is_flat = plane.is_some().into();
                tie.frame = plane.map_or_else(|| frame.axes(), |(normal, [first, second])| M3([normal, first, second]));
            }
        });
    }

    /// The rows that always hold come first, a linkage at a time, and then the limits and drives of loop joints.
    pub(in crate::dynamics) fn build_ties(&mut self, island: usize, members: usize) {
        let mut first_row = 0;
        self.for_each_tie(island, |this, tie, record| {
            let start = this.scratch.coupling.used.rows;
            match record.kind {
                _ if this.scratch.coupling.ties[tie].acts == 0 => {}
                TieKind::LOOP => this.add_locks(tie, record),
                TieKind::ROD => this.add_rod(tie, record),
                _ => this.add_gear(record),
            }
            let ends_linkage =
                this.next_tie(island, Some(tie)).is_none_or(|next| this.rig.ties.at(next).linkage != record.linkage);
            let end = this.scratch.coupling.used.rows;
            this.scratch.coupling.ties[tie].equalities = [start as u32, end as u32];
            this.scratch.coupling.ties[tie].linkage = bytemuck::Zeroable::zeroed();
            if ends_linkage {
                let first_row = core::mem::replace(&mut first_row, end);
                match this.scratch.coupling.ties[tie].net {
                    NONE => this.scratch.coupling.ties[tie].linkage = this.factor_linkage(first_row),
                    net => this.finish_net(net as usize, members),
                }
            }
        });
        self.for_each_tie(island, |this, tie, record| {
            let start = this.scratch.coupling.used.rows as u32;
            if record.kind == TieKind::LOOP && this.scratch.coupling.ties[tie].acts != 0 {
                this.scratch.coupling.ties[tie].follower = this.follower_of(island, tie);
                this.add_swept_rows(tie, record);
            }
            this.scratch.coupling.ties[tie].swept = [start, this.scratch.coupling.used.rows as u32];
        });
    }

    /// The rows that are solved again whenever one of this tie's swept rows changes.
    fn follower_of(&self, island: usize, tie: usize) -> Linkage {
        if self.scratch.coupling.ties[tie].net != NONE {
            return bytemuck::Zeroable::zeroed();
        }
        let label = self.rig.ties.at(tie).linkage;
        let later = core::iter::successors(Some(tie), |&tie| self.next_tie(island, Some(tie)));
        match later.take_while(|&tie| self.rig.ties.at(tie).linkage == label).last() {
            Some(last) if !self.rig.is_revision_1() => self.scratch.coupling.ties[last].linkage,
            _ => bytemuck::Zeroable::zeroed(),
        }
    }

    fn levers_of(&self, tie: usize) -> [V3<LEVER>; 2] {
        let emitted = &self.scratch.coupling.ties[tie].emitted;
        [emitted.lever_parent, emitted.lever_child]
    }

    /// B's velocity less A's, if no coupling row acted.
    pub(super) fn free_relative(&self, bodies: [u32; 2], levers: [V3<LEVER>; 2]) -> V6 {
        relative([&self.free_velocity(bodies[0]), &self.free_velocity(bodies[1])], levers)
    }

    fn add_locks(&mut self, tie: usize, record: &TieRecord) {
        let (levers, wanted) = (self.levers_of(tie), self.scratch.coupling.ties[tie].velocity);
        let free = self.free_relative(record.bodies, levers);
        for ((n, linear), nth) in locks(&self.scratch.coupling.ties[tie], self.scratch.axes).zip(0..) {
            let excess = n.dot(free.part(linear)).coarsen::<FINE>() - n.dot(wanted.part(linear)).coarsen::<FINE>();
            self.add_hold(
                tie,
                nth,
                Hold { bodies: record.bodies, levers, direction: n, is_linear: linear.into() },
                JOINT_SOFTNESS,
                excess,
            );
        }
    }

    fn add_swept_rows(&mut self, tie: usize, record: &TieRecord) {
        let (levers, emitted) = (self.levers_of(tie), self.scratch.coupling.ties[tie].emitted);
        let free = self.free_relative(record.bodies, levers);
        for index in emitted.first_row..emitted.first_row + u32::from(emitted.row_count) {
            let Row { spring, direction, slot, impulse, .. } = self.scratch.rows[index as usize];
            let Some(place) =
                self.add_row(&pair(record.bodies, levers, direction, slot.is_linear()), Real::power_of_two(-60))
            else {
                return;
            };
            let coupling = &mut self.scratch.coupling;
            let (of_trees, follower) = (coupling.rows[place].inverse_mass(), coupling.ties[tie].follower);
            coupling.respond_through(place, &follower);
            let (row, speed) =
                (&mut coupling.rows[place], direction.dot(free.part(slot.is_linear())).coarsen::<FINE>());
            if spring.is_rigid() {
                // A sweep never switches a stop on wrongly, so it needs no slack, but it does need it slightly soft.
                row.set_excess(speed - spring.target.widen() + spring.slack().max(Wide::ZERO));
                // A stop has no cap, so it must stay soft where the linkage leaves it nothing to move.
                row.set_compliance(if slot.is_limit() { of_trees } else { row.inverse_mass() }.over::<1024>());
            } else {
                let (rho, tau) = spring::resolve(&spring, of_trees.recip_positive(), self.rig.is_revision_1());
                row.set_excess(speed - spring.speed.widen() + tau.times(rho.to_real().recip_positive()));
                row.set_compliance(spring.gain.get().scale(rho).recip_positive());
            }
            let last = row.scaled(impulse.get());
            self.scratch.coupling.set_impulse(place, last);
        }
    }

    /// The levers of a rod's ends, its direction, and how much too long it is.
    fn measure_rod(&self, record: &TieRecord) -> ([V3<LEVER>; 2], V3, Wide) {
        let [(lever_a, a), (lever_b, b)] = [0, 1].map(|side| {
            self.body_now(record.bodies[side]).map_or((V3::ZERO, record.origin.get()), |body| {
                let lever = body.rotation.axes().combine(record.anchors[side]);
                (lever.round(), body.position.get() + lever.coarsen())
            })
        });
        let direction = (b - a).direction();
        ([lever_a, lever_b], direction, (b - a).along(direction) - record.offset.get())
    }

    fn add_rod(&mut self, tie: usize, record: &TieRecord) {
        let (levers, direction, error) = self.measure_rod(record);
        let speed = direction.dot(self.free_relative(record.bodies, levers).linear).coarsen::<FINE>();
        let curving = if self.rig.is_revision_1() { Wide::ZERO } else { self.rod_curving(record, levers, direction) };
        let hold = Hold { bodies: record.bodies, levers, direction, is_linear: 1 };
        self.add_hold(tie, 0, hold, ROD_SOFTNESS, speed + curving + self.bias(error));
    }

    /// rad/s: how fast a rod turned before the kick.
    fn rod_turning(&self, record: &TieRecord, levers: [V3<LEVER>; 2], direction: V3) -> Real {
        let before =
            record.bodies.map(|body| self.scratch.links.get(body as usize).map_or(&V6::ZERO, |link| &link.before));
        direction.cross(relative(before, levers).linear).narrow::<SPEED>().length()
            / record.offset.get().to_real().abs()
    }

    /// The speed at which a rod is foreseen to stretch, as its ends curve and as it turns.
    fn rod_curving(&self, record: &TieRecord, levers: [V3<LEVER>; 2], direction: V3) -> Wide<FINE> {
        let spins =
            record.bodies.map(|body| self.scratch.links.get(body as usize).map_or(V3::ZERO, |link| link.spin_ahead));
        let turning = self.rod_turning(record, levers, direction);
        let own = (turning * turning * self.clock.step.half()).scale(curving::SHARE_OF_A_ROD);
        let of_ends = curving::of_anchors(spins, levers, &self.clock).along(direction).shift_as::<FINE>(0);
        (record.offset.get().times_as(own) + of_ends).within(BIAS_MAX)
    }

    /// rad/s: the fastest that a rod, or a body on a rod or a loop joint that is no part of a cloth, turned before the kick.
    pub(in crate::dynamics) fn fastest_tie(&self, island: usize) -> Real {
        let mut fastest = Real::ZERO;
        for record in self.ties_of(island) {
            if record.kind == TieKind::ROD {
                let (levers, direction, _) = self.measure_rod(&record);
                fastest = fastest.larger(self.rod_turning(&record, levers, direction));
            }
            let counts =
                |&body: &u32| record.kind != TieKind::GEAR && self.is_dynamic(body) && !self.rig.is_cloth(body);
            for body in record.bodies.into_iter().filter(counts) {
                fastest = fastest.larger(self.scratch.links[body as usize].before.angular.length());
            }
        }
        fastest
    }

    pub(in crate::dynamics) fn solve_equalities(&mut self, island: usize) {
        let mut last_net = NONE;
        self.for_each_tie(island, |this, tie, _| {
            let (linkage, net) = (this.scratch.coupling.ties[tie].linkage, this.scratch.coupling.ties[tie].net);
            if net == NONE {
                this.scratch.coupling.solve_linkage(&linkage);
            } else if net != core::mem::replace(&mut last_net, net) {
                this.solve_net(net as usize);
            }
        });
    }

    /// Sweeps the limits and drives of loop joints. Returns whether any changed.
    pub(in crate::dynamics) fn relax_ties(&mut self, island: usize) -> bool {
        let mut changed = false;
        self.for_each_tie(island, |this, tie, _| {
            let (coupling, emitted) = (&mut this.scratch.coupling, &this.scratch.rows);
            let ([start, end], first) = (coupling.ties[tie].swept, coupling.ties[tie].emitted.first_row as usize);
            for (k, place) in (start as usize..end as usize).enumerate() {
                let row = &emitted[first + k];
                let bound = row.cap().optional().map_or(Wide::LIMIT, |bound| coupling.rows[place].scaled(bound));
                let pulls = !row.slot.is_limit() || row.spring.bias == Spring::ALWAYS_ON;
                let before = coupling.rows[place].scaled_impulse;
                changed |= coupling.relax(place, [if pulls { -bound } else { Wide::ZERO }, bound]);
                if coupling.rows[place].scaled_impulse != before {
                    coupling.solve_linkage(&{ coupling.ties[tie].follower });
                }
            }
        });
        changed
    }

    /// Hands each tie's impulse to its bodies, with the geometric stiffness that it calls for.
    pub(in crate::dynamics) fn finish_ties(&mut self, island: usize) {
        self.for_each_tie(island, |this, tie, record| {
            let [start, end] = this.scratch.coupling.ties[tie].equalities;
            let only = (start < end).then(|| this.scratch.coupling.rows[start as usize].impulse());
            match (record.kind, only) {
                (TieKind::LOOP, _) if this.scratch.coupling.ties[tie].acts != 0 => this.finish_loop(tie, record),
                (TieKind::ROD, Some(impulse)) => {
                    let (levers, direction, _) = this.measure_rod(record);
                    this.hand_over(record.bodies, levers, [Scaled::ZERO, Scaled::of(direction, impulse)], Real::ZERO);
                }
                (TieKind::GEAR, Some(impulse)) => this.finish_gear(record, impulse),
                _ => {}
            }
        });
    }

    fn finish_loop(&mut self, tie: usize, record: &TieRecord) {
        let kept = self.scratch.coupling.ties[tie];
        let (rows, joint) = (&*self.scratch.coupling.rows, self.rig.joints.at(record.joints[0] as usize));
        let (mut load, mut driven, mut narrowness) = ([Scaled::ZERO; 2], [Scaled::ZERO; 2], Real::ONE);
        for ((n, linear), row) in locks(&kept, self.scratch.axes).zip(kept.equalities[0]..kept.equalities[1]) {
            load[usize::from(linear)] += Scaled::of(n, rows[row as usize].impulse());
        }
        let mut parts = self.state.joints.parts(record.joints[0] as usize, &joint);
        parts.forget_impulses();
        let emitted = self.scratch.rows[kept.emitted.first_row as usize..].iter_mut();
        for (row, swept) in emitted.zip(&rows[kept.swept[0] as usize..kept.swept[1] as usize]) {
            row.impulse = Packed::new(swept.impulse());
            parts.remember(row);
            let sum = if row.slot.is_limit() { &mut load } else { &mut driven };
            sum[usize::from(row.slot.is_linear())] += Scaled::of(row.direction, swept.impulse());
            if row.slot == Slot::SWING_LIMIT && !row.impulse.is_zero() {
                narrowness = narrowness.larger(kept.emitted.narrowness.get());
            }
        }
        self.scratch.coupling.ties[tie].load = load;
        let whole = [load[0] + driven[0], load[1] + driven[1]];
        self.hand_over(record.bodies, self.levers_of(tie), whole, load[0].norm_1() * narrowness);
    }

    fn hand_over(&mut self, bodies: [u32; 2], levers: [V3<LEVER>; 2], impulse: [Scaled; 2], torque: Real) {
        self.apply_impulse(bodies, levers, impulse);
        for side in 0..2 {
            if self.is_dynamic(bodies[side]) {
                self.scratch.links[bodies[side] as usize].stiffening_needed +=
                    impulse[1].dot(levers[side]).abs() + torque;
            }
        }
    }

    /// Visits each loop joint that acts, with its load.
    pub(in crate::dynamics) fn for_each_loop(&mut self, island: usize, visit: impl Fn(&mut Self, u32, [Scaled; 2])) {
        self.for_each_tie(island, |this, tie, record| {
            let kept = &this.scratch.coupling.ties[tie];
            if record.kind == TieKind::LOOP && kept.acts != 0 {
                visit(this, record.joints[0], kept.load);
            }
        });
    }
}
