//! The nodes of a control rig. What is `None` takes the engine's default.

use sinew_core::{
    BoneId, ChainIkDef, ClipId, ConstraintDef, EulerOrder, Follow, Fx, IkLinkDef, LookAtDef, NodeDef, NodeKind as Def,
    SocketDef, SpringChainDef, StretchBy, StretchDef, TwoBoneIkDef,
};

use super::graph::Scope;
use super::parameter::{ORDERS, range, range_keys};
use super::{Amount, Bulge, Control, MorphGroup, PoseDriver, Sway, Targets};
use crate::placement::Direction;
use crate::prelude::*;

keys! {
    pub struct ControlNode by name {
        /// What events and overrides call it.
        name: Option<String>;
        + |keys| keys.add(key("type", kind.word_and_meaning().1).required(), &mut (), Type(kind.word()));
        kind [flat]: NodeKind = NodeKind::Spring(Spring::default());
        /// How much of its effect it has: a share from 0 to 1, a slider's name, or both, as in `"0.5 * grip"`.
        weight: Amount;
    }
}

keys! {
    pub enum NodeKind {
        /// Adds a signal to a parameter, or sets a joint's target to it.
        Wire = "wire" {
            /// The signal.
            from [required]: String;
            /// The parameter or the target.
            to [required]: String;
            /// Multiplies the signal.
            factor: f64 = 1.0, Kind::Any;
        }
        /// Sets a parameter or a joint's target to the value of an [expression](control-rig.md#expressions).
        Expression = "expression" {
            /// The parameter or the target.
            to [required]: String;
            /// Its text.
            expression [required]: String;
        }
        /// Adds a clip's change from rest, with a signal in place of time.
        DrivenKeys = "driven_keys" {
            /// The signal.
            driver [required]: String;
            /// The clip.
            clip [required]: String;
        }
        /// Bends a limb so that its end reaches a target.
        TwoBoneIk = "two_bone_ik" (ik: TwoBoneIk)
        /// Bends a chain so that its tip reaches a target.
        ChainIk = "chain_ik" {
            /// 1 to 16 bones that turn: each a name, or a table with limits.
            links [named("bones"), required, engine_name("limits")]: Vec<Link>,
                List::inner("nodes.bones", Wrap::WhenLong);
            /// A bone below them all.
            tip [required]: String;
            /// The bone that it goes to.
            target [required]: String;
            /// The most passes that it makes, 1 to 64.
            passes [assumed(ChainIkDef::new(&[], ANY_BONE, ANY_BONE).passes)]: Option<u32>;
        }
        /// Points a bone at a target.
        LookAt = "look_at" {
            /// The bone that turns.
            bone [required]: String;
            /// The bone that it looks at.
            target [required]: String;
            /// Its own axis along which it looks.
            aim [required]: Direction;
            /// An axis that keeps it from rolling.
            up: Option<Direction>;
            /// The most that it turns.
            angle_max [named("max_angle")]: Option<f64>, Kind::BoneAngle;
        }
        /// Makes a bone follow others.
        Constraint = "constraint" {
            /// The bone that is moved.
            bone [required]: String;
            /// What it copies: `"position"`, `"orientation"`, or `"parent"` for both.
            follow [required]: Follow = Follow::Parent, FOLLOWS;
            /// Names, which share evenly, or a table of weights.
            targets [required]: Targets;
            /// It keeps the offset from each target that it has at rest.
            keeps_offset [named("keep_offset")]: bool;
        }
        /// Lets events move an item from one holder to another.
        Socket = "socket" {
            /// The item's bone.
            item [required]: String;
            /// The bones that can hold it.
            holders [required]: Vec<String>;
            /// The one that does at the start.
            holder: Option<String>;
        }
        /// Squashes or stretches a bone, and keeps its volume.
        Stretch = "stretch" (stretch: Stretch)
        /// Lets a chain of bones trail and sway.
        Spring = "spring" (spring: Spring)
        /// Adds to [corrective shapes](flesh.md#pose-drivers) as a bone comes near to given poses.
        PoseDriver = "pose_driver" (driver: PoseDriver)
        /// Lays a [muscle](flesh.md#muscles) between two bones, and thickens it as it shortens.
        Bulge = "bulge" (bulge: Bulge)
        /// Lets one slider move several morphs, as an [expression of VRM](vrm.md#expressions) does.
        MorphGroup = "morph_group" (group: MorphGroup)
        /// Lets chains of bones move as the [spring bones of VRM](vrm.md#spring-bones) do.
        Sway = "sway" (sway: Sway)
    }
}

