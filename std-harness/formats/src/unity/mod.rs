//! Unity prefabs and scenes to assets. `docs/unity.md` gives the rules.
//!
//! ```text
//! text -> yaml: documents -> prefab: objects -> hierarchy: nodes -> collider, body, joint, frozen
//! ```

mod body;
mod collider;
mod frozen;
mod hierarchy;
mod joint;
mod limit;
mod mesh;
mod object;
mod prefab;
mod project;
mod report;
mod settings;
mod size;
mod space;
mod write;
mod yaml;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use sinew_asset::{Asset, Body, Joint, Origin, Part, WORLD};
use sinew_core::SpringLaw;
use sinew_model::names::unique;
use sinew_model::{Error, Notes};

use crate::inputs::Inputs;
use collider::Collider;
use hierarchy::GameObject;
use joint::End;
use mesh::Meshes;
use object::{Link, Object};
use project::Project;
use settings::Settings;
use space::Space;
pub(crate) use write::write;
use yaml::Class;

const FORCE_TEXT: &str =
    "in Unity, set Edit > Project Settings > Editor > Asset Serialization to Force Text, which saves it again";

/// The text of a file in Unity's text format.
pub(crate) fn decode(file: &str, bytes: &[u8], warnings: &mut Vec<String>) -> Result<String, Error> {
    let message = match crate::text::decode(file, bytes, warnings) {
        Ok(text) if text.lines().any(|line| line.starts_with(yaml::HEADER)) => return Ok(text),
        Ok(_) => format!("this holds no Unity objects; check the file, or {FORCE_TEXT}"),
        Err(error) if !bytes.contains(&0) => return Err(error),
        Err(_) => format!("this was saved in Unity's binary format; {FORCE_TEXT}"),
    };
    Err(Error::new(file, message))
}

pub(crate) fn import<'a>(
    file: &'a str,
    text: &'a str,
    inputs: &mut Inputs,
    warnings: &mut Vec<String>,
) -> Result<(Asset, Origin<'a>), Error> {
    let (mut project, mut notes) = (Project::around(file), Notes::default());
    let path = Path::new(file);
    let mut asset = Asset {
        name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        spring_law: SpringLaw::Physx,
        ..Asset::default()
    };
    let settings = settings::read(&mut project, &mut asset, &mut notes)?;
    let objects = prefab::objects(file, &yaml::documents(file, text)?, &mut project, &mut notes)?;
    let is_prefab = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("prefab"));
    let nodes = hierarchy::nodes(&objects, is_prefab, &mut notes)?;
    if let Some((rigidbody, absence)) = unplaced_rig(&nodes) {
        let message = format!("this Rigidbody is on an object whose place is not known: {absence}");
        return Err(Error::new(file, message).at(text, Some(rigidbody.at)));
    }

    let mut parts = Parts::default();
    parts.add_bodies(&nodes, &settings, &mut project, &mut Meshes::new(&objects, inputs), &mut notes)?;
    if parts.rigidbodies.is_empty() {
        let mut reasons: Vec<String> = notes.into_warnings().take(3).collect();
        reasons.extend(report::not_simulated(&objects).map(|components| format!("not simulated: {components}")));
        let reasons: String = reasons.iter().map(|reason| format!("\n  {reason}")).collect();
        return Err(Error::new(file, format!("there is no active Rigidbody to simulate; add one in Unity{reasons}")));
    }
    parts.add_joints(&objects, &mut notes)?;

    let bodies = parts.bodies.iter().enumerate().map(|(index, (_, at))| (Part::Body(index), *at));
    let joints = parts.joints.iter().enumerate().map(|(index, (_, at))| (Part::Joint(index), *at));
    let origin = Origin::imported(file, text, bodies.chain(joints).collect());
    asset.bodies = parts.bodies.into_iter().map(|(body, _)| body).collect();
    asset.joints = parts.joints.into_iter().map(|(joint, _)| joint).collect();
    report::note_omissions(&objects, &asset, &mut notes);
    project.files(file).for_each(|path| inputs.add(path));
    warnings.extend(notes.into_warnings());
    Ok((asset, origin))
}

/// A Rigidbody that cannot be placed and that the rig needs, since it has a joint or no other can be placed either.
fn unplaced_rig<'a>(nodes: &[GameObject<'a>]) -> Option<(&'a Object, &'a str)> {
    let bodies = || nodes.iter().filter(|node| node.active).filter_map(|node| Some((node, node.rigidbody()?)));
    let is_joint = |(_, component): &&(usize, &Object)| matches!(component.class(), Class::Joint(_));
    let joints = bodies().flat_map(|(node, _)| node.components.iter().filter(is_joint));
    let connected: HashSet<Link> = joints.map(|(_, joint)| joint.link("m_ConnectedBody")).collect();
    let none_is_placed = bodies().all(|(node, _)| node.absence.is_some());
    bodies().find_map(|(node, (index, rigidbody))| {
        let is_jointed = connected.contains(&Link::To(index)) || node.components.iter().any(|each| is_joint(&each));
        Some((rigidbody, node.absence?)).filter(|_| is_jointed || none_is_placed)
    })
}

