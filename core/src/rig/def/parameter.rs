//! The numbers that animate a rig: those that can be set, and those that can be read.

use crate::num::Fx;
use crate::rig::id::{BoneId, ControlId, JointId, MorphId, Place, SliderId};

/// One of the six ways in which a thing can move: m along an axis, or rad about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Coordinate {
    /// Along X.
    X,
    /// Along Y.
    Y,
    /// Along Z.
    Z,
    /// About X: a joint's twist.
    AboutX,
    /// About Y: a joint's first swing.
    AboutY,
    /// About Z: a joint's second swing.
    AboutZ,
}

impl Coordinate {
    /// All six, in order.
    pub const ALL: [Self; 6] = [Self::X, Self::Y, Self::Z, Self::AboutX, Self::AboutY, Self::AboutZ];
}

/// A number that commands set and clips key. What is set is added to what the clips give, as a change from rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Parameter {
    /// A morph's weight, where 1 is the full shape.
    Morph(MorphId),
    /// A slider.
    Slider(SliderId),
    /// One coordinate of a control.
    Control(ControlId, Coordinate),
}

impl Parameter {
    /// The morph, slider or control.
    pub const fn place(self) -> Place {
        match self {
            Self::Morph(morph) => Place::Morph(morph),
            Self::Slider(slider) => Place::Slider(slider),
            Self::Control(control, _) => Place::Control(control),
        }
    }
}

/// A number that can be read from a running rig.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Signal {
    /// A parameter's value.
    Parameter(Parameter),
    /// s since tick 0.
    Time,
    /// How far a bone is from rest, in the axes that it has at rest. An angle is the twist about that axis.
    Bone(BoneId, Coordinate),
    /// rad: how far a bone has turned from rest, about whatever axis.
    Bend(BoneId),
    /// Where a simulated joint is.
    Joint(JointId, Coordinate),
    /// Where a joint's drives aim.
    JointTarget(JointId, Coordinate),
}

impl From<SliderId> for Parameter {
    fn from(slider: SliderId) -> Self {
        Self::Slider(slider)
    }
}

impl From<SliderId> for Signal {
    fn from(slider: SliderId) -> Self {
        Self::Parameter(slider.into())
    }
}

/// A named number with a range.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SliderDef<'a> {
    /// What people call it.
    pub name: &'a str,
    /// The least and the most that it can be, within ±1,048,576.
    pub range: [Fx; 2],
    /// Its value until something sets it. Default: 0, or the end of the range that is nearest to 0.
    pub rest: Fx,
    /// s by which it runs behind its clips and expressions, within ±1,000. A negative lag leads. Default 0.
    pub lag: Fx,
}

impl<'a> SliderDef<'a> {
    /// A slider from `min` to `max`.
    pub fn new(name: &'a str, min: Fx, max: Fx) -> Self {
        Self { name, range: [min, max], rest: Fx::ZERO.max(min).min(max), lag: Fx::ZERO }
    }
}

/// The order of three turns about fixed axes. `Xyz` turns about X first, as Maya's and Blender's XYZ do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "each name is its order")]
pub enum EulerOrder {
    #[default]
    Xyz,
    Yzx,
    Zxy,
    Xzy,
    Yxz,
    Zyx,
}

impl EulerOrder {
    /// All six.
    pub const ALL: [Self; 6] = [Self::Xyz, Self::Yzx, Self::Zxy, Self::Xzy, Self::Yxz, Self::Zyx];

    /// The axes of a stored order.
    pub(crate) fn stored(order: u32) -> [usize; 3] {
        Self::ALL.get(order as usize).copied().unwrap_or_default().axes()
    }

    /// The axes in the order of their turns, with X as 0.
    pub const fn axes(self) -> [usize; 3] {
        [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [1, 0, 2], [2, 1, 0]][self as usize]
    }
}

/// Six parameters that move a bone from where it would be, in its own axes. All are 0 at rest. On a bone of the body
/// it is an FK control; on a helper bone it is a handle for IK and constraints. It has its bone's name and lag.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ControlDef {
    /// The bone that it moves.
    pub bone: BoneId,
    /// Default: XYZ.
    pub order: EulerOrder,
    /// Whether it stays put in the world while the model moves. The bone must be a root. Default false.
    pub in_world: bool,
    /// The least and the most of each [`Coordinate`], with 0 between them. Default: ±1,048,576.
    pub ranges: [[Fx; 2]; 6],
}

impl ControlDef {
    /// A free control on `bone`.
    pub const fn new(bone: BoneId) -> Self {
        Self { bone, order: EulerOrder::Xyz, in_world: false, ranges: [[Fx::lit("-1048576"), Fx::lit("1048576")]; 6] }
    }
}
