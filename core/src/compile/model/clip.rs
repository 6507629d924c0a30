//! Checks a clip, and lists its tracks in order.

use super::keys::{Source, write_keys};
use super::{RANGE, SHARE};
use crate::compile::error::{CompileError, Problem};
use crate::compile::writer::Writer;
use crate::num::{Fx, product};
use crate::rig::def::{Channel, ClipDef, Interpolation, ModelDef, Parameter, RootMotionDef, Tolerance, TrackDef};
use crate::rig::model::records::{ClipRecord, Matrix, Port, TrackRecord, TravelRecord};
use crate::rig::records::NONE;
use crate::rig::{ClipId, Place};

const TIME: [Fx; 2] = [Fx::ZERO, ModelDef::RANGE];

pub fn write_clip(model: &ModelDef, id: ClipId, def: &ClipDef, heap: &mut Writer) -> Result<ClipRecord, CompileError> {
    let (place, before) = (Place::Clip(id), heap.len());
    let last_key = def.tracks.iter().filter_map(|track| track.times.last().copied()).max().unwrap_or(Fx::ZERO);
    place.checked(|clamp| {
        clamp.fx("start", def.start, RANGE);
        def.duration.map(|duration| clamp.fx("duration", duration, TIME));
        clamp.fx("tolerance.translation", def.tolerance.translation, TIME);
        clamp.fx("tolerance.rotation", def.tolerance.rotation, SHARE);
        clamp.fx("tolerance.scale", def.tolerance.scale, TIME);
        Ok(clamp.fx("tolerance.morph", def.tolerance.morph, TIME))
    })?;
    let tracks = heap.table(def.tracks, |heap, index, track| {
        let place = Place::Track(id, index);
        let (port, tolerance) =
            port_and_tolerance(model, track.channel, def.tolerance).ok_or(place.error("channel", Problem::Missing))?;
        check_keys(place, track)?;
        Ok(write_keys(&Source::new(port, track), tolerance, heap))
    })?;
    let sorted: &mut [TrackRecord] = heap.items(tracks);
    sorted.sort_unstable_by_key(|track| track.port);
    if let Some(pair) = sorted.windows(2).find(|pair| pair[0].port == pair[1].port) {
        let second = def.tracks.iter().rposition(|track| port(model, track.channel) == Some(pair[0].port)).unwrap_or(0);
        return Err(Place::Track(id, second as u32).error("channel", Problem::Repeated));
    }
    let travel = def.root_motion.map(|def| travel(model, place, def)).transpose()?;
    Ok(ClipRecord {
        start: def.start.into(),
        duration: def.duration.unwrap_or(last_key).into(),
        tracks,
        travel: travel.map_or(NONE, |travel| heap.push(travel)),
        words: (heap.len() - before + size_of::<ClipRecord>() / 4) as u32,
    })
}

pub fn port(model: &ModelDef, channel: Channel) -> Option<Port> {
    port_and_tolerance(model, channel, Tolerance::NONE).map(|(port, _)| port)
}

fn port_and_tolerance(model: &ModelDef, channel: Channel, tolerance: Tolerance) -> Option<(Port, Fx)> {
    let bone = |kind, bone: crate::BoneId| model.bones.get(bone.index()).map(|_| Port::new(kind, bone.0));
    let scalar = |parameter| model.scalar(parameter).map(|index| Port::new(Port::SCALAR, index));
    Some(match channel {
        Channel::Translation(id) => (bone(Port::TRANSLATION, id)?, tolerance.translation),
        Channel::Rotation(id) => (bone(Port::ROTATION, id)?, tolerance.rotation),
        Channel::Scale(id) => (bone(Port::SCALE, id)?, tolerance.scale),
        Channel::Morph(id) => (scalar(Parameter::Morph(id))?, tolerance.morph),
        Channel::Slider(id) => {
            let [low, high] = model.sliders.get(id.index())?.range;
            (scalar(Parameter::Slider(id))?, product(tolerance.morph, high.saturating_sub(low)))
        }
        // Three coordinates share the distance or the angle.
        Channel::Control(id, coordinate) => {
            let each = if (coordinate as u32) < 3 { tolerance.translation / 2 } else { tolerance.rotation / 3 };
            (scalar(Parameter::Control(id, coordinate))?, each)
        }
    })
}

fn check_keys(place: Place, track: &TrackDef) -> Result<(), CompileError> {
    let (components, is_cubic) = (track.channel.components(), track.interpolation == Interpolation::Cubic);
    let per_key = components * if is_cubic { 3 } else { 1 };
    place.checked(|clamp| {
        clamp.count("times", track.times.len(), [1, 1 << 29]);
        track.times.iter().for_each(|&time| _ = clamp.fx("times", time, TIME));
        track.values.iter().for_each(|&value| _ = clamp.fx("values", value, RANGE));
        Ok(())
    })?;
    place.length("values", track.values.len(), track.times.len().saturating_mul(per_key))?;
    if !track.times.is_sorted() {
        return Err(place.error("times", Problem::OutOfOrder));
    }
    let is_zero = |key: &[Fx]| key.iter().skip(if is_cubic { 4 } else { 0 }).take(4).all(|&x| x == 0);
    if components == 4 && track.values.chunks(per_key).any(is_zero) {
        return Err(place.error("values", Problem::Zero));
    }
    Ok(())
}

fn travel(model: &ModelDef, place: Place, def: RootMotionDef) -> Result<TravelRecord, CompileError> {
    let bone = place.within("root_motion.bone", model.bones, def.bone.0)?;
    Ok(TravelRecord {
        bone,
        vertical: def.vertical.into(),
        turn: def.turn.into(),
        parent: Matrix::new(model.at_rest(model.parent(bone))),
    })
}
