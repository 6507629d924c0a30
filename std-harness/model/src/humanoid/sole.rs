//! The underside of a foot, in the frame of that foot: Y up and Z ahead when it is flat.

use glam::{DQuat, DVec3};

use super::{Part, Role, Side, Stance};
use crate::Model;

/// As a share of a leg. A skeleton with no skin whose feet are less than this above a height of 0 stands there.
const CLEARANCE_MAX: f64 = 0.15;
/// The toes are raised off the floor by so many steps of this many rad, at most.
const TOE_STEPS: u32 = 80;
const TOE_STEP: f64 = 0.02;
/// Of the ball's height: toes that are no deeper in the floor lie on it.
const TOE_SLACK: f64 = 0.02;

pub(super) struct Sole {
    /// From the ankle: the point over which it rolls. That is the joint of the toes, or with no toes its tip.
    pub ball: DVec3,
    /// How far that is above the floor when the foot is flat.
    ball_height: f64,
    /// The outermost points of the foot from the ankle, and of the front half of the toes from the ball.
    foot: Vec<DVec3>,
    toes: Vec<DVec3>,
    /// The height of its lowest point in the stored pose.
    pub at_rest: f64,
}

/// Those that can be the lowest.
fn outermost(points: &[DVec3]) -> Vec<DVec3> {
    let ways = (-10..=10).flat_map(|pitch| {
        let (sine, cosine) = libm::sincos(0.25 * f64::from(pitch));
        [-0.6, 0.0, 0.6].map(|roll| DVec3::new(roll, -cosine, sine))
    });
    let found =
        ways.filter_map(|way| (0..points.len()).max_by(|&a, &b| points[a].dot(way).total_cmp(&points[b].dot(way))));
    std::collections::BTreeSet::from_iter(found).into_iter().map(|at| points[at]).collect()
}

fn lowest(points: &[DVec3], turn: DQuat) -> f64 {
    let up = turn.inverse() * DVec3::Y;
    points.iter().map(|point| point.dot(up)).fold(f64::MAX, f64::min)
}

impl Sole {
    /// `skin` has each bone's points at rest. Unless the toes `bend`, they are a part of the foot.
    pub fn new(model: &Model, stance: &Stance, skin: &[Vec<DVec3>], side: Side, bends: bool) -> Self {
        let (rest, [foot, toes]) = (model.rest_matrices(), [Part::Foot, Part::Toes].map(|part| Role(side, part)));
        let (ankle, frame) = (stance.position(foot, &rest), stance.frame(foot, &rest));
        let joint = stance.map.get(toes).map(|bone| rest[bone].translation);
        let hangs_from = |bone: usize, role: Role| model.lineage(bone).any(|above| Some(above) == stance.map.get(role));
        let skin_of = |role: Role, is_toes: bool| {
            let bones =
                (0..skin.len()).filter(|&bone| hangs_from(bone, foot) && (bends && hangs_from(bone, toes)) == is_toes);
            let points = Vec::from_iter(bones.flat_map(|bone| &skin[bone]));
            let own = points
                .iter()
                .map(|&&point| stance.frame(role, &rest).inverse() * (point - stance.position(role, &rest)));
            (outermost(&Vec::from_iter(own)), points.iter().map(|point| point.y).fold(f64::MAX, f64::min))
        };
        let ((mut points, foot_low), (toe_points, toes_low)) = (skin_of(foot, false), skin_of(toes, true));
        let (ball, mut at_rest) = (joint.map(|joint| frame.inverse() * (joint - ankle)), foot_low.min(toes_low));
        if points.is_empty() {
            let low = ankle.y.min(joint.unwrap_or(ankle).y);
            at_rest = if (0.0..CLEARANCE_MAX * stance.leg_length).contains(&low) { 0.0 } else { low };
            let under = |point: DVec3| point.with_y(at_rest - ankle.y);
            points = vec![under(DVec3::ZERO), under(ball.unwrap_or_default())];
        }
        let bottom = lowest(&points, DQuat::IDENTITY);
        let tip = points.iter().filter(|point| point.y < bottom + 0.03 * stance.leg_length).map(|point| point.z);
        let ball = ball.unwrap_or(DVec3::new(0.0, bottom, tip.fold(0.0, f64::max)));
        let ball_height = (ball.y - bottom).max(-lowest(&toe_points, DQuat::IDENTITY));
        let front = toe_points.iter().map(|point| point.z).fold(0.0, f64::max) / 2.0;
        let toes = toe_points.into_iter().filter(|point| point.z > front).collect();
        Self { ball, ball_height, foot: points, toes, at_rest }
    }

    /// The height of its lowest point from the ankle, when the foot has this frame and the toes are bent out of the way.
    pub fn bottom(&self, frame: DQuat) -> f64 {
        lowest(&self.foot, frame).min((frame * self.ball).y - self.ball_height)
    }

    /// The least turn that keeps toes with this frame out of the floor, when the ball is this high above it.
    pub fn toe_lift(&self, frame: DQuat, height: f64) -> DQuat {
        let turns =
            (0..=TOE_STEPS).map(|step| DQuat::from_axis_angle(frame * DVec3::NEG_X, f64::from(step) * TOE_STEP));
        let depth =
            |turn: &DQuat| (-height - TOE_SLACK * self.ball_height - lowest(&self.toes, *turn * frame)).max(0.0);
        turns
            .clone()
            .find(|turn| depth(turn) == 0.0)
            .or(turns.min_by(|a, b| depth(a).total_cmp(&depth(b))))
            .unwrap_or_default()
    }
}
