//! Which bone of a skeleton is which part of a human body, and what that makes possible.

mod capture;
mod contacts;
mod join;
mod names;
mod plant;
mod retarget;
mod shape;
mod sole;
mod stance;

use std::collections::BTreeMap;

use crate::{Model, suggest};
pub use names::other_side;
pub(crate) use retarget::{needs_retargeting, retarget};
pub use stance::Stance;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Middle,
    Left,
    Right,
}

/// Each comes after the parts that it hangs from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    Shoulder,
    UpperArm,
    LowerArm,
    Hand,
    UpperLeg,
    LowerLeg,
    Foot,
    Toes,
    /// Which finger, from the thumb, and which of its three bones from the hand out.
    Finger(usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Role(pub Side, pub Part);

const FINGERS: [&str; 5] = ["thumb", "index", "middle", "ring", "little"];
const MIDDLE_PARTS: [(&str, Part); 6] = [
    ("hips", Part::Hips),
    ("spine", Part::Spine),
    ("chest", Part::Chest),
    ("upper_chest", Part::UpperChest),
    ("neck", Part::Neck),
    ("head", Part::Head),
];
const PAIRED_PARTS: [(&str, Part); 8] = [
    ("shoulder", Part::Shoulder),
    ("upper_arm", Part::UpperArm),
    ("lower_arm", Part::LowerArm),
    ("hand", Part::Hand),
    ("upper_leg", Part::UpperLeg),
    ("lower_leg", Part::LowerLeg),
    ("foot", Part::Foot),
    ("toes", Part::Toes),
];
pub const ARM: [Part; 3] = [Part::UpperArm, Part::LowerArm, Part::Hand];
pub const LEG: [Part; 3] = [Part::UpperLeg, Part::LowerLeg, Part::Foot];
pub const TRUNK: [Part; 3] = [Part::Spine, Part::Chest, Part::UpperChest];

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// Along X, in a figure that faces +Z.
    pub fn sign(self) -> f64 {
        if self == Self::Right { -1.0 } else { 1.0 }
    }

    /// `word`, as a part on this side is called.
    pub fn name(self, word: &str) -> String {
        format!("{}{word}", ["", "left_", "right_"][self as usize])
    }

    pub fn other(self) -> Self {
        [Self::Middle, Self::Right, Self::Left][self as usize]
    }
}

impl Role {
    pub const HIPS: Self = Self(Side::Middle, Part::Hips);
    pub const HEAD: Self = Self(Side::Middle, Part::Head);

    fn all() -> impl Iterator<Item = Self> {
        let paired = || PAIRED_PARTS.map(|part| part.1).into_iter().chain((0..15).map(|k| Part::Finger(k / 3, k % 3)));
        let sides = Side::BOTH.into_iter().flat_map(move |side| paired().map(move |part| Self(side, part)));
        MIDDLE_PARTS.map(|part| Self(Side::Middle, part.1)).into_iter().chain(sides)
    }

    /// As VRM 0 calls it, in the spelling of a rig file.
    pub fn name(self) -> String {
        if let Part::Finger(finger, joint) = self.1 {
            return self.0.name(&format!("{}_{}", FINGERS[finger], ["proximal", "intermediate", "distal"][joint]));
        }
        self.0.name(MIDDLE_PARTS.iter().chain(&PAIRED_PARTS).find(|part| part.1 == self.1).map_or("", |part| part.0))
    }

    /// In any case, with or without underscores.
    pub fn find(name: &str) -> Option<Self> {
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        Self::all().find(|role| plain(&role.name()) == plain(name))
    }

    fn is_required(self) -> bool {
        self == Self::HIPS || self == Self::HEAD || ARM.contains(&self.1) || LEG.contains(&self.1)
    }

    pub fn is_finger(self) -> bool {
        matches!(self.1, Part::Finger(..))
    }

    /// The part that it hangs from, whether or not a skeleton has that.
    fn above(self) -> Option<Self> {
        let before = |parts: &[(&str, Part)]| parts.windows(2).find(|pair| pair[1].1 == self.1).map(|pair| pair[0].1);
        Some(match self.1 {
            Part::Shoulder => Self(Side::Middle, Part::UpperChest),
            Part::UpperLeg => Self::HIPS,
            Part::Finger(_, 0) => Self(self.0, Part::Hand),
            Part::Finger(finger, joint) => Self(self.0, Part::Finger(finger, joint - 1)),
            _ => Self(self.0, before(&MIDDLE_PARTS).or(before(&PAIRED_PARTS))?),
        })
    }
}

/// The bone that plays each role.
#[derive(Clone, Debug, Default)]
pub struct Map(pub BTreeMap<Role, usize>);

/// A key of a written map, and the rest of a sentence about it.
pub type MapFault = (String, String);

