//! How far an edit has moved a model's surface.
//!
//! Skinning every vertex at every key would take minutes. So a few vertices of each bone are followed through every clip, and all
//! are compared where those are furthest off. Moments spread over some clips cover blend shapes and dual quaternions too.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DAffine3, DVec3};

use super::{Channel, Clip, Mesh, Model, Track};

/// Those spread moments are at these shares of a clip, in no more than so many clips.
const SHARES: [f64; 3] = [0.13, 0.51, 0.89];
const CLIPS_SPREAD: usize = 8;
/// Of a clip's keys of scale, and of its others: the most at which vertices are followed.
const KEYS_FOLLOWED: usize = 128;

/// The most that an edit has moved a vertex.
#[derive(Default)]
pub struct Departure {
    /// m.
    pub distance: f64,
    /// Of the model's size.
    pub share: f64,
    /// Such as `mesh "body" in clip "walk"`.
    pub place: String,
}

/// A clip before and after the edit, and a time of it.
type Moment<'a> = ([&'a Clip; 2], f64);

impl Mesh {
    /// Of the vertices that each bone has most weight on, those that lie furthest along each axis.
    fn outermost(&self) -> Vec<usize> {
        let mut ends = BTreeMap::<usize, [[usize; 2]; 3]>::new();
        for (vertex, position) in self.positions.iter().enumerate() {
            let binding = self.skin.as_ref().map_or(0, |skin| skin.influences[vertex][0].binding);
            for (axis, [low, high]) in ends.entry(binding).or_insert([[vertex; 2]; 3]).iter_mut().enumerate() {
                *low = if position[axis] < self.positions[*low][axis] { vertex } else { *low };
                *high = if position[axis] > self.positions[*high][axis] { vertex } else { *high };
            }
        }
        ends.into_values().flatten().flatten().collect()
    }

    /// By linear skinning.
    fn carried(&self, vertex: usize, pose: &[DAffine3]) -> DVec3 {
        let position = self.positions[vertex];
        let Some(skin) = &self.skin else { return pose[self.bone].transform_point3(position) };
        let parts = skin.influences[vertex].iter().map(|used| {
            let binding = &skin.bindings[used.binding];
            pose[binding.bone].transform_point3(binding.inverse_bind.transform_point3(position)) * used.weight
        });
        parts.sum()
    }
}

fn times_to_follow(clip: &Clip) -> impl Iterator<Item = f64> {
    [true, false].into_iter().flat_map(|is_scale| {
        let is_picked = |track: &&Track| matches!(track.channel, Channel::Scale(_)) == is_scale;
        let times = clip.corner_times(clip.tracks.iter().filter(is_picked));
        let stride = times.len().div_ceil(KEYS_FOLLOWED).max(1);
        times.into_iter().step_by(stride)
    })
}

impl Model {
    /// From `before`, which has the same vertices: of these meshes or of all, in the stored pose and, if `in_clips`, in its clips.
    pub fn departure(&self, before: &Self, meshes: Option<Range<usize>>, in_clips: bool) -> Departure {
        let meshes = meshes.unwrap_or(0..before.meshes.len());
        let clips = before.clips.iter().filter(|_| in_clips);
        let pairs =
            Vec::from_iter(clips.filter_map(|old| Some([old, self.clips.iter().find(|new| new.name == old.name)?])));
        let spread = pairs.iter().step_by(pairs.len().div_ceil(CLIPS_SPREAD).max(1));
        let spread =
            spread.flat_map(|&pair| SHARES.map(|share| (pair, pair[0].start + share * (pair[0].end - pair[0].start))));
        let moments = spread.chain(self.worst_moment(before, meshes.clone(), &pairs)).map(Some);

        let (size, mut worst) = (before.size(), Departure::default());
        for moment in [None].into_iter().chain(moments) {
            let [old, new] = [0, 1].map(|side| moment.map(|(clips, time)| (clips[side], time)));
            let (was, now) = (before.surface(old), self.surface(new));
            for index in meshes.clone() {
                let (mesh, was, now) = (&self.meshes[index], &was[index], &now[index]);
                let moved = was.iter().zip(now).map(|(was, now)| was.distance(*now).min(f64::MAX)).fold(0.0, f64::max);
                if moved > worst.distance {
                    let when = old.map_or("the stored pose".to_owned(), |(clip, _)| format!("clip {:?}", clip.name));
                    let place = format!("mesh {:?} in {when}", mesh.name);
                    worst = Departure { distance: moved, share: moved / size, place };
                }
            }
        }
        worst
    }

    fn worst_moment<'a>(&self, before: &Self, meshes: Range<usize>, pairs: &[[&'a Clip; 2]]) -> Option<Moment<'a>> {
        pairs.first()?;
        let followed = meshes.flat_map(|mesh| before.meshes[mesh].outermost().into_iter().map(move |at| (mesh, at)));
        let followed = Vec::from_iter(followed);
        let distance = |([old, new], time): Moment<'_>| {
            let (was, now) = (before.matrices(&before.locals(old, time)), self.matrices(&self.locals(new, time)));
            let moved = |&(mesh, at): &(usize, usize)| {
                before.meshes[mesh].carried(at, &was).distance(self.meshes[mesh].carried(at, &now)).min(f64::MAX)
            };
            followed.iter().map(moved).fold(0.0, f64::max)
        };
        let moments = pairs.iter().flat_map(|&pair| times_to_follow(pair[0]).map(move |time| (pair, time)));
        moments.map(|moment| (distance(moment), moment)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|worst| worst.1)
    }
}
