//! Pose drivers, by gradient bands (Johansen, "Automated Semi-Procedural Animation for Character Locomotion", 2009).
//!
//! A turn from rest is a point p: its twist, and the rotation vector of its swing. Rest is a pose too. For pose i at pᵢ:
//!
//! ```text
//! tᵢⱼ = 1 − (p − pᵢ)·(pⱼ − pᵢ)/|pⱼ − pᵢ|², kept from 0 to 1     its band to neighbour j
//! hᵢ  = Πⱼ tᵢⱼ²·(3 − 2tᵢⱼ)
//! shareᵢ = hᵢ/Σh
//! ```
//!
//! The method takes the least band, which leaves creases, so this takes the product of eased ones. Unlike radial basis
//! functions it needs no width, and no share overshoots or goes below 0. The nearest pose has no band under a half, so Σh > 0.

use super::Graph;
use crate::geom::{Position, Rotation, Vec3};
use crate::num::{Fx, Q, product, quotient};
use crate::rig::heap::{Heap, Span};
use crate::rig::model::flesh::{DriverPose, PoseDriverRecord, Term};

impl PoseDriverRecord {
    /// p, for a turn from rest in the bone's own axes. What is not measured is 0.
    pub fn point(&self, turn: Rotation) -> Vec3 {
        let turn = (self.frame.inverse() * turn * self.frame).shortest();
        let swing = if self.measures_swing != 0 { Vec3::from_words(turn.swing().vector()) } else { Vec3::ZERO };
        Vec3 { x: if self.measures_twist != 0 { turn.twist_angle().into() } else { Fx::ZERO }, ..swing }
    }
}

/// t, at this offset from the band's own pose.
pub fn along_band(band: Vec3, offset: Vec3) -> Fx {
    Fx::ONE.saturating_sub(offset.dot(band)).clamp(Fx::ZERO, Fx::ONE)
}

/// h.
fn influence(heap: Heap, pose: &DriverPose, point: Vec3) -> Fx {
    let (offset, mut influence) = (point - pose.point.into(), Fx::ONE);
    for band in heap.table::<Position>(pose.bands).iter() {
        let t = along_band((*band).into(), offset);
        let eased = product(product(t, t), Fx::const_from_int(3) - t * 2);
        influence = product(influence, eased);
    }
    influence
}

impl Graph<'_> {
    #[inline(never)]
    pub(super) fn pose_driver(&mut self, detail: u32, weight: Q) -> Option<()> {
        let heap = self.model.heap;
        let record: PoseDriverRecord = heap.record(detail)?;
        let turn = self.skeleton.rest(record.bone).rotation.inverse() * self.skeleton.local(record.bone).rotation;
        let (point, poses) = (record.point(turn.words()), heap.table::<DriverPose>(record.poses));
        let sum = poses.iter().map(|pose| influence(heap, &pose, point)).fold(Fx::ZERO, Fx::saturating_add);
        for pose in poses.iter().filter(|pose| pose.terms.count != 0) {
            let share = quotient(influence(heap, &pose, point), sum);
            self.add_terms(pose.terms, product(share, weight.to_fx()));
        }
        poses.iter().for_each(|pose| self.keep_in_range(pose.terms));
        Some(())
    }

    /// Adds this share of each term to its scalar, whatever its range: another term may yet take it back.
    pub(super) fn add_terms(&mut self, terms: Span, share: Fx) {
        for term in self.model.heap.table::<Term>(terms).iter() {
            if let Some(scalar) = self.skeleton.locals.scalars.get_mut(term.scalar as usize) {
                *scalar = scalar.fx().saturating_add(product(term.factor.fx(), share)).into();
            }
        }
    }

    pub(super) fn keep_in_range(&mut self, terms: Span) {
        let locals = &mut self.skeleton.locals;
        for term in self.model.heap.table::<Term>(terms).iter() {
            locals.set_scalar(self.model, term.scalar, locals.scalar(term.scalar));
        }
    }
}
