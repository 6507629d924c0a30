//! `sinew info`.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};
use sinew_core::{BodyInfo, Fx, Geometry, JointId, Motion, Rig, Simulation};
use sinew_model::number::real_to_f64;
use sinew_tools::axis::{Axis, Resistance, resistances};
use sinew_tools::csv;
use sinew_tools::recording::RecordingFile;

use super::console::say;
use super::{RigArgs, Status, board, levels, model, rigging};
use crate::{Error, Loaded};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rig: RigArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(args: &Args) -> Result<Status, Error> {
    let file = &args.rig.file;
    let describe = |rig: Rig<'_>, recorded: Option<Recorded>, loaded: Option<&Loaded>| {
        let summary = Summary::new(rig, recorded, loaded);
        say(if args.json { format!("{:#}", summary.json()) } else { summary.text(file) })
    };
    if !super::is_recording(Path::new(file)) {
        let loaded = args.rig.load()?;
        super::convert::advise_upgrade(&loaded);
        describe(loaded.image.rig(), None, Some(&loaded))?;
    } else if args.rig.options().has_overrides() || args.rig.floating {
        return Err(Error::new(file.as_str(), "is a recording, whose rig cannot be changed; leave out the options"));
    } else {
        let bytes = RecordingFile::read(Path::new(file))?;
        let (opened, fault) = bytes.salvage()?;
        let recorded = Recorded { ticks: opened.recording.tick_count(), is_complete: fault.is_none() };
        describe(opened.recording.rig(), Some(recorded), None)?;
        fault.map_or(Ok(()), Err)?;
    }
    Ok(Status::Success)
}

struct Summary<'a> {
    rig: Rig<'a>,
    recorded: Option<Recorded>,
    loaded: Option<&'a Loaded>,
    bodies: Vec<(&'a str, BodyInfo)>,
    joints: Vec<JointRow<'a>>,
}

#[derive(Clone, Copy)]
struct Recorded {
    ticks: u32,
    /// The file is neither cut nor damaged.
    is_complete: bool,
}

struct JointRow<'a> {
    name: &'a str,
    bodies: [&'a str; 2],
    /// Those that are not locked.
    axes: Vec<AxisRow>,
    resistances: [Resistance; 2],
}

struct AxisRow {
    axis: Axis,
    limit: Option<[Fx; 2]>,
    driven: bool,
    speed_max: Option<Fx>,
}

impl<'a> Summary<'a> {
    fn new(rig: Rig<'a>, recorded: Option<Recorded>, loaded: Option<&'a Loaded>) -> Self {
        let simulation = Simulation::new(rig);
        let body = |id| Some((rig.body_name(id), rig.body(id)?));
        let joint = |id: JointId| {
            let (joint, settings) = (rig.joint(id)?, simulation.joint_settings(id)?);
            let axis = |axis: Axis| {
                let setup = axis.setup(&joint.motion, &settings);
                let limit = (setup.motion == Motion::Limited).then_some(setup.limit);
                let row = AxisRow { axis, limit, driven: setup.driven, speed_max: axis.drive(&settings).speed_max };
                (setup.motion != Motion::Locked).then_some(row)
            };
            let bodies = [joint.body_a, joint.body_b].map(|body| body.map_or("world", |id| rig.body_name(id)));
            let (name, axes) = (rig.joint_name(id), Axis::ALL.into_iter().filter_map(axis).collect());
            Some(JointRow { name, bodies, axes, resistances: resistances(&settings) })
        };
        let (bodies, joints) = (rig.bodies().filter_map(body).collect(), rig.joints().filter_map(joint).collect());
        Self { rig, recorded, loaded, bodies, joints }
    }

    /// Of the rig image, the state and the scratch.
    fn bytes(&self) -> [usize; 3] {
        let rig = self.rig;
        [rig.as_bytes().len(), rig.state_words() * size_of::<u32>(), rig.scratch_words() * size_of::<u64>()]
    }

