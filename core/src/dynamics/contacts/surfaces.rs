//! What applies where two surfaces meet.

use crate::dynamics::Dynamics;
use crate::geom::{V3, V6};
use crate::num::{FRICTION, FX, LEVER, Q, SPEED};
use crate::rig::def::Combine;
use crate::rig::records::{Form, ShapeRecord};
use crate::rig::solids::Finish;
use crate::state::contacts::Mover;
use crate::state::records::{ChangeState, ManifoldState};

const FRICTION_MAX: Q<FRICTION> = Q::ratio(16, 1);

/// As the fields of the same names in a manifold's rows.
pub struct Mix {
    pub friction: Q<FRICTION>,
    pub restitution: Q,
    pub rolling: Q<LEVER>,
    pub slips: [Q<SPEED>; 2],
}

fn combined<const F: i32>(ways: [u32; 2], [a, b]: [Q<F>; 2]) -> Q<F> {
    match ways[0].max(ways[1]) {
        way if way == Combine::Minimum as u32 => a.min(b),
        way if way == Combine::Multiply as u32 => a.times(b.to_real()),
        way if way == Combine::Maximum as u32 => a.max(b),
        _ => a.half() + b.half(),
    }
}

impl Dynamics<'_> {
    #[inline(always)]
    pub(super) fn mix(&self, manifold: &ManifoldState, [a, b]: [&ShapeRecord; 2]) -> Mix {
        let mut mix = if self.rig.settings.counts.details.count != 0 {
            self.mix_in_detail(manifold, [a, b])
        } else {
            Mix {
                friction: combined([0; 2], [a.friction, b.friction]),
                restitution: combined([0; 2], [a.restitution, b.restitution]),
                rolling: Q::ZERO,
                slips: [Q::ZERO; 2],
            }
        };
        let is_flat = [Form::PLANE, Form::MESH].contains(&a.form);
        if is_flat || a.radius.half() > b.radius || b.radius.half() > a.radius {
            let carrier = usize::from(!is_flat && b.radius > a.radius);
            let place = self.scratch.contacts.place_of([a, b][carrier].body);
            let mover = &self.scratch.contacts.movers[place];
            if place != 0 && (mover.root == 0 || mover.has(Mover::JOINTED)) {
                self.allow_for_turning(&mut mix.slips, manifold, [a, b], carrier);
            }
        }
        mix
    }

    /// Rows keep their arms until they are built again, so what rides on a turntable would follow its tangent and spiral out.
    /// Under a rider that moves at v, the carrier's surface has by then gained ω × (v − v_carrier)·t. This adds the mean of that.
    #[inline(never)]
    fn allow_for_turning(
        &self,
        slips: &mut [Q<SPEED>; 2],
        manifold: &ManifoldState,
        shapes: [&ShapeRecord; 2],
        carrier: usize,
    ) {
        let contacts = &self.scratch.contacts;
        let (movers, rider) = (shapes.map(|shape| &contacts.movers[contacts.place_of(shape.body)]), 1 - carrier);
        let V6 { linear, angular } = movers[carrier].planned;
        let across = self.planned_velocity(manifold.shapes[rider], shapes[rider]).saturating_add(-linear);
        let kicks = self.horizon(movers[0].flags | movers[1].flags);
        let turn: V3 = (angular * self.clock.step_word).coarsen::<FX>().map(|x| (x * kicks as i32).half()).narrow();
        let gained: V3<SPEED> = turn.cross(if carrier == 0 { -across } else { across }).narrow();
        for (slip, direction) in slips.iter_mut().zip(manifold.frame().0) {
            *slip = slip.saturating_add(gained.along(direction));
        }
    }

    #[inline(never)]
    fn mix_in_detail(&self, manifold: &ManifoldState, shapes: [&ShapeRecord; 2]) -> Mix {
        let mut a = self.rig.surface(manifold.shapes[0], shapes[0], manifold.material());
        if self.state.changes.get(shapes[0].body as usize).is_some_and(|change| change.has(ChangeState::MATERIAL)) {
            (a.friction, a.restitution) = (shapes[0].friction, shapes[0].restitution);
        }
        let b = self.rig.surface(manifold.shapes[1], shapes[1], 0);
        let ways = |which: usize| [a.finish.combines[which], b.finish.combines[which]];
        let mut mix = Mix {
            friction: combined(ways(0), [a.friction, b.friction]).min(FRICTION_MAX),
            restitution: combined(ways(1), [a.restitution, b.restitution]),
            rolling: Q::ZERO,
            slips: [Q::ZERO; 2],
        };
        let turn = |side: usize| self.pose_of(shapes[side].body).1 * shapes[side].rotation;
        if !(a.finish.velocity.is_zero() && b.finish.velocity.is_zero()) {
            let own = |side: usize, finish: Finish| turn(side).rotate(finish.velocity);
            let (slip, frame) = (own(1, b.finish).saturating_add(-own(0, a.finish)), manifold.frame());
            mix.slips = [slip.along(frame.0[0]), slip.along(frame.0[1])];
        }
        let resistance = a.finish.rolling.max(b.finish.rolling);
        if resistance.is_positive() {
            let lies = |axis: V3| axis.along(manifold.normal).is_within(Q::ratio(31, 32));
            let rolls = |&side: &usize| {
                shapes[side].form == Form::ROUNDED || shapes[side].form == Form::CYLINDER && lies(turn(side).axis(0))
            };
            let radius = (0..2).filter(rolls).map(|side| shapes[side].size.get()[1]).min();
            mix.rolling = radius.map_or(Q::ZERO, |radius| radius.scale(resistance).narrow());
        }
        mix
    }
}
