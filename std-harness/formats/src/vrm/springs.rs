//! The spring bones become one node, with a chain for each spring.

use glam::{DAffine3, DVec3};
use serde_json::Value;
use sinew_asset::Direction;
use sinew_asset::rigging::{ColliderGroup, ControlNode, Feel, NodeKind, Sway, SwayBone, SwayChain, SwayCollider};
use sinew_core::SwayDef;
use sinew_model::names::unique;
use sinew_model::{Model, Notes, along_bone_axes};

use super::{CORE_0, SPRINGS_1, Vrm, index, items, name, tidy};

const NODE_NAME: &str = "sway";
/// The length that VRM 0 gives to the last bone of a chain.
const TIP_LENGTH: f64 = 0.07;

struct Reader<'a> {
    vrm: &'a Vrm,
    model: &'a Model,
    notes: &'a mut Notes,
    rest: Vec<DAffine3>,
    /// Whether a chain turns each bone.
    is_taken: Vec<bool>,
    sway: Sway,
}

pub(super) fn node(vrm: &Vrm, model: &Model, notes: &mut Notes) -> Option<ControlNode> {
    let (rest, is_taken) = (model.rest_matrices(), vec![false; model.bones.len()]);
    let mut reader = Reader { vrm, model, notes, rest, is_taken, sway: Sway::default() };
    match vrm.extensions.get(SPRINGS_1) {
        Some(springs) => reader.version_1(springs),
        None => reader.version_0(&vrm.extensions[CORE_0]["secondaryAnimation"]),
    }
    let (mut sway, joints) = (reader.sway, reader.is_taken.iter().filter(|&&is_taken| is_taken).count());
    let met = std::collections::HashSet::<_>::from_iter(sway.chains.iter().flat_map(|chain| &chain.groups));
    sway.groups.retain(|group| met.contains(&group.name));
    let colliders: usize = sway.groups.iter().map(|group| group.colliders.len()).sum();
    if joints > SwayDef::JOINTS_MAX || colliders > SwayDef::COLLIDERS_MAX {
        let limits = format!("the limits are {} and {}", SwayDef::JOINTS_MAX, SwayDef::COLLIDERS_MAX);
        notes.file(format!(
            "its spring bones were left out, as they have {joints} joints and {colliders} colliders; {limits}"
        ));
        return None;
    }
    let names = unique(sway.chains.iter().flat_map(|chain| chain.name.as_deref()), &[]);
    sway.chains.iter_mut().zip(names).for_each(|(chain, name)| chain.name = Some(name));
    (joints > 0).then(|| ControlNode { name: Some(NODE_NAME.to_owned()), ..ControlNode::new(NodeKind::Sway(sway)) })
}

/// VRM 1.0 has a list. VRM 0 has a table in Unity's axes, whose Z is the opposite of the file's.
fn vector(given: &Value) -> Option<DVec3> {
    let part = |part: &Value| part.as_f64().unwrap_or(0.0);
    match given {
        Value::Array(_) => Some(DVec3::new(part(&given[0]), part(&given[1]), part(&given[2]))),
        Value::Object(_) => Some(DVec3::new(part(&given["x"]), part(&given["y"]), -part(&given["z"]))),
        _ => None,
    }
}

/// What `own` has that `chain` does not.
fn difference(own: &Feel, chain: &Feel) -> Feel {
    Feel {
        stiffness: own.stiffness.filter(|_| own.stiffness != chain.stiffness),
        drag: own.drag.filter(|_| own.drag != chain.drag),
        gravity: own.gravity.filter(|_| own.gravity != chain.gravity),
        radius: own.radius.filter(|_| own.radius != chain.radius),
    }
}

