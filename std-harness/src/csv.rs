//! The motion of a rig as a table, one row per tick.

use std::io::{self, Write};

use sinew_core::{Figure, Model, Real, Rig, Simulation};

use crate::number::real_to_f64;

const BODY_COLUMNS: [&str; 13] = ["px", "py", "pz", "qx", "qy", "qz", "qw", "vx", "vy", "vz", "wx", "wy", "wz"];
const JOINT_COLUMNS: [&str; 3] = ["force", "torque", "broken"];

/// Writes the line that names the columns.
pub fn write_header(out: &mut dyn Write, rig: Rig<'_>) -> io::Result<()> {
    let bodies = rig.bodies().map(|id| (rig.body_name(id), &BODY_COLUMNS[..]));
    let joints = rig.joints().map(|id| (rig.joint_name(id), &JOINT_COLUMNS[..]));
    let model = shown_model(rig).into_iter();
    let bones = model.clone().flat_map(|model| model.bones().map(move |id| (model.bone_name(id), &BODY_COLUMNS[..7])));
    let morphs = model.flat_map(|model| model.morphs().map(move |id| (model.morph_name(id), &["weight"][..])));
    write!(out, "time")?;
    for (name, columns) in bodies.chain(joints).chain(bones).chain(morphs) {
        for column in columns {
            write!(out, ",{}", field(&format!("{name}.{column}")))?;
        }
    }
    writeln!(out)
}

/// Writes the present state. Each number has the digits that tell it from every other value of its format.
pub fn write_row(out: &mut dyn Write, simulation: &Simulation<'_>) -> io::Result<()> {
    let rig = simulation.rig();
    write!(out, "{}", seconds(rig, simulation.tick()))?;
    for body in rig.bodies().filter_map(|id| simulation.body(id)) {
        for value in body.pose.position.to_array() {
            write!(out, ",{value}")?;
        }
        for value in body.pose.rotation.to_array() {
            write!(out, ",{value}")?;
        }
        for value in [body.linear_velocity.to_array(), body.angular_velocity.to_array()].as_flattened() {
            write!(out, ",{value}")?;
        }
    }
    for joint in rig.joints().filter_map(|id| simulation.joint(id)) {
        write!(out, ",{},{},{}", length(joint.force), length(joint.torque), u8::from(joint.broken))?;
    }
    if let Some(model) = shown_model(rig) {
        let mut figure = Figure::new(model);
        figure.follow(simulation);
        for pose in model.bones().filter_map(|id| figure.in_world(id)).map(|bone| bone.pose()) {
            pose.position.to_array().iter().try_for_each(|value| write!(out, ",{value}"))?;
            pose.rotation.to_array().iter().try_for_each(|value| write!(out, ",{value}"))?;
        }
        model.morphs().filter_map(|id| figure.morph(id)).try_for_each(|weight| write!(out, ",{weight}"))?;
    }
    writeln!(out)
}

/// Bones and morphs have columns only in a rig with no bodies, whose names they could otherwise repeat.
fn shown_model(rig: Rig<'_>) -> Option<Model<'_>> {
    rig.model().filter(|_| rig.body_count() == 0)
}

/// `text`, in quotes if it needs them.
pub(crate) fn field(text: &str) -> String {
    if text.contains([',', '"', '\n', '\r']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_owned() }
}

/// The time after `ticks` steps of `rig`.
pub fn seconds(rig: Rig<'_>, ticks: u32) -> f64 {
    f64::from(ticks) / rig.rate_hz().to_num::<f64>()
}

fn length(vector: [Real; 3]) -> f64 {
    vector.map(real_to_f64).iter().map(|value| value * value).sum::<f64>().sqrt()
}
