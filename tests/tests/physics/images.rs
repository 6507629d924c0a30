//! The bytes of rigs and commands.

use crate::random::Random;
use sinew_core::trace::Recording;
use sinew_core::*;

#[test]
fn a_command_has_the_words_that_the_manual_gives() {
    let (command, words) = (Command::TargetAngle(JointId::new(2), Fx::lit("1.5")), [3, 2, 0x8000_0000, 1]);
    assert_eq!(command.encode(&mut [0; Command::WORDS_MAX]), words);
    assert_eq!(Command::decode(&words), Some((command, &[][..])));
    assert_eq!(Command::decode(&words[..3]), None);
}

/// The checksum is mended after each change, so that the checks behind it are reached.
#[test]
fn an_altered_image_is_refused_or_steps_without_a_panic() {
    let (mut loaded, mut refused) = (0, 0);
    for name in ["contacts", "linkages", "landing_leg", "mixed_axes", "breaking", "skinning", "control_rig", "world"] {
        let trace = std::fs::read(sinew_tests::golden::folder().join(format!("{name}.trace"))).unwrap();
        let words: Vec<u32> = trace.chunks_exact(4).map(bytemuck::pod_read_unaligned).collect();
        let image = Recording::from_bytes(bytemuck::cast_slice(&words)).unwrap().rig().as_bytes().to_vec();
        let random = &mut Random(0);
        for _ in 0..1500 {
            let mut bytes = image.clone();
            for _ in 0..1 + random.below(3) {
                let place = 20 + 4 * random.below((bytes.len() - 20) / 4);
                let word = [random.below(8) as u32, u32::MAX, 1 << 31, random.word() as u32][random.below(4)];
                bytes[place..place + 4].copy_from_slice(&word.to_le_bytes());
            }
            let checksum = xxhash_rust::xxh64::xxh64(&bytes[20..], 0);
            bytes[12..20].copy_from_slice(&checksum.to_le_bytes());
            let Ok(image) = RigImage::from_bytes(&bytes) else {
                refused += 1;
                continue;
            };
            let mut simulation = Simulation::new(image.rig());
            (0..3).for_each(|_| simulation.step(&[]));
            simulation.events().for_each(drop);
            simulation.cast(Cast::ray(Vec3::Y, -Vec3::Y));
            assert!(image.rig().joints().all(|joint| simulation.joint(joint).is_some()));
            if let Some(model) = image.rig().model() {
                let mut figure = Figure::new(model);
                figure.set_detail(Detail::new(1, 2));
                figure.follow(&simulation);
                model.meshes().for_each(|id| _ = figure.mesh(id).map(|mesh| mesh.bounds()));
            }
            loaded += 1;
        }
    }
    assert!(loaded > 1000 && refused > 500, "{loaded} loaded, {refused} refused");
}
