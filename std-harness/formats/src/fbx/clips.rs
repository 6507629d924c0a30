//! Takes. Their curves are splines of Euler angles about pivots, so they become linear keys that follow them.

use glam::DVec4;
use sinew_model::{Channel, Clip, Model, Track};
use ufbx::ExtrapolationMode;

use super::{Read, allocator, explain, quaternion, vector};
use crate::budget::Budget;

/// How far keys may be from their curves: in rad, as a share of the model's size, and in a scale or a weight.
const TURN_ERROR: f64 = 1.5e-4;
const PLACE_ERROR: f64 = 5e-5;
const RATIO_ERROR: f64 = 1e-4;
/// The most samples between two keys, and the most times that the span between two samples is halved.
const SEGMENTS_MAX: usize = 4096;
const HALVINGS: u32 = 6;
/// Hz: curves are first sampled at least this often, and at every frame of the file.
const BAKE_RATE_MIN: f64 = 120.0;
/// Hz, for a file that states no usable frame rate.
const FRAME_RATE: f64 = 30.0;
/// What a key takes of the budget, since it is found by several evaluations.
const KEY_COST: usize = 8;
/// The bits of ufbx's `TransformFlags` that ask for one part of a transform. Its Rust type does not give them out.
const ONLY: u32 = 0x4;
const TRANSLATION: u32 = 0x10;
const ROTATION: u32 = 0x20;
const SCALE: u32 = 0x40;

/// `model` is in the file's own unit, and has this `size`.
pub(super) fn clip(
    scene: &ufbx::Scene,
    take: &ufbx::AnimStack,
    (model, size): (&Model, f64),
    memory: usize,
    budget: &Budget,
) -> Read<Clip> {
    let name = take.element.name.to_string();
    let rate = Some(scene.settings.frames_per_second).filter(|rate| (1.0..=1e3).contains(rate)).unwrap_or(FRAME_RATE);
    let options = ufbx::BakeOpts {
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        resample_rate: rate * (BAKE_RATE_MIN / rate).ceil(),
        max_keyframe_segments: SEGMENTS_MAX,
        key_reduction_enabled: true,
        ..ufbx::BakeOpts::default()
    };
    let baked =
        ufbx::bake_anim(scene, &take.anim, options).map_err(|error| format!("take {name:?}: {}", explain(&error)))?;
    let (start, end) = if take.time_end > take.time_begin {
        (take.time_begin, take.time_end)
    } else if baked.key_time_max >= baked.key_time_min && baked.nodes.len() + baked.elements.len() > 0 {
        (baked.key_time_min, baked.key_time_max)
    } else {
        (0.0, 0.0)
    };
    // A curve that cycles moves where it has no keys, so each half frame is a place to look.
    let steps = if has_cycles(take) { ((end - start) * rate * 2.0) as usize } else { 0 };
    let mut take_keys = TakeKeys { clip: Clip { name, start, end, tracks: Vec::new() }, steps, rate, budget };
    for keys in &baked.nodes {
        let (Some(bone), Some(node)) =
            ((keys.typed_id as usize).checked_sub(1), scene.nodes.get(keys.typed_id as usize))
        else {
            continue;
        };
        let at = |time, part: u32| ufbx::evaluate_transform_flags(&take.anim, node, time, ONLY | part);
        let length = size / model.bones[bone].parent.map_or(1.0, |parent| model.rest_scale(parent));
        let triples =
            |keys: &[ufbx::BakedVec3]| Vec::from_iter(keys.iter().map(|key| (key.time, vector(key.value).extend(0.0))));
        take_keys.add(
            Channel::Translation(bone),
            triples(&keys.translation_keys),
            keys.constant_translation,
            PLACE_ERROR * length,
            &|time| vector(at(time, TRANSLATION).translation).extend(0.0),
        )?;
        take_keys.add(
            Channel::Rotation(bone),
            keys.rotation_keys.iter().map(|key| (key.time, quaternion(key.value).into())).collect(),
            keys.constant_rotation,
            TURN_ERROR,
            &|time| quaternion(at(time, ROTATION).rotation).into(),
        )?;
        let tolerance = RATIO_ERROR * model.bones[bone].rest.scale.abs().max_element().max(1e-3);
        take_keys.add(Channel::Scale(bone), triples(&keys.scale_keys), keys.constant_scale, tolerance, &|time| {
            vector(at(time, SCALE).scale).extend(0.0)
        })?;
    }
    for keys in &baked.elements {
        let element = scene.elements.get(keys.element_id as usize);
        let Some(element) = element.filter(|element| element.type_ == ufbx::ElementType::BlendChannel) else {
            continue;
        };
        let morph = element.typed_id as usize;
        for property in keys.props.iter().filter(|property| property.name == "DeformPercent") {
            let keys = property.keys.iter().map(|key| (key.time, DVec4::X * (key.value.x / 100.0))).collect();
            take_keys.add(Channel::Weight(morph), keys, property.constant_value, RATIO_ERROR, &|time| {
                DVec4::X * ufbx::evaluate_blend_weight(&take.anim, &scene.blend_channels[morph], time)
            })?;
        }
    }
    Ok(take_keys.clip)
}

