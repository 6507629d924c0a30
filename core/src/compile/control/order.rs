//! Puts controls and nodes in the order of what they depend on. Controls are numbered first.
//!
//! One step waits for another if it reads a channel that the other writes. If both write one channel, they run in the
//! order of their numbers, whatever else they read. A step is early if the bodies depend on it, however indirectly.

use super::Controls;
use super::expression::Operation;
use crate::compile::error::{CompileError, Cycle, Problem};
use crate::compile::model::port;
use crate::rig::def::{Follow, NodeKind, Parameter, Signal, StretchBy};
use crate::rig::model::records::{Port, SignalRecord};
use crate::rig::records::NONE;
use crate::rig::{BoneId, ControlId, Place};

/// How a step uses a channel. A step may read what it writes only as its own.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Read,
    ReadOwn,
    Write,
}

struct Visitor<'a> {
    controls: &'a Controls<'a>,
    visit: &'a mut dyn FnMut(Use, Port),
    /// If not, it may pass over what takes long to find and is only read.
    wants_reads: bool,
}

impl Visitor<'_> {
    /// A bone in model space: all of it and of its ancestors.
    fn chain(&mut self, how: Use, mut bone: u32) {
        while bone != NONE && self.wants_reads {
            (0..3).for_each(|kind| (self.visit)(how, Port::new(kind, bone)));
            bone = self.controls.model.parent(bone);
        }
    }

    /// A step that changes these channels of a bone, given where it is in model space.
    fn edit(&mut self, bone: BoneId, kinds: &[u32]) {
        self.chain(Use::ReadOwn, bone.0);
        kinds.iter().for_each(|&kind| (self.visit)(Use::Write, Port::new(kind, bone.0)));
    }

    /// Where a bone's origin is, which its own rotation and scale do not change.
    fn origin(&mut self, bone: BoneId) {
        (self.visit)(Use::Read, Port::new(Port::TRANSLATION, bone.0));
        self.chain(Use::Read, self.controls.model.parent(bone.0));
    }

    fn stored(&mut self, how: Use, signal: SignalRecord) {
        match signal.kind() {
            SignalRecord::SCALAR => (self.visit)(how, Port::new(Port::SCALAR, signal.index)),
            SignalRecord::BONE if signal.coordinate() < 3 => {
                (self.visit)(how, Port::new(Port::TRANSLATION, signal.index))
            }
            SignalRecord::BONE | SignalRecord::BEND => (self.visit)(how, Port::new(Port::ROTATION, signal.index)),
            _ => (),
        }
    }

    fn signal(&mut self, how: Use, signal: Signal) {
        self.controls.rig.signal(Place::Rig, "", signal).into_iter().for_each(|signal| self.stored(how, signal));
    }

    /// Every step has been checked.
    fn step(&mut self, step: u32) {
        const POSE: [u32; 2] = [Port::TRANSLATION, Port::ROTATION];
        let (rig, model) = (self.controls.rig, self.controls.model);
        let Some(node) = (step as usize).checked_sub(model.controls.len()).map(|node| &model.nodes[node]) else {
            for coordinate in crate::Coordinate::ALL {
                self.signal(Use::Read, Signal::Parameter(Parameter::Control(ControlId(step), coordinate)));
            }
            let bone = model.controls[step as usize].bone.0;
            return POSE.into_iter().for_each(|kind| (self.visit)(Use::Write, Port::new(kind, bone)));
        };
        node.weight.slider.into_iter().for_each(|slider| self.signal(Use::Read, slider.into()));
        match node.kind {
            NodeKind::Wire(from, _, to) => {
                self.signal(Use::Read, from);
                self.signal(Use::Write, to);
            }
            NodeKind::Expression(to, _) if !self.wants_reads => self.signal(Use::Write, to),
            NodeKind::Expression(to, text) => {
                self.signal(Use::Write, to);
                _ = rig.parse(Place::Rig, "", text, &mut |operation| {
                    if let Operation::Signal(signal) = operation {
                        self.stored(Use::Read, signal);
                    }
                });
            }
            NodeKind::DrivenKeys(driver, clip) => {
                self.signal(Use::Read, driver);
                let ports = model.clips[clip.index()].tracks.iter().filter_map(|track| port(model, track.channel));
                ports.for_each(|port| (self.visit)(Use::Write, port));
            }
            NodeKind::TwoBoneIk(def) => {
                self.chain(Use::ReadOwn, def.bones[2].0);
                def.bones[..2 + usize::from(def.turns_end)].iter().for_each(|&bone| self.edit(bone, &[Port::ROTATION]));
                self.chain(Use::Read, def.target.0);
                def.pole.into_iter().for_each(|pole| self.origin(pole));
            }
            NodeKind::ChainIk(def) => {
                self.chain(Use::ReadOwn, def.tip.0);
                def.links.iter().for_each(|link| self.edit(link.bone, &[Port::ROTATION]));
                self.origin(def.target);
            }
            NodeKind::LookAt(def) => {
                self.edit(def.bone, &[Port::ROTATION]);
                self.origin(def.target);
            }
            NodeKind::Constraint(def) => {
                let moves = usize::from(def.follow == Follow::Orientation);
                self.edit(def.bone, &POSE[moves..if def.follow == Follow::Position { 1 } else { 2 }]);
                for &(bone, weight) in def.targets {
                    if def.follow == Follow::Position {
                        self.origin(bone)
                    } else {
                        self.chain(Use::Read, bone.0)
                    }
                    weight.slider.into_iter().for_each(|slider| self.signal(Use::Read, slider.into()));
                }
            }
            NodeKind::Socket(def) => {
                self.edit(def.item, &POSE);
                def.holders.iter().for_each(|holder| self.chain(Use::Read, holder.0));
            }
            NodeKind::Stretch(def) => {
                (self.visit)(Use::Write, Port::new(Port::SCALE, def.bone.0));
                match def.by {
                    StretchBy::Reach(bone) => [def.bone, bone].into_iter().for_each(|bone| self.origin(bone)),
                    StretchBy::Signal(signal, _) => self.signal(Use::Read, signal),
                }
            }
            NodeKind::Character(_) => {}
            NodeKind::Spring(def) => {
                let Some((tip, turning)) = def.bones.split_last() else { return };
                self.chain(Use::ReadOwn, tip.0);
                turning.iter().for_each(|bone| (self.visit)(Use::Write, Port::new(Port::ROTATION, bone.0)));
                def.colliders.iter().flat_map(|collider| collider.0).for_each(|bone| self.origin(bone));
            }
            NodeKind::PoseDriver(def) => {
                self.signal(Use::Read, Signal::Bend(def.bone));
                let adds = def.poses.iter().flat_map(|pose| pose.adds);
                adds.for_each(|added| self.signal(Use::Write, Signal::Parameter(added.0)));
            }
            NodeKind::Bulge(def) => {
                self.edit(def.bone, &[Port::TRANSLATION, Port::ROTATION, Port::SCALE]);
                def.ends.iter().for_each(|end| self.chain(Use::Read, end.bone.0));
            }
            NodeKind::MorphGroup(def) => {
                let dials = def.blocked_by.iter().chain(def.faded_by).chain([&def.dial]);
                dials.for_each(|dial| self.signal(Use::Read, dial.slider.into()));
                def.morphs.iter().for_each(|own| self.signal(Use::Write, Signal::Parameter(Parameter::Morph(own.0))));
            }
            NodeKind::Sway(def) => {
                for chain in def.chains {
                    chain.center.iter().chain([&chain.tip.bone]).for_each(|bone| self.chain(Use::ReadOwn, bone.0));
                    chain.joints.iter().for_each(|own| (self.visit)(Use::Write, Port::new(Port::ROTATION, own.bone.0)));
                }
                def.colliders.iter().for_each(|collider| self.chain(Use::ReadOwn, collider.at.bone.0));
            }
        }
    }
}

