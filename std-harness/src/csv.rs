//! The motion of a rig as a table, one row per tick.

use std::io::{self, Write};

use sinew_core::{Real, Rig, Simulation};

use crate::number::real_to_f64;

const BODY_COLUMNS: [&str; 13] = ["px", "py", "pz", "qx", "qy", "qz", "qw", "vx", "vy", "vz", "wx", "wy", "wz"];
const JOINT_COLUMNS: [&str; 3] = ["force", "torque", "broken"];

/// Writes the line that names the columns.
pub fn write_header(out: &mut dyn Write, rig: Rig<'_>) -> io::Result<()> {
    let bodies = rig.bodies().map(|id| (rig.body_name(id), &BODY_COLUMNS[..]));
    let joints = rig.joints().map(|id| (rig.joint_name(id), &JOINT_COLUMNS[..]));
    write!(out, "time")?;
    for (name, columns) in bodies.chain(joints) {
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
    writeln!(out)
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
