//! The compiled rig, read in place.

use super::check::{ImageError, check_links};
use super::cues::CueRecord;
use super::def::{Motions, SpringLaw};
use super::features::{HAS_REVISION_1, HAS_WORLDS};
use super::heap::{Heap, Names, Span};
use super::id::{BodyId, JointId, OutputId};
use super::model::looks::LooksRecord;
use super::model::records::{ModelRecord, OutputRecord};
use super::records::{
    BodyRecord, Clock, FORMAT_VERSION, Header, JointRecord, NONE, REVISION, Settings, ShapeRecord, TieRecord,
    tied_bodies,
};
use super::revision_1;
use super::table::Table;
use crate::num::{Fx, Real};
use core::fmt;
use core::mem::offset_of;
use xxhash_rust::xxh64::{Xxh64, xxh64};

/// A compiled rig: a checked view of bytes that may lie in flash. It never changes, and any number of simulations can
/// share it.
#[derive(Clone, Copy)]
pub struct Rig<'a> {
    bytes: &'a [u8],
    hash: u64,
    duration_ticks: u32,
    pub(crate) settings: Settings,
    pub(crate) clock: Clock,
    pub(crate) bodies: Table<'a, BodyRecord>,
    pub(crate) joints: Table<'a, JointRecord>,
    /// The dynamic bodies, tree by tree, parents first.
    pub(crate) order: Table<'a, u32>,
    pub(crate) shapes: Table<'a, ShapeRecord>,
    /// In order of linkage.
    pub(crate) ties: Table<'a, TieRecord>,
    pub(crate) cues: Table<'a, CueRecord>,
    pub(crate) first_state: Table<'a, u32>,
    /// The outputs and the model, and then the model's meshes.
    pub(crate) heap: Heap<'a>,
    pub(crate) mesh_heap: Heap<'a>,
    pub(crate) kind_images: Heap<'a>,
    /// Of the rig, its bodies, its joints, its outputs, its kinds and its model's parts.
    pub(crate) names: Names<'a>,
    source: &'a [u8],
}

/// What never changes about a body.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BodyInfo {
    /// kg.
    pub mass: Real,
    /// Whether it moves only as it is told to.
    pub kinematic: bool,
}

/// What never changes about a joint.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct JointInfo {
    /// `None` is the world.
    pub body_a: Option<BodyId>,
    /// `None` is the world.
    pub body_b: Option<BodyId>,
    /// The freedom of each axis.
    pub motion: Motions,
}

impl<'a> Rig<'a> {
    /// The first bytes of every image.
    pub const MAGIC: [u8; 4] = *b"SNWR";
    /// The bytes before those that the checksum covers.
    const UNSUMMED_BYTES: usize = 20;

