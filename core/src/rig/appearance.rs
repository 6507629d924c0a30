//! What a renderer needs of a model beyond its shape: UVs, materials and images, with the meanings that glTF gives them.
//!
//! A rig may go without, and its [hash](crate::Rig::hash) is the same either way. Give them in
//! [`MeshDef::surface`](crate::MeshDef::surface) and [`ModelDef`](crate::ModelDef), and read them from a [`Mesh`] and a [`Model`].

use super::heap::Heap;
use super::model::looks::{LooksRecord, MaterialRecord, SurfaceRecord};
use super::records::NONE;
use super::{Mesh, Model};
use crate::num::Fx;
use core::fmt;

/// Numbers that each drawn vertex may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attribute {
    /// At rest. At a hard edge it differs from the normal of the mesh's vertex.
    Normal,
    /// At rest, and then 1 or −1 for the side of the bitangent.
    Tangent,
    /// The first set of UVs. (0, 0) is an image's top left corner.
    Uv,
    /// The second set.
    SecondUv,
    /// Linear red, green, blue and alpha.
    Color,
}

impl Attribute {
    /// All of them, in their stored order.
    #[doc(hidden)]
    pub const ALL: [Self; 5] = [Self::Normal, Self::Tangent, Self::Uv, Self::SecondUv, Self::Color];

    /// How many numbers a vertex has of it.
    pub const fn width(self) -> usize {
        match self {
            Self::Uv | Self::SecondUv => 2,
            Self::Normal => 3,
            Self::Tangent | Self::Color => 4,
        }
    }
}

/// How a mesh is drawn. Where UVs or normals break, one vertex of the mesh is drawn as several.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SurfaceDef<'a> {
    /// For each drawn vertex, its place in the mesh. Default: none, and each vertex is drawn once.
    pub vertices: &'a [u32],
    /// Of drawn vertices, counter-clockwise. They count only with `vertices`; without, they are the mesh's.
    pub triangles: &'a [[u32; 3]],
    /// The numbers of each drawn vertex in turn, as the bits of `f32`s. Default: none.
    pub attributes: &'a [(Attribute, &'a [u32])],
    /// A place among the model's materials. Default: none.
    pub material: Option<u32>,
}

/// What a material does with its alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// What has less than this is not drawn.
    Mask(Fx),
    /// It is mixed with what lies behind.
    Blend,
}

/// What lies past the edge of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// Its last pixel.
    Clamp,
    /// Its mirror image.
    Mirror,
}

/// An image, and how it is laid on a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// A place among the model's images.
    pub image: u32,
    /// Whether it follows [`Attribute::SecondUv`]. Default false.
    pub uses_second_uv: bool,
    /// Along U and V. Default: repeat.
    pub wrap: [Wrap; 2],
    /// Whether pixels stay square when it is enlarged. Default false.
    pub is_nearest: bool,
    /// UVs are scaled by this, then turned, then offset, as in `KHR_texture_transform`. Default 1.
    pub scale: [Fx; 2],
    /// rad. Default 0.
    pub rotation: Fx,
    /// Default 0.
    pub offset: [Fx; 2],
    /// Of a normal or an occlusion texture. Default 1.
    pub strength: Fx,
}

impl Texture {
    /// That image, repeated along the first UVs.
    pub const fn new(image: u32) -> Self {
        Self {
            image,
            uses_second_uv: false,
            wrap: [Wrap::Repeat; 2],
            is_nearest: false,
            scale: [Fx::ONE; 2],
            rotation: Fx::ZERO,
            offset: [Fx::ZERO; 2],
            strength: Fx::ONE,
        }
    }
}