const FOLLOWS: Words<Follow> =
    Words(&[("position", Follow::Position), ("orientation", Follow::Orientation), ("parent", Follow::Parent)]);

/// For definitions that are made only to show their defaults.
pub(super) const ANY_BONE: BoneId = BoneId::new(0);
const SPRING: SpringChainDef<'_> = SpringChainDef::new(&[]);
const STRETCH: StretchDef = StretchDef::new(ANY_BONE, 0, StretchBy::Reach(ANY_BONE));

keys! {
    pub struct TwoBoneIk {
        /// Three bones, such as the thigh, the shin and the foot.
        bones [required]: Vec<String>;
        /// The bone that the third goes to.
        target [required]: String;
        /// The bone that the knee points towards.
        pole: Option<String>;
        /// The middle bone's bending axis.
        hinge [otherwise("as it is bent at rest")]: Option<Direction>;
        /// The last share of its length over which it eases to straight.
        softness: f64;
        /// Whether the third bone turns with the target.
        turns_end [named("turn_end"), assumed(TwoBoneIkDef::new([ANY_BONE; 3], ANY_BONE).turns_end)]: Option<bool>;
    }
}

keys! {
    pub struct Link by bone {
        /// The bone's name.
        bone [required, written_short]: String;
        /// The order of its turns about fixed axes: `"xyz"` is X first.
        order: EulerOrder, ORDERS;
        /// rad about X, Y and Z.
        limits [no_key]: [Option<[f64; 2]>; 3];
        + |keys| range_keys(&Control::COORDINATES[3..], limits, keys);
    }
}

keys! {
    pub struct Stretch {
        /// The bone that is scaled.
        bone [required]: String;
        /// Its long axis: `"x"`, `"y"` or `"z"`.
        axis [required]: Direction;
        /// A bone to stretch to.
        reach: Option<String>;
        /// In place of `reach`: a signal, for a length of 1 + driver × factor.
        driver: Option<String>;
        /// Multiplies the driver.
        factor [assumed(1)]: Option<f64>, Kind::Ratio;
        /// The least and the most of its scale.
        range [assumed(format_args!("[{}, {}]", STRETCH.range[0], STRETCH.range[1]))]: Option<[f64; 2]>, Kind::Ratio;
    }
}

keys! {
    pub struct Spring {
        /// Two or more bones, each below the last.
        bones [required]: Vec<String>;
        /// How fast each swings back to its animated direction.
        frequency [assumed(SPRING.frequency)]: Option<f64>, Kind::Frequency;
        /// 1 settles it with no overshoot.
        damping_ratio [assumed(SPRING.damping_ratio)]: Option<f64>, Kind::Ratio;
        /// The rate at which still air slows it.
        drag [assumed(SPRING.drag)]: Option<f64>, Kind::Frequency;
        /// Multiplies the rig's gravity.
        gravity_scale [assumed(SPRING.gravity_scale)]: Option<f64>, Kind::Ratio;
        /// How far its joints keep from colliders and the ground.
        radius [assumed(SPRING.radius)]: Option<f64>, Kind::Length;
        /// What it keeps out of.
        colliders: Vec<Collider>, List::inner("nodes.colliders", Wrap::WhenLong);
    }
}

keys! {
    pub struct Collider {
        /// The bone at one end of a capsule, or in the middle of a sphere.
        from [required]: String;
        /// The bone at the capsule's other end.
        to: Option<String>;
        /// The radius of the capsule or the sphere.
        radius [required]: f64, Kind::Length;
    }
}

/// An entry of `nodes`.
pub const NODE: Formed<ControlNode> = Formed {
    pick: |given| {
        let blanks = NodeKind::blanks();
        let choices: Vec<_> = blanks.iter().map(|blank| (blank.word(), blank)).collect();
        let words = || blanks.iter().map(NodeKind::word).collect::<Vec<_>>().join(", ");
        let word =
            given.get("type").ok_or_else(|| given.fault(format!("`type` is missing; add one of: {}", words())))?;
        Ok(ControlNode::new(word.choice(&choices).map_err(|fault| fault.under("type"))?.clone()))
    },
    forms: || NodeKind::blanks().into_iter().map(ControlNode::new).collect(),
};

