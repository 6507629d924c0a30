//! An entity for each instance, and for each of its parts.
//!
//! ```text
//! Instance ─┬─ Body ── Shape        shapes, if its rig has no model
//!           └─ Figure ─┬─ Bone ── Bone
//!                      └─ Skin
//! ```

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::camera::visibility::DynamicSkinnedMeshBounds;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use sinew_core::{BodyId, BodyRef, BoneId, InstanceId, KindId, MeshId, Model, Rig, ShapeId, View};

use crate::looks::{Looks, Stores};
use crate::source::Source;
use crate::{RigAsset, convert};

/// An instance, or the rig's own parts. Its name is its kind's, and it stays at the origin. It is despawned with all below it when
/// the instance goes, as one may in a rollback.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct Instance {
    /// [`InstanceId::WORLD`] for the rig's own parts.
    pub id: InstanceId,
    /// `None` for those.
    pub kind: Option<KindId>,
    /// The number that it was spawned with.
    pub tag: u32,
}

/// A body, under its own name.
#[derive(Component, Clone, Copy, Debug, Deref)]
#[require(Transform, Visibility)]
pub struct Body(pub BodyRef);

/// The mesh of a shape, under the name of its body, or `ground`. It starts grey.
#[derive(Component, Clone, Copy, Debug, Deref)]
pub struct Shape(pub ShapeId);

/// An instance's model space.
#[derive(Component, Clone, Copy, Debug, Deref)]
#[require(Transform, Visibility)]
pub struct Figure(pub InstanceId);

/// A bone, under its own name. What is made its child goes with it.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct Bone {
    /// Whose it is.
    pub instance: InstanceId,
    /// Which.
    pub id: BoneId,
}

/// A skinned mesh, under its own name. It starts with the rig's material, which all instances of the kind share.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Skin {
    /// Whose it is.
    pub instance: InstanceId,
    /// Which.
    pub id: MeshId,
}

/// The entities of one instance.
pub(crate) struct Shown {
    instance: Instance,
    root: Entity,
    pub bodies: Vec<Entity>,
    pub figure: Option<Entity>,
    pub bones: Vec<Entity>,
    /// Those that have blend shapes.
    pub morphing: Vec<(MeshId, Entity)>,
}

/// From the ids in events and hits to entities.
#[derive(Resource, Default)]
pub struct Instances {
    asset: Option<RigAsset>,
    looks: BTreeMap<Option<KindId>, Looks>,
    pub(crate) shown: BTreeMap<InstanceId, Shown>,
}

impl Instances {
    /// An instance's entity, with what it is.
    pub fn get(&self, id: InstanceId) -> Option<(Entity, Instance)> {
        self.shown.get(&id).map(|shown| (shown.root, shown.instance))
    }

    /// A body's entity.
    pub fn body(&self, body: BodyRef) -> Option<Entity> {
        self.shown.get(&body.instance)?.bodies.get(body.body.index()).copied()
    }

    /// A bone's entity.
    pub fn bone(&self, instance: InstanceId, bone: BoneId) -> Option<Entity> {
        self.shown.get(&instance)?.bones.get(bone.index()).copied()
    }

    fn despawn_unless(&mut self, commands: &mut Commands, stays: impl Fn(Instance) -> bool) {
        for (_, shown) in self.shown.extract_if(.., |_, shown| !stays(shown.instance)) {
            commands.entity(shown.root).try_despawn();
        }
    }

    fn clear(&mut self, commands: &mut Commands) {
        self.despawn_unless(commands, |_| false);
        *self = Self::default();
    }
}

pub fn clear(mut instances: ResMut<Instances>, mut commands: Commands) {
    instances.clear(&mut commands);
}

fn instance_of(view: View<'_>) -> Instance {
    Instance { id: view.id(), kind: view.kind(), tag: view.tag() }
}