/// What a step has been found to do with a channel, a bit for each [`Use`], under the stamp of the search that found it.
struct Marks<'a> {
    words: &'a mut [u32],
    stamp: u32,
}

impl Marks<'_> {
    fn add(&mut self, how: Use, port: Port) {
        let word = &mut self.words[port.number()];
        *word = if *word >> 3 == self.stamp { *word } else { self.stamp << 3 } | 1 << how as u32;
    }

    fn has(&self, how: Use, port: Port) -> bool {
        let word = self.words[port.number()];
        word >> 3 == self.stamp && word >> how as u32 & 1 != 0
    }
}

/// For each channel, a linked list of the steps that write it, in rising order.
struct Writers<'a> {
    /// A link is 1 more than the index of an entry, or 0 at the end.
    firsts: &'a [u32],
    /// A step, and the link to the next.
    entries: &'a [[u32; 2]],
}

impl Writers<'_> {
    fn of(&self, port: Port) -> impl Iterator<Item = u32> {
        let entry = |link: u32| self.entries.get(link.checked_sub(1)? as usize);
        core::iter::successors(entry(self.firsts[port.number()]), move |last| entry(last[1])).map(|entry| entry[0])
    }
}

/// In place of a step's next candidate.
const UNSEEN: u32 = 0;
const DONE: u32 = NONE;

