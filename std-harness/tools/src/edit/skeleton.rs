//! Edits to the skeleton. Weights and clips follow each, so the surface moves as it did.

use glam::{DAffine3, DMat3, DVec3};
use sinew_model::humanoid::{Part, Role, Side, other_side};
use sinew_model::{Bone, Channel, Local, Model, nearest_axis};

use super::{Editor, Report};

/// A shear that is under this is rounding.
const SHEAR_MAX: f64 = 1e-5;
/// rad. A bone that is further than this from pointing at its child earns a warning.
const ASKEW: f64 = 0.02;

/// A way to name a humanoid's bones.
#[derive(Clone, Copy)]
pub enum Convention {
    /// That of Unity's `HumanBodyBones`, which VRM has too.
    Unity,
    Mixamo,
    Unreal,
}

impl Convention {
    pub(super) fn name(self, role @ Role(side, part): Role) -> String {
        let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
        let unity = String::from_iter(role.name().split('_').map(capital));
        let [mixamo, unreal] = match part {
            Part::Hips => ["Hips", "pelvis"],
            Part::Spine => ["Spine", "spine_01"],
            Part::Chest => ["Spine1", "spine_02"],
            Part::UpperChest => ["Spine2", "spine_03"],
            Part::Neck => ["Neck", "neck_01"],
            Part::Head => ["Head", "head"],
            Part::Shoulder => ["Shoulder", "clavicle"],
            Part::UpperArm => ["Arm", "upperarm"],
            Part::LowerArm => ["ForeArm", "lowerarm"],
            Part::Hand => ["Hand", "hand"],
            Part::UpperLeg => ["UpLeg", "thigh"],
            Part::LowerLeg => ["Leg", "calf"],
            Part::Foot => ["Foot", "foot"],
            Part::Toes => ["ToeBase", "ball"],
            Part::Finger(finger, _) => [["thumb", "index", "middle", "ring", "pinky"][finger]; 2],
        };
        let [before, after] = [["", "Left", "Right"], ["", "_l", "_r"]].map(|sides| sides[side as usize]);
        match (self, part) {
            (Self::Unity, _) => unity,
            (Self::Mixamo, Part::Finger(_, joint)) => format!("mixamorig:{before}Hand{}{}", capital(mixamo), joint + 1),
            (Self::Mixamo, _) => format!("mixamorig:{before}{mixamo}"),
            (Self::Unreal, Part::Finger(_, joint)) => format!("{unreal}_0{}{after}", joint + 1),
            (Self::Unreal, _) => format!("{unreal}{after}"),
        }
    }
}

impl Editor {
    /// The parts of a humanoid by a convention, and then each of `names`, an old one and a new one.
    pub fn rename(&mut self, convention: Option<Convention>, names: &[(String, String)]) -> Report {
        let mut new = Vec::from_iter(self.model.bones.iter().map(|bone| bone.name.clone()));
        if let Some(convention) = convention {
            if let missing @ [_, ..] = &self.map.missing()[..] {
                return Err(format!(
                    "no bone is known as {}; map them under `humanoid` in a rig file",
                    missing.join(", ")
                ));
            }
            self.map.0.iter().for_each(|(&role, &bone)| new[bone] = convention.name(role));
            if let Some(root) = self.floor_root() {
                let fix = "first hang them from the bone at its hips, with `sinew skeleton reparent`";
                let problem =
                    format!("it lies on the floor, and is named as the hips since the legs hang from it; {fix}");
                self.notes.part("bone", &self.model.bones[root].name, problem);
            }
        }
        for (old, name) in names {
            new[self.find_bone(old)?].clone_from(name);
        }
        let mut lines = Vec::new();
        for (bone, name) in new.iter().enumerate().filter(|(bone, name)| **name != self.model.bones[*bone].name) {
            check_name(name)?;
            if let Some(other) = (0..new.len()).find(|&other| other != bone && new[other] == *name) {
                let [one, other] = [bone, other].map(|bone| &self.model.bones[bone].name);
                return Err(format!(
                    "{one:?} and {other:?} would both be {name:?}; give one another name with --bone OLD=NEW"
                ));
            }
            lines.push(format!("bone {:?}: renamed {name:?}", self.model.bones[bone].name));
        }
        self.model.bones.iter_mut().zip(new).for_each(|(bone, name)| bone.name = name);
        Ok(lines)
    }

    /// A bone with its parent's axes, at a place in the stored pose or else at its parent's.
    pub fn add_bone(&mut self, name: &str, parent: &str, place: Option<[f64; 3]>) -> Report {
        let parent = self.find_bone(parent)?;
        let above = self.model.rest_matrix(parent);
        let matrix = DAffine3 { translation: place.map_or(above.translation, DVec3::from), ..above };
        self.push_bone(name, parent, matrix)
    }

