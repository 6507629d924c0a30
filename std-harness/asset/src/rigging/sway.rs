//! Hair and clothes that move as the spring bones of VRM do.

use std::ops::Range;

use indexmap::IndexSet;
use sinew_core::{BoneId, BonePoint, SwayChainDef, SwayColliderDef, SwayDef, SwayJointDef, SwayShape, Vec3};

use super::graph::Scope;
use super::node::{ANY_BONE, or_default};
use crate::placement::Direction;
use crate::prelude::*;

keys! {
    pub struct Sway {
        /// Named sets of [colliders](vrm.md#spring-bones), which its chains share.
        groups [named("collider_groups"), engine_name("colliders"), section]: Vec<ColliderGroup>,
            List::inner("nodes.collider_groups", Wrap::Always);
        /// Its [chains](vrm.md#spring-bones), with up to 8,192 bones that turn.
        chains [required, section]: Vec<SwayChain>, List::inner("nodes.chains", Wrap::Always);
    }
}

keys! {
    pub struct SwayChain by name {
        /// What overrides call it.
        name: Option<String>;
        /// Each is below the last: a name, or a table with its `bone` and settings of its own. Each turns towards the next.
        bones [required]: Vec<SwayBone>, List::inner("nodes.chains.bones", Wrap::WhenLong);
        /// A point in the last bone's own axes. With it, that bone turns too.
        tip: Option<Vector>, Kind::Length;
        feel [flat(false)]: Feel;
        /// A bone whose own motion does not sway it.
        center [otherwise("the world")]: Option<String>;
        /// The names of those that it meets, in order.
        groups [named("collider_groups")]: Vec<String>;
    }
}

keys! {
    pub struct SwayBone by bone {
        /// The bone's name.
        bone [required, written_short]: String;
        feel [flat(true)]: Feel;
    }
}

const JOINT: SwayJointDef = SwayJointDef::new(ANY_BONE);
const RADIUS: Within = Within(Kind::Length, 0.0..=Sway::RANGE, "write a length from 0 to 1 km");
const STIFFNESS: Within = Within(Kind::Speed, 0.0..=Sway::RANGE, "write a number from 0 to 1000");

fn inherited(key: Key) -> Key {
    Key { assumed: None, ..key.otherwise("its chain's") }
}

keys! {
    /// How a chain moves, or one bone of it.
    pub struct Feel(is_of_bone: bool) {
        /// How hard each bone is pushed back to its animated direction.
        stiffness [assumed(JOINT.stiffness), when(is_of_bone, inherited)]: Option<f64>, optional(STIFFNESS);
        /// The share of its speed that it loses in 1/60 s.
        drag [assumed(JOINT.drag), when(is_of_bone, inherited)]: Option<f64>, optional(Within::SHARE);
        /// How hard it is pushed along each of the world's axes. The rig's own gravity does not act.
        gravity [assumed("[0, 0, 0]"), when(is_of_bone, inherited)]: Option<Vector>, Kind::Speed;
        /// How far each bone's far end keeps from colliders and the ground.
        radius [assumed(JOINT.radius), when(is_of_bone, inherited)]: Option<f64>, optional(RADIUS);
    }
}

keys! {
    pub struct ColliderGroup by name {
        /// What chains call it.
        name [required]: String;
        /// Its spheres, capsules and planes.
        colliders [required]: Vec<SwayCollider>, List::inner("nodes.collider_groups.colliders", Wrap::WhenLong);
    }
}

keys! {
    pub struct SwayCollider {
        /// The bone that carries it.
        bone [required]: String;
        /// In that bone's own axes: a sphere's middle, one end of a capsule, or a point of a plane.
        position: Vector, Kind::Length;
        /// The capsule's other end, likewise.
        to: Option<Vector>, Kind::Length;
        /// That of the sphere or the capsule.
        radius [required, unless("normal")]: f64, RADIUS;
        /// Chains keep within it.
        is_inside [named("inside")]: bool;
        /// Makes it a plane, with chains on this side.
        normal: Option<Direction>;
    }
}

impl Sway {
    /// The bound on a radius, a stiffness and each part of a gravity.
    pub const RANGE: f64 = (SwayDef::RANGE.to_bits() >> 32) as f64;
}

