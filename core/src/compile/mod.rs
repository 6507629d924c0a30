//! From definitions to a rig image, in integers, so that every machine writes the same bytes.

mod body;
mod control;
mod cues;
mod error;
mod joint;
mod mass;
mod model;
mod outputs;
mod shapes;
mod ties;
mod trees;
mod writer;

pub use error::{CompileError, Cycle, Problem};

use crate::num::{Fx, Long, Real, Wide};
use crate::rig::def::{RigDef, SpringLaw};
use crate::rig::heap::Span;
use crate::rig::model::records::ModelRecord;
use crate::rig::records::{
    BodyRecord, Clock, Counts, CueRecord, FORMAT_VERSION, Header, JointRecord, NONE, REVISION, Settings, ShapeRecord,
    TieKind, TieRecord,
};
use crate::rig::{BodyId, JointId, Place, Rig, swap_to_stored};
use crate::state::{Layout, State, cut};
use control::Controls;
use writer::Writer;
use xxhash_rust::xxh64::xxh64;

/// 4 GB, so that every offset and count fits a word.
const IMAGE_WORDS_MAX: usize = 1 << 30;

impl RigDef<'_> {
    /// Checks the definition and compiles it.
    #[cfg(feature = "alloc")]
    pub fn compile(&self) -> Result<crate::rig::RigImage, CompileError> {
        let needed = self.words_needed();
        let mut buffer = alloc::vec![0; if needed <= IMAGE_WORDS_MAX { needed } else { 0 }];
        let words = self.write(&mut buffer, needed)?.as_bytes().len() / 4;
        buffer.truncate(words);
        buffer.shrink_to_fit();
        Ok(crate::rig::RigImage::from_checked(buffer))
    }

    /// The size of the buffer that [`compile_into`](Self::compile_into) needs: the image with every key kept, and a
    /// little working memory.
    pub fn words_needed(&self) -> usize {
        // A faulty definition is counted as far as its fault, which compiling then reports.
        let (mut heap, mut meshes) = (Writer::new(&mut []), Writer::new(&mut []));
        if let (Ok(_), Some(model)) = (self.write_heap(&mut [], &mut heap), &self.model) {
            _ = model::write_meshes(model, &mut [], &mut [], &mut meshes);
        }
        let records = self.record_words(&self.counts(self.joints.len() as u32));
        let parts = [records, heap.len(), meshes.len(), self.names().count(), self.text_words(), self.work_words()];
        parts.into_iter().fold(0, usize::saturating_add)
    }

    fn work_words(&self) -> usize {
        trees::work_words(self.bodies.len(), self.joints.len())
            + self.model.as_ref().map_or(0, |model| model.bones.len().max(Controls { rig: self, model }.work_words()))
    }

    /// Checks the definition and compiles it to the start of `buffer`, with no heap.
    pub fn compile_into<'b>(&self, buffer: &'b mut [u32]) -> Result<Rig<'b>, CompileError> {
        self.write(buffer, self.words_needed())
    }

    fn write<'b>(&self, buffer: &'b mut [u32], needed: usize) -> Result<Rig<'b>, CompileError> {
        let no_room = Place::Rig.error("the image", Problem::NoRoom);
        let fits = needed <= IMAGE_WORDS_MAX && self.shapes().count() < Counts::SHAPES_MAX as usize;
        let buffer = buffer.get_mut(..needed).filter(|_| fits).ok_or(no_room)?;
        buffer.fill(0);
        let (image, work) = buffer.split_at_mut(needed - self.work_words());
        let (work, model_work) = work.split_at_mut(trees::work_words(self.bodies.len(), self.joints.len()));
        let mut counts = self.counts(trees::choose(self, work));
        let (mut records, rest) = image.split_at_mut(self.record_words(&counts));

        let mut heap = Writer::new(rest);
        (counts.model, counts.heap_words) = (self.write_heap(model_work, &mut heap)?, heap.len() as u32);
        let (heap, rest) = rest.split_at_mut_checked(counts.heap_words as usize).ok_or(no_room)?;
        let (mut heap, mut meshes) = (Writer::new(heap), Writer::new(rest));
        let record = heap.item::<ModelRecord>(Span { start: counts.model, count: 1 }, 0).copied();
        if let Some((model, record)) = self.model.as_ref().zip(record) {
            model::write_meshes(model, heap.items(record.bones), &mut model_work[..model.bones.len()], &mut meshes)?;
        }
        let (mesh_words, names) = (meshes.len(), self.names().count());
        let swapped = records.len() + counts.heap_words as usize + mesh_words + names;
        let words = swapped + self.text_words();
        cut(&mut records, 1)[0] = Header {
            magic: u32::from_le_bytes(Rig::MAGIC),
            format_version: FORMAT_VERSION,
            words: words as u32,
            checksum: Long::default(),
            duration_ticks: self.duration_ticks.map_or(NONE, |ticks| ticks.min(NONE - 1)),
            mesh_words: mesh_words as u32,
            names: names as u32,
            name_bytes: self.name_bytes() as u32,
            source_bytes: self.source.len() as u32,
        };
        self.write_physics(counts, &mut records, work)?;
        let image = image.get_mut(..words).ok_or(no_room)?;
        let (records, text) = image.split_at_mut(swapped);
        self.write_text(&mut records[swapped - names..], bytemuck::cast_slice_mut(text));
        swap_to_stored(records);

        let bytes: &mut [u8] = bytemuck::cast_slice_mut(image);
        let (unsummed, summed) = bytes.split_at_mut(Rig::UNSUMMED_BYTES);
        unsummed[Rig::UNSUMMED_BYTES - 8..].copy_from_slice(&xxh64(summed, 0).to_le_bytes());
        Rig::view(image).ok_or(no_room)
    }

    /// Writes the outputs and the model, and gives the offset of the model's record.
    fn write_heap(&self, work: &mut [u32], heap: &mut Writer) -> Result<u32, CompileError> {
        self.write_outputs(heap)?;
        let Some(model) = &self.model else { return Ok(NONE) };
        let record = model.write(heap)?;
        let graph = Controls { rig: self, model }.write(work, heap)?;
        Ok(heap.push(ModelRecord { graph, ..record }))
    }

    /// All but the scratch pools, which take no room in the image, given how many joints close loops.
    fn counts(&self, loops: u32) -> Counts {
        let joints =
            |has: fn(&JointRecord) -> bool| self.joints.iter().filter(|def| has(&joint::motions(def))).count() as u32;
        let ground = u32::from(self.ground_height.is_some());
        let counts = Counts {
            bodies: self.bodies.len() as u32,
            links: self.bodies.iter().filter(|body| !body.kinematic).count() as u32,
            joints: self.joints.len() as u32,
            swings: joints(JointRecord::swings),
            slides: joints(JointRecord::slides),
            cues: self.cues.len() as u32,
            shapes: self.shapes().count() as u32 + ground,
            planes: self.shapes().filter(|(.., shape)| shapes::is_plane(shape)).count() as u32 + ground,
            ties: loops + (self.rods.len() + self.gears.len()) as u32,
            contacts: self.contact_pool(),
            outputs: self.outputs.len() as u32,
            ..Counts::default()
        };
        Counts { state_words: Layout::new(&counts).outputs.min(IMAGE_WORDS_MAX) as u32, ..counts }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let parts = self.bodies.iter().map(|body| body.name).chain(self.joints.iter().map(|joint| joint.name));
        let outputs = self.outputs.iter().map(|output| output.name);
        core::iter::once(self.name).chain(parts).chain(outputs).chain(self.model.iter().flat_map(|model| model.names()))
    }

    fn name_bytes(&self) -> usize {
        self.names().fold(0, |sum, name| sum.saturating_add(name.len()))
    }

    fn text_words(&self) -> usize {
        self.name_bytes().div_ceil(4) + self.source.len().div_ceil(4)
    }

    /// All that comes before the heap.
    fn record_words(&self, counts: &Counts) -> usize {
        let sections = [
            (1, size_of::<Header>() + size_of::<Settings>()),
            (self.bodies.len(), size_of::<BodyRecord>()),
            (self.joints.len(), size_of::<JointRecord>()),
            (counts.links as usize, 4),
            (counts.shapes as usize, size_of::<ShapeRecord>()),
            (counts.ties as usize, size_of::<TieRecord>()),
            (self.cues.len(), size_of::<CueRecord>()),
            (counts.state_words as usize, 4),
        ];
        sections.iter().fold(0, |sum: usize, &(count, size)| sum.saturating_add(count.saturating_mul(size / 4)))
    }

    fn clock(&self) -> Result<Clock, CompileError> {
        Place::Rig.checked(|clamp| {
            let rate = clamp.fx("rate_hz", self.rate_hz, [Fx::ONE, Fx::lit("10000")]);
            let substeps = Real::from_parts(self.substeps.into(), 0);
            let range = [(Fx::lit("4") / rate).ceil(), (Fx::lit("100000") / rate).floor().min(Fx::lit("64"))];
            clamp.real("substeps", substeps, range.map(Real::from));
            clamp.vector("gravity", self.gravity, Fx::lit("1000"));
            Ok(Clock::new(rate.into(), self.substeps))
        })
    }

    fn write_physics(&self, mut counts: Counts, rest: &mut &mut [u32], work: &mut [u32]) -> Result<(), CompileError> {
        let clock = self.clock()?;
        let settings = &mut cut(rest, 1)[0];
        let (bodies, joints): (&mut [BodyRecord], &mut [JointRecord]) =
            (cut(rest, counts.bodies), cut(rest, counts.joints));
        let (order, shapes, ties) = (cut(rest, counts.links), cut(rest, counts.shapes), cut(rest, counts.ties));
        let cues = cut(rest, counts.cues);
        let mut state = State::new(&counts, cut(rest, counts.state_words));

        for (body, index, shape) in self.shapes() {
            shapes::check_shape(Place::Shape(BodyId(body as u32), index), shape, &self.bodies[body])?;
        }
        for (index, def) in self.bodies.iter().enumerate() {
            (bodies[index], state.bodies[index]) =
                body::compile_body(Place::Body(BodyId(index as u32)), def, self.gravity, &clock)?;
        }
        let (mut swings, mut slides) = (0.., 0..);
        for (index, def) in self.joints.iter().enumerate() {
            let place = Place::Joint(JointId(index as u32));
            let mut record = joint::compile_joint(place, def, self.bodies, bodies)?;
            record.swing = record.swings().then(|| swings.next()).flatten().unwrap_or(NONE);
            record.slide = record.slides().then(|| slides.next()).flatten().unwrap_or(NONE);
            (record.first_row, counts.rows) = (counts.rows, counts.rows + record.rows_max());
            joint::start_joint(place, def, &record, state.bodies, state.joints.parts(index, &record))?;
            joints[index] = record;
        }
        trees::grow(self.joints, bodies, joints, order, &clock, work);
        self.write_shapes(bodies, shapes)?;
        self.write_ties(bodies, joints, state.bodies, ties)?;
        ties::label(bodies, joints, ties, work);
        ties::back(bodies, joints, shapes, work);
        for body in bodies.iter_mut().filter(|body| body.is_dynamic()) {
            body.first_axis = counts.axes;
            counts.axes += joints.get(body.joint as usize).map_or(6, JointRecord::axes_max);
        }
        for tie in ties.iter_mut().filter(|tie| tie.kind == TieKind::LOOP) {
            tie.first_axis = counts.axes;
            counts.axes += joints[tie.index as usize].axes_max();
        }
        if counts.is_coupled() {
            ties::size_pools(&mut counts, bodies, joints, order, shapes, ties, work)?;
        }
        cues::write_cues(self, bodies, joints, &clock, cues)?;

        let flag = |on: bool, flag: u32| if on { flag } else { 0 };
        let flags = flag(self.spring_law == SpringLaw::Physx, Settings::PHYSX_SPRINGS)
            | flag(self.self_collision, Settings::SELF_COLLISION)
            | flag(self.joints.iter().any(|joint| joint.projection.is_some()), Settings::HAS_PROJECTION);
        *settings = Settings {
            revision: REVISION,
            flags,
            rate: Long::new(Wide::from(self.rate_hz)),
            substeps: self.substeps,
            counts,
        };
        Ok(())
    }

    fn write_text(&self, name_ends: &mut [u32], text: &mut [u8]) {
        let mut end = 0;
        for (name, name_end) in self.names().zip(name_ends) {
            text[end..][..name.len()].copy_from_slice(name.as_bytes());
            end += name.len();
            *name_end = end as u32;
        }
        text[end.next_multiple_of(4)..][..self.source.len()].copy_from_slice(self.source);
    }
}
