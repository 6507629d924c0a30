//! Giving a bare mesh a humanoid's skeleton.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec3};
use sinew_model::humanoid::{ARM, LEG, Part, Role, Side};
use sinew_model::{Bone, Channel, Local, Space, Track, Up, extent, joined, suggest};

use super::{Convention, Editor, Report};
use crate::fit::{self, Figure};

/// Shares of the way from the hip joints to the neck.
const TRUNK: [(Part, f64); 4] =
    [(Part::Hips, 0.04), (Part::Spine, 0.28), (Part::Chest, 0.53), (Part::UpperChest, 0.77)];
const NECK: Role = Role(Side::Middle, Part::Neck);

/// Choices for [`Editor::fit_skeleton`].
#[derive(Default)]
pub struct FitOptions {
    /// Parts, each with the place that it is to have in the result. One with no side is the left, and the right mirrors it.
    pub joints: Vec<(String, [f64; 3])>,
    /// The way that it faces once it stands along Y.
    pub facing: Option<[f64; 3]>,
    /// Moves it to stand on the origin, facing +Z.
    pub stands: bool,
}

/// Every part that gets a bone, each after the one that it hangs from.
fn roles() -> impl Iterator<Item = Role> + Clone {
    let middle = TRUNK.map(|entry| entry.0).into_iter().chain([Part::Neck, Part::Head]);
    let paired =
        |side| [Part::Shoulder].into_iter().chain(ARM).chain(LEG).chain([Part::Toes]).map(move |part| Role(side, part));
    middle.map(|part| Role(Side::Middle, part)).chain(Side::BOTH.into_iter().flat_map(paired))
}

impl Editor {
    /// To the picked meshes, or to all.
    pub fn fit_skeleton(&mut self, options: &FitOptions) -> Report {
        if let Some(mesh) = self.model.meshes.iter().find(|mesh| mesh.skin.is_some()) {
            let fix = "to start again, write it as a bare mesh with `sinew pose --obj`";
            return Err(format!("mesh {:?} is skinned to a skeleton already; {fix}", mesh.name));
        }
        if self.map.missing().is_empty() && self.map.0.values().any(|&bone| !self.holds_mesh(bone)) {
            return Err(
                "it has a humanoid's skeleton already; to correct that, fit the bare mesh again with --joint".into()
            );
        }
        let (sheets, rest) = (self.sheets(|_| true), self.model.rest_matrices());
        let (points, triangles) = joined(sheets.iter().map(|sheet| (sheet, sheet.posed(&rest))));
        if triangles.is_empty() {
            return Err("it has no faces to fit a skeleton to; give a file with a mesh".into());
        }
        let given = given_joints(&options.joints)?;
        let (mut figure, mut lines) = (Figure::default(), Vec::new());
        match fit::find(&points, &triangles, options.facing.map(DVec3::from)) {
            Ok(found) => {
                figure = found;
                lines = self.stand(&mut figure, options.stands);
            }
            Err(miss) => {
                let is_needed = |role: &Role| *role == Role::HEAD || ARM.contains(&role.1) || LEG.contains(&role.1);
                if roles().filter(is_needed).any(|role| given.iter().all(|own| own.0 != role)) {
                    return Err(format!(
                        "this is not a humanoid that stands: {}; leave out its props with --mesh, give its up axis with --up, \
                         or place the head and each joint of the arms and legs with --joint",
                        miss.text()
                    ));
                }
                figure.doubts.push("its shape is not a humanoid's, so only the joints that were given were used");
            }
        }
        let across = figure.turn * DVec3::X;
        for &(role, place, is_mirrored) in &given {
            let image = figure.base + (place - figure.base).reflect(across);
            let images = is_mirrored.then_some((Role(Side::Right, role.1), image));
            figure.joints.extend([(role, place)].into_iter().chain(images));
        }
        figure.doubts.iter().for_each(|doubt| self.notes.file(*doubt));
        complete(&mut figure);
        check_joints(&figure, &self.model.surface(None).concat())?;
        self.add_figure(&figure)?;
        let row = |role: Role| {
            let DVec3 { x, y, z } = (figure.joints[&role] * 1e3).round() / 1e3 + 0.0;
            format!("  {:16} {x:.3},{y:.3},{z:.3}", role.name())
        };
        lines.extend(roles().map(row));
        Ok(lines)
    }

    fn holds_mesh(&self, node: usize) -> bool {
        self.model.meshes.iter().any(|mesh| self.model.lineage(mesh.bone).any(|above| above == node))
    }

    /// Turns a figure that lies along Z upright and, if it `is_centred`, moves it to the origin to face +Z. Says how it then stands.
    fn stand(&mut self, figure: &mut Figure, is_centred: bool) -> Vec<String> {
        let lies = (figure.turn * DVec3::Y).y < 0.5;
        let mut lines = Vec::from_iter(lies.then(|| "its up axis was Z, and is now Y".to_owned()));
        let turn = match (is_centred, lies) {
            (true, _) => figure.turn.inverse(),
            (false, true) => Up::Z.turn(),
            (false, false) => DQuat::IDENTITY,
        };
        let shift = if is_centred { -(turn * figure.base) } else { DVec3::ZERO };
        if is_centred || lies {
            let is_top = Vec::from_iter(self.model.bones.iter().map(|node| node.parent.is_none()));
            let space = std::mem::replace(&mut self.model.space, Space { turn, ..Space::default() });
            self.model.convert_space();
            self.model.space = space;
            for node in (0..self.model.bones.len()).filter(|&node| is_top[node]) {
                self.model.bones[node].rest.translation += shift;
                let tracks = self.model.clips.iter_mut().flat_map(|clip| &mut clip.tracks);
                let places = tracks.filter(|track| track.channel == Channel::Translation(node));
                places.flat_map(Track::key_values_mut).for_each(|place| *place += shift.extend(0.0));
            }
            self.freeze(false);
        }
        let places = figure.joints.values_mut().chain(figure.tips.values_mut()).chain([&mut figure.base]);
        places.for_each(|place| *place = turn * *place + shift);
        figure.turn = turn * figure.turn;

        let ahead = figure.turn * DVec3::Z;
        let heading = libm::atan2(ahead.x, ahead.z).to_degrees().round() as i32;
        let facing = match heading {
            0 => "+Z".to_owned(),
            90 => "+X".to_owned(),
            -90 => "-X".to_owned(),
            180 | -180 => "-Z".to_owned(),
            _ => format!("{heading} deg from +Z towards +X"),
        };
        lines.push(format!("a humanoid {:.2} m tall, facing {facing}", figure.height));
        if heading != 0 || figure.base.y.abs() > 0.02 * figure.height || figure.base.length() > 0.2 * figure.height {
            self.notes
                .file("it does not stand on the origin facing +Z, as game engines expect; --stand moves it there");
        }
        lines
    }

