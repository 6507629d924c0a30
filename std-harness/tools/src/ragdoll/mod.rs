//! Fitting an active ragdoll to a model.
//!
//! ```text
//! bones -> segments -> capsules and masses -> joints, opened to admit the clips -> drives -> bodies and joints of the rig
//! ```

mod capsule;
mod character;
mod limits;
mod segment;
mod show;
mod strides;

use glam::{DAffine3, DQuat, DVec3};
use sinew_asset::rigging::{Amount, ControlNode, NodeKind, Slider};
use sinew_asset::tidy::{digits, rounded};
use sinew_asset::{
    Anchor, Asset, Body, Drive, Frames, Geometry, Joint, Placement, Play, Preset, Rotation, Shape, WATER_DENSITY, picks,
};
use sinew_core::DriveAxis;
use sinew_formats::{Imported, Loaded};
use sinew_model::humanoid::{Part, Stance};
use sinew_model::{Clip, Error, Local, Model};

use capsule::Capsule;
pub use character::character;
use segment::Segment;

const ANCHOR: &str = "anchor";
const STRENGTH: &str = "strength";
/// The slider that the muscles are on. It is the cube of the strength, since a thousandth of full gain still holds a pose.
const GAIN: &str = "muscle_gain";
const BLEND: &str = "physics";
const FIRM: Firmness = Firmness { frequency: 220.0, spin_up: 1500.0, acceleration: 1500.0 };
/// 1/s: enough that a limp capsule stops rolling.
const ANGULAR_DAMPING: f64 = 2.0;
/// The most poses of one clip that are looked at.
const POSES_MAX: usize = 400;
/// As a share of the model's size: a clip that dips farther than this under the rest pose is one for the air.
const DIP_MAX: f64 = 0.15;
/// Likewise: how far a foot may be held up by the ground before that is reported.
const DIP_NOTICED: f64 = 0.01;

/// Of a joint's drive.
struct Firmness {
    /// rad/s: how fast it would swing all that hangs from it. It falls behind by its acceleration over the square.
    frequency: f64,
    /// Its caps, as what they could do to that load: rad/s², and m/s² at its centre.
    spin_up: f64,
    acceleration: f64,
}

/// Choices for [`ragdoll()`] and [`character()`], which takes only the mass.
#[derive(Clone, Copy, Debug, Default)]
pub struct RagdollOptions {
    /// kg in all. Default: that of its capsules, filled with water.
    pub mass: Option<f64>,
    /// The clip to play. Default: what the rig plays already, or else the first.
    pub clip: Option<sinew_core::ClipId>,
    /// Leaves the limits as they are where a clip goes past them.
    pub keeps_limits: bool,
    /// Adds events that shove it at 1 s and let it recover.
    pub is_shoved: bool,
}

/// A rig with a ragdoll in it.
pub struct Ragdoll {
    /// The whole rig.
    pub rig: Loaded,
    /// Whether its masses and limits are a human's.
    pub is_humanoid: bool,
    /// The joints whose limits were widened, since a clip goes past them.
    pub widened: Vec<String>,
    /// The clip that it was given to play, and whether that loops. One that ends far from its start is played once.
    pub playing: Option<(String, bool)>,
    /// The clips that it cannot follow, since they go through the ground.
    pub underground: Vec<String>,
    /// Of a character: its clips for standing, walking and running.
    pub gait: Vec<String>,
}

/// m: the longest side of the box round its model at rest. `None` if it has no model, or was compiled before.
pub fn model_size(loaded: &Loaded) -> Option<f64> {
    loaded.imported_model().map(|model| segment::size(model, &model.skin_points(1.0)))
}