/// The word for the type that a node has.
struct Type(&'static str);

impl Spelling<()> for Type {
    fn read(&self, (): &mut (), given: &Located) -> Read {
        given
            .choice(&[(self.0, ())])
            .map_err(|_| given.fault("a node keeps its type; change it in the file, with its other keys"))
    }

    fn write(&self, (): &()) -> Toml {
        Toml::text(self.0)
    }

    fn format(&self) -> Format {
        Format::Words(vec![self.0])
    }
}

impl NodeKind {
    /// What it moves or sets.
    fn subject(&self) -> &str {
        match self {
            Self::Wire { to: name, .. }
            | Self::Expression { to: name, .. }
            | Self::DrivenKeys { clip: name, .. }
            | Self::ChainIk { tip: name, .. }
            | Self::LookAt { bone: name, .. }
            | Self::Constraint { bone: name, .. }
            | Self::Socket { item: name, .. }
            | Self::Stretch(Stretch { bone: name, .. })
            | Self::PoseDriver(PoseDriver { bone: name, .. })
            | Self::MorphGroup(MorphGroup { slider: name, .. }) => name,
            Self::Bulge(bulge) => bulge.bone.as_deref().unwrap_or_default(),
            Self::Sway(sway) => sway.chains.iter().flat_map(|chain| &chain.bones).next().map_or("", |own| &own.bone),
            Self::TwoBoneIk(TwoBoneIk { bones, .. }) | Self::Spring(Spring { bones, .. }) => {
                bones.last().map_or("", String::as_str)
            }
        }
    }
}

impl ControlNode {
    pub fn new(kind: NodeKind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// Its name or, if it has none, its type and what it moves.
    pub fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("{} {}", self.kind.word(), self.kind.subject()))
    }
}

pub(super) fn or_default(field: &str, given: Option<f64>, default: Fx) -> Lowered<Fx> {
    given.map_or(Ok(default), |value| fx(field, value))
}

