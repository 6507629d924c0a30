//! Measuring a humanoid against another: where its joints are, and how far its feet slide.

use std::collections::BTreeMap;

use glam::DVec3;

use super::Folder;

impl Folder {
    /// The bone of each part that the humanoid has.
    fn bones_of_parts(&self, file: &str) -> BTreeMap<String, String> {
        let info: serde_json::Value = serde_json::from_str(&self.sinew(0, &format!("info {file} --json")).out).unwrap();
        let parts = info["humanoid"].as_object().unwrap().iter();
        parts.filter_map(|(part, bone)| Some((part.clone(), bone.as_str()?.to_owned()))).collect()
    }

    /// Where the head and each joint of the arms and the legs are in the stored pose.
    pub fn main_joints(&self, file: &str) -> BTreeMap<String, DVec3> {
        let table = self.sinew(0, &format!("pose {file} --joints -")).out;
        let place = |bone: &str| {
            let row = table.lines().find_map(|line| line.strip_prefix(bone)?.strip_prefix(',')).unwrap();
            DVec3::from_slice(&Vec::from_iter(row.split(',').map(|number| number.parse().unwrap())))
        };
        let is_main = |part: &str| ["head", "_arm", "_hand", "_leg", "_foot"].iter().any(|end| part.ends_with(end));
        let parts = self.bones_of_parts(file).into_iter().filter(|(part, _)| is_main(part));
        parts.map(|(part, bone)| (part, place(&bone))).collect()
    }

    /// For each part, its place at each tick of a clip.
    fn paths(&self, file: &str, clip: &str) -> BTreeMap<String, Vec<DVec3>> {
        let table = self.sinew(0, &format!("run {file} --clip {clip} --rate 60 --csv -")).out;
        let rows = Vec::from_iter(table.lines().map(|line| Vec::from_iter(line.split(','))));
        let path = |bone: &str| {
            let column = rows[0].iter().position(|name| name.strip_suffix(".px") == Some(bone)).unwrap();
            rows[2..].iter().map(|row| DVec3::from([0, 1, 2].map(|axis| row[column + axis].parse().unwrap()))).collect()
        };
        self.bones_of_parts(file).into_iter().map(|(part, bone)| (part, path(&bone))).collect()
    }

    /// m: the furthest that an ankle or a ball of `target` goes over the ground in `clip`, while that of `capture` is planted. That is,
    /// while it stays within 1% of a leg for a sixth of a second or more.
    pub fn slide(&self, capture: &str, target: &str, clip: &str) -> f64 {
        let (theirs, ours) = (self.paths(capture, "0"), self.paths(target, clip));
        let [hip, knee, ankle] = ["left_upper_leg", "left_lower_leg", "left_foot"].map(|part| theirs[part][0]);
        let (reach, mut slides) = (0.01 * (hip.distance(knee) + knee.distance(ankle)), Vec::new());
        for part in ["left_foot", "right_foot", "left_toes", "right_toes"] {
            let Some((source, path)) = theirs.get(part).zip(ours.get(part)) else { continue };
            for start in 0..source.len().min(path.len()) {
                let ticks = source[start..].iter().take_while(|at| at.distance(source[start]) < reach).count();
                let gone = path[start..].iter().take(ticks).map(|at| (*at - path[start]).with_y(0.0).length());
                slides.extend(gone.filter(|_| ticks > 10));
            }
        }
        slides.into_iter().reduce(f64::max).expect("the capture has a planted foot")
    }
}
