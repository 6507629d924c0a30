//! Animations.

use std::ops::Range;

use glam::DVec4;
use indexmap::IndexMap;
use sinew_model::{Channel, Clip, Interpolation, Notes, Track};

use super::accessor::Data;
use super::schema::{self, Animation};
use super::{Read, Within, item, nodes};

/// `morphs` holds the range of each node's morphs.
pub(super) fn clip(data: &Data<'_>, animation: &Animation, morphs: &[Range<usize>], notes: &mut Notes) -> Read<Clip> {
    let mut by_channel = IndexMap::new();
    for (index, channel) in animation.channels.iter().enumerate() {
        let tracks = tracks(data, animation, channel, morphs, notes).within(|| format!("channels[{index}]"))?;
        by_channel.extend(tracks.into_iter().map(|track| (track.channel, track)));
    }
    let tracks: Vec<Track> = by_channel.into_values().collect();
    let times = || tracks.iter().flat_map(|track| &track.times).copied();
    // An exported take says where it lies on its timeline.
    let [start, end] = ["start", "end"].map(|key| animation.extras["sinew"][key].as_f64().unwrap_or(0.0));
    let start = times().fold(start, f64::min);
    let end = times().fold(end.max(start), f64::max);
    Ok(Clip { name: animation.name.clone().unwrap_or_default(), start, end, tracks })
}

fn tracks(
    data: &Data<'_>,
    animation: &Animation,
    channel: &schema::Channel,
    morphs: &[Range<usize>],
    notes: &mut Notes,
) -> Read<Vec<Track>> {
    let sampler = item(&animation.samplers, "samplers", channel.sampler)?;
    let node = channel.target.node.map(|node| item(morphs, "nodes", node).map(|morphs| (node, morphs))).transpose()?;
    let (channels, width) = match (channel.target.path.as_str(), node) {
        ("translation", Some((node, _))) => (vec![Channel::Translation(node)], 3),
        ("rotation", Some((node, _))) => (vec![Channel::Rotation(node)], 4),
        ("scale", Some((node, _))) => (vec![Channel::Scale(node)], 3),
        ("weights", Some((_, morphs))) if !morphs.is_empty() => (morphs.clone().map(Channel::Weight).collect(), 1),
        _ => {
            notes.file("animation channels that move no node or morph target were left out");
            return Ok(Vec::new());
        }
    };
    let times = data.read(sampler.input, &[1]).within(|| "input".into())?.values;
    if let Some(key) = times.windows(2).position(|pair| pair[1] < pair[0]) {
        return Err(format!("input: accessors[{}]: key {} is before key {key}; sort the keys", sampler.input, key + 1));
    }
    if times.is_empty() {
        return Ok(Vec::new());
    }
    let interpolation = sampler.interpolation;
    let count = (times.len() * interpolation.values_per_key()).saturating_mul(channels.len());
    data.budget.spend(count.saturating_mul(2))?;
    let output = data.read_exactly(sampler.output, &[width], count, None).within(|| "output".into())?.values;
    let track = |(column, &channel): (usize, &Channel)| {
        let elements = output.chunks_exact(width).skip(column).step_by(channels.len());
        let padded = |element: &[f64]| DVec4::from(std::array::from_fn(|k| element.get(k).copied().unwrap_or(0.0)));
        let mut track = Track { channel, interpolation, times: times.clone(), values: elements.map(padded).collect() };
        // A cubic curve is normalised after it is sampled.
        if matches!(channel, Channel::Rotation(_)) && interpolation != Interpolation::CubicSpline {
            track.values.iter_mut().for_each(|value| *value = nodes::unit(*value, notes));
        }
        track
    };
    Ok(channels.iter().enumerate().map(track).collect())
}
