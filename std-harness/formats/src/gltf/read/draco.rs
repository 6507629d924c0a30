//! Primitives that are compressed by `KHR_draco_mesh_compression`.
//!
//! The stream holds the triangles and the attributes. Its own counts are used, since an encoder may split or merge vertices and
//! leave the accessors as they were. Morph targets lie outside it, in the order of its vertices.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder};
use sinew_model::limits;

use super::accessor::{Data, Numbers, index_below};
use super::schema::{self, Primitive};
use super::{Read, Within, item};
use crate::budget::Budget;

pub(super) const EXTENSION: &str = "KHR_draco_mesh_compression";

pub(super) struct Unpacked<'a> {
    source: &'a schema::Draco,
    mesh: draco_core::Mesh,
}

impl<'a> Unpacked<'a> {
    /// `None` if the primitive is not compressed, or also holds a plain copy, which has lost nothing.
    pub fn new(data: &Data<'_>, primitive: &'a Primitive, positions: usize) -> Read<Option<Self>> {
        let Some(source) = primitive.extensions.as_ref().and_then(|own| own.draco.as_ref()) else { return Ok(None) };
        if item(&data.document.accessors, "accessors", positions)?.buffer_view.is_some() {
            return Ok(None);
        }
        let mesh = data.view(source.buffer_view).and_then(|stream| decode(stream, &data.budget));
        let mesh = mesh.within(|| EXTENSION.into())?;
        data.unpacked_max.set(data.unpacked_max.get().max(mesh.num_points()));
        Ok(Some(Self { source, mesh }))
    }

    /// Three to a triangle.
    pub fn indices(&self) -> Read<Vec<u32>> {
        let checked = |corner: u32| index_below(corner.into(), self.mesh.num_points(), "vertices").map(|_| corner);
        self.mesh.faces().iter().flatten().map(|corner| checked(corner.0)).collect()
    }

    /// The attribute that this accessor describes, or `None` if it lies outside the stream.
    pub fn attribute(&self, data: &Data<'_>, name: &str, accessor: usize, widths: &[usize]) -> Option<Read<Numbers>> {
        let id = *self.source.attributes.get(name)?;
        Some(data.read_from(accessor, widths, |width, unit| {
            let (count, attribute) = (self.mesh.num_points(), self.mesh.attribute_by_unique_id(id));
            let attribute = attribute
                .filter(|attribute| usize::from(attribute.num_components()) == width)
                .ok_or_else(|| format!("its Draco data has no attribute {id} of {width} numbers; export it again"))?;
            data.budget.spend(count * width)?;
            // Fractions that the stream holds as floats are already scaled.
            let scale = unit.filter(|_| matches!(attribute.data_type(), DataType::Float32 | DataType::Float64));
            let values = attribute.read_f32s(count, width).into_iter();
            Ok(values.map(|value| f64::from(value) * scale.unwrap_or(1.0)).collect())
        }))
    }
}

fn decode(stream: &[u8], budget: &Budget) -> Read<draco_core::Mesh> {
    let numbers = budget.left() as u64;
    let most = DecodeLimits::default().with_max_faces(numbers / 3).with_max_decoded_bytes(numbers.saturating_mul(4));
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new().decode(&mut DecoderBuffer::new(stream).with_limits(most), &mut mesh).map_err(
        |error| match error.kind() {
            ErrorKind::LimitExceeded => Budget::SPENT.to_owned(),
            _ => format!("the Draco data is damaged, or is no mesh ({error}); copy or export the file again"),
        },
    )?;
    limits::VERTICES.check(mesh.num_points()).map_err(|problem| format!("the mesh {problem}"))?;
    // Attributes that nothing reads have cost their decoding too.
    let values = (0..mesh.num_attributes()).map(|id| mesh.attribute(id).size());
    budget.spend(3 * mesh.num_faces() + values.sum::<usize>())?;
    Ok(mesh)
}
