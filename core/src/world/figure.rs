//! A pose in model space, ready to skin or to draw.

use super::memory::Buffer;
use super::{MemoryError, View};
use crate::geom::{Affine, Pose, Transform, Vec3};
use crate::num::{Fx, Long, Q, lerp};
use crate::pose::{Locals, to_model_space};
use crate::rig::def::Parameter;
use crate::rig::model::records::Local;
use crate::rig::{BoneId, ClipId, MeshId, Model, MorphId};
use crate::skin::{Detail, Palette, PaletteLayout, PosedMesh, Slots, each_share, hash_vertices, write_palette};
use crate::state::model::Playback;
use crate::state::{cut, record};
use core::fmt;

/// A model in one pose: each bone's matrix, and room to skin by them. It is no part of any state, so nothing done to
/// it changes a hash, and one figure can serve any number of instances in turn.
pub struct Figure<'a> {
    model: Model<'a>,
    detail: Detail,
    placement: Pose,
    /// The matrices, the local pose, the scalars and a palette.
    memory: Buffer<'a, u64>,
}

impl Model<'_> {
    /// The memory that a [`Figure`] needs, in 64-bit words.
    pub fn figure_words(&self) -> usize {
        self.bones.len() * (size_of::<Affine>() + size_of::<Local>()) / 8 + self.scalars.len() + Palette::words(self)
    }
}

impl<'a> Figure<'a> {
    /// The model at rest, with memory from the heap.
    #[cfg(feature = "alloc")]
    pub fn new(model: Model<'a>) -> Self {
        Self::at_rest(model, Buffer::Owned(alloc::vec![0; model.figure_words()]))
    }

    /// The model at rest, in the caller's memory: at least [`Model::figure_words`].
    pub fn with_memory(model: Model<'a>, memory: &'a mut [u64]) -> Result<Self, MemoryError> {
        let error = MemoryError { state_words: 0, scratch_words: model.figure_words() };
        Ok(Self::at_rest(model, Buffer::Borrowed(memory.get_mut(..error.scratch_words).ok_or(error)?)))
    }

    fn at_rest(model: Model<'a>, memory: Buffer<'a, u64>) -> Self {
        let mut figure = Self { model, detail: Detail::FULL, placement: Pose::IDENTITY, memory };
        figure.rest();
        figure
    }

    fn parts(&mut self) -> (&mut [Affine], Locals<'_>, &mut [u64]) {
        let (mut memory, record) = (&mut *self.memory, &self.model.record);
        let matrices = cut(&mut memory, record.bones.count);
        let bones = cut(&mut memory, record.bones.count);
        (matrices, Locals { bones, scalars: cut(&mut memory, record.scalars.count) }, memory)
    }

    fn pose(&mut self, placement: Pose, edit: impl FnOnce(&Model, &mut Locals)) {
        let (model, level) = (self.model, self.detail.level);
        let (matrices, mut locals, _) = self.parts();
        edit(&model, &mut locals);
        to_model_space(model.bones, locals.bones, level, matrices);
        self.placement = placement;
    }

    /// Sets the level of detail for this pose and the ones after it. At first it is [`Detail::FULL`].
    pub fn set_detail(&mut self, detail: Detail) {
        self.detail = detail;
        self.pose(self.placement, |_, _| ());
    }

    /// Takes the rest pose.
    pub fn rest(&mut self) {
        self.pose(self.model.record.placement.get(), |model, locals| locals.rest(model));
    }

    /// Takes the pose that a clip's keys give `time` s after its start, with any root motion left in. Only the keys and
    /// the controls that they move count; for all else that a rig does, [`follow`](Self::follow) a simulation.
    pub fn sample(&mut self, clip: ClipId, time: Fx) {
        let playback = Playback { clip: clip.0, time: time.into(), speed: Fx::ONE.into(), ..Playback::SILENT };
        self.pose(self.model.record.placement.get(), |model, locals| {
            locals.rest(model);
            crate::clip::apply(model, &playback, &|_| Q::ONE, locals);
            crate::control::apply_controls(model, locals);
        });
    }

