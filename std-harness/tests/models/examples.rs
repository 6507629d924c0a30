//! The rig files that the manual shows, and the tables of their runs.

use glam::{DQuat, DVec3};

use super::Folder;

const PAGES: [&str; 5] = [
    include_str!("../../../docs/control-rig.md"),
    include_str!("../../../docs/humanoids.md"),
    include_str!("../../../docs/ragdolls.md"),
    include_str!("../../../docs/flesh.md"),
    include_str!("../../../docs/vrm.md"),
];

/// Each TOML block that starts with a comment of its file's name.
pub fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    let blocks = PAGES.iter().flat_map(|page| page.split("```toml\n# ").skip(1));
    blocks.map(|block| block.split("```").next().unwrap().split_once('\n').unwrap())
}

pub fn example(name: &str) -> &'static str {
    examples().find(|example| example.0 == name).unwrap().1
}

impl Folder {
    pub fn with_examples() -> Self {
        let folder = Self::new();
        examples().for_each(|(name, text)| _ = folder.write(name, text));
        folder.write("sleeve.gltf", super::GLTF);
        folder
    }

    /// The table of `sinew run` with `arguments`, at 60 Hz.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> Run {
        let table = self.sinew(0, &format!("run {arguments} --csv -")).out;
        let mut lines = table.lines().map(|line| line.split(','));
        let names = lines.next().unwrap().map(str::to_owned).collect();
        Run { names, rows: lines.map(|row| row.map(|cell| cell.parse().unwrap()).collect()).collect() }
    }
}

pub struct Run {
    pub names: Vec<String>,
    pub rows: Vec<Vec<f64>>,
}

impl Run {
    /// The cells from the column `name` on.
    #[track_caller]
    fn cells(&self, name: &str, tick: usize) -> &[f64] {
        let Some(column) = self.names.iter().position(|own| own == name) else { panic!("no column {name}") };
        &self.rows[tick][column..]
    }

    #[track_caller]
    pub fn value(&self, name: &str, tick: usize) -> f64 {
        self.cells(name, tick)[0]
    }

    fn pose(&self, bone: &str, tick: usize) -> &[f64] {
        let beside_bodies = format!("{bone}.bone_px");
        self.cells(&if self.names.contains(&beside_bodies) { beside_bodies } else { format!("{bone}.px") }, tick)
    }

    pub fn position(&self, bone: &str, tick: usize) -> DVec3 {
        DVec3::from_slice(self.pose(bone, tick))
    }

    pub fn rotation(&self, bone: &str, tick: usize) -> DQuat {
        DQuat::from_slice(&self.pose(bone, tick)[3..]).normalize()
    }
}

#[test]
fn every_example_converts_to_toml_that_compiles_to_the_same_bytes() {
    let folder = Folder::with_figures();
    assert!(examples().count() >= 10);
    for (name, _) in examples() {
        for line in [format!("{name} -o a.rig"), "a.rig -o b.toml".into(), "b.toml -o b.rig".into()] {
            folder.sinew(0, &format!("convert {line}"));
        }
        assert!(folder.read("a.rig") == folder.read("b.rig"), "{name}");
    }
}
