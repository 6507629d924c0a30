//! A line through points, and places along it.

use glam::DVec3;
use sinew_model::along_segment;

/// Of a limb's span: how far its middle must be off the straight for the bend to show its joint.
const CLEAR_BEND: f64 = 0.07;

/// It has at least one point.
#[derive(Clone)]
pub(super) struct Line(pub Vec<DVec3>);

impl Line {
    /// Without the steps that a grid leaves. Its ends stay.
    pub fn smoothed(points: &[DVec3]) -> Self {
        let mean = |at: usize| {
            let reach = at.min(points.len() - 1 - at).min(3);
            points[at - reach..=at + reach].iter().sum::<DVec3>() / (2 * reach + 1) as f64
        };
        Self((0..points.len()).map(mean).collect())
    }

    /// Each point, with its distance along the line.
    pub fn stations(&self) -> impl Iterator<Item = (f64, DVec3)> {
        self.0.iter().scan((0.0, self.0[0]), |last, &point| {
            *last = (last.0 + last.1.distance(point), point);
            Some(*last)
        })
    }

    pub fn length(&self) -> f64 {
        self.stations().last().map_or(0.0, |station| station.0)
    }

    pub fn end(&self) -> DVec3 {
        self.0[self.0.len() - 1]
    }

    /// Past either end, that end.
    pub fn at(&self, distance: f64) -> DVec3 {
        let pair = self.stations().zip(self.stations().skip(1)).find(|(from, to)| to.0 > distance.max(from.0));
        pair.map_or(self.end(), |(from, to)| from.1.lerp(to.1, (distance - from.0).max(0.0) / (to.0 - from.0)))
    }

    /// Its first point that is no higher than this.
    pub fn at_height(&self, y: f64) -> DVec3 {
        self.0.iter().copied().find(|point| point.y <= y).unwrap_or(self.end())
    }

    /// From `first` through its points between two distances to `last`.
    pub fn between(&self, first: DVec3, [from, to]: [f64; 2], last: DVec3) -> Self {
        let inner = self.stations().filter(|station| (from..to).contains(&station.0)).map(|station| station.1);
        Self([first].into_iter().chain(inner).chain([last]).collect())
    }

    /// Its corner, if it is clearly bent about half way along.
    pub fn corner(&self) -> Option<DVec3> {
        let (first, last, length) = (self.0[0], self.end(), self.length());
        let off = |point: DVec3| point.distance(first.lerp(last, along_segment(first, last, point)));
        let middle = Vec::from_iter((35..=65).map(|percent| self.at(f64::from(percent) / 100.0 * length)));
        let most = middle.iter().map(|&point| off(point)).fold(0.0, f64::max);
        let near = Vec::from_iter(middle.into_iter().filter(|&point| off(point) >= 0.9 * most));
        (most > CLEAR_BEND * first.distance(last)).then(|| near[near.len() / 2])
    }
}