    /// Takes the pose of a simulation, or of an instance, of the same rig. What another rig lacks stays as it was.
    pub fn follow<'v>(&mut self, view: impl Into<View<'v>>) {
        let view = view.into();
        self.follow_between(view, view, Fx::ONE);
    }

    /// Takes the pose that is `share` (0 to 1) of the way from one tick's to the next's, for a frame between the two.
    pub fn follow_between<'v>(&mut self, from: impl Into<View<'v>>, to: impl Into<View<'v>>, share: Fx) {
        let (Some(from), Some(to)) = (from.into().model(), to.into().model()) else { return };
        let t = Q::from_fx(share.clamp(Fx::ZERO, Fx::ONE));
        self.pose(from.instance.placement.get().mix(to.instance.placement.get(), t), |_, locals| {
            for (own, (old, new)) in locals.bones.iter_mut().zip(from.bones.iter().zip(to.bones)) {
                let (old, new) = (old.get(), new.get());
                *own = Local::new(
                    Transform { scale: old.scale.mix(new.scale, t), ..new }.with_pose(old.pose().mix(new.pose(), t)),
                );
            }
            for (own, (old, new)) in locals.scalars.iter_mut().zip(from.scalars.iter().zip(to.scalars)) {
                *own = lerp(old.fx(), new.fx(), t).into();
            }
        });
    }

    /// Moves it to `placement`, and gives each bone what `local` makes of its transform in its parent's space.
    #[doc(hidden)]
    pub fn adjust(&mut self, placement: Pose, mut local: impl FnMut(BoneId, Transform) -> Transform) {
        self.pose(placement, |_, locals| {
            for (bone, own) in (0..).zip(locals.bones.iter_mut()) {
                *own = Local::new(local(BoneId(bone), own.get()));
            }
        });
    }

    /// Where model space is in the world.
    pub fn placement(&self) -> Pose {
        self.placement
    }

    /// Every bone in model space.
    pub fn bones_in_model_space(&self) -> &[Affine] {
        bytemuck::cast_slice(&self.memory[..self.model.bones.len() * size_of::<Affine>() / 8])
    }

    /// A bone in its parent's space.
    pub fn local(&self, id: BoneId) -> Option<Transform> {
        let start = size_of_val(self.bones_in_model_space()) / 4;
        self.bones_in_model_space()
            .get(id.index())
            .and(record(bytemuck::cast_slice(&self.memory), start, id.0))
            .map(Local::get)
    }

    /// A bone in the world.
    pub fn bone(&self, id: BoneId) -> Option<Affine> {
        self.bones_in_model_space().get(id.index()).map(|&bone| Affine::from(self.placement) * bone)
    }

    /// A morph's weight.
    pub fn morph(&self, id: MorphId) -> Option<Fx> {
        self.parameter(Parameter::Morph(id))
    }

    /// The value of a morph, a slider or a control's coordinate. `None` if the model has no such parameter.
    pub fn parameter(&self, parameter: Parameter) -> Option<Fx> {
        let start = self.model.bones.len() * (size_of::<Affine>() + size_of::<Local>()) / 4;
        record(bytemuck::cast_slice(&self.memory), start, self.model.scalar(parameter)?).copied().map(Long::fx)
    }

    /// A mesh in this pose, or the one that replaces it at this level of detail.
    pub fn mesh(&mut self, id: MeshId) -> Option<PosedMesh<'_>> {
        let (model, detail) = (self.model, self.detail);
        let (bones, locals, memory) = self.parts();
        PosedMesh::new(&model, id, detail, bones, locals.scalars, memory)
    }

    /// How much of each of a mesh's [blend shapes](crate::Mesh::blend_shapes) is in this pose: the weights of a renderer's morph targets.
    pub fn blend_shape_shares(&mut self, id: MeshId) -> Option<impl Iterator<Item = Fx> + '_> {
        let mesh = self.model.mesh(id)?;
        let (_, locals, _) = self.parts();
        Some(each_share(&mesh, locals.scalars).map(|own| own.map_or(Fx::ZERO, |(_, share)| share.to_fx())))
    }

    /// The hash of every vertex of every mesh, in full detail, as a model with `hash_vertices` keeps it.
    pub fn vertex_hash(&mut self) -> u64 {
        let (model, detail) = (self.model, self.detail);
        self.set_detail(Detail::FULL);
        let (bones, locals, memory) = self.parts();
        let hash = hash_vertices(&model, bones, locals.scalars, memory);
        self.set_detail(detail);
        hash
    }

    /// Writes a mesh's palette to the start of `out`, as the bits of `f32`s, and gives the number of rows. It takes the
    /// mesh to the world less `origin`, which should be near the camera. `None` if there is no such mesh, or no room.
    pub fn write_palette(
        &self,
        id: MeshId,
        layout: PaletteLayout,
        origin: Vec3,
        out: &mut [[u32; 4]],
    ) -> Option<usize> {
        let level = self.detail.level;
        let mesh = self.model.mesh(self.model.mesh_at_level(id, level))?;
        let (slots, rows) =
            (Slots { model: &self.model, mesh: &mesh, bones: self.bones_in_model_space(), level }, layout.rows());
        let out = out.get_mut(..mesh.slot_count() * rows)?;
        write_palette(&slots, Pose::at(-origin) * self.placement, layout, out);
        Some(out.len())
    }

    /// [`write_palette`](Self::write_palette) for each instance in turn, back to back, for one instanced draw. Slot `s`
    /// of instance `i` starts at row (`i`·slots + `s`)·[`rows`](PaletteLayout::rows).
    pub fn write_palettes<'v>(
        &mut self,
        instances: impl IntoIterator<Item: Into<View<'v>>>,
        id: MeshId,
        layout: PaletteLayout,
        origin: Vec3,
        out: &mut [[u32; 4]],
    ) -> Option<usize> {
        instances.into_iter().try_fold(0, |rows, instance| {
            self.follow(instance);
            Some(rows + self.write_palette(id, layout, origin, &mut out[rows..])?)
        })
    }
}

impl fmt::Debug for Figure<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Figure({:?}, {:?})", self.model, self.detail)
    }
}