/// The same rig with capsules on its bones, joined by limited joints whose muscles follow its animation.
pub fn ragdoll(loaded: &Loaded, options: &RagdollOptions) -> Result<Ragdoll, Error> {
    let imported = loaded.sources()?;
    let (Imported { model, map, .. }, mut asset) = (&*imported, imported.asset.clone());
    check_bare(loaded, &asset)?;
    let stance = Stance::jointed(model, map).ok().filter(|stance| segment::is_upright(model, stance));
    let segments = segment::segments(model, stance.as_ref(), &imported.rigging);
    if segments.is_empty() {
        return Err(loaded.error("its skeleton has no size to fit a body to; check the file, and its --unit"));
    }
    let (masses, size) = (masses(&segments, options.mass), segment::size(model, &model.skin_points(1.0)));
    let rest = vec![vec![DAffine3::IDENTITY; segments.len()]];
    let clip_moves = Vec::from_iter(model.clips.iter().map(|clip| moves(model, &segments, clip)));
    let all_moves = [rest.clone(), clip_moves.concat()].concat();
    let fit = Fit { model, segments: &segments, masses: &masses, moves: &all_moves, firmness: |_| FIRM };
    let played = options.clip.map(|id| id.index()).or(show::is_silent(&asset).then_some(0));
    let source = asset.model.get_or_insert_default();
    let playing = played.and_then(|index| model.clips.get(index)).map(|clip| {
        let ends = [clip.start, clip.end].map(|time| moves_at(model, &segments, clip, time));
        let travels = source.clips.iter().any(|own| picks(&own.name, &clip.name) && own.root_motion.is_some());
        (clip.name.clone(), show::is_cycle(ends, segments[0].origin, size, travels))
    });
    if let Some((clip, loops)) = playing.clone() {
        source.playing.splice(..source.playing.len().min(1), [Play { clip, loops, ..Play::default() }]);
    }
    let placement = source.placement;
    fit.add_bodies(&mut asset, placement);
    let widened = fit.add_joints(&mut asset, stance.as_ref(), if options.keeps_limits { &rest } else { &all_moves });
    add_sliders(&mut asset);
    if options.is_shoved {
        let is_chest = |own: &Segment| own.role.is_some_and(|role| matches!(role.1, Part::Spine | Part::Chest));
        let chest = segments.iter().rposition(is_chest).unwrap_or(segments.len().min(2) - 1);
        asset.events.extend(show::shove(fit.name(chest), masses.iter().sum(), size));
    }
    let (floor, depths) = (fit.lowest(&rest), Vec::from_iter(clip_moves.iter().map(|moves| fit.lowest(moves))));
    let is_admitted = |&(index, depth): &(usize, &f64)| {
        played == Some(index) || options.clip.is_none() && floor - depth <= DIP_MAX * size
    };
    let ground = depths.iter().enumerate().filter(is_admitted).fold(floor, |ground, own| ground.min(*own.1));
    let height = placement.position[1];
    asset.grip_if_unset();
    let underfoot = asset.ground_height.unwrap_or(rounded(ground + height, fit.places()));
    if !asset.has_level() {
        asset.ground_height = Some(underfoot);
    }
    let ground = underfoot - height;
    let underground = model.clips.iter().zip(&depths).filter(|own| ground - own.1 > DIP_NOTICED * size);
    let underground = underground.map(|own| own.0.name.clone()).collect();
    Ok(Ragdoll {
        rig: loaded.rebuilt(asset)?,
        is_humanoid: stance.is_some(),
        widened,
        playing,
        underground,
        gait: Vec::new(),
    })
}

fn check_bare(loaded: &Loaded, asset: &Asset) -> Result<(), Error> {
    match asset.bodies.iter().any(|body| body.bone.is_some()) {
        true => Err(loaded.error("it has bodies on its bones already; start from the model, or take those out")),
        false => Ok(()),
    }
}

fn add_sliders(asset: &mut Asset) {
    for name in [STRENGTH, GAIN, BLEND] {
        if asset.rigging.sliders.iter().all(|slider| slider.name != name) {
            asset.rigging.sliders.push(Slider { name: name.to_owned(), value: Some(1.0), ..Slider::default() });
        }
    }
    let (to, expression) = (GAIN.to_owned(), [STRENGTH; 3].join(" * "));
    asset.rigging.nodes.push(ControlNode::new(NodeKind::Expression { to, expression }));
}