    /// Checks an image. `bytes` must be all of it, and start at a multiple of 4.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, ImageError> {
        let rig = Self::sound(bytes)?;
        let knows_kinds =
            !HAS_WORLDS || rig.kinds().filter_map(|kind| rig.kind(kind)).all(|kind| kind.knows_its_parts());
        if knows_kinds && rig.knows_its_parts() { Ok(rig) } else { Err(ImageError::Revision(rig.revision())) }
    }

    /// Whether this build has the form of each of its shapes, and the command of each of its cues.
    fn knows_its_parts(&self) -> bool {
        self.shapes.iter().all(|shape| shape.form.is_known()) && self.knows_its_cues()
    }

    /// Checks all but that.
    pub(super) fn sound(bytes: &'a [u8]) -> Result<Self, ImageError> {
        let header = Self::header(bytes)?;
        let (needed, found) = ((header.words as usize).saturating_mul(4), bytes.len());
        if needed != found {
            return Err(ImageError::Length { needed, found });
        }
        if xxh64(&bytes[Self::UNSUMMED_BYTES..], 0) != header.checksum.get().0 as u64 {
            return Err(ImageError::Checksum);
        }
        let words = bytemuck::try_cast_slice(bytes).map_err(|_| ImageError::Misaligned)?;
        // These two come first, as the sections of a newer image cannot be found.
        let setting = |byte: usize| Heap(words).word((size_of::<Header>() + byte) / 4);
        let (revision, flags) = (setting(offset_of!(Settings, revision)), setting(offset_of!(Settings, flags)));
        let known = if header.format_version == FORMAT_VERSION { REVISION } else { revision_1::REVISION };
        if revision != known || !Settings::knows(flags) {
            return Err(ImageError::Revision(revision));
        }
        let rig = Self::view(words).ok_or(ImageError::Inconsistent("its sections do not fill it"))?;
        if let Some(feature) = rig.missing_feature() {
            return Err(ImageError::Feature(feature));
        }
        check_links(&rig).map_err(ImageError::Inconsistent)?;
        Ok(rig)
    }

    fn header(bytes: &[u8]) -> Result<Header, ImageError> {
        if !bytes.starts_with(&Self::MAGIC) {
            return Err(ImageError::NotARig);
        }
        let needed = size_of::<Header>();
        let stored = bytes.get(..needed).ok_or(ImageError::Length { needed, found: bytes.len() })?;
        let header: Header = *super::table::read(&bytemuck::pod_read_unaligned(stored));
        match header.format_version {
            FORMAT_VERSION => Ok(header),
            revision_1::FORMAT_VERSION if HAS_REVISION_1 => Ok(header),
            revision_1::FORMAT_VERSION => Err(ImageError::Feature("revision-1")),
            version => Err(ImageError::Version(version)),
        }
    }

    /// Finds the sections, and checks nothing else.
    pub(crate) fn view(words: &'a [u32]) -> Option<Self> {
        let mut rest = words;
        let header = *Table::<Header>::take(&mut rest, 1)?.at(0);
        let is_format_1 = HAS_REVISION_1 && header.format_version == revision_1::FORMAT_VERSION;
        let settings = if is_format_1 { revision_1::take_settings(&mut rest)? } else { Settings::take(&mut rest)? };
        let counts = settings.counts;
        let first_state_words = if is_format_1 { counts.state_words } else { counts.first_state_words() };
        let text = |rest: &mut &'a [u32], bytes: u32| {
            Table::<u32>::take(rest, bytes.div_ceil(4))?.bytes().get(..bytes as usize)
        };
        let heap = |rest: &mut &'a [u32], words: u32| Table::take(rest, words).map(|words| Heap(words.stored()));
        let rig = Self {
            bytes: bytemuck::cast_slice(words),
            duration_ticks: header.duration_ticks,
            settings,
            clock: Clock::new(settings.rate.get(), settings.substeps),
            bodies: Table::take(&mut rest, counts.bodies)?,
            joints: Table::take(&mut rest, counts.joints)?,
            order: Table::take(&mut rest, counts.links)?,
            shapes: Table::take(&mut rest, counts.shapes)?,
            ties: Table::take(&mut rest, counts.ties)?,
            cues: Table::take(&mut rest, counts.cues)?,
            first_state: Table::take(&mut rest, first_state_words)?,
            heap: heap(&mut rest, counts.heap_words)?,
            mesh_heap: heap(&mut rest, header.mesh_words)?,
            hash: header.hash.get().0 as u64,
            kind_images: heap(&mut rest, header.kind_words)?,
            names: Names { ends: Table::take(&mut rest, header.names)?, text: text(&mut rest, header.name_bytes)? },
            source: text(&mut rest, header.source_bytes)?,
        };
        rest.is_empty().then_some(rig)
    }

    /// The hash of the sections from the settings to the heap, and of the meshes if their vertices are hashed. It leaves out
    /// where each kind's image lies, since that follows the length of the kinds' names, meshes and sources.
    fn work_out_hash(&self) -> u64 {
        let model = self.heap.record::<ModelRecord>(self.settings.counts.model);
        let has_meshes = model.is_some_and(|model| model.flags & ModelRecord::HASH_VERTICES != 0);
        let last = if has_meshes { LooksRecord::left_out_of(self.mesh_heap) } else { self.heap };
        let offset = |address: usize| address - self.bytes.as_ptr().addr();
        let (mut hasher, mut start) = (Xxh64::new(0), size_of::<Header>());
        for kind in self.kind_records().stored() {
            let span = offset((&raw const kind.image).addr());
            hasher.update(&self.bytes[start..span]);
            start = span + size_of::<Span>();
        }
        hasher.update(&self.bytes[start..offset(last.0.as_ptr_range().end.addr())]);
        hasher.digest()
    }

    /// Writes the hash of an image whose sections are complete.
    pub(crate) fn write_hash(words: &mut [u32]) {
        let hash = Rig::view(words).map_or(0, |rig| rig.work_out_hash());
        bytemuck::cast_slice_mut(words)[offset_of!(Header, hash)..][..8].copy_from_slice(&hash.to_le_bytes());
    }

    /// Writes the checksum of an image that is otherwise complete.
    pub(crate) fn seal(words: &mut [u32]) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(words);
        let (unsummed, summed) = bytes.split_at_mut(Self::UNSUMMED_BYTES);
        unsummed[offset_of!(Header, checksum)..].copy_from_slice(&xxh64(summed, 0).to_le_bytes());
    }

    /// The words that [`with_tables_in`](Self::with_tables_in) fills of so many.
    #[doc(hidden)]
    pub fn table_words(&self, words_max: usize) -> usize {
        let tables =
            [self.bodies.bytes(), self.joints.bytes(), self.order.bytes(), self.shapes.bytes(), self.ties.bytes()];
        let lengths = tables.into_iter().map(|table| table.len() / 4).chain([self.heap.0.len()]);
        lengths.fold(0, |sum, words| if sum + words <= words_max { sum + words } else { sum })
    }

    /// The same rig, with each table that a step reads copied to `room` if it fits. It is for a chip whose flash is slow, and
    /// only for simulating: its tables are no longer where its [bytes](Self::as_bytes) are.
    #[doc(hidden)]
    pub fn with_tables_in(self, mut room: &'a mut [u32]) -> Self {
        Self {
            bodies: self.bodies.copied_to(&mut room),
            joints: self.joints.copied_to(&mut room),
            order: self.order.copied_to(&mut room),
            shapes: self.shapes.copied_to(&mut room),
            ties: self.ties.copied_to(&mut room),
            heap: Heap(Table::new(self.heap.0).copied_to(&mut room).stored()),
            ..self
        }
    }

    pub(crate) fn with_tables(
        &self,
        bodies: Table<'a, BodyRecord>,
        order: Table<'a, u32>,
        shapes: Table<'a, ShapeRecord>,
    ) -> Self {
        Self { bodies, order, shapes, ..*self }
    }

    /// Without what commands have changed of its bodies.
    pub(crate) fn as_compiled(&self) -> Option<Self> {
        Self::view(bytemuck::try_cast_slice(self.bytes).ok()?)
    }

    /// The image, as it is stored.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// A hash of all that results depend on. Names, the duration and the source are left out, its kinds' too, and so are
    /// meshes unless their vertices are hashed. Their [appearance](crate::appearance) never counts.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The simulation revision. One rig, one revision and one input give the same bits everywhere.
    pub fn revision(&self) -> u32 {
        self.settings.revision
    }

    /// Ticks per second.
    pub fn rate_hz(&self) -> Fx {
        self.settings.rate.get().into()
    }

    /// Solver steps per tick.
    pub fn substeps(&self) -> u32 {
        self.settings.substeps
    }

    /// How angular drives act.
    pub fn spring_law(&self) -> SpringLaw {
        if self.settings.flags & Settings::PHYSX_SPRINGS != 0 { SpringLaw::Physx } else { SpringLaw::Linear }
    }

    /// How long a run lasts unless told otherwise.
    pub fn duration_ticks(&self) -> Option<u32> {
        (self.duration_ticks != NONE).then_some(self.duration_ticks)
    }

    /// The bytes that the definition carried as its source.
    pub fn source(&self) -> &'a [u8] {
        self.source
    }

    /// How many bodies it has, apart from those of instances.
    pub fn body_count(&self) -> usize {
        self.settings.counts.own_bodies as usize
    }

    /// How many joints it has, apart from those of instances.
    pub fn joint_count(&self) -> usize {
        self.settings.counts.own_joints as usize
    }

    /// Its bodies, in the definition's order.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = BodyId> + Clone + use<> {
        (0..self.settings.counts.own_bodies).map(BodyId)
    }

    /// Its joints, in the definition's order.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = JointId> + Clone + use<> {
        (0..self.settings.counts.own_joints).map(JointId)
    }

    /// `None` if the rig has no such body.
    pub fn body(&self, id: BodyId) -> Option<BodyInfo> {
        let body = self.bodies.get(self.own_part().bodies.at(id.0))?;
        Some(BodyInfo { mass: body.mass.get() / body.weight.get(), kinematic: !body.is_dynamic() })
    }

    /// `None` if the rig has no such joint.
    pub fn joint(&self, id: JointId) -> Option<JointInfo> {
        let joint = self.joints.get(self.own_part().joints.at(id.0))?;
        let [body_a, body_b] = joint.bodies.map(|body| (body != NONE).then_some(BodyId(body)));
        Some(JointInfo { body_a, body_b, motion: joint.motion() })
    }

    /// The rig's name.
    pub fn name(&self) -> &'a str {
        self.names.get(&[], 0)
    }

    /// Empty if the rig has no such body.
    pub fn body_name(&self, id: BodyId) -> &'a str {
        if id.index() < self.body_count() { self.names.get(&[1], id.0) } else { "" }
    }

    /// Empty if the rig has no such joint.
    pub fn joint_name(&self, id: JointId) -> &'a str {
        if id.index() < self.joint_count() { self.names.get(&[1, self.settings.counts.own_bodies], id.0) } else { "" }
    }

    /// The first body of this name. It looks at each in turn, so keep the result.
    pub fn find_body(&self, name: &str) -> Option<BodyId> {
        self.bodies().find(|&id| self.body_name(id) == name)
    }

    /// The first joint of this name. It looks at each in turn, so keep the result.
    pub fn find_joint(&self, name: &str) -> Option<JointId> {
        self.joints().find(|&id| self.joint_name(id) == name)
    }

    pub(crate) fn tied_bodies(&self, tie: &TieRecord) -> [u32; 4] {
        tied_bodies(tie, |joint| self.joints.at(joint as usize).bodies)
    }

    /// Its outputs, in the definition's order.
    pub fn outputs(&self) -> impl ExactSizeIterator<Item = OutputId> + Clone + use<> {
        (0..self.settings.counts.outputs).map(OutputId)
    }

    /// Empty if the rig has no such output.
    pub fn output_name(&self, id: OutputId) -> &'a str {
        let counts = &self.settings.counts;
        if id.0 < counts.outputs { self.names.get(&[1, counts.own_bodies, counts.own_joints], id.0) } else { "" }
    }

    /// The first output of this name. It looks at each in turn, so keep the result.
    pub fn find_output(&self, name: &str) -> Option<OutputId> {
        self.outputs().find(|&id| self.output_name(id) == name)
    }

    /// Record `index` of the section of the first state that starts at word `start`.
    pub(crate) fn first_record<T: bytemuck::Pod>(&self, start: usize, index: u32) -> Option<T> {
        Heap(self.first_state.stored()).item(Span { start: start as u32, count: index.checked_add(1)? }, index)
    }

    pub(crate) fn output_records(&self) -> Table<'a, OutputRecord> {
        self.heap.table(Span { start: 0, count: self.settings.counts.outputs })
    }
}

impl fmt::Debug for Rig<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rig({:?}, {} bodies, {} joints)", self.name(), self.body_count(), self.joint_count())
    }
}