impl<'a> Scope<'a, '_> {
    pub fn sway(&self, sway: &Sway) -> Lowered<SwayDef<'a>> {
        let groups = Index::of_unique("collider group", sway.groups.iter().map(|group| group.name.as_str()));
        let mut colliders = Vec::new();
        let members = each_under("collider_groups", &sway.groups, |index, group| {
            check_name(&group.name, (groups.find("name", &group.name)? as usize != index).then_some("another group"))?;
            let first = colliders.len() as u32;
            colliders.extend(each_under("colliders", &group.colliders, |_, own| self.sway_collider(own))?);
            Ok(first..colliders.len() as u32)
        })?;
        if colliders.len() > SwayDef::COLLIDERS_MAX {
            let problem = format!("have {} colliders; keep to {}", colliders.len(), SwayDef::COLLIDERS_MAX);
            return Err(Refusal::new("collider_groups", problem));
        }
        let mut chains = each_under("chains", &sway.chains, |_, chain| self.sway_chain(chain, &groups, &members))?;
        self.sort_chains(&mut chains, &colliders)?;
        Ok(SwayDef::new(self.arena.alloc_slice_copy(&chains), self.arena.alloc_slice_copy(&colliders)))
    }

    fn sway_collider(&self, collider: &SwayCollider) -> Lowered<SwayColliderDef> {
        let at = BonePoint::new(self.bone("bone", &collider.bone)?, collider.position.lower("position")?);
        let (end, radius) = (collider.to.unwrap_or(collider.position).lower("to")?, fx("radius", collider.radius)?);
        let shape = match &collider.normal {
            Some(_) if collider.to.is_some() || collider.is_inside || collider.radius != 0.0 => {
                return Err(Refusal::new(
                    "normal",
                    "makes a plane, which has no `to`, `radius` or `inside`; leave those out",
                ));
            }
            Some(normal) => SwayShape::Plane(normal.lower("normal")?),
            None if collider.is_inside => SwayShape::Inside(end, radius),
            None => SwayShape::Outside(end, radius),
        };
        Ok(SwayColliderDef::new(at, shape))
    }

    /// `members` has the colliders of each group.
    fn sway_chain(&self, chain: &SwayChain, groups: &Index<'_>, members: &[Range<u32>]) -> Lowered<SwayChainDef<'a>> {
        let joints = self.list(&chain.bones, |own| self.sway_joint(own, &chain.feel))?;
        for (pair, names) in joints.windows(2).zip(chain.bones.windows(2)) {
            if !self.ancestors(pair[1].bone).any(|above| above == pair[0].bone) {
                let problem = format!(
                    "have {:?} after {:?}, which it is not below; list them from the root",
                    names[1].bone, names[0].bone
                );
                return Err(Refusal::new("bones", problem));
            }
        }
        let mut def = match (joints, chain.tip) {
            ([.., last], Some(tip)) => SwayChainDef::new(joints, BonePoint::new(last.bone, tip.lower("tip")?)),
            ([turning @ .., last], None) if !turning.is_empty() => {
                SwayChainDef::new(turning, BonePoint::new(last.bone, Vec3::ZERO))
            }
            _ => {
                return Err(Refusal::new("bones", "are too few for any to turn; give two or more, or one and a `tip`"));
            }
        };
        let met =
            chain.groups.iter().map(|name| groups.find("collider_groups", name)).collect::<Lowered<IndexSet<_>>>()?;
        let colliders = Vec::from_iter(met.into_iter().flat_map(|group| members[group as usize].clone()));
        def.colliders = self.arena.alloc_slice_copy(&colliders);
        def.center = chain.center.as_ref().map(|name| self.bone("center", name)).transpose()?;
        Ok(def)
    }

    fn sway_joint(&self, SwayBone { bone, feel }: &SwayBone, chain: &Feel) -> Lowered<SwayJointDef> {
        let mut def = SwayJointDef::new(self.bone("bones", bone)?);
        def.stiffness = or_default("stiffness", feel.stiffness.or(chain.stiffness), def.stiffness)?;
        def.drag = or_default("drag", feel.drag.or(chain.drag), def.drag)?;
        def.gravity = feel.gravity.or(chain.gravity).unwrap_or_default().lower("gravity")?;
        def.radius = or_default("radius", feel.radius.or(chain.radius), def.radius)?;
        Ok(def)
    }

    fn parent(&self, bone: BoneId) -> Option<BoneId> {
        self.names.def.bones[bone.index()].parent
    }

    fn ancestors(&self, bone: BoneId) -> impl Iterator<Item = BoneId> {
        std::iter::successors(self.parent(bone), |&bone| self.parent(bone))
    }

    /// Puts each chain after those that it hangs from, and those that meet a swaying collider after the rest.
    fn sort_chains(&self, chains: &mut [SwayChainDef<'_>], colliders: &[SwayColliderDef]) -> Lowered<()> {
        let bones = self.names.def.bones;
        let mut turns = vec![false; bones.len()];
        for (index, chain) in chains.iter().enumerate() {
            if let Some(joint) = chain.joints.iter().find(|own| std::mem::replace(&mut turns[own.bone.index()], true)) {
                let problem =
                    format!("turn {:?}, as an earlier chain does; keep it in one", bones[joint.bone.index()].name);
                return Err(Refusal::new(&format!("chains.{index}.bones"), problem));
            }
        }
        // Parents come before their children.
        let with_all_below = |mut marks: Vec<bool>| {
            (0..bones.len())
                .for_each(|own| marks[own] |= bones[own].parent.is_some_and(|parent| marks[parent.index()]));
            marks
        };
        let (sways, mut waits) = (with_all_below(turns), vec![false; bones.len()]);
        let root = |chain: &SwayChainDef<'_>| chain.joints[0].bone.index();
        for chain in &*chains {
            waits[root(chain)] = chain.colliders.iter().any(|&own| sways[colliders[own as usize].at.bone.index()]);
        }
        let waits = with_all_below(waits);
        chains.sort_by_key(|chain| (waits[root(chain)], root(chain)));
        Ok(())
    }
}