fn masses(segments: &[Segment], total: Option<f64>) -> Vec<f64> {
    /// Capsules overlap at the joints.
    const FILL: f64 = 0.8;
    /// The lightest body, as a share of the heaviest.
    const LIGHTEST: f64 = 0.02;
    let total =
        total.unwrap_or_else(|| segments.iter().map(|segment| segment.capsule.volume() * WATER_DENSITY * FILL).sum());
    let heaviest = segments.iter().map(|segment| segment.share).fold(0.0, f64::max);
    let shares = segments.iter().map(|segment| segment.share.max(LIGHTEST * heaviest));
    let sum: f64 = shares.clone().sum();
    shares.map(|share| digits(total * share / sum, 3)).collect()
}

/// How each segment has moved from rest, at one time of a clip.
fn moves_at(model: &Model, segments: &[Segment], clip: &Clip, time: f64) -> Vec<DAffine3> {
    let rigid = |matrix| Local { scale: DVec3::ONE, ..Local::from_matrix(matrix) }.matrix();
    let pose = model.matrices(&model.locals(clip, time));
    segments
        .iter()
        .map(|segment| rigid(pose[segment.bone]) * rigid(model.rest_matrix(segment.bone)).inverse())
        .collect()
}

/// The same for poses throughout the clip.
fn moves(model: &Model, segments: &[Segment], clip: &Clip) -> Vec<Vec<DAffine3>> {
    let times = clip.sample_times();
    times.iter().step_by(times.len().div_ceil(POSES_MAX)).map(|&time| moves_at(model, segments, clip, time)).collect()
}

fn on_slider(name: &str) -> Amount {
    Amount { share: 1.0, slider: Some(name.to_owned()) }
}

struct Fit<'a> {
    model: &'a Model,
    segments: &'a [Segment],
    masses: &'a [f64],
    moves: &'a [Vec<DAffine3>],
    firmness: fn(&Segment) -> Firmness,
}

