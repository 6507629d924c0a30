//! Counts a rig's bodies, joints, shapes and ties, and writes them with their first state.

use super::error::CompileError;
use super::kinds::Lists;
use super::nets::Plan;
use super::solids::Solids;
use super::writer::Writer;
use super::{IMAGE_WORDS_MAX, body, cues, joint, shapes, ties, trees};
use crate::num::{Fx, Long, Packed, Real, Wide, product};
use crate::rig::def::{NodeDef, NodeKind, RigDef, SleepDef, SpringLaw};
use crate::rig::records::{BodyRecord, Clock, Counts, JointRecord, REVISION, Settings, TieKind};
use crate::rig::{BodyId, JointId, Place};
use crate::state::{Layout, State, cut};

impl Counts {
    /// With so many more ties, for joints that close loops, and with the size of the state that follows.
    pub(super) fn with_loops(self, loops: u32) -> Self {
        let counts = Self { ties: self.ties.saturating_add(loops), ..self };
        Self { state_words: Layout::new(&counts).end.min(IMAGE_WORDS_MAX) as u32, ..counts }
    }
}

impl RigDef<'_> {
    /// Of the parts that belong to no instance, as if no joint closed a loop.
    pub(super) fn own_counts(&self) -> Counts {
        let joints =
            |has: fn(&JointRecord) -> bool| self.joints.iter().filter(|def| has(&joint::motions(def))).count() as u32;
        let (ground, [bodies, own_joints]) =
            (u32::from(self.ground_height.is_some()), [self.bodies.len(), self.joints.len()].map(|len| len as u32));
        Counts {
            bodies,
            own_bodies: bodies,
            links: self.bodies.iter().filter(|body| !body.kinematic).count() as u32,
            joints: own_joints,
            own_joints,
            swings: joints(JointRecord::swings),
            slides: joints(JointRecord::slides),
            resistances: joints(JointRecord::resists),
            cues: cues::record_count(self.cues),
            shapes: self.shapes().count() as u32 + ground,
            planes: self.shapes().filter(|(.., shape)| shapes::is_plane(shape)).count() as u32 + ground,
            ties: (self.rods.len() + self.gears.len()) as u32,
            manifolds: self.own_contacts(),
            sleep_ticks: self
                .sleep
                .map_or(0, |sleep| product(sleep.seconds, self.rate_hz).saturating_to_num::<u32>().max(1)),
            outputs: self.outputs.len() as u32,
            ..Counts::default()
        }
    }

    /// `own` with every instance, and with the lists `in_heap` that lengthen the settings. The rest of the heap and the
    /// scratch pools take no room among the records, and are counted later.
    pub(super) fn counts(&self, own: Counts, in_heap: Counts) -> Counts {
        let Counts { exclusions, scenery, scenery_runs, details, solids, .. } = in_heap;
        let mut counts = Counts { exclusions, scenery, scenery_runs, details, solids, ..own };
        self.count_instances(&mut counts);
        if self.can_change() && counts.bodies != 0 {
            (counts.changes, counts.gravity) =
                (counts.bodies, self.gravity.to_array().map(|g| bytemuck::cast(Packed::new(g.into()))));
        }
        Counts { manifolds: self.contact_pool(&counts), overlaps: self.overlap_pool(counts.shapes), ..counts }
    }

    fn can_change(&self) -> bool {
        let lets_pass = |node: &NodeDef| match node.kind {
            NodeKind::Character(own) => {
                own.recovery.is_some_and(|own| !own.legs.is_empty())
                    || own.grip.is_some_and(|own| !own.bodies.is_empty())
            }
            _ => false,
        };
        self.is_changeable
            || self.cues.iter().any(|cue| cue.command.is_change())
            || self.model.iter().flat_map(|model| model.nodes).any(lets_pass)
            || self.kind_rigs().any(|(rig, _)| rig.settings.counts.changes != 0)
    }

    fn clock(&self) -> Result<Clock, CompileError> {
        Place::Rig.checked(|clamp| {
            let rate = clamp.fx("rate_hz", self.rate_hz, [Fx::ONE, Fx::lit("10000")]);
            let substeps = Real::from_parts(self.substeps.into(), 0);
            let range = [(Fx::lit("4") / rate).ceil(), (Fx::lit("100000") / rate).floor().min(Fx::lit("64"))];
            clamp.real("substeps", substeps, range.map(Real::from));
            clamp.vector("gravity", self.gravity, Fx::lit("1000"));
            Ok(Clock::new(rate.into(), self.substeps))
        })
    }

    /// Writes the sections from the settings to the first state. `work` holds the trees' choice of joints.
    pub(super) fn write_physics(
        &self,
        mut counts: Counts,
        own: Counts,
        plan: &Plan,
        rest: &mut &mut [u32],
        heap: &mut Writer,
        work: &mut [u32],
    ) -> Result<(), CompileError> {
        let (clock, stored): (_, &mut [u32]) = (self.clock()?, cut(rest, counts.settings_words()));
        let (bodies, joints, order) = (cut(rest, counts.bodies), cut(rest, counts.joints), cut(rest, counts.links));
        let (shapes, ties, cues) = (cut(rest, counts.shapes), cut(rest, counts.ties), cut(rest, counts.cues));
        let mut lists = Lists {
            bodies,
            joints,
            order,
            shapes,
            ties,
            state: State::without_pools(&counts, cut(rest, counts.first_state_words())),
        };
        self.write_own(&own, &mut lists, Solids(heap.items(counts.solids)), &clock, work)?;
        self.flag_exclusions(lists.bodies);
        self.write_scenery(
            lists.bodies,
            &lists.shapes[..own.shapes as usize],
            lists.state.bodies,
            heap.items(counts.scenery),
        );
        self.write_instances(own, &mut lists, &clock)?;

        let Lists { bodies, joints, order, shapes, ties, .. } = lists;
        for joint in joints.iter_mut() {
            (joint.first_row, counts.rows) = (counts.rows, counts.rows + joint.rows_max());
        }
        for body in bodies.iter_mut().filter(|body| body.is_dynamic()) {
            body.first_axis = counts.axes;
            counts.axes += joints.get(body.joint as usize).map_or(6, JointRecord::axes_max);
        }
        for tie in ties.iter_mut().filter(|tie| tie.kind == TieKind::LOOP) {
            tie.first_axis = counts.axes;
            counts.axes += joints[tie.joints[0] as usize].axes_max();
        }
        self.write_nets(plan, counts.nets, (bodies, order, ties), heap);
        if counts.is_coupled() {
            let nets = heap.items(counts.nets);
            ties::size_pools(&mut counts, bodies, joints, order, shapes, (ties, nets), work)?;
        }
        cues::write_cues(self, &bodies[..self.bodies.len()], &joints[..self.joints.len()], &clock, cues)?;

        let flag = |on: bool, flag: u32| if on { flag } else { 0 };
        let flags = flag(self.spring_law == SpringLaw::Physx, Settings::PHYSX_SPRINGS)
            | flag(joints.iter().any(|joint| joint.flags & JointRecord::PROJECTS != 0), Settings::HAS_PROJECTION)
            | flag(self.has_flesh(), Settings::HAS_FLESH);
        let rate = Long::new(Wide::from(self.rate_hz));
        let (sleep, slow) = (self.sleep.unwrap_or(SleepDef::DEFAULT), [Fx::ZERO, Fx::lit("100")]);
        let settings = Place::Rig.checked(|clamp| {
            clamp.fx("sleep.seconds", sleep.seconds, [Fx::ZERO, Fx::lit("1000")]);
            let bounce_threshold = clamp.speed("bounce_threshold", self.bounce_threshold);
            let bounces = shapes.iter().any(|shape| shape.restitution.is_positive())
                || self.has_bouncing_triangles()
                || counts.changes != 0;
            Ok(Settings {
                revision: REVISION,
                flags,
                rate,
                substeps: self.substeps,
                sleep_speed: clamp.word("sleep.speed", sleep.speed, slow),
                sleep_spin: clamp.word("sleep.spin", sleep.spin, slow),
                counts,
                bounce_threshold: if bounces { bounce_threshold } else { Settings::IDLE_BOUNCE_THRESHOLD },
            })
        })?;
        for (slot, word) in stored.iter_mut().zip(settings.stored()) {
            *slot = word;
        }
        Ok(())
    }

    fn write_own(
        &self,
        own: &Counts,
        lists: &mut Lists,
        solids: Solids,
        clock: &Clock,
        work: &mut [u32],
    ) -> Result<(), CompileError> {
        let (bodies, joints) = (&mut lists.bodies[..self.bodies.len()], &mut lists.joints[..self.joints.len()]);
        let (shapes, ties, state) =
            (&mut lists.shapes[..own.shapes as usize], &mut lists.ties[..own.ties as usize], &mut lists.state);
        for (body, index, shape) in self.shapes() {
            shapes::check_shape(Place::Shape(BodyId(body as u32), index), shape, &self.bodies[body], solids)?;
        }
        for (index, def) in self.bodies.iter().enumerate() {
            (bodies[index], state.bodies[index]) =
                body::compile_body(Place::Body(BodyId(index as u32)), def, solids, self.gravity, clock)?;
            bodies[index].flags |= if self.self_collision { BodyRecord::SELF_COLLIDES } else { 0 };
        }
        let mut used = Counts::default();
        for (index, def) in self.joints.iter().enumerate() {
            let place = Place::Joint(JointId(index as u32));
            let mut record = joint::compile_joint(place, def, self.bodies, bodies)?;
            joint::take_records(&mut record, &mut used);
            joint::start_joint(place, def, &record, state.bodies, state.joints.parts(index, &record))?;
            joints[index] = record;
        }
        trees::grow(self.joints, bodies, joints, lists.order, clock, work);
        self.write_shapes(bodies, solids, shapes)?;
        self.write_ties(bodies, joints, state.bodies, ties)?;
        ties::label(bodies, joints, ties, work);
        ties::back(bodies, joints, shapes, work);
        Ok(())
    }
}