impl<'a> Scope<'a, '_> {
    /// `nodes` are all of the rig's.
    pub fn node(&self, node: &'a ControlNode, nodes: &[ControlNode]) -> Lowered<NodeDef<'a>> {
        let kind = match &node.kind {
            NodeKind::Wire { from, to, factor } => {
                Def::Wire(self.signal("from", from)?, fx("factor", *factor)?, self.settable(to)?)
            }
            NodeKind::Expression { to, expression } => Def::Expression(self.settable(to)?, expression),
            NodeKind::DrivenKeys { driver, clip } => {
                Def::DrivenKeys(self.signal("driver", driver)?, ClipId::new(self.names.clips.find("clip", clip)?))
            }
            NodeKind::TwoBoneIk(ik) => Def::TwoBoneIk(self.two_bone_ik(ik)?),
            NodeKind::ChainIk { links, tip, target, passes } => {
                let links = self.list(links, |link| self.link(link))?;
                let mut def = ChainIkDef::new(links, self.bone("tip", tip)?, self.bone("target", target)?);
                def.passes = passes.unwrap_or(def.passes);
                Def::ChainIk(def)
            }
            NodeKind::LookAt { bone, target, aim, up, angle_max } => {
                let mut def = LookAtDef::new(self.bone("bone", bone)?, self.bone("target", target)?, aim.lower("aim")?);
                def.up = up.lower("up")?;
                def.angle_max = or_default("max_angle", *angle_max, def.angle_max)?;
                Def::LookAt(def)
            }
            NodeKind::Constraint { bone, follow, targets, keeps_offset } => {
                let target =
                    |(name, weight): &(String, _)| Ok((self.bone("targets", name)?, self.amount("targets", weight)?));
                let mut def = ConstraintDef::new(self.bone("bone", bone)?, *follow, self.list(&targets.0.0, target)?);
                def.keeps_offset = *keeps_offset;
                Def::Constraint(def)
            }
            NodeKind::Socket { item, holders, holder } => {
                let mut def = SocketDef::new(self.bone("item", item)?, self.bones("holders", holders)?);
                def.holder = holder.as_ref().map(|name| self.holder("holder", holders, name)).transpose()?;
                Def::Socket(def)
            }
            NodeKind::Stretch(stretch) => Def::Stretch(self.stretch(stretch)?),
            NodeKind::Spring(spring) => Def::Spring(self.spring(spring)?),
            NodeKind::PoseDriver(driver) => Def::PoseDriver(self.pose_driver(driver)?),
            NodeKind::Bulge(bulge) => Def::Bulge(self.bulge(bulge)?),
            NodeKind::MorphGroup(group) => Def::MorphGroup(self.morph_group(group, nodes)?),
            NodeKind::Sway(sway) => Def::Sway(self.sway(sway)?),
        };
        let mut def = NodeDef::new(self.arena.alloc_str(&node.title()), kind);
        def.weight = self.amount("weight", &node.weight)?;
        Ok(def)
    }

    fn holder(&self, field: &str, holders: &[String], name: &str) -> Lowered<BoneId> {
        super::action::check_holder(field, holders, name).and_then(|()| self.bone(field, name))
    }

    fn two_bone_ik(&self, ik: &TwoBoneIk) -> Lowered<TwoBoneIkDef> {
        let not_three = |_| Refusal::new("bones", "must be three, such as the thigh, the shin and the foot");
        let bones = self.bones("bones", &ik.bones)?.try_into().map_err(not_three)?;
        let mut def = TwoBoneIkDef::new(bones, self.bone("target", &ik.target)?);
        def.pole = ik.pole.as_ref().map(|name| self.bone("pole", name)).transpose()?;
        def.hinge = ik.hinge.lower("hinge")?;
        (def.softness, def.turns_end) = (fx("softness", ik.softness)?, ik.turns_end.unwrap_or(def.turns_end));
        Ok(def)
    }

    fn link(&self, link: &Link) -> Lowered<IkLinkDef> {
        let mut def = IkLinkDef::new(self.bone("bones", &link.bone)?);
        for (own, given) in def.limits.iter_mut().zip(link.limits) {
            *own = given.map_or(Ok(*own), |given| range("bones", given))?;
        }
        def.order = link.order;
        Ok(def)
    }

    fn stretch(&self, stretch: &Stretch) -> Lowered<StretchDef> {
        let by = match (&stretch.reach, &stretch.driver, stretch.factor) {
            (Some(bone), None, None) => StretchBy::Reach(self.bone("reach", bone)?),
            (None, Some(name), factor) => {
                StretchBy::Signal(self.signal("driver", name)?, or_default("factor", factor, Fx::ONE)?)
            }
            _ => {
                return Err(Refusal::new(
                    "",
                    "takes its length from one thing; give `reach`, or else `driver` and `factor`",
                ));
            }
        };
        let axis = match stretch.axis.0.map(|part| part != 0.0) {
            [true, false, false] => 0,
            [false, true, false] => 1,
            [false, false, true] => 2,
            _ => return Err(Refusal::new("axis", "is not one of the bone's own; write \"x\", \"y\" or \"z\"")),
        };
        let mut def = StretchDef::new(self.bone("bone", &stretch.bone)?, axis, by);
        def.range = stretch.range.map_or(Ok(def.range), |given| range("range", given))?;
        Ok(def)
    }

    fn spring(&self, spring: &Spring) -> Lowered<SpringChainDef<'a>> {
        let mut def = SpringChainDef::new(self.bones("bones", &spring.bones)?);
        def.frequency = or_default("frequency", spring.frequency, def.frequency)?;
        def.damping_ratio = or_default("damping_ratio", spring.damping_ratio, def.damping_ratio)?;
        def.drag = or_default("drag", spring.drag, def.drag)?;
        def.gravity_scale = or_default("gravity_scale", spring.gravity_scale, def.gravity_scale)?;
        def.radius = or_default("radius", spring.radius, def.radius)?;
        def.colliders = self.list(&spring.colliders, |collider| {
            let [from, to] = [&collider.from, collider.to.as_ref().unwrap_or(&collider.from)];
            Ok(([self.bone("colliders", from)?, self.bone("colliders", to)?], fx("colliders", collider.radius)?))
        })?;
        Ok(def)
    }
}
