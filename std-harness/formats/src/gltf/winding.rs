//! A model's triangles face outward in their mesh's own space. In glTF they wind the other way under a node that mirrors, even where
//! a skin moves them and the node does not.

use std::borrow::Cow;

use sinew_model::Model;

/// From the one rule to the other, either way.
pub(super) fn exchange(model: &mut Cow<'_, Model>) {
    let rest = model.rest_matrices();
    let mirrors = |matrix: glam::DAffine3| matrix.matrix3.determinant() < 0.0;
    let mut bindings = model.meshes.iter().flat_map(|mesh| &mesh.skin).flat_map(|skin| &skin.bindings);
    if !rest.iter().copied().any(mirrors) && !bindings.any(|binding| mirrors(binding.inverse_bind)) {
        return;
    }
    for sheet in model.sheets().into_iter().filter(|sheet| mirrors(sheet.placement(&rest)) != mirrors(rest[sheet.node]))
    {
        model.to_mut().meshes[sheet.meshes].iter_mut().for_each(|mesh| mesh.turn_faces());
    }
}
