//! The settings that change a model's meshes and clips while they are still floats, so that an exported GLB has them too.

use sinew_model::{BlendShape, Channel, Model, Skin};

use crate::prelude::*;
use crate::{Asset, MorphSettings, SkinningMethod, picks};

impl Asset {
    /// Applies the rig's skinning methods, morph weights, in-betweens and shifts to what its model's files hold.
    pub fn reshape(&self, model: &mut Model) -> Lowered<()> {
        let Some(source) = &self.model else { return Ok(()) };
        if let Some(method) = &source.skinning {
            set_skinning(model, "*", method).map_err(|refusal| refusal.under("model"))?;
        }
        each_under("model.meshes", &source.meshes, |_, settings| {
            Index::of_unique("mesh", model.meshes.iter().map(|mesh| mesh.name.as_str())).check_pick(&settings.name)?;
            settings.skinning.iter().try_for_each(|method| set_skinning(model, &settings.name, method))
        })?;
        for clip in 0..model.clips.len() {
            let mut settings = source.clips.iter().filter(|own| picks(&own.name, &model.clips[clip].name));
            if let Some(settings) = settings.rfind(|own| own.shift != [0.0; 3]) {
                model.shift_clip(clip, settings.shift.into());
            }
        }
        each_under("model.morphs", &source.morphs, |_, settings| set_morph(model, settings)).map(drop)
    }
}

fn set_skinning(model: &mut Model, pick: &str, method: &SkinningMethod) -> Lowered<()> {
    let bone_shares = match method {
        SkinningMethod::ByBone(given) => bone_shares(model, given)?,
        _ => Vec::new(),
    };
    for mesh in model.meshes.iter_mut().filter(|mesh| picks(pick, &mesh.name)) {
        let Some(Skin { bindings, influences, dual_quaternion_shares, .. }) = &mut mesh.skin else { continue };
        let shares: Vec<f64> = match method {
            SkinningMethod::Even(share) => vec![*share; influences.len()],
            SkinningMethod::ByVertex(shares) if shares.len() == influences.len() => shares.clone(),
            SkinningMethod::ByVertex(shares) => {
                let (given, name, needed) = (shares.len(), &mesh.name, influences.len());
                let problem = format!("has {given} shares, and mesh {name:?} has {needed} vertices; give one for each");
                return Err(Refusal::new("skinning", problem));
            }
            SkinningMethod::ByBone(_) => (influences.iter())
                .map(|pulls| pulls.iter().map(|pull| pull.weight * bone_shares[bindings[pull.binding].bone]))
                .map(|parts| parts.sum::<f64>().min(1.0))
                .collect(),
        };
        *dual_quaternion_shares = if shares.iter().any(|&share| share > 0.0) { shares } else { Vec::new() };
    }
    Ok(())
}

/// A bone that is not listed has its parent's share, and a root 0.
fn bone_shares(model: &Model, given: &[(String, f64)]) -> Lowered<Vec<f64>> {
    let names = Index::of_unique("bone", model.bones.iter().map(|bone| bone.name.as_str()));
    let mut shares = vec![None; model.bones.len()];
    for (name, share) in given {
        shares[names.find("skinning", name)? as usize] = Some(*share);
    }
    for bone in model.parents_first() {
        shares[bone] = shares[bone].or(model.bones[bone].parent.and_then(|parent| shares[parent]));
    }
    Ok(shares.into_iter().map(Option::unwrap_or_default).collect())
}

fn set_morph(model: &mut Model, settings: &MorphSettings) -> Lowered<()> {
    fn names(model: &Model) -> Index<'_> {
        Index::of_unique("morph", model.morphs.iter().map(|morph| morph.name.as_str()))
    }
    names(model).check_pick(&settings.name)?;
    for morph in model.morphs.iter_mut().filter(|morph| picks(&settings.name, &morph.name)) {
        morph.rest = settings.weight.unwrap_or(morph.rest);
    }
    for (name, weight) in &settings.in_betweens {
        let (whole, part) = (names(model).find("name", &settings.name)?, names(model).find("in_betweens", name)?);
        if whole == part || !merge(model, whole as usize, part as usize, *weight) {
            let problem = format!("puts {name:?} where the morph has a shape already; use another morph or weight");
            return Err(Refusal::new("in_betweens", problem));
        }
    }
    Ok(())
}

/// Makes the shapes of morph `part` those of `whole` at `weight`, and removes `part`. False if `whole` has one there.
fn merge(model: &mut Model, whole: usize, part: usize, weight: f64) -> bool {
    let renumber = |morph: &mut usize| *morph -= usize::from(*morph > part);
    for mesh in &mut model.meshes {
        if let Some(at) = mesh.shapes.iter().position(|shape| shape.morph == part) {
            let mut targets = mesh.shapes.remove(at).targets;
            targets.iter_mut().for_each(|target| target.full_weight *= weight);
            targets.extend(mesh.shapes.extract_if(.., |shape| shape.morph == whole).flat_map(|shape| shape.targets));
            targets.sort_by(|a, b| a.full_weight.total_cmp(&b.full_weight));
            if targets.windows(2).any(|pair| pair[0].full_weight == pair[1].full_weight) {
                return false;
            }
            mesh.shapes.push(BlendShape { morph: whole, targets });
            mesh.shapes.sort_by_key(|shape| shape.morph);
        }
        mesh.shapes.iter_mut().for_each(|shape| renumber(&mut shape.morph));
    }
    for clip in &mut model.clips {
        clip.tracks.retain(|track| track.channel != Channel::Weight(part));
        for track in &mut clip.tracks {
            if let Channel::Weight(morph) = &mut track.channel {
                renumber(morph);
            }
        }
    }
    model.morphs.remove(part);
    true
}
