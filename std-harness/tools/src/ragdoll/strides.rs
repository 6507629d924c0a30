//! Finds a model's own idle, walk and run, and measures them.

use glam::{DAffine3, DVec3};
use sinew_model::humanoid::{Part, Role, Side, Stance};
use sinew_model::{Channel, Clip, Model};

/// The poses of a cycle that are looked at.
const POSES: usize = 120;
/// As shares of a leg's length: how near a cycle ends to where it began, how far the hips must go to count as travelling, and how near
/// to its lowest a foot is when it is down.
const SEAM: f64 = 0.12;
const TRAVEL: f64 = 0.3;
const DOWN: f64 = 0.04;
/// As a share of a leg's length: hips that are nearer than this to their place at rest are only leaning.
const LEAN: f64 = 0.1;
/// s.
const FRAME: f64 = 1.0 / 24.0;

pub struct Cycle {
    /// m/s.
    pub speed: f64,
    /// The share of the clip at which the left foot passes under the hips, going back.
    pub phase: f64,
    /// The bone that carries it over the ground, if it travels.
    pub carrier: Option<usize>,
    /// m: how far over the ground its hips are from their place at rest, once its travel is taken out. Zero if that is slight.
    pub offset: DVec3,
}

/// The clips whose names have this word, the plainest first.
pub fn named<'a>(clips: &'a [Clip], word: &str) -> Vec<&'a Clip> {
    let is_named = |clip: &&Clip| {
        let name = clip.name.to_lowercase();
        let mut words = name.split(|letter: char| !letter.is_alphabetic());
        words.any(|own| own.strip_prefix(word).is_some_and(|rest| ["", "ing", "ning"].contains(&rest)))
    };
    let mut found = Vec::from_iter(clips.iter().filter(is_named));
    found.sort_by_key(|clip| clip.name.len());
    found
}

/// `None` unless it stands upright throughout, and ends as it began.
pub fn measure(model: &Model, stance: &Stance, clip: &Clip) -> Option<Cycle> {
    let (length, forward, leg) = (clip.end - clip.start, stance.facing * DVec3::Z, stance.leg_length);
    let time = |pose: usize| clip.start + length * pose as f64 / POSES as f64;
    let poses = Vec::from_iter((0..=POSES).map(|pose| model.matrices(&model.locals(clip, time(pose)))));
    let hips = |pose: &Vec<DAffine3>| stance.position(Role::HIPS, pose);
    let foot =
        |side: Side, pose: &Vec<DAffine3>| stance.position(Role(side, Part::Foot), pose) - hips(pose).with_y(0.0);
    // Many cycles lack the last frame, which would repeat the first.
    let closes = Side::BOTH.iter().all(|&side| {
        let fastest =
            poses.windows(2).map(|pair| foot(side, &pair[0]).distance(foot(side, &pair[1]))).fold(0.0, f64::max)
                * POSES as f64
                / length;
        foot(side, &poses[0]).distance(foot(side, &poses[POSES])) < SEAM * leg + fastest * FRAME
    });
    let faces = |pose: &Vec<DAffine3>| (stance.frame(Role::HIPS, pose) * DVec3::Z).dot(forward) > 0.4;
    if !closes
        || !poses.iter().all(|pose| {
            faces(pose) && hips(pose).y - foot(Side::Left, pose).y.min(foot(Side::Right, pose).y) > 0.5 * leg
        })
    {
        return None;
    }
    let moves = |bone: &usize| {
        let keyed = clip.tracks.iter().any(|track| track.channel == Channel::Translation(*bone));
        keyed && (poses[POSES][*bone].translation - poses[0][*bone].translation).length() > TRAVEL * leg
    };
    let carrier =
        std::iter::successors(stance.map.get(Role::HIPS), |&bone| model.bones[bone].parent).filter(moves).last();

    // A foot that is down and flat goes back at the clip's speed.
    let mut speeds = Vec::new();
    for side in Side::BOTH {
        let lowest = poses.iter().map(|pose| foot(side, pose).y).fold(f64::MAX, f64::min);
        let down = poses.windows(2).filter(|pair| pair.iter().all(|pose| foot(side, pose).y < lowest + DOWN * leg));
        speeds.extend(
            down.map(|pair| (foot(side, &pair[0]) - foot(side, &pair[1])).dot(forward) * POSES as f64 / length),
        );
    }
    speeds.retain(|speed| *speed > 0.0);
    speeds.sort_by(f64::total_cmp);
    let gone = (hips(&poses[POSES]) - hips(&poses[0])).dot(forward);
    let speed = if carrier.is_some() { gone / length } else { speeds.get(speeds.len() / 2).copied().unwrap_or(0.0) };

    let lead = |pose: usize| (foot(Side::Left, &poses[pose]) - foot(Side::Right, &poses[pose])).dot(forward);
    let passes = Vec::from_iter((0..POSES).filter(|&pose| lead(pose) > 0.0 && lead((pose + 1) % POSES) <= 0.0));
    let speed = if passes.len() == 1 { speed } else { 0.0 };
    let travel =
        |pose: &Vec<DAffine3>| carrier.map_or(DVec3::ZERO, |bone| pose[bone].translation - poses[0][bone].translation);
    let middle = poses.iter().map(|pose| hips(pose) - travel(pose)).sum::<DVec3>() / poses.len() as f64;
    let offset = (middle - hips(&model.rest_matrices())).with_y(0.0);
    let offset = if offset.length() > LEAN * leg { offset } else { DVec3::ZERO };
    Some(Cycle { speed, phase: passes.first().map_or(0.0, |&pose| pose as f64 / POSES as f64), carrier, offset })
}