/// The bodies and joints so far, each with the byte offset that it came from.
#[derive(Default)]
struct Parts<'a> {
    bodies: Vec<(Body, usize)>,
    joints: Vec<(Joint, usize)>,
    /// Where the first bodies came from: each one's node, its Rigidbody, and that one's place among the objects.
    rigidbodies: Vec<(&'a GameObject<'a>, &'a Object, usize)>,
}

impl<'a> Parts<'a> {
    /// A body for each Rigidbody, and after them the scenery.
    fn add_bodies(
        &mut self,
        nodes: &'a [GameObject<'a>],
        settings: &Settings,
        project: &mut Project,
        meshes: &mut Meshes<'_>,
        notes: &mut Notes,
    ) -> Result<(), Error> {
        // A collider belongs to the nearest Rigidbody at or above it.
        let mut owners: Vec<Option<usize>> = vec![None; nodes.len()];
        let mut owned: Vec<Vec<Collider>> = Vec::new();
        let mut scenery = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            owners[index] = node.parent.and_then(|parent| owners[parent]);
            let Some(&(_, first)) = node.components.first() else { continue };
            if !node.active {
                notes.object(&node.name, "inactive, so left out");
                continue;
            }
            if let Some(absence) = node.absence {
                notes.object(&node.name, format!("left out, since its place is not known: {absence}"));
                continue;
            }
            if let Some((place, rigidbody)) = node.rigidbody() {
                owners[index] = Some(owned.len());
                owned.push(Vec::new());
                self.rigidbodies.push((node, rigidbody, place));
            } else if node.components.iter().any(|(_, component)| matches!(component.class(), Class::Joint(_))) {
                notes.object(&node.name, "there is no Rigidbody, so the joint was left out");
            }
            let is_dynamic =
                !owners[index].map_or(Ok(true), |owner| self.rigidbodies[owner].1.flag("m_IsKinematic", false))?;
            for collider in collider::colliders(node, is_dynamic, settings, project, meshes, notes)? {
                match owners[index] {
                    Some(owner) => owned[owner].push(collider),
                    None => scenery.extend(body::scenery(node, &collider, notes).map(|body| (body, first.at))),
                }
            }
        }
        for (&(node, rigidbody, _), colliders) in self.rigidbodies.iter().zip(&owned) {
            self.bodies.push((body::body(node, rigidbody, colliders, settings, notes)?, rigidbody.at));
        }
        self.bodies.extend(scenery);
        let names = unique(self.bodies.iter().map(|(body, _)| body.name.as_str()), &[WORLD]);
        self.bodies.iter_mut().zip(names).for_each(|((body, _), name)| body.name = name);
        Ok(())
    }

    /// A joint for each joint component, and after them those for frozen axes.
    fn add_joints(&mut self, objects: &[Object], notes: &mut Notes) -> Result<(), Error> {
        let by_place: HashMap<usize, usize> = self.rigidbodies.iter().map(|&(.., place)| place).zip(0..).collect();
        let end = |body: usize| End { name: Some(&self.bodies[body].0.name), space: self.rigidbodies[body].0.space };
        for (owner, (node, ..)) in self.rigidbodies.iter().enumerate() {
            let mut note = |message: &str| notes.object(&node.name, message);
            for (_, source) in &node.components {
                let Class::Joint(class) = source.class() else { continue };
                let world = End { name: None, space: Space::WORLD };
                let connected = match source.link("m_ConnectedBody") {
                    _ if source.link("m_ConnectedArticulationBody") != Link::None => None,
                    Link::None => Some(world),
                    Link::To(place) if !objects[place].removed => {
                        by_place.get(&place).copied().filter(|body| *body != owner).map(end)
                    }
                    _ => {
                        note("the connected body no longer exists, so as in Unity the joint holds on to the world");
                        Some(world)
                    }
                };
                match connected {
                    Some(connected) => {
                        self.joints.push((joint::joint(class, source, [end(owner), connected], &mut note)?, source.at));
                    }
                    None => note("the joint leads to no other body that is simulated, and was left out"),
                }
            }
        }
        for ((body, at), (_, rigidbody, _)) in self.bodies.iter().zip(&self.rigidbodies) {
            let joint = frozen::joint(body, rigidbody.bits("m_Constraints")?).filter(|_| !body.kinematic);
            self.joints.extend(joint.map(|joint| (joint, *at)));
        }
        let names = unique(self.joints.iter().map(|(joint, _)| joint.name.as_str()), &[]);
        self.joints.iter_mut().zip(names).for_each(|((joint, _), name)| joint.name = name);
        Ok(())
    }
}