/// A clip that is being filled.
struct TakeKeys<'a> {
    clip: Clip,
    /// The half frames at which a moving curve is looked at besides its keys.
    steps: usize,
    /// Hz.
    rate: f64,
    budget: &'a Budget,
}

impl TakeKeys<'_> {
    fn spend(&self, cost: usize) -> Read<()> {
        self.budget.spend(cost).map_err(|problem| format!("take {:?}: {problem}", self.clip.name))
    }

    /// Adds a track within `tolerance` of `exact`. It has the `keys` that ufbx has baked if those are near enough.
    fn add(
        &mut self,
        channel: Channel,
        keys: Vec<(f64, DVec4)>,
        is_still: bool,
        tolerance: f64,
        exact: &dyn Fn(f64) -> DVec4,
    ) -> Read<()> {
        let Clip { start, end, .. } = self.clip;
        let (steps, baked) = (if is_still { 0 } else { self.steps }, Track::linear(channel, keys));
        self.spend(steps.saturating_mul(KEY_COST))?;
        let cropped = (steps == 0 && !baked.times.is_empty()).then(|| crop(&baked, start, end));
        let track = if let Some(track) = cropped.filter(|track| track.follows(tolerance, exact)) {
            self.spend(track.times.len())?;
            track
        } else {
            let half_frames = (0..steps).map(|step| start + step as f64 / self.rate / 2.0);
            let times = self.clip.times_within(baked.times.into_iter().chain(half_frames));
            let track = Track::following(channel, &times, HALVINGS, tolerance, exact);
            self.spend(track.times.len().saturating_sub(steps).saturating_mul(KEY_COST))?;
            track
        };
        self.clip.tracks.push(track);
        Ok(())
    }
}

/// Takes may share one timeline, and then each holds the keys of the others too.
fn crop(track: &Track, start: f64, end: f64) -> Track {
    /// A key nearer than this to an end of the take, in seconds, is at that end.
    const NEAR: f64 = 1e-6;
    let inside = track.times.iter().zip(&track.values).filter(|(time, _)| (start + NEAR..end - NEAR).contains(*time));
    let [first, last] = [start, end].map(|time| (time, track.sample(time)));
    Track::linear(track.channel, [first].into_iter().chain(inside.map(|(&time, &value)| (time, value))).chain([last]))
}

fn has_cycles(take: &ufbx::AnimStack) -> bool {
    let values = take.layers.iter().flat_map(|layer| &layer.anim_values);
    let mut curves = values.flat_map(|value| value.curves.iter().flatten());
    curves
        .any(|curve| [curve.pre_extrapolation.mode, curve.post_extrapolation.mode] != [ExtrapolationMode::Constant; 2])
}
