//! Other people's files, which are not part of the project. `SINEW_CORPUS` names the folder that holds `urdf/`:
//!
//! ```sh
//! SINEW_CORPUS=path/to/corpus cargo test --test corpus -- --ignored
//! ```

use sinew_core::Simulation;
use sinew_harness::{Error, LoadOptions, Loaded, load};

fn robot(name: &str, floating: bool) -> Result<Loaded, Error> {
    let corpus = std::env::var("SINEW_CORPUS").expect("set SINEW_CORPUS to the folder that holds urdf/");
    load(&format!("{corpus}/urdf/{name}"), &LoadOptions { floating, ..LoadOptions::default() })
}

/// Each file, with the number of its moving joints.
const ROBOTS: [(&str, usize); 4] =
    [("so101.urdf", 6), ("open_duck_mini_v2.urdf", 16), ("phantomx.urdf", 18), ("inmoov.urdf", 53)];

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn robots_import_and_convert_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let converted = folder.path().join("robot.toml");
    for ((name, joints), floating) in ROBOTS.into_iter().flat_map(|robot| [(robot, false), (robot, true)]) {
        let source = robot(name, floating).unwrap();
        let rig = source.image.rig();
        assert_eq!((rig.body_count(), rig.joint_count()), (joints + 1, joints), "{name}");
        std::fs::write(&converted, source.to_toml().unwrap()).unwrap();
        let again = load(converted.to_str().unwrap(), &LoadOptions::default()).unwrap();
        assert!(again.image.as_bytes() == source.image.as_bytes(), "{name}");
    }
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn robots_with_real_masses_hold_their_pose_within_half_a_degree() {
    for (name, _) in &ROBOTS[..3] {
        let loaded = robot(name, false).unwrap();
        let rig = loaded.image.rig();
        let mut simulation = Simulation::new(rig);
        for _ in 0..180 {
            simulation.step(&[]);
            for id in rig.joints() {
                let degrees = simulation.joint(id).unwrap().twist.to_num::<f64>().to_degrees();
                assert!(degrees.abs() < 0.5, "{name}: {} is at {degrees}°", rig.joint_name(id));
            }
        }
        assert!(simulation.flags().is_empty(), "{name}: {}", simulation.flags());
    }
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn faults_are_named_and_sound_files_get_no_warning() {
    let warns = |name, link: &str, fault| {
        robot(name, false)
            .unwrap()
            .warnings
            .iter()
            .any(|line| line.contains(&format!("{link:?}")) && line.contains(fault))
    };
    assert_eq!(robot("so101.urdf", false).unwrap().warnings, [""; 0]);
    assert!(warns("phantomx.urdf", "tibia_rf", "no solid has this inertia"));
    assert!(warns("inmoov.urdf", "torso_link", "denser"));
    assert!(warns("inmoov.urdf", "waist_roll_joint", "swapped"));
    assert_eq!(robot("inmoov.urdf", false).unwrap().to_toml().unwrap().matches("[[gears]]").count(), 25);
    assert!(robot("inmoov_right_hand.urdf.xacro", false).err().unwrap().to_string().contains("expand it first"));
}