    /// `matrix` is in model space.
    fn push_bone(&mut self, name: &str, parent: usize, matrix: DAffine3) -> Report {
        check_name(name)?;
        if self.model.find_bone(name).is_some() {
            return Err(format!("there is a bone {name:?} already; choose another name"));
        }
        let local = Some(self.model.rest_matrix(parent).inverse() * matrix).filter(DAffine3::is_finite);
        let rest = Local::from_matrix(local.ok_or("its place is no number, or its parent has no scale; correct that")?);
        self.model.bones.push(Bone { name: name.to_owned(), parent: Some(parent), rest });
        Ok(vec![format!("bone {name:?}: added under {:?}", self.model.bones[parent].name)])
    }

    /// Adds the mirror image of each bone of one side that the other side lacks.
    pub fn mirror_bones(&mut self, from: Side) -> Report {
        let (model, rest, mut lines) = (self.model.clone(), self.model.rest_matrices(), Vec::new());
        // Every word for left sorts before its word for right.
        let other = |bone: usize| {
            other_side(&model.bones[bone].name).filter(|name| (model.bones[bone].name < *name) == (from == Side::Left))
        };
        let sources = Vec::from_iter(model.parents_first().into_iter().filter_map(|bone| Some((bone, other(bone)?))));
        let middle_of = |bone: usize| model.lineage(bone).find(|&above| other(above).is_none());
        let origin = |bone: usize| middle_of(bone).map_or(DVec3::ZERO, |middle| rest[middle].translation);
        let outward: DVec3 = sources.iter().map(|&(bone, _)| (rest[bone].translation - origin(bone)).with_y(0.0)).sum();
        let flip = DMat3::from_diagonal(DVec3::ONE - 2.0 * nearest_axis(outward).abs());
        for (bone, name) in sources.iter().filter(|(_, name)| model.find_bone(name).is_none()) {
            let Some(parent) = model.bones[*bone].parent else { continue };
            let parent = other(parent).and_then(|name| self.model.find_bone(&name)).unwrap_or(parent);
            // Its X is turned round too, so that it is no mirror itself, and like turns about X move both sides alike.
            let matrix3 = flip * rest[*bone].matrix3 * DMat3::from_diagonal(DVec3::new(-1.0, 1.0, 1.0));
            let translation = origin(*bone) + flip * (rest[*bone].translation - origin(*bone));
            lines.extend(self.push_bone(name, parent, DAffine3 { matrix3, translation })?);
        }
        if lines.is_empty() {
            return Err(
                "no bone of that side lacks a partner; name each with its side, as in arm.l, and check --from".into()
            );
        }
        Ok(lines)
    }

    /// Their children and their weights go to the nearest bone above that stays. With no names, all that no mesh or humanoid needs go.
    pub fn remove_bones(&mut self, names: &[String]) -> Report {
        let before = self.model.clone();
        if names.is_empty() {
            let count = before.bones.len() - self.model.strip(self.map.0.values().copied()).len();
            return self.check_kept(&before, None, true).map(|()| vec![format!("unused bones removed {count}")]);
        }
        let gone = names.iter().map(|name| self.find_bone(name)).collect::<Result<Vec<_>, _>>()?;
        if let Some(mesh) = before.meshes.iter().find(|mesh| gone.contains(&mesh.bone)) {
            return Err(format!("{:?} holds mesh {:?}; name only bones", before.bones[mesh.bone].name, mesh.name));
        }
        let heir = |bone: usize| before.lineage(bone).find(|above| !gone.contains(above));
        let (weighted, rest) = (before.weighted_bones(), before.rest_matrices());
        let parents = Vec::from_iter(before.bones.iter().map(|bone| bone.parent.and_then(heir)));
        self.model.refit(&parents, &rest);
        self.check_kept(&before, None, true)?;
        let mut lines = Vec::from_iter(names.iter().map(|name| format!("bone {name:?}: removed")));
        if gone.iter().any(|bone| weighted.contains(bone)) {
            lines.extend(self.reassign(self.all_skinned(), |_, bone| heir(bone))?);
            let moved = self.model.departure(&before, None, true);
            if moved.share > super::DEPARTURE_MAX {
                self.notes.file(format!(
                    "without those bones, {} moves by {:.1} mm",
                    moved.place,
                    moved.distance * 1e3
                ));
            }
        }
        let kept = Vec::from_iter((0..parents.len()).filter(|bone| !gone.contains(bone)));
        if kept.is_empty() {
            return Err("that would leave no bone; keep one".into());
        }
        self.model.drop_idle_bindings();
        self.model.keep_bones(&kept);
        Ok(lines)
    }

