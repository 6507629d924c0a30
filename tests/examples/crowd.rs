//! Prints a JSON rig that holds so many copies of another, 4 m apart on a grid: `crowd FILE COUNT`.

use serde_json::Value;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [file, count] = arguments.as_slice() else { return Err("usage: crowd FILE COUNT".into()) };
    let (one, count): (Value, u32) = (serde_json::from_str(&std::fs::read_to_string(file)?)?, count.parse()?);
    let (mut crowd, side) = (one.clone(), count.isqrt().max(1));
    for list in ["bodies", "joints"] {
        let parts = one[list].as_array().ok_or("the rig needs bodies and joints")?;
        let copies = (0..count).flat_map(|copy| parts.iter().map(move |part| moved(part.clone(), copy, side)));
        crowd[list] = copies.collect();
    }
    println!("{crowd}");
    Ok(())
}

fn moved(mut part: Value, copy: u32, side: u32) -> Value {
    for key in ["name", "body_a", "body_b"] {
        if let Some(name) = part[key].as_str() {
            part[key] = format!("{name}.{copy}").into();
        }
    }
    for (axis, cell) in [(0, copy % side), (2, copy / side)] {
        if let Some(start) = part["position"][axis].as_f64() {
            part["position"][axis] = (start + 4.0 * f64::from(cell)).into();
        }
    }
    part
}
