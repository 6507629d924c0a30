//! Keyed motion.

use glam::{DQuat, DVec4};

#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    /// Seconds on the file's own timeline, as are the keys.
    pub start: f64,
    pub end: f64,
    pub tracks: Vec<Track>,
}

/// What a track moves: a bone or a morph, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    Weight(usize),
}

impl Channel {
    pub fn bone(self) -> Option<usize> {
        match self {
            Self::Translation(bone) | Self::Rotation(bone) | Self::Scale(bone) => Some(bone),
            Self::Weight(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

#[derive(Clone, Debug)]
pub struct Track {
    pub channel: Channel,
    pub interpolation: Interpolation,
    /// At least one, and never falling.
    pub times: Vec<f64>,
    /// Unused components are 0. A cubic key has three: the slope into it, its value, and the slope out, per second.
    pub values: Vec<DVec4>,
}

impl Track {
    /// Linear keys, of which there must be some. If they are all alike, one is kept.
    pub fn linear(channel: Channel, keys: impl IntoIterator<Item = (f64, DVec4)>) -> Self {
        let (mut times, mut values): (Vec<f64>, Vec<DVec4>) = keys.into_iter().unzip();
        if values.windows(2).all(|pair| pair[0] == pair[1]) {
            times.truncate(1);
            values.truncate(1);
        }
        Self { channel, interpolation: Interpolation::Linear, times, values }
    }

    /// The value at a key.
    pub fn value(&self, key: usize) -> DVec4 {
        let stride = self.interpolation.values_per_key();
        self.values[key * stride + stride / 2]
    }

    /// The value at `time`, for resampling. Poses come from the engine, never from here.
    pub fn sample(&self, time: f64) -> DVec4 {
        let next = self.times.partition_point(|&key| key <= time);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return self.value(key);
        }
        let (from, to, span) = (self.value(key), self.value(next), self.times[next] - self.times[key]);
        let t = (time - self.times[key]) / span;
        match (self.interpolation, self.channel) {
            (Interpolation::Step, _) => from,
            (Interpolation::Linear, Channel::Rotation(_)) => {
                DQuat::from_vec4(from).slerp(DQuat::from_vec4(to), t).into()
            }
            (Interpolation::Linear, _) => from.lerp(to, t),
            (Interpolation::CubicSpline, _) => {
                let (leaving, arriving) = (self.values[3 * key + 2], self.values[3 * next]);
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * (span * t * (1.0 - t))
            }
        }
    }

    /// Multiplies values and slopes.
    pub fn scale(&mut self, factor: f64) {
        self.values.iter_mut().for_each(|value| *value *= factor);
    }

    /// Turns a translation or a rotation about the axes of the parent.
    pub fn turn(&mut self, turn: DQuat) {
        for value in &mut self.values {
            match self.channel {
                Channel::Translation(_) => *value = (turn * value.truncate()).extend(0.0),
                Channel::Rotation(_) => *value = (turn * DQuat::from_vec4(*value)).into(),
                Channel::Scale(_) | Channel::Weight(_) => {}
            }
        }
    }

    /// The values at the keys, without the slopes.
    pub fn key_values_mut(&mut self) -> impl Iterator<Item = &mut DVec4> {
        let stride = self.interpolation.values_per_key();
        self.values.iter_mut().skip(stride / 2).step_by(stride)
    }
}

impl crate::Model {
    /// Adds `shift`, in model space, to the keys of the topmost bones that a clip takes from their places. Others keep theirs, so that
    /// a clip which plays over this one and keys those bones is not shifted with it.
    pub fn shift_clip(&mut self, clip: usize, shift: glam::DVec3) {
        let own = &self.clips[clip];
        let (pose, mut is_moved) = (self.matrices(&self.locals(own, own.start)), vec![false; self.bones.len()]);
        let unshift =
            |bone: usize| self.bones[bone].parent.map_or(shift, |parent| pose[parent].matrix3.inverse() * shift);
        for track in &own.tracks {
            if let Channel::Translation(bone) = track.channel {
                let (rest, slight) = (self.bones[bone].rest.translation, 0.01 * unshift(bone).length());
                is_moved[bone] = (0..track.times.len()).any(|key| track.value(key).truncate().distance(rest) > slight);
            }
        }
        let topmost =
            (0..self.bones.len()).filter(|&bone| self.lineage(bone).filter(|&above| is_moved[above]).eq([bone]));
        let shifts = std::collections::BTreeMap::from_iter(topmost.map(|bone| (bone, unshift(bone).extend(0.0))));
        for track in &mut self.clips[clip].tracks {
            let Channel::Translation(bone) = track.channel else { continue };
            if let Some(&shift) = shifts.get(&bone) {
                track.key_values_mut().for_each(|value| *value += shift);
            }
        }
    }
}
