//! Rows that no tree holds: loop joints, rods, gears and contacts.
//!
//! They act on top of the trees' factors. A row's unit impulse, split at every link on its way to the root, leaves a
//! short vector y, and the trees' exact response between two rows is y_i·y_j. So with u = Σ y·λ, a row's speed error is
//! always b + y·u. Rows that always hold are solved together and exactly; the rest are swept.

mod contacts;
mod detect;
mod equalities;
mod gears;
mod islands;
mod launch;
mod locks;
mod row;
mod ties;
mod touching;

use super::Dynamics;
use crate::geom::{Scaled, V3, V6, W6};
use crate::num::{Long, Real, Wide};
use crate::rig::records::NONE;
use crate::state::coupling::Pool;

const SWEEPS_MAX: usize = 4;

impl Dynamics<'_> {
    /// Finds the impulses of the island's coupling rows, given the trees' own solution, and hands them to the trees.
    pub(super) fn couple(&mut self, island: usize, members: usize) {
        for member in 0..members {
            self.prepare_link(self.member(member));
        }
        self.scratch.coupling.used = Pool::default();
        self.build_ties(island);
        self.build_contacts(island);
        self.solve_equalities(island);
        for _ in 0..SWEEPS_MAX {
            if !(self.relax_ties(island) | self.relax_contacts(island)) {
                break;
            }
            self.solve_equalities(island);
        }
        self.finish_ties(island);
        self.finish_contacts(island);
        for member in (0..members).rev() {
            self.carry_pressure(self.member(member));
        }
    }

    /// Parents first.
    fn prepare_link(&mut self, body: usize) {
        let (link, coupling) = (&self.scratch.links[body], &mut self.scratch.coupling);
        let (tree_mass, tree_inertia, floats) = match coupling.nodes.get(link.parent as usize) {
            Some(parent) => (parent.tree_mass, parent.tree_inertia, parent.floats),
            None => (link.mass, Real::power_of_two(link.units.inertia(false)), (link.joint == NONE).into()),
        };
        let (node, velocity, change) =
            (&mut coupling.nodes[body], self.state.bodies[body].velocity, link.change.at(-link.emitted.lever_child));
        (node.tree_mass, node.tree_inertia, node.floats, node.pressure) = (tree_mass, tree_inertia, floats, W6::ZERO);
        node.velocity = V6 {
            angular: velocity.angular.saturating_add(change.angular),
            linear: velocity.linear.saturating_add(change.linear),
        };
        coupling.u[link.emitted.first_axis as usize..][..link.emitted.axis_count as usize].fill(Wide::ZERO);
    }

    pub(super) fn is_dynamic(&self, body: u32) -> bool {
        self.rig.bodies.get(body).is_some_and(|body| body.is_dynamic())
    }

    /// What a body's velocity would be after the kick if no coupling row acted.
    fn free_velocity(&self, body: u32) -> V6 {
        if self.is_dynamic(body) {
            return self.scratch.coupling.nodes[body as usize].velocity;
        }
        self.state.bodies.get(body as usize).map_or(V6::ZERO, |body| body.velocity)
    }

    /// Gives the second body this impulse (angular, linear) at its lever, and the first the opposite.
    fn press(&mut self, bodies: [u32; 2], levers: [V3; 2], [torque, force]: [Scaled; 2]) {
        for side in 0..2 {
            if !self.is_dynamic(bodies[side]) {
                continue;
            }
            let link = &self.scratch.links[bodies[side] as usize];
            let lever = levers[side].saturating_add(-link.emitted.lever_child);
            let impulse = W6 {
                angular: (torque + force.moment(lever)).to_wide(40 - link.units.impulse(false)),
                linear: force.to_wide(40 - link.units.impulse(true)),
            };
            let pressure = &mut self.scratch.coupling.nodes[bodies[side] as usize].pressure;
            *pressure = if side == 0 { *pressure - impulse } else { *pressure + impulse };
        }
    }

    /// Children first: takes p, the impulse on the link and from its children, into γ and g′, and passes the rest on.
    fn carry_pressure(&mut self, body: usize) {
        let (link, nodes) = (&mut self.scratch.links[body], &mut *self.scratch.coupling.nodes);
        let (pressure, units) = (nodes[body].pressure, link.units);
        self.state.coupled[body].pressure =
            [false, true].map(|linear| Scaled::new(pressure.part(linear), units.impulse(linear) - 40));
        if pressure == W6::ZERO {
            return;
        }
        let axes = &mut self.scratch.axes[link.emitted.first_axis as usize..];
        let split = row::split(link, axes, &pressure);
        (0..link.emitted.axis_count as usize)
            .for_each(|k| axes[k].gamma = Long::new(axes[k].gamma.get() - split.whitened[k]));
        link.residual = link.residual - split.passed;
        let link = &self.scratch.links[body];
        if let Some(parent) = self.scratch.links.get(link.parent as usize) {
            let (moved, lighter) =
                (row::move_to_parent(link, parent, &split.passed), 2 * (units.mass - parent.units.mass));
            let pressure = &mut nodes[link.parent as usize].pressure;
            *pressure = *pressure + W6 { angular: moved.angular.shift(lighter), linear: moved.linear.shift(lighter) };
        }
    }
}
