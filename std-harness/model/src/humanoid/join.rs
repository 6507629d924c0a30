//! Making one jointed body of a skeleton that was built round its IK controls.

use super::stance::Posture;
use super::{Map, Part, Role, Side};
use crate::Model;

/// As a share of a leg: hips that are further than this from the hip joints are a root on the floor.
const PIVOT_OFFSET_MAX: f64 = 0.6;

impl Map {
    /// Where the pivot of the hips belongs in the stored pose, if it is far from there.
    fn stray_hips(&self, model: &Model) -> Option<glam::DVec3> {
        let posture = Posture { map: self, pose: &model.rest_matrices() };
        let [between, knees, ankles] = [Part::UpperLeg, Part::LowerLeg, Part::Foot].map(|part| posture.both(part));
        let leg = between.distance(knees) + knees.distance(ankles);
        (posture.at(Side::Middle, Part::Hips).distance(between) > PIVOT_OFFSET_MAX * leg).then_some(between)
    }

    /// Whether [`join_limbs`](Self::join_limbs) would change anything.
    pub fn is_disjointed(&self, model: &Model) -> bool {
        self.missing().is_empty() && (!self.loose_feet(model).is_empty() || self.stray_hips(model).is_some())
    }

    /// Hangs each loose foot from its lower leg, and brings the pivot of the hips between the legs. All moves as it did.
    pub fn join_limbs(&self, model: &mut Model) {
        if !self.is_disjointed(model) {
            return;
        }
        let (mut parents, mut rest) =
            (Vec::from_iter(model.bones.iter().map(|bone| bone.parent)), model.rest_matrices());
        for [foot, shin] in self.loose_feet(model) {
            if model.lineage(shin).all(|above| above != foot) {
                parents[foot] = Some(shin);
            }
        }
        if let Some(place) = self.stray_hips(model) {
            rest[self.0[&Role::HIPS]].translation = place;
        }
        model.refit(&parents, &rest);
    }
}
