//! Bones that the rig file adds to the skeleton.

use std::collections::HashMap;

use glam::{DAffine3, DQuat, DVec3};
use sinew_model::{Bone, Local, Model, suggest};

use crate::Rotation;
use crate::placement::rotation_keys;
use crate::prelude::*;

keys! {
    pub struct Helper by name {
        /// What other keys call it.
        name [required]: String;
        /// A bone that comes earlier.
        parent: Option<String>;
        /// The bone in whose axes it is placed at rest, or `"model"`.
        relative_to [otherwise("its parent")]: Option<String>;
        /// In those axes, whatever their scale.
        position: Vector, Kind::Length;
        turn [flat]: Turn;
    }
}

/// A rotation in either spelling. One that is given is written, even if it is no turn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Turn {
    pub angles: Option<Vector>,
    pub xyzw: Option<[f64; 4]>,
}

impl Keys for Turn {
    fn keys(&mut self, keys: &mut Visit<'_>, (): ()) {
        let [euler, xyzw] = rotation_keys(self.rotation().ok().filter(|_| *self != Self::default()));
        keys.add(euler, &mut self.angles, Kind::BoneAngle);
        keys.add(xyzw, &mut self.xyzw, Kind::Ratio);
    }
}

impl Turn {
    pub(crate) fn rotation(self) -> Lowered<Rotation> {
        match (self.angles, self.xyzw) {
            (Some(angles), None) => Ok(Rotation::Euler(angles)),
            (None, xyzw) => Ok(xyzw.map(Rotation::Xyzw).unwrap_or_default()),
            _ => Err(Refusal::new("rotation_xyzw", "is given as well as `rotation`; keep one")),
        }
    }
}

/// The `relative_to` that stands for model space.
pub(crate) const MODEL_SPACE: &str = "model";
/// m: the engine's bound on a length.
pub(super) const RANGE: f64 = 1_048_576.0;

pub(crate) fn find_bone(model: &Model, field: &str, name: &str) -> Lowered<usize> {
    model.find_bone(name).ok_or_else(|| {
        let fix = suggest(name, model.bones.iter().map(|bone| bone.name.as_str()));
        Refusal::new(field, format!("is {name:?}, but no bone so far has that name; {fix}"))
    })
}

/// A model to which bones are being added, with what it would take long to work out again for each.
pub(crate) struct Skeleton<'a> {
    model: &'a mut Model,
    by_name: HashMap<String, usize>,
    /// Each bone at rest, in model space.
    matrices: Vec<DAffine3>,
}

impl<'a> Skeleton<'a> {
    pub fn new(model: &'a mut Model) -> Self {
        let by_name = model.bones.iter().map(|bone| bone.name.clone()).zip(0..).collect();
        Self { by_name, matrices: model.rest_matrices(), model }
    }

    fn find(&self, field: &str, name: &str) -> Lowered<usize> {
        self.by_name.get(name).copied().map_or_else(|| find_bone(self.model, field, name), Ok)
    }

    pub fn add(&mut self, helper: &Helper) -> Lowered<()> {
        check_name(&helper.name, self.by_name.contains_key(&helper.name).then_some("another bone"))?;
        let parent = helper.parent.as_ref().map(|name| self.find("parent", name)).transpose()?;
        let frame = match helper.relative_to.as_deref() {
            None => parent,
            Some(MODEL_SPACE) => None,
            Some(name) => Some(self.find("relative_to", name)?),
        };
        let (translation, rotation) =
            (DVec3::from(helper.position), DQuat::from_array(helper.turn.rotation()?.checked()?.0));
        if translation.abs().max_element() > RANGE {
            return Err(Refusal::new("position", format!("is too far; keep each coordinate within ±{RANGE} m")));
        }
        let [above, given] = [parent, frame].map(|bone| bone.map_or(DAffine3::IDENTITY, |bone| self.matrices[bone]));
        let unscaled = Local { scale: Local::from_matrix(given).scale.signum(), ..Local::from_matrix(given) }.matrix();
        let mut rest = Local { translation, rotation, ..Local::IDENTITY };
        if frame != parent || !unscaled.abs_diff_eq(given, 1e-12) {
            let matrix = above.inverse() * unscaled * rest.matrix();
            if !matrix.is_finite() {
                return Err(Refusal::new("parent", "is scaled to nothing at rest; choose another"));
            }
            rest = Local::from_matrix(matrix);
        }
        self.by_name.insert(helper.name.clone(), self.matrices.len());
        self.matrices.push(above * rest.matrix());
        self.model.bones.push(Bone { name: helper.name.clone(), parent, rest });
        Ok(())
    }
}
