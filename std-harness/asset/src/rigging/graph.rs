//! The control graph: nodes and machines, and the ties between bodies and bones.

use std::collections::HashSet;

use bumpalo::Bump;
use sinew_core::{BindingDef, BodyId, BoneId, JointId, MuscleDef, NodeDef, NodeKind, RigDef, Signal, SliderId};

use super::character::Cast;
use super::{Amount, Rigging, each, find_signal};
use crate::model::ModelNames;
use crate::prelude::*;
use crate::{Asset, Part};

/// What names are looked up in, and where lists are kept.
pub(crate) struct Scope<'a, 'b> {
    pub rig: RigDef<'a>,
    pub names: &'b ModelNames<'a>,
    pub arena: &'a Bump,
}

impl<'a> Scope<'a, '_> {
    pub fn bone(&self, field: &str, name: &str) -> Lowered<BoneId> {
        self.names.bones.find(field, name).map(BoneId::new)
    }

    pub fn amount(&self, field: &str, given: &Amount) -> Lowered<sinew_core::Amount> {
        let mut amount = sinew_core::Amount::new(fx(field, given.share)?);
        amount.slider =
            given.slider.as_ref().map(|name| self.names.sliders.find(field, name)).transpose()?.map(SliderId::new);
        Ok(amount)
    }

    pub fn list<T, U: Copy>(&self, given: &[T], lower: impl Fn(&T) -> Lowered<U>) -> Lowered<&'a [U]> {
        Ok(self.arena.alloc_slice_copy(&given.iter().map(lower).collect::<Lowered<Vec<U>>>()?))
    }

    pub fn bones(&self, field: &str, names: &[String]) -> Lowered<&'a [BoneId]> {
        self.list(names, |name| self.bone(field, name))
    }

    pub fn signal(&self, field: &str, name: &str) -> Lowered<Signal> {
        find_signal(&self.rig, field, name)
    }

    pub fn settable(&self, name: &str) -> Lowered<Signal> {
        match self.signal("to", name)? {
            Signal::Bone(..) if !name.contains(".pose_") => {
                Err(Refusal::new("to", "is on a bone with no control; add that bone to `controls`"))
            }
            signal => Ok(signal),
        }
    }
}

pub(crate) fn add_graph<'a>(
    asset: &Asset,
    rigging: &'a Rigging,
    names: &ModelNames<'a>,
    rig: &mut RigDef<'a>,
    arena: &'a Bump,
) -> Lowered<()> {
    let scope = Scope { rig: *rig, names, arena };
    let (bindings, muscles) = (bindings(asset, &scope)?, muscles(asset, &scope)?);
    let Some(model) = &mut rig.model else { return Ok(()) };
    (model.bindings, model.muscles) = (arena.alloc_slice_copy(&bindings), arena.alloc_slice_copy(&muscles));

    let mut taken = HashSet::new();
    let mut nodes = each("nodes", &rigging.nodes, |node| {
        node.name.iter().try_for_each(|name| check_name(name, (!taken.insert(name)).then_some("another node")))?;
        scope.node(node, &rigging.nodes)
    })?;
    if let Some(character) = rigging.character.as_ref().filter(|&own| *own != Default::default()) {
        let bodies = Index::new("body", asset.bodies.iter().map(|body| body.name.as_str()), Part::Body)?;
        let cast = Cast { scope: &scope, triggers: &rigging.triggers(), bodies: &bodies };
        let def = cast.character(character).map_err(|refusal| refusal.under("character"))?;
        nodes.push(NodeDef::new("character", NodeKind::Character(arena.alloc(def))));
    }
    model.nodes = arena.alloc_slice_copy(&nodes);
    rigging.add_machines(model, names, arena)
}

fn bindings(asset: &Asset, scope: &Scope<'_, '_>) -> Lowered<Vec<BindingDef>> {
    let mut bindings = Vec::new();
    for (index, body) in asset.bodies.iter().enumerate() {
        let binding = || match &body.bone {
            None if body.blend == Default::default() => Ok(None),
            None => Err(Refusal::new("blend", "has no bone to pose; give the body a `bone`")),
            Some(bone) => {
                let mut def = BindingDef::new(BodyId::new(index as u32), scope.bone("bone", bone)?);
                def.blend = scope.amount("blend", &body.blend)?;
                Ok(Some(def))
            }
        };
        bindings.extend(binding().map_err(|refusal| refusal.of(Part::Body(index)))?);
    }
    Ok(bindings)
}

fn muscles(asset: &Asset, scope: &Scope<'_, '_>) -> Lowered<Vec<MuscleDef>> {
    let mut muscles = Vec::new();
    for (index, strength) in asset.joints.iter().enumerate().filter_map(|(k, joint)| Some((k, joint.muscle.as_ref()?)))
    {
        let mut def = MuscleDef::new(JointId::new(index as u32));
        let strength = match scope.rig.model {
            Some(_) => scope.amount("muscle", strength),
            None => Err(Refusal::new("muscle", "has no animation to follow; give the rig a `model` or `bones`")),
        };
        def.strength = strength.map_err(|refusal| refusal.of(Part::Joint(index)))?;
        muscles.push(def);
    }
    Ok(muscles)
}
