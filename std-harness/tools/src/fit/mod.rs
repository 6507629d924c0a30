//! Finding the joints of a humanoid in bare triangles.
//!
//! ```text
//! triangles -> planes of symmetry -> a solid of cells, each with its depth -> routes along the middle of each limb -> joints
//! ```
//!
//! The shape gives the neck, the crotch, the armpits, the ends of the limbs and any clear bend. Human proportions place the joints
//! between those. Until the last step, lengths are in cells, with Y up and X across the figure from its plane of symmetry.

mod arms;
mod bearing;
mod legs;
mod line;
mod routes;
mod solid;
mod trunk;

use std::collections::BTreeMap;

use glam::{DQuat, DVec3};
use sinew_model::along_segment;
use sinew_model::humanoid::{ARM, LEG, Part, Role, Side};

use bearing::Bearing;
use solid::Solid;
use trunk::Trunk;

/// Shares of the height. Two joints that are this near to mirror images are made so.
const ASYMMETRY_MAX: f64 = 0.03;
/// Of the solid, no more than the first share may be further from every bone than the second share of the height.
const STRAY_MAX: f64 = 0.3;
const STRAY_DISTANCE: f64 = 0.25;

/// Where the joints are, in the space of the triangles.
#[derive(Default)]
pub(crate) struct Figure {
    /// The neck, the head, the limbs and the toes.
    pub joints: BTreeMap<Role, DVec3>,
    /// Where the head, the hands and the toes end.
    pub tips: BTreeMap<Role, DVec3>,
    /// From a figure that stands along Y and faces +Z.
    pub turn: DQuat,
    /// The point of the floor that it stands over.
    pub base: DVec3,
    pub height: f64,
    /// What had to be guessed.
    pub doubts: Vec<&'static str>,
}

/// Why a shape is no humanoid.
#[derive(Clone, Copy)]
pub(crate) enum Miss {
    Symmetry,
    Volume,
    Head,
    Legs,
    Arms,
    OneArm,
    Bulk,
}

impl Miss {
    pub fn text(self) -> &'static str {
        match self {
            Self::Symmetry => "it has no left and right that are alike",
            Self::Volume => "it encloses no trunk that stands along Y or Z",
            Self::Head => "it has no head on a neck or on shoulders",
            Self::Legs => "it has no two legs under an upright trunk",
            Self::Arms => "it has no arms that stand out from the sides of its trunk",
            Self::OneArm => "it has an arm on one side only",
            Self::Bulk => "much of it lies far from any trunk, head or limb",
        }
    }
}

/// If the way that it is `facing` is given, its feet are not asked.
pub(crate) fn find(points: &[DVec3], triangles: &[[u32; 3]], facing: Option<DVec3>) -> Result<Figure, Miss> {
    let mut cause = Miss::Symmetry;
    for bearing in bearing::likely(points, triangles) {
        match search(points, triangles, &bearing, facing) {
            Ok(figure) => return Ok(figure),
            // The likeliest bearing in which there is a trunk at all tells the most.
            Err(miss) if matches!(cause, Miss::Symmetry | Miss::Volume) => cause = miss,
            Err(_) => {}
        }
    }
    Err(cause)
}

fn search(points: &[DVec3], triangles: &[[u32; 3]], bearing: &Bearing, facing: Option<DVec3>) -> Result<Figure, Miss> {
    let solid = Solid::new(points, triangles, bearing).ok_or(Miss::Volume)?;
    let trunk = Trunk::new(&solid)?;
    let mut doubts = Vec::new();
    let legs = legs::find(&solid, &trunk, &mut doubts)?;
    let arms = arms::find(&solid, &trunk, &legs)?;
    let given = facing.map(|way| (bearing.turn.inverse() * bearing.stood * way).z).filter(|ahead| ahead.abs() > 0.1);
    let ahead = given.unwrap_or_else(|| legs::ahead(&solid, &trunk, &legs, &mut doubts)).signum();

    let [neck, head] = trunk.neck_and_head();
    let mut joints = BTreeMap::from([(Role(Side::Middle, Part::Neck), neck), (Role::HEAD, head)]);
    let mut tips = BTreeMap::from([(Role::HEAD, trunk.top)]);
    let sides = if ahead > 0.0 { Side::BOTH } else { [Side::Right, Side::Left] };
    for ((side, leg), arm) in sides.into_iter().zip(&legs).zip(&arms) {
        let [ball, toe] = leg.toes(&solid, &trunk, ahead);
        let parts = ARM.into_iter().zip(arm.joints).chain(LEG.into_iter().zip(leg.joints));
        joints.extend(parts.chain([(Part::Toes, ball)]).map(|(part, place)| (Role(side, part), place)));
        tips.extend([(Role(side, Part::Hand), arm.tip), (Role(side, Part::Toes), toe)]);
    }
    let hips = legs[0].joints[0].midpoint(legs[1].joints[0]);
    let limbs = legs.iter().map(|leg| leg.joints).chain(arms.iter().map(|arm| arm.joints));
    let bones = Vec::from_iter(limbs.flat_map(|[a, b, c]| [[a, b], [b, c]]).chain([[hips, trunk.top]]));
    check_bulk(&solid, &bones, trunk.height)?;

    let across = make_symmetric([&mut joints, &mut tips], bearing.is_square, trunk.height);
    joints.values_mut().chain(tips.values_mut()).for_each(|place| *place = solid.in_model(*place));
    let left = across * ahead;
    Ok(Figure {
        joints,
        tips,
        turn: bearing.turn * DQuat::from_rotation_y(libm::atan2(-left.z, left.x)),
        base: solid.in_model(hips.with_y(trunk.floor)),
        height: trunk.height * solid.cell,
        doubts,
    })
}

fn check_bulk(solid: &Solid, bones: &[[DVec3; 2]], height: f64) -> Result<(), Miss> {
    let some = Vec::from_iter(solid.cells.iter().step_by(37).map(|&cell| solid.place(cell)));
    let is_near = |point: DVec3, &[from, to]: &[DVec3; 2]| {
        point.distance(from.lerp(to, along_segment(from, to, point))) < STRAY_DISTANCE * height
    };
    let strays = some.iter().filter(|&&point| !bones.iter().any(|bone| is_near(point, bone))).count();
    if strays as f64 > STRAY_MAX * some.len() as f64 { Err(Miss::Bulk) } else { Ok(()) }
}

/// Gives the normal of the plane. The limbs tell it more finely than the search for it did, unless it `is_square` to an axis.
fn make_symmetric(maps: [&mut BTreeMap<Role, DVec3>; 2], is_square: bool, height: f64) -> DVec3 {
    let lefts = maps[0].iter().filter(|(role, _)| role.0 == Side::Left);
    let pairs = Vec::from_iter(lefts.map(|(role, &left)| [left, maps[0][&Role(Side::Right, role.1)]]));
    let span: DVec3 = pairs.iter().map(|[left, right]| (left - right).with_y(0.0)).sum();
    let across = if is_square { DVec3::X } else { span.normalize_or(DVec3::X) * span.x.signum() };
    let middle = pairs.iter().map(|[left, right]| left.midpoint(*right)).sum::<DVec3>() / pairs.len() as f64;
    let middle = if is_square { middle.with_x(0.0) } else { middle };
    let mirrored = |point: DVec3| middle + (point - middle).reflect(across);
    for places in maps {
        let before = places.clone();
        for (role, place) in places {
            let image = mirrored(before[&Role(role.0.other(), role.1)]);
            if place.distance(image) < ASYMMETRY_MAX * height {
                *place = place.midpoint(image);
            }
        }
    }
    across
}
