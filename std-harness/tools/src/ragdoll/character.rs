//! Makes a character of a humanoid: a ragdoll, and all that takes it through a level.

use glam::{DAffine3, DQuat, DVec3};
use sinew_asset::rigging::character::{Character, Feet, Gait, Grip, Limb, Mover, Recovery, Stride};
use sinew_asset::rigging::{ControlNode, NodeKind, Slider};
use sinew_asset::tidy::{digits, rounded};
use sinew_asset::{Asset, ClipSettings, Direction, Geometry, Inertia, ModelFile, RootMotion, Shape};
use sinew_formats::{Imported, Loaded, MOVES};
use sinew_model::humanoid::{Part, Role, Side, Stance};
use sinew_model::{Error, Model};

use super::segment::{self, Segment};
use super::{ANCHOR, FIRM, Firmness, Fit, Ragdoll, RagdollOptions, STRENGTH, masses, moves, on_slider, strides};

/// The layers of every character's limbs, and of the capsule by which it bars another's way.
const LIMBS: u32 = 1 << 30;
const BARS: u32 = 1 << 31;
/// The slider that the hips and the legs are on, so that a stagger slackens only the rest.
const SUPPORT: &str = "support";
/// rad/s. A limb that turned faster would make its island take more substeps.
const SPIN_MAX: f64 = 30.0;
/// As a share of a leg's length. The ground would spin a thinner limb past any range as it falls.
const GYRATION_MIN: f64 = 0.07;
/// m: the leg for which the engine has its defaults.
const LEG: f64 = 0.85;
/// m: the lowest that a step's height is made, unless the figure is tiny. Stairs have steps of up to 0.2 m.
const STEP: f64 = 0.25;

/// Firm enough for a run, and no firmer, so that an arm that brushes a crate does not hurl it.
fn firmness(segment: &Segment) -> Firmness {
    match () {
        () if segment.parent.is_none() => Firmness { frequency: 400.0, spin_up: 100.0, acceleration: 150.0 },
        // A sprinter's foot stops within a tick.
        () if is_leg(segment) => Firmness { frequency: 400.0, spin_up: 5000.0, acceleration: 5000.0 },
        () => Firmness { spin_up: 200.0, acceleration: 100.0, ..FIRM },
    }
}

fn is_leg(segment: &Segment) -> bool {
    segment.role.is_some_and(|role| matches!(role.1, Part::UpperLeg | Part::LowerLeg | Part::Foot | Part::Toes))
}

fn is_arm(segment: &Segment) -> bool {
    segment.role.is_some_and(|role| matches!(role.1, Part::UpperArm | Part::LowerArm | Part::Hand))
}

/// Whether the file has stored its legs in a pose, such as a frame of a run, in which its soles cannot be found.
fn is_posed(model: &Model, stance: &Stance) -> bool {
    let (rest, bound) = (model.rest_matrices(), model.bind_matrices());
    let mut legs = Side::BOTH
        .into_iter()
        .flat_map(|side| [Part::UpperLeg, Part::LowerLeg, Part::Foot].map(|part| Role(side, part)));
    legs.any(|role| stance.frame(role, &rest).angle_between(stance.frame(role, &bound)) > 0.05)
}

