//! Reading the lists in the `model` table: settings of clips, masks and levels of detail.

use super::list::Listed;
use super::value::Read;
use crate::asset::document::{Fault, Node, Value};
use crate::asset::units::Kind;
use crate::model::{ClipSettings, Level, Mask, RootMotion};

impl Listed for ClipSettings {
    const LIST: &'static str = "model.clips";

    fn create(node: &Node) -> Read<Self> {
        let mut clip = Self::default();
        clip.update(node)?;
        node.require(&["name"]).map(|()| clip)
    }

    fn update(&mut self, node: &Node) -> Read {
        node.each(&["name", "error", "root_motion"], |key, node| {
            match key {
                "name" => self.name = node.text()?,
                "error" => self.error = node.optional(super::model::clip_error)?,
                _ => self.root_motion = node.optional(|node| root_motion(node, self.root_motion.clone()))?,
            }
            Ok(())
        })
    }

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }
}

/// A table that changes `current`, or only the name of a bone.
fn root_motion(node: &Node, current: Option<RootMotion>) -> Read<RootMotion> {
    let required: &[&str] = if current.is_none() { &["bone"] } else { &[] };
    let mut motion = current.unwrap_or_default();
    if let Value::Text(bone) = &node.value {
        return Ok(RootMotion { bone: bone.clone(), ..motion });
    }
    node.each(&["bone", "vertical", "turn"], |key, node| {
        match key {
            "bone" => motion.bone = node.text()?,
            "vertical" => motion.vertical = node.flag()?,
            _ => motion.turn = node.flag()?,
        }
        Ok(())
    })?;
    node.require(required).map(|()| motion)
}

impl Listed for Mask {
    const LIST: &'static str = "model.masks";

    fn create(node: &Node) -> Read<Self> {
        let mut mask = Self::default();
        mask.update(node)?;
        node.require(&["name"]).map(|()| mask)
    }

    fn update(&mut self, node: &Node) -> Read {
        node.each(&["name", "bones", "morphs"], |key, node| match key {
            "name" => node.text().map(|name| self.name = name),
            "bones" => shares(&mut self.bones, node),
            _ => shares(&mut self.morphs, node),
        })
    }

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }
}

/// A table of shares by name, or a list of the names whose share is 1.
fn shares(shares: &mut Vec<(String, f64)>, node: &Node) -> Read {
    if let Value::List(_) = node.value {
        *shares = names(node)?.into_iter().map(|name| (name, 1.0)).collect();
        return Ok(());
    }
    by_name(shares, node, "write a list of names, or shares as in { spine = 0.5, neck = 1 }", |node| {
        let share = Some(node.number(Kind::Ratio)?).filter(|share| (0.0..=1.0).contains(share));
        share.ok_or_else(|| node.expected("write a share from 0 to 1"))
    })
}

impl Listed for Level {
    const LIST: &'static str = "model.levels";

    fn create(node: &Node) -> Read<Self> {
        let mut level = Self::default();
        level.update(node).map(|()| level)
    }

    fn update(&mut self, node: &Node) -> Read {
        node.each(&["meshes", "still_bones"], |key, node| match key {
            "meshes" => by_name(&mut self.meshes, node, "write a table, as in { body = \"body_low\" }", Node::text),
            _ => names(node).map(|names| self.still_bones = names),
        })
    }
}

/// A list of names, each kept once.
fn names(node: &Node) -> Read<Vec<String>> {
    let Value::List(items) = &node.value else { return Err(node.expected("write a list of names in quotes")) };
    Ok(items.iter().map(Node::text).collect::<Read<indexmap::IndexSet<_>>>()?.into_iter().collect())
}

/// A table replaces `pairs`, and a step of an override changes or adds one.
fn by_name<T>(pairs: &mut Vec<(String, T)>, node: &Node, advice: &str, read: impl Fn(&Node) -> Read<T>) -> Read {
    let entries = node.entries().ok_or_else(|| node.expected(advice))?;
    match &node.value {
        Value::Step { entry, .. } => pairs.retain(|pair| pair.0 != entry.key),
        _ => pairs.clear(),
    }
    for entry in entries {
        if entry.node.entries().is_some() {
            let message = format!("`{}` is followed by a dot; put a name that has a dot in double quotes", entry.key);
            return Err(Fault::new(Some(entry.at), message));
        }
        pairs.push((entry.key.clone(), read(&entry.node).map_err(|fault| fault.under(&entry.key))?));
    }
    Ok(())
}
