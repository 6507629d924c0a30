//! The nodes that work blend shapes: pose drivers, and groups of morphs.

use std::f64::consts::PI;

use glam::DVec3;
use sinew_core::{DriverMeasure, DriverPoseDef, GroupDial, MorphGroupDef, MorphId, PoseDriverDef, Quat, SliderId};

use super::graph::Scope;
use super::parameter::kind_of;
use super::{ControlNode, NodeKind, Turn, find_parameter};
use crate::placement::Direction;
use crate::prelude::*;

keys! {
    pub struct PoseDriver {
        /// The bone that is watched.
        bone [required]: String;
        /// The axis of its twist, which runs along it.
        axis [required]: Direction;
        /// What is compared: `"swing"`, `"twist"` or `"both"`.
        measure: DriverMeasure, Words(&[("both", DriverMeasure::Both), ("swing", DriverMeasure::Swing), ("twist", DriverMeasure::Twist)]);
        /// 1 to 31 [poses](flesh.md#pose-drivers), besides rest.
        poses [required]: Vec<DriverPose>, List::inner("nodes.poses", Wrap::WhenLong);
    }
}

keys! {
    pub struct DriverPose {
        /// The morph, slider or coordinate that gets 1 at this pose, or a table of what each gets.
        to [otherwise("nothing: it only keeps the others off")]: ByName<f64>, GAINS;
        /// Its turn from rest about the bone's own X, Y and Z at once. The part about `axis` is 0.
        swing: Option<Vector>, Kind::BoneAngle;
        /// Its turn about `axis`, before the swing.
        twist: Option<f64>, Kind::BoneAngle;
        /// In place of `swing` and `twist`, as on a control.
        turn [flat]: Turn;
    }
}

keys! {
    pub struct MorphGroup {
        /// The slider that works it. It may have the name of a morph, which it then hides from signals and keys.
        slider [required]: String;
        /// What it adds to each morph, with the slider at its most.
        morphs: ByName<f64>, Dotted(|_| Plain);
        /// It is all on above half way, and otherwise off.
        is_binary [named("binary")]: bool;
        /// The sliders of other groups, which are off while any of this one shows.
        blocks: Vec<String>;
        /// The sliders of other groups, which fade out as this one comes in.
        fades: Vec<String>;
    }
}

const TABLE: Dotted<Kind> = Dotted(kind_of);

/// A table of values by name, or one name for a value of 1.
const GAINS: Custom<ByName<f64>> = Custom {
    read: |gains, given| match &given.value {
        Value::Text(name) => {
            gains.0 = vec![(name.clone(), 1.0)];
            Ok(())
        }
        _ => TABLE.read(gains, given),
    },
    write: |gains| match &gains.0[..] {
        [(name, 1.0)] => Toml::text(name),
        _ => TABLE.write(gains),
    },
    format: || Format::Text.or(Spelling::<ByName<f64>>::format(&TABLE)),
};

/// rad: the most of a swing that may be about the axis of the twist.
const SWING_SLACK: f64 = 1e-3;

impl DriverPose {
    fn turn(&self, axis: &Direction) -> Lowered<Quat> {
        if self.turn != Turn::default() {
            if self.swing.is_some() || self.twist.is_some() {
                return Err(Refusal::new("", "has a rotation as well as a swing or a twist; keep one form"));
            }
            return self.turn.rotation()?.quat();
        }
        let (swing, twist) = (self.swing.unwrap_or_default(), self.twist.unwrap_or_default());
        for (key, angle) in [("swing", DVec3::from(swing).length()), ("twist", twist.abs())] {
            if angle > PI {
                let fix = "keep within 179 deg, and note that a number without a unit is in radians";
                return Err(Refusal::new(key, format!("is over half a turn; {fix}")));
            }
        }
        if DVec3::from(swing).dot(DVec3::from(axis.0).normalize_or_zero()).abs() > SWING_SLACK {
            return Err(Refusal::new("swing", "turns about the bone's own `axis`; give that part as `twist`"));
        }
        let twist = Quat::from_axis_angle(axis.lower("axis")?, fx("twist", twist)?);
        Ok(Quat::from_rotation_vector(swing.lower("swing")?) * twist)
    }
}

pub(super) fn morph_groups(nodes: &[ControlNode]) -> impl Iterator<Item = &MorphGroup> {
    nodes.iter().filter_map(|node| if let NodeKind::MorphGroup(group) = &node.kind { Some(group) } else { None })
}

impl<'a> Scope<'a, '_> {
    pub fn pose_driver(&self, driver: &PoseDriver) -> Lowered<PoseDriverDef<'a>> {
        let gain = |(name, gain): &(String, f64)| Ok((find_parameter(&self.names.def, "to", name)?, fx("to", *gain)?));
        let poses = each_under("poses", &driver.poses, |_, pose| {
            Ok(DriverPoseDef::new(pose.turn(&driver.axis)?, self.list(&pose.to.0, gain)?))
        })?;
        let (bone, axis) = (self.bone("bone", &driver.bone)?, driver.axis.lower("axis")?);
        let mut def = PoseDriverDef::new(bone, axis, self.arena.alloc_slice_copy(&poses));
        def.measure = driver.measure;
        Ok(def)
    }

    fn dial(&self, group: &MorphGroup) -> Lowered<GroupDial> {
        let mut dial = GroupDial::new(SliderId::new(self.names.sliders.find("slider", &group.slider)?));
        dial.is_binary = group.is_binary;
        Ok(dial)
    }

    /// `nodes` are all of the rig's.
    pub fn morph_group(&self, group: &MorphGroup, nodes: &[ControlNode]) -> Lowered<MorphGroupDef<'a>> {
        for (field, names) in [("blocks", &group.blocks), ("fades", &group.fades)] {
            for name in names {
                self.names.sliders.find(field, name)?;
                if *name == group.slider || morph_groups(nodes).all(|other| other.slider != *name) {
                    return Err(Refusal::new(
                        field,
                        format!("has {name:?}, which works no other morph_group; take it out"),
                    ));
                }
            }
        }
        let morph = |(name, weight): &(String, f64)| {
            Ok((MorphId::new(self.names.morphs.find("morphs", name)?), fx("morphs", *weight)?))
        };
        let mut def = MorphGroupDef::new(self.dial(group)?, self.list(&group.morphs.0, morph)?);
        // Another group's unknown slider is refused at that group.
        let overriding = |listed: fn(&MorphGroup) -> &[String]| {
            let others = morph_groups(nodes).filter(|other| listed(other).contains(&group.slider));
            &*self.arena.alloc_slice_copy(&Vec::from_iter(others.filter_map(|other| self.dial(other).ok())))
        };
        (def.blocked_by, def.faded_by) = (overriding(|other| &other.blocks), overriding(|other| &other.fades));
        Ok(def)
    }
}