impl Fit<'_> {
    fn name(&self, segment: usize) -> String {
        let name = &self.model.bones[self.segments[segment].bone].name;
        if [ANCHOR, sinew_asset::WORLD].contains(&name.as_str()) { format!("{name} bone") } else { name.clone() }
    }

    /// The decimal places that lengths need.
    fn places(&self) -> i32 {
        let thinnest = self.segments.iter().map(|segment| segment.capsule.radius).fold(f64::MAX, f64::min);
        if thinnest < 0.005 { 6 } else { 4 }
    }

    fn point(&self, point: DVec3) -> [f64; 3] {
        point.to_array().map(|part| rounded(part, self.places()))
    }

    fn capsule(&self, segment: usize, pose: &[DAffine3]) -> Capsule {
        self.segments[segment].capsule.moved(pose[segment])
    }

    /// The height for the ground, since a foot that a clip takes through the ground could not follow it.
    fn lowest(&self, moves: &[Vec<DAffine3>]) -> f64 {
        let lowest =
            |pose: &Vec<DAffine3>| (0..pose.len()).map(|k| self.capsule(k, pose).bottom()).fold(f64::MAX, f64::min);
        moves.iter().map(lowest).fold(f64::MAX, f64::min)
    }

    /// The earlier bodies that the animation itself takes this one through.
    fn passed(&self, own: usize) -> Vec<String> {
        let meets =
            |&other: &usize| self.moves.iter().any(|pose| self.capsule(own, pose).touches(&self.capsule(other, pose)));
        (0..own).filter(meets).map(|other| self.name(other)).collect()
    }

    fn add_bodies(&self, asset: &mut Asset, model: Placement) {
        let body = |index: usize| {
            let position = model.transform().apply(self.segments[index].origin.to_array());
            let (placement, bone) =
                (Placement { position: self.point(position.into()), ..model }, self.segments[index].bone);
            Body {
                name: self.name(index),
                placement,
                bone: Some(self.model.bones[bone].name.clone()),
                ..Body::default()
            }
        };
        asset.bodies.push(Body { name: ANCHOR.to_owned(), kinematic: true, ..body(0) });
        for (index, Segment { capsule, origin, .. }) in self.segments.iter().enumerate() {
            let [from, to] = capsule.ends.map(|end| self.point(end - *origin));
            let radius = rounded(capsule.radius, self.places());
            let shapes = vec![Shape::new(Geometry::CapsuleBetween { radius, from, to })];
            let (mass, blend, passes_through) = (self.masses[index], on_slider(BLEND), self.passed(index));
            asset.bodies.push(Body {
                mass,
                shapes,
                blend,
                passes_through,
                angular_damping: ANGULAR_DAMPING,
                ..body(index)
            });
        }
    }

    /// The linear and the angular drive for all that hangs from a segment's origin, were it stretched out straight.
    fn drives(&self, top: usize) -> [Drive; 2] {
        let (mut mass, mut moment, mut inertia) = (0.0, 0.0, 0.0);
        for (index, segment) in self.segments.iter().enumerate() {
            let line = || std::iter::successors(Some(index), |&own| self.segments[own].parent);
            if line().any(|own| own == top) {
                let steps = line().zip(line().skip(1)).take_while(|step| step.0 != top);
                let path: f64 =
                    steps.map(|(own, above)| self.segments[own].origin.distance(self.segments[above].origin)).sum();
                let arm = path + segment.capsule.center().distance(segment.origin);
                mass += self.masses[index];
                moment += self.masses[index] * arm;
                inertia += self.masses[index] * (arm * arm + segment.capsule.gyration());
            }
        }
        let Firmness { frequency, spin_up, acceleration } = (self.firmness)(&self.segments[top]);
        let drive = |load: f64, cap: f64| Drive {
            spring: digits(load * frequency * frequency, 3),
            damper: digits(2.0 * load * frequency, 3),
            max_force: Some(digits(cap, 3)),
            ..Drive::default()
        };
        [drive(mass, mass * acceleration), drive(inertia, inertia * spin_up + moment * acceleration)]
    }

    /// Gives the names of those that it widened to admit `poses`.
    fn add_joints(&self, asset: &mut Asset, stance: Option<&Stance>, poses: &[Vec<DAffine3>]) -> Vec<String> {
        let (rest, mut widened) = (self.model.rest_matrices(), Vec::new());
        for (index, segment) in self.segments.iter().enumerate() {
            let mut joint = Joint::new(Preset::Configurable, Frames::Anchored(Anchor::on(sinew_core::Side::B)));
            let [linear, angular] = self.drives(index);
            (joint.muscle, *joint.drive_mut(DriveAxis::Slerp)) = (Some(on_slider(GAIN)), angular);
            let Some(parent) = segment.parent else {
                (joint.name, joint.body_a, joint.body_b) =
                    (ANCHOR.to_owned(), Some(ANCHOR.to_owned()), Some(self.name(index)));
                [DriveAxis::X, DriveAxis::Y, DriveAxis::Z].into_iter().for_each(|axis| *joint.drive_mut(axis) = linear);
                asset.joints.push(joint);
                continue;
            };
            let mut range = limits::Range::new(&self.segments[parent], segment, stance, &rest);
            let turns = poses.iter().map(|pose| [parent, index].map(|k| DQuat::from_mat3(&pose[k].matrix3)));
            widened.extend(range.admit(turns).then(|| self.name(index)));
            let [a, b] = range.sides().map(|side| {
                let (own, turn) = ([parent, index][side], range.frames[side].to_array().map(|part| rounded(part, 5)));
                let position = self.point(segment.origin - self.segments[own].origin);
                (Some(self.name(own)), Placement { position, rotation: Rotation::Xyzw(turn) })
            });
            (joint.name, joint.preset, joint.body_a, joint.body_b) = (self.name(index), Preset::Character, a.0, b.0);
            (joint.frames, (joint.twist_limit, joint.swing_limit)) =
                (Frames::Explicit { a: a.1, b: b.1 }, range.limits());
            asset.joints.push(joint);
        }
        widened
    }
}