    pub fn reparent(&mut self, names: &[(String, String)]) -> Report {
        let (before, mut lines) = (self.model.clone(), Vec::new());
        let mut parents = Vec::from_iter(before.bones.iter().map(|bone| bone.parent));
        for (name, parent_name) in names {
            let (bone, parent) = (self.find_bone(name)?, self.find_bone(parent_name)?);
            if std::iter::successors(Some(parent), |&above| parents[above]).any(|above| above == bone) {
                return Err(format!(
                    "{parent_name:?} hangs from {name:?}, so it cannot be its parent; move it out first"
                ));
            }
            parents[bone] = Some(parent);
            lines.push(format!("bone {name:?}: now under {parent_name:?}"));
        }
        self.model.refit(&parents, &before.rest_matrices());
        self.check_kept(&before, None, true).map(|()| lines)
    }

    /// Turns each bone so that the axis `along` points at its child, with its next axis as near as can be to the model's Z.
    /// A tip takes the axes of its parent. With no names, it takes every bone that carries weight or, if none does, every node.
    pub fn orient(&mut self, names: &[String], along: usize) -> Report {
        let before = self.model.clone();
        let mut bones = names.iter().map(|name| self.find_bone(name)).collect::<Result<Vec<_>, _>>()?;
        if bones.is_empty() {
            bones = super::automatic::skeleton(&before);
        }
        let (mut rest, bound) = (before.rest_matrices(), before.bound(&before.sheets()).bones);
        let mut axes: Vec<Option<DMat3>> = vec![None; rest.len()];
        for bone in before.parents_first().into_iter().filter(|bone| bones.contains(bone)) {
            let own = way_on(&before, &bound, bone).map(|way| {
                let hint = if way.z.abs() < 0.9 { DVec3::Z } else { DVec3::Y };
                let next = hint.reject_from_normalized(way).normalize();
                let mut columns = [way, next, way.cross(next)];
                columns.rotate_right(along);
                DMat3::from_cols(columns[0], columns[1], columns[2])
            });
            axes[bone] = own.or(before.bones[bone].parent.and_then(|parent| axes[parent]));
            if let Some(axes) = axes[bone] {
                let mut turn = DMat3::from_quat(Local::from_matrix(bound[bone]).rotation.inverse()) * axes;
                if would_shear(&before, bone, turn) {
                    let wanted = turn;
                    turn = quarter_turns(wanted, along);
                    if turn.col(along).angle_between(wanted.col(along)) > ASKEW {
                        let problem = "it has an uneven scale, which holds it to quarter turns, so it points only roughly at its child";
                        self.notes.object(&before.bones[bone].name, problem);
                    }
                }
                rest[bone].matrix3 *= turn;
            }
        }
        self.model.refit(&Vec::from_iter(before.bones.iter().map(|bone| bone.parent)), &rest);
        self.check_kept(&before, None, true)?;
        Ok(vec![format!("bones oriented {}", axes.iter().flatten().count())])
    }
}

/// Whether a scale that the bone has, at rest or in a clip, would lie across its axes after this turn of them.
fn would_shear(model: &Model, bone: usize, turn: DMat3) -> bool {
    let tracks = model.clips.iter().flat_map(|clip| &clip.tracks).filter(|track| track.channel == Channel::Scale(bone));
    let keyed = tracks.flat_map(|track| (0..track.times.len()).map(|key| track.value(key).truncate()));
    keyed.chain([model.bones[bone].rest.scale]).any(|scale| {
        let turned = turn.transpose() * DMat3::from_diagonal(scale) * turn;
        DVec3::new(turned.x_axis.y, turned.y_axis.z, turned.z_axis.x).length() > SHEAR_MAX * scale.length()
    })
}

/// The nearest turn that takes axes to axes. That of `first` is the best that it can be.
fn quarter_turns(turn: DMat3, first: usize) -> DMat3 {
    let way = nearest_axis(turn.col(first));
    let next = nearest_axis(turn.col((first + 1) % 3).reject_from_normalized(way));
    let mut columns = [way, next, way.cross(next)];
    columns.rotate_right(first);
    DMat3::from_cols(columns[0], columns[1], columns[2])
}

fn check_name(name: &str) -> Result<(), String> {
    if name.trim().is_empty() || name.contains(char::is_control) {
        return Err(format!("{name:?} is no name for a bone; use letters"));
    }
    sinew_model::limits::check_name(name).map_err(|problem| format!("a bone's name {problem}"))
}

/// The direction to a bone's children in `pose`: to those in the middle if it has any, and else to the mean of all.
fn way_on(model: &Model, pose: &[DAffine3], bone: usize) -> Option<DVec3> {
    let is_child =
        |child: &usize| model.bones[*child].parent == Some(bone) && model.meshes.iter().all(|mesh| mesh.bone != *child);
    let children = Vec::from_iter((0..pose.len()).filter(is_child));
    let way = |only_middle: bool| {
        let picked = children.iter().filter(|&&child| !only_middle || other_side(&model.bones[child].name).is_none());
        let sum: DVec3 = picked.map(|&child| pose[child].translation - pose[bone].translation).sum();
        sum.try_normalize().filter(|_| sum.length() > 1e-6)
    };
    way(true).or_else(|| way(false))
}