impl Reader<'_> {
    fn bone_name(&self, bone: usize) -> String {
        self.model.bones[bone].name.clone()
    }

    /// A radius or a stiffness, in the world's unit.
    fn size(&mut self, given: &Value, default: f64) -> f64 {
        tidy(given.as_f64().unwrap_or(default) * self.model.space.unit, 0.0..=Sway::RANGE, self.notes)
    }

    fn tidied(&mut self, vector: DVec3) -> [f64; 3] {
        vector.to_array().map(|part| tidy(part, -Sway::RANGE..=Sway::RANGE, self.notes))
    }

    /// A point in a node's space, in metres along its axes.
    fn point(&mut self, bone: usize, given: &Value) -> [f64; 3] {
        self.tidied(along_bone_axes(&self.rest[bone], vector(given).unwrap_or_default() * self.model.space.unit))
    }

    /// The key of the stiffness differs between the versions.
    fn feel(&mut self, entry: &Value, stiffness: &str) -> Feel {
        let (space, power) = (self.model.space, entry["gravityPower"].as_f64().unwrap_or(0.0));
        let gravity = space.turn * vector(&entry["gravityDir"]).unwrap_or(DVec3::NEG_Y) * power * space.unit;
        Feel {
            stiffness: Some(self.size(&entry[stiffness], 1.0)),
            drag: Some(tidy(entry["dragForce"].as_f64().unwrap_or(0.5), 0.0..=1.0, self.notes)),
            gravity: Some(self.tidied(gravity)),
            radius: Some(self.size(&entry["hitRadius"], 0.0)),
        }
    }

    /// A sphere, or a capsule if it has a `tail`.
    fn rounded(&mut self, bone: usize, shape: &Value) -> SwayCollider {
        SwayCollider {
            bone: self.bone_name(bone),
            position: self.point(bone, &shape["offset"]),
            to: shape.get("tail").map(|tail| self.point(bone, tail)),
            radius: self.size(&shape["radius"], 0.0),
            is_inside: shape["inside"] == true,
            normal: None,
        }
    }

    fn collider(&mut self, entry: &Value) -> Option<SwayCollider> {
        let bone = self.vrm.bone(&entry["node"])?;
        let shape = entry["extensions"]["VRMC_springBone_extended_collider"].get("shape").unwrap_or(&entry["shape"]);
        if let Some(plane) = shape.get("plane") {
            let normal = vector(&plane["normal"]).unwrap_or(DVec3::Z).try_normalize()?;
            let (position, normal) = (self.point(bone, &plane["offset"]), Some(Direction(self.tidied(normal))));
            return Some(SwayCollider { bone: self.bone_name(bone), position, normal, ..SwayCollider::default() });
        }
        let Some(capsule) = shape.get("capsule") else { return Some(self.rounded(bone, shape.get("sphere")?)) };
        let collider = self.rounded(bone, capsule);
        Some(SwayCollider { to: Some(collider.to.unwrap_or_default()), ..collider })
    }

    /// A group that has no name gets that of its first bone.
    fn set_groups(
        &mut self,
        entries: &[Value],
        mut colliders: impl FnMut(&mut Self, &Value) -> Vec<Option<SwayCollider>>,
    ) {
        let mut groups = Vec::new();
        for entry in entries {
            let given = colliders(self, entry);
            if given.contains(&None) {
                self.notes.file("a collider of its spring bones has no node or no shape, and was left out");
            }
            let colliders = Vec::from_iter(given.into_iter().flatten());
            let own = entry["name"].as_str().and_then(name).or_else(|| name(&colliders.first()?.bone));
            groups.push(ColliderGroup { name: own.unwrap_or_else(|| "group".to_owned()), colliders });
        }
        let names = unique(groups.iter().map(|group| group.name.as_str()), &[]);
        groups.iter_mut().zip(names).for_each(|(group, name)| group.name = name);
        self.sway.groups = groups;
    }

    /// A chain with the centre and the groups of a spring, and no bones yet.
    fn chain(&mut self, spring: &Value) -> SwayChain {
        let mut groups = indexmap::IndexSet::new();
        for given in items(&spring["colliderGroups"]) {
            match index(given).and_then(|index| self.sway.groups.get(index)) {
                Some(group) if group.colliders.is_empty() => {}
                Some(group) => _ = groups.insert(group.name.clone()),
                None => self.notes.file("a spring names a collider group that the file lacks, which was left out"),
            }
        }
        let center = self.vrm.bone(&spring["center"]).map(|bone| self.bone_name(bone));
        SwayChain { center, groups: groups.into_iter().collect(), ..SwayChain::default() }
    }

    fn version_1(&mut self, springs: &Value) {
        let colliders = Vec::from_iter(items(&springs["colliders"]).iter().map(|entry| self.collider(entry)));
        self.set_groups(items(&springs["colliderGroups"]), |_, group| {
            let members = items(&group["colliders"]).iter().take(SwayDef::COLLIDERS_MAX + 1);
            members.map(|own| colliders.get(index(own)?)?.clone()).collect()
        });
        for (number, spring) in items(&springs["springs"]).iter().enumerate() {
            if let Err(problem) = self.spring(spring) {
                let label = spring["name"].as_str().and_then(name).unwrap_or_else(|| number.to_string());
                self.notes.part("spring", &label, format!("left out, since {problem}"));
            }
        }
    }

    /// The last joint only ends the one before it.
    fn spring(&mut self, spring: &Value) -> Result<(), &'static str> {
        let joints = items(&spring["joints"]);
        let bones = joints.iter().map(|joint| self.vrm.bone(&joint["node"])).collect::<Option<Vec<_>>>();
        let bones = bones.ok_or("a joint names no node")?;
        let [turning @ .., last] = &bones[..] else { return Ok(()) };
        let Some(&root) = turning.first() else { return Ok(()) };
        if !bones.windows(2).all(|pair| self.model.lineage(pair[1]).skip(1).any(|above| above == pair[0])) {
            return Err("a joint is not below the one before it");
        }
        if turning.iter().any(|&bone| self.is_taken[bone]) {
            return Err("an earlier spring has one of its joints");
        }
        let mut chain = self.chain(spring);
        chain.name = spring["name"].as_str().and_then(name).or_else(|| name(&self.bone_name(root)));
        chain.feel = self.feel(&joints[0], "stiffness");
        for (&bone, joint) in turning.iter().zip(joints) {
            let feel = difference(&self.feel(joint, "stiffness"), &chain.feel);
            chain.bones.push(SwayBone { bone: self.bone_name(bone), feel });
            self.is_taken[bone] = true;
        }
        chain.bones.push(SwayBone { bone: self.bone_name(*last), feel: Feel::default() });
        self.add(chain);
        Ok(())
    }

    fn add(&mut self, mut chain: SwayChain) {
        chain.name.get_or_insert_with(|| "chain".to_owned());
        chain.feel.gravity.take_if(|gravity| *gravity == [0.0; 3]);
        self.sway.chains.push(chain);
    }

    fn version_0(&mut self, secondary: &Value) {
        self.set_groups(items(&secondary["colliderGroups"]), |reader, group| {
            let bone = reader.vrm.bone(&group["node"]);
            items(&group["colliders"]).iter().map(|sphere| Some(reader.rounded(bone?, sphere))).collect()
        });
        for group in items(&secondary["boneGroups"]) {
            // The specification spells it so.
            let blank = SwayChain { feel: self.feel(group, "stiffiness"), ..self.chain(group) };
            for root in items(&group["bones"]) {
                match index(root).filter(|_| self.vrm.bone(root).is_some()) {
                    Some(root) => self.tree(root, &blank),
                    None => self.notes.file("a spring names a node that the file lacks, which was left out"),
                }
            }
        }
    }

    /// Every node from `root` down turns towards its first child, so each later child starts a chain of its own. A node
    /// stays with the first chain that reaches it.
    fn tree(&mut self, root: usize, blank: &SwayChain) {
        let (nodes, mut roots) = (&self.vrm.nodes, vec![root]);
        while let Some(root) = roots.pop() {
            let Some(first) = nodes[root].bone.filter(|&bone| !self.is_taken[bone]) else { continue };
            let mut chain = SwayChain { name: name(&self.bone_name(first)), ..blank.clone() };
            let (mut node, mut bone) = (root, first);
            loop {
                chain.bones.push(SwayBone { bone: self.bone_name(bone), feel: Feel::default() });
                if std::mem::replace(&mut self.is_taken[bone], true) {
                    break;
                }
                let mut children = nodes[node].children.iter().filter_map(|&child| Some((child, nodes[child].bone?)));
                let Some(next) = children.next() else {
                    chain.tip = Some(self.tip(bone));
                    break;
                };
                roots.extend(children.rev().map(|child| child.0));
                (node, bone) = next;
            }
            self.add(chain);
        }
    }

    /// It carries on the line from the bone's parent.
    fn tip(&mut self, bone: usize) -> [f64; 3] {
        let (matrix, parent) = (self.rest[bone], self.model.bones[bone].parent);
        let line = matrix.translation - parent.map_or(DVec3::ZERO, |parent| self.rest[parent].translation);
        let direction = along_bone_axes(&matrix, matrix.inverse().transform_vector3(line)).normalize_or_zero();
        self.tidied(direction * TIP_LENGTH * self.model.space.unit)
    }
}
