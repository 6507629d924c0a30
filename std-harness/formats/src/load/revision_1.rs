//! Compiled rigs of revision 1. Their text was written when a rig with no `material` had no friction,
//! unless the options gave it a ground, and when no impact under 2 m/s bounced.

use std::borrow::Cow;

use sinew_asset::{Asset, Material, Syntax};
use sinew_core::{Rig, RigImage};

use super::Loaded;
use crate::Format;

/// m/s.
const BOUNCE_THRESHOLD: f64 = 2.0;

impl Loaded {
    /// The compiled rig at the present revision, with every number as it was compiled, and with text that means the
    /// same. It needs no other file.
    #[doc(hidden)]
    pub fn upgraded(&self) -> Cow<'_, RigImage> {
        upgraded(&self.image)
    }
}

pub(super) fn upgraded(image: &RigImage) -> Cow<'_, RigImage> {
    if image.rig().revision() != 1 {
        return Cow::Borrowed(image);
    }
    Cow::Owned(image.upgraded_with(|rig| present_text(rig).map(String::into_bytes)))
}

/// What its text meant. `None` if it has no text that is a rig file.
fn read(rig: Rig<'_>) -> Option<Asset> {
    let text = str::from_utf8(rig.source()).ok().filter(|text| !text.is_empty())?;
    let (mut asset, origin) = sinew_asset::parse("", text, Syntax::Toml).ok()?;
    if !origin.gives("material") && rig.shapes().next().is_some() {
        asset.material = Material::unset();
    }
    if asset.bounces() || rig.kinds().filter_map(|id| rig.kind(id).and_then(read)).any(|kind| kind.bounces()) {
        asset.bounce_threshold = BOUNCE_THRESHOLD;
    }
    Some(asset)
}

fn present_text(rig: Rig<'_>) -> Option<String> {
    let mut asset = read(rig)?;
    // A kind's own file is read again too, and where it had no friction it may have relied on the same default.
    for (pool, id) in
        asset.kinds.iter_mut().zip(rig.kinds()).filter(|(pool, _)| Format::of(&pool.file) != Some(Format::Compiled))
    {
        pool.material = rig.kind(id).and_then(read).map(|kind| kind.material).filter(|own| own.friction == 0.0);
    }
    Some(asset.to_toml(asset.model.clone()))
}

/// Whether `old` is of revision 1, and `new` has the same bones, faces and clips, and so has each of its kinds. The keys of those clips
/// may differ, since importing and retargeting have been mended.
pub(super) fn has_same_parts(old: Rig<'_>, new: Rig<'_>) -> bool {
    fn parts(rig: Rig<'_>) -> Option<impl PartialEq> {
        let model = rig.model()?;
        let bones = Vec::from_iter(model.bones().map(|id| model.bone_name(id)));
        let meshes = Vec::from_iter(model.meshes().filter_map(|id| model.mesh(id)).map(|mesh| {
            // A vertex that is in no face may since have been left out.
            let vertices = Vec::from_iter(mesh.vertices());
            let corners = mesh.triangles().flatten().map(|corner| vertices.get(corner as usize).cloned());
            (Vec::from_iter(corners), vertices.len() * usize::from(mesh.triangles().next().is_none()))
        }));
        let clips =
            Vec::from_iter(model.clips().filter_map(|id| model.clip(id)).map(|clip| (clip.name(), clip.duration())));
        Some((bones, meshes, clips))
    }
    let is_alike = |(old, new): (Rig<'_>, Rig<'_>)| match old.model() {
        Some(_) => parts(old) == parts(new),
        None => {
            old.kinds().len() > 0
                || RigImage::from_bytes(old.as_bytes()).is_ok_and(|old| upgraded(&old).rig().hash() == new.hash())
        }
    };
    let mut kinds = old.kinds().filter_map(|id| old.kind(id).zip(new.kind(id)));
    old.revision() == 1 && is_alike((old, new)) && kinds.all(is_alike)
}