impl Controls<'_> {
    pub(super) fn step_count(&self) -> usize {
        self.model.controls.len() + self.model.nodes.len()
    }

    fn port_count(&self) -> usize {
        let scalars = self.model.morphs.len() + self.model.sliders.len() + 6 * self.model.controls.len();
        4 * self.model.bones.len().max(scalars)
    }

    /// No fewer than the channels that all steps write. The steps need not have been checked.
    fn writes_max(&self) -> usize {
        let of_nodes = self.model.nodes.iter().map(|node| match node.kind {
            NodeKind::DrivenKeys(_, clip) => self.model.clips.get(clip.index()).map_or(0, |clip| clip.tracks.len()),
            NodeKind::ChainIk(def) => def.links.len(),
            NodeKind::Spring(def) => def.bones.len(),
            NodeKind::Character(_) => 0,
            NodeKind::PoseDriver(def) => def.poses.iter().map(|pose| pose.adds.len()).fold(0, usize::saturating_add),
            NodeKind::MorphGroup(def) => def.morphs.len(),
            NodeKind::Sway(def) => def.chains.iter().map(|chain| chain.joints.len()).fold(0, usize::saturating_add),
            NodeKind::TwoBoneIk(_) | NodeKind::Bulge(_) => 3,
            NodeKind::Constraint(_) | NodeKind::Socket(_) => 2,
            NodeKind::Wire(..) | NodeKind::Expression(..) | NodeKind::LookAt(_) | NodeKind::Stretch(_) => 1,
        });
        of_nodes.fold(2 * self.model.controls.len(), usize::saturating_add)
    }

    pub fn work_words(&self) -> usize {
        let pairs = (self.port_count() + self.step_count()).saturating_add(self.writes_max());
        if self.step_count() == 0 { 0 } else { pairs.saturating_mul(2) }
    }

    fn uses(&self, step: u32, visit: &mut dyn FnMut(Use, Port)) {
        Visitor { controls: self, visit, wants_reads: true }.step(step);
    }

    fn writes(&self, step: u32, visit: &mut dyn FnMut(Port)) {
        let visit = &mut |how, port| {
            if how == Use::Write {
                visit(port);
            }
        };
        Visitor { controls: self, visit, wants_reads: false }.step(step);
    }

    /// `work` holds zeros.
    fn writers<'w>(&self, work: &'w mut [u32]) -> Writers<'w> {
        let (firsts, rest) = work.split_at_mut(self.port_count());
        let (entries, mut count) = (rest.as_chunks_mut().0, 0);
        for step in (0..self.step_count() as u32).rev() {
            self.writes(step, &mut |port| {
                entries[count] = [step, core::mem::replace(&mut firsts[port.number()], count as u32 + 1)];
                count += 1;
            });
        }
        Writers { firsts, entries }
    }

    /// Whether `step`, whose uses are marked, has to wait for `other`.
    fn waits(&self, step: u32, marks: &Marks, other: u32) -> bool {
        let (mut shares, mut reads) = (false, false);
        self.writes(other, &mut |port| {
            shares |= marks.has(Use::Write, port);
            reads |= marks.has(Use::Read, port) || step != other && marks.has(Use::ReadOwn, port);
        });
        if shares && step != other { other < step } else { reads }
    }

    /// Whether the bodies read what the step writes. What they read is marked.
    fn feeds_bodies(&self, step: u32, marks: &Marks) -> bool {
        let node = (step as usize).checked_sub(self.model.controls.len()).map(|node| self.model.nodes[node].kind);
        let mut feeds = matches!(
            node,
            Some(NodeKind::Wire(.., Signal::JointTarget(..)) | NodeKind::Expression(Signal::JointTarget(..), _))
        );
        self.writes(step, &mut |port| feeds |= marks.has(Use::Read, port));
        feeds
    }

    fn mark_bodies(&self, marks: &mut Marks) {
        marks.stamp += 1;
        let visitor = &mut Visitor { controls: self, visit: &mut |how, port| marks.add(how, port), wants_reads: true };
        let amounts =
            self.model.bindings.iter().map(|def| def.blend).chain(self.model.muscles.iter().map(|def| def.strength));
        amounts.filter_map(|amount| amount.slider).for_each(|slider| visitor.signal(Use::Read, slider.into()));
        self.model.bindings.iter().for_each(|binding| visitor.chain(Use::Read, binding.bone.0));
        for node in self.model.nodes {
            let NodeKind::Character(own) = node.kind else { continue };
            let limbs = own
                .feet
                .iter()
                .flat_map(|feet| feet.legs)
                .chain(own.grip.iter().filter_map(|grip| grip.arms).flatten());
            limbs.for_each(|limb| visitor.chain(Use::Read, limb.bones[2].0));
        }
    }

    /// Fills `order`, and gives how many of its steps are early. It searches depth first, with `path` as its stack.
    pub(super) fn sort(&self, order: &mut [u32], work: &mut [u32]) -> Result<u32, CompileError> {
        let (count, mut sorted, mut early) = (order.len() as u32, 0, 0);
        let (words, work) = work.split_at_mut(self.port_count());
        let (next, work) = work.split_at_mut(self.step_count());
        let (path, work) = work.split_at_mut(self.step_count());
        let (marks, writers, mut stamp_of_bodies) = (&mut Marks { words, stamp: 0 }, self.writers(work), None);
        for is_early in [true, false] {
            for root in 0..count {
                if next[root as usize] != UNSEEN {
                    continue;
                }
                if is_early {
                    if stamp_of_bodies != Some(marks.stamp) {
                        self.mark_bodies(marks);
                        stamp_of_bodies = Some(marks.stamp);
                    }
                    if !self.feeds_bodies(root, marks) {
                        continue;
                    }
                }
                let mut depth = 1;
                (path[0], next[root as usize]) = (root, 1);
                while let Some(&step) = path[..depth].last() {
                    marks.stamp += 1;
                    self.uses(step, &mut |how, port| marks.add(how, port));
                    let (from, mut other) = (next[step as usize] - 1, count);
                    // A step may meet itself at each of thousands of channels, so that answer is found once.
                    let waits_for_itself = self.waits(step, marks, step);
                    let waits = |it: u32| if it == step { waits_for_itself } else { self.waits(step, marks, it) };
                    let is_awaited = |&it: &u32| it >= from && next[it as usize] != DONE && waits(it);
                    self.uses(step, &mut |_, port| {
                        other = writers.of(port).take_while(|&it| it < other).find(is_awaited).unwrap_or(other);
                    });
                    if other == count {
                        (order[sorted], next[step as usize]) = (step, DONE);
                        (sorted, depth) = (sorted + 1, depth - 1);
                        continue;
                    }
                    if let Some(first) = path[..depth].iter().position(|&member| member == other) {
                        let members = Cycle::new(&path[first..depth], self.model.controls.len() as u32);
                        return Err(members
                            .members()
                            .next()
                            .unwrap_or(Place::Model)
                            .error("node", Problem::Cycle(members)));
                    }
                    (next[step as usize], next[other as usize], path[depth]) = (other + 2, 1, other);
                    depth += 1;
                }
            }
            early = if is_early { sorted as u32 } else { early };
        }
        Ok(early)
    }
}