/// Makes the entities those of the state. Events would not do, since a rollback takes back spawns and removals without any.
pub fn follow<S: Source>(
    source: Res<S>,
    time: Res<Time<Fixed>>,
    instances: ResMut<Instances>,
    mut stores: Stores,
    mut commands: Commands,
) {
    let instances = instances.into_inner();
    if instances.asset.as_ref().is_none_or(|asset| !Arc::ptr_eq(&asset.0, &source.asset().0)) {
        instances.clear(&mut commands);
        instances.asset = Some(source.asset().clone());
    }
    let world = source.picture_at(&time).map(|picture| picture.view());
    instances.despawn_unless(&mut commands, |own| {
        world.and_then(|world| world.instance(own.id)).map(instance_of) == Some(own)
    });

    for view in world.into_iter().flat_map(|world| std::iter::once(world).chain(world.instances())) {
        if instances.shown.contains_key(&view.id()) {
            continue;
        }
        let own = source.simulation().rig();
        let name = view.kind().map_or(own.name(), |kind| own.kind_name(kind));
        let instance = instance_of(view);
        let root = commands.spawn((instance, Name::new(name.to_owned()))).id();
        let mut shown =
            Shown { instance, root, bodies: Vec::new(), figure: None, bones: Vec::new(), morphing: Vec::new() };
        // A grab has no rig.
        if let Some(rig) = view.rig() {
            let looks = instances.looks.entry(view.kind()).or_insert_with(|| stores.looks(rig, view.kind().is_none()));
            shown.spawn_bodies(rig, looks, &mut commands);
            rig.model().inspect(|model| shown.spawn_figure(*model, looks, &mut commands));
        }
        instances.shown.insert(view.id(), shown);
    }
}

impl Shown {
    fn spawn_bodies(&mut self, rig: Rig<'_>, looks: &Looks, commands: &mut Commands) {
        let (instance, name) = (self.instance.id, |body: BodyId| Name::new(rig.body_name(body).to_owned()));
        for body in rig.bodies() {
            self.bodies.push(commands.spawn((Body(BodyRef::new(instance, body)), name(body), ChildOf(self.root))).id());
        }
        for look in &looks.shapes {
            let body = look.shape.body;
            commands.spawn((
                Shape(ShapeId { instance, body, index: look.shape.index }),
                body.map_or(Name::new("ground"), name),
                ChildOf(body.map_or(self.root, |body| self.bodies[body.index()])),
                convert::pose(look.shape.pose),
                Mesh3d(look.mesh.clone()),
                MeshMaterial3d(look.material.clone()),
            ));
        }
    }

    fn spawn_figure(&mut self, model: Model<'_>, looks: &Looks, commands: &mut Commands) {
        let instance = self.instance.id;
        let figure = *self.figure.insert(commands.spawn((Figure(instance), ChildOf(self.root))).id());
        let entity_of = |bones: &[Entity], bone: Option<BoneId>| bone.map_or(figure, |bone| bones[bone.index()]);
        for (id, bone) in model.bones().filter_map(|id| Some((id, model.bone(id)?))) {
            let parent = ChildOf(entity_of(&self.bones, bone.parent));
            self.bones.push(commands.spawn((Bone { instance, id }, Name::new(bone.name.to_owned()), parent)).id());
        }
        for look in &looks.skins {
            let joints = look.bones.iter().map(|&bone| entity_of(&self.bones, bone)).collect();
            let mut skin = commands.spawn_empty();
            if look.blend_shapes > 0 {
                skin.insert(MeshMorphWeights::Value { weights: vec![0.0; look.blend_shapes] });
                self.morphing.push((look.id, skin.id()));
            }
            skin.insert((
                Skin { instance, id: look.id },
                Name::new(model.mesh_name(look.id).to_owned()),
                ChildOf(figure),
                SkinnedMesh { inverse_bindposes: look.inverse_binds.clone(), joints },
                DynamicSkinnedMeshBounds,
                Mesh3d(look.mesh.clone()),
                MeshMaterial3d(look.material.clone()),
            ));
        }
    }
}