/// The same rig as a character that is ready to play. It has the model's own idle, walk and run, or else the bundled ones.
pub fn character(loaded: &Loaded, options: &RagdollOptions) -> Result<Ragdoll, Error> {
    let imported = loaded.sources()?;
    super::check_bare(loaded, &imported.asset)?;
    if imported.map.is_disjointed(&imported.model) && imported.asset.model.as_ref().is_some_and(|own| !own.joins_limbs)
    {
        let mut asset = imported.asset.clone();
        asset.model.get_or_insert_default().joins_limbs = true;
        return character(&loaded.rebuilt(asset)?, options);
    }
    let fix = "a character is made of a humanoid, so name its parts with --set humanoid.bones.PART=BONE";
    let stance = Stance::jointed(&imported.model, &imported.map)
        .map_err(|problem| loaded.error(format!("its skeleton {problem}; {fix}")))?;
    if !segment::is_upright(&imported.model, &stance) {
        return Err(loaded.error("it does not stand upright at rest; give its up axis with --up"));
    }
    let (own_clips, mut asset) = (imported.model.clips.len(), imported.asset.clone());
    let source = asset.model.get_or_insert_default();
    source.playing.clear();
    source.bind_pose |= is_posed(&imported.model, &stance);
    source.clip_files.push(ModelFile { retargets: Some(true), ..ModelFile::new(MOVES) });
    let loaded = loaded.rebuilt(asset)?;
    let imported = loaded.sources()?;
    let (Imported { model, .. }, mut asset) = (&*imported, imported.asset.clone());

    let gait = gait(model, &stance, own_clips, &mut asset);
    let [front, back] = ["basic_get_up_front", "basic_get_up_back"].map(str::to_owned);
    let names = Vec::from_iter(
        [&gait.idle, &front, &back].into_iter().chain(&gait.air).chain(gait.strides.iter().map(|own| &own.clip)),
    );
    let segments = segment::segments(model, Some(&stance), &imported.rigging);
    let played =
        model.clips.iter().filter(|clip| names.contains(&&clip.name)).flat_map(|clip| moves(model, &segments, clip));
    let rest = vec![vec![DAffine3::IDENTITY; segments.len()]];
    let (masses, all_moves) = (
        masses(&segments, options.mass),
        Vec::from_iter(rest.iter().cloned().chain(played).chain(on_slopes(&segments, &stance))),
    );
    let fit = Fit { model, segments: &segments, masses: &masses, moves: &all_moves, firmness };
    let figure = Figure::new(&fit, &stance, fit.lowest(&rest));
    // Its soles go where its model's origin was, so that it stands on the pose that it is spawned at.
    let placement = &mut asset.model.get_or_insert_default().placement;
    placement.position[1] = rounded(placement.position[1] - figure.origin.y, fit.places());
    let (placement, first_body, first_joint) = (*placement, asset.bodies.len(), asset.joints.len());
    fit.add_bodies(&mut asset, placement);
    let widened = fit.add_joints(&mut asset, Some(&stance), &all_moves);
    super::add_sliders(&mut asset);

    let limbs = asset.bodies[first_body..].iter().filter(|body| !body.kinematic).zip(&segments);
    let legs = Vec::from_iter(limbs.filter(|(_, segment)| is_leg(segment)).map(|(body, _)| body.name.clone()));
    for (body, segment) in asset.bodies[first_body..].iter_mut().filter(|body| !body.kinematic).zip(&segments) {
        // As it gets up, a leg would crush a hand that it lies on. In a run, one leg would kick the other.
        if is_arm(segment) || is_leg(segment) {
            body.passes_through.retain(|name| !legs.contains(name));
            body.passes_through.extend(legs.iter().filter(|&name| *name != body.name).cloned());
        }
        let least = GYRATION_MIN * stance.leg_length;
        if segment.capsule.radius < least {
            body.center_of_mass = Some(fit.point(segment.capsule.center() - segment.origin));
            body.inertia = Inertia::Principal {
                moments: [digits(body.mass * segment.capsule.gyration().max(least * least), 3); 3],
                axes: Default::default(),
            };
        }
        body.shapes.iter_mut().for_each(|shape| shape.layers = LIMBS);
        body.max_angular_speed = Some(SPIN_MAX);
    }
    asset.bodies.iter_mut().filter(|body| body.name == ANCHOR).for_each(|body| body.shapes.push(figure.bar()));
    for (joint, segment) in asset.joints[first_joint..].iter_mut().zip(&segments) {
        if segment.parent.is_none() || is_leg(segment) {
            joint.muscle = Some(on_slider(SUPPORT));
        }
    }
    let ranges = [("move_x", -20.0), ("move_z", -20.0), ("speed", 0.0)].map(|(name, least)| (name, [least, 20.0]));
    for (name, range) in
        ranges.into_iter().chain(["airborne", "fallen", "holding", SUPPORT].map(|name| (name, [0.0, 1.0])))
    {
        if asset.rigging.sliders.iter().all(|slider| slider.name != name) {
            asset.rigging.sliders.push(Slider { name: name.to_owned(), range, value: None });
        }
    }
    let expression = format!("smoothstep(0, 0.3, {STRENGTH}) * smoothstep(0, 0.3, {STRENGTH})");
    asset.rigging.nodes.push(ControlNode::new(NodeKind::Expression { to: SUPPORT.to_owned(), expression }));
    let playing =
        Vec::from_iter([gait.idle.clone()].into_iter().chain(gait.strides.iter().map(|own| own.clip.clone())));
    asset.rigging.character = Some(figure.character(gait, [front, back]));
    asset.grip_if_unset();
    if !asset.has_level() {
        asset.ground_height.get_or_insert(rounded(figure.origin.y + placement.position[1], fit.places()));
    }
    Ok(Ragdoll {
        rig: loaded.rebuilt(asset)?,
        is_humanoid: true,
        widened,
        playing: None,
        underground: Vec::new(),
        gait: playing,
    })
}