/// A metallic-roughness material. Colours are linear, and each texture multiplies its factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Material<'a> {
    /// What people call it.
    pub name: &'a str,
    /// Red, green, blue and alpha. Default: white.
    pub color: [Fx; 4],
    /// Default: black.
    pub emissive: [Fx; 3],
    /// 0 to 1. Default 1.
    pub metallic: Fx,
    /// 0 to 1. Default 1.
    pub roughness: Fx,
    /// Default: opaque.
    pub alpha: Alpha,
    /// Whether the back of a triangle is drawn too. Default false.
    pub is_double_sided: bool,
    /// Whether it shows its colour whatever the light. Default false.
    pub is_unlit: bool,
    /// In sRGB.
    pub color_texture: Option<Texture>,
    /// In sRGB.
    pub emissive_texture: Option<Texture>,
    /// Blue is metallic, and green is roughness.
    pub metallic_roughness_texture: Option<Texture>,
    /// In tangent space.
    pub normal_texture: Option<Texture>,
    /// In red.
    pub occlusion_texture: Option<Texture>,
}

impl<'a> Material<'a> {
    /// glTF's default material, with no texture.
    pub const fn new(name: &'a str) -> Self {
        Self {
            name,
            color: [Fx::ONE; 4],
            emissive: [Fx::ZERO; 3],
            metallic: Fx::ONE,
            roughness: Fx::ONE,
            alpha: Alpha::Opaque,
            is_double_sided: false,
            is_unlit: false,
            color_texture: None,
            emissive_texture: None,
            metallic_roughness_texture: None,
            normal_texture: None,
            occlusion_texture: None,
        }
    }
}

/// How a compiled mesh is drawn.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    mesh: Mesh<'a>,
    record: SurfaceRecord,
}

impl<'a> Mesh<'a> {
    /// `None` if the rig was compiled with no appearance.
    pub fn surface(&self) -> Option<Surface<'a>> {
        Some(Surface { mesh: *self, record: self.heap.item(LooksRecord::of(self.heap)?.surfaces, self.index)? })
    }
}

impl<'a> Surface<'a> {
    /// For each drawn vertex, its place in the mesh, which has its position, its influences and its blend shapes.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = u32> + use<'a> {
        let stored = self.heap().table::<u32>(self.record.vertices);
        let count = if stored.len() == 0 { self.mesh.vertex_count() } else { stored.len() };
        (0..count as u32).map(move |drawn| stored.get(drawn).map_or(drawn, |vertex| *vertex))
    }

    /// Of drawn vertices, counter-clockwise.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> + use<'a> {
        let span = if self.record.vertices.count == 0 { self.mesh.record.triangles } else { self.record.triangles };
        self.heap().table::<[u32; 3]>(span).iter().map(|triangle| *triangle)
    }

    /// The numbers of each drawn vertex in turn, as the bits of `f32`s. There are none if it lacks that attribute.
    pub fn attribute(&self, attribute: Attribute) -> impl ExactSizeIterator<Item = u32> + use<'a> {
        self.heap().table::<u32>(self.record.attributes[attribute as usize]).iter().map(|bits| *bits)
    }

    /// A place among the model's materials.
    pub fn material(&self) -> Option<u32> {
        (self.record.material != NONE).then_some(self.record.material)
    }

    fn heap(&self) -> Heap<'a> {
        self.mesh.heap
    }
}

impl fmt::Debug for Surface<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Surface({:?}, {} vertices)", self.mesh.name(), self.vertices().len())
    }
}

impl<'a> Model<'a> {
    /// Its materials, in the definition's order.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = Material<'a>> + use<'a> {
        let heap = self.mesh_heap;
        let records = heap.table::<MaterialRecord>(LooksRecord::of(heap).unwrap_or_default().materials);
        records.iter().map(move |record| record.get(heap))
    }

    /// The file of each image, such as a PNG or a JPEG.
    pub fn images(&self) -> impl ExactSizeIterator<Item = &'a [u8]> + use<'a> {
        let heap = self.mesh_heap;
        heap.table(LooksRecord::of(heap).unwrap_or_default().images).iter().map(move |span| heap.bytes(*span))
    }
}