    /// The bones have Unity's names, and Y along each. A last bone of a chain has an end marker.
    fn add_figure(&mut self, figure: &Figure) -> Result<(), String> {
        let first = self.model.bones.len();
        let mut add = |name: String, parent: Option<(usize, DVec3)>, place: DVec3| {
            for node in self.model.bones.iter_mut().filter(|node| node.name == name) {
                node.name += "_mesh";
            }
            let rest = Local::from_matrix(DAffine3::from_translation(place - parent.map_or(DVec3::ZERO, |own| own.1)));
            self.model.bones.push(Bone { name, parent: parent.map(|own| own.0), rest });
            self.model.bones.len() - 1
        };
        self.map.0.clear();
        for role in roles() {
            let (name, place) = (Convention::Unity.name(role), figure.joints[&role]);
            let parent = self.map.above(role).map(|above| (self.map.0[&above], figure.joints[&above]));
            let bone = add(name.clone(), parent, place);
            self.map.0.insert(role, bone);
            if let Some(&tip) = figure.tips.get(&role) {
                add(name + "End", Some((bone, place)), tip);
            }
        }
        let names = Vec::from_iter(self.model.bones[first..].iter().map(|bone| bone.name.clone()));
        self.orient(&names, 1).map(drop)
    }
}

/// Each with whether the right side is to mirror it.
fn given_joints(joints: &[(String, [f64; 3])]) -> Result<Vec<(Role, DVec3, bool)>, String> {
    let find = |name: &str| Role::find(name).filter(|role| roles().any(|own| own == *role));
    let joint = |(name, place): &(String, [f64; 3])| {
        let both = || find(&Side::Left.name(name)).map(|role| (role, true));
        let (role, is_mirrored) = find(name).map(|role| (role, false)).or_else(both).ok_or_else(|| {
            let names = Vec::from_iter(roles().map(Role::name));
            format!("there is no joint {name:?}; {}", suggest(name, names.iter().map(String::as_str)))
        })?;
        Ok((role, DVec3::from(*place), is_mirrored))
    };
    joints.iter().map(joint).collect()
}

/// Places the joints and the tips that are still missing by those that are known.
fn complete(Figure { joints, tips, .. }: &mut Figure) {
    let both = |joints: &BTreeMap<Role, DVec3>, part| Side::BOTH.map(|side| joints[&Role(side, part)]);
    let ([left, right], shoulders) = (both(joints, Part::UpperLeg), both(joints, Part::UpperArm));
    let (hips, collar, head) = (left.midpoint(right), shoulders[0].midpoint(shoulders[1]), joints[&Role::HEAD]);
    let neck = *joints.entry(NECK).or_insert(collar.midpoint(head));
    for (part, share) in TRUNK {
        joints.entry(Role(Side::Middle, part)).or_insert(hips.lerp(neck, share));
    }
    tips.entry(Role::HEAD).or_insert(head + (neck - hips) * 0.35);
    for (side, shoulder) in Side::BOTH.into_iter().zip(shoulders) {
        let [elbow, wrist, knee, ankle] =
            [Part::LowerArm, Part::Hand, Part::LowerLeg, Part::Foot].map(|part| joints[&Role(side, part)]);
        joints.entry(Role(side, Part::Shoulder)).or_insert(collar.lerp(neck, 0.25).lerp(shoulder, 0.3));
        tips.entry(Role(side, Part::Hand)).or_insert(elbow.lerp(wrist, 1.7));
        let ahead = (left - right).normalize_or_zero().cross(knee - ankle);
        let ball = *joints.entry(Role(side, Part::Toes)).or_insert(ankle + ahead * 0.28 + (ankle - knee) * 0.12);
        tips.entry(Role(side, Part::Toes)).or_insert(ball + ahead * 0.15);
    }
}

/// A joint that was given may be in another unit, or on top of its neighbour.
fn check_joints(figure: &Figure, points: &[DVec3]) -> Result<(), String> {
    let corners = points.iter().fold([DVec3::MAX, DVec3::MIN], |[low, high], &at| [low.min(at), high.max(at)]);
    let size = extent(&corners);
    for (&role, &place) in &figure.joints {
        if extent(corners.iter().chain([&place])) > 1.1 * size || !place.is_finite() {
            return Err(format!(
                "joint {} would be far outside the mesh; give its place in metres, with Y up",
                role.name()
            ));
        }
        let next = role.next().and_then(|next| Some((next, figure.joints.get(&next)?)));
        if let Some((next, _)) = next.filter(|(_, at)| at.distance(place) < 1e-3 * size) {
            return Err(format!("joints {} and {} would be at one place; move one", role.name(), next.name()));
        }
    }
    Ok(())
}