/// Poses in which the feet stand on the steepest ground, so that the ankles' limits admit that.
fn on_slopes(segments: &[Segment], stance: &Stance) -> [Vec<DAffine3>; 4] {
    [(DVec3::X, -1.2), (DVec3::X, 1.0), (DVec3::Z, -0.8), (DVec3::Z, 0.8)].map(|(axis, angle)| {
        let (sine, cosine) = libm::sincos(angle / 2.0);
        let turn = DAffine3::from_quat(DQuat::from_vec4((stance.facing * axis * sine).extend(cosine)));
        let moved = |own: &Segment| match own.role {
            Some(Role(_, Part::Foot)) => {
                DAffine3::from_translation(own.origin) * turn * DAffine3::from_translation(-own.origin)
            }
            _ => DAffine3::IDENTITY,
        };
        segments.iter().map(moved).collect()
    })
}

/// The first `own_clips` are the model's. Those that travel get their root motion taken out, and all are put on the capsule.
fn gait(model: &Model, stance: &Stance, own_clips: usize, asset: &mut Asset) -> Gait {
    let (own, bundled) = model.clips.split_at(own_clips);
    let mut pick = |word: &str, speeds: std::ops::Range<f64>| {
        let candidates = strides::named(own, word).into_iter().chain(strides::named(bundled, word));
        let mut measured = candidates.filter_map(|clip| Some((clip, strides::measure(model, stance, clip)?)));
        let (clip, cycle) = measured.find(|(_, cycle)| speeds.contains(&cycle.speed))?;
        if cycle.carrier.is_some() || cycle.offset != DVec3::ZERO {
            let all = &mut asset.model.get_or_insert_default().clips;
            let place = all.iter().position(|settings| settings.name == clip.name).unwrap_or_else(|| {
                all.push(ClipSettings { name: clip.name.clone(), ..ClipSettings::default() });
                all.len() - 1
            });
            let (settings, name) = (&mut all[place], |bone: usize| model.bones[bone].name.clone());
            let root_motion = cycle.carrier.map(|bone| RootMotion { bone: name(bone), ..RootMotion::default() });
            settings.root_motion = settings.root_motion.take().or(root_motion);
            settings.shift = (DVec3::from(settings.shift) - cycle.offset).to_array().map(|part| rounded(part, 4));
        }
        Some(Stride { clip: clip.name.clone(), speed: digits(cycle.speed, 3), phase: rounded(cycle.phase, 3) })
    };
    let slow = 0.3 * stance.leg_length;
    let (idle, walk) = (pick("idle", -slow..slow), pick("walk", slow..100.0));
    let run = pick("run", walk.as_ref().map_or(slow, |walk| 1.2 * walk.speed)..100.0);
    let idle = idle.map_or("basic_idle".to_owned(), |idle| idle.clip);
    Gait { idle, strides: walk.into_iter().chain(run).collect(), air: Some("basic_air".to_owned()), speed: None }
}

/// Its measures at rest, in model space.
struct Figure<'a> {
    fit: &'a Fit<'a>,
    stance: &'a Stance,
    rest: Vec<DAffine3>,
    origin: DVec3,
    forward: DVec3,
    /// m: how far its sole reaches ahead of its ankle.
    ball: f64,
    height: f64,
    radius: f64,
    step: f64,
}

impl<'a> Figure<'a> {
    /// `lowest` is that of its capsules, for a model with no skin.
    fn new(fit: &'a Fit<'a>, stance: &'a Stance, lowest: f64) -> Self {
        let (rest, leg) = (fit.model.rest_matrices(), stance.leg_length);
        let ankles = stance
            .position(Role(Side::Left, Part::Foot), &rest)
            .midpoint(stance.position(Role(Side::Right, Part::Foot), &rest));
        // What hangs lower than a sole could, such as a sword or a stand, is no part of a foot.
        let skin = fit.model.skin_points(1.0).into_iter().flatten();
        let feet = Vec::from_iter(skin.filter(|point| (ankles.y - 0.3 * leg..ankles.y).contains(&point.y)));
        let forward = stance.facing * DVec3::Z;
        let toe = feet.iter().map(|point| (*point - ankles).dot(forward)).fold(0.0, f64::max);
        // The ball of the foot, for the toes may bend.
        let ball = (0.6 * toe).clamp(0.16 * leg, 0.4 * leg);
        let floor = feet.iter().map(|point| point.y).reduce(f64::min).unwrap_or(lowest);
        let top = fit
            .segments
            .iter()
            .map(|own| own.capsule.ends[0].y.max(own.capsule.ends[1].y) + own.capsule.radius)
            .fold(floor, f64::max);
        let (height, trunk) = (top - floor, fit.segments.iter().filter(|own| !is_leg(own) && !is_arm(own)));
        let radius = trunk.map(|own| 1.2 * own.capsule.radius).fold(height / 6.0, f64::max).min(0.3 * height);
        let step = (0.4 * leg).max(STEP.min(0.7 * leg)).min(0.39 * height);
        let origin = stance.position(Role::HIPS, &rest).with_y(floor);
        Self { fit, stance, rest, origin, forward, ball, height, radius, step }
    }