impl Map {
    /// What `given` says, then what a VRM says, and then what the names of the bones and their shape suggest.
    pub fn new(model: &Model, given: &[(String, String)]) -> Result<Self, MapFault> {
        let mut map = Self::default();
        let has_metacarpals = model.humanoid.iter().any(|entry| entry.0.ends_with("ThumbMetacarpal"));
        for (name, bone) in &model.humanoid {
            // VRM 1 moved the names of the thumb's bones one along.
            let older = name.replace("ThumbProximal", "ThumbIntermediate").replace("ThumbMetacarpal", "ThumbProximal");
            map.0.extend(Role::find(if has_metacarpals { &older } else { name }).map(|role| (role, *bone)));
        }
        let (mut written, mut left_out) = (Vec::new(), Vec::new());
        for (key, name) in given {
            let fault = |problem: String| (key.clone(), problem);
            let roles: Vec<String> = Role::all().map(Role::name).collect();
            let unknown =
                || fault(format!("is no part of a humanoid; {}", suggest(key, roles.iter().map(String::as_str))));
            let role = Role::find(key).ok_or_else(unknown)?;
            match model.find_bone(name) {
                Some(bone) => {
                    map.0.insert(role, bone);
                    written.push((key, role));
                }
                None if name == "none" => left_out.push(role),
                None => {
                    let fix = suggest(name, model.bones.iter().map(|bone| bone.name.as_str()));
                    return Err(fault(format!("is {name:?}, but no bone has that name; {fix}")));
                }
            }
        }
        if model.humanoid.is_empty() {
            names::recognise(model, &mut map);
            if !map.missing().is_empty() {
                shape::recognise(model, &mut map);
                names::recognise(model, &mut map);
            }
        }
        map.0.retain(|role, _| !left_out.contains(role));
        written
            .into_iter()
            .try_for_each(|(key, role)| map.check(model, role).map_err(|problem| (key.clone(), problem)))?;
        Ok(map)
    }

    fn check(&self, model: &Model, role: Role) -> Result<(), String> {
        let Some(bone) = self.get(role) else { return Ok(()) };
        if let Some((other, _)) = self.0.iter().find(|(other, own)| **other != role && **own == bone) {
            return Err(format!("is the bone of {} too; give each part its own", other.name()));
        }
        // A foot may hang from an IK control.
        let is_in_a_limb = matches!(role.1, Part::LowerArm | Part::Hand | Part::LowerLeg | Part::Toes);
        match self.above(role).filter(|_| is_in_a_limb || role.is_finger()) {
            Some(above) if !model.lineage(bone).any(|own| Some(own) == self.get(above)) => {
                Err(format!("is not below the bone of {}; name one that is", above.name()))
            }
            _ => Ok(()),
        }
    }

    pub fn get(&self, role: Role) -> Option<usize> {
        self.0.get(&role).copied()
    }

    /// The feet that do not hang from their legs, each with its lower leg.
    pub fn loose_feet(&self, model: &Model) -> Vec<[usize; 2]> {
        let pair = |side| Some([self.get(Role(side, Part::Foot))?, self.get(Role(side, Part::LowerLeg))?]);
        let pairs = Side::BOTH.into_iter().filter_map(pair);
        pairs.filter(|&[foot, shin]| model.lineage(foot).all(|above| above != shin)).collect()
    }

    /// The nearest part above `role` that the skeleton has.
    pub fn above(&self, role: Role) -> Option<Role> {
        std::iter::successors(role.above(), |role| role.above()).find(|role| self.0.contains_key(role))
    }

    /// The names of the parts that it needs and lacks.
    pub fn missing(&self) -> Vec<String> {
        Role::all().filter(|role| role.is_required() && self.get(*role).is_none()).map(Role::name).collect()
    }
}

/// What a skeleton has of a human body.
#[derive(Clone, Debug, Default)]
pub struct Humanoid {
    /// Each part that was found, such as `left_upper_arm`, with the name of its bone.
    pub bones: Vec<(String, String)>,
    /// The parts that retargeting and the ready control rig need, and that were not found.
    pub missing: Vec<String>,
    /// If none is missing, the angle in rad by which the arms hang below level in the bind pose.
    pub arm_drop: Option<f64>,
}

impl Humanoid {
    pub fn new(model: &Model, map: &Map) -> Self {
        let bones = map.0.iter().map(|(role, &bone)| (role.name(), model.bones[bone].name.clone())).collect();
        Self { bones, missing: map.missing(), arm_drop: Stance::new(model, map).ok().map(|stance| stance.arm_drop) }
    }

    /// `T-pose` for arms within 20° of level, `A-pose` down to 70°, and otherwise `arms down` or `arms up`.
    pub fn pose(&self) -> Option<&'static str> {
        Some(match self.arm_drop?.to_degrees() {
            ..-20.0 => "arms up",
            ..20.0 => "T-pose",
            ..70.0 => "A-pose",
            _ => "arms down",
        })
    }
}