    /// How many shapes have each form, and the triangles of all their meshes.
    fn forms(&self) -> (BTreeMap<&'static str, usize>, usize) {
        let (mut forms, mut triangles) = (BTreeMap::new(), 0);
        for shape in self.rig.shapes() {
            let form = match shape.geometry {
                Geometry::Sphere { .. } => "sphere",
                Geometry::Capsule { .. } => "capsule",
                Geometry::Box { .. } => "box",
                Geometry::Cylinder { .. } => "cylinder",
                Geometry::Hull(_) => "hull",
                Geometry::Mesh(id) => {
                    triangles += self.rig.triangle_mesh(id).map_or(0, |mesh| mesh.triangles().len());
                    "mesh"
                }
                _ => "plane",
            };
            *forms.entry(form).or_default() += 1;
        }
        (forms, triangles)
    }

    fn json(&self) -> Value {
        let (rig, [image, state, scratch]) = (self.rig, self.bytes());
        let body = |(name, body): &(&str, BodyInfo)| json!({ "name": name, "mass": real_to_f64(body.mass), "kinematic": body.kinematic });
        let joint = |joint: &JointRow<'_>| {
            let axis = |row: &AxisRow| {
                let limit = row.limit.map(|bounds| bounds.map(Fx::to_num::<f64>));
                let speed_max = row.speed_max.map(Fx::to_num::<f64>);
                json!({ "axis": row.axis.name(), "limit": limit, "driven": row.driven, "max_speed": speed_max })
            };
            let axes: Value = joint.axes.iter().map(axis).collect();
            let mut row =
                json!({ "name": joint.name, "body_a": joint.bodies[0], "body_b": joint.bodies[1], "axes": axes });
            for (key, value, _) in joint.resistances {
                row[key] = real_to_f64(value).into();
            }
            row
        };
        let humanoid = self.loaded.and_then(Loaded::humanoid).unwrap_or_default();
        let (forms, triangles) = self.forms();
        let mut summary = json!({
            "name": rig.name(),
            "revision": rig.revision(),
            "rig_hash": format!("{:016x}", rig.hash()),
            "rate": rig.rate_hz().to_num::<f64>(),
            "substeps": rig.substeps(),
            "duration": rig.duration_ticks().map(|ticks| csv::seconds(rig, ticks)),
            "recorded_ticks": self.recorded.map(|recorded| recorded.ticks),
            "recording_complete": self.recorded.map(|recorded| recorded.is_complete),
            "bodies": self.bodies.len(),
            "joints": self.joints.len(),
            "shapes": forms,
            "triangles": triangles,
            "level_list": levels::all(rig).iter().map(levels::Level::json).collect::<Value>(),
            "humanoid": humanoid.bones.iter().cloned().collect::<Value>(),
            "humanoid_missing": humanoid.missing,
            "humanoid_pose": humanoid.pose(),
            "rig_bytes": image,
            "state_bytes": state,
            "scratch_bytes": scratch,
            "outputs": rig.outputs().map(|id| rig.output_name(id)).collect::<Value>(),
            "boards": self.loaded.map(board::fit_json),
            "kind_list": rig.kinds().map(|id| json!({ "name": rig.kind_name(id), "capacity": rig.capacity(id) })).collect::<Value>(),
            "body_list": self.bodies.iter().map(body).collect::<Value>(),
            "joint_list": self.joints.iter().map(joint).collect::<Value>(),
        });
        model::json(rig.model())
            .into_iter()
            .chain(rigging::json(rig.model()))
            .for_each(|(key, value)| summary[key] = value);
        summary
    }

    fn text(&self, file: &str) -> String {
        let (rig, [image, state, scratch]) = (self.rig, self.bytes());
        let mut lines = vec![
            format!("{file}: rig {:?}, revision {}, rig hash {:016x}", rig.name(), rig.revision(), rig.hash()),
            format!("rate      {} Hz", rig.rate_hz()),
            format!("substeps  {}", rig.substeps()),
        ];
        lines.extend(rig.duration_ticks().map(|ticks| format!("duration  {:.3} s", csv::seconds(rig, ticks))));
        lines.extend(self.recorded.map(|Recorded { ticks, is_complete }| {
            let remark = if is_complete { "" } else { ", incomplete" };
            format!("recorded  {ticks} ticks ({:.3} s){remark}", csv::seconds(rig, ticks))
        }));
        lines.push(format!(
            "memory    rig image {image} bytes (flash); state {state} and scratch {scratch} bytes (RAM)"
        ));
        lines.extend(self.loaded.map(board::fit_lines));
        let (forms, triangles) = self.forms();
        let forms = Vec::from_iter(forms.iter().map(|(form, count)| format!("{form} {count}"))).join(", ");
        let triangles = if triangles == 0 { String::new() } else { format!("; {triangles} triangles") };
        lines.extend((!forms.is_empty()).then(|| format!("shapes    {forms}{triangles}")));
        lines.extend(levels::all(rig).iter().flat_map(levels::Level::lines));

        let names = self.bodies.iter().map(|body| body.0).chain(self.joints.iter().map(|joint| joint.name));
        let width = names.map(|name| name.chars().count()).max().unwrap_or(0);
        lines.push(format!("bodies    {}", self.bodies.len()));
        lines.extend(self.bodies.iter().map(|(name, body)| {
            let weight = if body.kinematic {
                "kinematic".to_owned()
            } else {
                format!("{} kg", sinew_asset::tidy::digits(real_to_f64(body.mass), 6))
            };
            format!("  {name:width$}  {weight}")
        }));
        lines.push(format!("joints    {}", self.joints.len()));
        lines.extend(self.joints.iter().map(|JointRow { name, bodies: [a, b], axes, resistances }| {
            let resistances = resistances.map(|resistance| resistance_text(resistance, axes));
            let axes: Vec<String> = axes.iter().map(AxisRow::text).chain(resistances.into_iter().flatten()).collect();
            format!(
                "  {name:width$}  {a} to {b}: {}",
                if axes.is_empty() { "fixed".to_owned() } else { axes.join("; ") }
            )
        }));
        let outputs: Vec<&str> = rig.outputs().map(|id| rig.output_name(id)).collect();
        lines.extend((!outputs.is_empty()).then(|| format!("outputs   {}", outputs.len())));
        lines.extend(outputs.chunks(6).map(|names| format!("  {}", names.join(", "))));
        lines.extend(rig.kinds().map(|id| {
            let each = rig.kind(id).map_or("a grab".to_owned(), model::rig_counts);
            format!("kind      {}: up to {}, each {each}", rig.kind_name(id), rig.capacity(id))
        }));
        lines.extend(rig.model().into_iter().flat_map(model::text));
        lines.extend(rig.model().into_iter().flat_map(rigging::text));
        lines.extend(self.loaded.and_then(Loaded::humanoid).iter().flat_map(rigging::humanoid_text));
        lines.extend(self.loaded.iter().flat_map(|loaded| &loaded.compression).map(model::compression_line));
        lines.join("\n")
    }
}

/// With the first of `units` if the joint turns, and the second if it slides. `None` if it has no effect.
fn resistance_text((key, value, units): Resistance, axes: &[AxisRow]) -> Option<String> {
    let applies = [true, false].map(|is_angular| axes.iter().any(|row| row.axis.is_angular() == is_angular));
    let units: Vec<&str> =
        units.into_iter().zip(applies).filter_map(|(unit, applies)| applies.then_some(unit)).collect();
    (!units.is_empty() && !value.is_zero()).then(|| format!("{key} {value} {}", units.join(" and ")))
}

impl AxisRow {
    fn text(&self) -> String {
        let range = self.limit.map_or("free".to_owned(), |limit| self.axis.describe(limit));
        let unit = if self.axis.is_angular() { "rad/s" } else { "m/s" };
        let drive = match self.speed_max {
            _ if !self.driven => String::new(),
            Some(speed) => format!(", driven at up to {speed:.3} {unit}"),
            None => ", driven".to_owned(),
        };
        format!("{} {range}{drive}", self.axis.name())
    }
}