    fn length(&self, length: f64) -> Option<f64> {
        Some(digits(length, 3))
    }

    /// In the anchor's space. It collides with nothing, so only another's capsule feels it.
    fn bar(&self) -> Shape {
        let end = |height: f64| self.fit.point(self.origin + DVec3::Y * height - self.fit.segments[0].origin);
        let radius = digits(0.8 * self.radius, 3);
        let geometry =
            Geometry::CapsuleBetween { radius, from: end(self.step + radius), to: end(self.height - radius) };
        Shape { layers: BARS, collides_with: 0, ..Shape::new(geometry) }
    }

    fn limbs(&self, parts: [Part; 3]) -> Vec<Limb> {
        let limb = |side: Side| {
            let (roles, model) = (parts.map(|part| Role(side, part)), self.fit.model);
            let bones = roles.map(|role| self.stance.map.get(role).unwrap_or_default());
            let hinge =
                self.rest[bones[1]].matrix3.inverse() * (self.stance.frame(roles[1], &self.rest) * roles[1].hinge());
            let hinge = hinge.normalize().to_array().map(|part| rounded(part, 4));
            Limb { bones: bones.map(|bone| model.bones[bone].name.clone()).into(), hinge: Some(Direction(hinge)) }
        };
        Side::BOTH.map(limb).into()
    }

    fn bodies(&self, is_picked: fn(&Segment) -> bool) -> Vec<String> {
        (0..self.fit.segments.len())
            .filter(|&index| is_picked(&self.fit.segments[index]))
            .map(|index| self.fit.name(index))
            .collect()
    }

    fn character(&self, gait: Gait, [front, back]: [String; 2]) -> Character {
        let (name, leg, mass) =
            (|name: &str| Some(name.to_owned()), self.stance.leg_length, self.fit.masses.iter().sum::<f64>());
        // Like motions of unlike sizes have speeds that go as the root of the size.
        let speed = |usual: f64| Some(digits(usual * (leg / LEG).sqrt(), 3));
        let shoulders = self.stance.position(Role(Side::Left, Part::UpperArm), &self.rest).y - self.origin.y;
        let mover = Mover {
            move_x: name("move_x"),
            move_z: name("move_z"),
            jump: name("jump"),
            radius: self.length(self.radius),
            height: self.length(self.height),
            step_height: self.length(self.step),
            jump_speed: speed(4.5),
            mass: Some(digits(mass, 3)),
            push_force: Some(digits(8.0 * mass, 2)),
            speed: name("speed"),
            airborne: name("airborne"),
            ..Mover::default()
        };
        let recovery = Recovery {
            strength: STRENGTH.to_owned(),
            front,
            back,
            drop_speed: speed(2.0),
            max_landing_speed: speed(10.0),
            fall: name("fall"),
            fallen: name("fallen"),
            legs: self.bodies(is_leg),
        };
        let grip = Grip {
            grab: "grab".to_owned(),
            throw: name("throw"),
            hold: self.fit.point(self.origin + DVec3::Y * 0.8 * shoulders + self.forward * 0.75 * self.radius),
            reach: self.length(0.35 * self.height),
            max_mass: Some(digits(0.6 * mass, 2)),
            throw_speed: speed(8.0),
            arms: self.limbs([Part::UpperArm, Part::LowerArm, Part::Hand]),
            bodies: self.bodies(is_arm),
            holding: name("holding"),
        };
        let sole = Some([0.06 * leg, self.ball].map(|length| digits(length, 2)));
        Character {
            origin: self.fit.point(self.origin),
            forward: Some(Direction(self.forward.to_array().map(|part| rounded(part, 4)))),
            leg_length: self.length(leg),
            hips: self.stance.map.get(Role::HIPS).map(|bone| self.fit.model.bones[bone].name.clone()),
            layers: !LIMBS,
            mover: Some(mover),
            gait: Some(gait),
            feet: Some(Feet { legs: self.limbs([Part::UpperLeg, Part::LowerLeg, Part::Foot]), sole }),
            recovery: Some(recovery),
            grip: Some(grip),
        }
    }
}
